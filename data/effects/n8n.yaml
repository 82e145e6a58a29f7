# What n8n's nodes do, where the verbs and nouns of words.yaml are not enough. docs/effects.md describes the format.
always:
  local: >-
    convertToFile extractFromFile spreadsheetFile moveBinaryData readPDF compression editImage html htmlExtract iCal
    itemLists jwt totp form chat quickChart debugHelper simulate timeSaved executionData evaluation e2eTest guardrails
    dynamicCredentialCheck n8nTrainingCustomerDatastore n8nTrainingCustomerMessenger modelSelector toolCalculator
    toolThink toolExecutor outputParser* textSplitter* documentBinaryInputLoader documentDefaultDataLoader
    documentJsonInputLoader memoryBufferWindow memoryChatRetriever vectorStoreInMemory* retrieverVectorStore
  model: lm* embeddings* reranker* retrieverMultiQuery retrieverContextualCompression toolVectorStore
  paid: toolSerpApi toolWolframAlpha uproc oneSimpleApi
  read data: toolWikipedia toolSearXng documentGithubLoader Brandfetch coinGecko openWeatherMap peekalink
  read file: readBinaryFile
  list file: readBinaryFiles
  list feed item: rssFeedRead
  list document: vectorStorePineconeLoad vectorStoreSupabaseLoad vectorStoreZepLoad
  store document: vectorStorePineconeInsert vectorStoreSupabaseInsert vectorStoreZepInsert
  store chat message: memoryMongoDbChat memoryMotorhead memoryPostgresChat memoryRedisChat memoryXata memoryZep
  overwrite: writeBinaryFile
  enqueue: amqp kafka mqtt
  send email: mailgun emailSend
  remote-tools: mcpClient mcpClientTool mcpRegistryClientTool messageAnAgent

services:
  {readWriteFile: Local files, readBinaryFile: Local files, readBinaryFiles: Local files, writeBinaryFile: Local files,
   localFileTrigger: Local files, rssFeedRead: RSS, rssFeedReadTrigger: RSS, emailReadImap: Email,
   vectorStorePGVector: PostgreSQL, vectorStoreMongoDBAtlas: MongoDB, lmChatAzureOpenAi: Azure AI,
   embeddingsAzureOpenAi: Azure AI, lmChatMistralCloud: Mistral, embeddingsMistralCloud: Mistral,
   httpRequest: "", webhook: "", cron: "", interval: "", start: "", scheduleTrigger: "", manualTrigger: "",
   errorTrigger: "", formTrigger: "", executeWorkflowTrigger: ""}

# These act on the helper that is attached to them, so they stay inside the run if it does.
through_helpers: memoryManager

