# What n8n's nodes put out. Read from n8n 2.41.
# Each is under "node", "node.resource", "node.operation" or "node.resource.operation".
# The services' replies are as in n8n's schema files.
# An outline is a list of fields, a mapping of fields to outlines, `text` for a value with no fields, `object` for one with
# any fields, `headers` for one whose fields are all in lower case, or null for anything. A list that ends in ... names
# only some.

outlines:
  webhook:
    {headers: headers, params: object, query: object, body: object, webhookUrl: null, executionMode: null, jwtPayload: object}
  errorTrigger:
    execution:
      {id: null, url: null, error: [message, description, stack, node, timestamp, ...], lastNodeExecuted: null, mode: null,
       retryOf: null, executionContext: null}
    workflow: [id, name]
    trigger: [error, mode]
  scheduleTrigger:
    [timestamp, Readable date, Readable time, Day of week, Year, Month, Day of month, Hour, Minute, Second, Timezone]
  telegramTrigger:
    [update_id, message, edited_message, channel_post, edited_channel_post, callback_query, inline_query, poll,
     pre_checkout_query, shipping_query, chosen_inline_result, poll_answer, my_chat_member, chat_member,
     chat_join_request, message_reaction, business_message]
  rabbitmqTrigger: [content, fields, properties]
  stripeTrigger: [id, object, type, data, created, api_version, livemode, pending_webhooks, request, account, context]
  githubTrigger: [body, headers, query]
  emailReadImap: [textHtml, textPlain, metadata, attributes, cc, date, from, subject, to]
  executeCommand: {exitCode: text, stdout: text, stderr: text}
  agent: {output: text, intermediateSteps: null}
  chainLlm: {text: text}
  chainRetrievalQa: [response]
  chainSummarization: [response, output]
  openAi.audio.transcribe: [text, usage]
  openAi.text.response: [output]
  ollama.message: [content]
  ollama.analyze: [content]
  anthropic.message: [content, merged_response]
  anthropic.analyze: [content, merged_response]
  googleGemini.message: &candidate
    [content, finishReason, finishMessage, index, avgLogprobs, logprobsResult, safetyRatings, citationMetadata,
     groundingMetadata, groundingAttributions, urlContextMetadata, tokenCount, mergedResponse]
  googleGemini.analyze: *candidate
  googleGemini.transcribe: *candidate
  sentimentAnalysis: [sentimentAnalysis]
  vectorStore.insert: [metadata, pageContent]  # any vector store, by its mode
  vectorStore.load: [document, score]
  jwt.sign: [token]
  convertToFile: []
  extractFromFile.pdf: [numpages, numrender, info, metadata, text, version]
  html.generateHtmlTemplate: [html]
  slack.post: [ok, channel, message, message_timestamp, ts, warning, response_metadata]
  telegram.message: {ok: null, result: [message_id, chat, ...]}
  telegram.file: [ok, result]
  telegram.callback: [ok, result]
  whatsApp.send: [contacts, messages, messaging_product]
  whatsApp.sendTemplate: [contacts, messages, messaging_product]
  whatsApp.mediaUrlGet: [id, url, file_size, mime_type, sha256, messaging_product]
  gmail.send: &sent [id, threadId, labelIds]
  gmail.reply: *sent
  gmail.message.markAsRead: &relabelled [id, threadId, labelIds, historyId, internalDate, sizeEstimate, snippet]
  gmail.message.markAsUnread: *relabelled
  gmail.message.addLabels: *relabelled
  gmail.message.removeLabels: *relabelled
  gmail.draft.create: [id, message]
  sendGrid.mail.send: [messageId]
  microsoftOutlook.message.send: [success]
  notion.database.get: [id, name, url]
  googleDocs.document.get: [content, documentId]
  googleDocs.document.update: [documentId, replies, writeControl]
  googleDrive.fileFolder.search: [id, name]
  googleDrive.folder.create: &drive_entry [id, kind, mimeType, name, teamDriveId, driveId, resourceKey]
  googleDrive.file.createFromText: [id]
  googleDrive.file.move: *drive_entry
  googleDrive.file.copy: *drive_entry
  emailSend.send: [accepted, rejected, ehlo, envelopeTime, messageTime, messageSize, response, envelope, messageId]

