"""The mistakes in an HTTP request."""

import re
from collections.abc import Iterator
from ipaddress import ip_address

from msgspec.structs import replace

from kit.formats.base import dig, objects
from kit.formats.flaws import pages
from kit.formats.flaws.search import rare
from kit.formats.flaws.secrets import secrets_in, signs_in_as_anyone
from kit.formats.flaws.values import flaw, flaw_in
from kit.formats.n8n import requests
from kit.formats.n8n.catalogue import node_types
from kit.formats.n8n.node import Node, Settings, is_filled
from kit.knowledge.vocabulary import suggests
from kit.model import Call, Flaw

WEB_ADDRESS = re.compile(r"=?\s*(?:https?://|(?:https?:?/?)?\{\{|$)|=\s*=", re.I)
JSON_VALUE = rare(r'=?\s*(?:\[\s*)?\{\s*"|=?\s*\[\s*"')
STRINGIFIED = rare(r"=\s*\{\{\s*JSON\.stringify\(")
OPENS_JSON = rare(r'"value":"=?(?:\\n| )*+(?:\[|\{(?!\{)|\{\{ ?JSON)')  # either, roughly, in a node's text
CHOICES = ("sendBody", "sendHeaders", "sendQuery", "contentType", "specifyBody", "specifyHeaders", "specifyQuery")
OLD_LOGINS = ("basicAuth", "digestAuth", "headerAuth", "queryAuth", "oAuth2", "Api")  # which are kinds of credential
BLANK_KEYS = (None, "", "=", "Bearer", "Bearer ", "Bearer undefined")


def _has_body(shown: Settings) -> bool:
    filled = any(value for value in requests.pairs(shown, "body").values())
    return bool(shown.get("sendBody")) and (filled or bool(str(shown.get("jsonBody", "")).strip("={} \n")))


def _only_names_type(node: Node) -> bool:
    """Whether a request's one header is its content type, which n8n sets itself."""
    return [name.lower() for name in requests.pairs(node.given, "header")] == ["content-type"]


def _unsent(node: Node, call: Call, shown: Settings) -> Iterator[Flaw]:
    """A part of the request that is filled in only where n8n does not look. One that is switched off is meant to be."""
    if any(str(node.given.get(name)).startswith("=") for name in CHOICES):
        return
    for switch, names in node_types().request_parts.items():
        if node.given.get(switch) is False or (switch == "sendBody" and call.method == "GET"):
            continue
        filled = [name for name in names if is_filled(node.given.get(name))]
        if filled and shown.keys().isdisjoint(filled) and not (switch == "sendHeaders" and _only_names_type(node)):
            yield flaw("unsent", (filled[0],), node.given)


def _is_text_for_structure(name: str, value: object) -> bool:
    if not isinstance(value, str):
        return False
    if suggests("holds_list", name):
        return bool(JSON_VALUE.match(value) or STRINGIFIED.match(value))
    return bool(JSON_VALUE.match(value)) and not suggests("holds_text", name)


def _json_as_text(node: Node, call: Call, shown: Settings) -> Iterator[Flaw]:
    """n8n parses no field of a JSON body that is entered field by field."""
    if node.settings.get("contentType", "json") != "json" or suggests("takes_json_text", call.host):
        return
    for name, value in requests.pairs(shown, "body").items():
        if _is_text_for_structure(name, value):
            yield replace(flaw("json_as_text", (name,), shown), setting="bodyParameters")


def _is_public(host: str) -> bool:
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and "{}" not in host and not suggests("private_host", host)


def _signs_in(node: Node, call: Call, shown: Settings) -> bool:
    """Whether a request carries a credential, or a field that is named like a key."""
    if node.settings.get("authentication", "none") != "none":
        return True
    listed = (name for part in requests.PAIR_LISTS for name, value in requests.pairs(shown, part).items() if value)
    written = (name for name, value in requests.URL_FIELD.findall(call.path) if value)
    return any(suggests("access_key", name) for name in (*listed, *written)) or bool(secrets_in(node.text))


def _refused(node: Node, call: Call) -> Iterator[Flaw]:
    address = call.host + call.path
    for known in node_types().refused_requests:
        if known.at not in address or (known.show and node.version < 3):  # its settings then have other names
            continue
        is_asked = known.method in ("", call.method) and known.applies(node.settings)
        if is_asked and not (known.unless and known.unless in node.text.lower()):
            yield flaw_in(known.mistake, "", "url")


def _repeats_parameter(node: Node, shown: Settings) -> bool:
    """Before version 4.3, a later query parameter replaces an earlier one of its name."""
    rows = objects(dig(shown, "queryParameters", "parameters")) if node.version < 4.3 else []
    sent = {(str(row["name"]), str(row.get("value"))) for row in rows if row.get("name")}
    return len(dict(sent)) < len(sent)


def _sends_blank_body(call: Call, shown: Settings) -> bool:
    """The editor starts a body with one blank field. A request that says all in its address needs no other."""
    is_blank = dig(shown, "bodyParameters", "parameters") == [{}] and "queryParameters" not in shown
    return is_blank and call.method == "POST" and "?" not in call.path and "/{}" not in call.path


def _lacks_json(node: Node, shown: Settings) -> bool:
    """Whether a body is to be JSON, and there is none. One that stands under another setting has its own finding."""
    wants_json = shown.get("specifyBody") == "json" and shown.get("sendBody") is True and node.version >= 3
    return wants_json and not any(map(node.given.get, node_types().request_parts["sendBody"]))


def in_request(node: Node, call: Call, shown: Settings) -> Iterator[Flaw]:
    if node.version >= 3:
        yield from _unsent(node, call, shown) if len(shown) < len(node.given) else ()
        if str(shown.get("authentication")).endswith(OLD_LOGINS):
            yield flaw("no_operation", ("authentication",), shown)
    yield from _refused(node, call)
    if call.method == "GET" and "sendBody" in shown and _has_body(shown):
        yield flaw("get_body", ("method",), shown)
    if "bodyParameters" in shown and node.version >= 3 and OPENS_JSON.search(node.text):
        yield from _json_as_text(node, call, shown)
    if _lacks_json(node, shown):
        yield flaw("blank", ("jsonBody",), shown)
    if "queryParameters" in shown and _repeats_parameter(node, shown):
        yield flaw("repeated_parameter", ("queryParameters",), shown)
    if "bodyParameters" in shown and _sends_blank_body(call, shown):
        yield flaw_in("empty_body", "a body", "bodyParameters")
    if not WEB_ADDRESS.match(url := str(shown.get("url", ""))) and not suggests("taken_out", url):
        yield flaw("no_url", ("url",), shown)
    elif url.startswith(("http://", "=http://")) and _is_public(call.host) and _signs_in(node, call, shown):
        yield flaw("plain_http", ("url",), shown)
    if "headerParameters" in shown and node.settings.get("authentication", "none") == "none":
        headers = requests.pairs(shown, "header")
        if any(value in BLANK_KEYS and suggests("key_header", name) for name, value in headers.items()):
            yield flaw_in("blank_key", "a header", "headerParameters")
    if "/rest/v1/" in call.path and "authentication" not in node.given and signs_in_as_anyone(node.text):
        yield flaw_in("public_key", "")
    pages_itself = dig(shown, "options", "pagination") or "jsonQuery" in shown or "queryParametersJson" in shown
    size_is_unsent = "jsonBody" in node.given and "jsonBody" not in shown
    if not (pages_itself or size_is_unsent) and (paged := pages.first_page(call)):
        yield paged
