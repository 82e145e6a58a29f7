"""A node as the reader's parts see it, and what each of them makes of it."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

Settings = dict[str, Any]
Exported = Mapping[str, Any]  # a node as the file has it


class Node(Struct, frozen=True, kw_only=True, gc=False):
    kind: str  # the last part of a built-in node's type; a community node's whole type
    as_tool: bool = False  # it is the form of that node which an agent calls
    version: float
    given: Settings  # as exported
    settings: Settings  # with n8n's defaults
    text: str  # `given` as compact JSON, less what is only cosmetic


def is_filled(value: Any) -> bool:
    """Whether a setting holds anything. A lone “=” is an empty expression.

    >>> is_filled({"parameters": [{"name": "", "value": "="}]}), is_filled(403)
    (False, True)
    """
    pending = [value]
    while pending:
        match pending.pop():
            case dict() as group:
                pending += group.values()
            case list() as rows:
                pending += rows
            case str() as text if text.strip("={}[] \n"):
                return True
            case int() | float() as amount if amount:
                return True
    return False
