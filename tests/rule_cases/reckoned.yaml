# What an author has reckoned with, or what does no harm, each beside the nearest case that is a fault.
_reckoned:
  - &ask_model [ai.agent 2, {promptType: define, text: "={{ $json.body.message }}"}]
  - &only_name [set 3.4, {assignments: {assignments: [{name: name, value: "={{ $json.body.name }}"}]}}]
  - &copy_both [set 3.4, {assignments: {assignments: [{name: name, value: "={{ $json.name }}"}, {name: city, value: "={{ $json.city }}"}]}}]
  - &find_settings {operation: select, table: members, where: {values: [{column: email, value: "={{ $json.body.email }}"}]}}
  - &find_or_empty [postgres 2.5, *find_settings, {alwaysOutputData: true}]
  - &count_them [code 2, {jsCode: "return [{json: {total: $input.all().map(i => i.json).length}}]"}]
  - &any_at_all [if, {conditions: {number: [{value1: "={{ $json.total }}", operation: larger, value2: 0}]}}]
  - &late_ones [filter, {conditions: {string: [{value1: "={{ $json.state }}", value2: late}]}}]
  - &random_hook [webhook 2, {httpMethod: POST, path: 00000000-0000-4000-8000-000000000001}]
  - &bot [telegramTrigger 1.2, {updates: [message]}]
  - &bot_agent [ai.agent 2, {promptType: define, text: "={{ $json.text }}"}]
  - &is_closed [if, {conditions: {boolean: [{value1: "={{ $json.closed }}", value2: true}]}}]

