# What n8n's built-in nodes are, by the last part of their type. Defaults are in n8n_catalogue.json, and what a node
# does to the world is in effects/n8n.yaml.

# Nodes whose role does not depend on their settings.
roles:
  transform: [noOp, sort, renameKeys, dateTime, markdown, xml, removeDuplicates]
  aggregate: [aggregate, summarize, aggregateItems, concatenateItems]
  split: [splitOut, splitOutItems]
  respond: [respondToWebhook]
  stop: [stopAndError]

# Nodes that work with no settings, so having none is no sign of a stripped export.
need_no_settings: [manualTrigger, start, noOp, errorTrigger, merge, splitInBatches, respondToWebhook]

# Nodes that n8n 1 had, and n8n 2 has not. Any other type that the catalogue lacks is taken to be made up.
withdrawn: [start, automizy, crowdDev, crowdDevTrigger, kitemaker, spontit]

triggers:
  # Any other node whose type ends in Trigger polls, or is pushed its app's events.
  kinds:
    webhook: [webhook, mcpTrigger]
    schedule: [scheduleTrigger, cron, interval]
    manual: [manualTrigger, start, manualChatTrigger, evaluationTrigger]
    form: [formTrigger]
    chat: [chatTrigger]
    call: [executeWorkflowTrigger]
    error: [errorTrigger]
    event: [emailReadImap]
  # Their source never sends an event again.
  deliver_once:
    [localFileTrigger, emailReadImap, postgresTrigger, redisTrigger, sseTrigger, n8nTrigger, workflowTrigger, mcpTrigger]
  # With one of these under “Delete From Queue When”, a failed run puts its message back, unless the queue has a limit.
  requeue_modes: [executionFinishesSuccessfully, laterMessageNode]
  requeue_limits: [x-delivery-limit]
  # The first of these that is set lists the events.
  event_settings: [events, event, updates, trigger, topic, firesOn, triggerOn, action]
  # With any of these set, the trigger leaves out some events itself.
  narrowing_settings:
    - [options, userIds]
    - [additionalFields, userIds]
    - [additionalFields, chatIds]
    - [options, columnsToWatch]
    - [additionalFields, formula]
    - [additionalFields, viewId]
    - [additionalFields, filter]
    - [filters, q]
    - [filters, sender]

models:
  prefixes: [lm, embeddings]
  apps: [openAi, anthropic, googleGemini, ollama, perplexity, mistralAi]
  # These call a model that is wired to them.
  prompted: [agent, agentTool, chainLlm, chainSummarization, chainRetrievalQa, openAiAssistant]
  # So do these, and they hold its output to a schema or a fixed list.
  held_to_shape: [informationExtractor, textClassifier, sentimentAnalysis]
  # Those of them that can be given tools, and those that name their model themselves.
  agents: [agent, agentTool]
  own_model: [openAiAssistant]
  name_settings: [model, modelId, modelName, chatModel]

# Settings that name a table, sheet, folder, channel or recipient. A step's target joins them in this order.
targets:
  [documentId, sheetId, sheetName, base, application, baseId, tableId, table, tableName, dataTableId, databaseId,
   collection, channelId, channel, chatId, calendar, calendarId, folderId, folderToWatch, boardId, listId, owner,
   repository, sendTo, toEmail, queue, to, toRecipients, recipientPhoneNumber, toAddresses, key, list, bucketName,
   customResource, pineconeIndex, qdrantCollection]

# Those of them that name a table or a channel. The editor keeps a readable name beside the id, which reports may show.
places: [sheetName, tableId, table, dataTableId, databaseId, collection, channelId, channel]

# Settings that act as an idempotency key under another name, by node and resource. The service refuses, or ignores, a
# second request with the same value.
key_settings: {payPal.payout: senderBatchId, stripe.meterEvent: identifier, googleCalendar.event: id}

