_counts:
  - &by_position [merge 3, {mode: combine, combineBy: combineByPosition}]
  - &each_with_each [merge 3, {mode: combine, combineBy: combineAll}]
  - &first_mail [gmail 2.1, {sendTo: "={{ $json.email }}", message: "=Dear {{ $('Rows').first().json.name }}"}]
  - &first_code [code 2, {jsCode: "return [{json: {name: $input.first().json.name}}]"}]
  - &keep [filter, *has_id_test]
  - &feed [rssFeedRead 1.1, {url: "https://news.example.com/feed"}]
  - &post [slack 2.2, {select: channel, channelId: C01, text: "={{ $json.title }}"}]
  - &row_by_id {operation: executeQuery, query: "SELECT * FROM jobs WHERE id = $1", options: {queryReplacement: "={{ $json.id }}"}}
  - &is_refund {conditions: [{leftValue: "={{ $json.kind }}", rightValue: refund, operator: {type: string, operation: equals}}]}
  - &three_ways [switch 3, {rules: {values: [{outputKey: Order, conditions: {conditions: [{leftValue: "={{ $json.kind }}", rightValue: order, operator: &equals {type: string, operation: equals}}]}}, {outputKey: Return, conditions: {conditions: [{leftValue: "={{ $json.kind }}", rightValue: return, operator: *equals}]}}, {outputKey: Refund, conditions: *is_refund}]}}]

