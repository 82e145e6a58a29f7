# The words by which the kit recognises what a field, a value or a part of a path is for.
# Each list is matched anywhere in a name, in any case. ^ and $ tie a word to the start and the end of the name.

# Queues: values and columns that say where an item stands
done: done sent processed notified posted published complete handled read\b archiv synced invoiced exported last cursor
busy: processing progress taken running lock claim sending working started
tally: (?<!ac)(?<!dis)count$ attempts?$ tries$
usage: version$ revision$ hits$ views$ visits$ frequen tentativas intentos ^(?:qtd_?)?usos?$ ^vezes ^veces
of_value: stock inventor seat credit ticket coin point quota balance saldo amount wallet quantity qty
bookmark: last cursor seen processed since sent known
progress_store: last cursor seen processed since checkpoint watermark

by_state: unread -label nouserlabels -is\b
# Loops
counter: attempt retr[yi] tries count iter loop round index poll elapsed deadline ^[ni]$
paging: next more cursor page length offset remain
unfinished: ^done$ fail error cancel abort reject time.?out timed pending progress processing running queue wait start

# Routes that are meant to lead nowhere
idle_route: >-
  ^0$ ignor skip other none nothing ^no ^not same unchanged spam junk discard drop default fallback unknown invalid
  irrelevant neutral cancel ^error$ ^ok$ done ^end ^false$ ^true$ ^fail$ ^pass$ disabl desa[ck]?tiv block bloque
  ^exit ^quit ^/start$ paus aguard ^wait ^off$ \bn[aã]o\b ^ou?tr[oa]s?$
media_kind: ^imagen?m?$ ^photo$ ^foto$ ^v[ií]deo$ ^[aá]udio$ ^voice$ ^documento?$ ^sticker$ ^pdf$
catch_all: ^others?$ ^ou?tr[oa]s?$ ^autres?$ ^sonstige ^andere ^misc ^unknown$ ^none$ ^default$ ^general$

# Feeds: fields that hold a time, and settings that ask only for the latest entries
time: date time created published age$
file_created: ^file.?(?:created|added)$ ^pageAdded
file_event: ^file.?(?:created|updated)$
file_changed: ^file.?(?:updated|changed|modified)$ ^paged?Updated
recent: when(?::|%3A) since after\b start_?time ^top$ [?&]t=

# Look-ups
size: length$ ^count$ found$ exists$ empty$
history: histor messages mensage mensaje chat memor convers
envelope: ^total(?:_?count|_?size)?$ ^results$ ^records$ ^hits$
unique_key: ^_?id$ ^uuid$ ^e?mail$ phone ^username$
lookup_key: (?:^|_)(?:id|uuid|key|name|nome|nombre|slug|chave)(?:_|$) ^e?mail$
row_name: ^_?(?:uu)?id$ ^(?:key|chave|clave|slug|name|nome|nombre)$ vari[aá][bv]e?l ^setting ^config ^param
row_default: _at$ At$ ^(?:id|uuid)$ status
reply_field: id$ at$ time$ date$ type$ link$ url$ ^file_?name$ ^(?:first|last|full|display)_?name$ ^property_ count$ number$
row_id: ^_?id$ ^row_number$
not_a_collection: >-
  ^api$ ^v$ ^rest$ ^json$ ^search$ ^query$ ^by$ ^id$ ^data$ ^list$ ^find$ ^lookup$ ^exists$ ^check$ ^count$ ^pending$
  ^new$ ^unread$ ^unsent$ ^open$ ^due$ ^status$
switched_off: paus blocked bloque take.?over hand.?o(?:ff|ver) ^human muted
any_resource: ^fileFolder$

# Events and replies
event_id: >-
  ^(?:body\.)?(?:id|ref|reference)$
  (?:event|delivery|request|order|payment|transaction|invoice|booking|ticket|job)[._-]?(?:id|no|number|ref|reference)$
event_kind: (?:^|\.)event(?:[._]?(?:type|name))?$ ^body\.(?:message\.)?type$
chat_address: ^chat$ ^chat_?id$ ^replyToken$ ^remoteJid$
error_field: ^errors?$ ^statusCode$ ^ok$ ^success$
outcome: ^status$ ^ok$ ^success$ ^code$
receipt_field: ^id$ ^ok$ ^success$
outcome_flag: ^ok$ ^success$
status_code: ^statusCode$
business_record: appointment booking reservation order subscription account user customer contact ^event$
error_code: ^status(?:Code)?$
about_errors: error
error_detail: ^message$ ^description$ ^stack$ ^details?$ ^cause$ ^code$ ^name$ ^node$ status
error_report: (?<![a-z])err(?:o|or|eur)(?![a-z]) error.?(?:message|text) fehler