# Settings that count only while others have, or do not have, certain values.
shown_if:
  httpRequest:
    jsonBody: {show: {sendBody: [true], specifyBody: [json]}, hide: {contentType: [raw, binaryData, multipart-form-data]}}
    bodyParameters: {show: {sendBody: [true]}, hide: {specifyBody: [json, string], contentType: [raw, binaryData]}}
    body: {show: {sendBody: [true]}, hide: {contentType: [null, json, binaryData, multipart-form-data]}}
    jsonHeaders: {show: {sendHeaders: [true], specifyHeaders: [json]}}
    headerParameters: {show: {sendHeaders: [true]}, hide: {specifyHeaders: [json]}}
    jsonQuery: {show: {sendQuery: [true], specifyQuery: [json]}}
    queryParameters: {show: {sendQuery: [true]}, hide: {specifyQuery: [json]}}
  slack:
    blocksUi: {show: {messageType: [block]}}
  set:
    jsonOutput: {show: {mode: [raw]}}
    assignments: {hide: {mode: [raw]}}
  respondToWebhook:
    responseBody: {show: {respondWith: [json, text]}}

# The parts of an HTTP request, by the setting that switches each on, and the settings that may hold it.
request_parts:
  sendBody: [jsonBody, body, bodyParameters]
  sendHeaders: [jsonHeaders, headerParameters]
  sendQuery: [jsonQuery, queryParameters]

# Settings that a node needs, though the catalogue does not list them as required. In `show` and `hide`, null is a setting
# that is left on its default. With a `column`, the setting is a list of rows, of which one must have that filled in.
# `since` and `before` bound the versions, and `mistake` is a kind in mistakes.yaml, if not `blank`.
also_required:
  agent: [{name: text, show: {promptType: [define]}, hide: {agent: [sqlAgent]}}]
  chainLlm: [{name: text, show: {promptType: [define]}}]
  openAi:
    - {name: prompt, show: {resource: [text], operation: [complete]}}
    - {name: messages, column: content, show: {resource: [text], operation: [message]}, before: 2}
  googleGemini: &message [{name: messages, column: content, show: {resource: [null, text], operation: [null, message]}}]
  anthropic: *message
  ollama: *message
  merge:
    - {name: mergeByFields, column: field1, show: {mode: [combine], combinationMode: [null, mergeByFields]}, since: 2, before: 3}
    - {name: mergeByFields, column: field1, show: {mode: [combine], combineBy: [null, combineByFields], advanced: [true]}, since: 3}
    - {name: fieldsToMatchString, show: {mode: [combine], combineBy: [null, combineByFields], advanced: [null, false]}, since: 3}
  supabase:
    - {name: filters, column: keyName, show: {operation: [get]}}
    - {name: fieldsUi, column: fieldId, show: {operation: [create, update], dataToSend: [null, defineBelow]}}
    - {name: filters, column: keyName, show: {operation: [update, delete], filterType: [null, manual]}}
  executeWorkflow: [{name: workflowJson, show: {source: [parameter]}}]
  emailSend:
    - {name: html, show: {emailFormat: [null, html], operation: [null, send]}, since: 2.1, mistake: empty_mail}
    - {name: text, show: {emailFormat: [null, text], operation: [null, send]}, since: 2, before: 2.1, mistake: empty_mail}
  mongoDb:
    - {name: fields, show: {operation: [insert, findOneAndReplace], resource: [null, document]}, mistake: no_columns}
    - {name: fields, show: {operation: [update, findOneAndUpdate], resource: [null, document]}, mistake: no_change}
  set: [{name: jsonOutput, show: {mode: [raw], includeOtherFields: [null, false]}, since: 3.3, mistake: sample_output}]
  aggregate:
    - {name: fieldsToAggregate, column: fieldToAggregate, show: {aggregate: [null, aggregateIndividualFields]}, mistake: nothing_named}

# Settings that a node may have beyond those in the catalogue: n8n adds them to a tool, or dropping them loses nothing.
harmless_extras:
  [toolDescription, descriptionType, description, notice, notes, path, webhookId, as_user, needsFallback,
   combineConditions, specifySchema, schemaType, jsonSchema, schema, returnFields, responsePropertyName]

