# Everyday slips with data, each beside its repair.
_slips:
  - &customers [postgres 2.5, {operation: executeQuery, query: "SELECT id, email FROM customers"}]
  - &their_orders [postgres 2.5, {operation: executeQuery, query: "SELECT customer_id, total FROM orders"}]
  - &tell_total [slack 2.2, {<<: *slack_settings, text: "=Total {{ $json.total }}"}]
  - &two_lists "T > Customers > Join > Tell; T > Orders > Join:1"
  - &answer_mail [gmail 2.1, {operation: reply, messageId: "={{ $('T').item.json.id }}", message: "={{ $json.output }}"}]
  - &drop_passages [supabase, {operation: delete, tableId: passages, filterType: string, filterString: "=metadata->>file=like.*{{ $json.id }}*"}]
  - &fetch_again_settings {operation: download, fileId: "={{ $('T').item.json.body.id }}"}
  - &index [ai.vectorStoreSupabase 1, {mode: insert, tableName: passages}]
  - &helper_inputs [{id: city, removed: false}]
  - &apply [formTrigger 2.2, {formTitle: Apply, authentication: basicAuth, formFields: {values: [{fieldLabel: Email}, {fieldLabel: Your CV, fieldType: file}]}}]
  - &whole_mail [gmailTrigger 1.2, {simple: false, options: {downloadAttachments: true}}]
  - &json_answer [ai.openAi 1.8, {modelId: future-model, jsonOutput: true, messages: {values: [{content: Hello}]}}]
  - &by_name {mappingMode: autoMapInputData, schema: [{id: email}, {id: name}]}
  - &by_kind {rules: {values: [{conditions: {conditions: [{leftValue: "={{ $json.body.kind }}", rightValue: book, operator: {type: string, operation: equals}}]}}]}}

missing-field:
  - {name: a list split outside the body, fires: warning, says: read “body.lines” in place of “lines”, nodes: {T: *hook, Split: [splitOut, {fieldToSplitOut: lines}], Order: *order}}
  - {name: a list split inside the body, nodes: {T: *hook, Split: [splitOut, {fieldToSplitOut: body.lines}], Order: *order}}
  - {name: repeats told by a name in capitals, fires: warning, says: read “email”, nodes: {T: *daily, Customers: *customers, Once: [removeDuplicates 2, {compare: selectedFields, fieldsToCompare: "id, Email"}], Order: *order}}
  - {name: repeats told by their columns, nodes: {T: *daily, Customers: *customers, Once: [removeDuplicates 2, {compare: selectedFields, fieldsToCompare: "id, email"}], Order: *order}}
  - {name: sorted by a column that was not asked for, fires: warning, step: Sort, nodes: {T: *daily, Customers: *customers, Sort: [sort, {sortFieldsUi: {sortField: [{fieldName: joined}]}}], Order: *order}}
  - {name: joined by a column that one side lacks, fires: warning, step: Join, says: “Customers” never, wiring: *two_lists, nodes: {T: *daily, Customers: *customers, Orders: *their_orders, Join: [merge 3, {mode: combine, fieldsToMatchString: customer_id}], Tell: *tell_total}}
  - {name: joined by each side's own column, wiring: *two_lists, nodes: {T: *daily, Customers: *customers, Orders: *their_orders, Join: [merge 3, {mode: combine, advanced: true, mergeByFields: {values: [{field1: id, field2: customer_id}]}}], Tell: *tell_total}}
  - {name: a header in capitals, fires: warning, says: read “headers.x-shop”, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ $json.headers['X-Shop'] }}"}]}}
  - {name: a header in lower case, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ $json.headers['x-shop'] }}"}]}}
  - {name: a blank recipient of a step that carries on, fires: warning, says: cannot work, nodes: {T: *hook, Mail: [gmail 2.1, *mail_settings, *carry_on]}}
  - {name: a field that a round sets and nothing reads, at most: note, wiring: "T > Customers > Loop; Loop:1 > Keep > Put > Loop", nodes: {T: *daily, Customers: *customers, Loop: *loop, Keep: [set 3.4, {assignments: {assignments: [{name: id, value: "={{ $json.id }}"}, {name: enrolments, value: "={{ $json.course }}"}]}}], Put: *put}}
  - {name: a row matched on a field that the item lacks, fires: warning, nodes: {T: *daily, Customers: *customers, Mark: [googleSheets 4.5, {operation: update, documentId: doc, sheetName: Leads, columns: {<<: *by_name, matchingColumns: [name]}}]}}
  - {name: a row matched on a field that the item has, nodes: {T: *daily, Customers: *customers, Mark: [googleSheets 4.5, {operation: update, documentId: doc, sheetName: Leads, columns: {<<: *by_name, matchingColumns: [email]}}]}}
  - {name: a row that is taken for the list, fires: warning, says: no list, nodes: {T: *daily, Rows: *rows, Ids: [code 2, {jsCode: "return $input.first().json.map(row => ({json: {id: row.id}}));"}], Put: *put}}
  - {name: the rows as a list, nodes: {T: *daily, Rows: *rows, Ids: [code 2, {jsCode: "return $input.all().map(item => item.json).map(row => ({json: {id: row.id}}));"}], Put: *put}}
  - {name: a field that is set in the same step, fires: warning, says: cannot read each other, nodes: {T: *daily, Customers: *customers, Keep: [set 3.4, {assignments: {assignments: [{name: who, value: "={{ $json.email }}"}, {name: id, value: "={{ $json.who }}"}]}}], Put: *put}}
  - {name: a field of an answer that is text, fires: warning, says: by a schema, nodes: {T: *daily, Rows: *rows, Ask: *llm, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ $json.message.content.topic }}"}]}}
  - {name: a column that a summing program lacks, fires: warning, nodes: {T: *daily, Customers: *customers, List: [code 2, {jsCode: "return [{json: {id: items.map(each => each.json.phone).join()}}];"}], Put: *put}}
  - {name: a column that a summing program has, nodes: {T: *daily, Customers: *customers, List: [code 2, {jsCode: "return [{json: {id: items.map(each => each.json.email).join()}}];"}], Put: *put}}
  - {name: a page read by a name with no prefix, fires: warning, nodes: {T: *daily, Pages: [notion 2.2, {resource: databasePage, operation: getAll, databaseId: db}], Tell: [slack 2.2, {<<: *slack_settings, text: "={{ $json.status }}"}]}}
  - {name: a page read by its property, nodes: {T: *daily, Pages: [notion 2.2, {resource: databasePage, operation: getAll, databaseId: db}], Tell: [slack 2.2, {<<: *slack_settings, text: "={{ $json.property_status }}"}]}}
  - {name: a field that is set to null for a request to fill, nodes: {T: *hook, Start: [code 2, {jsCode: "return [{json: {provider_id: null}}];"}], Profile: [httpRequest 4.2, {url: "https://api.example.com/v1/profile"}], Tell: [slack 2.2, {<<: *slack_settings, text: "={{ $json.provider_id }}"}]}}

