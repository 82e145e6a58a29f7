"""An HTTP call's effect, from its method, its host, its path and, where those say too little, its body."""

import re
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from kit.base.words import split
from kit.effects import tables, verbs
from kit.effects.tables import Service, words
from kit.knowledge import table
from kit.model import Call, Effect

READING = ("GET", "HEAD", "OPTIONS")
METHOD_VERBS = {"POST": "create", "PUT": "update", "PATCH": "update", "DELETE": "delete"}
JOINING = ("enlist", "subscribe", "toggle", "grant")  # the profiles that put one thing into another
GAP = r"(?:\s|\\[nrt])*+"
MUTATION = re.compile(rf"""(?:^|["'`=}}\n]|\\n) {{0,80}}mutation\b[^{{]{{0,2000}}\{{{GAP}(?:\w+\s*:\s*)?(\w*)""")
QUERY = re.compile(rf"""(?:^|\bquery["']?\s*:[\s"'`=]+){GAP}(?:query\b[^{{]{{0,2000}}\{{|\{{{GAP}\w+\s*[({{])""")
RPC_METHOD = re.compile(r"""["']method["']\s*:\s*["']([\w./]{1,80})["']""")
ACTION = re.compile(r'[?&"](?:action|cmd|op)(?:=|":")([A-Za-z]\w{1,40})')
PROMPTS = re.compile(r"""\b(?:prompt|max_tokens)["']?\s*:|"role"\s*:\s*"(?:user|system)"\s*,\s*"content""")
SENDS = re.compile(r"/wallets?/|/(?:send|transfers?|transactions?)$")
HOSTED_PAGE = re.compile(r'"type"\s*:\s*"redirect"|"(?:redirectUrl|success_url)"')  # where the customer is yet to pay
FIELD = re.compile(r"""\b(\w{1,40})\\?["']?\s?[:=]""")
WORDY = re.compile(r"[A-Za-z][A-Za-z_.-]{1,40}")
ID = re.compile(r"(?<=/)(?!v\d+/)[^/\d]*+\d[^/]*")
TOKEN_LIKE = re.compile(r"(?=.*\d).{10}|.{25}|.*[^a-z0-9-]")


@cache
def _routes(service: str, method: str) -> list[tuple[str, str]]:
    known = table("effects/calls.yaml", dict[str, dict[str, str]])
    lines = [(key.split(), ruling) for key, ruling in known.get(service, {}).items()]
    return [(piece, ruling) for key, ruling in lines if method in key for piece in key if not piece.isupper()]


def _shown(host: str) -> str:
    """A host without the labels that could be a secret, as those of private hooks and tunnels are.

    >>> _shown("api.example.com"), _shown("eo1x9k2p7q4r8s.hooks.example"), _shown("{}.example.com")
    ('api.example.com', '….hooks.example', '….example.com')
    """
    return ".".join("…" if TOKEN_LIKE.match(label) else label for label in host[-255:].split("."))


def _by_body(call: Call, service: Service, basis: str) -> Effect | None:
    """GraphQL and JSON-RPC send everything by POST, to one path."""
    if "mutation" in call.body and (mutation := MUTATION.search(call.body)):
        named = verbs.judge(mutation[1], "", service, basis, private=True)
        return named if named and named.effect == "write" else tables.effect("change", basis, service)
    if QUERY.search(call.body):
        return tables.effect("paid" if service.family == "paid" else "read", basis, service)
    if "jsonrpc" in call.body and (method := RPC_METHOD.search(call.body)):
        return verbs.judge(method[1], "", service, basis, private=True) or tables.effect("unknown", basis, service)
    if call.path.partition("?")[0].rstrip("/").endswith(("graphql", "graphql.json")):
        return replace(tables.effect("unknown", basis, service), reason="sends a query that is computed as it runs")
    return None


class PathEnd(Struct, frozen=True):
    """The last three words of a path, ids left out. They name an action (/orders/search) or a thing (/orders)."""

    segments: tuple[str, ...]
    earlier: str
    before: str
    last: str

    @classmethod
    def of(cls, path: str) -> "PathEnd":
        segments = ("", "", *(each.removesuffix(".json") for each in path[-300:].replace(":", "/").split("/") if each))
        wordy = ["", "", "", *(each for each in segments if WORDY.fullmatch(each) and each != "api")]
        return cls(segments, *wordy[-3:])

    @property
    def ends_in_word(self) -> bool:
        return self.segments[-1] == self.last

    @property
    def verb(self) -> str:
        return verbs.verb_in(split(self.last))

    @property
    def noun(self) -> str:
        return verbs.singular(parts[-1]) if (parts := split(self.last)) else ""

    @property
    def acts(self) -> bool:
        """Whether the last word names an action."""
        if self.verb in verbs.weak():
            return self.verb in words().requests.acts_if_last and (self.ends_in_word or len(split(self.last)) > 1)
        return bool(self.verb)

    @property
    def only_looks_like_a_read(self) -> bool:
        """/users/{}/verify changes that user, and /mailing-list is a thing, unlike /users.list."""
        if self.verb in words().requests.marks_checked:
            return self.segments[-2] != self.before
        return self.verb == "list" and self.last.endswith(("-list", "_list"))


