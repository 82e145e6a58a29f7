# Public services by family. After each name come its hosts (a host covers its subdomains, and may end in the start
# of a path) and any other names that platforms give it. Case, spaces and punctuation in a name do not matter.
team:
  Slack: slack.com
  Microsoft Teams: webhook.office.com graph.microsoft.com/v1.0/teams graph.microsoft.com/v1.0/chats teams msteams
  Discord: discord.com discordapp.com
  Google Chat: chat.googleapis.com
  Mattermost: ""
  Rocket.Chat: ""
  Zulip: zulipchat.com
  Matrix: matrix.org
  Webex: webexapis.com ciscowebex
  Twist: api.twist.com
  Twake: ""
  Lark: open.larksuite.com open.feishu.cn feishu
  DingTalk: oapi.dingtalk.com
  WeCom: qyapi.weixin.qq.com
  Chatwork: api.chatwork.com
  Pushover: api.pushover.net
  Pushbullet: api.pushbullet.com
  Pushcut: api.pushcut.io
  Gotify: ""
  ntfy: ntfy.sh
  SIGNL4: signl4.com
mail:
  Gmail: gmail.googleapis.com www.googleapis.com/gmail googleemail googlemail
  Outlook: microsoftoutlook microsoftemail
  Email: emailsend smtp
  SendGrid: sendgrid.com
  Resend: api.resend.com
  Mailgun: mailgun.net
  Postmark: postmarkapp.com
  Mailjet: mailjet.com
  Mandrill: mandrillapp.com
  Amazon SES: awsses
  SparkPost: api.sparkpost.com
  MailerSend: api.mailersend.com
  SMTP2GO: api.smtp2go.com
messaging:
  Telegram: api.telegram.org telegrambot
  Twilio: twilio.com
  WhatsApp: whatsappbusinesscloud gate.whapi.cloud green-api.com greenapi.com wati.io wasenderapi.com 360dialog.io evolutionapi waha
  LINE: api.line.me notify-api.line.me api-data.line.me
  BotConversa: botconversa.com.br
  CallMeBot: api.callmebot.com
  Vonage: nexmo.com vonage.com
  MessageBird: messagebird.com
  Plivo: api.plivo.com
  Telnyx: api.telnyx.com
  ClickSend: rest.clicksend.com
  Infobip: infobip.com
  seven: gateway.seven.io sms77
  MSG91: msg91.com
  Mocean: ""
  OneSignal: onesignal.com
  Firebase Messaging: fcm.googleapis.com
  Vapi: api.vapi.ai
  Retell: api.retellai.com
  Bland: api.bland.ai
marketing:
  Mailchimp: mailchimp.com
  Brevo: api.brevo.com api.sendinblue.com sendinblue
  Customer.io: customer.io
  Klaviyo: klaviyo.com
  MailerLite: mailerlite.com
  ConvertKit: api.convertkit.com api.kit.com
  ActiveCampaign: api-us1.com
  GetResponse: api.getresponse.com
  Iterable: api.iterable.com
  beehiiv: api.beehiiv.com
  Loops: app.loops.so
  lemlist: api.lemlist.com
  Instantly: api.instantly.ai
  Sendy: ""
social:
  X: api.twitter.com api.x.com upload.twitter.com twitter
  Facebook: graph.facebook.com graph-video.facebook.com facebookgraphapi facebookpages
  Instagram: graph.instagram.com instagrambusiness
  Threads: graph.threads.net
  LinkedIn: api.linkedin.com
  Reddit: reddit.com
  YouTube: youtube.googleapis.com www.googleapis.com/youtube www.googleapis.com/upload/youtube
  TikTok: tiktokapis.com
  Pinterest: api.pinterest.com
  Bluesky: bsky.social
  Mastodon: mastodon.social
  Medium: api.medium.com
  Tumblr: api.tumblr.com
  Buffer: api.bufferapp.com api.buffer.com
  Blotato: blotato.com
  Upload-Post: api.upload-post.com
  Ayrshare: ayrshare.com
  Postiz: api.postiz.com
  Google Business Profile: mybusiness.googleapis.com
payments:
  Stripe: stripe.com
  PayPal: paypal.com
  Square: squareup.com squareupsandbox.com
  Adyen: adyen.com adyenpayments.com
  Braintree: braintree-api.com braintreegateway.com
  Mollie: api.mollie.com
  Razorpay: api.razorpay.com
  Paystack: api.paystack.co
  GoCardless: gocardless.com
  Mercado Pago: api.mercadopago.com
  Checkout.com: checkout.com
  Paddle: paddle.com
  Chargebee: chargebee.com
  Recurly: recurly.com
  Lemon Squeezy: api.lemonsqueezy.com
  Wise: api.wise.com transferwise.com
  QuickBooks: api.intuit.com
  Xero: api.xero.com
  Invoice Ninja: invoicing.co
  FreshBooks: api.freshbooks.com
