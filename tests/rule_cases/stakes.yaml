# Pairs that differ only in whether anything comes of the fault.
_stakes:
  - &stub {active: true, updatedAt: "2026-05-01T08:00:00Z", nodes: [{name: T, type: n8n-nodes-base.webhook, typeVersion: 2, parameters: {path: in}}], connections: {}}
  - &modelled T > Write; Model =ai_languageModel> Write
  - &model ai.lmChatOpenAi 1.2
  - &fixed_agent [ai.agent 2, {promptType: define, text: Write a memo}]
  - &setting [mySql 2.4, {operation: select, table: settings, returnAll: true, where: {values: [{column: name, value: limit}]}}]
  - &random_hook [webhook 2, {httpMethod: POST, path: 0f8fad5b-d9cb-469f-a165-70867728950e}]
  - &by_id {operation: select, table: people, where: {values: [{column: id, value: "={{ $json.id }}"}]}}
  - &by_phone {operation: select, table: people, where: {values: [{column: phone, value: "={{ $json.phone }}"}]}}
  - &person [postgres 2.5, *by_phone, {alwaysOutputData: true}]
  - &add_row [googleSheets 4.5, {operation: append, documentId: doc, sheetName: Log, columns: {value: {who: "={{ $json.name }}"}}}]
  - &echo [respondToWebhook 1.1, {respondWith: text, responseBody: "={{ $json.total }}"}]
  - &post_title [httpRequest 4.2, {method: POST, url: "https://depot.example.com/v1/notes", sendBody: true, specifyBody: json, jsonBody: '={"text": "{{ $json.title }}"}'}]
  - &changed [googleDriveTrigger, {triggerOn: specificFolder, event: fileUpdated}]
  - &index [ai.vectorStorePinecone 1, {mode: insert}]
  - &like [mySql 2.4, {operation: select, table: people, returnAll: true, where: {values: [{column: phone, condition: LIKE, value: "=%{{ $json.body.phone }}%"}]}}]
  - &booking [httpRequest 4.2, {method: POST, url: "https://hotel.example.com/v1/bookings"}]
  - &label {operation: addLabels, messageId: "={{ $json.id }}"}
  - &upload [googleDrive 3, {name: "={{ $json.name }}"}, *retry]

swallowed-error:
  - {name: saved with the run, nodes: {T: *hook, Order: [httpRequest 4.2, *order_settings, *route], Keep: executionData}, wiring: "T > Order; Order:1 > Keep"}
  - {name: a label that is skipped, fires: note, nodes: {T: *daily, Rows: *rows, Loop: *loop, Label: [gmail 2.1, *label, *route]}, wiring: "T > Rows > Loop; Loop:1 > Label > Loop; Label:1 > Loop"}
  - {name: each outcome is in the reply, nodes: {T: *hook_by_step, Rows: *rows, Loop: *loop, Order: [httpRequest 4.2, *order_settings, *carry_on], Flag: [set 3.4, {assignments: {assignments: [{name: done, value: "={{ $json.success }}"}]}}], Reply: respondToWebhook 1.1}, wiring: "T > Rows > Loop > Reply; Loop:1 > Order > Flag > Loop"}
  - {name: started by hand in a workflow that is on, active: true, fires: warning, nodes: {T: manualTrigger, Order: [httpRequest 4.2, *order_settings, *carry_on]}}
  - {name: started by hand in a draft, active: false, fires: note, nodes: {T: manualTrigger, Order: [httpRequest 4.2, *order_settings, *carry_on]}}
  - {name: a last row after the real work, fires: note, nodes: {T: *hook, Order: *order, Log: [googleSheets 4.5, &log_row {operation: append, documentId: doc, sheetName: Orders}, *carry_on]}}
  - {name: a row that is the real work, fires: warning, nodes: {T: *hook, Tell: *slack, Log: [googleSheets 4.5, *log_row, *carry_on]}}
  - {name: a mark after work that can be redone, fires: note, nodes: {T: *daily, Rows: *sheet_rows, Put: *put, Done: &lenient_mark [googleSheets 4.5, {operation: update, documentId: doc, sheetName: Jobs, columns: {value: {id: "={{ $json.id }}", status: sent}}}, *carry_on]}}
  - {name: a mark after a mail, fires: warning, nodes: {T: *daily, Rows: *sheet_rows, Mail: *mail, Done: *lenient_mark}}
  - {name: a program writes over the result, fires: warning, nodes: {T: *hook_by_step, Order: [httpRequest 4.2, *order_settings, *carry_on], Done: [code 2, {jsCode: "return [{json: {sent: true}}]"}], Reply: respondToWebhook 1.1}}
  - {name: a program passes the error on, nodes: {T: *hook_by_step, Order: [httpRequest 4.2, *order_settings, *carry_on], Done: [code 2, {jsCode: "return [{json: {sent: !$input.first().json.error}}]"}], Reply: respondToWebhook 1.1}}
  - {name: a row beside a mail that may fail, fires: note, nodes: {T: *hook, Keep: [postgres 2.5, *insert_settings, *carry_on], Mail: *mail}}
  - {name: a row beside a mail that also carries on, fires: warning, step: Keep, nodes: {T: *hook, Keep: [postgres 2.5, *insert_settings, *carry_on], Tell: *slack}}

