_wiring:
  - &figures [gmail 2.1, {sendTo: owner@example.com, message: "={{ $json.a }} and {{ $json.b }}"}]
  - &find_settings {operation: select, table: accounts, where: {values: [{column: email, value: "={{ $json.email }}"}]}}
  - &find [postgres 2.5, *find_settings]
  - &combine [merge 3, {mode: combine, combineBy: combineByPosition}]

branches-run-step-twice:
  - {name: two feeds in one digest, fires: warning, nodes: {T: *daily, A: rssFeedRead, B: rssFeedRead, Sum: [code 2, {jsCode: "return [{json: {a: items.length}}]"}], Mail: *mail}, wiring: T > A > Sum > Mail; T > B > Sum}
  - {name: two unrelated tests, fires: warning, nodes: {T: *hook, Big: *is_big, Known: *has_id, Mail: *fixed_mail}, wiring: T > Big > Mail; T > Known > Mail}
  - {name: two tests of one field, nodes: {T: *hook, Big: *is_big, Small: *is_big, Mail: *fixed_mail}, wiring: "T > Big > Mail; T > Small; Small:1 > Mail"}
  - {name: a row for each writer, nodes: {T: *hook, A: *llm, B: *llm, Save: [postgres 2.5, {operation: insert, table: drafts, columns: {value: {text: "={{ $json.text }}"}}}]}, wiring: T > A > Save; T > B > Save}
  - {name: two sources, fires: warning, nodes: {T: *daily, A: *get, B: *get, Mail: *figures}, wiring: T > A > Mail; T > B > Mail}
  - {name: a step before the write, fires: error, nodes: {T: *hook, A: *put, B: *slack, Next: noOp, Pay: [stripe, {resource: charge, operation: create, customerId: "={{ $('T').item.json.id }}"}]}, wiring: T > A > Next > Pay; T > B > Next}
  - {name: a short cut, fires: warning, nodes: {T: *daily, A: *get, Mail: *fixed_mail}, wiring: T > A > Mail; T > Mail}
  - {name: running once does not help, fires: warning, nodes: {T: *daily, A: *get, B: *get, Mail: [gmail 2.1, *fixed_mail_settings, {executeOnce: true}]}, wiring: T > A > Mail; T > B > Mail}
  - {name: two lists counted in one message, fires: warning, nodes: {T: *daily, A: *rows, B: *sheet_rows, Sum: aggregate, Mail: *figures}, wiring: T > A > Sum > Mail; T > B > Sum}
  - {name: two one-row queries, fires: warning, nodes: {T: *hook, A: *find, B: [airtable 2.1, {operation: search, filterByFormula: "={{ $json.id }}"}], Mail: [gmail 2.1, {sendTo: "={{ $('T').item.json.email }}", message: "={{ $json.a }} {{ $json.b }}"}]}, wiring: T > A > Mail; T > B > Mail}
  - {name: a join that appends, fires: warning, nodes: {T: *daily, A: *get, B: *get, Join: merge 3, Mail: *fixed_mail}, wiring: "T > A > Join > Mail; T > B > Join:1"}
  - {name: two programs, fires: warning, nodes: {T: *daily, A: code 2, B: code 2, Mail: *figures}, wiring: T > A > Mail; T > B > Mail}
  - {name: combined, nodes: {T: *daily, A: *get, B: *get, Join: *combine, Mail: *figures}, wiring: "T > A > Join > Mail; T > B > Join:1"}
  - {name: appended and gathered, nodes: {T: *daily, A: *get, B: *get, Join: merge 3, Sum: aggregate, Mail: *figures}, wiring: "T > A > Join > Sum > Mail; T > B > Join:1"}
  - {name: two sides of a test, nodes: {T: *daily, Big: *is_big, A: *get, Mail: *figures}, wiring: "T > Big > A > Mail; Big:1 > Mail"}
  - {name: two feeds, nodes: {T: *daily, A: rssFeedRead, B: rssFeedRead, Mail: *figures}, wiring: T > A > Mail; T > B > Mail}
  - {name: two triggers, nodes: {T: *daily, U: *hook, Mail: *figures}, wiring: T > Mail; U > Mail}
  - {name: the join fails before the write, nodes: {T: *hook, A: *get, B: *get, Both: [code 2, {jsCode: "return [{json: {a: $('A').first().json, b: $('B').first().json}}]"}], Order: *order}, wiring: T > A > Both > Order; T > B > Both}