trading:
  Alpaca: alpaca.markets
  Binance: binance.com
  Coinbase: coinbase.com
  Kraken: api.kraken.com
  Bybit: api.bybit.com
calendar:
  Google Calendar: www.googleapis.com/calendar
  Calendly: api.calendly.com
  Cal.com: api.cal.com
  Microsoft Calendar: ""
analytics:
  Segment: api.segment.io
  PostHog: posthog.com
  Mixpanel: mixpanel.com
  Amplitude: amplitude.com
  Google Analytics: google-analytics.com analyticsdata.googleapis.com
  Datadog: datadoghq.com datadoghq.eu
identity:
  Okta: okta.com
  Auth0: auth0.com
  Microsoft Entra: ""
  Google Workspace: admin.googleapis.com gsuiteadmin
  AWS IAM: ""
  AWS Cognito: ""
  LDAP: ""
  Bitwarden: api.bitwarden.com
database:
  Google Sheets: sheets.googleapis.com
  Excel: microsoftexcel microsoftexcelsharepoint
  n8n data table: datatable
  Airtable: api.airtable.com content.airtable.com
  Baserow: baserow.io
  NocoDB: nocodb.com
  SeaTable: seatable.io
  Grist: getgrist.com
  Supabase: supabase.co
  PostgreSQL: postgres
  MySQL: ""
  SQL Server: microsoftsql mssql
  MongoDB: mongodb-api.com
  Redis: upstash.io
  Snowflake: snowflakecomputing.com
  BigQuery: bigquery.googleapis.com googlebigquery
  Firestore: firestore.googleapis.com googlefirebasecloudfirestore
  DynamoDB: awsdynamodb
  Elasticsearch: ""
  Pinecone: pinecone.io
  Qdrant: qdrant.io
  Weaviate: weaviate.cloud weaviate.network
storage:
  Amazon S3: s3.amazonaws.com awss3 s3
  Google Cloud Storage: storage.googleapis.com
  Azure Storage: blob.core.windows.net
  Dropbox: dropboxapi.com
  Nextcloud: ""
  FTP: sftp
  Temporary file host: tmpfiles.org file.io uguu.se litterbox.catbox.moe temp.sh transfer.sh 0x0.st
queue:
  Kafka: ""
  RabbitMQ: ""
  AMQP: ""
  MQTT: ""
  Amazon SQS: awssqs sqs
  Amazon SNS: awssns sns
  Google Pub/Sub: pubsub.googleapis.com
model:
  OpenAI: api.openai.com openai.azure.com openaigpt3 chatgpt
  Anthropic: api.anthropic.com anthropicclaude claude
  Google Gemini: generativelanguage.googleapis.com aiplatform.googleapis.com gemini geminiai
  Google Cloud AI: vision.googleapis.com texttospeech.googleapis.com speech.googleapis.com language.googleapis.com translation.googleapis.com documentai.googleapis.com videointelligence.googleapis.com googletranslate googlecloudnaturallanguage
  Azure AI: cognitiveservices.azure.com cognitive.microsoft.com services.ai.azure.com
  Mistral: api.mistral.ai mistralai
  Groq: api.groq.com
  OpenRouter: openrouter.ai
  Perplexity: api.perplexity.ai perplexityai
  DeepSeek: api.deepseek.com
  xAI: api.x.ai
  Cohere: api.cohere.ai api.cohere.com
  Together: api.together.xyz api.together.ai
  Fireworks: api.fireworks.ai
  NVIDIA: api.nvidia.com
  Hugging Face: api-inference.huggingface.co router.huggingface.co huggingface.cloud hf.space
  Ollama: ""
  Voyage: api.voyageai.com
  Replicate: api.replicate.com
  fal: fal.run fal.ai
  Stability: api.stability.ai
  Leonardo: cloud.leonardo.ai
  Ideogram: api.ideogram.ai
  Black Forest Labs: bfl.ai bfl.ml
  Runway: runwayml.com
  Luma: api.lumalabs.ai
  Kling: klingai.com
  HeyGen: heygen.com
  D-ID: api.d-id.com
  Synthesia: api.synthesia.io
  ElevenLabs: elevenlabs.io
  Deepgram: api.deepgram.com
  AssemblyAI: assemblyai.com
  DeepL: deepl.com
  MiniMax: minimax.io minimaxi.chat minimax.chat
  Moonshot: moonshot.ai moonshot.cn
  Alibaba Cloud: dashscope.aliyuncs.com dashscope-intl.aliyuncs.com
  Kie: kie.ai
  PiAPI: piapi.ai
  WaveSpeed: wavespeed.ai
  AI/ML API: aimlapi.com
  Runware: api.runware.ai
  Segmind: api.segmind.com
  Recraft: recraft.ai
  Photoroom: photoroom.com
  Freepik: api.freepik.com
  Midjourney: api.midjourney.com
  Hedra: api.hedra.com
  Cerebras: api.cerebras.ai
  DeepInfra: api.deepinfra.com
  SiliconFlow: siliconflow.cn siliconflow.com
  Zhipu: open.bigmodel.cn api.z.ai
  BytePlus: bytepluses.com volces.com
  Gladia: api.gladia.io
  Cartesia: api.cartesia.ai
  Murf: api.murf.ai
  Dify: api.dify.ai
  RunPod: api.runpod.ai
  LlamaCloud: llamaindex.ai