dead-branch:
  - {name: two sides of a test, fires: error, step: Join, nodes: {T: *hook, Big: *is_big, A: noOp, Join: *by_position, Mail: *mail}, wiring: "T > Big > A > Join > Mail; Big:1 > Join:1"}
  - {name: after a look-up by key, fires: error, nodes: {T: *hook, Find: [postgres 2.5, *row_by_id], Big: *is_big, Join: *by_position, Mail: *mail}, wiring: "T > Find > Big > Join > Mail; Big:1 > Join:1"}
  - {name: success and failure, fires: error, nodes: {T: *hook, Put: [httpRequest 4.2, *put_settings, *route], Join: *by_position, Mail: *mail}, wiring: "T > Put > Join > Mail; Put:1 > Join:1"}
  - {name: two triggers, fires: error, says: different triggers, nodes: {T: *hook, U: *daily, Join: *each_with_each, Mail: *mail}, wiring: "T > Join > Mail; U > Join:1"}
  - {name: an input that nothing feeds, fires: error, step: Join, nodes: {T: *hook, Lost: *order, Join: [merge 3, {mode: chooseBranch}], Mail: *mail}, wiring: "T > Join > Mail; Lost > Join:1"}
  - {name: one side of a comparison, fires: warning, says: counts as new, nodes: {T: *daily, Old: *rows, New: *get, Compare: compareDatasets 2.3, Keep: *insert}, wiring: "T > New > Compare > Keep; Old > Compare:1"}
  - {name: a named route, fires: warning, says: Refund, nodes: {T: *hook, Sort: *three_ways, Order: *order, Mail: *mail}, wiring: "T > Sort > Order; Sort:1 > Mail"}
  - {name: a route that says it does nothing, nodes: {T: *hook, Sort: [switch 3, {rules: {values: [{outputKey: Order, conditions: *is_refund}, {outputKey: Ignore, conditions: *is_refund}]}}], Order: *order}}
  - {name: version 2 hands on a lone input, nodes: {T: *hook, Big: *is_big, A: noOp, Join: [merge 2.1, {mode: combine, combinationMode: mergeByPosition}], Mail: *mail}, wiring: "T > Big > A > Join > Mail; Big:1 > Join:1"}
  - {name: appended, nodes: {T: *hook, Big: *is_big, Join: merge 3, Mail: *mail}, wiring: "T > Big > Join > Mail; Big:1 > Join:1"}
  - {name: a batch can go both ways, nodes: {T: *daily, Rows: *rows, Big: *is_big, Join: *each_with_each, Mail: *mail}, wiring: "T > Rows > Big > Join > Mail; Big:1 > Join:1"}
  - {name: a reply that may be a list, nodes: {T: *daily, Get: *get, Big: *is_big, Join: *by_position, Mail: *mail}, wiring: "T > Get > Big > Join > Mail; Big:1 > Join:1"}
  - {name: both branches run, nodes: {T: *hook, A: noOp, Join: *by_position, Mail: *mail}, wiring: "T > A > Join > Mail; T > Join:1"}
  - {name: an earlier test rules the route out, fires: warning, step: Fine, says: “Rough” has already, nodes: {T: *hook, Rough: &paid_plans [switch, {dataType: string, value1: "={{ $json.body.plan }}", rules: {rules: [{value2: "Gold", output: 0}, {value2: "Silver", output: 0}]}}], Fine: [switch, {dataType: string, value1: "={{ $json.body.plan }}", rules: {rules: [{value2: "Gold", output: 0}, {value2: " Silver", output: 1}]}}], Order: *order, Mail: *mail}, wiring: &sorted_twice "T > Rough > Fine > Order; Fine:1 > Mail"}
  - {name: the two tests agree, nodes: {T: *hook, Rough: *paid_plans, Fine: [switch, {dataType: string, value1: "={{ $json.body.plan }}", rules: {rules: [{value2: "Gold", output: 0}, {value2: "Silver", output: 1}]}}], Order: *order, Mail: *mail}, wiring: *sorted_twice}
  - {name: a value that is sent on to no route, fires: warning, says: no route there, nodes: {T: *hook, Rough: *paid_plans, Fine: [switch, {dataType: string, value1: "={{ $json.body.plan }}", rules: {rules: [{value2: "Gold", output: 0}]}}], Order: *order}}
  - {name: the same test on its own false side, fires: warning, step: Again, nodes: {T: *hook, Gold: &is_gold [if, {conditions: {string: [{value1: "={{ $json.body.plan }}", value2: Gold}]}}], Again: *is_gold, Order: *order, Mail: *mail}, wiring: "T > Gold > Order; Gold:1 > Again > Mail"}
  - {name: the same test of a new reply, nodes: {T: *hook, Gold: *is_gold, Get: *get, Again: *is_gold, Order: *order, Mail: *mail}, wiring: "T > Gold > Order; Gold:1 > Get > Again > Mail"}
  - {name: the same test where both sides meet, nodes: {T: *hook, Gold: *is_gold, Again: *is_gold, Mail: *mail}, wiring: "T > Gold > Again > Mail; Gold:1 > Again"}
  - {name: one condition on two routes, fires: warning, says: same condition, nodes: {T: *hook, Sort: [switch, {dataType: string, value1: "={{ $json.body.plan }}", rules: {rules: [{value2: "Gold", output: 0}, {value2: "Gold", output: 1}]}}], Order: *order, Mail: *mail}, wiring: "T > Sort > Order; Sort:1 > Mail"}
  - {name: after an earlier test whose sides met again, fires: error, step: Join, nodes: {T: *hook, Has: *has_id, Fill: noOp, Big: *is_big, A: noOp, Join: *by_position, Mail: *mail}, wiring: "T > Has > Big > A > Join > Mail; Has:1 > Fill > Big; Big:1 > Join:1"}
  - {name: a third input that nothing feeds, fires: error, says: all its inputs, nodes: {T: *hook, A: noOp, Join: [merge 3.2, {mode: combine, combineBy: combineByPosition, numberInputs: 3}], Mail: *mail}, wiring: "T > A > Join > Mail; T > Join:1"}
miswired-loop:
  - {name: swapped, fires: error, says: never runs, nodes: {T: *daily, Rows: *rows, Loop: *loop, Mail: *mail, Tell: *slack}, wiring: "T > Rows > Loop > Mail > Loop; Loop:1 > Tell"}
  - {name: done leads back, fires: error, says: never ends, nodes: {T: *daily, Rows: *rows, Loop: *loop, Mail: *mail, Tell: *slack}, wiring: "T > Rows > Loop > Tell > Loop; Loop:1 > Mail > Loop"}
  - {name: nested, fires: warning, step: Inner, nodes: {T: *daily, Rows: *rows, Loop: *loop, Split: splitOut, Inner: *loop, Mail: *mail}, wiring: "T > Rows > Loop; Loop:1 > Split > Inner > Loop; Inner:1 > Mail > Inner"}
  - {name: one for each page, fires: warning, nodes: {T: *daily, Get: *get, Split: splitOut, Loop: *loop, Mail: *mail, More: *has_id}, wiring: "T > Get > Split > Loop > More > Get; Loop:1 > Mail > Loop"}
  - {name: reset, nodes: {T: *daily, Rows: *rows, Loop: *loop, Split: splitOut, Inner: [splitInBatches 3, {options: {reset: "={{ $prevNode.name === 'Split' }}"}}], Mail: *mail}, wiring: "T > Rows > Loop; Loop:1 > Split > Inner > Loop; Inner:1 > Mail > Inner"}
  - {name: one after the other, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: *put, Next: *loop, Mail: *mail}, wiring: "T > Rows > Loop > Next; Loop:1 > Put > Loop; Next:1 > Mail > Next"}
  - {name: entered from two triggers, nodes: {T: *daily, U: *hook, Rows: *rows, Split: splitOut, Loop: *loop, Mail: *mail}, wiring: "T > Rows > Loop; U > Split > Loop; Loop:1 > Mail > Loop"}