garbled-value:
  - {name: code that leaves out json, fires: warning, says: “.json”, nodes: {T: *daily, Customers: *customers, Pick: [code 2, {jsCode: "return $input.all().map(item => ({json: {to: item.email}}));"}], Put: *put}}
  - {name: code that tries with and without json, nodes: {T: *daily, Customers: *customers, Pick: [code 2, {jsCode: "return $input.all().map(item => ({json: {to: (item.json || item).email}}));"}], Put: *put}}
  - {name: a method that is not called, fires: warning, says: “()”, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: "={{ $json.body.email.toLowerCase }}", message: Hello}]}}
  - {name: a method that is called, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: "={{ $json.body.email.toLowerCase() }}", message: Hello}]}}
  - {name: a filter that assigns, fires: warning, says: single “=”, nodes: {T: *daily, Rows: *rows, Late: [code 2, {jsCode: "return items.filter(i => i.json.state = 'late');"}], Put: *put}}
  - {name: an if that assigns, fires: warning, nodes: {T: *daily, Rows: *rows, Late: [code 2, {jsCode: "if (items[0].json.state = 'late') return items; return [];"}], Put: *put}}
  - {name: a loop that assigns, nodes: {T: *daily, Rows: *rows, Late: [code 2, {jsCode: "items.forEach(i => i.json.state = 'late'); return items;"}], Put: *put}}
  - {name: lower case against capitals, fires: warning, says: a condition on “state”, nodes: {T: *hook, Paid: [if, {conditions: {string: [{value1: "={{ $json.body.state.toLowerCase() }}", value2: Paid}]}}], Put: *put}}
  - {name: lower case on both sides, nodes: {T: *hook, Paid: [if, {conditions: {string: [{value1: "={{ $json.body.state.toLowerCase() }}", value2: paid}]}}], Put: *put}}
  - {name: a tool that passes no input, fires: warning, wiring: T > Agent; Ask =ai_tool> Agent, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Ask: [ai.toolWorkflow 2.2, {workflowId: weather, workflowInputs: {value: {}, schema: *helper_inputs}}]}}
  - {name: a tool that passes what the model says, wiring: T > Agent; Ask =ai_tool> Agent, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Ask: [ai.toolWorkflow 2.2, {workflowId: weather, workflowInputs: {value: {city: "={{ $fromAI('city') }}"}, schema: *helper_inputs}}]}}
  - {name: a text typed between quotes, fires: warning, nodes: {T: *hook, Paid: [if, {conditions: {string: [{value1: "={{ $json.body.state }}", value2: '"paid"'}]}}], Put: *put}}
  - {name: the word null between quotes, nodes: {T: *hook, Paid: [if, {conditions: {string: [{value1: "={{ $json.body.state }}", value2: '"null"'}]}}], Put: *put}}
  - {name: a template literal outside an expression, fires: warning, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "=New ${$json.body.id}"}]}}
  - {name: a template literal inside an expression, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ `New ${$json.body.id}` }}"}]}}
  - {name: a whole request as a row, fires: warning, nodes: {T: *hook, Add: [googleSheets 4.5, {operation: append, documentId: doc, sheetName: Leads, columns: *by_name}]}}
  - {name: a whole request in a log, nodes: {T: *hook, Add: [googleSheets 4.5, {operation: append, documentId: doc, sheetName: Leads, columns: {<<: *by_name, schema: [{id: headers}, {id: body}]}}]}}
  - {name: HTML sent as text, fires: warning, nodes: {T: *daily, Mail: [microsoftOutlook 2, {toRecipients: owner@example.com, subject: News, bodyContent: "<p>Hello</p>", additionalFields: {}}]}}
  - {name: HTML sent as HTML, nodes: {T: *daily, Mail: [microsoftOutlook 2, {toRecipients: owner@example.com, subject: News, bodyContent: "<p>Hello</p>", additionalFields: {bodyContentType: html}}]}}
  - {name: a date that must be now, fires: warning, nodes: {T: *daily, Rows: *rows, Due: [if, {conditions: {string: [{value1: "={{ $json.due }}", value2: "={{ $now }}"}]}}], Put: *put}}
  - {name: a date that must be today, nodes: {T: *daily, Rows: *rows, Due: [if, {conditions: {string: [{value1: "={{ $json.due }}", value2: "={{ $now.toISODate() }}"}]}}], Put: *put}}
  - {name: spare braces after a link, fires: warning, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: '=https://shop.example.com/{{ $json.body.id }} }}'}]}}
  - {name: braces that close an object, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: '={"a": {"b": {{ $json.body.id }} }}'}]}}
  - {name: a pattern with doubled backslashes, fires: warning, nodes: {T: *hook, Tidy: [code 2, {jsCode: 'return [{json: {id: $json.body.id.replace(/\\s+/g, "")}}];'}], Put: *put}}
  - {name: a pattern for a written line break, nodes: {T: *hook, Tidy: [code 2, {jsCode: 'return [{json: {id: $json.body.id.replace(/\\n/g, "")}}];'}], Put: *put}}
  - {name: a keyboard among the additional fields, fires: warning, nodes: {T: *daily, Ask: [telegram 1.2, {chatId: "77", text: Agreed, additionalFields: {inlineKeyboard: {rows: [{row: {buttons: [{text: Fine}]}}]}}}]}}
  - {name: a field read from the settings, fires: warning, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "=See {{ $parameter.orderId }}"}]}}
  - {name: a setting read from the settings, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "=See {{ $parameter.channelId }}"}]}}
  - {name: a name left between square brackets, fires: warning, nodes: {T: *daily, Mail: [gmail 2.1, {sendTo: owner@example.com, message: "Regards, [Your Name]"}]}}
  - {name: a tag between square brackets, nodes: {T: *daily, Mail: [gmail 2.1, {sendTo: owner@example.com, message: "Regards, [Ticket 7]"}]}}
  - {name: a greeting with braces in code, fires: warning, nodes: {T: *daily, Rows: *rows, Write: [code 2, {jsCode: "return items.map(each => ({json: {id: `Hi {{ $json.name }}, welcome`}}));"}], Put: *put}}

