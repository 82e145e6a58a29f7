# How a secret that was typed into a step's settings is recognised. Patterns are Python regular expressions.

# Tokens known by their form: one of the `starts`, then `rest`. `what` is shown in place of the value.
tokens:
  - {starts: [sk-], rest: '(?:ant-|proj-|or-)?[\w-]{32,}', what: a model provider's key}
  - {starts: [sk_live_, sk_test_, rk_live_, whsec_], rest: '\w{16,}', what: a Stripe key}
  - {starts: [xox], rest: '[abprs]-\d[\w-]{20,}', what: a Slack token}
  - {starts: [hooks.slack.com/services/], rest: 'T\w{6,}/B\w{6,}/\w{20,}', what: a Slack webhook address}
  - {starts: [/api/webhooks/], rest: '\d{17,}/[\w-]{50,}', what: a Discord webhook address}
  - {starts: [ghp_, github_pat_, glpat-], rest: '[\w-]{20,}', what: a code host's token}
  - {starts: [AKIA], rest: '(?<!Credential=....)(?<!AccessKeyId=....)[A-Z0-9]{16}\b', what: an AWS key}  # not in a signed link
  - {starts: [AIza], rest: '[\w-]{35}', what: a Google key}
  - {starts: [shpat_, pplx-, apify_api_, gsk_, ntn_], rest: '\w{30,}', what: an API token}
  - {starts: [xkeysib-, GOCSPX-, nvapi-, tvly-, pcsk_, APP_USR-, pat-na1-, pat-eu1-, ya29.], rest: '[\w-]{28,}', what: an API token}
  - {starts: [$aact_], rest: '[\w+/=:-]{40,}', what: an Asaas key}
  - {starts: [SG.], rest: '[\w-]{20,}\.[\w-]{30,}', what: a SendGrid key}
  - {starts: [/bot], rest: '\d{8,20}:[\w-]{30,}', what: a bot token}
  - {starts: [pushcut.io/], rest: '[\w-]{20,}', what: an account's secret in an address}
  - {starts: [ipqualityscore.com/api/json/, /waInstance], rest: '\w+/(?:\w{1,24}/)?\w{30,}', what: a key in an address}
  - {starts: [z-api.io/instances/], rest: '\w{20,}/token/\w{20,}', what: a key in an address}
  - {starts: [$2a$, $2b$, $2y$], rest: '\d\d\$[\w./]{53}', what: a password's hash}
  - {starts: [eyJhbGci], rest: '[\w-]{8,}\.eyJ[\w-]{20,}\.[\w-]{20,}', what: a signed token}
  - {starts: [sb_secret_, sbp_], rest: '[\w-]{30,}', what: a Supabase key}
  - {starts: [PRIVATE KEY-----], rest: '[\\nr\s]*[\w+/]{40,}', what: a private key}

# Secrets known by their name. A name is looked for only where one of these occurs.
hints: [key, token, secret, auth, appid, hottok, segredo, chave, clave, chiave, private]
# The same, for names whose values may be as short as 8 characters. An API key has 12 or more, and any other 16.
password_hints: [passw, 'pass"', _pass, passcode, senha, contrase, kennwort, client-secret]
# How a secret's name ends.
names:
  [token, secret, password, passwd, _pass, passcode, authorization, authentication, auth, hottok, segredo, secreto, senha,
   contraseña, contrasena, passwort, kennwort]
# Words that make a secret of a `key` that follows them.
key_kinds:
  [api, access, secret, private, subscription, auth, license, master, app, client, service, admin, system, notify,
   notifier, signing, encryption, webhook, role, supabase, crypt]
# These count only as a whole name.
whole_names: [key, pass, appid, private, unique_key]
# How a secret's name may start, as it does in many languages: ChaveAcesso, token_crm. Its value must look random.
leading: [token, secret, password, apikey, api_key, key, chave, clave, chiave, senha]
# With one of these endings, such a name is about a secret or a record's key, and holds no secret.
describing: [id, name, nome, value, word, hash, type, url, uri, path, file, arn, mint, pair, externa, unica, primaria]
# Any other header with a long random value holds a secret, unless its name has one of these in it.
plain_headers:
  [id, user, data, type, agent, cookie, trace, baggage, match, version, account, instance, signature, hash, sec-, referer,
   origin, organization, project, tenant, workspace]
# A name with one of these in it holds no secret.
public: [page, next, cursor, sync, contin, max, csrf, public, publish, verify, address, contract, idempot, pix, nfe]
# Nor does one of these. Each only tells a request, a conversation, a device or a file from others.
identifying:
  [postman-token, flow_token, pubsub_token, messagesecret, replytoken, correlation_token, cart_token, checkout_token,
   booking_token, departure_token, property_token,
   device_token, fcm_token, push_token, recaptcha_token, x-xsrf-token, alt=media&token, x-amz-security-token,
   'authenticate?key', 'recover?key']
# A value that starts with one of these is made to be shown, by its maker's design.
public_starts: [pk_live_, pk_test_, sb_publishable_, phc_, pi_, seti_, 'cid-v1:']
# So is a JSON Web Token with one of these roles.
public_roles: [anon]
# In pinned data or a note, a JSON Web Token that expired before this day is of no use to anyone.
expired_before: 2027-01-01
# A value with one of these in it is made up.
made_up:
  [your, xxxx, example, placeholder, replace, insert, changeme, change_me, change-me, change.me, dummy, sample,
   redacted, here, '***', '...', '12345']
