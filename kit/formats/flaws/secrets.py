"""Secrets typed or pasted into an export. Only the kind of secret is kept, never its value."""

import hashlib
import re
from base64 import urlsafe_b64decode
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cache

import msgspec
from msgspec import Struct

from kit.base.caching import cached_property
from kit.formats.flaws.search import Place, Words, rare
from kit.knowledge import table
from kit.knowledge.vocabulary import suggests
from kit.model import Flaw

BEARER_TOKEN = rare(r"Bearer +(eyJ[\w-]+\.[\w-]+)")
NAME_BEFORE = rare(r"[\w-]*(?: \w+)?$", re.ASCII)
ASSIGNED = re.compile(
    r"""(\w{1,40}+(?:(?: \w{1,30}+){1,4}+(?=\\?"))?)(?:[*#.-]\d)?"""
    r"""(?:\\?["'],(?:"type":"string",)?"(?:value|stringValue)":"=?|\\?["']?\s?[:=]\s?\\?["'`]?=?)"""
    r""" ?((?:Bearer|Basic|Token|Key|bearer|token) )?(?=[^\s"\d]{0,600}+\d)([\w.~+/=:!@#%^*-]{8,4000})(?![\w(\[{$])"""
)
HEX_KEY = rare(r"[0-9a-f]{32}")
FILE_PATH = rare(r"/[^/]+\.[a-z]{2,4}$")
COIN = rare(r"0x[0-9a-fA-F]{40}|(?=.*[A-Z])[1-9A-HJ-NP-Za-km-z]{43,44}")  # a public contract address
RECORD_ID = rare(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-")
STORE_OPERATION = rare(r'"operation":"(?:get|set|delete|incr)"')
CODE_READ = rare(r"(?<== )[A-Za-z_]\w{0,30}(?:\.[A-Za-z_]\w{0,30})+(?![\w.-])")  # a field, with no quotes around it
URL_PASSWORD = rare(r"://[\w.-]{1,60}:([^\s/@{}$\"<>\[\]]{8,80})@\w")
CURL_PASSWORD = rare(r"""(?:-u|--user) \\?["']?[\w.@-]{1,60}:([^\s\\"'{}$]{8,80})""")
COMPARED = rare(
    r"""[^"]{0,20}",(?:"operator":\{[^{}]{0,120}\},"rightValue"|"value2"):"(?:Bearer |Basic )?([\w.~+/=-]{16,600})\""""
)
FALLBACK = rare(r"""\w{1,20}+ ?(?:\?\?|\|\|) ?\\?["']([\w.~+/=|-]{24,600})\\?["']""")
GAP = r"(?:\s|\\[nrt]){0,80}+"
RPC_KEY = rare(rf"""args\\?["']?:{GAP}\[(?:[^,\[\]]{{1,200}},){{2}}{GAP}\\?["']([\w.@!#%*+-]{{8,200}})\\?["']""")
SESSION_COOKIE = rare(
    r'"cookie(?:","value":"|\\": ?\\")[^"{]{0,6000}?(?:sess\w*|sid|auth\w*|userhash)=([\w.%+/=-]{20,2000})', re.I
)
SIGNING_KEY = rare(
    r"""(?:secret(?:_?key)? ?= ?|createHmac\([^,()]{1,20}, ?)\\?["']([^\s"'\\{}$]{12,200})\\?["']""", re.I
)
BASIC_LOGIN = rare(r"""(?:Buffer\.from|btoa)\(\\?["'][\w.@-]{1,60}:([^\s"'\\{}$]{6,80})\\?["']""")
TYPED_LOGIN = rare(  # by a browser's script, into a field that it names or has just moved on to
    r"""(?:passw|pwd|press\(\\?["']Tab)[^;,]{0,80}+(?:, ?|;[^;]{0,60}?keyboard\.type\()"""
    r"""\\?["'](?=[^"']*\d)(?=[^"']*[a-z])([^\s"'\\{}$]{6,80})\\?["']\)""",
    re.I,
)
BY_CONTEXT = {  # a word, the pattern that finds a secret in a text with that word, and what is shown in its place
    "@": (URL_PASSWORD, "a password in an address"),
    "buffer.from(": (BASIC_LOGIN, "a password for a login"),
    "btoa(": (BASIC_LOGIN, "a password for a login"),
    "page.goto(": (TYPED_LOGIN, "a password for a login"),
    "curl ": (CURL_PASSWORD, "a password in a command"),
    "cookie": (SESSION_COOKIE, "a session's cookie"),
    "createhmac": (SIGNING_KEY, "the key that it signs with"),
    "jsonrpc": (RPC_KEY, "a key among a call's arguments"),  # it signs in with a database, a user, and then the key
}
HEADERS = '"headerParameters":{"parameters":[{'
HEADER = rare(r'"name":"([^"]{1,60})","value":"=?(?:\w{1,12} )?(?!https?:)([\w.~+/=:|$-]{24,2000})"')
SIGN_IN = rare(r'"url":"[^"]{0,200}/(?:log_?in|sign[_-]?in|auth|token|session)', re.I)
PLAIN_PASSWORD = rare(r"""(?:password|senha)(?:","value":"|\\": ?\\")([^\s"\\={}<\[$*]{3,80})\\?\"""", re.I)
PASSWORD_FIELD = rare(
    r'(?:password|senha)",(?:"type":"string",)?"value":"(?=[^"]*\d)([^\s"={<\[$*][^\s"]{7,79})"', re.I
)
PASSWORD_TEST = rare(r"""(?:password|senha) ?[!=]==? ?\\?["'](?=[^"']*\d)([^\s"'\\{}<$*]{6,80})\\?["']""", re.I)
TURN = rare(r"[A-Za-z]\d|[a-z][A-Z](?![a-z]{2})")  # to a digit or a capital, as a random value does again and again
FEWEST_TURNS = 3
MOST_TOLD = 8
LONGEST_RECORD_TOKEN = 40  # characters
REQUEST_PARTS = ('"body":{', '"headers":{', '"query":{')  # of a request that a webhook received
Found = tuple[str, str]  # a secret, and what is shown in its place
WORDS = rare(
    r"[A-Za-z]+(?:[_.-][A-Za-z]+\d{0,2})+|[a-z]{3,}(?:[A-Z]{1,2}[a-z]{2,}\d?)+|(?:[A-Z]+_)+\d{1,3}(?:_[A-Z]+){2,}"
)


class Token(Struct, frozen=True, forbid_unknown_fields=True):
    starts: tuple[str, ...]
    rest: str
    what: str


class Claims(Struct, frozen=True):
    """What a JSON Web Token says of itself."""

    role: object = None
    url: object = None  # a signed link names the one file that it opens
    exp: float = float("inf")  # seconds since 1970


class Secrets(Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """data/formats/secrets.yaml, which explains each field."""

    tokens: tuple[Token, ...]
    hints: frozenset[str]
    password_hints: frozenset[str]
    names: tuple[str, ...]
    key_kinds: tuple[str, ...]
    whole_names: tuple[str, ...]
    leading: tuple[str, ...]
    describing: tuple[str, ...]
    plain_headers: tuple[str, ...]
    public: tuple[str, ...]
    identifying: tuple[str, ...]
    public_starts: tuple[str, ...]
    public_roles: tuple[str, ...]
    expired_before: date
    made_up: tuple[str, ...]

    @cached_property
    def forms(self) -> dict[str, tuple[re.Pattern[str], str]]:
        """Each token's pattern and what is shown in its place, by how it starts."""
        return {
            start: (rare(re.escape(start) + token.rest), token.what) for token in self.tokens for start in token.starts
        }

    @cached_property
    def name_hints(self) -> frozenset[str]:
        return self.hints | self.password_hints

    @cached_property
    def name(self) -> re.Pattern[str]:
        kinds, names, whole = ("|".join(words) for words in (self.key_kinds, self.names, self.whole_names))
        return re.compile(f"(?:(?:{kinds})[-_ ]?key|{names}|^(?:{whole}))(?=_?\\d?$)")

    @cached_property
    def leading_name(self) -> re.Pattern[str]:
        return re.compile(f"^(?!.*(?:{'|'.join(self.describing)})s?_?\\d?$)(?:{'|'.join(self.leading)})")


@cache
def _known() -> Secrets:
    return table("formats/secrets.yaml", Secrets)


def words() -> list[str]:
    """A secret is looked for only where one of these stands."""
    return [*_known().forms, *sorted(_known().name_hints), *BY_CONTEXT, HEADERS]


@cache
def _own_words() -> Words:
    return Words(words())


def _is_made_up(value: str) -> bool:
    return any(map(value.lower().__contains__, _known().made_up))


def _looks_real(value: str) -> bool:
    """Whether text looks like a secret rather than a word, a name or a stand-in."""
    varied = len(set(value)) > 6 and any(map(str.isdigit, value))
    return varied and not WORDS.fullmatch(value) and not _is_made_up(value)


def _looks_random(value: str) -> bool:
    return len(TURN.findall(value)) >= FEWEST_TURNS


def _by_form(text: str, start: str, at: int) -> Iterator[Found]:
    pattern, what = _known().forms[start]
    if found := pattern.match(text, at):
        before = text[max(at - 2, 0) : at]
        stands_alone = start.startswith("/") or before == "\\n" or not before[-1:].isalnum()
        if stands_alone and _looks_real(found[0]):
            yield found[0], what


def _by_context(text: str, word: str) -> list[Found]:
    pattern, what = BY_CONTEXT[word]
    if pattern is SIGNING_KEY:  # it is one even if it is made of words
        return [(value, what) for value in pattern.findall(text) if not _is_made_up(value)]
    if pattern in (BASIC_LOGIN, TYPED_LOGIN):
        return [(value, what) for value in pattern.findall(text) if not suggests("stands_for_password", value)]
    return [(value, what) for value in pattern.findall(text) if _looks_real(value)]


def _claims(value: str) -> Claims:
    try:
        return msgspec.json.decode(urlsafe_b64decode(value.split(".")[1] + "=="), type=Claims)
    except (IndexError, ValueError, RecursionError):
        return Claims()


def signs_in_as_anyone(text: str) -> bool:
    """Whether a request's bearer token is one that is made to be shown, as a web page's key to its database is."""
    found = BEARER_TOKEN.search(text)
    return found is not None and _claims(found[1]).role in _known().public_roles


def _grants_nothing(value: str, in_data: bool) -> bool:
    """Whether a value is made to be shown, or has expired. One that a step still sends needs replacing all the same."""
    known = _known()
    if not value.startswith("eyJ"):
        return value.startswith(known.public_starts)
    claims, limit = _claims(value), (known.expired_before - date(1970, 1, 1)).total_seconds()
    return claims.role in known.public_roles or bool(claims.url) or (in_data and claims.exp < limit)


def _only_identifies(lead: str) -> bool:
    """Whether the text ahead of a value ends in the whole name of something that is no secret."""
    return any(lead.endswith(name) and not lead.removesuffix(name)[-1:].isalpha() for name in _known().identifying)


def _is_public(name: str, value: str, found: re.Match[str]) -> bool:
    is_setting = found.string.startswith('":"', found.end(1))
    names_entry = is_setting and (RECORD_ID.search(value) or STORE_OPERATION.search(found.string))
    if name in ("key", "chave", "clave") and ("@" in value or names_entry or FILE_PATH.search(value)):
        return True  # a store's key is often a person's, a record's or a file's
    if CODE_READ.match(found.string, found.start(3)) or (name.endswith("list") and RECORD_ID.match(value)):
        return True
    if (name == "token" and COIN.fullmatch(value)) or "://" in value:
        return True
    lead = found.string[max(found.start() - 30, 0) : found.end(1)].lower()
    return any(map(name.__contains__, _known().public)) or _only_identifies(lead)


def _assigned(text: str, hint: str, found: re.Match[str]) -> Iterator[Found]:
    """A value that is given to a secret's name. A bare `key` is often no secret, and must be longer."""
    scheme, value = found[2], found[3]
    if not _looks_real(value):
        return
    before = NAME_BEFORE.search(text, max(found.start() - 30, 0), found.start())
    name = ((before[0] if before else "") + found[1]).lower()
    shortest = 8 if hint in _known().password_hints else 24 if name == "key" and not scheme else 16
    is_random = _looks_random(value)
    if is_random and name.endswith(("api_key", "apikey")):
        shortest = 12
    label = _known().name.search(name) or (is_random and _known().leading_name.match(name))
    if not label and name.endswith("_key") and HEX_KEY.fullmatch(value):
        label = re.search("key$", name)  # named after its product
    if label and len(value) >= shortest and not _is_public(name, value, found):
        yield value, f"a value for “{label[0]}”"


def _compared(text: str, at: int) -> Iterator[Found]:
    """A value that a condition compares a request's header with."""
    found = COMPARED.match(text, at)
    if found and _looks_real(found[1]):
        yield found[1], "the token that it checks for"


def _fallen_back_on(text: str, at: int) -> Iterator[Found]:
    """A value that stands in when a secret's field or variable is empty."""
    found = FALLBACK.match(text, at)
    if found and _looks_real(found[1]) and _looks_random(found[1]):
        yield found[1], "a fallback for a key"


def _in_headers(text: str, at: int) -> Iterator[Found]:
    """A header may be named after its product, so there a random value is enough."""
    for name, value in HEADER.findall(text, at, text.find("}]}", at)):
        is_plain = any(map(name.lower().__contains__, _known().plain_headers + _known().public))
        if not is_plain and _looks_real(value) and _looks_random(value):
            yield value, "a key in a header"


def _typed_passwords(text: str) -> list[Found]:
    """A password that is sent to a sign-in address is real, however weak.

    So is one with a digit, in its own field or in a program's test of what a caller sent.
    """
    typed = PLAIN_PASSWORD.findall(text) if SIGN_IN.search(text) else []
    typed += [value for value in PASSWORD_FIELD.findall(text) + PASSWORD_TEST.findall(text) if not _is_made_up(value)]
    return [(value, "a value for “password”") for value in typed if not suggests("stands_for_password", value)]


def _is_record_field(text: str, found: re.Match[str]) -> bool:
    """A short, bare `token` is an order's or a form's own, unless it came in a request's headers or query."""
    name = text[found.start() - 1 : found.end(1) + 1].strip('"').lower()
    if name == "token":
        body, *others = (text.rfind(part, 0, found.start()) for part in REQUEST_PARTS)
        return body >= max(others) and len(found[3]) <= LONGEST_RECORD_TOKEN
    return name in _known().whole_names


def _by_name(text: str, places: list[Place], in_data: bool) -> list[Found]:
    hints = _known().name_hints
    found: list[Found] = []
    for word, at in places:
        if word not in hints:
            continue
        if assigned := ASSIGNED.match(text, at):
            if not (in_data and _is_record_field(text, assigned)):
                found += _assigned(text, word, assigned)
        elif "headers" in text[max(at - 40, 0) : at]:
            found += _compared(text, at)
        else:
            found += _fallen_back_on(text, at)
    return found


def _candidates(text: str, places: list[Place], in_data: bool) -> list[Found]:
    """The surest come first, since a secret that is found in two ways is named by the first."""
    known, seen = _known(), dict(places)
    by_name = _by_name(text, places, in_data)
    if known.hints.issuperset(seen):  # as in most texts
        return by_name
    by_form = [found for word, at in places if word in known.forms for found in _by_form(text, word, at)]
    by_context = [found for word in seen if word in BY_CONTEXT for found in _by_context(text, word)]
    signed_in = [] if known.password_hints.isdisjoint(seen) else _typed_passwords(text)
    in_headers = [found for word, at in places if word == HEADERS for found in _in_headers(text, at)]
    return by_form + by_context + by_name + signed_in + in_headers


def secrets_in(text: str, in_data: bool = False, places: list[Place] | None = None) -> dict[str, str]:
    """PRIVATE: each secret, and what is shown in its place. One that is found in two ways counts once.

    `in_data`: the text holds records, in which a field that is only called `key`, or an expired token, is no secret.
    """
    places = places or _own_words().places(text).get(0)
    secrets: dict[str, str] = {}
    for value, what in _candidates(text, places, in_data) if places else ():
        if not any(value in known or known in value for known in secrets) and not _grants_nothing(value, in_data):
            secrets[value] = what
        if len(secrets) > MOST_TOLD:
            break
    return secrets


def mark(secret: str) -> str:
    """It tells two secrets apart, and is far too short to give either away."""
    return hashlib.blake2b(secret.encode(errors="replace"), digest_size=2).hexdigest()


def secret_at(text: str, places: list[Place]) -> Flaw | None:
    """One flaw for all the secrets."""
    if not (secrets := secrets_in(text, places=places)):
        return None
    kinds = Counter(list(secrets.values())[:MOST_TOLD])
    told = [what if times == 1 else f"{what} ({times} different ones)" for what, times in kinds.items()]
    wording = " and ".join(told) + (" and more" if len(secrets) > MOST_TOLD else "")
    return Flaw("secret-in-export", wording, marks=frozenset(map(mark, secrets)))