broken-setting:
  - {name: one value for two parameters, fires: error, nodes: {T: *hook, Add: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO sales (id, total) VALUES ($1, $2)", options: {queryReplacement: "={{ [$json.body.id] }}"}}]}}
  - {name: a list that is spread into the parameters, nodes: {T: *hook, Add: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO sales (id, total) VALUES ($1, $2)", options: {queryReplacement: "={{ [...$json.body.values] }}"}}]}}
  - {name: a temperature for a model that reasons, fires: warning, nodes: {T: *daily, Ask: [ai.openAi 1.8, {modelId: o4-mini, messages: {values: [{content: Hello}]}, options: {temperature: 0.2}}]}}
  - {name: a temperature for another model, nodes: {T: *daily, Ask: [ai.openAi 1.8, {modelId: gpt-4o-mini, messages: {values: [{content: Hello}]}, options: {temperature: 0.2}}]}}
  - {name: a fallback that is wired and off, fires: warning, step: Kind, says: “Tell”, wiring: "T > Kind > Order; Kind:1 > Tell", nodes: {T: *hook, Kind: [switch 3.2, *by_kind], Order: *order, Tell: *slack}}
  - {name: a fallback that is wired and on, wiring: "T > Kind > Order; Kind:1 > Tell", nodes: {T: *hook, Kind: [switch 3.2, {<<: *by_kind, options: {fallbackOutput: extra}}], Order: *order, Tell: *slack}}
  - {name: a star for the minutes of one hour, fires: warning, nodes: {T: [scheduleTrigger 1.2, {rule: {interval: [{field: cronExpression, expression: "* 9 * * 1-5"}]}}], Put: *put}}
  - {name: a star for the minutes of the working day, nodes: {T: [scheduleTrigger 1.2, {rule: {interval: [{field: cronExpression, expression: "* 9-17 * * 1-5"}]}}], Put: *put}}
  - {name: two hours in minutes, fires: error, nodes: {T: [scheduleTrigger 1.3, {rule: {interval: [{field: minutes, minutesInterval: 120}]}}], Put: *put}}
  - {name: half an hour in minutes, nodes: {T: [scheduleTrigger 1.3, {rule: {interval: [{field: minutes, minutesInterval: 30}]}}], Put: *put}}
  - {name: a list as the data of an item, fires: error, nodes: {T: *daily, Customers: *customers, All: [code 2, {jsCode: "const ids = items.map(i => i.json.id); return [{json: ids}];"}], Put: *put}}
  - {name: a list in a field, nodes: {T: *daily, Customers: *customers, All: [code 2, {jsCode: "const ids = items.map(i => i.json.id); return [{json: {ids}}];"}], Put: *put}}
  - {name: a space in the name that a model fills in, fires: error, wiring: T > Agent; Stock =ai_tool> Agent, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Stock: [httpRequestTool 4.2, {url: "=https://till.example.com/{{ $fromAI('product name') }}"}]}}
  - {name: a plain name that a model fills in, wiring: T > Agent; Stock =ai_tool> Agent, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Stock: [httpRequestTool 4.2, {url: "=https://till.example.com/{{ $fromAI('product_name') }}"}]}}
  - {name: a typed text with no quotes in JSON, fires: warning, nodes: {T: *apply, Send: [httpRequest 4.2, {method: POST, url: "https://depot.example.com/leads", sendBody: true, specifyBody: json, jsonBody: '={"email": {{ $json.Email }} }'}]}}
  - {name: a typed text that is made JSON, nodes: {T: *apply, Send: [httpRequest 4.2, {method: POST, url: "https://depot.example.com/leads", sendBody: true, specifyBody: json, jsonBody: '={"email": {{ JSON.stringify($json.Email) }} }'}]}}
  - {name: a text with no quotes in a formula, fires: warning, nodes: {T: *daily, Customers: *customers, Find: [airtable 2.1, {operation: search, base: b, table: t, filterByFormula: "={Key} = {{ $json.email }}"}], Put: *put}}
  - {name: a number with no quotes in a formula, nodes: {T: *daily, Customers: *customers, Find: [airtable 2.1, {operation: search, base: b, table: t, filterByFormula: "={Key} = {{ $json.id }}"}], Put: *put}}
  - {name: a parsed answer that is parsed again, fires: warning, nodes: {T: *daily, Ask: *json_answer, Read: [code 2, {jsCode: "const said = $json.message.content; return [{json: JSON.parse(said)}];"}], Put: *put}}
  - {name: an answer that is parsed only if it is text, nodes: {T: *daily, Ask: *json_answer, Read: [code 2, {jsCode: "const said = $json.message.content; return [{json: typeof said === 'string' ? JSON.parse(said) : said}];"}], Put: *put}}
  - {name: a strict number from the query, fires: error, nodes: {T: *hook, Big: [if 2.2, {conditions: {options: {typeValidation: strict}, conditions: [{leftValue: "={{ $json.query.total }}", rightValue: 100, operator: {type: number, operation: gt}}]}}], Put: *put}}
  - {name: a strict number from the body, nodes: {T: *hook, Big: [if 2.2, {conditions: {options: {typeValidation: strict}, conditions: [{leftValue: "={{ $json.body.total }}", rightValue: 100, operator: {type: number, operation: gt}}]}}], Put: *put}}
  - {name: row 0 as the row to update, fires: warning, nodes: {T: *daily, Rows: *sheet_rows, Mark: [googleSheets 4.5, {operation: update, documentId: doc, sheetName: Jobs, columns: {mappingMode: defineBelow, matchingColumns: [row_number], value: {status: sent, row_number: 0}}}]}}
  - {name: the row that was read as the row to update, nodes: {T: *daily, Rows: *sheet_rows, Mark: [googleSheets 4.5, {operation: update, documentId: doc, sheetName: Jobs, columns: {mappingMode: defineBelow, matchingColumns: [row_number], value: {status: sent, row_number: "={{ $json.row_number }}"}}}]}}
  - {name: two items taken from a join that pairs them, fires: warning, wiring: "T > One > Join > Both > Put; T > Two > Join:1", nodes: {T: *hook, One: *get, Two: *get, Join: [merge 3, {mode: combine, combineBy: combineByPosition}], Both: [code 2, {jsCode: "return [{json: {id: items[0].json.a + items[1].json.b}}];"}], Put: *put}}
  - {name: two items taken from a join that appends, wiring: "T > One > Join > Both > Put; T > Two > Join:1", nodes: {T: *hook, One: *get, Two: *get, Join: [merge 3, {mode: append}], Both: [code 2, {jsCode: "return [{json: {id: items[0].json.a + items[1].json.b}}];"}], Put: *put}}
  - {name: a flag against a text, strict by default, fires: error, nodes: {T: *hook, Paid: [if 2, {conditions: {conditions: [{leftValue: "={{ $json.body.paid }}", rightValue: "true", operator: {type: boolean, operation: equals}}]}}], Put: *put}}
  - {name: a flag against a flag, strict by default, nodes: {T: *hook, Paid: [if 2, {conditions: {conditions: [{leftValue: "={{ $json.body.paid }}", rightValue: true, operator: {type: boolean, operation: equals}}]}}], Put: *put}}
  - {name: an external secret outside a credential, fires: warning, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "=https://till.example.com/totals?key={{ $secrets.TILL }}"}]}}
  - {name: a variable in an address, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "=https://till.example.com/totals?key={{ $vars.TILL }}"}]}}
  - {name: a keyboard that is none of the choices, fires: warning, nodes: {T: *daily, Ask: [telegram 1.2, {chatId: "77", text: Agreed, replyMarkup: inline_keyboard}]}}
  - {name: a keyboard that is one of the choices, nodes: {T: *daily, Ask: [telegram 1.2, {chatId: "77", text: Agreed, replyMarkup: inlineKeyboard}]}}
  - {name: a count in RETURNING, fires: error, nodes: {T: *daily, Mark: [postgres 2.5, {operation: executeQuery, query: "UPDATE notes SET seen = true RETURNING COUNT(*)"}]}}
  - {name: an id in RETURNING, nodes: {T: *daily, Mark: [postgres 2.5, {operation: executeQuery, query: "UPDATE notes SET seen = true RETURNING id"}]}}
  - {name: a star in a path, fires: warning, nodes: {T: [webhook 2, {httpMethod: POST, path: "notes/*/read", authentication: headerAuth}], Put: *put}}
  - {name: a name in a path, nodes: {T: [webhook 2, {httpMethod: POST, path: "notes/:id/read", authentication: headerAuth}], Put: *put}}
  - {name: a bot with no token, fires: warning, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "=https://api.telegram.org/bot/getUpdates"}]}}
  - {name: a bot with a token from a variable, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "=https://api.telegram.org/bot{{ $vars.BOT }}/getUpdates"}]}}