paid:
  Apify: api.apify.com
  Firecrawl: firecrawl.dev
  Bright Data: brightdata.com
  Zyte: api.zyte.com
  ScrapingBee: scrapingbee.com
  ScraperAPI: scraperapi.com
  Scrapfly: scrapfly.io
  Scrape.do: api.scrape.do
  ScrapeGraphAI: scrapegraphai.com scrapegraph.ai
  Scrapeless: scrapeless.com
  ZenRows: api.zenrows.com
  Oxylabs: oxylabs.io
  Decodo: decodo.com
  Browserless: browserless.io
  BrowserAct: browseract.com
  Airtop: api.airtop.ai
  PhantomBuster: phantombuster.com
  Jina: jina.ai jinaai
  SerpApi: serpapi.com toolserpapi
  Serper: serper.dev
  SearchApi: searchapi.io
  Tavily: api.tavily.com
  Exa: api.exa.ai
  Brave Search: api.search.brave.com
  DataForSEO: api.dataforseo.com
  Semrush: api.semrush.com
  Ahrefs: api.ahrefs.com
  RapidAPI: rapidapi.com
  Google Maps: maps.googleapis.com places.googleapis.com routes.googleapis.com
  Apollo: apollo.io
  Hunter: api.hunter.io
  Clearbit: clearbit.com
  Dropcontact: dropcontact.io dropcontact.com
  People Data Labs: peopledatalabs.com
  Lusha: api.lusha.com
  ZeroBounce: zerobounce.net
  NeverBounce: neverbounce.com
  Anymail Finder: anymailfinder.com
  Icypeas: icypeas.com
  Prospeo: prospeo.io
  Dumpling AI: dumplingai.com
  PDF.co: api.pdf.co
  CloudConvert: cloudconvert.com
  ConvertAPI: v2.convertapi.com
  PDFMonkey: api.pdfmonkey.io
  PDFShift: api.pdfshift.io
  APITemplate.io: apitemplate.io
  Bannerbear: bannerbear.com
  Placid: api.placid.app
  Creatomate: api.creatomate.com
  Shotstack: api.shotstack.io
  JSON2Video: api.json2video.com
  HTML/CSS to Image: hcti.io
  ScreenshotOne: api.screenshotone.com
  remove.bg: api.remove.bg
  OCR.space: api.ocr.space
  Mindee: mindee.net
  uProc: ""
  Urlbox: api.urlbox.io api.urlbox.com
  Linkup: api.linkup.so
  Outscraper: outscraper.com outscraper.cloud
  Supadata: api.supadata.ai
  Scrape Creators: api.scrapecreators.com
  Crawlbase: api.crawlbase.com
  Diffbot: diffbot.com
  Proxycurl: nubela.co
  FullEnrich: fullenrich.com
  Findymail: findymail.com
  Snov.io: api.snov.io
  Chart-img: api.chart-img.com
  Adobe PDF Services: pdf-services.adobe.io
  Templated: api.templated.io
  Nanonets: nanonets.com
other:
  Google Drive: www.googleapis.com/drive www.googleapis.com/upload/drive
  Google Docs: docs.googleapis.com
  Google Slides: slides.googleapis.com
  Microsoft 365: graph.microsoft.com
  Notion: api.notion.com
  GitHub: api.github.com
  GitLab: gitlab.com
  Jira: atlassian.net jirasoftware
  Linear: api.linear.app
  Asana: app.asana.com
  Trello: api.trello.com
  ClickUp: api.clickup.com
  monday.com: api.monday.com monday
  Todoist: api.todoist.com
  HubSpot: hubapi.com hubspotcrm
  Salesforce: salesforce.com force.com
  Pipedrive: pipedrive.com
  Zoho: zohoapis.com zohoapis.eu zohocrm
  HighLevel: leadconnectorhq.com gohighlevel.com
  Zendesk: zendesk.com
  Freshdesk: freshdesk.com
  Intercom: api.intercom.io
  ServiceNow: service-now.com
  PagerDuty: pagerduty.com
  Shopify: myshopify.com
  WooCommerce: ""
  WordPress: public-api.wordpress.com
  Webflow: api.webflow.com
  Zoom: api.zoom.us
  Spotify: spotify.com
  Cloudflare: api.cloudflare.com
  Cloudinary: api.cloudinary.com
  DocuSign: docusign.net
  Zapier: hooks.zapier.com
  Make: make.com integromat.com
  OneDrive: microsoftonedrive
  SharePoint: sharepoint.com microsoftsharepoint
  Gong: api.gong.io
  Algolia: algolia.net
  n8n: ""
