# Where typed text ends up, and what is made of no rows. Each fault stands beside its repair.
_text:
  - &long_form [formTrigger 2.2, {formFields: {values: [{fieldLabel: Anliegen, fieldType: textarea}]}}]
  - &short_form [formTrigger 2.2, {formFields: {values: [{fieldLabel: Anliegen, fieldType: number}]}}]
  - &pasted [httpRequest 4.2, {method: POST, url: "https://depot.example.com/v1/orders", sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.Anliegen }}"}'}]
  - &new_file [localFileTrigger, {triggerOn: folder, path: /in, events: [add]}]
  - &earlier_turns {operation: executeQuery, query: "SELECT said FROM chat_history WHERE chat = $1", options: {queryReplacement: "={{ [$json.body.chat] }}"}}
  - &joined [code 2, {jsCode: "return [{json: {text: items.map(each => each.json.said).join()}}];"}]
  - &loans {operation: executeQuery, query: "SELECT said FROM loans WHERE member = $1", options: {queryReplacement: "={{ [$json.body.id] }}"}}
  - &ask_model [ai.openAi 1.8, {modelId: future-model, messages: {values: [{content: "={{ $json.body.text }}"}]}}]
  - &sign_up_row {operation: create, tableId: members, fieldsUi: {fieldValues: [{fieldId: password, fieldValue: "={{ $json.body.password }}"}]}}

