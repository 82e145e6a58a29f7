_people:
  - &drop_settings {operation: deleteRecord, id: "={{ $json.id }}"}
  - &labels [ai.openAi 1.8, {messages: {values: [{content: "Answer with one of: interested, unsubscribe."}]}}]
  - &use "T > Agent; Tool =ai_tool> Agent"

approval-without-deadline:
  - {name: the owners' own mail, fires: note, nodes: {T: *daily, Ask: *ask, Mail: *mail}}
  - {name: a message, fires: warning, nodes: {T: *called, Ask: *ask, Mail: *mail}}
  - {name: a resume address, fires: warning, nodes: {T: *called, Wait: [wait 1.1, {resume: webhook}], Order: *order}}
  - {name: a limit, nodes: {T: *called, Ask: *ask_for_two_days}}
  - {name: a limited form, nodes: {T: *called, Wait: [wait 1.1, {resume: form, limitWaitTime: true}]}}
  - {name: nobody is told how to resume, fires: warning, says: no earlier step, nodes: {T: *daily, Tell: *slack, Wait: [wait 1.1, {resume: webhook}], Get: *get}}
  - {name: the address is sent, fires: note, nodes: {T: *daily, Tell: [slack 2.2, {text: "={{ $execution.resumeUrl }}"}], Wait: [wait 1.1, {resume: webhook}], Get: *get}}
approval-passes-through:
  - {name: no test, fires: error, says: a refusal or no answer, nodes: {T: *called, Ask: *ask_for_two_days, Pay: *charge}}
  - {name: not refused, fires: error, says: After no answer, nodes: {T: *called, Ask: *ask_for_two_days, Fine: [if, {conditions: {boolean: [{value1: "={{ $json.data?.approved !== false }}", value2: true}]}}], Pay: *charge}}
  - {name: tested, nodes: {T: *called, Ask: *ask_for_two_days, Agreed: *said_yes, Pay: *charge, Log: *insert}, wiring: "T > Ask > Agreed > Pay > Log; Agreed:1 > Log"}
  - {name: one button and no limit, nodes: {T: *called, Ask: [slack 2.2, {operation: sendAndWait}], Pay: *charge}}
  - {name: a sketch's own routes, export: {steps: [{approval: manager, timeout: 2 days}, {does: bill}]}}
  - {name: the answer is only recorded, nodes: {T: *called, Ask: *ask, Log: [postgres 2.5, {operation: insert, table: answers, columns: {value: {said: "={{ $json.data.approved }}"}}}]}}
  - {name: a test that there is an answer, fires: error, says: After a refusal at, nodes: {T: *called, Ask: *ask_for_two_days, Any: [if, {conditions: {boolean: [{value1: "={{ !!$json.data }}", value2: true}]}}], Pay: *charge}}
  - {name: the request is deleted whatever the answer, nodes: {T: *called, Ask: [discord 2, {resource: message, operation: sendAndWait, guildId: "1", channelId: "2", message: OK?, approvalOptions: {values: {approvalType: double}}}], Tidy: [discord 2, {resource: message, operation: deleteMessage, guildId: "1", channelId: "2", messageId: "3"}]}}
approval-without-escalation:
  - {name: dropped, fires: warning, nodes: {T: *called, Ask: *ask_for_two_days, Agreed: *said_yes, Pay: *charge}}
  - {name: told, nodes: {T: *called, Ask: *ask_for_two_days, Agreed: *said_yes, Pay: *charge, Tell: *slack}, wiring: "T > Ask > Agreed > Pay; Agreed:1 > Tell"}
approval-in-loop:
  - {name: in a design, fires: warning, export: {steps: [{for_each: rows, steps: [{approval: manager}]}]}}
  - {name: after the loop, export: {steps: [{for_each: rows, steps: [{does: read}]}, {approval: manager}]}}
destructive-without-approval:
  - {name: chosen by a model, fires: warning, nodes: {T: *daily, Think: *llm, Drop: [airtable 2.1, *drop_settings]}}
  - {name: tidying, fires: note, nodes: {T: *daily, Drop: [airtable 2.1, *drop_settings]}}
  - {name: approved, nodes: {T: *daily, Think: *llm, Ask: *ask, Agreed: *said_yes, Drop: [airtable 2.1, *drop_settings]}}
  - {name: an account, fires: warning, nodes: {T: *daily, Drop: [httpRequest 4.2, {method: DELETE, url: "https://app.example.com/users/1"}]}}
  - {name: a test of a model that many others follow, fires: note, says: “Think”, nodes: {T: *daily, Think: *llm, Has: *has_id, A: &fixed_llm [ai.openAi 1.8, {messages: {values: [{content: "={{ $('T').item.json.day }}"}]}}], B: *fixed_llm, C: *fixed_llm, Drop: [airtable 2.1, {operation: deleteRecord, id: r1}]}}
  - {name: a buffer that is cleared after a model, fires: note, nodes: {T: *hook, Think: *llm, Clear: [redis, {operation: delete, key: "={{ $json.message.content }}"}]}}
wait-too-long:
  - {name: sixty days, fires: error, export: {platform: zapier, steps: [{wait: 60 days}, {does: send}]}}
  - {name: two days, export: {platform: zapier, steps: [{wait: 2 days}, {does: send}]}}
agent-destructive-tool:
  - {name: a delete, fires: warning, wiring: *use, nodes: {T: *hook, Agent: *agent, Tool: [airtableTool 2.1, {<<: *drop_settings, id: "={{ $fromAI('id') }}"}]}}
  - {name: a refund, fires: error, wiring: *use, nodes: {T: *hook, Agent: *agent, Tool: [httpRequestTool 4.2, {method: POST, url: "https://api.stripe.com/v1/refunds"}]}}
  - {name: any SQL, fires: warning, says: only read, wiring: *use, nodes: {T: *hook, Agent: *agent, Tool: [postgresTool 2.5, {operation: executeQuery, query: "={{ $fromAI('sql') }}"}]}}
  - {name: an HTTP delete, fires: warning, wiring: *use, nodes: {T: *hook, Agent: *agent, Tool: [ai.toolHttpRequest 1.1, {method: DELETE, url: "https://crm.example.com/contacts/{id}"}]}}
  - {name: a read, wiring: *use, nodes: {T: *hook, Agent: *agent, Tool: [airtableTool 2.1, {operation: search}]}}
  - {name: behind a review, wiring: "T > Agent; Tool =ai_tool> Review; Review =ai_tool> Agent", nodes: {T: *hook, Agent: *agent, Review: slackHitlTool 2.4, Tool: [airtableTool 2.1, *drop_settings]}}
  - {name: a cancellation, fires: warning, says: cancels an order, wiring: *use, nodes: &cancelling {T: *hook, Agent: *agent, Tool: [httpRequestTool 4.2, {method: POST, url: "https://shop.example.com/orders/1/cancel"}]}}
  - {name: whatever reason the owner gives, fires: warning, wiring: *use, nodes: *cancelling, answers: {steps: {Tool: {reason: it cancels the order for good}}}}
  - {name: access, fires: warning, says: takes access away, wiring: *use, nodes: {T: *hook, Agent: *agent, Tool: [httpRequestTool 4.2, {method: DELETE, url: "https://docs.example.com/permissions/1"}]}}
  - {name: any command, fires: warning, says: any command, wiring: *use, nodes: {T: *hook, Agent: *agent, Tool: [executeCommandTool, {command: "={{ $fromAI('command') }}"}]}}
  - {name: it forgets only the sender, fires: note, nodes: {T: *hook, Agent: *agent, Forget: [supabaseTool, {operation: delete, tableId: chats, filters: {conditions: [{keyName: chat, keyValue: "={{ $json.body.chat }}"}]}}]}, wiring: &forgets "T > Agent; Forget =ai_tool> Agent"}
  - {name: it forgets whom the model names, fires: warning, nodes: {T: *hook, Agent: *agent, Forget: [supabaseTool, {operation: delete, tableId: chats, filters: {conditions: [{keyName: chat, keyValue: "={{ $fromAI('chat') }}"}]}}]}, wiring: *forgets}
  - {name: cancelling an appointment, fires: warning, nodes: {T: *hook, Agent: *agent, Cancel: [googleCalendarTool 1.3, {operation: delete, eventId: "={{ $fromAI('id') }}"}]}, wiring: T > Agent; Cancel =ai_tool> Agent}
unvalidated-model-output:
  - {name: into a charge, fires: warning, nodes: {T: *hook, Think: *llm, Pay: *charge}}
  - {name: a reply to a stranger's mail, fires: warning, says: save a draft, nodes: {T: gmailTrigger 1.2, Think: [ai.chainLlm 1.6, {promptType: define, text: "=Answer {{ $json.snippet }}"}], Reply: [gmail 2.1, {operation: reply, message: "={{ $json.text }}"}]}}
  - {name: only a draft, at most: note, nodes: {T: gmailTrigger 1.2, Think: [ai.chainLlm 1.6, {promptType: define, text: "=Answer {{ $json.snippet }}"}], Draft: [gmail 2.1, {resource: draft, message: "={{ $json.text }}"}]}}
  - {name: into a mail, fires: note, nodes: {T: *hook, Think: *llm, Mail: *mail}}
  - {name: held to a schema, nodes: {T: *hook, Think: [ai.chainLlm 1.5, {hasOutputParser: true}], Pay: *charge}}
  - {name: parsed bare, fires: warning, says: code fence, nodes: {T: *hook, Write: [ai.agent 2, {promptType: define, text: Write}], Run: [code 2, {jsCode: "return JSON.parse($json.output)"}]}}
  - {name: parsed with a handler, nodes: {T: *hook, Write: [ai.agent 2, {promptType: define, text: Write}], Run: [code 2, {jsCode: "const t = $json.output; try { return JSON.parse(t) } catch { return [] }"}]}}
  - {name: held to JSON, nodes: {T: *hook, Write: [ai.openAi 1.8, {modelId: future-model, jsonOutput: true}], Run: [code 2, {jsCode: "return JSON.parse($json.message.content)"}]}}
  - {name: only a field beside the answer grants access, fires: note, nodes: {T: *hook, Write: *llm, Pack: [code 2, {jsCode: "return [{json: {text: $json.message.content, email: $('T').first().json.body.email}}]"}], Share: [googleDrive 3, {operation: share, fileId: f1, permissionsUi: {permissionsValues: {emailAddress: "={{ $json.email }}"}}}]}}
uncapped-model:
  - {name: no cap, fires: note, nodes: {T: *hook, Think: *llm}}
  - {name: a cap, nodes: {T: *hook, Think: [ai.openAi 1.8, {options: {maxTokens: 200}}]}}
  - {name: embeddings, nodes: {T: *hook, Embed: ai.embeddingsOpenAi}}
retired-model:
  - {name: on every run, fires: error, nodes: {T: *hook, Think: [ai.openAi 1.8, {modelId: gpt-4-turbo}]}}
  - {name: known second-hand, fires: warning, says: second-hand, nodes: {T: *hook, Think: [ai.openAi 1.8, {modelId: deepseek-chat}]}}
  - {name: a fine-tune, fires: error, nodes: {T: *hook, Think: [ai.openAi 1.8, {modelId: "ft:gpt-3.5-turbo-0125:acme::x1"}]}}
  - {name: rerouted, fires: note, says: calls still work, nodes: {T: *hook, Think: [ai.openAi 1.8, {modelId: gemini-2.5-pro}]}}
  - {name: implied, fires: note, says: whisper-1, nodes: {T: *hook, Hear: [ai.openAi 1.8, {resource: audio, operation: transcribe}]}}
  - {name: an assistant, fires: error, says: Assistants API, nodes: {T: *hook, Think: [ai.openAi 1.8, {resource: assistant, assistantId: asst_1}]}}
  - {name: a video, fires: error, says: Videos API, nodes: {T: *hook, Film: [ai.openAi 2, {resource: video, operation: generate}]}}
  - {name: an assistant's thread, fires: error, says: Assistants API, nodes: {T: *hook, Read: [httpRequest 4.2, {url: "https://api.openai.com/v1/threads/t1/messages"}]}}
  - {name: in a request, fires: error, nodes: {T: *hook, Think: [httpRequest 4.2, {method: POST, url: "https://api.anthropic.com/v1/messages", jsonBody: '{"model": "claude-3-opus-20240229"}'}]}}
  - {name: by default, fires: warning, says: names no model, nodes: {T: *hook, Think: openAi}}
  - {name: soon, fires: note, nodes: {T: *hook, Think: [ai.openAi 1.8, {modelId: gpt-4o}]}}
  - {name: through a router, fires: error, nodes: {T: *hook, Agent: *agent, Model: [ai.lmChatOpenRouter, {model: openai/gpt-4.1-nano}]}, wiring: "T > Agent; Model =ai_languageModel> Agent"}
  - {name: through a reseller, nodes: {T: *hook, Agent: *agent, Model: [ai.lmChatAzureOpenAi, {model: gpt-4}]}, wiring: "T > Agent; Model =ai_languageModel> Agent"}
  - {name: ended by a reseller, fires: warning, says: second-hand, nodes: {T: *hook, Agent: *agent, Model: [ai.lmChatGroq, {model: qwen/qwen3-32b}]}, wiring: "T > Agent; Model =ai_languageModel> Agent"}
  - {name: the same model from another reseller, nodes: {T: *hook, Agent: *agent, Model: [ai.lmChatOpenRouter, {model: qwen/qwen3-32b}]}, wiring: "T > Agent; Model =ai_languageModel> Agent"}
  - {name: on the owner's server, nodes: {T: *hook, Agent: *agent, Model: [ai.lmChatOpenAi, {model: gpt-4-turbo, options: {baseURL: "https://llm.example.com"}}]}, wiring: "T > Agent; Model =ai_languageModel> Agent"}
  - {name: in a path, fires: error, nodes: {T: *hook, Think: [httpRequest 4.2, {method: POST, url: "https://generativelanguage.googleapis.com/v1beta/models/gemini-1.5-pro:generateContent"}]}}
unnamed-model:
  - {name: the default, fires: note, nodes: {T: *hook, Think: openAi}}
  - {name: named, nodes: {T: *hook, Think: *llm}}
label-case-mismatch:
  - {name: a capital, fires: warning, says: Unsubscribe, nodes: {T: *hook, Think: *labels, By: [if, {conditions: {string: [{value1: "={{ $json.text }}", value2: Unsubscribe}]}}]}}
  - {name: the same, nodes: {T: *hook, Think: *labels, By: [if, {conditions: {string: [{value1: "={{ $json.text }}", value2: unsubscribe}]}}]}}
  - {name: code changes the case, nodes: {T: *hook, Think: *labels, Up: [code 2, {jsCode: "return [{json: {text: $json.text.toUpperCase()}}]"}], By: [if, {conditions: {string: [{value1: "={{ $json.text }}", value2: UNSUBSCRIBE}]}}]}}

unauthenticated-webhook:
  - {name: an open form fills a vector store, fires: warning, says: what searches find, nodes: {T: formTrigger 2.2, Keep: [ai.vectorStoreQdrant 1, {mode: insert}]}}
  - {name: a key that is looked up first, nodes: {T: *open_hook, Find: [postgres 2.5, {operation: select, table: keys, where: {values: [{column: key, value: "={{ $json.headers['auth-key'] }}"}]}}], Known: *has_id, Mail: *mail}}