# With one of these settings, a node's outline does not hold.
reshaped_by:
  emailReadImap: [format]
  rabbitmqTrigger: [onlyContent]
  openAi: [simplify]
  anthropic: [simplify]
  ollama: [simplify]
  googleGemini: [simplify]
  extractFromFile: [keepSource]
  googleDocs: [simple]
  notion: [simple]
  googleDrive: [fields, simplifyOutput, resolveData]

# These hand on the incoming item's fields, and perhaps a file.
hand_fields_on: [executionData, googleDrive.download, redis.set, redis.push, redis.delete, redis.publish]

# These put out every row of a table, unless they have one of the settings that narrow it. They do so for each item that
# they are given, in the versions from `per_item_since` on.
listings:
  googleSheets: {operations: [read], narrowed_by: [lookupColumn, range], per_item_since: 4.2}
  airtable: {operations: [search, list], narrowed_by: [filterByFormula, view]}
  postgres: {operations: [select], narrowed_by: [where]}
  mySql: {operations: [select], narrowed_by: [where]}
  supabase: {operations: [getAll], narrowed_by: [keyName, filterString]}
  dataTable: {operations: [get], narrowed_by: [conditions]}

# What a mail from Gmail has only once Simplify is switched off, and only while it is on.
whole_mail: [text, html, textAsHtml, headers, from, to, subject, date, messageId, body]
simple_mail: [From, To, Subject, snippet, labels, payload, body]

# What a request puts out when it is set to include the reply's headers and status.
full_reply: [body, headers, statusCode, statusMessage]

# What a form adds to its own fields.
form_extras: [submittedAt, formMode, formQueryParameters, headers, user]

# Summarize puts one of these before the name of the field.
summary_prefixes:
  append: appended_
  average: average_
  concatenate: concatenated_
  count: count_
  countUnique: unique_count_
  max: max_
  min: min_
  sum: sum_

# Only a chat, or whoever calls a workflow, puts these in a trigger's item.
chat_fields: [chatInput, sessionId]

# These hand on the incoming item with no field added.
add_nothing:
  [noOp, sort, limit, removeDuplicates, if, filter, switch, splitInBatches, respondToWebhook, textClassifier, wait,
   merge, compareDatasets]

# These may hand on files. So may any node that is not in `outlines` or `no_files`.
with_files: [webhook, rabbitmqTrigger, telegramTrigger, telegram, emailReadImap, convertToFile, extractFromFile]
no_files: [googleSheets, postgres, mySql, microsoftSql, supabase, dataTable, redis, rssFeedRead, hubspot, informationExtractor]

# Settings that name a file of the incoming item, in the nodes and operations that cannot work without it.
file_settings:
  extractFromFile.*: binaryPropertyName
  readPDF.*: binaryPropertyName
  googleDrive.upload: inputDataFieldName
  readWriteFile.write: dataPropertyName
  youTube.upload: binaryProperty
  openAi.transcribe: binaryPropertyName

# Settings, at any depth, that name fields of the incoming item, with commas between them.
field_settings:
  splitOut: [fieldToSplitOut]
  aggregate: [fieldToAggregate]
  summarize: [field, fieldsToSplitBy]
  sort: [fieldName]
  removeDuplicates: [fieldsToCompare]

# In a row of a filter or a mapping: the setting that names a column, and the one that holds its value.
named_values: {keyName: keyValue, lookupColumn: lookupValue, column: value, fieldId: fieldValue}
# The conditions under which such a row asks for equal values. With none it does too.
equalities: [equal, eq]