# Who is calling
proof: signature hmac secret passw passcode authori[sz] (?:api|auth).?key (?<!reply)(?<!page)token$ verif captcha ^valid$ ^x-.*key
login_column: ^(?:(?:session|auth|access|api|login)_?token|api_?key)(?:_hash)?$ ^(?:token|code|otp|key|password)_hash$
checks_token: hmac verify signature ^subtle$ ^https?Request
verifying: hmac timingSafeEqual signature compare_digest ^jwt$
key_header: ^authorization$ api.?key$ token$
access_key: ^authorization$ api.?key$ access.?key$ ^key$ ^appid$ (?<!page)token$ ^tk$ secret$ passw senha
password: ^pass(?:word|wd)?(?:_?hash)?$ ^senha$ ^contrase[nñ]a$ ^passwort$
sign_up: /auth/ sign.?up /rpc/
stands_for_password: pass senha secret your xxx redact change example here aqui \.\.\.
private_host: >-
  \.(?:local|localhost|localdomain|internal|intranet|lan|home|corp|svc|docker|consul|arpa|test|example|invalid)$
  \.ts\.net$ \.[a-z]*[_\d-][^.]*$ \.(?:default|svc)\.
handshake: hub\. challenge
secret_like: ^(?=.*\d)[\w-]{16,}$
sender_id: (?:from|user|sender|chat)[._]?id$
sender: (?:from|user|sender|chat)[._]?(?:id|name)$ (?:^|\.)from$ wa_id$ phone remoteJid
random_path: '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} [0-9a-f]{32}'
public_path: regist sign.?up subscri contac?t.?(?:form|us)?$ waitlist newsletter lead.?intake
probe_path: test health ping \bdev\b verif
addressee: ^chat_?id$ ^(?:send)?to(?:Email)?$ ^number$ phone recipient
any_id: id$
session: (?:session|conversation|chat|user)[_\s]?id$ remoteJid
personal: e-?mail$ phone telefon (?:first|last|full|vor|nach)[_\s]?name$ birth ^cpf$ address$
people: >-
  (?:^|[\W_])(?:users|usu[aá]rios|customers|clientes?|clients|contacts|conta[ct]?tos|leads|pa[ct]ient[es]+|students|alu[mn]n?os|members|employees|guests|subscribers|kunden|appointments|bookings|reservations|orders|invoices|conversations|messages)$
person: ^user(?:name)?$ ^from$ ^sender$ ^uuid$
owner_key: ^(?:user|customer|client|patient|member|owner|chat|telegram|session)[_\s]?id$ ^id_(?:us|client) phone$ ^telefon remoteJid
same_for_all: ^body\.entry\.0\.id$ phone_number_id$ ^headers\.(?:x-forwarded-)?(?:host|proto|port|server|origin|content-type|user-agent)$ ^webhookUrl$ ^executionMode$

# Models
not_text_model: embed whisper tts dall image audio
answer: ^output$ ^text$ ^content$ ^response$ ^message$ ^result$ ^answer$ ^reply$
typed_text: ^(?:your.?)?(?:e-?mail|message|text|subject|(?:full|first|last)?.?name|question|comments?)$ ^chatInput$ ^snippet$
speech: transcri speech-to-text
only_numbers: ^embeddings?$ ^vector$ ^usage(?:Metadata)?$
text_completion: /chat/completions$ /v1/messages$
about_call: usage token ^model ^meta status ^success$ tool intermediate ^id$ duration cost finish
changes_case: lower upper

# Text
prose: >-
  message text content descri snippet prompt comment title subject summary caption answer question review note
  feedback transcript ^html$ ^body$ ^output$ chatInput ^query$ reason details? excerpt markdown conversation mensa texto
  justific ^motivo nachricht betreff coment observa[cç] pergunta pregunta resposta respuesta ass?unto t[ií]tulo ^sql$
  ^street$ address.?(?:line.?)?\d ^(?!.*(?:mail|ip|wallet|from|to|token|contract|mac).?address).*address$ ^endere[cç]o ^complemento$ ^direcci[oó]n$ \?\s*$