send-per-item:
  - {name: two messages after one list, fires: warning, step: Tell, nodes: {T: *daily, Rows: *rows, Tell: *slack, Mail: *fixed_mail}}
  - {name: a look-up by the first item's key, nodes: {T: *hook, Find: [supabase, {operation: get, tableId: users, filters: {conditions: [{keyName: phone, keyValue: "={{ $('T').first().json.phone }}"}]}}], Known: *has_id, Tell: *slack}}
  - {name: a list on only some paths, nodes: {T: *hook, Shape: [code 2, {jsCode: "const a = $json.body; if (Array.isArray(a)) return a.map(x => ({json: x})); return [{json: a}]"}], Tell: *slack}}
  - {name: a program over one event, nodes: {T: *hook, Shape: [code 2, {jsCode: "return $('T').all().map(i => ({json: i.json.body}))"}], Tell: *slack}}
  - {name: rows, fires: warning, nodes: {T: *daily, Rows: *sheet_rows, Tell: *slack}}
  - {name: a split payload, fires: warning, nodes: {T: *hook, Lines: splitOut, Put: *put, Mail: [gmail 2.1, {sendTo: "={{ $('T').item.json.email }}", message: Thanks}]}}
  - {name: after a loop, fires: warning, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: *put, Tell: *slack}, wiring: "T > Rows > Loop > Tell; Loop:1 > Put > Loop"}
  - {name: inside a loop, fires: warning, says: out of the loop, nodes: {T: *daily, Rows: *rows, Loop: *loop, Tell: [slack 2.2, *slack_settings, {executeOnce: true}]}, wiring: "T > Rows > Loop; Loop:1 > Tell > Loop"}
  - {name: a total set on every item, fires: warning, nodes: {T: *daily, Rows: *rows, Sum: [set 3.4, {assignments: {assignments: [{name: n, value: "={{ $input.all().length }}"}]}}], Tell: [slack 2.2, {channelId: C01, text: "={{ $json.n }} open"}]}}
  - {name: an order's lines, fires: warning, nodes: {T: *hook, Lines: [postgres 2.5, {operation: executeQuery, query: "SELECT * FROM lines WHERE order_id = $1", options: {queryReplacement: "={{ $json.order }}"}}], Put: *put, Tell: *slack}}
  - {name: a list from an API, fires: warning, nodes: {T: *daily, Get: *get, Tell: [slack 2.2, {channelId: C01, text: "={{ $input.all().length }} open"}]}}
  - {name: each item's own text, nodes: {T: *daily, Rows: *rows, Mail: *mail}}
  - {name: gathered, nodes: {T: *daily, Rows: *rows, Sum: summarize, Tell: *slack}}
  - {name: once, nodes: {T: *daily, Rows: *rows, Tell: [slack 2.2, *slack_settings, {executeOnce: true}]}}
  - {name: limited, nodes: {T: *daily, Rows: *rows, One: limit, Tell: *slack}}
  - {name: code, nodes: {T: *daily, Rows: *rows, Sum: [code 2, {jsCode: "return [{json: {}}]"}], Tell: *slack}}
  - {name: one row, nodes: {T: *daily, Row: [postgres 2.5, {operation: select, table: jobs, limit: 1}], Tell: *slack}}
  - {name: a look-up by id, nodes: {T: *hook, Find: *find, Known: *has_id, Tell: *slack}}
empty-lookup-ends-run:
  - {name: the other side, fires: warning, nodes: {T: *hook, Find: *find, Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: a count of items, fires: warning, nodes: {T: *daily, Find: *sheet_rows, None: [if, {conditions: {number: [{value1: "={{ $input.all().length }}", operation: equal}]}}], Tell: *slack}}
  - {name: an empty object, fires: warning, nodes: {T: *hook, Find: [airtable 2.1, {operation: search}], None: [if 2, {conditions: {conditions: [{leftValue: "={{ $json }}", operator: {type: object, operation: empty}}]}}], Add: *insert}}
  - {name: no keys, fires: warning, nodes: {T: *hook, Find: *find, None: [if, {conditions: {boolean: [{value1: "={{ Object.keys($json).length === 0 }}", value2: true}]}}], Add: *insert}}
  - {name: through a transform, fires: warning, nodes: {T: *hook, Find: [hubspot 2.2, {operation: search}], Shape: noOp, Known: *has_id, Add: *insert}, wiring: "T > Find > Shape > Known; Known:1 > Add"}
  - {name: gathered first, fires: warning, nodes: {T: *daily, Find: *rows, All: aggregate, None: [if, {conditions: {number: [{value1: "={{ $json.data.length }}", operation: equal}]}}], Tell: *slack}}
  - {name: the miss route reads the lost item, fires: warning, nodes: {T: *hook, Find: *find, Known: [if, {conditions: {string: [{value1: "={{ $json.email }}", operation: isNotEmpty}]}}], Mail: *mail}, wiring: "T > Find > Known; Known:1 > Mail"}
  - {name: always an item, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: a count, nodes: {T: *hook, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS id FROM accounts"}], Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: no route for a miss, nodes: {T: *hook, Find: *find, Known: *has_id, Tell: *slack}}
  - {name: a test of each row, nodes: {T: *daily, Find: *sheet_rows, New: [if, {conditions: {string: [{value1: "={{ $json.status }}", operation: isEmpty}]}}], Mail: *mail}}
  - {name: an old MySQL query that reports its success, nodes: {T: *hook, Find: [mySql 2.1, &mysql_find {operation: executeQuery, query: "SELECT id FROM orders WHERE id = {{ $json.body.id }}"}], Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: a MySQL query that hands on its details, nodes: {T: *hook, Find: [mySql 2.4, {<<: *mysql_find, options: {detailedOutput: true}}], Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: a newer MySQL query, fires: warning, nodes: {T: *hook, Find: [mySql 2.4, *mysql_find], Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: an old sheet look-up that goes on, nodes: {T: *hook, Find: [googleSheets 1, {operation: lookup, sheetId: doc, lookupColumn: id, lookupValue: "={{ $json.body.id }}", options: {continue: true}}], Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: an old sheet look-up that does not, fires: warning, nodes: {T: *hook, Find: [googleSheets 1, {operation: lookup, sheetId: doc, lookupColumn: id, lookupValue: "={{ $json.body.id }}", options: {continue: false}}], Known: *has_id, Add: *insert}, wiring: "T > Find > Known; Known:1 > Add"}
  - {name: a test that always holds, nodes: {T: *daily, Rows: *rows, Any: [if, {conditions: {string: [{value1: "={{ $input.all().length }})", operation: isNotEmpty}]}}], Mail: *mail}}
loop-dead-end:
  - {name: one item a run, nodes: {T: shopifyTrigger, Shape: noOp, Loop: *loop, Big: *is_big, Mail: *mail}, wiring: "T > Shape > Loop; Loop:1 > Big > Mail > Loop"}
  - {name: a reply that the loop shows to be a list, fires: warning, nodes: {T: *daily, Ask: *order, Loop: *loop, Big: *is_big, Mail: *mail}, wiring: "T > Ask > Loop; Loop:1 > Big > Mail > Loop"}
  - {name: swapped outputs are said once, nodes: {T: *daily, All: *rows, Loop: *loop, Mail: *mail, Tell: *slack}, wiring: "T > All > Loop > Mail > Loop; Loop:1 > Tell"}
  - {name: a route that ends in a notice, fires: warning, step: Big, nodes: {T: *daily, All: *rows, Loop: *loop, Big: *is_big, Mail: *mail, Tell: *slack}, wiring: "T > All > Loop; Loop:1 > Big > Mail > Loop; Big:1 > Tell"}
  - {name: a filter, fires: warning, nodes: {T: *daily, All: *rows, Loop: *loop, Keep: [filter, *has_id_test], Mail: *mail}, wiring: "T > All > Loop; Loop:1 > Keep > Mail > Loop"}
  - {name: an error route, fires: warning, step: Put, nodes: {T: *daily, All: *rows, Loop: *loop, Put: [httpRequest 4.2, *put_settings, *route], Keep: *insert}, wiring: "T > All > Loop; Loop:1 > Put > Loop; Put:1 > Keep"}
  - {name: a look-up, fires: warning, nodes: {T: *daily, All: *rows, Loop: *loop, Find: *find, Mail: *mail}, wiring: "T > All > Loop; Loop:1 > Find > Mail > Loop"}
  - {name: a switch with no fallback, fires: warning, nodes: {T: *daily, All: *rows, Loop: *loop, By: [switch 2, {dataType: string, value1: "={{ $json.kind }}", rules: {rules: [{value2: a}]}}], Mail: *mail}, wiring: "T > All > Loop; Loop:1 > By > Mail > Loop"}
  - {name: never wired back, fires: warning, step: Loop, nodes: {T: *daily, All: *rows, Loop: *loop, Mail: *mail}, wiring: "T > All > Loop; Loop:1 > Mail"}
  - {name: only known items return, fires: warning, step: Known, nodes: {T: *daily, All: *rows, Loop: *loop, Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Known: *has_id, Add: *insert}, wiring: "T > All > Loop; Loop:1 > Find > Known > Loop; Known:1 > Add"}
  - {name: both routes return, nodes: {T: *daily, All: *rows, Loop: *loop, Big: *is_big, Mail: *mail, Join: merge 3}, wiring: "T > All > Loop; Loop:1 > Big > Mail > Join > Loop; Big:1 > Join:1"}
  - {name: a side branch, nodes: {T: *daily, All: *rows, Loop: *loop, Big: *is_big, Mail: *mail, Pause: *pause}, wiring: "T > All > Loop; Loop:1 > Big > Mail; Loop:1 > Pause > Loop"}
  - {name: filtered before, nodes: {T: *daily, Keep: [filter, *has_id_test], Loop: *loop, Mail: *mail}, wiring: "T > Keep > Loop; Loop:1 > Mail > Loop"}
  - {name: fails on purpose, nodes: {T: *daily, All: *rows, Loop: *loop, Big: *is_big, Stop: stopAndError}, wiring: "T > All > Loop; Loop:1 > Big > Loop; Big:1 > Stop"}

unanswered-caller:
  - {name: a route with no reply, fires: warning, step: Big, says: “false” route, nodes: {T: *hook_by_step, Big: *is_big, Get: *get, Reply: &result respondToWebhook 1.1, Other: *get}, wiring: "T > Big > Get > Reply; Big:1 > Other"}
  - {name: an unwired error route, fires: warning, step: Get, says: it fails, nodes: {T: *hook_by_step, Get: [httpRequest 4.2, {url: "https://till.example.com/v1/totals"}, *route], Reply: *result}}
  - {name: a look-up with no match, fires: note, says: empty item, nodes: {T: *hook_by_step, Find: [postgres 2.5, {operation: select, table: people, where: {values: [{value: "={{ $json.body.id }}"}]}}], Reply: *result}}
  - {name: a case that is not listed, fires: note, nodes: {T: *hook_by_step, Kind: [switch 2, {dataType: string, value1: "={{ $json.body.kind }}", rules: {rules: [{operation: contains, value2: pdf}]}}], Reply: *result}}
  - {name: a class that a model does not find, fires: warning, nodes: {T: *hook_by_step, Kind: [ai.textClassifier, {categories: {categories: [{category: Sales}]}}], Reply: *result}}
  - {name: a class for the rest, nodes: {T: *hook_by_step, Kind: [ai.textClassifier, {categories: {categories: [{category: Sales}]}, options: {fallback: other}}], Reply: *result}, wiring: "T > Kind > Reply; Kind:1 > Reply"}
  - {name: a confirmation of work, fires: note, nodes: {T: *hook_by_step, Big: *is_big, Add: *insert, Reply: *ok}}
  - {name: a bare receipt, nodes: {T: *hook_by_step, Big: *is_big, Reply: *ok}}
  - {name: both routes reply, nodes: {T: *hook_by_step, Big: *is_big, Reply: *result, Refuse: *ok}, wiring: "T > Big > Reply; Big:1 > Refuse"}
  - {name: answered on a branch beside it, nodes: {T: *hook_by_step, Receipt: *ok, Big: *is_big, Reply: *result}, wiring: T > Receipt; T > Big > Reply}
  - {name: one route fails the run, nodes: {T: *hook_by_step, Big: *is_big, Reply: *result, Stop: stopAndError}, wiring: "T > Big > Reply; Big:1 > Stop"}
  - {name: work that a miss leaves out, fires: note, nodes: {T: *hook_by_step, Find: [postgres 2.5, {operation: select, table: people, where: {values: [{value: "={{ $json.body.id }}"}]}}], Put: *put, Reply: *result}}

constant-condition:
  - {name: a count of what is never empty, fires: warning, step: Any, nodes: {T: *hook, Find: [postgres 2.5, {operation: select, table: jobs}, {alwaysOutputData: true}], Any: [if, {conditions: {number: [{value1: "={{ $input.all().length }}", operation: larger}]}}], Mail: *fixed_mail}}
  - {name: a test of the row of what is never empty, nodes: {T: *hook, Find: [postgres 2.5, {operation: select, table: jobs}, {alwaysOutputData: true}], Any: *has_id, Mail: *fixed_mail}}
  - {name: an object in place of a value, nodes: {T: *hook, Both: [if 2.2, {conditions: {conditions: [{operator: {type: object, operation: equals}, leftValue: "={{ $json.body.a }}", rightValue: {}}, {operator: {type: string, operation: notEmpty}, leftValue: "={{ $json.body.b }}"}]}}], Mail: *fixed_mail}}
  - {name: a comparison that is asked to exist, fires: warning, nodes: {T: *hook, Flag: [if 2.2, {conditions: {options: {typeValidation: loose}, conditions: [{operator: {type: string, operation: exists, singleValue: true}, leftValue: "={{ $json.body.review === true }}"}]}}], Mail: *fixed_mail}}