apps:
  # Databases, sheets and files
  postgres mySql microsoftSql oracleDatabase snowflake crateDb questDb timescaleDb googleBigQuery stackby grist:
    insert&skipOnConflict=true: store-once row
    insert append create: store row
    select getAll list: list row
    update: update row
    upsert: upsert row
    delete: delete row
  googleSheets:
    read&returnFirstMatch=true: find row
    read&continue=*true* lookup&continue=*true*: list-or-blank row
    read lookup: list row
    append: store row
    appendOrUpdate upsert: upsert row
    update: update row
    clear: delete range
    sheet.delete: delete-next row
  microsoftExcel microsoftExcelSharePoint:
    append: store row
    upsert: upsert row
    getContent: list row
    convertToRange: change table
  dataTable:
    row.get: list row
    rowExists rowNotExists: find row
    row.update&fillsEmpty=true: take row  # it sets a column only where that is empty
    table.create&createIfNotExists=true: create-once table
  supabase: {row.get: list row}
  airtable: {append: store record, list: list record}
  mongoDb: {"*pdate&upsert=true *eplace&upsert=true": upsert document}
  redis:
    incr: counter
    set: overwrite value
    push publish: enqueue
    pop: delete-next value
    delete: delete key
    get keys llen info: read value
  googleFirebaseRealtimeDatabase: {create: overwrite value, push: store value}
  seaTable: {snapshot: create snapshot, collaborator: read user}
  databricks: {queryEndpoint startConversation createMessage executeMessageQuery: model}
  metabase: {resultData: list row}
  coda: {pushButton pushViewButton: start action}
  filemaker:
    action=create action=duplicate: store record
    action=edit: update record
    action=delete: delete record
    action=find action=records: list record
    action=performscript: program
    action=*: unknown
    otherwise: read record
  readWriteFile: {write&append=true: extend file, write: overwrite, "read&fileSelector=*[*]*": list file, read: read file}
  ssh: {upload: overwrite}
  googleDrive: {share&sendNotificationEmail=true: invite, fileFolder.search: list file, delete*&deletePermanently=true: delete file, deleteFile: trash file, deleteFolder: trash folder}
  microsoftOneDrive: {upload: overwrite, getChildren: list file}
  googleDocs: {update: extend document}
  notion: {block.append: extend page, databasePage.create: store page, databasePage.update: update page, databasePage.getAll: list page}
  confluence: {append: extend page}
  git:
    add addConfig clone pull switchBranch userSetup: update working copy
    log reflog: list commit
    commit: create commit
    tag: create-once tag
    push pushTags: update remote repository

  # Models and their memory
  vectorStore* chatHubVectorStore*:
    clearNamespace=true clearIndex=true clearCollection=true: upsert document
    mode=insert: store document
    mode=update: update document
    mode=load: list document
    mode=retrieve*: read document
  memoryManager: {mode=load: read chat history, mode=insert: store chat message, mode=delete: delete chat message}
  googleGemini: {uploadToStore: store document}
  humanticAi: {create: paid}
  airtop: {click fill type agent.run: browser}

  # Mail and chat
  gmail: {getAll: list email}
  microsoftOutlook: {getChildren: list folder}
  awsSes: {customVerificationEmail.create: create template}
  slack: {member: list member, history replies: list message, schedule: notify, channel.open: create-once conversation, file.upload: notify file, deleteScheduled: delete scheduled message}
  discord: {timeout: revoke, otherwise: notify}
  mattermost: {members: list member, deactive: revoke}
  rocketchat: {messages: list message}
  microsoftTeams: {softDeleteMessage: trash message, undoSoftDeleteMessage: update message, chat.create: create chat}
  zulip: {updateFile: create file}
  signl4: {resolve: update alert}
  telegram:
    administrators member: list member
    sendChatAction answerQuery answerInlineQuery sendMessageDraft sendRichMessageDraft: signal
    sendMediaGroup: send album
  whatsApp: {sendTemplate: send, mediaUrlGet: read media}
  twilio plivo: {make: send voice call}
  rabbitmq: {deleteMessage: delete message}

  # Marketing and publishing
  mailchimp: {member.delete: remove-account member, memberTag.create: enlist tag, memberTag.delete: delist tag}
  keap: {contactTag.create: enlist tag, contactTag.delete: delist tag}
  convertKit: {tagSubscriber.add: enlist tag, tagSubscriber.delete: delist tag}
  lemlist: {lead.create: subscribe, unsubscribe.add: unsubscribe, unsubscribe.delete: subscribe}
  autopilot: {contactJourney.add: subscribe}
  emelia: {addContact: subscribe, start: broadcast}
  sendy: {sendCampaign=true: broadcast}
  mautic: {editDoNotContactList: unsubscribe, editContactPoint: increment, segmentEmail.send: broadcast}
  segment postHog: {track.*: track}
  wordpress ghost: {post.create&status=publish*: publish}
  discourse: {post.create: publish}
  twitter: {retweet: publish repost}
  youTube: {rate: update rating, uploadBanner: update banner}
  yourls: {expand: read link}
  spotify:
    currentlyPlaying: read track
    recentlyPlayed: list track
    nextSong previousSong volume startMusic addSongToQueue: control
    playlist.add: extend playlist

  # Money
  stripe: {meterEvent.create: invoice usage record}
  chargebee: {pdfUrl: read invoice}
  paddle: {reschedule: rebill payment}
  invoiceNinja: {matchPayment: update transaction, bank_transaction.create: create transaction}
  wise: {transfer.create: order transfer}
  magento2: {ship: order shipment}
  beeminder: {shortCircuit uncle: charge, stepDown: update goal}

  # Work tracking and operations
  googleCalendar: {availability: read calendar}
  odoo: {custom.create: store record, custom.update: update record, custom.getAll: list, custom.get: read record}
  hubspot: {getRecently*: list}
  intercom: {users: list user}
  zendesk: {ticket.update&publicReply=set: send reply, ticket.update&internalNote=set: announce note}
  helpScout: {properties: list property, thread.create: send reply}
  clickUp: {member customFields: list, taskList.add: enlist, timeEntry.start: create time entry}
  jira: {changelog transitions: list}
  mondayCom: {addUpdate: announce update, getByColumnValue: list item}
  todoist: {quickAdd: ticket task}
  trello: {completedCheckItems: list item}
  gitlab: {file.create: store-once file}
  github: {file.create: store-once file, pullRequest.merge: change branch, pullRequest.create: announce pull request}
  jenkins: {job.copy job.create: create job, quietDown exit safeExit: control}
  homeAssistant: {service.call: control, event.create: start automation, template.create: read template}
  n8n: {audit.generate: read report}
  currents: {signature.generate: read signature}
  cortex: {report: read report, analyzer.execute: paid}
  theHiveProject: {query.executeQuery: list, alert.status: update alert}
  misp: {event.publish: publish event}
  quickbase: {report.run: list record}
  securityScorecard: {report.generate: create report}
  splunk: {search.create searchJob.create: read data}
  urlScanIo: {perform: paid}
  loneScale: {source: paid}
  postBin: {removeFirst: delete-next request}

  # Community nodes whose default operation, which exports leave out, is well known
  "*.blotato *.blotatoTool": {resource=media: create upload, otherwise: publish}
  "*.mcpClient *.mcpClientTool": {executeTool operation==*: remote-tools, otherwise: list tool}
