# Traits that a profile alone does not give. kit/model/effect.py says what each means, and docs/effects.md the format.

# By what was judged: the profile, the effect's kind, the verb, the thing acted on and the service.
judged:
  jotting: [{profile: store, thing: note}, {profile: extend, thing: document page}]
  sets_up: [{verb: unarchive}]
  aside: [{thing: reaction}, {kind: create, thing: log}, {kind: update, thing: "message*", service: discord slack telegram}]
  passing: [{kind: create, thing: upload}]
  chat_memory: [{thing: "*chat?message"}]
  paid_message: [{kind: send notify, thing: "*sms *call"}]
  personal: [{profile: list, thing: "*order *customer *contact *invoice *charge *deal"}]
  commitment: [{kind: create, thing: "*order* *booking* *reservation* *shipment* *account* *user* *enrol*"}]
  draft: [{thing: "*draft*"}]
  takes_off_queue: [{kind: delete}, {kind: update, verb: archive}]
  edits: [{profile: update, verb: update edit set change modify patch}]
  cancels: [{profile: close rebill, verb: cancel}]
  feed: [{profile: list, service: rss reddit hacker?news}]
  spreadsheet: [{service: google?sheets excel}]

# By the step: its app, resource, operation and table, its request's path and body, its shell command, and the kind.
steps:
  sets_up: [{body: '"addSheet"'}]
  aside: [{kind: create, place: "log logs *[._]logs *[._]log"}, {kind: create, path: "*[/_]log *[/_]logs"}]
  reserves: [{kind: bill, body: 'capture_?method\W{1,6}manual|capture\W{1,6}false|intent\W{1,6}authorize'}]
  passes_new: [{operation: "*notexist* *not?exist*"}]
  takes_next: [{operation: pop}]
  counts_runs: [{resource: execution}, {path: "*/executions*"}]
  replies: [{path: "*/reply"}, {operation: reply}]
  verifies: [{operation: verify}, {path: "*verify* *introspect* *decrypt*"}]
  run_record: [{app: executionData}]
  search_index: [{app: "vectorStore*"}]
  local_model: [{app: "*ollama*"}]
  any_command: [{command: "{}* *[;&|]{}* *[;&|]?{}*"}]
