# HTTP calls that their method and the verbs in their path would misjudge. Under each service (or "any"): methods and
# pieces of the path in lower case, then the ruling. {} is an id, and $ is the end of the path. The first match wins.
any:
  POST /oauth/token /oauth2/token /oauth/access /tokens/oauth /oauth2/v /token$ /access_token /accesstoken /login$ /signin$ /authenticate$ /auth$ server.createsession: login
  POST /chat/completions /v1/completions /embeddings$ /embed$ generatecontent /v1/predictions /api/chat$ /text-to- /image-to- /txt2img /audio/speech /transcriptions /generations /ai/run/: model
  POST /collections/{}/points$ /points/scroll /points/recommend /freebusy /_mget /_msearch /rpc/match_ /object/list/ /batch/read :runreport :runquery :batchget: read
  POST /points/payload: update point
  PUT /collections/{}/points$: upsert point
  POST /sendmail$: send email
  POST /wp/v2/posts/ /wp/v2/pages/ /wp/v2/media/: update post
  POST /rest/v1/rpc/: program
  POST /custom_fields/{}: update field
  POST /webhook/ /webhook-test/ /hooks/catch/: start workflow
  DELETE /groups/{}/users/ /teams/{}/users/: revoke member
  POST /launch$: start job
  POST /review$: submit
  POST /watch$: create webhook
  POST /outbound-call /outbound_call: send voice call
  POST /wd/hub/: browser
  POST /mcp$: remote-tools
Temporary file host:
  POST PUT $: create upload
OpenAI:
  POST /v1/files$ /v1/uploads$: create upload
Mistral:
  POST /v1/files$: create upload
BotConversa:
  POST /subscriber$: upsert subscriber
  POST /send_flow$ /send_message$: send message
  POST /tags/ /custom_fields/ /sequences/ /campaigns/: update subscriber
CallMeBot:
  GET .php$: send
Slack:
  POST /services/ /workflows/ /triggers/ /actions/ /commands/: notify
  POST /views.: signal
  POST /chat.update: update message
  POST .replies$ .history$ .info$ .members$: read
Discord:
  POST /webhooks/: notify
Telegram:
  GET POST /sendchataction /answercallbackquery: signal
LINE:
  POST /loading/start: signal
Facebook:
  POST /media$: create draft
Instagram:
  POST /media$: create draft
Threads:
  POST /threads$: create draft
LinkedIn:
  POST /assets$ /images$ /videos$: create upload
Stripe:
  POST /confirm$ /pay$: charge
  POST /meter_events: invoice usage record
  POST /customers/{}$: update customer
  POST /subscriptions/{}$ /subscription_items/{}$: rebill
  POST /invoices/{}$: rebill invoice
  POST /products/{}$ /prices/{}$ /payment_intents/{}$ /charges/{}$: update
Mercado Pago:
  POST /checkout/preferences$: create payment link
QuickBooks:
  POST /purchase$: invoice expense record
  POST /payment$ /billpayment$: invoice payment record
Notion:
  PATCH /children$: extend page
Airtable:
  POST /v0/{}/{}$: store record
Google Sheets:
  POST :append: store row
  POST values:batchupdate: update row
  POST :batchupdate: change spreadsheet
Google Docs:
  POST :batchupdate: change document
Google Slides:
  POST :batchupdate: change presentation
BigQuery:
  POST /queries$ /jobs$: program
Supabase:
  POST /functions/: program
Upload-Post:
  POST /api/upload: publish
GitHub:
  POST /pulls$: announce pull request
  POST /dispatches$: start workflow
Jira:
  POST /transitions$: change issue
Qdrant:
  POST /points$ /facet$: read point
  PUT /points$: upsert point
  PUT /collections/{}$: create-once collection
Apify:
  GET /run-sync: paid
