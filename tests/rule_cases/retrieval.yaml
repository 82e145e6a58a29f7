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
  - {name: WhatsApp's receipts as messages, fires: warning, step: T, nodes: {T: [whatsAppTrigger, {updates: [messages]}], Ask: *answer_text, Reply: *send_back}}
  - {name: no receipts, nodes: {T: [whatsAppTrigger, {updates: [messages], options: {messageStatusUpdates: []}}], Ask: *answer_text, Reply: *send_back}}
  - {name: receipts that a test turns away, nodes: {T: [whatsAppTrigger, {updates: [messages]}], Any: [if, {conditions: {string: [{value1: "={{ $json.messages }}", operation: isNotEmpty}]}}], Ask: *answer_text, Reply: *send_back}}

missing-field:
  - {name: a chat's headers, fires: warning, nodes: {T: ai.chatTrigger 1.1, Keep: [httpRequest 4.2, {method: PUT, url: "=https://campus.example.com/v1/visits/{{ $json.headers.host }}"}]}}
  - {name: the item after a download with its headers, fires: warning, nodes: {T: *hook, Get: [httpRequest 4.2, {url: "https://till.example.com/a.pdf", options: {response: {response: {fullResponse: true, responseFormat: file}}}}], Keep: [httpRequest 4.2, {method: PUT, url: "=https://campus.example.com/v1/files/{{ $json.body.id }}"}]}}

garbled-value:
  - {name: the content of a file under a computed name, fires: warning, says: marker, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "const name = Object.keys($binary)[0]; return [{json: {name: $json.name, id: $binary[name].data}}];"}], Put: *put}}
  - {name: a test of whether such a file is there, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "const name = Object.keys($binary)[0]; if ($binary[name].data) return items; return [];"}], Put: *put}}

broken-setting:
  - {name: code that names only its files, fires: warning, says: undefined, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "return [{json: {id: $binary.data.fileName}}];"}], Put: *put}}
  - {name: code that names its item too, nodes: {T: *new_in_folder, Get: *this_file, Read: [code 2, {jsCode: "return [{json: {...$json, id: $binary.data.fileName}}];"}], Put: *put}}
