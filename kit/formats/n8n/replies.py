"""What a request hands on, where its API is a well-known one."""

import re
from functools import cache, lru_cache

from msgspec import Struct

from kit.formats.n8n.node import Node
from kit.knowledge import table
from kit.model import Call
from kit.model.shape import ANYTHING, ItemShape, shape_of


class Endpoint(Struct, frozen=True, forbid_unknown_fields=True):
    at: str
    fields: list[str] | None = None
    many: bool = False
    unless: str = ""


class Endpoints(Struct, frozen=True, forbid_unknown_fields=True):
    objects: list[Endpoint]
    lists: list[Endpoint]
    reshaped_by: str
    only_one: str


class Reply(Struct, frozen=True):
    shape: ItemShape = ANYTHING
    is_list: bool = False
    has_many: bool = False


UNKNOWN_REPLY = Reply()


@cache
def _known() -> Endpoints:
    return table("formats/replies.yaml", Endpoints)


@cache
def _addresses() -> re.Pattern[str]:
    """A group for each endpoint."""
    return re.compile("|".join(f"({each.at})" for each in _known().objects + _known().lists))


@lru_cache(maxsize=256)
def _endpoint(method: str, host: str, path: str) -> Endpoint | None:
    found = _addresses().match(f"{method} {host}{path.partition('?')[0].rstrip('/')}")
    return (_known().objects + _known().lists)[found.lastindex - 1] if found and found.lastindex else None


def spreads_lists(node: Node) -> bool:
    """Only from version 3 does a request split a list into items."""
    return node.kind == "httpRequest" and node.version >= 3


def reply(node: Node, call: Call) -> Reply:
    if not spreads_lists(node) or not (endpoint := _endpoint(call.method, call.host, call.path)):
        return UNKNOWN_REPLY
    if re.search(_known().reshaped_by, node.text) or (endpoint.unless and re.search(endpoint.unless, node.text, re.I)):
        return UNKNOWN_REPLY
    if endpoint.fields is not None:
        return Reply(shape_of(endpoint.fields))
    return Reply(is_list=True, has_many=endpoint.many and not re.search(_known().only_one, node.text))