# Names that are often written for a setting, by node. The node runs on the real setting's default.
misnamed:
  webhook: {method: httpMethod}
  httpRequest: {requestMethod: method, httpMethod: method, method: requestMethod}
  wait: {specificDateTime: dateTime, waitTime: amount, duration: amount}
  googleDrive: {parents: folderId}
  gmail: {additionalFields: filters}
  set: {assignments: fields}
  openAi: {messages: responses}
  respondToWebhook: {responseCode: options.responseCode}

# Settings, by node, with all the choices that they offer. n8n takes any other value without a word.
choices:
  httpRequest: {contentType: [json, raw, form-urlencoded, multipart-form-data, binaryData], specifyBody: [keypair, json, string]}
  webhook: {httpMethod: [GET, POST, PUT, PATCH, DELETE, HEAD]}
  telegram: {replyMarkup: [none, forceReply, inlineKeyboard, replyKeyboard, replyKeyboardRemove]}
  notion: &match_type {matchType: [anyFilter, allFilters]}
  supabase: *match_type
  merge: {combineBy: [combineByFields, combineByPosition, combineAll]}
  wait: {resume: [timeInterval, specificTime, webhook, form], unit: [seconds, minutes, hours, days]}
  respondToWebhook: {respondWith: [allIncomingItems, binary, firstIncomingItem, json, jwt, noData, redirect, text]}

# The same for the comparison in each row of a filter.
filter_conditions:
  supabase: [eq, neq, gt, gte, lt, lte, like, ilike, is, fullText, in, cs, cd, match, imatch]  # PostgREST is handed it as it is

# What any node can be set to do. These stand beside its parameters, and do nothing among them.
node_settings: [alwaysOutputData, continueOnFail, onError, executeOnce]

# Nodes that fail on a mode which they do not have. Others take it for their default.
strict_modes: [merge]

# The comparisons that a condition may make, and the ways to join them: in the newer editor, and in the versions before.
comparisons:
  new_since: {if: 2, filter: 2, switch: 3}
  new:
    [and, or, exists, notExists, empty, notEmpty, equals, notEquals, contains, notContains, startsWith, notStartsWith,
     endsWith, notEndsWith, regex, notRegex, gt, lt, gte, lte, after, before, afterOrEquals, beforeOrEquals, "true",
     "false", lengthEquals, lengthNotEquals, lengthGt, lengthLt, lengthGte, lengthLte]
  old:
    [all, any, equal, notEqual, contains, notContains, startsWith, notStartsWith, endsWith, notEndsWith, regex, notRegex,
     larger, largerEqual, smaller, smallerEqual, after, before, isEmpty, isNotEmpty]

# The languages of a Code node. It fails on any other spelling.
code_languages: [javaScript, python, pythonNative]

# The choices under “Authentication” with which any node needs a credential.
signing_in: [predefinedCredentialType, genericCredentialType]

# Fields that an expression may not read: n8n fails it "due to security concerns".
refused_names: [caller, callee, arguments, binding, prototype, constructor]

# Methods whose names no field has. An expression that ends in one does not call it.
methods: [trim, toLowerCase, toUpperCase, toString, toJsonString, toISO, toISODate, toISOString, toNumber, toTitleCase]

