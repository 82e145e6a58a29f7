# How a stand-in that was left in a step's settings is recognised. Patterns are Python regular expressions.

# A stand-in is looked for only where one of these starts.
hints:
  [your, <your, '[your', replace_, replace-, <replace, '[replace', insert_, insert-, <insert, '[insert', changeme, change_me,
   __placeholder, placeholder_, '>"', _aqui, xxxx, bearer, '12345', /path/to/, _id/, tu_, seu_, sua_, votre_]
forms:
  - '(?<![A-Za-z$.])YOUR[_-][A-Z][A-Z_-]+'
  - '(?<![A-Za-z$.])(?:REPLACE|INSERT)[_-](?:ME|WITH|YOUR|THIS|HERE)[A-Z_]*'
  - '(?<![A-Za-z$.])CHANGE_?ME'
  - '(?:(?<=")|(?<=DE_))(?:TU|SEU|SUA|VOTRE)_[A-Z][A-Z_]{3,}"'
  - '[<\[](?i:(?:your|insert|replace)[ _-][\w -]{2,40})[>\]]'
  - '(?<!"name":")(?<![.\w])your[_-](?:api|access|token|key|domain|subdomain|instance|account|project|bucket|server|site|company)[\w-]*'
  - '(?<!"name":")(?<![.\w])(?i:your[ _-]{1,2}(?:[a-z]+[ _-]{1,2}){0,4}(?:here|(?:api)?key|token|id|url|address))\b[\]>}\\ ]{0,2}"'
  - '(?i:your[_.-]?(?:e?mail|name)@|(?<=@)your[_-]?(?:domain|company)\.)'
  - '__PLACEHOLDER_VALUE__'
  - '(?<=")PLACEHOLDER_[A-Z_]+(?=")'
  - '(?<![\w.])/path/to/\w'
  - '(?:(?<=[a-z]Id":")|(?<=URL":")|(?<=[a-z]Id":"=)|(?<=URL":"=))12345(?:6|67|678|6789|67890)?"'
  - '(?i:(?<=key)>|(?<=token)>|(?<=id)>|_aqui)"'
  - '(?<=/)YOUR[/ ][A-Z]'
  - '(?<=[a-z]-)x{4,}(?=[/.])'
  - '(?<=[A-Z]{4})_ID/[a-z]'
  - '(?:(?<=[/"=])|(?<=app)|(?<=tbl))(?:x{6,}|X{6,})[xX-]*(?=[/"])'
  - '(?<=[/"=])your-[a-z]+(?:-[a-z]+)*(?=[/"])'
  - 'Bearer (?:\$?(?:[A-Za-z]+[_ -])*(?:API|APIKEY|KEY|TOKEN)|<[\w -]+>|(?:[a-z]+ )+(?:key|token))\\?"'
# Stand-ins for the host of a web address, each of which holds one of `host_hints`. The reserved example.com is left
# out: it is what real hosts are replaced with when an export is cleaned for sharing.
host_hints: [your, '://<', '://[', domain., dominio., exempl, ejemplo, beispiel, esempio, site., empresa., votre-, deine-]
hosts:
  - '\{?YOUR[ _-]?[A-Z]'
  - '\{?(?i:your|votre|deine)[ _-]\w'
  - '(?i:your(?:main|own|n8n)?(?:domain|(?:web)?site|server|company|store|shop|app|instance|host|url|blog))\b'
  - '(?i:(?:my|meu|seu|sua|tu|mi)[_-]?(?:domain|dominio|site|empresa))\.'
  - '(?i:domain|dominio|exemplo|exemple|ejemplo|beispiel|esempio)\.(?:com|org|net|de|fr|es|it)\b(?!\.au)'
  - '<[A-Za-z][\w -]{2,40}>|\[[A-Za-z][\w -]{2,40}\]'
# These count only as a setting's whole value, and each ends in one of `whole_hints`.
whole_hints: ['>"', ']"', 'url}"', 'id}"', 'key}"', 'token}"', 'apikey"', 'api key"', 'api_key"', 'api-key"', 'token"', 'chave"', 'clave"']
whole_values:
  - '<(?=[^>"]*[ _-]|[a-z\d]{7})[A-Za-z][\w -]{3,40}>'
  - '\[(?:[A-Z]+(?:[_ ][A-Z]+)+|[A-Z][\w ]{2,30} (?:ID|URL|Key))\]'
  - '\{[A-Z]+(?:_[A-Z]+)*_(?:URL|ID|KEY|TOKEN)\}'
  - '(?:[Tt][Uu]|S[Uu][Aa]|S[Ee][Uu]|VOTRE|DEIN)[_ -](?i:api[_ -]?key|token|chave|clave)'
# Settings in which a name in capitals that ends in _ID, _URL or _ADDRESS is a stand-in.
destinations: [documentId, sheetId, chatId, channelId, databaseId, folderId, tableId, base, url, to, recipient]
# Settings that hold prose or code, where a stand-in may well be meant. Any part of the name, in any case.
prose: [text, message, prompt, ^system$, instruction, content, html, description, code, schema, example, 'notes?$', placeholder, label, selector, subject, title, ^path$, body$]
# Those of them that hold a message, in which a stand-in counts only for a link, in capitals or in square brackets.
messages: [message, html, text]
# Those of them that hold a program, in which a stand-in counts only as a constant or as the host of an address.
programs: [jsCode, pythonCode, functionCode]