wrong-date:
  - {name: minutes for the month in a query, fires: warning, nodes: {T: *daily, Due: [postgres 2.5, {operation: executeQuery, query: "=SELECT id FROM loans WHERE due = '{{ $now.toFormat('yyyy-mm-dd') }}'"}], Put: *put}}

constant-condition:
  - {name: the item against null, fires: warning, nodes: {T: *hook, Rows: *rows, New: [if, {conditions: {boolean: [{value1: "={{ $json === null }}", value2: true}]}}], Order: *order}}
  - {name: one field that must be two texts, fires: warning, says: cannot all hold, nodes: {T: *hook, Open: [if, {conditions: {string: [{value1: "={{ $json.body.state }}", value2: new}, {value1: "={{ $json.body.state }}", value2: open}]}}], Order: *order}}
  - {name: old conditions that are joined by or in a new step, fires: warning, says: every item passes, nodes: {T: *hook, Open: [if 2, {conditions: {combinator: or, string: [{value1: "={{ $json.body.state }}", value2: new}]}}], Order: *order}}

first-item-only:
  - {name: a fixed mail to the first row's address, fires: warning, nodes: {T: *daily, Customers: *customers, Mail: &to_first [gmail 2.1, {sendTo: "={{ $('Customers').first().json.email }}", message: Hello}]}}
  - {name: an approval for a list, fires: warning, step: Ask, nodes: {T: *daily, Customers: *customers, Ask: [slack 2.2, {<<: *ask_settings, message: "=Write to {{ $json.email }}?"}], Put: *put}}
  - {name: an approval in each round, wiring: "T > Customers > Loop; Loop:1 > Ask > Put > Loop", nodes: {T: *daily, Customers: *customers, Loop: *loop, Ask: [slack 2.2, {<<: *ask_settings, message: "=Write to {{ $json.email }}?"}], Put: *put}}

send-per-item:
  - {name: a fixed mail to the first row's address, nodes: {T: *daily, Customers: *customers, Mail: *to_first}}
  - {name: a model that is asked about all the rows for each, fires: warning, nodes: {T: *daily, Customers: *customers, Rank: [ai.openAi 1.8, {modelId: future-model, messages: {values: [{content: "=Rank {{ JSON.stringify($input.all()) }}"}]}}]}}
  - {name: a model that is asked about all the rows once, nodes: {T: *daily, Customers: *customers, Rank: [ai.openAi 1.8, {modelId: future-model, messages: {values: [{content: "=Rank {{ JSON.stringify($input.all()) }}"}]}}, {executeOnce: true}]}}

list-read-per-item:
  - {name: a download for each deleted passage, fires: warning, step: Fetch, nodes: {T: *hook, Drop: *drop_passages, Fetch: [googleDrive 3, *fetch_again_settings], Index: *index}}
  - {name: one download after the deletion, nodes: {T: *hook, Drop: *drop_passages, Fetch: [googleDrive 3, *fetch_again_settings, {executeOnce: true}], Index: *index}}
  - {name: a round that fetches a fixed feed, fires: warning, wiring: "T > Rows > Loop > Put; Loop:1 > Feed > Loop", nodes: {T: *daily, Rows: *rows, Loop: *loop, Feed: [rssFeedRead 1.2, {url: "https://news.example.com/feed"}], Put: *put}}
  - {name: a round that fetches its own feed, wiring: "T > Rows > Loop > Put; Loop:1 > Feed > Loop", nodes: {T: *daily, Rows: *rows, Loop: *loop, Feed: [rssFeedRead 1.2, {url: "={{ $json.url }}"}], Put: *put}}

missing-input:
  - {name: an answer to a mail's preview, fires: warning, says: Simplify, wiring: &answering "T > Agent > Answer; Model =ai_languageModel> Agent", nodes: {T: gmailTrigger 1.2, Agent: [ai.agent 2, {promptType: define, text: "={{ $json.snippet }}"}], Answer: *answer_mail, Model: ai.lmChatOpenAi 1.2}}
  - {name: an answer to the whole mail, wiring: *answering, nodes: {T: [gmailTrigger 1.2, {simple: false}], Agent: [ai.agent 2, {promptType: define, text: "={{ $json.text }}"}], Answer: *answer_mail, Model: ai.lmChatOpenAi 1.2}}
  - {name: an attachment under the default name, fires: error, says: begin with “attachment_”, nodes: {T: *whole_mail, Save: [googleDrive 3, {operation: upload, inputDataFieldName: data}]}}
  - {name: an attachment under its own name, nodes: {T: *whole_mail, Save: [googleDrive 3, {operation: upload, inputDataFieldName: attachment_0}]}}
  - {name: an upload under its label, fires: error, nodes: {T: *apply, Read: [extractFromFile, {operation: pdf, binaryPropertyName: Your CV}], Put: *put}}
  - {name: an upload under its name, nodes: {T: *apply, Read: [extractFromFile, {operation: pdf, binaryPropertyName: Your_CV}], Put: *put}}
  - {name: an upload under its label though it has a name, fires: error, nodes: {T: [formTrigger 2.4, {formTitle: Apply, authentication: basicAuth, formFields: {values: [{fieldLabel: Your CV, fieldName: cv, fieldType: file}]}}], Read: [extractFromFile, {operation: pdf, binaryPropertyName: Your_CV}], Put: *put}}
  - {name: an upload under the name that it was given, nodes: {T: [formTrigger 2.4, {formTitle: Apply, authentication: basicAuth, formFields: {values: [{fieldLabel: Your CV, fieldName: cv, fieldType: file}]}}], Read: [extractFromFile, {operation: pdf, binaryPropertyName: cv}], Put: *put}}
  - {name: a memory beside a chat that leads nowhere, fires: error, wiring: "T > Agent; Model =ai_languageModel> Agent; Memory =ai_memory> Agent", nodes: {T: *hook, Chat: ai.chatTrigger 1.1, Agent: [ai.agent 2, {promptType: define, text: "={{ $json.body.text }}"}], Model: ai.lmChatOpenAi 1.2, Memory: ai.memoryBufferWindow 1.3}}

unauthenticated-webhook:
  - {name: a bot that restarts a service for anyone, fires: warning, says: known senders, nodes: {T: [telegramTrigger 1.1, {updates: [message]}], Run: &restart [executeCommand, {command: systemctl restart shop}]}}
  - {name: a bot for listed senders, nodes: {T: [telegramTrigger 1.1, {updates: [message], additionalFields: {userIds: "77"}}], Run: *restart}}
  - {name: a field that is made from its last value, fires: warning, wiring: "T > Keep > Big > Order; Big:1 > Keep", nodes: {T: *open_hook, Keep: [set 3.4, {assignments: {assignments: [{name: total, value: "={{ $('Keep').item.json.total + 1 }}"}, {name: sent, value: "={{ $json.body.token }}"}]}}], Big: *is_big, Order: *order}}
  - {name: a row found by a name before a write, fires: warning, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT id FROM logins WHERE nickname = $1", options: {queryReplacement: "={{ [$json.body.given] }}"}}], Put: *put}}
  - {name: a row found by a session token before a write, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT id FROM logins WHERE session_token = $1", options: {queryReplacement: "={{ [$json.body.given] }}"}}], Put: *put}}
  - {name: a sheet that anyone gets as subscribers, fires: warning, nodes: {T: [webhook 2, {path: subscribers, responseMode: responseNode}], Rows: [googleSheets 4.5, {documentId: doc, sheetName: gid=0}], Reply: [respondToWebhook 1.1, {respondWith: allIncomingItems}]}}
  - {name: a sheet that anyone gets as prices, nodes: {T: [webhook 2, {path: prices, responseMode: responseNode}], Rows: [googleSheets 4.5, {documentId: doc, sheetName: gid=0}], Reply: [respondToWebhook 1.1, {respondWith: allIncomingItems}]}}
  - {name: a header that need only be there, fires: warning, nodes: {T: *open_hook, Check: [if, {conditions: {string: [{value1: "={{ $json.headers.authorization }}", operation: isNotEmpty}]}}], Order: *order}}
  - {name: a header that must be the secret, nodes: {T: *open_hook, Check: [if, {conditions: {string: [{value1: "={{ $json.headers.authorization }}", value2: "={{ $vars.TOKEN }}"}]}}], Order: *order}}
  - {name: a token that is only decoded, fires: warning, says: “Who” takes a made-up one, nodes: {T: *open_hook, Who: [code 2, {jsCode: "const token = $json.headers.authorization;  const user = JSON.parse(Buffer.from(token.split('.')[1], 'base64').toString()).id; if (!user) throw new Error('no'); return [{json: {user}}];"}], Order: *order}}
  - {name: a token whose signature is checked, nodes: {T: *open_hook, Who: [code 2, {jsCode: "const token = $json.headers.authorization; require('jsonwebtoken').verify(token, $vars.KEY); const user = JSON.parse(Buffer.from(token.split('.')[1], 'base64').toString()).id; if (!user) throw new Error('no'); return [{json: {user}}];"}], Order: *order}}

loop-dead-end:
  - {name: a program's error route, fires: note, condition: true, wiring: "T > Rows > Loop; Loop:1 > Tidy > Put > Loop", nodes: {T: *daily, Rows: *rows, Loop: *loop, Tidy: [code 2, {jsCode: "return items;"}, *route], Put: *put}}

dangling-reference:
  - {name: a program that sifts and rebuilds its items, fires: warning, nodes: {T: *daily, Customers: *customers, Some: [code 2, {jsCode: "const out = []; items.forEach((each, i) => { if (each.json.id > 9) out.push({json: {id: each.json.id}}); }); return out;"}], Mail: [gmail 2.1, {sendTo: "={{ $('Customers').item.json.email }}", message: Hello}]}}
  - {name: a program that sifts and links its items, nodes: {T: *daily, Customers: *customers, Some: [code 2, {jsCode: "const out = []; items.forEach((each, i) => { if (each.json.id > 9) out.push({json: {id: each.json.id}, pairedItem: i}); }); return out;"}], Mail: [gmail 2.1, {sendTo: "={{ $('Customers').item.json.email }}", message: Hello}]}}
  - {name: a program that sorts and rebuilds its items, fires: warning, says: another item's values, nodes: {T: *daily, Customers: *customers, Some: [code 2, {jsCode: "return items.sort((a, b) => b.json.id - a.json.id).map(each => ({json: {id: each.json.id}}));"}], Mail: [gmail 2.1, {sendTo: "={{ $('Customers').item.json.email }}", message: Hello}]}}
  - {name: a program that rebuilds its items in order, nodes: {T: *daily, Customers: *customers, Some: [code 2, {jsCode: "return items.map(each => ({json: {id: each.json.id}}));"}], Mail: [gmail 2.1, {sendTo: "={{ $('Customers').item.json.email }}", message: Hello}]}}

dead-branch:
  - {name: a higher limit after a lower one, fires: warning, wiring: "T > Size > Tell; Size:1 > Order", nodes: {T: *hook, Size: [switch 3.2, {rules: {values: [{conditions: {conditions: [{leftValue: "={{ $json.body.total }}", rightValue: 100, operator: {type: number, operation: gt}}]}}, {conditions: {conditions: [{leftValue: "={{ $json.body.total }}", rightValue: 1000, operator: {type: number, operation: gt}}]}}]}}], Tell: *slack, Order: *order}}
  - {name: a lower limit after a higher one, wiring: "T > Size > Tell; Size:1 > Order", nodes: {T: *hook, Size: [switch 3.2, {rules: {values: [{conditions: {conditions: [{leftValue: "={{ $json.body.total }}", rightValue: 1000, operator: {type: number, operation: gt}}]}}, {conditions: {conditions: [{leftValue: "={{ $json.body.total }}", rightValue: 100, operator: {type: number, operation: gt}}]}}]}}], Tell: *slack, Order: *order}}

repeated-post:
  - {name: a fixed mail each minute, fires: warning, nodes: {T: *each_minute, Mail: *fixed_mail}}
  - {name: a fixed mail each day, nodes: {T: *daily, Mail: *fixed_mail}}

miswired-loop:
  - {name: an inner loop that never leads back, fires: warning, says: nothing leads back to “Outer”, wiring: "T > Customers > Outer; Outer:1 > Any > Rows > Inner; Any:1 > Outer; Inner:1 > Put > Inner", nodes: {T: *daily, Customers: *customers, Outer: *loop, Any: *has_id, Rows: *rows, Inner: [splitInBatches 3, {options: {reset: "={{ $prevNode.name === 'Rows' }}"}}], Put: *put}}
  - {name: an inner loop that leads back, wiring: "T > Customers > Outer; Outer:1 > Any > Rows > Inner; Any:1 > Outer; Inner:1 > Put > Inner; Inner > Outer", nodes: {T: *daily, Customers: *customers, Outer: *loop, Any: *has_id, Rows: *rows, Inner: [splitInBatches 3, {options: {reset: "={{ $prevNode.name === 'Rows' }}"}}], Put: *put}}

text-becomes-command:
  - {name: faults that are gathered with no pattern, fires: error, nodes: {T: *open_hook, Check: [code 2, {jsCode: "const id = $json.body.name, faults = []; if (!id) faults.push('bad name'); if (faults.length > 0) throw new Error(faults.join()); return [{json: {name: id}}];"}], Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT id FROM boats WHERE name = '{{ $json.name }}'"}]}}
  - {name: faults that are gathered by a pattern, nodes: {T: *open_hook, Check: [code 2, {jsCode: "const id = $json.body.name, faults = []; if (!/^[A-Z0-9]+$/.test(id)) faults.push('bad name'); if (faults.length > 0) throw new Error(faults.join()); return [{json: {name: id}}];"}], Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT id FROM boats WHERE name = '{{ $json.name }}'"}]}}
  - {name: a token that is pasted into its own look-up, fires: error, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT id FROM logins WHERE session_token = '{{ $json.body.token }}'"}], Put: *put}}

marked-done-too-early:
  - {name: a stamp that the query asks for, fires: warning, nodes: {T: *daily, Due: [postgres 2.5, {operation: executeQuery, query: "SELECT id, email, name FROM members WHERE sent_at IS NULL"}], Stamp: [postgres 2.5, {operation: executeQuery, query: "UPDATE members SET sent_at = NOW() WHERE id = $1 RETURNING *", options: {queryReplacement: "={{ [$json.id] }}"}}], Mail: *mail}}
  - {name: a stamp that the query never asks for, nodes: {T: *daily, Due: [postgres 2.5, {operation: executeQuery, query: "SELECT id, email, name FROM members WHERE active"}], Stamp: [postgres 2.5, {operation: executeQuery, query: "UPDATE members SET sent_at = NOW() WHERE id = $1 RETURNING *", options: {queryReplacement: "={{ [$json.id] }}"}}], Mail: *mail}}

swallowed-error:
  - {name: a copy that carries on before the cursor moves, fires: warning, step: Copy, nodes: {T: *daily, Since: [postgres 2.5, {operation: executeQuery, query: "SELECT max(at) AS at FROM runs"}], Get: *get, Copy: [postgres 2.5, {operation: upsert, table: leads}, *carry_on], Log: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO runs (at) VALUES (NOW())"}]}}

secret-in-export:
  - {name: the key of a stored file, nodes: {T: *daily, Sample: [code 2, {jsCode: 'return [{json: {"Key": "documents/7f3a91c2d4e5b6a8/plan7.txt"}}];'}], Put: *put}}

empty-lookup-ends-run:
  - {name: a union of rows before a test, fires: warning, wiring: "T > Find > Known > Tell; Known:1 > Order", nodes: {T: *hook, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT id AS id FROM a WHERE k = $1 UNION ALL SELECT id FROM b WHERE k = $1", options: {queryReplacement: "={{ [$json.body.id] }}"}}], Known: *has_id, Tell: *slack, Order: *order}}
  - {name: a union of totals before a test, wiring: "T > Find > Known > Tell; Known:1 > Order", nodes: {T: *hook, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS id FROM a WHERE k = $1 UNION ALL SELECT count(*) FROM b WHERE k = $1", options: {queryReplacement: "={{ [$json.body.id] }}"}}], Known: *has_id, Tell: *slack, Order: *order}}
