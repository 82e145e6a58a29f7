# Documents, indexes and chats. Each fault stands beside its repair.
_retrieval:
  - &new_in_folder [googleDriveTrigger, {triggerOn: specificFolder, folderToWatch: papers, event: fileCreated}]
  - &this_file [googleDrive 3, {operation: download, fileId: "={{ $json.id }}"}]
  - &fill [ai.vectorStorePinecone 1.3, {mode: insert, pineconeIndex: papers}]
  - &search [ai.vectorStorePinecone 1.3, {mode: retrieve-as-tool, pineconeIndex: papers, toolDescription: Papers}]
  - &small [ai.embeddingsOpenAi 1.2, {model: text-embedding-3-small}]
  - &large [ai.embeddingsOpenAi 1.2, {model: text-embedding-3-large}]
  - &talker [ai.lmChatOpenAi 1.2, {model: future-model}]
  - &indexed "T > Get > Fill; A =ai_embedding> Fill; Chat > Agent; Model =ai_languageModel> Agent; Find =ai_tool> Agent; B =ai_embedding> Find"
  - &answer_text [ai.openAi 1.8, {modelId: future-model, messages: {values: [{content: "={{ $json.messages[0].text.body }}"}]}}]
  - &send_back [whatsApp, {operation: send, recipientPhoneNumber: "={{ $('T').item.json.messages[0].from }}", textBody: "={{ $json.message.content }}"}]

missing-input:
  - {name: two embedding models for one index, fires: warning, step: Find, wiring: *indexed, nodes: {T: *new_in_folder, Get: *this_file, Fill: *fill, A: *small, Chat: ai.chatTrigger 1.1, Agent: *agent, Model: *talker, Find: *search, B: *large}}
  - {name: one embedding model for one index, wiring: *indexed, nodes: {T: *new_in_folder, Get: *this_file, Fill: *fill, A: *small, Chat: ai.chatTrigger 1.1, Agent: *agent, Model: *talker, Find: *search, B: *small}}
  - {name: a fixed file after a folder's trigger, fires: warning, says: the same file, nodes: {T: *new_in_folder, Get: [googleDrive 3, {operation: download, fileId: one}]}}
  - {name: an indexed document as a chat's message, fires: error, step: Agent, wiring: "T > Get > Fill > Agent; Model =ai_languageModel> Agent", nodes: {T: *new_in_folder, Get: *this_file, Fill: *fill, Agent: *agent, Model: *talker}}

hollow-item-written:
  - {name: every message is taken for a photo, fires: warning, says: photo, nodes: {T: telegramTrigger 1.2, Get: [telegram 1.2, {resource: file, fileId: "={{ $json.message.photo[0].file_id }}"}]}}
  - {name: a photo that is tested for, nodes: {T: telegramTrigger 1.2, Any: [if, {conditions: {string: [{value1: "={{ $json.message.photo }}", operation: isNotEmpty}]}}], Get: [telegram 1.2, {resource: file, fileId: "={{ $json.message.photo[0].file_id }}"}]}}
  - {name: WhatsApp's receipts as messages, fires: warning, step: T, nodes: {T: [whatsAppTrigger, {updates: [messages]}], Ask: *answer_text, Reply: *send_back}}
  - {name: no receipts, nodes: {T: [whatsAppTrigger, {updates: [messages], options: {messageStatusUpdates: []}}], Ask: *answer_text, Reply: *send_back}}
  - {name: receipts that a test turns away, nodes: {T: [whatsAppTrigger, {updates: [messages]}], Any: [if, {conditions: {string: [{value1: "={{ $json.messages }}", operation: isNotEmpty}]}}], Ask: *answer_text, Reply: *send_back}}

missing-field:
  - {name: a chat's headers, fires: warning, nodes: {T: ai.chatTrigger 1.1, Keep: [httpRequest 4.2, {method: PUT, url: "=https://campus.example.com/v1/visits/{{ $json.headers.host }}"}]}}
  - {name: the item after a download with its headers, fires: warning, nodes: {T: *hook, Get: [httpRequest 4.2, {url: "https://till.example.com/a.pdf", options: {response: {response: {fullResponse: true, responseFormat: file}}}}], Keep: [httpRequest 4.2, {method: PUT, url: "=https://campus.example.com/v1/files/{{ $json.body.id }}"}]}}

garbled-value:
  - {name: an event with no title, fires: warning, says: title, nodes: {T: *called, Add: [googleCalendar 1.3, {calendar: team, start: "={{ $json.from }}", additionalFields: {description: A visit}}]}}
  - {name: an event with a title, nodes: {T: *called, Add: [googleCalendar 1.3, {calendar: team, start: "={{ $json.from }}", additionalFields: {summary: A visit}}]}}
  - {name: the content of a file under a computed name, fires: warning, says: marker, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "const name = Object.keys($binary)[0]; return [{json: {name: $json.name, id: $binary[name].data}}];"}], Put: *put}}
  - {name: a test of whether such a file is there, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "const name = Object.keys($binary)[0]; if ($binary[name].data) return items; return [];"}], Put: *put}}

broken-setting:
  - {name: a scheme that is there twice, fires: error, says: twice, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://https://till.example.com/v1/orders"}], Put: *put}}
  - {name: an address inside an address, nodes: {T: *daily, Get: [httpRequest 4.2, {url: "https://reader.example.com/https://till.example.com"}], Put: *put}}
  - {name: an upload by GET, fires: warning, nodes: {T: *called, Keep: [httpRequest 4.2, {url: "https://files.example.com/v1/image/upload", sendBody: true, contentType: multipart-form-data, bodyParameters: {parameters: [{name: file, value: "={{ $json.link }}"}]}}], Put: *put}}
  - {name: code that names only its files, fires: warning, says: undefined, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "return [{json: {id: $binary.data.fileName}}];"}], Put: *put}}
  - {name: code that names its item too, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "return [{json: {...$json, id: $binary.data.fileName}}];"}], Put: *put}}

dangling-reference:
  - {name: the items of a second branch, says: second branch, fires: warning, wiring: "T > One > Both; T > Two > Both", nodes: {T: *daily, One: *get, Two: *get, Both: [code 2, {jsCode: "return $items('One').concat($items('Two'));"}]}}

agent-destructive-tool:
  - {name: a task that is deleted, fires: note, nodes: {T: ai.chatTrigger 1.1, Agent: *agent, Drop: [googleTasksTool, {operation: delete, task: list, taskId: "={{ $fromAI('id') }}"}]}, wiring: T > Agent; Drop =ai_tool> Agent}

idle-trigger:
  - {name: a left-over webhook and its reply, active: true, at most: note, nodes: {T: *daily, Put: *put, Old: [webhook 2, {path: orders}], Reply: respondToWebhook 1.1}, wiring: T > Put}

swallowed-error:
  - {name: a copy of fields with an error output, at most: note, nodes: {T: *hook, Copy: [set 3.4, {assignments: {assignments: [{name: id, value: "={{ $json.body.id }}"}]}}, {onError: continueErrorOutput}], Put: *put}}
