_data:
  - &details [set 3.4, {assignments: {assignments: [{name: email, value: "={{ $json.body.email }}"}]}}]
  - &open_form [formTrigger 2.2, {formFields: {values: [{fieldLabel: Name}, {fieldLabel: Message}]}}]
  - &public_chat [ai.chatTrigger 1.1, {public: true}]
  - &asked_agent [ai.agent 2, {promptType: define, text: "={{ $json.body.message }}"}]
  - &mail_of_details [gmail 2.1, {sendTo: "={{ $('Details').item.json.email }}"}]
  - &find_settings {operation: select, table: people, where: {values: [{value: "={{ $json.body.id }}"}]}}
  - &parser [ai.outputParserStructured 1.2, {jsonSchemaExample: '{"title": "A title"}'}]
  - &parsed_agent [ai.agent 2, {promptType: define, text: Write, hasOutputParser: true}]

dangling-reference:
  - {name: renamed, fires: error, step: Mail, says: It may mean “Detail”, nodes: {T: *hook, Detail: *details, Mail: *mail_of_details}}
  - {name: a fallback does not help, fires: error, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: "={{ $('Gone').item.json.email || 'a@example.com' }}"}]}}
  - {name: it runs later, fires: error, says: has not run by then, nodes: {T: *hook, Mail: *mail_of_details, Details: *details}}
  - {name: the other route, fires: error, says: the other way at “Big”, nodes: {T: *hook, Big: *is_big, Details: *details, Mail: *mail_of_details}, wiring: "T > Big > Details > Mail; Big:1 > Mail"}
  - {name: another trigger, fires: error, says: when “Daily” starts, nodes: {T: *hook, Daily: *daily, Details: *details, Mail: *mail_of_details}, wiring: T > Details > Mail; Daily > Mail}
  - {name: a branch beside it, fires: error, says: Join the two, nodes: {T: *hook, Details: *details, Mail: *mail_of_details}, wiring: T > Details; T > Mail}
  - {name: in code, fires: error, nodes: {T: *hook, Run: [code 2, {jsCode: "return $('Gone').all()"}]}}
  - {name: before it, nodes: {T: *hook, Details: *details, Get: *get, Mail: *mail_of_details}}
  - {name: asked first, nodes: {T: *hook, Big: *is_big, Details: *details, Mail: [gmail 2.1, {sendTo: "={{ $('Details').isExecuted ? $('Details').item.json.email : 'a@example.com' }}"}]}, wiring: "T > Big > Details > Mail; Big:1 > Mail"}
  - {name: the same test again, nodes: {T: *hook, Big: *is_big, Details: *details, Again: *is_big, Mail: *mail_of_details}, wiring: "T > Big > Details > Again > Mail; Big:1 > Again"}
  - {name: only a test button misses it, nodes: {T: *hook, Test: manualTrigger, Details: *details, Mail: *mail_of_details}, wiring: T > Details > Mail; Test > Mail}
  - {name: caught but never there, fires: warning, says: always fails, nodes: {T: *hook, Run: [code 2, {jsCode: "try { return $('Gone').all() } catch { return [] }"}]}}
  - {name: caught in a handler of the failed run, fires: warning, says: always fails, nodes: {T: *hook, Work: noOp, Failed: errorTrigger, Run: [code 2, {jsCode: "try { return $('Work').all() } catch { return [] }"}], Tell: *slack}, wiring: "T > Work; Failed > Run > Tell"}
  - {name: caught with another to try, nodes: {T: *hook, Run: [code 2, {jsCode: "try { return $('Gone').all() } catch { try { return $('T').all() } catch { return [] } }"}]}}
  - {name: gathered since, fires: warning, says: made into one, nodes: {T: *daily, Rows: *rows, All: aggregate, Tell: [slack 2.2, {text: "={{ $('Rows').item.json.id }}"}]}}
  - {name: from before the list, nodes: {T: *hook, Rows: *rows, All: aggregate, Tell: [slack 2.2, {text: "={{ $('T').item.json.body.id }}"}]}}
  - {name: a later step's settings, nodes: {T: *hook, Tell: [slack 2.2, {text: "={{ $node.Later.parameter.text }}"}], Later: *slack}}
  - {name: a list built anew, fires: warning, says: not linked, nodes: {T: *daily, Rows: *rows, Run: [code 2, {jsCode: "const out = []; for (const row of items) for (const tag of row.json.tags) out.push({json: {tag}}); return out"}], Tell: &of_row [slack 2.2, {text: "={{ $('Rows').item.json.id }}"}]}}
  - {name: a list with its links, nodes: {T: *daily, Rows: *rows, Run: [code 2, {jsCode: "const out = []; for (const row of items) for (const tag of row.json.tags) out.push({json: {tag}, pairedItem: row.pairedItem}); return out"}], Tell: *of_row}}
  - {name: in a catch that never runs, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ (() => { try { return $('T').last().json.a } catch (e) { return $('Old').item.json.a } })() }}"}]}}
  - {name: in a catch that does run, fires: error, nodes: {T: *hook, Tell: [slack 2.2, {<<: *slack_settings, text: "={{ (() => { try { return $('Gone').last().json.a } catch (e) { return $('Old').item.json.a } })() }}"}]}}
  - {name: a program on the other route, fires: warning, nodes: {T: *hook, Big: *is_big, Details: *details, Run: [code 2, {jsCode: "const d = $('Details').first(); return [d]"}]}, wiring: "T > Big > Details > Run; Big:1 > Run"}
  - {name: a program's second choice, nodes: {T: *hook, Big: *is_big, Details: *details, Run: [code 2, {jsCode: "return [{json: $json.body || $('Details').first().json}]"}]}, wiring: "T > Big > Details > Run; Big:1 > Run"}
  - {name: a program that leaves first, nodes: {T: *hook, Big: *is_big, Details: *details, Run: [code 2, {jsCode: "if ($json.body) return []; return $('Details').all()"}]}, wiring: "T > Big > Details > Run; Big:1 > Run"}
  - {name: a program on an earlier branch, fires: warning, nodes: {T: *hook, Run: [code 2, {jsCode: "return $('Details').all()"}], Details: *details}, wiring: T > Run; T > Details}
  - {name: in a part of the code that may not run, fires: warning, says: if its code comes to that line, nodes: {T: *hook, Run: [code 2, {jsCode: "if ($json.body) return $('Gone').all(); return []"}]}}
  - {name: a second branch that has not arrived, fires: warning, says: second branch, nodes: {T: *daily, A: *get, B: *get, Sum: &sum_both [code 2, {jsCode: "return [{json: {a: $('A').first().json, b: $('B').first().json}}]"}]}, wiring: "T > A > Sum; T > B > Sum"}
  - {name: both branches are merged first, nodes: {T: *daily, A: *get, B: *get, Join: merge 3, Sum: *sum_both}, wiring: "T > A > Join > Sum; T > B > Join:1"}
  - {name: a second choice after a step that has run, fires: note, nodes: {T: *daily, Pick: [code 2, {jsCode: "let row; try { row = $('T').first().json } catch (e) { row = $('Old').first().json } return [{json: row}]"}]}}
  - {name: two branches of one route, fires: warning, says: second branch, nodes: {T: *hook, Big: *is_big, A: *get, B: *get, Both: [code 2, {jsCode: "return [{json: {a: $('A').first().json, b: $('B').first().json}}]"}]}, wiring: T > Big > A > Both; Big > B > Both}

missing-field:
  - {name: outside the body, fires: error, step: Mail, says: “email”, nodes: {T: *hook, Mail: *mail}}
  - {name: a simplified mail, fires: warning, nodes: {T: gmailTrigger, Tell: [slack 2.2, {text: "={{ $json.text }}"}]}}
  - {name: a whole mail, nodes: {T: [gmailTrigger, {simple: false}], Tell: [slack 2.2, {text: "={{ $json.text }}"}]}}
  - {name: dropped on the way, fires: error, says: “T” had it, nodes: {T: *hook, Details: *details, Text: [twilio, {to: "={{ $json.body.phone }}"}]}}
  - {name: a model's answer at the wrong level, fires: warning, says: inside “output”, nodes: {T: *hook, Write: *parsed_agent, Shape: *parser, Tell: [slack 2.2, {text: "={{ $json.title }}"}]}, wiring: T > Write > Tell; Shape =ai_outputParser> Write}
  - {name: a field of plain text, fires: warning, says: plain text, nodes: {T: *hook, Write: *asked_agent, Tell: [slack 2.2, {text: "={{ $json.output.title }}"}]}}
  - {name: a test that goes one way, fires: warning, says: same way, nodes: {T: *open_form, Big: *is_big, Tell: *slack}}
  - {name: after a program, fires: error, nodes: {T: *daily, Run: [code 2, {jsCode: "return [{json: {total: 1}}]"}], Mail: *mail}}
  - {name: kept, nodes: {T: *hook, Details: [set 3.4, {includeOtherFields: true}], Text: [twilio, {to: "={{ $json.body.phone }}"}]}}
  - {name: inside the parser's output, nodes: {T: *hook, Write: *parsed_agent, Shape: *parser, Tell: [slack 2.2, {text: "={{ $json.output.title }}"}]}, wiring: T > Write > Tell; Shape =ai_outputParser> Write}
  - {name: with a fallback, nodes: {T: *hook, Text: [twilio, {to: "={{ $json.phone || $json.body.phone }}"}]}}
  - {name: a service's reply may hold anything, nodes: {T: *hook, Get: *get, Mail: *mail}}
  - {name: what came back to a loop, nodes: {T: *daily, Loop: *loop, Get: *get, Mail: *mail}, wiring: "T > Loop > Mail; Loop:1 > Get > Loop"}
  - {name: a program that tries several places, nodes: {T: *hook, Run: [code 2, {jsCode: "const o = $json.body || $json; return [{json: {id: o.id}}]"}], Tell: *slack}}
  - {name: a whole mail has no capitals, fires: warning, nodes: {T: [gmailTrigger, {simple: false}], Tell: [slack 2.2, {text: "={{ $json.Subject }}"}]}}
  - {name: a fetched mail that is simplified, fires: warning, nodes: {T: *hook, Fetch: [gmail 2.1, {operation: get}], Tell: [slack 2.2, {text: "={{ $json.text }}"}]}}
  - {name: an update that the bot is not sent, fires: warning, nodes: {T: [telegramTrigger, {updates: [message]}], Tell: [slack 2.2, {text: "={{ $json.callback_query.data }}"}]}}
  - {name: a column that was not written, fires: error, says: “Done” never, nodes: {T: *daily, Rows: *sheet_rows, Done: [googleSheets 4.5, {operation: update, columns: {mappingMode: defineBelow, value: {id: 1}}}], Mail: *mail}}
  - {name: columns mapped by themselves, nodes: {T: *daily, Rows: *sheet_rows, Done: [googleSheets 4.5, {operation: update, columns: {mappingMode: autoMapInputData}}], Mail: *mail}}
  - {name: a download adds no field, fires: error, nodes: {T: *hook, File: [googleDrive 3, {operation: download}], Mail: *mail}}
  - {name: a download keeps the fields, nodes: {T: *hook, File: [googleDrive 3, {operation: download}], Text: [twilio, {to: "={{ $json.body.phone }}"}]}}
  - {name: a search gives ids and names, fires: warning, nodes: {T: *daily, Find: [googleDrive 3, {resource: fileFolder}], Tell: [slack 2.2, {text: "={{ $json.mimeType }}"}]}}
  - {name: a search for more fields, nodes: {T: *daily, Find: [googleDrive 3, {resource: fileFolder, options: {fields: ["*"]}}], Tell: [slack 2.2, {text: "={{ $json.mimeType }}"}]}}
  - {name: a stored value under its own name, fires: error, says: “email”, nodes: {T: *hook, Kept: [redis, {operation: get, propertyName: name}], Mail: *mail}}
  - {name: one trigger's side of a test, fires: warning, step: Text, says: “Hook” starts, nodes: {Chat: *public_chat, Hook: *hook, Chats: &from_chat [if, {conditions: {string: [{value1: "={{ $json.chatInput }}", operation: isNotEmpty}]}}], Text: [twilio, {to: "={{ $json.phone }}"}]}, wiring: "Chat > Chats; Hook > Chats; Chats:1 > Text"}
  - {name: the other trigger's side, nodes: {Chat: *public_chat, Hook: *hook, Chats: *from_chat, Text: [twilio, {to: "={{ $json.phone }}"}]}, wiring: "Chat > Chats > Text; Hook > Chats"}
  - {name: a fallback for a field that was dropped, fires: warning, says: fallback is always used, nodes: {T: *hook, Details: *details, Text: [twilio, {message: "={{ $json.body?.text || 'Hello' }}"}]}}
  - {name: a fallback for a field that may come one day, nodes: {T: *hook, Details: *details, Text: [twilio, {message: "={{ $json.greeting || 'Hello' }}"}]}}
  - {name: a read inside a catch, fires: warning, nodes: {T: *hook, Run: [code 2, {jsCode: "try { return [{json: {name: $('T').first().json.name}}] } catch { return [] }"}], Tell: *slack}}
  - {name: an address that was left empty, fires: warning, says: Fill in, nodes: {T: *daily, Settings: &unfilled [set 3.4, {assignments: {assignments: [{name: email, value: ""}]}}], Mail: [gmail 2.1, {sendTo: "={{ $json.email }}"}]}}
  - {name: a column that is emptied, nodes: {T: *daily, Settings: *unfilled, Row: [googleSheets 4.5, {operation: update, columns: {value: {email: "={{ $json.email }}"}}}]}}
  - {name: only for the log, nodes: {T: *hook, Run: [code 2, {jsCode: "console.log($json.name || 'none'); return [{json: {total: 1}}]"}], Tell: *slack}}
  - {name: fallbacks after a field that is there, nodes: {T: *hook, Ask: *agent, Keep: [code 2, {jsCode: "const output = $json.output || $json.text || ''; return [{json: {output}}]"}], Tell: *slack}}
  - {name: one blank detail in a prompt, fires: note, says: That part, nodes: {T: *hook, Pick: [set 3.4, {assignments: {assignments: [{name: text, value: Hi}, {name: who, value: Al}]}}], Ask: [ai.agent 2, {promptType: define, text: "=Kind {{ $json.kind }}, from {{ $json.who }}: {{ $json.text }}"}], Tell: *slack}}
  - {name: the prompt lacks its text, fires: warning, nodes: {T: *hook, Pick: [set 3.4, {assignments: {assignments: [{name: kind, value: Hi}]}}], Ask: [ai.agent 2, {promptType: define, text: "=Kind {{ $json.kind }}: {{ $json.text }}"}], Tell: *slack}}
  - {name: left behind at a request, fires: warning, says: “Name” had it, nodes: {T: *daily, Name: &coins [set 3.4, {assignments: {assignments: [{name: dueDay, value: Monday}]}}], Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '{"a": 1}'}], Tell: &of_coined [slack 2.2, {text: "={{ $json.dueDay }}"}]}}
  - {name: sent in the request, nodes: {T: *daily, Name: *coins, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"dueDay": "{{ $json.dueDay }}"}'}], Tell: *of_coined}}
  - {name: the whole item is sent, nodes: {T: *daily, Name: *coins, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={{ $json }}'}], Tell: *of_coined}}
  - {name: a download keeps the fields, nodes: {T: *daily, Name: *coins, Post: [httpRequest 4.2, {method: POST, options: {response: {response: {responseFormat: file}}}}], Tell: *of_coined}}
  - {name: what is fetched may be a file, nodes: {T: *daily, Name: *coins, Get: [httpRequest 4.2, {url: "https://till.example.com/totals"}], Tell: *of_coined}}
  - {name: a completion is no file, fires: warning, nodes: {T: *daily, Name: *coins, Ask: [httpRequest 4.2, {method: POST, url: 'https://api.openai.com/v1/chat/completions'}], Run: [code 2, {jsCode: "return [{json: {day: $json.dueDay}, binary: $input.first().binary}]"}], Tell: *slack}}
  - {name: an item written as JSON, fires: warning, nodes: {T: *hook, Make: &as_json [set 3.4, {mode: raw, jsonOutput: '={"id": {{ $json.body.id }} }'}], Tell: [slack 2.2, {text: "={{ $json.body }}"}]}}
  - {name: a field of that JSON, nodes: {T: *hook, Make: *as_json, Tell: [slack 2.2, {text: "={{ $json.id }}"}]}}
  - {name: nothing is gathered, fires: warning, nodes: {T: *daily, Rows: *rows, All: [aggregate, {fieldsToAggregate: {fieldToAggregate: [{}]}}], Tell: [slack 2.2, {text: "={{ $json.id }}"}]}}
  - {name: a stored value under another name, fires: warning, says: only “state”, nodes: {T: *daily, Get: [redis, {operation: get, key: k, propertyName: state}], Tell: [slack 2.2, {text: "={{ $json.value || 0 }}"}]}}
  - {name: what a failed run does not tell, fires: warning, nodes: {T: errorTrigger, Tell: [slack 2.2, {text: "={{ $json.execution.data }}"}]}}
  - {name: a key that was left empty, fires: warning, says: “api_key” empty, nodes: {T: *daily, Settings: &no_key [set 3.4, {assignments: {assignments: [{name: api_key, value: ""}]}}], Get: [httpRequest 4.2, {url: "=https://a.example.com/?k={{ $json.api_key }}"}]}}
  - {name: an empty key with a fallback, nodes: {T: *daily, Settings: *no_key, Get: [httpRequest 4.2, {url: "=https://a.example.com/?k={{ $json.api_key || $vars.key }}"}]}}
  - {name: left behind at an API, fires: warning, nodes: {T: *daily, Name: *coins, Get: *get, Tell: *of_coined}}
  - {name: a column left behind at a request, fires: warning, step: Tell, nodes: {T: *daily, Rows: *sheet_rows, Named: &has_name [if, {conditions: {string: [{value1: "={{ $json.Name }}", operation: isNotEmpty}]}}], Ping: &ping [httpRequest 4.2, {method: POST, url: "https://bell.example.com/ring"}], Tell: &of_column [slack 2.2, {text: "={{ $json.Name }}"}]}}
  - {name: a field of one reply and the next, nodes: {T: *daily, Get: *get, Named: *has_name, Ping: *ping, Tell: *of_column}}
  - {name: a date step drops the rest, fires: error, nodes: {T: *hook, Day: [dateTime 2, {operation: formatDate}], Text: &text_body [twilio, {to: "={{ $json.body.phone }}"}]}}
  - {name: a date step that keeps the rest, nodes: {T: *hook, Day: [dateTime 2, {operation: formatDate, options: {includeInputFields: true}}], Text: *text_body}}
  - {name: an error route reads the reply, fires: warning, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://till.example.com/v1/totals"}, *route], Mail: *mail}, wiring: "T > Get; Get:1 > Mail"}
  - {name: a field that a page was not searched for, fires: error, nodes: {T: *daily, Page: &scraped [html 1.2, {operation: extractHtmlContent, extractionValues: {values: [{key: Name}]}}], Mail: *mail}}
  - {name: a field that a page was searched for, nodes: {T: *daily, Page: *scraped, Tell: *of_column}}
  - {name: Postgres puts a name in lower case, fires: warning, nodes: {T: *daily, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT title AS Name FROM jobs"}], Tell: *of_column}}
  - {name: a column in quotes, nodes: {T: *daily, Find: [postgres 2.5, {operation: executeQuery, query: 'SELECT title AS "Name" FROM jobs'}], Tell: *of_column}}
  - {name: a statement that returns nothing, fires: error, nodes: {T: *daily, Mark: [postgres 2.5, {operation: executeQuery, query: "UPDATE jobs SET done = true"}], Mail: *mail}}
  - {name: a statement that returns its rows, nodes: {T: *daily, Mark: [postgres 2.5, {operation: executeQuery, query: "UPDATE jobs SET done = true RETURNING *"}], Mail: *mail}}
  - {name: a model's text read as a list, fires: warning, says: plain text, nodes: {T: *hook, Write: *asked_agent, Tell: [slack 2.2, {text: "={{ $json.output[1].text }}"}]}}
  - {name: a letter of a model's text, nodes: {T: *hook, Write: *asked_agent, Tell: [slack 2.2, {text: "={{ $json.output[0] }}"}]}}
  - {name: an object read as a list, fires: error, says: no list, nodes: {T: *hook, Gold: &gold_body [if, {conditions: {string: [{value1: "={{ $json.body.plan }}", value2: Gold}]}}], Text: &text_first [twilio, {to: "={{ $json.body[0].phone }}"}]}}
  - {name: a list where the object was not found, nodes: {T: *hook, Gold: *gold_body, Text: *text_first}, wiring: "T > Gold; Gold:1 > Text"}
  - {name: one of two ways lacks it, fires: warning, says: comes by “Details”, nodes: {T: *hook, Gold: *gold_body, Details: *details, Text: *text_body}, wiring: &two_ways "T > Gold > Details > Text; Gold:1 > Text"}
  - {name: a field from either way, nodes: {T: *hook, Gold: *gold_body, Details: *details, Text: [twilio, {to: "={{ $json.body.phone }}{{ $json.email }}"}]}, wiring: *two_ways}
  - {name: a program that may fail drops it, fires: error, nodes: {T: *hook, Run: [code 2, {jsCode: "return [{json: {total: 1}}]"}, *carry_on], Text: *text_body}}
  - {name: a fallback beside a name that is merely alike, nodes: {T: *hook, Details: *details, Text: [twilio, {to: "={{ $json.emailTo || 'none' }}"}]}}
  - {name: a look-up that is switched off, fires: note, says: switched off, nodes: {T: *called, Get: [httpRequest 4.2, {url: "https://till.example.com/v1/people"}, {disabled: true}], Mail: *mail}}
  - {name: a notice that is switched off, nodes: {T: *called, Tell: [slack 2.2, *slack_settings, {disabled: true}], Mail: *mail}}
  - {name: one field of a program is blank, fires: warning, says: “phone”, nodes: {T: *hook, Details: *details, Run: [code 2, {jsCode: "return [{json: {email: $json.email, phone: $json.phone}}]"}], Tell: *slack}}
  - {name: a program has a default for it, nodes: {T: *hook, Details: *details, Run: [code 2, {jsCode: "return [{json: {email: $json.email, phone: $json.phone || 'none'}}]"}], Tell: *slack}}
  - {name: a transform after a way that lacks it, fires: warning, step: Keep, nodes: {T: *hook, Gold: *gold_body, Details: *details, Keep: *details, Tell: *slack}, wiring: &kept_from_both "T > Gold > Details > Keep > Tell; Gold:1 > Keep"}
  - {name: a transform takes a field from each way, nodes: {T: *hook, Gold: *gold_body, Details: *details, Keep: [set 3.4, {assignments: {assignments: [{name: a, value: "={{ $json.email }}"}, {name: b, value: "={{ $json.body }}"}]}}], Tell: *slack}, wiring: *kept_from_both}
  - {name: a full reply has its data one level down, fires: error, nodes: {T: *daily, Get: &full_reply [httpRequest 4.2, {url: "https://till.example.com/v1/people", options: {response: {response: {fullResponse: true}}}}], Mail: *mail}}
  - {name: the body of a full reply, nodes: {T: *hook, Details: *text_body, Get: *full_reply, Text: *text_body}}
  - {name: a webhook's body read from a reply, fires: warning, step: Text, nodes: {T: *hook, Get: [httpRequest 4.2, {url: "=https://till.example.com/v1/people/{{ $json.body.phone }}"}], Text: *text_body}}
  - {name: the body after a request, fires: warning, nodes: {T: *hook, Get: *get, Text: *text_body}}
  - {name: a chain's text is read at the top, fires: error, step: Mail, nodes: {T: *hook, Write: &chain [ai.chainLlm 1.7, {promptType: define, text: "=Sum up {{ $json.body.text }}"}], Model: ai.lmChatOpenAi 1.2, Mail: *mail}, wiring: &chained "T > Write > Mail; Model =ai_languageModel> Write"}
  - {name: a chain whose model writes JSON, nodes: {T: *hook, Write: *chain, Model: [ai.lmChatOpenAi 1.2, {options: {responseFormat: json_object}}], Mail: *mail}, wiring: *chained}
  - {name: a payload read at the top with a fallback, fires: warning, says: inside “body”, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: "={{ $json.email ?? 'desk@example.com' }}", message: Thanks}]}}
  - {name: a loop's item lacks it, fires: error, step: Mail, nodes: {T: *daily, Rows: *rows, Keep: [set 3.4, {assignments: {assignments: [{name: mail, value: "={{ $json.email }}"}]}}], Loop: *loop, Mail: [gmail 2.1, {sendTo: "={{ $('Loop').item.json.email }}", message: Hi}]}, wiring: "T > Rows > Keep > Loop; Loop:1 > Mail > Loop"}
  - {name: a reply that is taken as text, fires: error, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://till.example.com/feed", options: {response: {response: {responseFormat: text}}}}], Mail: *mail}}
  - {name: after the receipt for an event, fires: warning, step: Mail, nodes: {T: *daily, Due: [set 3.4, {assignments: {assignments: [{name: guest_mail, value: "={{ $now }}"}]}}], Book: [googleCalendar 1.3, {calendar: main}], Mail: [gmail 2.1, {sendTo: "={{ $json.guest_mail }}", message: Booked}]}}
  - {name: a status that was not asked for, fires: warning, nodes: {T: *daily, Get: *get, Up: &is_up [if, {conditions: {number: [{value1: "={{ $json.statusCode }}", operation: equal, value2: 200}]}}], Mail: *fixed_mail}}
  - {name: a status that was asked for, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://till.example.com/up", options: {response: {response: {fullResponse: true}}}}], Up: *is_up, Mail: *fixed_mail}}
  - {name: a program reads one field that was dropped, fires: warning, step: Use, says: dropped on the way, nodes: {T: *hook, Keep: &keep_both [set 3.4, {assignments: {assignments: [{name: phone, value: "={{ $json.body.phone }}"}, {name: note, value: "={{ $json.body.note }}"}]}}], Trim: &trim [code 2, {jsCode: "return [{json: {phone: $json.phone}}]"}], Use: [code 2, {jsCode: "const text = $json.phone + ($json.note || ''); return [{json: {email: text}}]"}], Mail: [gmail 2.1, {sendTo: "={{ $json.email }}"}]}}
  - {name: a program tries a dropped field beside another, nodes: {T: *hook, Keep: *keep_both, Trim: *trim, Use: [code 2, {jsCode: "return [{json: {email: $json.note || $json.phone}}]"}], Mail: [gmail 2.1, {sendTo: "={{ $json.email }}"}]}}
  - {name: a program that only takes a list, fires: warning, says: one item for each, nodes: {T: *daily, Get: *get, Count: [code 2, {jsCode: "const got = $input.first().json; const rows = Array.isArray(got) ? got : []; return [{json: {n: rows.length}}]"}], Tell: &tell_count [slack 2.2, {text: "={{ $json.n }}"}]}}
  - {name: a program that takes a list or one row, nodes: {T: *daily, Get: *get, Count: [code 2, {jsCode: "const got = $input.first().json; const rows = Array.isArray(got) ? got : [got]; return [{json: {n: rows.length}}]"}], Tell: *tell_count}}
  - {name: the length of a reply that is spread over items, fires: warning, says: one item for each, nodes: {T: *daily, Get: *get, Any: [if, {conditions: {number: [{value1: "={{ $json.length }}", operation: larger}]}}], Mail: *fixed_mail}}
  - {name: a split that keeps other fields, fires: error, nodes: {T: *daily, Plan: [set 3.4, {assignments: {assignments: [{name: days, value: "={{ $now }}"}]}}], Each: [splitOut, {fieldToSplitOut: days, include: allOtherFields}], Mail: *mail}}
  - {name: a call that ends a wait, fires: error, nodes: {T: *daily, Wait: [wait 1.1, {resume: webhook}], Mail: *mail}}
  - {name: a form's label where it has a name, fires: error, nodes: {T: [formTrigger 2.5, &named_field {formFields: {values: [{fieldLabel: email, fieldName: address}]}}], Mail: &to_email [gmail 2.1, {sendTo: "={{ $json.email }}"}]}}
  - {name: a form's label in an older version, nodes: {T: [formTrigger 2.2, *named_field], Mail: *to_email}}
  - {name: a chat's message after a row, fires: warning, step: Greet, nodes: {T: [telegramTrigger 1.1, {updates: [message]}], Keep: [postgres 2.5, {operation: update, table: people, columns: {value: {chat: "={{ $json.message.chat.id }}"}}}], Greet: [telegram 1.2, {chatId: "={{ $json.message.chat.id }}", text: Hello}]}}
  - {name: a program takes the body or else the item, nodes: {T: *hook, Pick: [code 2, {jsCode: "const body = $json.body || $json; return [{json: {email: body.email || ''}}]"}], Mail: *to_email}}
  - {name: an option at the top beside the payload, fires: note, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: "={{ $json.body.email }}", message: "={{ $json.greeting ?? 'Thanks' }}"}]}}
  - {name: a model's reply by request, fires: error, nodes: {T: *hook, Ask: [httpRequest 4.2, {method: POST, url: "https://api.example.com/v1/chat/completions"}], Mail: *mail}}
  - {name: a model's reply as a stream, nodes: {T: *hook, Ask: [httpRequest 4.2, {method: POST, url: "https://api.example.com/v1/chat/completions", sendBody: true, specifyBody: json, jsonBody: '{"stream": true}'}], Tell: [slack 2.2, {text: "={{ $json.data }}"}]}}
  - {name: a row that was not asked for, fires: warning, nodes: {T: *hook, Add: [httpRequest 4.2, {method: POST, url: "https://db.example.com/rest/v1/orders"}], Put: *put}}
  - {name: a row that was asked for, nodes: {T: *hook, Add: [httpRequest 4.2, {method: POST, url: "https://db.example.com/rest/v1/orders", sendHeaders: true, headerParameters: {parameters: [{name: Prefer, value: return=representation}]}}], Put: *put}}
  - {name: a new row has only its columns, fires: warning, says: dropped, nodes: {T: *hook, Make: [set 3.4, {assignments: {assignments: [{name: replyTo, value: "={{ $json.body.email }}"}]}}], Save: [supabase, {tableId: leads, fieldsUi: {fieldValues: [{fieldId: email, fieldValue: "={{ $json.replyTo }}"}]}}], Mail: [gmail 2.1, {sendTo: "={{ $json.replyTo }}"}]}}
  - {name: an error route reads what the failed step was given, nodes: {T: *hook, Save: [googleSheets 4.7, {operation: append, documentId: a, sheetName: b, columns: {mappingMode: defineBelow, schema: [], value: {name: "={{ $json.body.name }}"}}}, {onError: continueErrorOutput}], Tell: [slack 2.3, {select: channel, channelId: C1, text: "=Lost {{ $json.body.name }}"}]}, wiring: "T > Save; Save:1 > Tell"}
  - {name: an unused blank before a loop, fires: note, nodes: {T: *daily, Set: [set 3.4, {assignments: {assignments: [{name: note, type: string, value: "={{ $json.remark }}"}]}}], Rows: *rows, Each: splitInBatches 3, Mail: *mail}, wiring: "T > Set > Rows > Each; Each:1 > Mail > Each"}
  - {name: a blank that goes round a loop, fires: warning, step: Set, nodes: {T: *daily, Rows: *rows, Each: splitInBatches 3, Mail: *mail, Set: [set 3.4, {assignments: {assignments: [{name: note, type: string, value: "={{ $json.remark }}"}]}}], Tell: [slack 2.2, {select: channel, channelId: C01, text: "={{ $('Each').item.json.name }}"}]}, wiring: "T > Rows > Each; Each:1 > Mail > Set > Tell; Set > Each"}
  - {name: a simple mail read in lower case with a fallback, fires: warning, says: It has “Subject”, nodes: {T: gmailTrigger 1.2, Tell: [slack 2.2, {select: channel, channelId: C01, text: "={{ $json.subject || 'none' }}"}]}}
  - {name: a value that was sent under another name, fires: warning, step: Tell, nodes: {T: *hook, Set: [set 3.4, {assignments: {assignments: [{name: draftTitle, type: string, value: "={{ $json.body.title }}"}]}}], Save: [httpRequest 4.2, {method: POST, url: "https://depot.example.com/v1/pages", sendBody: true, bodyParameters: {parameters: [{name: heading, value: "={{ $json.draftTitle }}"}]}}], Tell: [slack 2.2, {select: channel, channelId: C01, text: "={{ $json.draftTitle }}"}]}}
  - {name: an id that was sent under another name, nodes: {T: *hook, Set: [set 3.4, {assignments: {assignments: [{name: account_id, type: string, value: "={{ $json.body.account }}"}]}}], Save: [httpRequest 4.2, {method: POST, url: "=https://depot.example.com/v1/accounts/{{ $json.account_id }}/pages"}], Tell: [slack 2.2, {select: channel, channelId: C01, text: "={{ $json.account_id }}"}]}}
  - {name: a blank in the words of a failure, at most: note, nodes: {T: *daily, Tell: *slack, Stop: [stopAndError, {errorMessage: "={{ $json.reason }}"}], Mail: *fixed_mail}, wiring: "T > Tell > Stop; T > Mail"}
  - {name: a column that a joined statement does not ask for, fires: error, step: Mail, nodes: {T: *hook, Find: [postgres 2.5, {operation: executeQuery, query: "={{ 'SELECT id, name FROM people WHERE id = ' + Number($json.body.id) }}"}], Mail: *mail}}
  - {name: a named reply read as a list, fires: warning, step: Tell, nodes: {T: *daily, Get: *get, Rows: *rows, Tell: [slack 2.2, {select: channel, channelId: C01, text: "={{ $('Get').item.json[0].name }}"}]}}
  - {name: a sent message's id with a fallback, fires: warning, says: inside “result”, nodes: {T: *daily, Send: [telegram 1.2, {chatId: "77", text: Hello}], Keep: [postgres 2.5, {operation: executeQuery, query: "UPDATE alerts SET message = {{ $json.message_id || 0 }}"}]}}
  - {name: the length of a row, fires: warning, step: Any, nodes: {T: *daily, Rows: *rows, Any: [if, {conditions: {number: [{value1: "={{ $('Rows').item.json.length || 0 }}", operation: larger}]}}], Mail: *fixed_mail}}

missing-input:
  - {name: no chat message, fires: error, step: Agent, nodes: {T: *hook, Agent: *agent}}
  - {name: no session, fires: error, step: Memory, says: sender's id, nodes: {T: *hook, Agent: *asked_agent, Memory: ai.memoryBufferWindow 1.3}, wiring: T > Agent; Memory =ai_memory> Agent}
  - {name: one of two triggers, fires: error, says: “Hook” starts, nodes: {Chat: *public_chat, Hook: *hook, Agent: *agent}, wiring: Chat > Agent; Hook > Agent}
  - {name: the file was dropped, fires: error, says: file, nodes: {T: *hook, Details: *details, Read: [extractFromFile, {operation: pdf}]}}
  - {name: a chat, nodes: {T: *public_chat, Agent: *agent, Memory: ai.memoryBufferWindow 1.3}, wiring: T > Agent; Memory =ai_memory> Agent}
  - {name: a download, nodes: {T: *daily, Get: *get, Read: [extractFromFile, {operation: pdf}]}}
  - {name: a program leaves the file out, fires: error, nodes: {T: *hook, Run: [code 2, {jsCode: "return $input.all().map(item => ({json: item.json}))"}], Read: [extractFromFile, {operation: pdf}]}}
  - {name: a program keeps the file, nodes: {T: *hook, Run: [code 2, {jsCode: "return $input.all().map(item => ({json: {}, binary: item.binary}))"}], Read: [extractFromFile, {operation: pdf}]}}
  - {name: the file of an earlier step, nodes: {T: *hook, Details: *details, Read: [extractFromFile, {operation: pdf, binaryPropertyName: "={{ $('T').item.binary.data }}"}]}}
  - {name: memory under the message itself, fires: warning, step: Memory, nodes: {T: *hook, Agent: *asked_agent, Model: ai.lmChatOpenAi 1.2, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: "={{ $json.body.message }}"}]}, wiring: T > Agent; Memory =ai_memory> Agent; Model =ai_languageModel> Agent}
  - {name: a chat remembered under the time, fires: warning, step: Memory, nodes: {T: *public_chat, Agent: *agent, Model: ai.lmChatOpenAi 1.2, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: "={{ $now }}"}]}, wiring: T > Agent; Memory =ai_memory> Agent; Model =ai_languageModel> Agent}
  - {name: a chat remembered by the day, nodes: {T: *public_chat, Agent: *agent, Model: ai.lmChatOpenAi 1.2, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: "={{ $now.format('yyyy-MM-dd') }}"}]}, wiring: T > Agent; Memory =ai_memory> Agent; Model =ai_languageModel> Agent}
  - {name: memory under the sender of the message, nodes: {T: *hook, Agent: *asked_agent, Model: ai.lmChatOpenAi 1.2, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: "={{ $json.body.message.from }}"}]}, wiring: T > Agent; Memory =ai_memory> Agent; Model =ai_languageModel> Agent}
  - {name: memory under the id of the update, fires: warning, step: Memory, nodes: {T: *hook, Agent: *asked_agent, Model: ai.lmChatOpenAi 1.2, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: "={{ $json.body.update_id }}"}]}, wiring: T > Agent; Memory =ai_memory> Agent; Model =ai_languageModel> Agent}

hollow-item-written:
  - {name: an empty look-up, fires: warning, step: Find, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Mail: *mail}}
  - {name: an error item, fires: warning, says: error route, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, *carry_on], Mail: *mail}}
  - {name: an error is not empty, fires: warning, says: takes for a find, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, *carry_on], Any: [if 2.2, {conditions: {conditions: [{leftValue: "={{ $json }}", operator: {type: object, operation: notEmpty}}]}}], Order: *order}}
  - {name: tested, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Known: *has_id, Mail: *mail}}
  - {name: just made, nodes: {T: *hook, Add: [postgres 2.5, {operation: insert, table: people}], Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Mail: *mail}}
  - {name: an error in a reply, fires: warning, says: “Reply” then goes ahead, nodes: {T: *hook_by_step, Find: [postgres 2.5, *find_settings, *carry_on], Pick: [code 2, {jsCode: "return [{json: {name: $input.first().json.name || ''}}]"}], Reply: respondToWebhook 1.1}}
  - {name: a program that looks for the error, nodes: {T: *hook_by_step, Find: [postgres 2.5, *find_settings, *carry_on], Pick: [code 2, {jsCode: "const r = $input.first().json; return [{json: {name: r.name, failed: !!r.error}}]"}], Reply: respondToWebhook 1.1}}
  - {name: an error in place of a file, fires: warning, says: gets no file, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://till.example.com/a.pdf"}, *carry_on], Read: [extractFromFile, {operation: pdf}]}}
  - {name: a program's way with no file, fires: warning, step: Run, nodes: {T: *hook, Run: [code 2, {jsCode: "const {binary} = items[0]; if (!binary) return [{json: {}}]; return [{json: {}, binary}]"}], Read: [extractFromFile, {operation: pdf}]}}
  - {name: a program with a default, nodes: {T: *hook_by_step, Find: [postgres 2.5, *find_settings, *carry_on], Pick: [code 2, {jsCode: "return [{json: {name: $input.first().json.name || 'Guest'}}]"}], Reply: respondToWebhook 1.1}}
  - {name: past a test, fires: warning, says: lets through, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Known: *has_id, Mail: *mail}, wiring: 'T > Find > Known; Known:1 > Mail'}
  - {name: made first on that way, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Known: *has_id, Add: [postgres 2.5, {operation: insert, table: people}], Mail: *mail}, wiring: 'T > Find > Known > Mail; Known:1 > Add > Mail'}
  - {name: past a test of something else, fires: warning, nodes: {T: *hook, Get: &get_or_not [httpRequest 4.2, {url: "https://till.example.com/v1/people"}, *carry_on], Gold: [if, {conditions: {string: [{value1: "={{ $('T').item.json.body.plan }}", value2: Gold}]}}], Mail: *mail}}
  - {name: past a test of the result, nodes: {T: *hook, Get: *get_or_not, Big: *is_big, Mail: *mail}}
  - {name: a deletion with no id that may fail, nodes: {T: *hook, Get: *get_or_not, Drop: [httpRequest 4.2, &drop_by_id {method: DELETE, url: "=https://till.example.com/v1/people/{{ $json.id }}"}, *carry_on]}}
  - {name: a deletion with no id, fires: note, nodes: {T: *hook, Get: *get_or_not, Drop: [httpRequest 4.2, *drop_by_id]}}
  - {name: an idle poll's empty item, fires: warning, step: Split, nodes: {T: *daily, List: *get, Split: [splitOut, {fieldToSplitOut: messages}, {alwaysOutputData: true}], One: [httpRequest 4.2, {url: "=https://till.example.com/v1/messages/{{ $json.id }}"}], Add: *insert}}
  - {name: an update with no id fails first, fires: note, nodes: {T: *hook, Find: [postgres 2.5, *find_settings, {alwaysOutputData: true}], Put: *put, Mail: [gmail 2.1, {sendTo: owner@example.com, message: "={{ $('Find').item.json.name }}"}]}}

text-becomes-command:
  - {name: a form into SQL, fires: error, step: Save, nodes: {T: *open_form, Save: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO asks VALUES ('{{ $json.Name }}')"}]}}
  - {name: through a field and a program, fires: error, says: command, nodes: {T: *open_hook, Details: *details, Run: [code 2, {jsCode: "return [{json: {who: $json.email.trim()}}]"}], Shell: [executeCommand, {command: "=grep {{ $json.who }} log"}]}}
  - {name: through an agent's tool, fires: error, says: anyone can steer, nodes: {T: *public_chat, Agent: *agent, Run: [postgresTool 2.5, {operation: executeQuery, query: "SELECT * FROM asks WHERE name = '{{ $fromAI('name') }}'"}]}, wiring: T > Agent; Run =ai_tool> Agent}
  - {name: a model's own SQL, fires: warning, nodes: {T: *daily, Think: *parsed_agent, Run: [postgres 2.5, {operation: executeQuery, query: "={{ $json.output }}"}]}}
  - {name: a formula, fires: warning, nodes: {T: *open_hook, Find: [airtable 2.1, {operation: search, filterByFormula: "={Name} = '{{ $json.body.name }}'"}]}}
  - {name: a host, fires: warning, says: credential, nodes: {T: *open_hook, Get: [httpRequest 4.2, {url: "=https://{{ $json.body.shop }}/orders"}, {credentials: {httpHeaderAuth: {id: a}}}]}}
  - {name: any address with no credential, fires: warning, says: your network, nodes: {T: *open_hook, Get: [httpRequest 4.2, {url: "={{ $json.body.image }}"}]}}
  - {name: an address from a guarded hook, nodes: {T: *hook, Get: [httpRequest 4.2, {url: "={{ $json.body.image }}"}]}}
  - {name: a file's path, fires: warning, says: other folders, nodes: {T: *open_hook, Open: [readWriteFile, {fileSelector: "=/files/{{ $json.body.name }}"}]}}
  - {name: one of a list, fires: warning, nodes: {T: *open_hook, Each: [code 2, {jsCode: "return $json.body.files.map(name => ({json: {file: '/files/' + name}}))"}], Open: &open_file [readWriteFile, {fileSelector: "={{ $json.file }}"}]}}
  - {name: behind a default, fires: warning, nodes: {T: *open_hook, Pick: [code 2, {jsCode: "const body = $json.body || {}; return [{json: {file: body.name}}]"}], Open: *open_file}}
  - {name: from a fixed table, nodes: {T: *open_hook, Pick: [code 2, {jsCode: "const files = {a: '/a', b: '/b'}; return [{json: {file: files[$json.body.name]}}]"}], Open: *open_file}}
  - {name: only what a pattern matched, nodes: {T: *open_hook, Pick: [code 2, {jsCode: "return [{json: {file: $json.body.name.match(/[a-z]+/)[0]}}]"}], Open: *open_file}}
  - {name: an open relay, fires: warning, says: to anyone, nodes: {T: *open_hook, Mail: [gmail 2.1, {sendTo: "={{ $json.body.to }}", message: "={{ $json.body.html }}"}]}}
  - {name: a parameter, nodes: {T: *open_form, Save: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO asks VALUES ($1)", options: {queryReplacement: "={{ [$json.Name] }}"}}]}}
  - {name: made a number, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT * FROM asks WHERE id = {{ Number($json.body.id) }}"}]}}
  - {name: an id from a guarded address, nodes: {T: *hook, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT * FROM asks WHERE id = {{ $json.body.id }}"}]}}
  - {name: a thank-you note, nodes: {T: *open_hook, Mail: [gmail 2.1, {sendTo: "={{ $json.body.email }}", message: "=Thank you, {{ $json.body.name }}"}]}}
  - {name: a replacement that escapes nothing, fires: error, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT * FROM a WHERE b = '{{ $json.body.name.replace(/ +/g, ' ').trim() }}'"}]}}
  - {name: doubled quotes, fires: error, says: leaves one bare, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT * FROM a WHERE b = '{{ $json.body.name.replaceAll(\"'\", \"''\") }}'"}]}}
  - {name: only listed characters are kept, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT * FROM a WHERE b = '{{ $json.body.name.replace(/[^a-z]/g, '') }}'"}]}}
  - {name: a path joined in a program, fires: warning, says: ../, nodes: {T: *open_hook, Run: [code 2, {jsCode: "const path = require('path'); return [{json: {file: path.join('/data', $json.body.name)}}]"}], Read: [readWriteFile, {fileSelector: "={{ $json.file }}"}]}}
  - {name: an event's title in a filter, fires: warning, nodes: {T: googleCalendarTrigger, Find: [microsoftOutlook 2, {resource: event, filters: {custom: "=contains(subject, '{{ $json.summary }}')"}}]}}
  - {name: an agent reads mail and picks recipients, fires: warning, step: Send, says: reads with “Read”, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Read: [gmailTool 2.1, {operation: getAll}], Send: &send_tool [gmailTool 2.1, {sendTo: "={{ $fromAI('To') }}"}]}, wiring: T > Agent; Read =ai_tool> Agent; Send =ai_tool> Agent}
  - {name: an agent that only its owner instructs, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Send: *send_tool}, wiring: T > Agent; Send =ai_tool> Agent}
  - {name: an embedding is no text, nodes: {T: *hook, Embed: [httpRequest 4.2, {method: POST, url: "https://api.openai.com/v1/embeddings"}], Save: [postgres 2.5, {operation: executeQuery, query: "=INSERT INTO chunks (v) VALUES ('[{{ $json.data[0].embedding }}]')"}]}}
  - {name: a Mongo query, fires: warning, nodes: {T: *open_hook, Find: [mongoDb, {query: '={"key": "{{ $json.body.key }}"}'}]}}
  - {name: through a step that hands its item on, fires: error, nodes: {T: *open_hook, Note: executionData, Find: [postgres 2.5, {operation: executeQuery, query: "SELECT 1 FROM people WHERE email = '{{ $json.body.email }}'"}]}}
  - {name: JSON between apostrophes, fires: error, nodes: {T: *open_hook, Keep: [postgres 2.5, {operation: executeQuery, query: "=INSERT INTO events (data) VALUES ('{{ JSON.stringify($json.body) }}')"}]}}
  - {name: a command in a program, fires: error, nodes: {T: *open_hook, Run: [code 2, {jsCode: "const { execSync } = require('child_process'); execSync(`fetch ${$json.body.url}`); return items"}]}}
  - {name: between tags that no quote ends, nodes: {T: *open_hook, Keep: [postgres 2.5, {operation: executeQuery, query: "=INSERT INTO notes (text) VALUES ($note${{ $json.body.text }}$note$)"}]}}
  - {name: a program that quotes any text, fires: error, says: leaves one bare, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = $json.body.text; return [{json: {sql: `SELECT ${typeof v === 'number' ? v : v.replace(/'/g, \"''\")}`}}]"}], Run: [postgres 2.5, {operation: executeQuery, query: "={{ $json.sql }}"}]}}
  - {name: a long statement in which all is escaped, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const b = $json.body; const q = v => `'${String(v).replace(/'/g, \"''\")}'`; const row = `(${q(b.a)}, ${q(b.b)}, ${q(b.c)}, ${q(b.d)})`; const rows = row + row + row + row + row; return [{json: {sql: `INSERT INTO asks VALUES ${rows}`}}]"}], Save: &built_sql [postgres 2.5, {operation: executeQuery, query: "={{ $json.sql }}"}]}}
  - {name: a long statement with one bare value, fires: error, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const b = $json.body; const q = v => `'${String(v).replace(/'/g, \"''\")}'`; const row = `(${q(b.a)}, ${q(b.b)}, ${q(b.c)}, '${b.d}')`; const rows = row + row + row + row + row + row; return [{json: {sql: `INSERT INTO asks VALUES ${rows}`}}]"}], Save: *built_sql}}
  - {name: only what matches a pattern, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf); return [{json: {shelf: /^[0-9a-f-]{36}$/.test(v) ? v : ''}}]"}], Find: &by_shelf [postgres 2.5, {operation: executeQuery, query: "=SELECT 1 FROM parts WHERE shelf = '{{ $json.shelf }}'"}]}}
  - {name: a pattern that lets anything through, fires: error, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf); return [{json: {shelf: /^.+$/.test(v) ? v : ''}}]"}], Find: *by_shelf}}
  - {name: doubled quotes where the step keeps them, nodes: {T: *open_hook, Find: [microsoftSql 1.1, {operation: executeQuery, query: "=SELECT * FROM a WHERE b = '{{ $json.body.name.replaceAll(\"'\", \"''\") }}'"}]}}
  - {name: doubled quotes and no dollar signs, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: executeQuery, query: "=SELECT * FROM a WHERE b = '{{ $json.body.name.replace(/[$]/g, '').replaceAll(\"'\", \"''\") }}'"}]}}
  - {name: quotes swapped only to parse it, fires: error, nodes: {T: *open_hook, Ask: *asked_agent, Parse: [code 2, {jsCode: "const got = JSON.parse($json.output.replace(/'/g, '\"')); return [{json: {topic: got.topic}}]"}], Save: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO a VALUES ('{{ $json.topic }}')"}]}}
  - {name: only the length of what was parsed, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const parts = JSON.parse($json.body.text); return [{json: {sql: `SELECT ${parts.length}`}}]"}], Run: [postgres 2.5, {operation: executeQuery, query: "={{ $json.sql }}"}]}}
  - {name: doubled quotes beside a lesser fault, fires: error, nodes: {T: *open_hook, Get: *get, Save: [postgres 2.5, {operation: executeQuery, query: "=INSERT INTO a VALUES ('{{ $json.comment }}', '{{ $('T').item.json.body.name.replaceAll(\"'\", \"''\") }}')"}]}}
  - {name: a program that throws unless the text is an id, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf || ''); const ID = /^[0-9a-f-]{36}$/i; if (!v || !ID.test(v)) throw new Error('no'); return [{json: {shelf: v}}]"}], Find: *by_shelf}}
  - {name: an optional id that is tested when it is there, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf || ''); if (v && !/^[0-9]+$/.test(v)) throw new Error('no'); return [{json: {shelf: v}}]"}], Find: *by_shelf}}
  - {name: a program that throws unless the text is on a list, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf || ''); if (!['top', 'low'].includes(v)) throw new Error('no'); return [{json: {shelf: v}}]"}], Find: *by_shelf}}
  - {name: an id that is tested only in one mode, fires: error, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf || ''); if ($json.body.strict && !/^[0-9]+$/.test(v)) throw new Error('no'); return [{json: {shelf: v}}]"}], Find: *by_shelf}}
  - {name: a program that refuses ids and takes all else, fires: error, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf || ''); if (/^[0-9]+$/.test(v)) throw new Error('no'); return [{json: {shelf: v}}]"}], Find: *by_shelf}}
  - {name: a stranger's text on an error route, fires: error, nodes: {T: *open_hook, Get: [httpRequest 4.2, {url: "https://shop.test/a"}, {onError: continueErrorOutput}], Note: [postgres 2.5, {operation: executeQuery, query: "=INSERT INTO lost VALUES ('{{ $json.body.name }}')"}]}, wiring: "T > Get; Get:1 > Note"}
  - {name: an id or anything like an address, fires: error, nodes: {T: *open_hook, Build: [code 2, {jsCode: "const v = String($json.body.shelf || ''); if (!/^[0-9]+$/.test(v) && !v.includes('@')) throw new Error('no'); return [{json: {shelf: v}}]"}], Find: *by_shelf}}
  - {name: a label from a fixed list, nodes: {T: *open_hook, Ask: [ai.chainLlm 1.5, {promptType: define, text: "={{ $json.body.message }}", hasOutputParser: true}], Form: [ai.outputParserStructured 1.2, {schemaType: manual, inputSchema: '{"type": "object", "properties": {"urgency": {"enum": ["low", "high"]}}}'}], Add: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO tickets VALUES ('{{ $json.output.urgency }}')"}]}, wiring: T > Ask > Add; Form =ai_outputParser> Ask}
  - {name: a label that is any text, fires: error, nodes: {T: *open_hook, Ask: [ai.chainLlm 1.5, {promptType: define, text: "={{ $json.body.message }}", hasOutputParser: true}], Form: [ai.outputParserStructured 1.2, {schemaType: manual, inputSchema: '{"type": "object", "properties": {"urgency": {"type": "string"}}}'}], Add: [postgres 2.5, {operation: executeQuery, query: "INSERT INTO tickets VALUES ('{{ $json.output.urgency }}')"}]}, wiring: T > Ask > Add; Form =ai_outputParser> Ask}
  - {name: a value that is set as a number, nodes: {T: *open_hook, Set: [set 3.4, {assignments: {assignments: [{name: who, type: number, value: "={{ $json.body.who }}"}]}}], Find: [mySql 2.4, {operation: executeQuery, query: "SELECT * FROM people WHERE id = '{{ $json.who }}'"}]}}
  - {name: quotes escaped by a backslash alone, fires: error, nodes: {T: *open_hook, Set: [set 3.4, {assignments: {assignments: [{name: who, type: string, value: "={{ $json.body.who.replace(/'/g, \"\\\\'\") }}"}]}}], Find: [mySql 2.4, {operation: executeQuery, query: "SELECT * FROM people WHERE id = '{{ $json.who }}'"}]}}
  - {name: inside an object that a program builds, fires: error, nodes: {T: *open_hook, Tidy: [code 2, {jsCode: "return [{json: {client: {name: $json.body.name}}}]"}], Find: [postgres 2.5, {operation: executeQuery, query: "SELECT * FROM people WHERE name = '{{ $json.client.name }}'"}]}}
  - {name: messages gathered in a cache steer a tool, fires: error, step: Find, nodes: {T: *open_hook, Push: [redis, {operation: push, list: inbox, messageData: "={{ $json.body.message }}"}], Take: [redis, {operation: get, key: inbox, propertyName: messages}], Agent: [ai.agent 2, {promptType: define, text: "={{ $json.messages }}"}], Find: [postgresTool 2.5, {operation: executeQuery, query: "SELECT * FROM cases WHERE number = '{{ $fromAI('number') }}'"}]}, wiring: T > Push > Take > Agent; Find =ai_tool> Agent}

unescaped-json:
  - {name: a model's text, fires: warning, step: Post, nodes: {T: *hook, Write: *asked_agent, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"text": "{{ $json.output }}"}'}]}}
  - {name: a fixed line break, fires: warning, says: line break, nodes: {T: *daily, Make: [set 3.4, {assignments: {assignments: [{name: words, value: "One\nTwo"}]}}], Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"text": "{{ $json.words }}"}'}]}}
  - {name: in a field for text, fires: warning, nodes: {T: *open_hook, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"n": 1, "text": "{{ $json.body.wish }}"}'}]}}
  - {name: in a field for a size, nodes: {T: *open_hook, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"text": "a", "size": "{{ $json.body.wish }}"}'}]}}
  - {name: a field of a parsed answer, fires: warning, nodes: {T: *hook, Write: *asked_agent, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.output.parseJson().title }}"}'}]}}
  - {name: escaped, nodes: {T: *hook, Write: *asked_agent, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"text": {{ JSON.stringify($json.output) }} }'}]}}
  - {name: an id, nodes: {T: *hook, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"id": "{{ $json.body.message_id }}"}'}]}}
  - {name: escaped by a function of the program, nodes: {T: *open_hook, Run: [code 2, {jsCode: "function clean(s) { if (!s) return ''; return s.replace(/\"/g, '') } return [{json: {text: clean($json.body.message)}}]"}], Post: [httpRequest 4.2, {method: POST, url: "https://a.example/x", sendBody: true, specifyBody: json, jsonBody: '={"text": "{{ $json.text }}"}'}]}}
  - {name: in any setting, fires: warning, nodes: {T: *hook, Write: *asked_agent, Keep: [redis, {operation: set, key: k, value: '={"a": "{{ $json.output }}"}'}]}}
  - {name: in a prompt, nodes: {T: *open_hook, Write: [ai.agent 2, {promptType: define, text: '={"a": "{{ $json.body.message }}"}'}]}}
  - {name: brackets that are no JSON, nodes: {T: *open_hook, Tell: [slack 2.2, {text: '=[new] "{{ $json.body.message }}"'}]}}
  - {name: a name with a fallback, fires: note, nodes: {T: *daily, Get: *get, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $ifEmpty($json.last_name, 0) }}"}'}]}}
  - {name: from an unseen caller, fires: warning, nodes: {T: *called, Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.query }}"}'}]}}
  - {name: gathered and split again, fires: warning, nodes: {T: *daily, Get: *get, All: [aggregate, {aggregate: aggregateAllItemData}], Each: [splitOut, {fieldToSplitOut: data}], Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.description }}"}'}]}}
  - {name: a program that may have escaped it, nodes: {T: *daily, Get: *get, Run: [code 2, {jsCode: "return $json.rows.map(row => tidy(row.replace(/x/g, '')))"}], Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.description }}"}'}]}}
  - {name: a name that a stranger types, fires: note, nodes: {T: *open_hook, Post: &posts_name [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"who": "{{ $json.body.name }}"}'}]}}
  - {name: a name that a service gives, nodes: {T: *daily, Get: *get, Post: *posts_name}}
  - {name: a program that only parses it, fires: warning, nodes: {T: *daily, Ask: *llm, Run: [code 2, {jsCode: "return JSON.parse($json.message.content.replace(/`/g, ''))"}], Post: [httpRequest 4.2, {method: POST, sendBody: true, specifyBody: json, jsonBody: '={"a": "{{ $json.description }}"}'}]}}
  - {name: the reply to a write, fires: warning, nodes: {T: *daily, Order: *order, Pass: [httpRequest 4.2, {method: POST, url: "https://voice.example.com/v1/say", sendBody: true, specifyBody: json, jsonBody: '={"input": "{{ $json.message }}"}' }]}}
  - {name: escaped step by step in a callback, nodes: {T: *open_hook, Ask: *asked_agent, Clean: [code 2, {jsCode: "return items.map(item => { let text = item.json.output; text = JSON.stringify(text).slice(1, -1); item.json.output = text; return item })"}], Post: [httpRequest 4.2, {method: POST, url: "https://chat.example.com/v1/posts", sendBody: true, specifyBody: json, jsonBody: '={"text": "{{ $json.output }}"}'}]}}
  - {name: escaped only at times, fires: warning, nodes: {T: *open_hook, Ask: *asked_agent, Clean: [code 2, {jsCode: "return items.map(item => { let text = item.json.output; if (text.length > 9) { text = JSON.stringify(text).slice(1, -1) } item.json.output = text; return item })"}], Post: [httpRequest 4.2, {method: POST, url: "https://chat.example.com/v1/posts", sendBody: true, specifyBody: json, jsonBody: '={"text": "{{ $json.output }}"}'}]}}
  - {name: in a setting that is not read, nodes: {T: *open_hook, Ask: *asked_agent, Post: [httpRequest 4.2, {method: POST, url: "https://chat.example.com/v1/posts", sendBody: true, specifyBody: json, bodyParametersJson: '={"text": "{{ $json.output }}"}'}]}}

shared-chat-memory:
  - {name: a bot that answers one chat, fires: note, nodes: {T: telegramTrigger 1.2, Agent: [ai.agent 1.7, {promptType: define, text: "={{ $json.message.text }}"}], Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: history}], Tell: [telegram 1.2, {chatId: "12", text: Done}]}, wiring: T > Agent > Tell; Memory =ai_memory> Agent}
  - {name: a bot that answers each sender, fires: warning, nodes: {T: telegramTrigger 1.2, Agent: [ai.agent 1.7, {promptType: define, text: "={{ $json.message.text }}"}], Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: history}], Tell: [telegram 1.2, {chatId: "={{ $('T').item.json.message.chat.id }}", text: Done}]}, wiring: T > Agent > Tell; Memory =ai_memory> Agent}
  - {name: one key behind a random path, fires: note, nodes: {T: [webhook 2, {httpMethod: POST, path: 7f3c1a52-9d4e-4b6a-8c21-5e0f9a7d3b14}], Agent: [ai.agent 1.7, {promptType: define, text: "={{ $json.body.message }}"}], Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: history}]}, wiring: T > Agent; Memory =ai_memory> Agent}
  - {name: one key, fires: warning, nodes: {T: *public_chat, Agent: *agent, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: history}]}, wiring: T > Agent; Memory =ai_memory> Agent}
  - {name: the owner's own chat, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: history}]}, wiring: T > Agent; Memory =ai_memory> Agent}
  - {name: by sender, nodes: {T: *hook, Agent: *asked_agent, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: "={{ $json.body.from }}"}]}, wiring: T > Agent; Memory =ai_memory> Agent}
  - {name: by the host, fires: warning, nodes: {T: *open_hook, Agent: *asked_agent, Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: "={{ $json.headers.host }}"}]}, wiring: T > Agent; Memory =ai_memory> Agent}
  - {name: strangers are answered about what they post, fires: warning, nodes: {T: [webhook 2, {httpMethod: POST, path: in, responseMode: responseNode}], Agent: [ai.agent 1.7, {promptType: define, text: "={{ $json.body.lead }}"}], Say: [respondToWebhook 1.1, {respondWith: text, responseBody: "={{ $json.output }}"}], Memory: [ai.memoryBufferWindow 1.3, {sessionIdType: customKey, sessionKey: history}]}, wiring: T > Agent > Say; Memory =ai_memory> Agent}

empty-lookup-ends-run:
  - {name: a program's own answer for no rows, fires: warning, step: Find, nodes: {T: *hook_by_step, Find: &find_by_mail [postgres 2.5, {operation: select, table: people, where: {values: [{column: email, value: "={{ $json.body.email }}"}]}}], Say: [code 2, {jsCode: "const rows = $input.all(); if (!rows.length) return [{json: {known: false}}]; return [{json: {known: true}}]"}], Reply: respondToWebhook 1.1}}
  - {name: a program that also does nothing for no rows, at most: note, nodes: {T: *daily, Find: *find_by_mail, Say: [code 2, {jsCode: "if ($input.all().length === 0) return []; return [{json: {text: 'news'}}]"}], Tell: *slack}}
  - {name: a program's answer for no rows leads nowhere, nodes: {T: *daily, Find: *find_by_mail, Say: [code 2, {jsCode: "if ($input.all().length === 0) return [{json: {total: 0}}]; return [{json: {total: 500}}]"}], Big: *is_big, Tell: *slack}}
  - {name: new items are picked by the stored rows, fires: warning, step: Find, says: “Add” is not reached, nodes: {T: *hook, Find: *find_by_mail, New: [code 2, {jsCode: "const seen = $input.all().map(i => i.json.id); return $('T').all().filter(i => !seen.includes(i.json.body.id))"}], Add: [postgres 2.5, {operation: insert, table: people}]}}
  - {name: a program that does without its row, fires: warning, step: Find, nodes: {T: *hook, Find: *find_by_mail, Fee: [code 2, {jsCode: "const row = $input.first().json; return [{json: {fee: row?.fee ?? 0}}]"}], Order: *order}}
  - {name: a list is held against the rows, fires: warning, step: Find, nodes: {T: *daily, Rows: *rows, Find: *find_by_mail, Match: [code 2, {jsCode: "const have = $input.all(); return $('Rows').all().map(row => ({json: {email: row.json.email, known: have.length}}))"}], Mail: *mail}}

loop-dead-end:
  - {name: code that returns no items on one way, fires: warning, nodes: {T: *daily, Rows: *rows, Loop: *loop, Tags: [code 2, {jsCode: "if (!$json.tags) return []; return $json.tags.map(id => ({json: {id}}))"}], Put: *put}, wiring: "T > Rows > Loop; Loop:1 > Tags > Put > Loop"}
  - {name: code that returns nothing only for no input, nodes: {T: *daily, Rows: *rows, Loop: *loop, Tag: [code 2, {jsCode: "if (!items.length) return []; return items.map(each => ({json: {id: each.json.id}}))"}], Put: *put}, wiring: "T > Rows > Loop; Loop:1 > Tag > Put > Loop"}

first-item-only:
  - {name: code that is written for each item of a sorted list, fires: warning, step: Score, nodes: {T: *hook, List: [code 2, {jsCode: "return $json.body.entry.flatMap(e => e.leads).sort().map(lead => ({json: {mail: lead.mail}}))"}], Score: [code 2, {jsCode: "return [{json: {email: $json.mail}}]"}], Mail: *mail}}
  - {name: the first of a sorted list by name, nodes: {T: *hook, List: [code 2, {jsCode: "return $json.body.leads.sort().map(lead => ({json: {mail: lead.mail}}))"}], Score: [code 2, {jsCode: "return [{json: {email: $input.first().json.mail}}]"}], Mail: *mail}}
  - {name: the item that matches place 0, fires: warning, nodes: {T: *daily, Rows: *rows, Mail: [gmail 2.1, {sendTo: "={{ $json.email }}", message: "={{ $('Rows').itemMatching(0).json.text }}"}]}}

unauthenticated-webhook:
  - {name: a table of people as the last output, fires: warning, says: people's details, nodes: {T: [webhook 2, {path: list, responseMode: lastNode}], All: [postgres 2.5, {operation: select, table: students, returnAll: true}]}}
  - {name: a sign-in, nodes: {T: [webhook 2, {httpMethod: POST, path: in, responseMode: lastNode}], Find: [postgres 2.5, {operation: select, table: users, where: {values: [{column: password, value: "={{ $json.body.password }}"}]}}]}}
  - {name: a routine that is given the request, fires: warning, says: run its SQL, nodes: {T: *open_hook, Run: [postgres 2.5, {operation: executeQuery, query: "CALL clear_values($1)", options: {queryReplacement: "={{ [$json.body.email] }}"}}]}}

late-acknowledgement:
  - {name: a reply after half an hour, fires: warning, nodes: {T: [webhook 2, {httpMethod: POST, path: in, responseMode: responseNode}], Pause: [wait 1.1, {amount: 30, unit: minutes}], Reply: *ok}}
  - {name: a reply step that has every call refused, nodes: {T: [webhook 2, {httpMethod: POST, path: in, responseMode: lastNode}], Pause: [wait 1.1, {amount: 30, unit: minutes}], Reply: *ok}}

unreachable-step:
  - {name: a memory that is wired to nothing, active: true, fires: note, step: Memory, nodes: {T: ai.chatTrigger 1.1, Agent: [ai.agent 2, {options: {systemMessage: Help}}], Model: [ai.lmChatOpenAi 1.2, {model: future-model}], Memory: ai.memoryBufferWindow 1.3}, wiring: "T > Agent; Model =ai_languageModel> Agent"}

garbled-value:
  - {name: a request's body inside a text, fires: warning, says: object Object, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: a@example.com, message: "=It says {{ $json.body }}"}]}}
  - {name: a request's body as JSON inside a text, nodes: {T: *hook, Mail: [gmail 2.1, {sendTo: a@example.com, message: "=It says {{ JSON.stringify($json.body) }}"}]}}
  - {name: gathered items inside a prompt, fires: warning, nodes: {T: *daily, Rows: *rows, All: [aggregate, {aggregate: aggregateAllItemData}], Ask: [ai.openAi 1.8, {modelId: m, messages: {values: [{content: "=Sum up {{ $json.data }}"}]}}]}}
  - {name: a flag against its word, fires: warning, nodes: {T: *daily, Judge: [code 2, {jsCode: "return [{json: {late: $json.days > 3}}]"}], If: &says_true [if, {conditions: {string: [{value1: "={{ $json.late }}", value2: "true"}]}}], Mail: *fixed_mail}}
  - {name: a text against that word, nodes: {T: *daily, Judge: [code 2, {jsCode: "return [{json: {late: $json.flag}}]"}], If: *says_true, Mail: *fixed_mail}}
  - {name: text in a mail that is sent as HTML, fires: warning, nodes: {T: *daily, Mail: [emailSend 2.1, &only_text {fromEmail: a@example.com, toEmail: b@example.com, text: Hello}]}}
  - {name: text in a mail that is sent as text, nodes: {T: *daily, Mail: [emailSend 2.1, {<<: *only_text, emailFormat: text}]}}

broken-setting:
  - {name: an agent's prose as a JSON reply, fires: warning, step: Reply, nodes: {T: *hook_by_step, Agent: [ai.agent 2, {promptType: define, text: "={{ $json.body.text }}"}], Reply: &answer_as_json [respondToWebhook 1.1, {respondWith: json, responseBody: "={{ $json.output }}"}]}}
  - {name: an agent that is asked for JSON, nodes: {T: *hook_by_step, Agent: [ai.agent 2, {promptType: define, text: "=Answer in JSON: {{ $json.body.text }}"}], Reply: *answer_as_json}}

dead-branch:
  - {name: a choice that the form does not offer, fires: warning, nodes: {T: &plan_form [formTrigger 2.2, {formFields: {values: [{fieldLabel: Plan, fieldType: dropdown, fieldOptions: {values: [{option: Basic.}, {option: Full}]}}]}}], If: [if, {conditions: {string: [{value1: "={{ $json.Plan }}", value2: Basic}]}}], Add: *insert}}
  - {name: a choice that the form offers, nodes: {T: *plan_form, If: [if, {conditions: {string: [{value1: "={{ $json.Plan }}", value2: Full}]}}], Add: *insert}}
  - {name: rules that all take the first output, fires: warning, says: output 1, nodes: {T: *hook, Route: [switch, {dataType: string, value1: "={{ $json.body.do }}", rules: {rules: [{value2: list}, {value2: add}]}}], Get: *get, Add: *insert}, wiring: "T > Route > Get; Route:1 > Add"}

unescaped-markdown:
  - {name: an error's text, fires: warning, nodes: {T: errorTrigger, Tell: [telegram 1.2, {chatId: "1", text: "=Failed: {{ $json.execution.error.message }}"}]}}
  - {name: an error's text in a code span, nodes: {T: errorTrigger, Tell: [telegram 1.2, {chatId: "1", text: "=Failed: `{{ $json.execution.error.message }}`"}]}}
  - {name: an answer that a program only copies, fires: warning, nodes: {T: *hook, Write: *asked_agent, Model: ai.lmChatOpenAi 1.2, Copy: [code 2, {jsCode: "return [{json: {reply: $json.output}}]"}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.reply }}"}]}, wiring: "T > Write > Copy > Send; Model =ai_languageModel> Write"}
  - {name: an answer that a program tidies, nodes: {T: *hook, Write: *asked_agent, Model: ai.lmChatOpenAi 1.2, Copy: [code 2, {jsCode: "return [{json: {reply: $json.output.replace(/[_*]/g, '')}}]"}], Send: [telegram 1.2, {chatId: "77", text: "={{ $json.reply }}"}]}, wiring: "T > Write > Copy > Send; Model =ai_languageModel> Write"}

branches-run-step-twice:
  - {name: a program takes one item from each branch, fires: warning, step: Sum, nodes: {T: *daily, A: *get, B: *get, Sum: [code 2, {jsCode: "return [{json: {a: $input.all()[0].json, b: $input.all()[1].json}}]"}]}, wiring: "T > A > Sum; T > B > Sum"}

list-read-per-item:
  - {name: a program sums up the copies, fires: warning, nodes: {T: *daily, Rows: *rows, More: *rows, Sum: [code 2, {jsCode: "return [{json: {total: $('More').all().length}}]"}], Tell: *slack}}
  - {name: a third list after a second, fires: warning, step: Third, says: the calls multiply, nodes: {T: *daily, Rows: *rows, More: *rows, Third: *rows}}
  - {name: a mail lists the copies, fires: warning, step: More, nodes: {T: *daily, Rows: *rows, More: *rows, One: limit, Tell: [slack 2.2, {select: channel, channelId: C01, text: "={{ $('More').all().length }} leads"}]}}

unread-content:
  - {name: both outputs of a check for evaluation, nodes: {T: *hook, Check: [evaluation 4.7, {operation: checkIfEvaluating}], Add: *insert}, wiring: "T > Check; Check:1 > Add"}