first-item-only:
  - {name: beside the item's own values, fires: warning, nodes: {T: *daily, Rows: *sheet_rows, Mail: *first_mail}}
  - {name: a program, fires: warning, says: The rest are lost, nodes: {T: *daily, Rows: *rows, Shape: *first_code, Mail: *mail}}
  - {name: one empty item for all the new ones, fires: warning, step: Find, nodes: {T: *hook, Rows: splitOut, Find: [postgres 2.5, *row_by_id, {alwaysOutputData: true}], Known: *has_id, Add: [postgres 2.5, {operation: insert, table: jobs}]}, wiring: "T > Rows > Find > Known; Known:1 > Add"}
  - {name: perhaps a sheet of settings, fires: note, nodes: {T: *daily, Rows: *sheet_rows, Shape: *first_code, Mail: *mail}}
  - {name: a search of which only the first row is ever read, fires: note, nodes: {T: *daily, Rows: *rows, Put: *get, Mail: *first_mail}}
  - {name: a program over whatever came in, nodes: {T: *hook, Rows: [code 2, {jsCode: "let a = []; if (Array.isArray($input.all())) a = $input.all(); else a = [$input.item]; return a.map(i => ({json: i.json.body}))"}], Shape: *first_code, Mail: *mail}}
  - {name: one event, nodes: {Rows: *hook, Mail: *first_mail}}
  - {name: the first of something else, nodes: {Rows: *hook, Lines: splitOut, Mail: *first_mail}}
  - {name: sorted, nodes: {T: *daily, Rows: *rows, Order: sort, Shape: *first_code, Mail: *mail}}
  - {name: one at a time, nodes: {T: *daily, Rows: *rows, Loop: *loop, Shape: *first_code, Mail: *mail}, wiring: "T > Rows > Loop; Loop:1 > Shape > Mail > Loop"}
  - {name: it reads the rest too, nodes: {T: *daily, Rows: *rows, Shape: [code 2, {jsCode: "return [{json: {a: $input.first().json.name, b: $input.all().map(i => i.json.id)}}]"}], Mail: *mail}}
  - {name: a look-up that is the same for all, nodes: {T: *daily, Rows: *rows, Skip: [redis, {operation: get, key: skip}], Put: [httpRequest 4.2, {method: PUT, url: "=https://a.example.com/{{ $('Rows').item.json.id }}/{{ $('Skip').first().json.propertyName }}"}]}}
  - {name: one item to start a job once, nodes: {T: *daily, Rows: *rows, One: [code 2, {jsCode: "return [$input.first()]"}], Start: [httpRequest 4.2, {method: POST, url: "https://a.example.com/agents/launch"}]}}
  - {name: all that a poll found, fires: warning, nodes: {T: googleSheetsTrigger, Run: [code 2, {jsCode: "return [{json: {email: $input.first().json.email}}]"}], Mail: *mail}}
  - {name: once for a poll, fires: warning, nodes: {T: googleSheetsTrigger, Mail: [gmail 2.1, *mail_settings, {executeOnce: true}]}}
  - {name: a list on one of a program's ways, fires: warning, nodes: {T: *hook, Make: [code 2, {jsCode: "if (!$json.body.ok) return [{json: {}}]; return $json.body.people.map(p => ({json: {email: p.email}}))"}], Run: [code 2, {jsCode: "return [{json: {email: $input.first().json.email}}]"}], Mail: *mail}}
  - {name: a limit of one before a loop, fires: warning, step: One, nodes: {T: *daily, Rows: *rows, One: limit, Loop: *loop, Mail: *mail}, wiring: 'T > Rows > One > Loop; Loop:1 > Mail > Loop'}
  - {name: a queue that moves on, nodes: {T: *daily, Rows: *sheet_rows, One: limit, Loop: *loop, Done: *sheet_done}, wiring: 'T > Rows > One > Loop; Loop:1 > Done > Loop'}
  - {name: after a comparison, fires: warning, nodes: {T: *daily, Rows: *rows, Sheet: *sheet_rows, Compare: compareDatasets 2.3, Pick: &first_id [code 2, {jsCode: "return [{json: {id: $input.first().json.id}}]"}], Put: *put}, wiring: "T > Rows > Compare > Pick > Put; T > Sheet > Compare:1"}
  - {name: on a route that is never taken, nodes: {T: *daily, Rows: *rows, Always: [if, {conditions: {string: [{value1: a, value2: a}]}}], Pick: *first_id, Put: *put}, wiring: "T > Rows > Always; Always:1 > Pick > Put"}
  - {name: all the items of a step in a loop, fires: warning, says: the last round, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: *put, Sum: [code 2, {jsCode: "return [{json: {count: $('Put').all().length}}]"}]}, wiring: "T > Rows > Loop:1 > Put > Loop; Loop > Sum"}
  - {name: the items of a certain round, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: *put, Sum: [code 2, {jsCode: "return [{json: {count: $('Put').all(0, 2).length}}]"}]}, wiring: "T > Rows > Loop:1 > Put > Loop; Loop > Sum"}
  - {name: what the loop hands on, nodes: {T: *daily, Rows: *rows, Loop: *loop, Put: *put, Sum: [code 2, {jsCode: "return [{json: {count: $input.all().length}}]"}]}, wiring: "T > Rows > Loop:1 > Put > Loop; Loop > Sum"}
  - {name: the first of a known list, fires: warning, nodes: {T: *daily, Cards: [httpRequest 4.2, {url: "https://api.trello.com/1/boards/b1/cards"}], Map: [code 2, {jsCode: "return [{json: {id: $json.id}}]"}], Put: *put}}
  - {name: a known list cut down to one, nodes: {T: *daily, Cards: [httpRequest 4.2, {url: "https://api.trello.com/1/boards/b1/cards?limit=1"}], Map: [code 2, {jsCode: "return [{json: {id: $json.id}}]"}], Put: *put}}