# What a Code node's JavaScript may name without defining it, besides the items. It has no fetch, URL or crypto.
code_globals: [
  this, import, arguments, globalThis, global, module, exports, require, process, console, helpers, eval, query,
  Object, Function, Array, Number, Boolean, String, Symbol, BigInt, Date, Promise, RegExp, JSON, Math, Intl, Iterator,
  Map, Set, WeakMap, WeakSet, WeakRef, FinalizationRegistry, Proxy, Reflect, Infinity, NaN, Atomics, WebAssembly,
  Error, AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError,
  ArrayBuffer, SharedArrayBuffer, DataView, Int8Array, Int16Array, Int32Array, BigInt64Array, Uint8Array, Uint16Array,
  Uint32Array, BigUint64Array, Uint8ClampedArray, Float16Array, Float32Array, Float64Array,
  parseFloat, parseInt, isFinite, isNaN, decodeURI, decodeURIComponent, encodeURI, encodeURIComponent, escape, unescape,
  Buffer, btoa, atob, TextDecoder, TextDecoderStream, TextEncoder, TextEncoderStream, FormData,
  setTimeout, setInterval, setImmediate, clearTimeout, clearInterval, clearImmediate, DateTime, Duration, Interval,
  $data, $evaluateExpression, $self, $parameter, $rawParameter, $prevNode, $mode, $itemIndex, $position, $jmespath,
  $jmesPath, $getPairedItem, $thisItem, $thisItemIndex, $thisRunIndex, $nodeVersion, $nodeId, $webhookId, $agentInfo,
  $tool, $evaluation, $executionId, $resumeWebhookUrl]

# What an expression may name besides those.
expression_globals: [
  min, max, not, average, numberList, zip, toPathSegment, $min, $max, $not, $average, $ifEmpty, extend, extendOptional,
  $request, $response, $pageCount, $version, $parent, $value, $responseItem]

# And those of them that it may not.
code_only: [Buffer, btoa, atob, require, helpers, query, TextDecoder, TextEncoder, FormData]