unescaped-json:
  - {name: a form's text area under any label, fires: warning, nodes: {T: *long_form, Order: *pasted}}
  - {name: a form's number under that label, nodes: {T: *short_form, Order: *pasted}}

unescaped-markdown:
  - {name: a plain request in Markdown, fires: warning, nodes: {T: *open_hook, Tell: [httpRequest 4.2, {method: POST, url: "https://api.telegram.org/botX/sendMessage", sendBody: true, specifyBody: json, jsonBody: "={{ {chat_id: 1, parse_mode: 'Markdown', text: 'From ' + $json.body.email} }}"}]}}
  - {name: a plain request with no mode, nodes: {T: *open_hook, Tell: [httpRequest 4.2, {method: POST, url: "https://api.telegram.org/botX/sendMessage", sendBody: true, specifyBody: json, jsonBody: "={{ {chat_id: 1, text: 'From ' + $json.body.email} }}"}]}}
  - {name: a row's address in a program's text, fires: warning, nodes: {T: *daily, Rows: *rows, Word: [code 2, {jsCode: "return items.map(each => ({json: {line: `Write to ${each.json.email}`}}));"}], Tell: [telegram 1.2, {chatId: "12", text: "={{ $json.line }}"}]}}
  - {name: a feed's link, fires: warning, nodes: {T: *daily, Feed: [rssFeedRead 1.1, {url: "https://news.example.com/rss"}], Tell: [telegram 1.2, {chatId: "12", text: "=Read {{ $json.link }}"}]}}
  - {name: the link to a failed run, nodes: {T: errorTrigger, Tell: [telegram 1.2, {chatId: "12", text: "=See {{ $json.execution.url }}"}]}}

text-becomes-command:
  - {name: a query for files, fires: warning, nodes: {T: *open_hook, Find: [googleDrive 3, {resource: fileFolder, searchMethod: query, queryString: "=name = '{{ $json.body.name }}'"}]}}
  - {name: a file's name to look for, nodes: {T: *open_hook, Find: [googleDrive 3, {resource: fileFolder, queryString: "={{ $json.body.name }}"}]}}
  - {name: a new file's path in a command, fires: warning, nodes: {T: *new_file, Move: [executeCommand, {command: '=mv "{{ $json.path }}" /done/'}]}}
  - {name: a new file's event in a command, nodes: {T: *new_file, Move: [executeCommand, {command: '=echo "{{ $json.event }}"'}]}}
  - {name: a stored name in SQL, fires: warning, nodes: {T: *daily, Rows: *rows, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT id FROM boats WHERE owner = '{{ $json.name }}'"}]}}
  - {name: a tool's SQL that any model fills in, fires: warning, wiring: "T > Agent; Find =ai_tool> Agent", nodes: {T: *daily, Agent: *agent, Find: [postgresTool 2.5, {operation: executeQuery, query: "=SELECT id FROM boats WHERE owner = '{{ $fromAI('owner') }}'"}]}}

password-in-clear:
  - {name: a sign-up's password in a row, fires: warning, step: Keep, nodes: {T: *open_hook, Keep: [supabase, *sign_up_row]}}
  - {name: a hash of it, nodes: {T: *open_hook, Hash: [code 2, {jsCode: "return [{json: {body: {password: require('bcrypt').hashSync($json.body.password, 12)}}}];"}], Keep: [supabase, *sign_up_row]}}
  - {name: a sign-up service, nodes: {T: *open_hook, Keep: [httpRequest 4.2, {method: POST, url: "https://club.supabase.co/auth/v1/signup", sendBody: true, bodyParameters: {parameters: [{name: password, value: "={{ $json.body.password }}"}]}}]}}

garbled-value:
  - {name: a space before an id in an address, fires: warning, says: space, nodes: {T: *hook, Keep: [httpRequest 4.2, {method: PUT, url: "=https://till.example.com/v1/orders/ {{ $json.body.id }}"}]}}
  - {name: a slash and a space in a search, nodes: {T: *hook, Find: [httpRequest 4.2, {url: "=https://till.example.com/v1/orders?q=in/ {{ $json.body.id }}"}]}}
  - {name: a test that is compared with a word, fires: warning, says: true or false, nodes: {T: *hook, Glad: [if 2.2, {conditions: {options: {typeValidation: loose}, combinator: and, conditions: [{leftValue: "={{ $json.body.mood === 1 }}", rightValue: glad, operator: {type: string, operation: equals}}]}}], Put: *put}}
  - {name: a test that is compared with the word true, nodes: {T: *hook, Glad: [if 2.2, {conditions: {options: {typeValidation: loose}, combinator: and, conditions: [{leftValue: "={{ $json.body.mood === 1 }}", rightValue: "true", operator: {type: string, operation: equals}}]}}], Put: *put}}
  - {name: a reply in the name of its field, fires: warning, says: names a field, nodes: {T: [webhook 2, {path: in, responseMode: responseNode}], Reply: [respondToWebhook 1.4, {options: {responseKey: '{"ok": true}'}}]}}
  - {name: a reply under a name, nodes: {T: [webhook 2, {path: in, responseMode: responseNode}], Reply: [respondToWebhook 1.4, {options: {responseKey: result}}]}}
  - {name: a field set from two depths, fires: warning, says: several values, nodes: {T: *called, Pick: [set 3.4, {assignments: {assignments: [{name: id, value: "={{ $json.text }}"}, {name: id, value: "={{ $json.message.text }}"}]}}], Put: *put}}
  - {name: a file's update with nothing to change, fires: warning, nodes: {T: *called, Move: [googleDrive 2, {operation: update, fileId: "={{ $json.id }}", updateFields: {}}]}}
  - {name: chosen channels of which only the first is served, fires: warning, wiring: "T > Which > Put", nodes: {T: *hook, Which: [switch 3.2, {rules: {values: [{conditions: {combinator: and, conditions: [{leftValue: "={{ $json.body.where }}", rightValue: a, operator: {type: array, operation: contains}}]}}, {conditions: {combinator: and, conditions: [{leftValue: "={{ $json.body.where }}", rightValue: b, operator: {type: array, operation: contains}}]}}, {conditions: {combinator: and, conditions: [{leftValue: "={{ $json.body.where }}", rightValue: c, operator: {type: array, operation: contains}}]}}]}}], Put: *put}}
  - {name: chosen channels that are all served, wiring: "T > Which > Put", nodes: {T: *hook, Which: [switch 3.2, {rules: {values: [{conditions: {combinator: and, conditions: [{leftValue: "={{ $json.body.where }}", rightValue: a, operator: {type: array, operation: contains}}]}}, {conditions: {combinator: and, conditions: [{leftValue: "={{ $json.body.where }}", rightValue: b, operator: {type: array, operation: contains}}]}}, {conditions: {combinator: and, conditions: [{leftValue: "={{ $json.body.where }}", rightValue: c, operator: {type: array, operation: contains}}]}}]}, options: {allMatchingOutputs: true}}], Put: *put}}
  - {name: the time called as a function, fires: warning, says: as a function, nodes: {T: *daily, Tell: [gmail 2.1, {sendTo: owner@example.com, subject: Up, message: "=Up at {{ $now() }}"}]}}
  - {name: an old call's inputs that the item has anyway, at most: note, nodes: {T: *hook, Call: [executeWorkflow 1.1, {workflowId: child, workflowInputs: {value: {body: "={{ $json.body }}"}}}]}}
  - {name: an old call's inputs under other names, fires: warning, nodes: {T: *hook, Call: [executeWorkflow 1.1, {workflowId: child, workflowInputs: {value: {id: "={{ $json.body.id }}"}}}]}}

empty-lookup-ends-run:
  - {name: a newcomer's history, fires: warning, step: Turns, nodes: {T: *hook, Turns: [postgres 2.5, *earlier_turns], Join: *joined, Answer: *llm}}
  - {name: a history that may be empty, nodes: {T: *hook, Turns: [postgres 2.5, *earlier_turns, {alwaysOutputData: true}], Join: *joined, Answer: *llm}}
  - {name: always an item from the step after, fires: warning, step: Loans, nodes: {T: *hook, Loans: [postgres 2.5, *loans], Join: [code 2, {jsCode: "return [{json: {n: items.length}}];"}, {alwaysOutputData: true}], Order: *order}}
  - {name: other rows that are summed up, nodes: {T: *hook, Loans: [postgres 2.5, *loans], Join: *joined, Order: *order}}

missing-field:
  - {name: a fallback after a reply, fires: warning, says: fallback, nodes: {T: *hook, Word: [set 3.4, {assignments: {assignments: [{name: shortReply, value: "={{ $json.body.text }}"}]}}], Add: [httpRequest 4.2, {method: POST, url: "https://till.example.com/v1/visits"}], Tell: [slack 2.2, {text: "={{ $json.shortReply || 'Done' }}"}]}}
  - {name: a fallback on the step that had it, nodes: {T: *hook, Word: [set 3.4, {assignments: {assignments: [{name: shortReply, value: "={{ $json.body.text }}"}]}}], Add: [httpRequest 4.2, {method: POST, url: "https://till.example.com/v1/visits"}], Tell: [slack 2.2, {text: "={{ $json.shortReply || $('Word').item.json.shortReply }}"}]}}
  - {name: beside a field that is set at times, fires: warning, nodes: {T: *called, Pick: [code 2, {jsCode: "return [{json: {name: 1, ...($json.bad ? {why: 2} : {})}}];"}], Put: *put}}
  - {name: a field that is set at times, nodes: {T: *called, Pick: [code 2, {jsCode: "return [{json: {name: 1, ...($json.known && {id: 2})}}];"}], Put: *put}}
  - {name: an error's text at the top of its item, fires: warning, says: execution.error, nodes: {T: errorTrigger, Word: [code 2, {jsCode: "return [{json: {why: $json.message || 'Unknown'}}];"}], Tell: [gmail 2.1, {sendTo: owner@example.com, message: "={{ $json.why }}"}]}}
  - {name: an error's text in its place, nodes: {T: errorTrigger, Word: [code 2, {jsCode: "return [{json: {why: $json.execution.error.message || 'Unknown'}}];"}], Tell: [gmail 2.1, {sendTo: owner@example.com, message: "={{ $json.why }}"}]}}
  - {name: a download keeps its item, nodes: {T: *hook, Get: [httpRequest 4.2, {url: "={{ $json.body.file_url }}"}], Tell: [gmail 2.1, {sendTo: "={{ $json.body.email }}", message: "={{ $('Get').item.json.body.id }}"}]}}
  - {name: a program that falls back on a named step, nodes: {T: *hook, Name: [set 3.4, {assignments: {assignments: [{name: orderKey, value: "={{ $json.body.id }}"}]}}], Ask: [httpRequest 4.2, {method: POST, url: "https://api.depot.example.com/v1/checks"}], Keep: [code 2, {jsCode: "return [{json: {id: $json.orderKey || $('T').first().json.body.id}}];"}], Put: *put}}

idle-trigger:
  - {name: an answer that goes nowhere, active: true, fires: warning, says: when its last step is done, nodes: {T: *hook, Ask: *ask_model, Tidy: [code 2, {jsCode: "return items;"}]}}
  - {name: an answer that the caller gets, active: true, nodes: {T: *hook_at_end, Ask: *ask_model}}

marked-done-too-early:
  - {name: a deletion that a caller asks for, nodes: {T: *hook, Leave: [postgres 2.5, {operation: executeQuery, query: "DELETE FROM enrolments WHERE id = $1 RETURNING email, name"}], Mail: *mail}}
  - {name: a deletion that takes from a queue, fires: warning, nodes: {T: *daily, Take: [postgres 2.5, {operation: executeQuery, query: "DELETE FROM outbox RETURNING email, name"}], Mail: *mail}}

swallowed-error:
  - {name: a join with an error output, wiring: "T > Join > Order", nodes: {T: *hook, Join: [merge 3, {}, *route], Order: *order}}
  - {name: a program that asks for the new id, nodes: {T: *hook_at_end, Order: [httpRequest 4.2, *order_settings, *carry_on], Say: [code 2, {jsCode: "return [{json: {text: $('Order').first().json.id ? 'Booked' : 'Try again'}}];"}]}}

broken-setting:
  - {name: code that sleeps for five minutes, fires: warning, nodes: {T: *daily, Rest: [code 2, {jsCode: "await new Promise(done => setTimeout(done, 300000)); return items;"}], Put: *put}}
  - {name: code that sleeps for half a minute, nodes: {T: *daily, Rest: [code 2, {jsCode: "await new Promise(done => setTimeout(done, 30000)); return items;"}], Put: *put}}
  - {name: a model that is asked with a GET, fires: warning, nodes: {T: *daily, Ask: [httpRequest 4.2, {url: "https://generativelanguage.googleapis.com/v1beta/models/future:generateContent"}], Put: *put}}
  - {name: an interval of no days, fires: error, nodes: {T: [scheduleTrigger 1.2, {rule: {interval: [{daysInterval: 0}]}}], Put: *put}}
  - {name: each 31st, fires: warning, nodes: {T: [scheduleTrigger 1.2, {rule: {interval: [{field: cronExpression, expression: "0 1 31 * *"}]}}], Put: *put}}
  - {name: the last day of the year, nodes: {T: [scheduleTrigger 1.2, {rule: {interval: [{field: cronExpression, expression: "0 1 31 12 *"}]}}], Put: *put}}
  - {name: an unknown name after the return, nodes: {T: *hook, Tidy: [code 2, {jsCode: "return items; output.push(1);"}], Put: *put}}
  - {name: an address that was taken out for sharing, nodes: {T: *hook, Get: [httpRequest 4.2, {url: REDACTED}]}}

constant-condition:
  - {name: a field that is fixed only at times, nodes: {T: *called, Pick: [code 2, {jsCode: "return [{json: {...$json, ...($json.again ? {seen: 1} : {})}}];"}], Mine: *is_one, Put: *put}}
  - {name: a value against itself, fires: warning, wiring: "T > Same > Put; Same:1 > Order", nodes: {T: *hook, Same: [if, {conditions: {string: [{value1: "={{ $json.body.year }}-{{ $json.body.month }}", value2: "={{ $json.body.year }}-{{ $json.body.month }}"}]}}], Put: *put, Order: *order}}
  - {name: two methods of one value, wiring: "T > Same > Put; Same:1 > Order", nodes: {T: *hook, Same: [if, {conditions: {string: [{value1: "={{ new Date($json.body.at).getDay() }}", value2: "={{ new Date($json.body.at).getMonth() }}"}]}}], Put: *put, Order: *order}}

mismatched-join:
  - {name: a poll's rows that are sifted on one side, fires: warning, wiring: "T > Join > Put; T > Big > Get > Join:1", nodes: {T: [googleSheetsTrigger, {documentId: doc, sheetName: Jobs, event: rowAdded}], Big: *is_big, Get: [httpRequest 4.2, {url: "=https://till.example.com/v1/scores/{{ $json.id }}"}], Join: [merge 3, {mode: combine, combineBy: combineByPosition}], Put: *put}}
  - {name: a poll's rows that are sifted before both sides, wiring: "T > Big > Join > Put; Big > Get > Join:1", nodes: {T: [googleSheetsTrigger, {documentId: doc, sheetName: Jobs, event: rowAdded}], Big: *is_big, Get: [httpRequest 4.2, {url: "=https://till.example.com/v1/scores/{{ $json.id }}"}], Join: [merge 3, {mode: combine, combineBy: combineByPosition}], Put: *put}}

repeated-post:
  - {name: a whole sheet that is copied each day, fires: warning, says: pile up, nodes: {T: *daily, Rows: *sheet_rows, Keep: *insert}}
  - {name: a whole sheet that is upserted each day, nodes: {T: *daily, Rows: *sheet_rows, Keep: [postgres 2.5, {operation: upsert, table: jobs}]}}

send-per-item:
  - {name: a model that is given a search's rows for each of them, fires: warning, nodes: {T: *hook, Loans: [postgres 2.5, {operation: executeQuery, query: "SELECT said FROM loans WHERE kind = $1", options: {queryReplacement: "={{ [$json.body.id] }}"}}], Ask: [ai.openAi 1.8, {modelId: future-model, messages: {values: [{content: "={{ JSON.stringify($('Loans').all()) }}"}]}}]}}

unauthenticated-webhook:
  - {name: a sheet that is filled with phone numbers, fires: warning, step: List, wiring: "List > Rows > Back; T > Add", nodes: {List: [webhook 2, {path: jobs, responseMode: responseNode}], Rows: *sheet_rows, Back: [respondToWebhook 1.1, {respondWith: allIncomingItems}], T: *hook, Add: [googleSheets 4.5, {operation: append, documentId: doc, sheetName: Jobs, columns: {value: {phone: "={{ $json.body.phone }}"}}}]}}

secret-in-export:
  - {name: a password that a browser is given, fires: error, nodes: {T: *daily, Browse: [code 2, {jsCode: "await page.goto('https://till.example.com'); await page.type('#password', 'harbour77'); return [];"}]}}
  - {name: a password that a browser types after a tab, fires: error, nodes: {T: *daily, Browse: [code 2, {jsCode: "await page.goto('https://till.example.com'); await page.keyboard.press('Tab'); await page.keyboard.type('harbour77'); return [];"}]}}
  - {name: a town that a browser types after a tab, nodes: {T: *daily, Browse: [code 2, {jsCode: "await page.goto('https://till.example.com'); await page.keyboard.press('Tab'); await page.keyboard.type('Antwerp'); return [];"}]}}
  - {name: a login that code encodes, fires: error, nodes: {T: *hook, Sign: [code 2, {jsCode: 'return [{json: {id: Buffer.from("depot:harbour77").toString("base64")}}];'}], Put: *put}}
  - {name: a stand-in for such a login, nodes: {T: *hook, Sign: [code 2, {jsCode: 'return [{json: {id: Buffer.from("user:password").toString("base64")}}];'}], Put: *put}}

dead-branch:
  - {name: a route that ends at a model, fires: warning, step: Sum, wiring: "T > Known > Put; Known:1 > Sum", nodes: {T: *hook, Known: *has_id, Put: *put, Sum: *llm}}
  - {name: a model whose answer a caller waits for, wiring: "T > Known > Put; Known:1 > Sum", nodes: {T: *called, Known: *has_id, Put: *put, Sum: *llm}}

branches-run-step-twice:
  - {name: an upsert of which only the time differs, wiring: "T > One > Keep; T > Two > Keep", nodes: {T: *daily, One: *get, Two: *get, Keep: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO seen (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET at = now()"}]}}
  - {name: a plain insert in its place, fires: warning, wiring: "T > One > Keep; T > Two > Keep", nodes: {T: *daily, One: *get, Two: *get, Keep: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO seen (id) VALUES (1)"}]}}