hollow-item-written:
  - {name: a blank row, fires: warning, nodes: {T: *daily, Rows: *rows, Find: *person, Log: *add_row}}
  - {name: a blank row that keeps a loop going, fires: note, nodes: {T: *daily, Rows: *rows, Loop: *loop, Find: *person, Log: *add_row}, wiring: "T > Rows > Loop; Loop:1 > Find > Log > Loop"}
  - {name: one detail of a reply, fires: note, nodes: {T: *hook_by_step, Find: [postgres 2.5, *by_id, *carry_on], Reply: [respondToWebhook 1.1, {respondWith: text, responseBody: "={{ $json.name }} {{ $('T').item.json.body.a }} {{ $('T').item.json.body.b }} {{ $('T').item.json.body.c }}"}]}}
  - {name: the instance's own workflows, nodes: {T: *daily, All: [n8n, {}, {alwaysOutputData: true}], Log: *add_row}}
  - {name: one detail of a new record, fires: note, nodes: {T: *hook, Find: *person, Add: [postgres 2.5, {operation: insert, table: asks, columns: {mappingMode: defineBelow, value: {person: "={{ $json.id }}", a: "={{ $('T').item.json.body.a }}", b: "={{ $('T').item.json.body.b }}"}}}]}}
  - {name: a second look-up ends the run, nodes: {T: *hook, Find: *person, Team: [postgres 2.5, {operation: select, table: teams, where: {values: [{column: name, value: "={{ $json.team }}"}]}}], Mail: [gmail 2.1, {sendTo: "={{ $('Find').item.json.email }}"}]}}
  - {name: a row by an id from a queue, fires: note, nodes: {T: [rabbitmqTrigger, {options: {onlyContent: true}}], Find: [postgres 2.5, *by_id, {alwaysOutputData: true}], Mail: *mail}}
  - {name: only the recipient is blank, fires: note, nodes: {T: *hook, Find: [postgres 2.5, *by_phone, *carry_on], Mail: [gmail 2.1, {sendTo: "={{ $json.email }}", message: Thank you}]}}
  - {name: one detail of a mail, fires: note, nodes: {T: *hook, Find: [postgres 2.5, *by_phone, *carry_on], Mail: [gmail 2.1, {sendTo: "={{ $('T').item.json.body.a }}", message: "={{ $json.name }} {{ $('T').item.json.body.b }} {{ $('T').item.json.body.c }}"}]}}

unauthenticated-webhook:
  - {name: a random path that only starts a mailing, fires: note, nodes: {T: *random_hook, Rows: *rows, Mail: *mail}}
  - {name: a random path that picks the recipient, fires: note, nodes: {T: *random_hook, Mail: [gmail 2.1, {sendTo: "={{ $json.body.email }}"}]}}
  - {name: no login written as an expression, fires: warning, nodes: {T: [webhook 2, {httpMethod: POST, path: in, authentication: =none}], Put: *put}}
  - {name: the request goes through a sub-workflow, fires: warning, nodes: {T: *open_hook, Setup: [executeWorkflow 1, {workflowId: setup}], Put: *put}}
  - {name: a random path that picks recipient and text, fires: warning, says: any text to anyone, nodes: {T: *random_hook, Mail: [gmail 2.1, {sendTo: "={{ $json.body.to }}", message: "={{ $json.body.message }}"}]}}
  - {name: a random path that starts a fixed clean-up, fires: note, nodes: {T: *random_hook, Drop: [postgres 2.5, {operation: executeQuery, query: DELETE FROM parked WHERE done}]}}
  - {name: a random path that picks what is deleted, fires: warning, nodes: {T: *random_hook, Drop: [airtable 2.1, {operation: deleteRecord, id: "={{ $json.body.id }}"}]}}
  - {name: an id that a service must know, fires: note, says: would also need, nodes: {T: *open_hook, Fetch: [shopify, {operation: get, orderId: "={{ $json.body.id }}"}], Mail: *mail}}
  - {name: it only adds a row to a sheet, fires: note, says: public form, nodes: {T: *open_hook, Add: &add_lead [googleSheets 4.5, {operation: append, documentId: doc, sheetName: Leads, columns: {value: {who: "={{ $json.body.email }}"}}}]}}
  - {name: a row and a mail, fires: warning, nodes: {T: *open_hook, Add: *add_lead, Mail: *mail}}
  - {name: a random path before a public post, fires: warning, nodes: {T: *random_hook, Post: [twitter 2, {text: "={{ $json.body.title }}"}]}}
  - {name: every call is refused, nodes: {T: [webhook 2, {httpMethod: POST, path: in, responseMode: responseNode}], Order: *order}}
  - {name: a sign-up that is confirmed by mail, fires: note, nodes: {T: [webhook 2, {httpMethod: POST, path: waitlist}], Mail: [gmail 2.1, {sendTo: "={{ $json.body.email }}", subject: Welcome, message: You are on the list.}]}}
  - {name: a sign-up that mails any text, fires: warning, says: any text, nodes: {T: [webhook 2, {httpMethod: POST, path: waitlist}], Mail: [gmail 2.1, {sendTo: "={{ $json.body.email }}", subject: Welcome, message: "={{ $json.body.message }}"}]}}
  - {name: a sign-up, fires: note, nodes: {T: [webhook 2, {httpMethod: POST, path: register}], Add: *insert}}

unanswered-caller:
  - {name: another kind of event is only stored, fires: note, nodes: {T: *hook_by_step, Kind: [if, {conditions: {string: [{value1: "={{ $json.body.type }}", value2: question}]}}], Get: *get, Reply: *echo, Keep: *insert}, wiring: &sorted "T > Kind > Get > Reply; Kind:1 > Keep"}
  - {name: another customer is only stored, fires: warning, nodes: {T: *hook_by_step, Kind: [if, {conditions: {string: [{value1: "={{ $json.body.plan }}", value2: gold}]}}], Get: *get, Reply: *echo, Keep: *insert}, wiring: *sorted}
  - {name: no reply holds a result, fires: note, nodes: {T: *hook_by_step, Kind: [if, {conditions: {string: [{value1: "={{ $json.body.plan }}", value2: gold}]}}], Get: *order, Reply: *ok, Keep: *insert}, wiring: *sorted}

partial-completion:
  - {name: stock is put back first, fires: warning, nodes: {T: *called, Count: [postgres 2.5, {operation: executeQuery, query: "UPDATE stock SET n = n + 1 WHERE id = $1"}], Put: *put}}
  - {name: a serial number is drawn first, nodes: {T: *called, Count: [postgres 2.5, {operation: executeQuery, query: "UPDATE series SET last = last + 1"}], Put: *put}}
  - {name: an order and its details in one service, fires: note, nodes: {T: *called, Open: [httpRequest 4.2, {method: POST, url: "https://shop.example.com/v1/orders"}], Fill: [httpRequest 4.2, {method: PUT, url: "https://shop.example.com/v1/orders/7/address"}]}}
  - {name: an attempt is counted first, nodes: {T: *called, Count: [postgres 2.5, {operation: executeQuery, query: "UPDATE jobs SET attempts = attempts + 1 WHERE id = $1"}], Put: *put}}
  - {name: stock is counted down first, fires: warning, nodes: {T: *called, Count: [postgres 2.5, {operation: executeQuery, query: "UPDATE goods SET stock_count = stock_count - 1 WHERE id = $1"}], Put: *put}}
  - {name: a status that only the name says is set, nodes: {T: *called, Set status: [httpRequest 4.2, {method: POST, url: "https://desk.example.com/v1/flip"}], Put: *put}}
  - {name: a booking with no row, fires: note, nodes: {T: *called, Book: *booking, Keep: *insert}}
  - {name: a confirmed booking with no row, fires: note, nodes: {T: *called, Book: *booking, Text: *sms, Keep: *insert}}
  - {name: a booking with no access to go with it, fires: warning, nodes: {T: *called, Book: *booking, Put: *put}}
  - {name: the same with an error workflow, fires: note, settings: {errorWorkflow: alerts}, nodes: {T: *called, Book: *booking, Put: *put}}
  - {name: a link at which the customer is yet to pay, at most: note, nodes: {T: *called, Pay: [httpRequest 4.2, {method: POST, url: "https://pay.example.com/v3/payments", sendBody: true, specifyBody: json, jsonBody: '{"confirmation": {"type": "redirect"}}'}], Put: *put}}

idle-trigger:
  - {name: the run ends at a read, active: true, fires: warning, says: goes nowhere, nodes: {T: *daily, Rows: *rows, Test: manualTrigger, Mail: *mail}, wiring: T > Rows; Test > Mail}
  - {name: a form's run ends at a read, active: true, fires: warning, nodes: {T: [formTrigger 2.2, {responseMode: lastNode}], Rows: *rows}}
  - {name: a request for its own sake, active: true, nodes: {T: *daily, Get: *get}}
  - {name: the caller gets the rows, active: true, nodes: {T: *hook_at_end, Rows: *rows}}
  - {name: an export that is run by hand, active: true, fires: note, nodes: {T: manualTrigger, Get: *get}}
  - {name: a server's stub with only a trigger, fires: note, says: holds none, export: *stub}

unreachable-step:
  - {name: beside a chat that works, fires: note, nodes: {T: ai.chatTrigger 1.1, Answer: *agent, Index: *index}, wiring: T > Answer}
  - {name: a part of a tool that is run by hand, fires: note, nodes: {T: manualTrigger, Get: *get, Order: *order}, wiring: T > Get}
  - {name: an agent's only tool is unwired, active: true, fires: warning, step: Search, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Search: &search [ai.vectorStorePinecone 1.1, {mode: retrieve-as-tool}]}, wiring: *modelled}
  - {name: a spare tool beside one that works, active: true, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Search: *search, Sum: ai.toolCalculator}, wiring: T > Write; Model =ai_languageModel> Write; Sum =ai_tool> Write}

webhook-redelivery:
  - {name: a second row in a side log, fires: note, nodes: {T: stripeTrigger, Tell: *slack, Log: *add_row}}

missing-idempotency-key:
  - {name: a spare copy of a file, fires: note, nodes: {T: *daily, Rows: *rows, Upload: *upload}}
  - {name: after a look-up by id, fires: note, nodes: {T: *hook, Find: [postgres 2.5, *by_id], Page: [notion 2.2, {resource: databasePage}, *retry]}}
  - {name: after a look-up by an item's value, fires: note, nodes: {T: *hook, Find: [postgres 2.5, {operation: select, table: people, where: {values: [{column: phone, value: "={{ $json.body.phone }}"}]}}], Page: [notion 2.2, {resource: databasePage}, *retry]}}

unescaped-json:
  - {name: a program unwraps the payload, fires: warning, says: anyone, nodes: {T: *open_hook, Body: [code 2, {jsCode: "return [{json: $input.first().json.body}]"}], Post: *post_title}}
  - {name: a field that a request never has, nodes: {T: *open_hook, Post: *post_title}}
  - {name: one side of a comparison, fires: warning, says: from “New”, nodes: {T: *daily, Old: *rows, New: *get, Compare: compareDatasets 2.3, Post: *post_title}, wiring: "T > Old > Compare; T > New > Compare:1; Compare:3 > Post"}
  - {name: the text of a document, fires: warning, nodes: {T: *hook, Read: [extractFromFile, {operation: pdf}], Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.text }}"}'}]}}
  - {name: a postal address, fires: warning, nodes: {T: *hook, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.body.address_line1 }}"}'}]}}
  - {name: a name among many answers, fires: note, nodes: {T: *open_hook, Post: [httpRequest 4.2, {method: POST, url: "https://depot.example.com/v1/notes", sendBody: true, specifyBody: json, jsonBody: '={"name": "{{ $json.body.name }}", "a": "{{ $json.body.a }}", "b": "{{ $json.body.b }}", "c": "{{ $json.body.c }}", "d": "{{ $json.body.d }}", "e": "{{ $json.body.e }}", "f": "{{ $json.body.f }}", "g": "{{ $json.body.g }}"}'}]}}
  - {name: by way of a row that was written, fires: warning, says: anyone, nodes: {T: *open_hook, Row: [googleSheets 4.5, {operation: append, documentId: doc, sheetName: Log, columns: {mappingMode: defineBelow, value: {title: "={{ $json.body.message }}"}}}], Post: *post_title}}

text-becomes-command:
  - {name: between wildcards, fires: warning, says: wildcards, nodes: {T: *open_hook, Find: *like, Mail: *mail}}
  - {name: a search that only answers, nodes: {T: *open_hook, Find: *like}}
  - {name: a caller's host in an address that a field holds, fires: warning, nodes: {T: *open_hook, Link: [set 3.4, {assignments: {assignments: [{name: link, value: "=https://{{ $json.body.site }}/v1/stock"}]}}], Get: &get_link [httpRequest 4.2, {url: "={{ $json.link }}"}]}}
  - {name: a caller's path in an address that a field holds, nodes: {T: *open_hook, Link: [set 3.4, {assignments: {assignments: [{name: link, value: "=https://till.example.com/{{ $json.body.site }}"}]}}], Get: *get_link}}
  - {name: a recipient that the caller names, fires: warning, nodes: {T: *open_hook, Mail: &relay [gmail 2.1, {sendTo: "={{ $json.body.to }}", message: "={{ $json.body.message }}"}]}}
  - {name: a recipient by a random path, fires: note, nodes: {T: *random_hook, Mail: *relay}}
  - {name: a time in milliseconds, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT 1 FROM parts WHERE made > {{ $json.body.since.toMillis() }}"}]}}
  - {name: a download by a random path, fires: note, nodes: {T: *random_hook, Get: [httpRequest 4.2, {url: "={{ $json.body.media }}"}]}}
  - {name: an open bot's agent picks the address, fires: warning, nodes: {T: [telegramTrigger, {updates: [message]}], Agent: &bot_agent [ai.agent 2, {promptType: define, text: "={{ $json.message.text }}"}], Model: *model, Fetch: &fetch_any [httpRequestTool 4.2, {url: "={{ $fromAI('URL') }}"}]}, wiring: &fetching T > Agent; Model =ai_languageModel> Agent; Fetch =ai_tool> Agent}
  - {name: the owner's bot picks the address, nodes: {T: [telegramTrigger, {updates: [message], additionalFields: {userIds: "5"}}], Agent: *bot_agent, Model: *model, Fetch: *fetch_any}, wiring: *fetching}

repeated-post:
  - {name: a changed file is indexed again, fires: warning, says: earlier entries, nodes: {T: *changed, Index: *index}}
  - {name: the index is cleared first, nodes: {T: *changed, Index: [ai.vectorStorePinecone 1, {mode: insert, options: {clearNamespace: true}}]}}
  - {name: its entries are deleted first, nodes: {T: *changed, Drop: [supabase, {operation: delete, tableId: documents}], Index: *index}}

list-read-per-item:
  - {name: each copy is deleted, fires: warning, nodes: {T: *daily, Rows: *rows, Old: *sheet_rows, Drop: [supabase, {operation: delete, tableId: jobs}]}}
  - {name: after a setting that is fetched by its name, nodes: {T: *daily, Limit: *setting, Rows: *rows, Mail: *mail}}
  - {name: after all rows of one status, fires: warning, nodes: {T: *daily, Open: [mySql 2.4, {operation: select, table: orders, returnAll: true, where: {values: [{column: status, value: open}]}}], Rows: *rows, Mail: *mail}}
  - {name: an older sheet step reads once, nodes: {T: *daily, Rows: *rows, Sheet: [googleSheets 4.1, {documentId: doc, sheetName: Jobs}], Mail: *mail}}
  - {name: each pair is used, fires: note, nodes: {T: *daily, Rows: *rows, Sheet: *sheet_rows, Mail: [gmail 2.1, {sendTo: "={{ $json.email }}", message: "={{ $('Rows').item.json.text }}"}]}}

missing-field:
  - {name: a fallback for what an agent fills in, nodes: {T: *hook, Shape: [set 3.4, {assignments: {assignments: [{name: text, value: a}]}}], Answer: [ai.agent 2, {promptType: define, text: Go}], Draft: [gmailTool 2.1, {message: "={{ $fromAI('text') || $json.body }}"}]}, wiring: "T > Shape > Answer; Draft =ai_tool> Answer"}
  - {name: which input an unpaired item is from, nodes: {T: *daily, One: &ids [set 3.4, {assignments: {assignments: [{name: id, value: a}]}}], Two: *ids, Join: [merge 3, {mode: combine, fieldsToMatchString: id, joinMode: keepNonMatches}], Tell: [slack 2.2, {text: "={{ $json._source }}"}]}, wiring: "T > One > Join > Tell; T > Two > Join:1"}
  - {name: a program tries several names for an answer, nodes: {T: *daily, Write: [ai.agent 2, {promptType: define, text: Go}], Run: [code 2, {jsCode: "for (const item of $input.all()) { item.json.output = (item.json.output || item.json.html || item.json.content).trim() } return $input.all()"}], Tell: *slack}}
  - {name: a program's read beside one that is there, nodes: {T: *hook, Details: [set 3.4, {assignments: {assignments: [{name: email, value: "={{ $json.body.email }}"}]}}], Run: [code 2, {jsCode: "return [{json: {email: $json.body?.email ?? $('T').first().json.body.email}}]"}], Mail: [gmail 2.1, {sendTo: "={{ $json.email }}"}]}}
  - {name: outside a queue message's content, fires: error, nodes: {T: [rabbitmqTrigger, {queue: orders}], Mail: *mail}}
  - {name: only a queue message's content, nodes: {T: [rabbitmqTrigger, {queue: orders, options: {onlyContent: true}}], Mail: *mail}}
  - {name: a Stripe event has no body, fires: error, nodes: {T: stripeTrigger, Text: [twilio, {to: "={{ $json.body.phone }}"}]}}
  - {name: after a MySQL insert, fires: error, nodes: {T: *daily, Rows: *rows, Add: [mySql 2.4, {table: people}], Mail: *mail}}
  - {name: after the receipt for a message, fires: warning, step: Done, nodes: {T: *daily, Due: [set 3.4, {assignments: {assignments: [{name: booking_id, value: "={{ $now }}"}]}}], Text: [httpRequest 4.2, {method: POST, url: "=https://api.telegram.org/bot/sendMessage?text={{ $json.booking_id }}"}], Done: [googleSheets 4.5, {operation: update, columns: {mappingMode: defineBelow, value: {id: "={{ $json.booking_id }}"}}}]}}
  - {name: a column that is left empty on purpose, nodes: {T: *daily, Row: [set 3.4, {assignments: {assignments: [{name: form_id, value: ""}]}}], Add: [mySql 2.4, {table: people, dataMode: defineBelow, valuesToSend: {values: [{column: form, value: "={{ $json.form_id }}"}]}}]}}
  - {name: one of two tests joined by or, fires: note, says: other tests, nodes: {T: *hook, Either: [if, {combineOperation: any, conditions: {string: [{value1: "={{ $json.plan }}", value2: gold}, {value1: "={{ $json.body.tier }}", value2: gold}]}}], Order: *order}}
  - {name: a program's blank that nothing uses, fires: note, nodes: {T: *hook, Run: [code 2, {jsCode: "return [{json: {old: $json.content, at: Date.now()}}]"}], Mail: [gmail 2.1, {sendTo: "={{ $('T').item.json.body.email }}"}]}}
  - {name: Airtable 2.1 has no fields, fires: error, nodes: {T: *daily, Find: [airtable 2.1, {operation: search}], Text: &to_field [twilio, {to: "={{ $json.fields.Phone }}"}]}}
  - {name: Airtable 2.2 has them, nodes: {T: *daily, Find: [airtable 2.2, {operation: search}], Text: *to_field}}
  - {name: a program that takes either form of a record, nodes: {T: *daily, Find: [airtable 2.1, {operation: search}], Run: [code 2, {jsCode: "return items.map(item => ({json: {...item.json, Phone: item.json.Phone, nested: Boolean(item.json.fields)}}))"}], Put: *put}}
  - {name: the properties of a simplified page, fires: warning, nodes: {T: *daily, Page: [notion 2.2, {resource: databasePage, operation: get, pageId: p}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.properties.Due }}"}]}}
  - {name: the properties of a whole page, nodes: {T: *daily, Page: [notion 2.2, {resource: databasePage, operation: get, pageId: p, simple: false}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.properties.Due }}"}]}}

first-item-only:
  - {name: a list of the round's one item, nodes: {T: *daily, Rows: *rows, Loop: *loop, Copy: [code 2, {jsCode: "return $('Loop').all().map(each => ({json: {id: each.json.id}}))"}], Pick: [code 2, {jsCode: "return [{json: {id: $input.first().json.id}}]"}], Put: *put}, wiring: "T > Rows > Loop; Loop:1 > Copy > Pick > Put > Loop"}
  - {name: the first of a poll by an earlier step's name, fires: warning, nodes: {T: *changed, File: [set 3.4, {assignments: {assignments: [{name: file, value: "={{ $json.id }}"}]}}], Put: [httpRequest 4.2, {method: PUT, url: "=https://depot.example.com/v1/files/{{ $('File').first().json.file }}"}]}}
  - {name: after a filter for the event's own id, nodes: {T: *hook, Rows: *rows, Own: [filter, {conditions: {string: [{value1: "={{ $json.id }}", value2: "={{ $('T').item.json.body.id }}"}]}}], Run: [code 2, {jsCode: "return [{json: {id: $input.first().json.id}}]"}], Put: *put}}
  - {name: the first of what a program has sorted, nodes: {T: *daily, Rows: *rows, Rank: [code 2, {jsCode: "return $input.all().sort((a, b) => a.json.due - b.json.due)"}], One: limit, Loop: *loop, Put: *put}, wiring: "T > Rows > Rank > One > Loop; Loop:1 > Put > Loop"}
  - {name: the first of a poll after its loop, fires: warning, step: Run, nodes: {T: *changed, Loop: *loop, Put: *put, Run: [code 2, {jsCode: "return [{json: {id: $input.all()[0].json.id}}]"}], Keep: *insert}, wiring: "T > Loop > Run > Keep; Loop:1 > Put > Loop"}
  - {name: by position in a loop over all items, fires: warning, nodes: {T: *daily, Rows: *rows, Name: [code 2, {jsCode: "for (const item of $input.all()) { item.json.id = $node['Rows'].json.id } return $input.all()"}], Put: *put}}
  - {name: by position in code for each item, nodes: {T: *daily, Rows: *rows, Name: [code 2, {mode: runOnceForEachItem, jsCode: "return {id: $node['Rows'].json.id}"}], Put: *put}}
  - {name: a total on the first item, nodes: {T: *daily, Rows: *rows, Sum: [code 2, {jsCode: "items[0].json.total = items.length; return items"}], Pick: [code 2, {jsCode: "return [{json: {id: $node['Sum'].json.total}}]"}], Put: *put}}
  - {name: a join of totals, nodes: {T: *daily, Sums: [postgres 2.5, {operation: executeQuery, query: "WITH a AS (SELECT count(*) AS n FROM orders), b AS (SELECT count(*) AS id FROM parts) SELECT n, id FROM a CROSS JOIN b"}], Pick: [code 2, {jsCode: "return [{json: {id: $input.first().json.id}}]"}], Put: *put}}
  - {name: the first file of a folder is added for each, fires: note, condition: true, nodes: {T: *daily, Files: [googleDrive 3, {resource: fileFolder, searchMethod: query, queryString: "'in' in parents"}], Read: [httpRequest 4.2, {url: "=https://files.test/{{ $input.first().json.id }}"}], Log: *insert}}
  - {name: a command runs once by default, fires: warning, step: Make, nodes: {T: *hook, List: [code 2, {jsCode: "return $json.body.parts.map(p => ({json: {kind: p.kind, name: p.name}}))"}], Make: [executeCommand 1, {command: "=mkdir {{ $json.name }}"}]}}
  - {name: a command that runs for each item, nodes: {T: *hook, List: [code 2, {jsCode: "return $json.body.parts.map(p => ({json: {kind: p.kind, name: p.name}}))"}], Make: [executeCommand 1, {executeOnce: false, command: "=mkdir {{ $json.name }}"}]}}
  - {name: a list that is dealt out by kind, fires: note, condition: true, nodes: {T: *hook, List: [code 2, {jsCode: "return $json.body.parts.map(p => ({json: {kind: p.kind, name: p.name}}))"}], Deal: [switch 3, {rules: {values: [{conditions: {combinator: and, conditions: [{leftValue: "={{ $json.kind }}", rightValue: added, operator: &is_word {type: string, operation: equals}}]}}, {conditions: {combinator: and, conditions: [{leftValue: "={{ $json.kind }}", rightValue: removed, operator: *is_word}]}}]}}], Word: [code 2, {jsCode: "return [{json: {id: $json.name}}]"}], Log: *insert}}

dead-branch:
  - {name: the chosen input is unwired, fires: error, nodes: {T: *hook, Join: [merge 3, {mode: chooseBranch, useDataOfInput: 2}], Mail: *mail}}
  - {name: the other input is unwired, nodes: {T: *hook, Join: [merge 3, {mode: chooseBranch}], Mail: *mail}}
  - {name: both sides of a search's reply, fires: error, nodes: {T: *hook, Find: [httpRequest 4.2, {method: POST, url: "https://api.hubapi.com/crm/v3/objects/contacts/search"}], Big: *is_big, Join: [merge 3, {mode: chooseBranch}], Mail: *fixed_mail}, wiring: "T > Find > Big > Join > Mail; Big:1 > Join:1"}

broken-setting:
  - {name: a webhook that is left over, nodes: {Old: *hook_by_step, T: *daily, Get: *get}, wiring: T > Get}
  - {name: a streaming webhook with a reply step, nodes: {T: [webhook 2.1, {path: in, responseMode: streaming}], Reply: *ok}}
  - {name: a reply mode written as an expression, nodes: {T: [webhook 2.1, {path: in, responseMode: =responseNode}], Reply: *ok}}
  - {name: plain words as a reply in JSON, fires: error, nodes: {T: *hook_by_step, Reply: [respondToWebhook 1.1, {respondWith: json, responseBody: "=Is that right?"}]}}
  - {name: a form's page behind a webhook, fires: error, says: no form leads, nodes: {T: *hook, Page: form 2.3}}
  - {name: a form's page behind a form, nodes: {T: [formTrigger 2.2, {formTitle: Order, formFields: {values: [{fieldLabel: Name}]}}], Page: form 2.3}}
  - {name: a word for a chat, fires: warning, says: plain word, nodes: {T: *daily, Say: [telegram 1.2, {chatId: chatId, text: Hello}]}}
  - {name: a bare full stop in MarkdownV2, fires: warning, says: backslash, nodes: {T: *daily, Say: [telegram 1.2, {chatId: "@news", text: "=Hello {{ $now.year }}, welcome.", additionalFields: {parse_mode: MarkdownV2}}]}}
  - {name: escaped stops and a link in MarkdownV2, nodes: {T: *daily, Say: [telegram 1.2, {chatId: "@news", text: '=Hello {{ $now.year }}\. See [this](https://example.com/a)', additionalFields: {parse_mode: MarkdownV2}}]}}
  - {name: a reaction by POST, fires: warning, says: method, nodes: {T: *hook, React: [httpRequest 4.2, {method: POST, url: "=https://discord.com/api/v10/channels/1/messages/{{ $json.body.id }}/reactions/x/@me"}]}}
  - {name: the fourth size of a photo, fires: warning, says: fewer sizes, nodes: {T: [telegramTrigger 1.1, {updates: [message]}], File: [telegram 1.2, {resource: file, fileId: "={{ $json.message.photo[3].file_id }}"}], Order: *booking}}
  - {name: the fourth size with a fallback, nodes: {T: [telegramTrigger 1.1, {updates: [message]}], File: [telegram 1.2, {resource: file, fileId: "={{ $json.message.photo[3]?.file_id || $json.message.photo[0].file_id }}"}], Order: *booking}}
  - {name: a reply step after a new form, fires: error, says: does not allow, nodes: {T: [formTrigger 2.2, {path: ask, formTitle: Ask, formFields: {values: [{fieldLabel: Part}]}, responseMode: responseNode}], Order: *booking, Reply: respondToWebhook 1.1}}
  - {name: a reply step after an old form, nodes: {T: [formTrigger 2.1, {path: ask, formTitle: Ask, formFields: {values: [{fieldLabel: Part}]}, responseMode: responseNode}], Order: *booking, Reply: respondToWebhook 1.1}}
  - {name: an old form with no reply step, fires: error, says: has none, nodes: {T: [formTrigger 2.1, {path: ask, formTitle: Ask, formFields: {values: [{fieldLabel: Part}]}, responseMode: responseNode}], Order: *booking}}
  - {name: a form that answers by itself, nodes: {T: [formTrigger 2.2, {path: ask, formTitle: Ask, formFields: {values: [{fieldLabel: Part}]}}], Order: *booking}}
  - {name: an old webhook that does not wait for its reply step, fires: warning, says: never gets, nodes: {T: [webhook 1.1, {path: in, responseMode: lastNode}], Get: *get, Reply: &total [respondToWebhook 1, {respondWith: text, responseBody: "=Total {{ $json.total }}"}]}}
  - {name: an old webhook that waits for its reply step, nodes: {T: [webhook 1.1, {path: in, responseMode: responseNode}], Get: *get, Reply: *total}}
  - {name: an old webhook before a reply with nothing to tell, nodes: {T: [webhook 1, {path: in}], Get: *get, Reply: *ok}}
  - {name: a custom call on a node that only describes requests, nodes: {T: *daily, All: [n8n 1, {resource: __CUSTOM_API_CALL__, requestOptions: {}}]}}
  - {name: an old webhook before two different replies, fires: warning, says: never gets, nodes: {T: [webhook 1, {path: in, httpMethod: POST}], Big: *is_big, Reply: *ok, Refuse: [respondToWebhook 1, {respondWith: text, responseBody: too big}]}, wiring: "T > Big > Reply; Big:1 > Refuse"}
  - {name: the old Function node reads item, fires: error, says: item, nodes: {T: *hook, Pick: [function 1, {functionCode: "return [{json: item.json.body}]"}], Log: *insert}}
  - {name: the old Function node goes through items, nodes: {T: *hook, Pick: [function 1, {functionCode: "for (item of items) item.json.n = 1; return items"}], Log: *insert}}

constant-condition:
  - {name: it asks whether there are items, fires: note, nodes: {T: *daily, Rows: *rows, Any: [if, {conditions: {string: [{value1: "={{ $input.all().length }} rows", operation: isNotEmpty}]}}], Mail: *mail}}
  - {name: it asks whether there is an item, fires: note, nodes: {T: *daily, Rows: *rows, Any: &there [if 2.2, {conditions: {conditions: [{leftValue: "={{ $json }}", operator: {type: object, operation: exists}}]}}], Mail: *mail}}
  - {name: the route for no item has work, fires: warning, nodes: {T: *daily, Rows: *rows, Any: *there, Mail: *mail, Tell: *slack}, wiring: "T > Rows > Any > Mail; Any:1 > Tell"}
  - {name: closed by hand, fires: note, nodes: {T: *daily, If: [if 2.2, {conditions: {conditions: [{leftValue: "={{ false }}", operator: {type: boolean, operation: "true"}}]}}], Mail: *mail}}

unbounded-retry-loop:
  - {name: a model in a ring with no test, fires: warning, says: no test leads out, nodes: {T: *daily, Write: *llm, Shape: set 3.4}, wiring: T > Write > Shape > Write}
  - {name: a refusal that is put back in the queue, fires: warning, step: Stop, says: puts the message back, nodes: {T: [rabbitmqTrigger, {queue: orders, options: {acknowledge: executionFinishesSuccessfully}}], Big: *is_big, Stop: stopAndError}}
  - {name: a refusal of a message that has left the queue, nodes: {T: [rabbitmqTrigger, {queue: orders}], Big: *is_big, Stop: stopAndError}}
  - {name: a queue with a delivery limit, nodes: {T: [rabbitmqTrigger, {queue: orders, options: {acknowledge: executionFinishesSuccessfully, arguments: {argument: [{key: x-delivery-limit, value: "3"}]}}}], Big: *is_big, Stop: stopAndError}}
  - {name: a loop that the first failure ends, fires: note, nodes: {T: *daily, Next: noOp, Drop: [httpRequest 4.2, {method: DELETE, url: "=https://depot.example.com/v1/pages/{{ $runIndex }}"}, *route]}, wiring: T > Next > Drop > Next}
  - {name: a failure that passes several tests, fires: note, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://till.example.com/v1/totals"}, *route], Known: *has_id, Big: *is_big}, wiring: "T > Get; Get:1 > Known > Big > Get"}
  - {name: what is missing is made first, fires: note, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://depot.example.com/v1/index"}, *route], Missing: [if 2.2, {conditions: {conditions: [{leftValue: "={{ $json.error.status }}", rightValue: 404, operator: {type: number, operation: equals}}]}}], Make: *booking}, wiring: "T > Get; Get:1 > Missing > Make > Get"}

loop-dead-end:
  - {name: a classifier with a class for the rest, nodes: {T: *daily, Rows: *rows, Loop: *loop, Kind: [ai.textClassifier, {categories: {categories: [{category: Sales}, {category: Other}]}}], Tell: *slack}, wiring: "T > Rows > Loop; Loop:1 > Kind > Tell > Loop; Kind:1 > Loop"}
  - {name: an error route beside an empty item, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: [httpRequest 4.2, *put_settings, {<<: *route, alwaysOutputData: true}]}, wiring: "T > Rows > Loop; Loop:1 > Put > Loop"}
  - {name: code that builds a list of its own, fires: note, nodes: {T: *daily, Rows: *rows, Loop: *loop, Tags: [code 2, {jsCode: "const out = []; for (const tag of $json.tags) if (tag) out.push({json: {id: tag}}); return out"}], Put: *put}, wiring: "T > Rows > Loop; Loop:1 > Tags > Put > Loop"}
  - {name: a row that another row links to, nodes: {T: *daily, Rows: *rows, Loop: *loop, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT * FROM people WHERE id = {{ $json.person_id }}"}], Mail: *mail}, wiring: &finding "T > Rows > Loop; Loop:1 > Find > Mail > Loop"}
  - {name: a row that may not be there, fires: warning, nodes: {T: *daily, Rows: *rows, Loop: *loop, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT * FROM people WHERE phone = '{{ $json.phone }}'"}], Mail: *mail}, wiring: *finding}
  - {name: a query with a row to fall back on, nodes: {T: *daily, Rows: *rows, Loop: *loop, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT email FROM people WHERE phone = '{{ $json.phone }}' UNION ALL SELECT NULL"}], Mail: *mail}, wiring: *finding}
  - {name: a loop that only makes one item of many, fires: note, nodes: {T: *daily, Rows: *rows, Loop: [splitInBatches 3, {}], Mail: *fixed_mail}, wiring: "T > Rows > Loop; Loop:1 > Mail"}

dangling-reference:
  - {name: its run index is asked first, nodes: {T: *hook, Big: *is_big, Get: *get, Mail: [gmail 2.1, {sendTo: "={{ $node.Get.runIndex >= 0 ? $node.Get.json.email : 'a@example.com' }}"}]}, wiring: "T > Big > Get > Mail; Big:1 > Mail"}
  - {name: the run index of a step that is gone, fires: error, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: "={{ $node.Gone.runIndex >= 0 ? 'a@example.com' : 'b@example.com' }}"}]}}
  - {name: only the editor's chat misses it, nodes: {T: *hook, Try: ai.chatTrigger 1.1, Get: *get, Mail: &mail_of_reply [gmail 2.1, {sendTo: "={{ $('Get').item.json.email }}"}]}, wiring: &two_starts T > Get > Mail; Try > Mail}
  - {name: a public chat misses it, fires: error, nodes: {T: *hook, Try: [ai.chatTrigger 1.1, {public: true}], Get: *get, Mail: *mail_of_reply}, wiring: *two_starts}
  - {name: by position after a list is gathered, nodes: {T: *daily, Rows: *rows, All: aggregate, Tell: [slack 2.2, {text: "={{ $node.Rows.json.id }}"}]}}

send-per-item:
  - {name: after a setting that is fetched by its name, nodes: {T: *daily, Limit: *setting, Mail: *fixed_mail}}
  - {name: the first item of the same round, nodes: {T: *daily, Rows: *rows, Loop: *loop, Get: *put, Mail: [gmail 2.1, {sendTo: "={{ $('Get').first().json.email }}"}]}, wiring: "T > Rows > Loop; Loop:1 > Get > Mail > Loop"}
  - {name: a message for the one empty item, nodes: {T: *daily, Rows: *rows, Due: [filter, *has_id_test, {alwaysOutputData: true}], Any: *has_id, Mail: *fixed_mail}, wiring: "T > Rows > Due > Any; Any:1 > Mail"}

missing-input:
  - {name: no model is wired, fires: error, says: no model wired, nodes: {T: *daily, Write: *fixed_agent, Model: *model}, wiring: T > Write}
  - {name: a fixed prompt on a schedule, nodes: {T: *daily, Write: *fixed_agent, Model: *model}, wiring: *modelled}
  - {name: a fixed prompt behind a form, fires: warning, says: never sees, nodes: {T: &idea_form [formTrigger 2.2, {formFields: {values: [{fieldLabel: Idea}]}}], Write: *fixed_agent, Model: *model}, wiring: *modelled}
  - {name: a prompt made from a form, nodes: {T: *idea_form, Write: [ai.agent 2, {promptType: define, text: "={{ $json.Idea }}"}], Model: *model}, wiring: *modelled}

garbled-value:
  - {name: NULL as a fallback, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ $json.body.name || NULL }}"}]}}
  - {name: no braces, fires: warning, says: no braces, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "= $json.body.name"}]}}
  - {name: a price in dollars, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "=$5 off"}]}}
  - {name: a space before a file's id, fires: warning, says: space before the id, nodes: {T: *hook, Get: [googleDrive 3, {operation: download, fileId: "= {{ $json.body.id }}"}]}}
  - {name: lacks this or lacks that, fires: warning, says: holds both, nodes: {T: *hook, Keep: [filter 2.2, {conditions: {combinator: or, conditions: &lacking [{leftValue: "={{ $json.body.group }}", rightValue: Test, operator: &lacks {type: string, operation: notContains}}, {leftValue: "={{ $json.body.group }}", rightValue: Staff, operator: *lacks}]}}], Tell: *slack}}
  - {name: lacks this and lacks that, nodes: {T: *hook, Keep: [filter 2.2, {conditions: {combinator: and, conditions: *lacking}}], Tell: *slack}}
  - {name: in a last field that nobody gets, fires: note, nodes: {T: *daily, Done: [set 3.4, {assignments: {assignments: [{name: at, value: "{{ $now }}"}]}}]}}
  - {name: a name among the parameters, fires: warning, says: comma, nodes: {T: *daily, Get: *get, Save: [mySql 2.4, {operation: executeQuery, query: "INSERT INTO parts VALUES ($1, $2)", options: {queryReplacement: "={{ $json.name }}, {{ $json.id }}"}}]}}
  - {name: only a content type is unsent, nodes: {T: *daily, Post: [httpRequest 4.2, {method: POST, url: "https://depot.example.com/v1/ping", headerParameters: {parameters: [{name: Content-Type, value: application/json}]}}]}}

wrong-date:
  - {name: the month in place of minutes in version 1, fires: warning, nodes: {T: *daily, Stamp: [dateTime 1, {value: "={{ $now }}", custom: true, toFormat: "DD/MM/YYYY HH:MM"}], Keep: *insert}}
  - {name: the letters of version 1, nodes: {T: *daily, Stamp: [dateTime 1, {value: "={{ $now }}", custom: true, toFormat: "DD/MM/YYYY HH:mm"}], Keep: *insert}}
  - {name: Date without new, fires: warning, says: present time, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ Date($json.body.due) }}"}]}}
  - {name: Date with new, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ new Date($json.body.due) }}"}]}}

empty-lookup-ends-run:
  - {name: a request for a table's rows, fires: warning, nodes: {T: *hook, Find: [httpRequest 4.2, &rest {url: "=https://db.example.com/rest/v1/people?phone=eq.{{ $json.body.phone }}"}], Known: *has_id, Put: *put, Add: *insert}, wiring: &known_or_new "T > Find > Known > Put; Known:1 > Add"}
  - {name: such a request with its whole reply, nodes: {T: *hook, Find: [httpRequest 4.2, {<<: *rest, options: {response: {response: {fullResponse: true}}}}], Known: *has_id, Put: *put, Add: *insert}, wiring: *known_or_new}
  - {name: the last of the reads for a summary, fires: warning, says: sums up, nodes: {T: *daily, Sales: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS n FROM orders"}], Stock: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS n FROM parts"}], Late: [postgres 2.5, {operation: executeQuery, query: "SELECT id FROM orders WHERE late"}], Sum: [code 2, {jsCode: "return [{json: {a: $('Sales').first().json.n, b: $('Stock').first().json.n, c: $input.all()}}]"}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.a }}"}]}}
  - {name: the same with an empty item, nodes: {T: *daily, Sales: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS n FROM orders"}], Stock: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS n FROM parts"}], Late: [postgres 2.5, {operation: executeQuery, query: "SELECT id FROM orders WHERE late"}, {alwaysOutputData: true}], Sum: [code 2, {jsCode: "return [{json: {a: $('Sales').first().json.n, b: $('Stock').first().json.n, c: $input.all()}}]"}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.a }}"}]}}

secret-in-export:
  - {name: a password of digits in a field, fires: error, nodes: {T: *daily, Login: [set 3.4, {assignments: {assignments: [{name: db_password, type: string, value: "907160385"}]}}]}}
  - {name: a stand-in for a password in a field, nodes: {T: *daily, Login: [set 3.4, {assignments: {assignments: [{name: db_password, type: string, value: change_me_1}]}}]}}
  - {name: a session's cookie, fires: error, says: cookie, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://till.example.com", sendHeaders: true, headerParameters: {parameters: [{name: Cookie, value: "lang=en; session_id=q7Lm2Xv9Tb4Rz8Kd1Wc6u3"}]}}]}}
  - {name: a cookie that only holds a choice, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://till.example.com", sendHeaders: true, headerParameters: {parameters: [{name: Cookie, value: "lang=en; consent=q7Lm2Xv9Tb4Rz8Kd1Wc6u3"}]}}]}}
  - {name: the name of a key in a cache, nodes: {T: *daily, Drop: [redis, {operation: delete, key: q7Lm2Xv9Tb4Rz8Kd1Wc6u3_buffer}]}}
  - {name: a fixed unique key in a body, fires: error, nodes: {T: *daily, Post: [httpRequest 4.2, {method: POST, url: "https://till.example.com", sendBody: true, bodyParameters: {parameters: [{name: UNIQUE_KEY, value: q7Lm2Xv9Tb4Rz8Kd1Wc6u3}]}}]}}
  - {name: a fallback for a token, fires: error, nodes: {T: *hook, Login: [set 3.4, {assignments: {assignments: [{name: sent, type: string, value: "={{ $json.body.clientToken ?? 'q7Zrq7ZrK9dW3mXp8VbT6nLc' }}"}]}}]}}
  - {name: a fallback that is only words, nodes: {T: *hook, Login: [set 3.4, {assignments: {assignments: [{name: sent, type: string, value: "={{ $json.body.clientToken ?? 'no-token-was-sent-by-the-caller' }}"}]}}]}}
  - {name: words that a program signs with, fires: error, nodes: {T: *hook, Sign: [code 2, {jsCode: "const secret = 'green-lantern-harbour'; return [{json: {mac: require('crypto').createHmac('sha256', secret).digest('hex')}}]"}]}}

check-then-act-race:
  - {name: a mail for a form that anyone fills in, fires: note, nodes: {T: *open_hook, Find: &by_mail [postgres 2.5, {operation: select, table: parked, where: {values: [{column: email, value: "={{ $json.body.email }}"}]}}, {alwaysOutputData: true}], Known: *has_id, Mail: &welcome [gmail 2.1, {sendTo: "={{ $('T').item.json.body.email }}"}], Add: *insert}, wiring: &unless_known "T > Find > Known; Known:1 > Mail > Add"}
  - {name: a mail for a system that logs in, fires: warning, nodes: {T: *hook, Find: *by_mail, Known: *has_id, Mail: *welcome, Add: *insert}, wiring: *unless_known}

branches-run-step-twice:
  - {name: each branch finds its own recipient, nodes: {T: *hook, Buyer: [postgres 2.5, *by_phone], Seller: [postgres 2.5, {<<: *by_phone, table: sellers}], Join: merge 3, Text: *sms}, wiring: &two_people "T > Buyer > Join > Text; T > Seller > Join:1"}
  - {name: one recipient for both branches, fires: warning, nodes: {T: *hook, Buyer: [postgres 2.5, *by_phone], Seller: [postgres 2.5, {<<: *by_phone, table: sellers}], Join: merge 3, Text: [twilio, {to: "+15550100", message: "={{ $json.name }}"}]}, wiring: *two_people}
  - {name: new and changed files of one folder, fires: warning, says: sets off both, nodes: {T: &new_files [googleDriveTrigger, {triggerOn: specificFolder, folderToWatch: inbox, event: fileCreated}], Changed: [googleDriveTrigger, {triggerOn: specificFolder, folderToWatch: inbox, event: fileUpdated}], Keep: *insert}, wiring: &both_kept T > Keep; Changed > Keep}
  - {name: new and changed files of two folders, nodes: {T: *new_files, Changed: [googleDriveTrigger, {triggerOn: specificFolder, folderToWatch: archive, event: fileUpdated}], Keep: *insert}, wiring: *both_kept}
  - {name: a loop is done after the first branch, nodes: {T: *hook, A: noOp, B: noOp, Loop: *loop, Mail: *fixed_mail}, wiring: "T > A > Loop; T > B > Loop; Loop:1 > Mail > Loop"}
  - {name: two inputs of a program, nodes: {T: *daily, A: *get, B: *get, Sum: [code 2, {jsCode: "return [{json: {a: 1}}]"}], Send: [telegram 1.2, {chatId: "77", text: "Done"}]}, wiring: "T > A > Sum > Send; T > B > Sum:1"}

not-reviewed:
  - {name: a server's stub with only a trigger, export: *stub}

unread-content:
  - {name: two exact copies of one node, export: {nodes: [{name: T, type: n8n-nodes-base.manualTrigger}, &twice {name: A, type: n8n-nodes-base.noOp}, *twice], connections: {T: {main: [[{node: A}]]}}}}

agent-reveals-records:
  - {name: a phone number that is only written, nodes: {T: *hook, Agent: [ai.agent 2, {promptType: define, text: "={{ $json.body.phone }}"}], Book: [airtableTool 2.1, {operation: update, columns: {matchingColumns: [id], value: {id: "={{ $fromAI('id') }}", phone: "={{ $fromAI('phone') }}"}}}]}, wiring: T > Agent; Book =ai_tool> Agent}

first-page-only:
  - {name: the rows of one day, fires: note, nodes: {T: *daily, Open: [postgres 2.5, {operation: select, table: orders, where: {values: [{column: day, value: "={{ $today }}"}]}}], Mail: *mail}}

marked-done-too-early:
  - {name: a chat message that is tidied away, nodes: {T: [telegramTrigger, {updates: [message]}], Drop: [telegram 1.2, {operation: deleteMessage, chatId: "={{ $json.message.chat.id }}"}], Order: *order}}

mismatched-join:
  - {name: by position after a test, fires: warning, step: Put, says: position, nodes: {T: *daily, Rows: *rows, Big: *is_big, Put: &put_by_place [httpRequest 4.2, {method: PUT, url: "=https://depot.example.com/v1/jobs/{{ $node.Rows.json.id }}"}]}}
  - {name: by position with no test, nodes: {T: *daily, Rows: *rows, Put: *put_by_place}}
  - {name: by position in a loop of one, nodes: {T: *daily, All: *rows, Loop: *loop, Rows: noOp, Big: *is_big, Put: *put_by_place}, wiring: "T > All > Loop; Loop:1 > Rows > Big > Put > Loop"}
  - {name: by its link after a test, nodes: {T: *daily, Rows: *rows, Big: *is_big, Put: [httpRequest 4.2, {method: PUT, url: "=https://depot.example.com/v1/jobs/{{ $('Rows').item.json.id }}"}]}}
  - {name: the one row of a day, nodes: {T: *daily, Rows: [mySql 2.1, {operation: select, table: days, where: {values: [{column: day, value: "={{ $today }}"}]}}], Big: *is_big, Put: *put_by_place}}

unescaped-markdown:
  - {name: a model's answer by default, fires: warning, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Send: [telegram 1.2, {chatId: "77", text: "={{ $json.output }}"}]}, wiring: "T > Write > Send; Model =ai_languageModel> Write"}
  - {name: in the second version, fires: warning, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Send: [telegram 1.2, {chatId: "77", text: "={{ $json.output }}", additionalFields: {parse_mode: MarkdownV2}}]}, wiring: "T > Write > Send; Model =ai_languageModel> Write"}
  - {name: as HTML, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Send: [telegram 1.2, {chatId: "77", text: "={{ $json.output }}", additionalFields: {parse_mode: HTML}}]}, wiring: "T > Write > Send; Model =ai_languageModel> Write"}
  - {name: with its marks taken out, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Send: [telegram 1.2, {chatId: "77", text: "={{ $json.output.replace(/[_*]/g, '') }}"}]}, wiring: "T > Write > Send; Model =ai_languageModel> Write"}
  - {name: with an error route, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Send: [telegram 1.2, {chatId: "77", text: "={{ $json.output }}"}, *route], Plain: [telegram 1.2, {chatId: "77", text: "Sorry"}]}, wiring: "T > Write > Send; Model =ai_languageModel> Write; Send:1 > Plain"}
  - {name: a caption with no mode, nodes: {T: *daily, Write: *fixed_agent, Model: *model, Send: [telegram 1.2, {operation: sendPhoto, chatId: "77", file: x, additionalFields: {caption: "={{ $json.output }}"}}]}, wiring: "T > Write > Send; Model =ai_languageModel> Write"}
  - {name: the message of a visitor, fires: warning, nodes: {T: *open_hook, Send: [telegram 1.2, {chatId: "77", text: "=New: {{ $json.body.message }}"}]}}
  - {name: the id of an order, nodes: {T: *open_hook, Send: [telegram 1.2, {chatId: "77", text: "=New: {{ $json.body.order_id }}"}]}}
  - {name: a transcript, nodes: {T: *hook, Hear: [ai.openAi 1.8, {resource: audio, operation: transcribe}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.text }}"}]}}

destructive-without-approval:
  - {name: a user leaves a group, nodes: {T: *hook, Leave: [httpRequest 4.2, {method: DELETE, url: "=https://login.example.com/api/v1/groups/{{ $json.body.group }}/users/{{ $json.body.id }}"}]}}

unvalidated-model-output:
  - {name: it reads a mail's text, fires: warning, says: steer, nodes: {T: [gmailTrigger 1.2, {simple: false}], Write: [ai.agent 2, {promptType: define, text: "={{ $json.text }}"}], Model: *model, Reply: [gmail 2.1, {operation: reply, messageId: "={{ $('T').item.json.id }}", message: "={{ $json.output }}"}]}, wiring: "T > Write > Reply; Model =ai_languageModel> Write"}
  - {name: it reads only the sender's address, fires: note, nodes: {T: [gmailTrigger 1.2, {simple: false}], Write: [ai.agent 2, {promptType: define, text: "={{ $json.from.value[0].address }}"}], Model: *model, Reply: [gmail 2.1, {operation: reply, messageId: "={{ $('T').item.json.id }}", message: "={{ $json.output }}"}]}, wiring: "T > Write > Reply; Model =ai_languageModel> Write"}

approval-without-deadline:
  - {name: the sender confirms, fires: note, nodes: {T: [telegramTrigger 1.1, {updates: [message]}], Ask: [telegram 1.2, {operation: sendAndWait, chatId: "={{ $json.message.chat.id }}", message: Right}], Order: *booking}}
  - {name: someone else confirms, fires: warning, nodes: {T: [telegramTrigger 1.1, {updates: [message]}], Ask: [telegram 1.2, {operation: sendAndWait, chatId: "77", message: Right}], Order: *booking}}
  - {name: only a notice waits, fires: note, nodes: {T: *called, Ask: *ask, Tell: *slack}}

static-idempotency-key:
  - {name: the request's id for its one item, nodes: {T: *hook, Parse: [code 2, {jsCode: "return [{json: {id: $input.first().json.body.id}}]"}], Get: *get, One: [code 2, {jsCode: "return [{json: {a: 1}}]"}], Order: [httpRequest 4.2, {method: POST, url: "https://depot.example.com/v1/orders", sendHeaders: true, headerParameters: {parameters: [{name: Idempotency-Key, value: "={{ $('Parse').first().json.id }}"}]}}]}}
  - {name: the request's id for each row, fires: error, nodes: {T: *hook, Parse: [code 2, {jsCode: "return [{json: {id: $input.first().json.body.id}}]"}], Get: *get, Rows: *rows, Order: [httpRequest 4.2, {method: POST, url: "https://depot.example.com/v1/orders", sendHeaders: true, headerParameters: {parameters: [{name: Idempotency-Key, value: "={{ $('Parse').first().json.id }}"}]}}]}}

late-acknowledgement:
  - {name: an event id and the last output, fires: warning, nodes: {T: *hook_at_end, Pause: *pause, Order: [httpRequest 4.2, {<<: *order_settings, sendBody: true, specifyBody: json, jsonBody: "={{ $json.body.event_id }}"}]}}

placeholder-left-in:
  - {name: a link in a message, fires: warning, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: "={{ $json.email }}", message: Fill in YOUR_FORM_URL today}]}}

non-idempotent-db-write:
  - {name: a hit counter, fires: note, nodes: {T: *called, Count: [postgres 2.5, {operation: executeQuery, query: "UPDATE words SET hits = hits + 1 WHERE id = $1"}, {retryOnFail: true}]}}