def _named(operation: str, resource: str, service: Service, basis: str) -> Effect:
    return verbs.judge(operation, resource, service, basis, private=True) or tables.effect("submit", basis, service)


def _by_get(path: PathEnd, service: Service, basis: str) -> Effect:
    bare_verb = service.name.startswith("api.") and len(split(path.last)) == 1  # /send, but not /create-qr-code
    is_api = service.family or "api" in path.segments or bare_verb
    if is_api and path.acts and path.ends_in_word and split(path.last)[0] in words().requests.acts_on_get:
        return _named(path.last, path.before, service, basis)
    if service.family == "paid" and _named("get", path.before, service, basis).effect != "read":
        return _named("get", path.last, service, basis)
    return tables.effect("read", basis, service)


def _posted(path: PathEnd, service: Service, basis: str) -> tuple[str, str]:
    """The operation and the resource that a POST's path names."""
    leads = words().requests.leads
    own_kind = _named(path.last, "", service, basis).kind if path.acts else None
    if path.before in leads and own_kind not in ("create", "delete", "send", "bill"):
        return path.before, path.last
    if path.only_looks_like_a_read:
        return "post", ""
    if path.acts and verbs.verbs()[path.verb] != "program":
        return path.last, path.before
    if not path.ends_in_word and verbs.ruling("add", path.noun, service.family) in JOINING:  # /members/{}/groups/{}
        return "add", path.last
    if path.noun in verbs.things() or verbs.ruling("create", path.noun, service.family) not in ("create", "store"):
        return "create", path.last
    if path.earlier in leads:
        return path.earlier, path.last
    return "create" if service.family == "database" else "post", ""


def _by_path(method: str, path: PathEnd, service: Service, basis: str) -> Effect:
    if method in READING:
        return _by_get(path, service, basis)
    if method == "POST":
        return _named(*_posted(path, service, basis), service, basis)
    if path.acts and path.ends_in_word and (named := _named(path.last, path.before, service, basis)).effect == "write":
        return named
    return _named(METHOD_VERBS[method], path.last, service, basis)


def _by_parameter(call: Call, service: Service, basis: str) -> Effect | None:
    """A GET that names what it does in a parameter, as in ?action=delete_row."""
    asked = ACTION.search(call.path) or ACTION.search(call.body)
    if asked and split(asked[1])[0] in words().requests.acts_on_get:
        return _named(asked[1], "", service, basis)
    return None


def _transfers(path: str, body: str) -> bool:
    """Whether a call sends an amount to someone: /wallets/{}/send with an amount and a recipient, and no message."""
    if "amount" not in body or not (SENDS.search(path[-300:]) or ("chain" in body and "asset" in body)):
        return False
    fields = {name.lower() for name in FIELD.findall(body[:4000])}
    known = words().requests
    return "amount" in fields and bool(fields & known.payees) and not fields & known.message_fields


def judge(call: Call, signed_in_to: Service | None = None) -> Effect:
    """`signed_in_to` is the service of the call's credential, which tells where a computed or private host does not."""
    path = call.path.partition("?")[0].strip().rstrip("/")
    known = tables.hosted(call.host, path) or signed_in_to
    service, basis = known or Service(_shown(call.host)), "host" if known else "method"
    if call.method not in (*READING, *METHOD_VERBS):
        return replace(tables.effect("unknown", basis, service), reason="chooses its HTTP method as it runs")
    if routes := _routes(service.name, call.method) + _routes("any", call.method):
        ending = f"{path}$ {ID.sub('{}', path)}$".lower()
        if ruling := next((ruling for piece, ruling in routes if piece in ending), None):
            return tables.effect(ruling, basis, service)
    found = _by_body(call, service, basis) if call.method == "POST" and service.family != "model" else None
    if call.method == "GET":
        found = _by_parameter(call, service, basis)
    found = found or _by_path(call.method, PathEnd.of(path), service, basis)
    if call.method == "POST" and found.effect == "write" and not service.family and _transfers(path, call.body):
        return tables.effect("payout", basis, service)
    if found.thing == "charge" and found.kind == "bill" and HOSTED_PAGE.search(call.body):
        return tables.effect("create payment link", basis, service)
    if "vague" in found.traits and PROMPTS.search(call.body):
        return tables.effect("model", basis, service)
    return replace(found, many=False, may_be_empty=False) if found.may_be_empty else found  # a reply is one item