missing-field:
  - {name: a blank that nothing uses, at most: note, nodes: {T: *hook, Keep: *only_name, Copy: *copy_both, Tell: [slack 2.2, {text: "={{ $json.name }}"}]}}
  - {name: a blank that is sent, fires: warning, nodes: {T: *hook, Keep: *only_name, Copy: *copy_both, Tell: [slack 2.2, {text: "={{ $json.city }}"}]}}
  - {name: a blank that is stored with its item, fires: warning, nodes: {T: *hook, Keep: *only_name, Copy: *copy_both, Save: *insert}}
  - {name: a blank that only threads a reply, at most: note, nodes: {T: *hook, Keep: *only_name, Tell: [telegram 1.2, {chatId: "7", text: Done, additionalFields: {reply_to_message_id: "={{ $json.message_id }}"}}]}}
  - {name: a fallback for what an agent never gives, fires: warning, says: fallback is always used, nodes: {T: *hook, Ask: *ask_model, Tell: [slack 2.2, {text: "={{ $json.verdict || 'fine' }}"}]}}
  - {name: a fallback for a detail of the call, at most: note, nodes: {T: *hook, Ask: *ask_model, Tell: [slack 2.2, {text: "={{ $json.usage || 0 }}"}]}}
  - {name: a program that looks for an error's details, at most: note, nodes: {T: *hook, Keep: *only_name, Put: [httpRequest 4.2, {url: "https://till.example.com/v1/me"}, *route], Say: [code 2, {jsCode: "return [{json: {text: $json.description}}]"}], Tell: [slack 2.2, {text: "={{ $json.text }}"}]}, wiring: "T > Keep > Put; Put:1 > Say > Tell"}
hollow-item-written:
  - {name: a program that falls back on the whole item, nodes: {T: *hook, Get: [httpRequest 4.2, {url: "https://till.example.com/v1/me"}, *carry_on], Say: [code 2, {jsCode: "return [{json: {text: $json.name ?? JSON.stringify($json)}}]"}], Tell: [slack 2.2, {text: "={{ $json.text }}"}]}}
  - {name: both outputs at once, fires: warning, says: also hands on, nodes: {T: *hook, Order: [httpRequest 4.2, *order_settings, {<<: *route, alwaysOutputData: true}], Mail: *fixed_mail, Tell: *slack}, wiring: "T > Order > Mail; Order:1 > Tell"}
  - {name: an error route alone, nodes: {T: *hook, Order: [httpRequest 4.2, *order_settings, *route], Mail: *fixed_mail, Tell: *slack}, wiring: "T > Order > Mail; Order:1 > Tell"}
  - {name: a field that the joined item may bring, nodes: {T: *hook, Find: *find_or_empty, Get: *get, Join: [merge 3, {mode: combine, combineBy: combineByPosition}], Mail: *mail}, wiring: "T > Find > Join > Mail; T > Get > Join:1"}
  - {name: an update that lacks only its id, fires: note, nodes: {T: *hook, Find: *find_or_empty, Put: *put}}
empty-lookup-ends-run:
  - {name: a count of none behind a filter, fires: warning, step: Late, nodes: {T: *daily, Get: *get, Late: *late_ones, Count: *count_them, Any: *any_at_all, Order: *order, Tell: *slack}, wiring: "T > Get > Late > Count > Any > Order; Any:1 > Tell"}
  - {name: a count that the program filters itself, nodes: {T: *daily, Get: *get, Late: *late_ones, Count: [code 2, {jsCode: "return [{json: {total: $input.all().filter(i => i.json.big).length}}]"}], Any: *any_at_all, Order: *order, Tell: *slack}, wiring: "T > Get > Late > Count > Any > Order; Any:1 > Tell"}
miswired-loop:
  - {name: both outputs into the body, fires: error, says: Both outputs, nodes: {T: *daily, Rows: *rows, Loop: *loop, Big: *is_big, Put: *put}, wiring: "T > Rows > Loop; Loop:1 > Big > Put > Loop; Big:1 > Loop; Loop > Big"}
loop-dead-end:
  - {name: a test that every item passes, nodes: {T: *daily, Rows: *rows, Loop: *loop, There: [if 2.2, {conditions: {conditions: [{leftValue: "={{ $json }}", operator: {type: object, operation: exists}}]}}], Put: *put}, wiring: "T > Rows > Loop; Loop:1 > There > Put > Loop"}
  - {name: the one item of a form's page, nodes: {T: *daily, Rows: *rows, Page: form 2.3, Loop: *loop, Big: *is_big, Put: *put}, wiring: "T > Rows > Page > Loop; Loop:1 > Big > Put > Loop"}
  - {name: code for each item that returns a list, nodes: {T: *daily, Rows: *rows, Loop: *loop, Pick: [code 2, {mode: runOnceForEachItem, jsCode: "if (!$json.on) return []; return [{json: $json}]"}], Put: *put}, wiring: "T > Rows > Loop; Loop:1 > Pick > Put > Loop"}
first-item-only:
  - {name: unlike items written out, nodes: {T: *hook, Both: [code 2, {jsCode: "return [{json: {order: $json.body.order}}, {json: {buyer: $json.body.buyer}}]"}], Pick: [code 2, {jsCode: "return [{json: {name: $input.first().json.order}}]"}], Order: *order}}
  - {name: one event with a table appended, nodes: {T: *hook, Rows: *rows, Join: merge 3, Pick: [code 2, {jsCode: "return [{json: {name: $input.first().json.name}}]"}], Order: *order}, wiring: "T > Join > Pick > Order; T > Rows > Join:1"}
  - {name: the first answer for every row, fires: warning, nodes: {T: *daily, Rows: *rows, Style: [postgres 2.5, {operation: select, table: styles, where: {values: [{column: kind, value: "={{ $json.kind }}"}]}}], Ask: *llm, Put: [httpRequest 4.2, {method: PUT, url: "=https://campus.example.com/v1/pages/{{ $('Rows').item.json.id }}/{{ $('Ask').first().json.message.content }}"}]}}
swallowed-error:
  - {name: a statement that adds a line to a log, at most: note, nodes: {T: *hook, Order: *order, Log: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO audit_log (what) VALUES ('ordered')"}, *carry_on]}}
  - {name: a statement that adds a record, fires: warning, nodes: {T: *hook, Order: *order, Log: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO parcels (what) VALUES ('ordered')"}, *carry_on]}}
  - {name: failures counted after the loop, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: [httpRequest 4.2, *put_settings, *route], Bad: [code 2, {jsCode: "return [{json: {state: 'bad'}}]"}], Tell: *slack}, wiring: "T > Rows > Loop > Tell; Loop:1 > Put > Loop; Put:1 > Bad > Loop"}
  - {name: failures labelled for nobody, fires: warning, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: [httpRequest 4.2, *put_settings, *route], Bad: [code 2, {jsCode: "return [{json: {state: 'bad'}}]"}]}, wiring: "T > Rows > Loop; Loop:1 > Put > Loop; Put:1 > Bad > Loop"}
marked-done-too-early:
  - {name: a page that is fetched to be edited, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "=https://wiki.example.com/v1/pages/{{ $json.id }}"}], Put: [httpRequest 4.2, {method: PUT, url: "=https://wiki.example.com/v1/pages/{{ $json.id }}", sendBody: true, specifyBody: json, jsonBody: '{"status": "published"}'}], Order: *order}}
webhook-redelivery:
  - {name: a spare row for a sender that is answered at once, at most: note, nodes: {T: *hook, Save: *insert}}
  - {name: a spare row for a sender that is kept waiting, fires: note, nodes: {T: *hook_at_end, Save: *insert}}
dangling-reference:
  - {name: another route's step under a condition, at most: note, nodes: {T: *hook, Big: *is_big, A: *get, Say: [code 2, {jsCode: "if ($json.big) return $('A').all(); return $input.all()"}]}, wiring: "T > Big > A; Big:1 > Say"}
text-becomes-command:
  - {name: an id by a random path, fires: note, nodes: {T: *random_hook, Find: [airtable 2.1, {operation: search, filterByFormula: "={Ref} = '{{ $json.body.orderId }}'"}]}}
  - {name: a known caller's value in SQL, fires: warning, says: known caller, nodes: {T: *hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT 1 FROM parts WHERE shelf = '{{ $json.body.shelf }}'"}]}}
  - {name: a known caller's value as a number, nodes: {T: *hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT 1 FROM parts WHERE shelf = {{ Number($json.body.shelf) }}"}]}}
  - {name: a name by a random path, fires: note, nodes: {T: *random_hook, Find: [airtable 2.1, {operation: search, filterByFormula: "={Name} = '{{ $json.body.name }}'"}]}}
  - {name: a field that the agent never gives, nodes: {T: *open_hook, Ask: *ask_model, Run: [postgres 2.5, {operation: executeQuery, query: "=SELECT 1 FROM notes WHERE topic = '{{ $json.topic }}'"}]}}
dead-branch:
  - {name: a kind of event that is left alone, at most: note, nodes: {T: *hook, Kind: [switch 2, {dataType: string, value1: "={{ $json.body.event }}", rules: {rules: [{value2: made}, {value2: moved}, {value2: seen}]}}], A: *order, B: *put}, wiring: "T > Kind > A; Kind:1 > B"}
unreachable-step:
  - {name: a tool on the main path, fires: warning, step: Sum, nodes: {T: *hook, Ask: *ask_model, Sum: ai.toolCalculator}, wiring: "T > Ask; Sum > Ask"}
approval-without-deadline:
  - {name: a question back to whoever wrote, at most: note, nodes: {T: *bot, Ask: [telegram 1.2, {operation: sendAndWait, chatId: "={{ $json.message.chat.id }}", responseType: freeText}]}}
open-paid-endpoint:
  - {name: a bot whose agent has a tool that writes, fires: warning, says: read or change your data, nodes: {T: *bot, Agent: *bot_agent, Tool: [postgresTool 2.5, *insert_settings]}, wiring: "T > Agent; Tool =ai_tool> Agent"}
  - {name: a test of something copied beside the sender, fires: warning, nodes: {T: *bot, Get: *get, Tidy: [code 2, {jsCode: "return [{json: {who: $('T').first().json.message.from.id, closed: $json.closed}}]"}], Shut: *is_closed, Ask: *llm}, wiring: "T > Get > Tidy > Shut; Shut:1 > Ask"}
  - {name: a test of a program's word on the sender, nodes: {T: *bot, Tidy: [code 2, {jsCode: "return [{json: {closed: $json.message.from.id !== 7}}]"}], Shut: *is_closed, Ask: *llm}, wiring: "T > Tidy > Shut; Shut:1 > Ask"}
