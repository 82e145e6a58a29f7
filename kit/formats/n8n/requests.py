"""The nodes that send HTTP requests, and the idempotency keys that any node carries."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from kit.formats.base import canonical, dig, is_key_name, mapping, number, objects
from kit.formats.n8n.bodies import json_fields
from kit.formats.n8n.catalogue import node_types
from kit.formats.n8n.expressions import ParsedFields, blanked, parse
from kit.formats.n8n.node import Node, Settings
from kit.formats.shape import Shape
from kit.knowledge import providers
from kit.model import Call, Key
from kit.model.expr import UNKNOWN, Expr
from kit.syntax.urls import request

BODY_TEXTS = ("jsonBody", "bodyParametersJson", "body")
JSON_TEXTS = {"jsonHeaders": "header", "headerParametersJson": "header", "jsonQuery": "query"}
JSON_TEXTS |= dict.fromkeys(BODY_TEXTS, "body")
PAIR_LISTS = {
    "header": ("headerParameters", "headerParametersUi", "parametersHeaders"),
    "body": ("bodyParameters", "bodyParametersUi", "parametersBody"),
    "query": ("queryParameters", "queryParametersUi", "parametersQuery"),
}
REQUEST_ID = re.compile(r"request[_-]?id")
URL_FIELD = re.compile(r"[?&]([\w-]{1,60})=((?:\{\{.{0,500}?\}\}|[^&#]){0,200})")
DIRECTIVE = re.compile(r"""(@idempotent)\(\s*key:\s*\\?"?((?:\{\{.{0,500}?\}\}|[^"\\)]){0,200})""")


class Sent(Struct, frozen=True):
    place: str  # header, body, query or directive; empty for a connector's own setting
    name: str
    value: Expr


def _part(setting: str, part: str) -> Expr:
    """A piece of a setting's text, which is computed only if the setting is an expression."""
    return parse(f"={part}" if setting.startswith("=") else part)


def pairs(settings: Settings, part: str) -> dict[str, Any]:
    """The headers, body fields or query parameters that were entered one by one."""
    if settings.get(f"send{'Headers' if part == 'header' else part.title()}") is False:
        return {}
    lists = [rows for key in PAIR_LISTS[part] if key in settings for rows in mapping(settings[key]).values()]
    return {str(row.get("name")): row.get("value") for rows in lists for row in objects(rows)}


def _in_patterns(settings: Settings, wanted: Callable[[str], bool]) -> Iterator[Sent]:
    """The wanted parameters of a URL, and keys in GraphQL directives."""
    for setting in ("url", "query", *JSON_TEXTS):
        if isinstance(text := settings.get(setting), str):
            place, pattern = ("query", URL_FIELD) if setting == "url" else ("directive", DIRECTIVE)
            for name, value in pattern.findall(text):
                if wanted(name):
                    yield Sent(place, name, _variable(settings, value) or _part(text, value))


def _candidates(settings: Settings, wanted: Callable[[str], bool], own_setting: str | None) -> Iterator[Sent]:
    """Each wanted field that a node sends."""
    for place in PAIR_LISTS:
        yield from (Sent(place, name, parse(value)) for name, value in pairs(settings, place).items() if wanted(name))
    for group in (settings, mapping(settings.get("options")), mapping(settings.get("additionalFields"))):
        for name, value in group.items():
            if is_key_name(name) or name == own_setting:
                yield Sent("", name, parse(value))
    for setting, place in JSON_TEXTS.items():
        if isinstance(text := settings.get(setting), str):
            yield from (Sent(place, name, value) for name, value in json_fields(text) if wanted(name))
    yield from _in_patterns(settings, wanted)


def _variable(settings: Settings, value: str) -> Expr | None:
    """What a GraphQL variable is set to."""
    if not value.startswith("$"):
        return None
    texts = (text for setting in ("variables", *JSON_TEXTS) if isinstance(text := settings.get(setting), str))
    return next((held for text in texts for name, held in json_fields(text) if name == value[1:]), UNKNOWN)


def _provider_key(node: Node, shape: Shape) -> providers.KeySupport | None:
    """The key that the service takes at the address that a node calls."""
    url = node.given.get("url") or node.given.get("endpoint")
    if not url:
        return None
    call = shape.action if isinstance(shape.action, Call) else request("", blanked(url))
    provider = providers.at(call.host)
    return provider.key if provider and provider.honours(path=call.path) else None


def _is_blank(value: Expr) -> bool:
    return value.op == "lit" and not (isinstance(value.value, str) and value.value.strip())


def _may_name_key(text: str) -> bool:
    return "idempoten" in text or "dedup" in text or bool(REQUEST_ID.search(text))


def key(node: Node, shape: Shape) -> Key | None:
    """A node's idempotency key: the provider's own if it is sent, and best of all in the right place."""
    own = _provider_key(node, shape)
    own_setting = node_types().key_settings.get(f"{node.kind}.{node.settings.get('resource')}")
    if not own and not own_setting and not _may_name_key(node.text.lower()):
        return None

    def is_own(name: str) -> bool:
        return own is not None and name.lower() == own.name.lower()

    def rank(sent: Sent) -> tuple[bool, bool]:
        return not is_own(sent.name), own is not None and sent.place != own.place

    candidates = _candidates(node.given, lambda name: is_own(name) or is_key_name(name), own_setting)
    best = min((sent for sent in candidates if not _is_blank(sent.value)), key=rank, default=None)
    if best is None:
        return None
    foreign, elsewhere = rank(best)
    return Key(best.value, best.name, misplaced=elsewhere and not foreign)


def graph_api(node: Node) -> Shape:
    settings = node.settings
    path = "/".join(blanked(settings[part]) for part in ("node", "edge") if settings.get(part))
    return Shape(action=request(blanked(settings.get("httpRequestMethod") or "GET"), f"graph.facebook.com/{path}"))


def _raw_body(settings: Settings) -> Any:
    return next((settings[name] for name in BODY_TEXTS if settings.get(name)), "")


def _body(node: Node) -> str:
    if node.kind == "graphql":
        return blanked(node.settings.get("query"))
    listed = pairs(node.settings, "query") | pairs(node.settings, "body")
    return str(_raw_body(node.settings)).removeprefix("=") + (canonical(listed).decode() if listed else "")


def _sent_fields(settings: Settings) -> Mapping[str, Expr] | None:
    raw = _raw_body(settings)
    if isinstance(raw, str) and raw.startswith("={{"):
        whole = parse(raw)
        sent = whole.args[0] if (whole.op, whole.value) == ("encoded", "json") else whole
        if sent.op == "object":
            return dict(zip(sent.value, sent.args, strict=True))
    listed = pairs(settings, "body")
    return ParsedFields(listed) if listed else None


def body_fields(settings: Settings) -> Mapping[str, Expr]:
    """Those of JSON that is built by hand too, at any depth."""
    raw = _raw_body(settings)
    return _sent_fields(settings) or dict(json_fields(raw) if isinstance(raw, str) else ())


def http(node: Node) -> Shape:
    """An HTTP or GraphQL node."""
    settings = node.settings
    method = settings.get("method") or settings.get("requestMethod") or ("POST" if node.kind == "graphql" else "GET")
    url = blanked(settings.get("url") or settings.get("endpoint"))
    options = mapping(settings.get("options"))
    lenient = dig(options, "response", "response", "neverError") or options.get("ignoreResponseCode")
    milliseconds = number(options.get("timeout"))
    return Shape(
        action=request(blanked(method), url, _body(node), checks_status=not lenient),
        fields=_sent_fields(settings),
        timeout_seconds=milliseconds / 1000 if milliseconds else None,
    )