mismatched-join:
  - {name: one side filtered, fires: warning, says: Keep, nodes: {T: *daily, Rows: *sheet_rows, Keep: *keep, Get: *get, Join: *by_position, Mail: *mail}, wiring: "T > Rows > Join > Mail; Rows > Keep > Get > Join:1"}
  - {name: two tables, fires: warning, nodes: {T: *daily, Rows: *rows, Other: *sheet_rows, Join: *by_position, Mail: *mail}, wiring: "T > Rows > Join > Mail; T > Other > Join:1"}
  - {name: one and many, fires: warning, says: only the first, nodes: {T: *hook, Lines: splitOut, Join: *by_position, Mail: *mail}, wiring: "T > Lines > Join > Mail; T > Join:1"}
  - {name: a list with itself, fires: warning, says: a hundred, nodes: {T: *daily, Rows: *rows, Put: *put, Join: *each_with_each, Mail: *mail}, wiring: "T > Rows > Join > Mail; Rows > Put > Join:1"}
  - {name: a caller's batch with itself, fires: note, nodes: {T: *called, Put: *put, Join: *each_with_each, Mail: *mail}, wiring: "T > Join > Mail; T > Put > Join:1"}
  - {name: filtered before the fork, nodes: {T: *daily, Rows: *rows, Keep: *keep, Get: *get, Join: *by_position, Mail: *mail}, wiring: "T > Rows > Keep > Join > Mail; Keep > Get > Join:1"}
  - {name: one for each, nodes: {T: *hook, Lines: splitOut, Join: *each_with_each, Mail: *mail}, wiring: "T > Lines > Join > Mail; T > Join:1"}
list-read-per-item:
  - {name: a sheet after rows, fires: warning, step: People, nodes: {T: *daily, Rows: *rows, People: *sheet_rows, Mail: *mail}}
  - {name: gathered afterwards, fires: note, nodes: {T: *daily, Rows: *rows, People: *sheet_rows, Sum: aggregate, Mail: *mail}}
  - {name: once, nodes: {T: *daily, Rows: *rows, People: [googleSheets 4.5, {documentId: doc, sheetName: Jobs}, {executeOnce: true}], Mail: *mail}}
  - {name: by the item, nodes: {T: *daily, Rows: *rows, Find: [postgres 2.5, *row_by_id], Mail: *mail}}
  - {name: after one event, nodes: {T: *hook, People: *sheet_rows, Mail: *mail}}
  - {name: after a filter for one name, nodes: {T: *daily, Rows: *rows, One: [filter, {conditions: {string: [{value1: "={{ $json.name }}", value2: Backups}]}}], People: *sheet_rows, Mail: *mail}}
  - {name: after a filter for a state, fires: warning, nodes: {T: *daily, Rows: *rows, Some: [filter, {conditions: {string: [{value1: "={{ $json.state }}", value2: open}]}}], People: *sheet_rows, Mail: *mail}}
repeated-post:
  - {name: a feed, fires: warning, step: Post, nodes: {T: *daily, Feed: *feed, Post: *post}}
  - {name: seen before, nodes: {T: *daily, Feed: *feed, Once: *dedupe, Post: *post}}
  - {name: by the time, nodes: {T: *daily, Feed: *feed, Fresh: [filter, {conditions: {dateTime: [{value1: "={{ $json.pubDate }}", value2: "={{ $now.minus({days: 1}) }}"}]}}], Post: *post}}
  - {name: only the last day's, nodes: {T: *daily, Feed: [rssFeedRead 1.1, {url: "https://news.example.com/feed?q=when:1d"}], Post: *post}}
  - {name: a list of people, nodes: {T: *daily, Rows: *rows, Mail: *mail}}
  - {name: a whole table and an unread mark, fires: warning, says: marked as done, nodes: {T: *daily, Rows: *sheet_rows, Mail: *mail, Done: *sheet_done}}
  - {name: only the open rows, nodes: {T: *daily, Rows: [googleSheets 4.5, {documentId: doc, sheetName: Jobs, filtersUI: {values: [{lookupColumn: status}]}}], Mail: [gmail 2.1, *mail_settings, *route], Done: *sheet_done}}
  - {name: the rows are tested, nodes: {T: *daily, Rows: *sheet_rows, Open: *is_one, Mail: [gmail 2.1, *mail_settings, *route], Done: *sheet_done}}
  - {name: all sent before any is marked, fires: warning, says: none is marked, nodes: {T: *daily, Rows: &due_rows [googleSheets 4.5, {documentId: doc, sheetName: Jobs}], Due: *is_big, Mail: *mail, Done: *sheet_done}}
  - {name: marked one by one, nodes: {T: *daily, Rows: *due_rows, Due: *is_big, Loop: *loop, Mail: *mail, Done: *sheet_done}, wiring: 'T > Rows > Due > Loop; Loop:1 > Mail > Done > Loop'}
  - {name: a time stamp remembers nothing, fires: warning, nodes: {T: *daily, Feed: [rssFeedRead 1.1, {url: "https://news.example.com/feed"}], Stamp: [code 2, {jsCode: "return items.map(i => ({json: {email: i.json.author, name: i.json.title, at: new Date()}}))"}], Mail: *mail}}

empty-lookup-ends-run:
  - {name: a read before one that always gives an item, fires: warning, says: sums up, nodes: {T: *daily, Sales: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS n FROM orders"}], Stock: [postgres 2.5, {operation: executeQuery, query: "SELECT count(*) AS n FROM parts"}], Late: [postgres 2.5, {operation: executeQuery, query: "SELECT id FROM orders WHERE late"}], Extra: [postgres 2.5, {operation: select, table: notes}, {alwaysOutputData: true}], Sum: [code 2, {jsCode: "return [{json: {a: $('Sales').first().json.n, b: $('Stock').first().json.n, c: $input.all()}}]"}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.a }}"}]}}