# Bare names that do no harm in an expression with one of these calls. n8n reads the type in $fromAI from the text, a
# unit of time that is undefined means minutes, and another language's word for nothing does give nothing.
harmless_names:
  {string: &from_model [$fromAI, $fromAi, $fromai], number: *from_model, boolean: *from_model, json: *from_model,
   minutes: [.plus(, .minus(], "NULL": &fallback ["||", "??", " : "], "Null": *fallback, None: *fallback}

# Forms of a setting's text that a node takes wrongly. `pattern` is a regular expression, and `mistake` is a kind in
# mistakes.yaml. With `given`, it counts only if the node's settings also hold that text.
wrong_forms:
  whatsApp: [{name: template, pattern: '^=?\w+(?: \||\| )', mistake: padded}]
  gmail:
    - &header_line {name: subject, pattern: 'json\.headers\.subject ?\}\}', mistake: header_line}
    - &padded_id {name: messageId, pattern: '^= +\{\{', mistake: padded_id}
    - &unfilled {name: message, pattern: '\[(?:Your|Insert|Company|Recipient''?s?) [A-Za-z ]{3,40}\]', mistake: bracketed_blank}
    - &test_link {name: message, pattern: 'href=\\?["''][^"'']*/webhook-test/', mistake: test_address}
  emailSend: [*header_line, {<<: *test_link, name: html}, {<<: *unfilled, name: html}, {<<: *unfilled, name: text}]
  telegram:
    - {name: fileId, pattern: '^[^|?]*\.photo\[3\][^|?]*$', mistake: photo_size}
    - {name: chatId, pattern: '^=?[a-z][A-Za-z_]*$', mistake: no_chat}
    - {name: text, given: '"parse_mode":"MarkdownV2"', pattern: '^(?:[^{`\\(]|\\.|\{\{[^{}]*+\}\})*?[.!]', mistake: bare_markdown}
  airtable: [{name: filterByFormula, pattern: '\} ?= ?\{\{ ?\$[^{}+]*(?i:e-?mail|name)[''"]?\]? ?\}\}', mistake: unquoted_text}]
  googleDrive: [{<<: *padded_id, name: fileId}, {<<: *padded_id, name: folderId}]
  googleCalendar: [{<<: *padded_id, name: eventId}]
  mcpClientTool:
    - &test_address {name: endpointUrl, pattern: '/(?:webhook|mcp)-test/', mistake: test_address}
    - {<<: *test_address, name: sseEndpoint}
    - &passing_address
      name: endpointUrl
      pattern: '^=?https?://(?:[\da-f-]{12,}\.ngrok(?:-free)?\.|[\w-]+\.trycloudflare\.com|[\w.-]*\bwebhook\.(?:site|cool)\b)'
      mistake: passing_address
    - {<<: *passing_address, name: sseEndpoint}
  toolHttpRequest:
    - {<<: *test_address, name: url}
    - {name: url, pattern: '\{\{[^}]*\$(?:parameter\.|fromAI\()', mistake: no_placeholder}
  webhook: [{name: path, pattern: '(?:^|/)\*(?:/|$)', mistake: star_in_path}]
  executeWorkflow: [{name: workflowId, pattern: '\$workflow\.id\s*[-+]\s*\d', mistake: counted_id}]
  code:
    - {name: jsCode, given: $workflow.staticData, pattern: '(?m)^[^/\n]*\$workflow\.staticData', mistake: no_static_data}
    - {name: jsCode, given: setTimeout, pattern: '(?m)^[^/\n]*await [^\n]*setTimeout\(\w+, ?(?:[3-9]\d{5}|\d{7,})\)', mistake: long_sleep}
    - name: jsCode
      given: '\\\\'
      pattern: '\.(?:replace|replaceAll|match|matchAll|split)\(\s*/[^/\n]{0,200}?(?<!\\)\\\\(?:[sdw][+*{\]]|x[\dA-F]{2}-)'
      mistake: doubled_backslash
  openAi: [&temperature {name: modelId, given: '"temperature":0', pattern: '^(?:gpt-5(?:-mini|-nano)?|o[134](?:-mini)?)(?:$|-20)', mistake: fixed_temperature}]
  lmChatOpenAi: [&embedding {name: model, pattern: '^[^={]*embed', mistake: wrong_model}, {<<: *temperature, name: model}]
  lmChatOllama: &embeds [*embedding]
  lmOllama: *embeds
  lmChatMistralCloud: *embeds
  lmChatGoogleGemini: [{name: modelName, pattern: '^[^={]*embed', mistake: wrong_model}]
  embeddingsOpenAi: [{name: model, pattern: '^gpt-\d', mistake: wrong_model}]
  embeddingsGoogleGemini: [{name: modelName, pattern: '^models/gemini-[\d.]+-(?:flash|pro)', mistake: wrong_model}]
  slack: [{name: blocksUi, pattern: '^=?\s*\[', mistake: bare_list}]
  dateTime:
    - {name: customFormat, pattern: '^yyyy-MM-dd[^aA{]*hh:[^aA{]*$|YY|MM[-/]DD|DD[-/]MM|y[-/]mm|mm[-/][dy]|HH:MM', mistake: date_format}
    - {name: toFormat, pattern: '[Hh]:MM|Y[-/]mm|mm[-/][DY]', mistake: date_format}  # version 1 has other letters
  httpRequest:
    - {<<: *test_address, name: url}
    - {<<: *passing_address, name: url}
    - {name: url, given: telegram.org/bot/, pattern: 'api\.telegram\.org/bot/', mistake: no_token}
    - {name: url, pattern: '=(?<=\w=)(?:\+[\d{]|\{\{ ?["'']\+\d{0,3}["''])', mistake: raw_plus}
    - {name: url, given: '://http', pattern: '^=?https?://https?://', mistake: doubled_scheme}
    - {name: url, given: '/ {{', pattern: '^=(?:[^?{]|\{\{[^{}]*+\}\})*/ \{\{', mistake: padded_id}

# Requests that a well-known API refuses or cuts short, by its maker's documentation. The address holds `at`, and `show` is as in
# `also_required`. A node whose settings hold the text in `unless`, in any case, is spared.
refused_requests:
  - {at: api.stripe.com/v1/, method: POST, show: &json_body {sendBody: [true], contentType: [null, json]}, unless: urlencoded, mistake: form_only}
  - {at: api.twilio.com/2010-04-01/, method: POST, show: *json_body, unless: urlencoded, mistake: form_only}
  - at: api.notion.com/v1/
    show: &own_headers {authentication: [null, none, genericCredentialType], genericAuthType: [null, httpHeaderAuth, httpBearerAuth], specifyHeaders: [null, keypair]}
    unless: notion-version
    mistake: no_version
  - {at: api.anthropic.com/v1/messages, show: *own_headers, unless: anthropic-version, mistake: no_version}
  - {at: /api/v1/workflows/, method: PATCH, mistake: no_such_method}
  - {at: /message/sendText/, method: GET, unless: '"sendbody":true', mistake: no_such_method}  # Evolution API
  - &only_posted {at: ':generateContent', method: GET, unless: '"sendbody":true', mistake: no_such_method}
  - {<<: *only_posted, at: /v1/chat/completions}
  - {<<: *only_posted, at: api.anthropic.com/v1/messages}
  - {at: /upload, method: GET, show: {sendBody: [true], contentType: [multipart-form-data]}, mistake: no_such_method}
  - {at: '/messages/{}/reactions/', method: POST, mistake: no_such_method}  # Discord takes PUT
  - {at: '/orders.json?created_at_min=', method: GET, unless: status, mistake: open_only}
  - &no_login
    at: api.openai.com/v1/
    show: {authentication: [null, none], sendHeaders: [null, false], headerParameters: [null]}
    mistake: no_login
  - {<<: *no_login, at: openrouter.ai/api/v1/chat/}
  - {<<: *no_login, at: api.groq.com/}
  - {<<: *no_login, at: api.elevenlabs.io/v1/text-to-speech}
  - {<<: *no_login, at: cloud.leonardo.ai/api/}
  - {<<: *no_login, at: /rest/workflows}  # n8n's own, for its editor
  - {<<: *no_login, at: /rest/executions}
  # APIs that are shut down. Those of model providers are in models.yaml.
  - {at: api.cal.com/v1/, mistake: shut_down}  # 2026-04-08
  - {at: api.bing.microsoft.com/v7.0/, mistake: shut_down}  # 2025-08-11
  - {at: notify-api.line.me/, mistake: shut_down}  # 2025-03-31

# Settings that only label or describe, with all that they hold.
not_sent:
  [schema, cachedResultName, cachedResultUrl, notes, notice, toolDescription, jsonSchemaExample, inputSchema, jsonSchema,
   customCss]

# Settings that hold a program, in which n8n evaluates no braces.
program_settings: [jsCode, pythonCode, functionCode, code]

# Settings whose value is looked up exactly as it is.
match_settings: [lookupValue, keyValue, valueToMatchOn]

# Required settings with which a node still works if they hold an empty expression, as a lone “=” is.
may_compute_blank: [text, message, subject, title, name, description, binaryPropertyName, filePath, path]

# The operations that change every row which meets any one of their conditions, unless “Must Match” is set.
any_filter: {supabase: [update, delete], dataTable: [update, upsert, deleteRows]}
# And those that list such rows. A search by several fields may be meant so, unless one is the id or has a fixed value.
any_filter_reads: {supabase: [getAll], dataTable: [get]}

# Nodes that fail, or write nothing, if their columns are mapped by hand and none has a value.
need_columns: [googleSheets, airtable, postgres, dataTable]

# Settings that must hold a mail address.
mail_addresses: [toEmail, fromEmail, sendTo]

# A node that fails as a whole hands on its input as a success, even if it has an error output. These catch their own
# errors (measured, or read from their source). Any other gets a check behind it when a fix gives it an error route.
catch_own_errors: [httpRequest, emailSend, code, executeWorkflow, gmail, slack, stripe, twilio, googleSheets, dataTable]

# That check cannot work behind a node that hands on its input when it succeeds.
hand_input_on: [redis, readWriteFile, writeBinaryFile, ftp, ssh, editImage, kafka, mqtt, rabbitmq]

# Nodes whose update changes only what is under “Update Fields”.
update_only_fields: [googleCalendar, googleContacts, googleDrive, googleTasks, todoist, trello, clickUp, jira, linear, pipedrive]
