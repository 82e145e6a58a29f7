"""Computed values (conditions, keys, fields) as small platform-neutral trees.

Each format translates its own expression language into these. What it cannot translate becomes an `opaque`
node that still lists what it reads.
"""

from collections.abc import Iterator
from typing import Any, final

from msgspec import Struct

CARRYING = ("concat", "coalesce", "or", "lower", "trim", "typed")  # their result holds their arguments' text
FALLBACKS = ("or", "coalesce")  # they give a later argument where an earlier one is missing
VARYING = frozenset({"run", "round", "clock", "random"})


class Ref(Struct, frozen=True, gc=False):
    """A read of run data."""

    path: tuple[str, ...] = ()  # fields, outermost first; empty for the whole item
    step: str | None = None  # whose output; None for the incoming item
    scope: str = "item"  # "item" follows the current item; "first", "last" and "all" are the same for a whole batch
    binary: bool = False  # `path` is among the item's files, and not its fields
    guarded: bool = False  # its failure is caught, or it follows a test of whether a step has run
    by_place: bool = False  # it takes the step's item at the current one's position, and follows no link
    unplaced: bool = False  # its step is not in the export, and the incoming item only stands in for that one's

    @property
    def paired(self) -> bool:
        """Whether it needs the item of a named step from which the current item descends."""
        return self.step is not None and self.scope == "item"

    @property
    def is_of_incoming_field(self) -> bool:
        return self.step is None and bool(self.path) and not (self.binary or self.unplaced)


@final
class Expr(Struct, frozen=True, gc=False):
    """One node of an expression.

    | op | meaning |
    | lit, ref | `value` is a constant, or a Ref |
    | run, round, clock, random | the run's id, how often this step has run, the time, a random value |
    | and, or, not, eq, ne, lt, le, gt, ge | as usual; an order whose `value` is "text" goes by the alphabet |
    | exists, empty, true, false | tests of one argument |
    | contains, starts, ends | tests of text or a list against a second argument |
    | typed | its argument, which fails unless it has the type named by `value` (string, number, boolean, …) |
    | lower, trim | text in lower case, or without its outer spaces |
    | concat, coalesce | joined text, the first argument that is set |
    | object | its arguments, under the field names in `value` |
    | drained | whether the loop named by `value` has handed out all its items |
    | list | its arguments, in order |
    | if | the second argument if the first holds, or else the third |
    | number | its argument as a number |
    | encoded | its argument, escaped as `value` says: json, url, base64 or hash |
    | executed | whether the step named by `value` has run |
    | chosen | what a model picks for the parameter named by `value` |
    | secret | the variable, secret or credential named by `value`, which the platform holds |
    | stored | what a program kept from earlier runs, in the field named by `value`, looked up by `args` |
    | invalid | text that the platform cannot parse; `args` are what it seems to read |
    | opaque | something else, computed from `args`; `value` names the method, function or operator, if any |

    Two nodes are equal whatever their `source`.
    """

    op: str
    args: tuple["Expr", ...] = ()
    value: Any = None
    source: str = ""  # PRIVATE; as written, for a whole expression of a setting and its opaque parts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Expr) and (self.op, self.value, self.args) == (other.op, other.value, other.args)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        is_structure = type(self.value) in (dict, list)  # as an export may hold in place of a plain constant
        return hash((self.op, None if is_structure else self.value, self.args))


UNKNOWN = Expr("opaque")


def lit(value: Any) -> Expr:
    return Expr("lit", (), value)


def ref(*path: str, step: str | None = None, scope: str = "item") -> Expr:
    return Expr("ref", value=Ref(path, step, scope))


def unplaced(*path: str) -> Expr:
    """A field of some earlier step that cannot be told."""
    return Expr("opaque", (Expr("ref", value=Ref(path, unplaced=True)),))


def walk(expr: Expr) -> Iterator[Expr]:
    """Every node, parents first, left to right."""
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        if node.args:
            pending += node.args[::-1]


def refs(expr: Expr) -> list[Ref]:
    if not expr.args:
        return [expr.value] if expr.op == "ref" else []
    return [node.value for node in walk(expr) if node.op == "ref"]


def pieces(value: Expr) -> list[Expr]:
    """A template's fixed and computed parts in order, through templates inside it."""
    return [part for arg in value.args for part in pieces(arg)] if value.op == "concat" else [value]


def varies(expr: Expr) -> set[str]:
    """Which of run, round, clock and random the value depends on."""
    return {node.op for node in walk(expr) if node.op in VARYING}


def counted(value: Expr) -> Ref | None:
    """The items of which a value is the number, if it is one."""
    if (value.op, value.value) != ("opaque", "length") or not value.args:
        return None
    items = value.args[0]
    while items.op == "opaque" and items.args and (items.value == "map" or not (items.value or items.args[1:])):
        items = items.args[0]
    return items.value if items.op == "ref" and items.value.scope == "all" and not items.value.path else None


def is_padded(value: Expr) -> bool:
    """Whether a value is one computed part with nothing but white space around it."""
    if value.op in ("typed", "lower"):
        return is_padded(value.args[0])
    blank = [part for part in value.args if part.op == "lit" and str(part.value).isspace()]
    return value.op == "concat" and bool(blank) and len(value.args) - len(blank) == 1