mail_party: ^from$ ^to$ ^cc$ ^replyTo$ ^emailAddress$
own_name: (?:first|last|full|customer|company|contact|client|push)[_\s]?name\]?$
typed_name: ^name$ ^nome$ ^nombre$ ^company$ ^empresa$ ^topic$ ^file_?name$
file_name: ^file_?(?:name|path)$ ^path$ ^original_?name$
one_line: url$ domain website keyword
statement: query sql
may_escape: replace stringify escape saniti[sz] encode dumps
identifier: >-
  (?:^|_|(?<=[a-z]))ids?$ type$ url$ link$ date$ time(?:stamp)?$ count$ number$ ^n[uú]mero length$ code$ status$ score$
set_by_platform: ^workflow$ ^webhookUrl$ ^executionMode$ ^submittedAt$ ^formMode$ ^jwtPayload$ ^action$
keeps_text: >-
  ^slice$ ^substr(?:ing)?$ ^toUpperCase$ ^trim(?:Start|End)$ ^join$ ^upper$ ^toString$ ^normalize$ ^pad(?:Start|End)$
  ^parseJson$ ^split$ ^filter$ ^flat$ ^first$ ^last$ ^pop$ ^shift$ ^at$ ^find$ ^decodeURI
  ^remove(?:Markdown|Tags)$ ^to(?:Title|Sentence)Case$ ^[lr]strip$
joins_text: ^either$ ^\$ifEmpty$ ^\+$ ^concat$ ^(?:os\.)?path\.(?:join|resolve)$
marked_text: (?<!execution\.)(?:url|link)$ file_?name$ e-?mail$ username$ error\.(?:message|description|stack)$ std(?:out|err)$
may_unmark: ^replace ^removeMarkdown$ ^split$
replaces_text: ^replace(?:All)?$
whole_pattern: '^(?![^(]*\|)/\^(?:[\w{},+*?()|:-]|\\[dw.-]|\[(?:[\w.-]|\\[dw.-])+\])+\$/i?$'
taming_pattern: >-
  ['"] \[\^ \\[WD] \\u \\x \.\. \\\.\\\. \[.*[/;&|]
dollar_pattern: '\\\$ \[[^\]]*\$ ^\$$'
breaks_json: \n "
any_setting: values?\d?$ ^parameters?$ ^assignments$ ^fields$ ^string$ ^code$ ^conditions$ ^options$ ^content$
presentation: reply_?to_?message parse_?mode icon preview
inbox: message thread
mail_preview: ^snippet$ ^bodyPreview$
mail_body: ^text ^html$ ^body$ ^content$ ^data$
message_key: ^update_id$ ^message_id$
said: ^query$ ^prompt$ ^message$ ^text$ ^body$ ^chatInput$ ^question$ ^mensa(?:gem|je)$
chat_text: message text question chatInput ^query$ ^prompt$ ^body$ conversation mensa

# Programs
logging: ^console\. ^print$
type_check: ^Array\.isArray$ ^isinstance$
sorting: ^sort(?:ed)?$ ^toSorted$
parses_json: ^JSON\.parse$ ^json\.loads$
runs_shell: ^child_process\.exec(?:Sync)?$
loads_file: getBinaryDataBuffer getBinaryStream
item_link: ^pairedItem$

# Settings
required_setting: ^\w*(?:id|url|to|email|recipients?|key|table|base|number)(?:\.value)?$
destination: ^url$ ^chatId$ ^(?:send)?to(?:Email|Recipients)?$ ^recipientPhoneNumber$
narrowing: filter query where condition interval ^cron
range_end: ^end (?:^|_)end(?:_|$) ^to$ ^to_?date ^date_?to$ until before max$
fixed_by_nature: version birth ^dob$ since after min$ founded anchor epoch
for_example: example \bif\s?$ e\.g\. suppos assum
embeds: embed
taken_out: redact removed masked hidden scrub
file_link: (?:file|pdf|image|audio|video|media|download|document)_?(?:url|link)$
own_workflows: /api/v1/workflows
api_address: ^api\. /api/ /v\d+/
cursor: cursor ^next (?:^|_)next$ has_?more ^offset$ ^link$ total.?pages
needed_value: (?:^|[_\s]|(?<=[a-z]))(?:id|url|key|token)$ mail$ channel$
takes_json_text: slack\.com$ telegram\.org$ facebook\.com$ instagram\.com$ vk\.com$
takes_each_value: queryReplacement$
holds_a_name: field column key$ propert path$
holds_list: ^messages$ ^contents$
holds_text: input payload data$ text content message body value json string arg prompt query variables mensa
about_expressions: \bn8n\b \bexpressions?\b
