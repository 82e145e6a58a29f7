"""n8n's `={{ JavaScript }}` values, parsed into neutral expressions. Nothing is run."""

import re
from collections.abc import Collection, ItemsView, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from kit.base.caching import cached_property
from kit.formats.n8n.dialect import EXPRESSION
from kit.model.expr import Expr, Ref, lit
from kit.syntax import templates
from kit.syntax.javascript import Parsed, expression

LABELS = ("cachedResultName", "cachedResultUrl")  # only shown in the editor
COLUMN_LIST = "schema"  # the editor's copy of a table's columns, which is long and holds no expression
QUOTED = r"""(?:'[^'\\\n\r\0]+'|"[^"\\\n\r\0]+")"""  # with no escape
FIELD = re.compile(rf"\.([A-Za-z_]\w*)|\[(0|[1-9]\d{{0,8}})\]|\[({QUOTED})\]", re.ASCII)
PLAIN_READ = re.compile(
    rf"(?P<item>\$json|(?:\$input|\$(?:\(|node\[)(?P<step>{QUOTED})[)\]])(?:\.item|\.first\(\)|\.last\(\))?\.json)"
    rf"(?P<fields>(?:{FIELD.pattern}){{0,20}})",
    re.ASCII,
)


@cache
def _whole_item(source: str) -> Ref | None:
    found = expression(source, EXPRESSION).expr
    return found.value if found.op == "ref" else None


def _plain_read(source: str) -> Ref | None:
    """Most expressions only take fields of an item, so each way to name an item is parsed once, for any step."""
    found = PLAIN_READ.fullmatch(source)
    if not found or ".constructor" in source:  # which is no field
        return None
    item, step, fields = found.group("item", "step", "fields")
    whole = _whole_item(item.replace(step, "'any'") if step else item)
    path = [name or index or quoted[1:-1] for name, index, quoted in FIELD.findall(fields)]
    return whole and Ref(tuple(path), step and step[1:-1], whole.scope, by_place=whole.by_place)


@lru_cache(maxsize=8192)
def _javascript(source: str) -> Parsed:
    if read := _plain_read(source):
        return Parsed(Expr("ref", (), read, source), (read,))
    return expression(source, EXPRESSION)


def is_complete(source: str) -> bool:
    """Whether what stands between braces parses."""
    return _javascript(source).expr.op != "invalid"


def free_names(source: str) -> tuple[str, ...]:
    """The names that what stands between braces takes for given, besides n8n's names for the items."""
    return _javascript(source).free


def _braced(before: str, source: str) -> Parsed:
    found = _javascript(source)
    if found.expr.op == "invalid" and "\\" in (before[-1:], source[-1:]):  # n8n may take escaped braces as text
        return Parsed(Expr("opaque", found.expr.args, None, found.expr.source), found.reads)
    return found


@lru_cache(maxsize=4096)
def _template(text: str) -> Parsed:
    if (inside := templates.sole(text)) is not None:
        return _braced("", inside)
    parts: list[Expr] = []
    reads: list[Ref] = []
    for before, source in templates.pieces(text, is_complete):
        if before or not text:
            parts.append(lit(before))
        if source is not None:
            found = _braced(before, source)
            parts.append(found.expr)
            reads += found.reads
    return Parsed(parts[0] if len(parts) == 1 else Expr("concat", tuple(parts)), tuple(reads))


def parse(value: Any) -> Expr:
    """
    >>> read = parse("={{ $('Order').item.json.body.id }}").value
    >>> read.step, read.path
    ('Order', ('body', 'id'))
    """
    return _template(value[1:]).expr if isinstance(value, str) and value[:1] == "=" else lit(value)


class Computed(Mapping[str, Expr]):
    """A node's settings that hold an expression, by dotted path. Nothing is searched or parsed until it is asked for.

    In the settings named by `bare`, the node resolves braces that have no leading `=`.
    """

    def __init__(self, settings: dict[str, Any], bare: Collection[str] = ()) -> None:
        self.settings = settings
        self._bare = bare
        self._fixed_braces = False

    @cached_property
    def templates(self) -> dict[str, str]:
        """The text of each, less its leading `=`."""
        found = {}
        pending: list[tuple[str, Any]] = [("", self.settings)]
        for above, holder in pending:
            for name, value in holder.items() if type(holder) is dict else enumerate(holder):
                if type(value) is str:
                    if "{{" not in value or name in LABELS:
                        continue
                    if value[0] == "=" or name in self._bare:
                        found[f"{above}{name}"] = value.removeprefix("=")
                    else:
                        self._fixed_braces = True
                elif type(value) is dict or (type(value) is list and name != COLUMN_LIST):
                    pending.append((f"{above}{name}.", value))
        return found

    @cached_property
    def parsed(self) -> dict[str, Expr]:
        return {path: _template(text).expr for path, text in self.templates.items()}

    def has_all_braces(self) -> bool:
        """Whether there are templates, and no braces stand in fixed text beside them."""
        return bool(self.templates) and not self._fixed_braces

    def reads(self) -> tuple[Ref, ...]:
        found: list[Ref] = []
        for text in self.templates.values():
            found += _template(text).reads
        return tuple(dict.fromkeys(found) if len(found) > 1 else found)

    def items(self) -> ItemsView[str, Expr]:
        return self.parsed.items()

    def __getitem__(self, path: str) -> Expr:
        return _template(self.templates[path]).expr

    def __iter__(self) -> Iterator[str]:
        return iter(self.templates)

    def __len__(self) -> int:
        return len(self.templates)


class ParsedFields(Mapping[str, Expr]):
    """Named values, each parsed only when it is asked for. Those among `numbers` are converted to one."""

    def __init__(self, raw: Mapping[str, Any], numbers: Collection[str] = ()) -> None:
        self._raw, self._numbers = raw, numbers

    def __getitem__(self, name: str) -> Expr:
        value = parse(self._raw[name])
        return Expr("number", (value,)) if name in self._numbers and value.op != "lit" else value

    def __contains__(self, name: object) -> bool:
        return name in self._raw

    def __iter__(self) -> Iterator[str]:
        return iter(self._raw)

    def __len__(self) -> int:
        return len(self._raw)


def blanked(value: Any, hole: str = "{}") -> str:
    """A setting's text with `hole` for each computed part."""
    if isinstance(value, dict):
        value = value.get("value")  # a resource locator
    if not isinstance(value, str):
        return "" if value is None or isinstance(value, (list, dict)) else str(value)
    if value[:1] != "=":
        return value
    return templates.blanked(value[1:], hole, is_complete)


def fixed(value: Any) -> str:
    """A setting's text, or nothing if any of it is computed."""
    if value is None or (type(value) is str and value[:1] != "="):
        return value or ""
    return "" if "\0" in (text := blanked(value, "\0")) else text
