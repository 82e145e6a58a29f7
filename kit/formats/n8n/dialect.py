"""The names through which n8n hands items to expressions and to Code nodes."""

from collections.abc import Callable, Sequence
from functools import partial

from kit.model.expr import UNKNOWN, Expr, Ref, lit, refs
from kit.syntax.symbolic import Data, Either, Native, Series, Stored, Thing, Value, either, key_name
from kit.syntax.trace import Dialect, Trace

Args = Sequence[Value]
OF_AN_ITEM = ("pairedItem", "error", "index", "metadata", "length")  # what may be asked of one, besides its data


def _data(trace: Trace, step: str | None, scope: str, binary: bool = False, by_place: bool = False) -> Data:
    guarded = trace.catching > 0 or (step is not None and trace.asked_executed)
    return Data(trace, Ref((), step, scope, binary, guarded, by_place))


def _current(trace: Trace) -> str:
    """Code that runs once for all items takes the first for the current one."""
    return "first" if trace.dialect is ALL_ITEMS else "item"


class TracedItem(Thing):
    """An item: its `json` and its `binary`."""

    single = True

    def __init__(self, whole: Data) -> None:
        self.whole = whole

    def settle(self, trace: Trace) -> Expr:
        return trace.opaque([self.whole])

    def holds(self, name: str) -> bool:
        return name == "json"

    def get(self, trace: Trace, name: str) -> Value:
        ref = self.whole.ref
        if name == "binary":
            self.whole.narrowed = True
            return Data(trace, Ref((), ref.step, ref.scope, True, ref.guarded))
        if name == "json":
            return trace.changes.get((ref.step,), self.whole)
        if name not in OF_AN_ITEM and not name.isdecimal() and not (trace.optional or trace.catching):
            trace.beside_data.add(name)
        return trace.opaque([self.whole])

    def put(self, trace: Trace, key: Value, value: Value) -> None:
        if key_name(key) != "json":
            trace.settle(value)
            return
        if self.whole.ref.scope != "first":
            trace.changed_past_first.add((self.whole.ref.step,))
        if self.whole.ref.scope == "item" and trace.in_every_round():
            trace.changes[self.whole.ref.step,] = value
        else:
            trace.changes[self.whole.ref.step,] = either(trace, [self.get(trace, "json"), value])


class TracedItems(Series):
    """All the items that a step gave out."""

    def __init__(self, trace: Trace, step: str | None) -> None:
        self.whole = _data(trace, step, "all")
        incoming = step is None and trace.dialect is ALL_ITEMS
        each = _data(trace, None, "item") if incoming else self.whole
        each.narrowed = incoming
        self.whole.narrowed = incoming
        super().__init__(trace, [TracedItem(each)], "each" if incoming else "many")

    def settle(self, trace: Trace) -> Expr:
        return trace.opaque([self.whole])

    def look_up(self, trace: Trace, key: Value) -> Value:
        """A key that is made from no field is taken for a running number."""
        if (step := self.whole.ref.step) and type(key) is Expr and not any(read.path for read in refs(key)):
            trace.numbered.add(step)
        return super().look_up(trace, key)

    def get(self, trace: Trace, name: str) -> Value:
        if not name.lstrip("-").isdecimal():
            return trace.opaque([self.whole], name)
        self.whole.narrowed = True
        ref = self.whole.ref
        if ref.step is None and name.isdecimal() and not (trace.path or trace.optional):
            trace.places = max(trace.places, int(name) + 1)
        return TracedItem(
            Data(trace, Ref((), ref.step, {"0": "first", "-1": "last"}.get(name, "all"), False, ref.guarded))
        )


def _items(trace: Trace, step: str | None = None) -> Value:
    if step is not None:
        return TracedItems(trace, step)
    if "items" not in trace.supplied:
        trace.supplied["items"] = TracedItems(trace, None)
    return trace.supplied["items"]


class Output(Thing):
    """A step, as `$('name')` and `$node['name']` give it, or the input."""

    def __init__(self, trace: Trace, step: str | None, scope: str, by_place: bool = False) -> None:
        self.step = step
        self.scope = scope
        self.by_place = by_place
        self.named = _data(trace, step, "first")  # even what reads none of its items needs the step to exist
        self.named.narrowed = step is None

    def settle(self, trace: Trace) -> Expr:
        return trace.opaque([self.named])

    def item(self, trace: Trace, scope: str) -> TracedItem:
        self.named.narrowed = True
        trace.need(self.step)
        return TracedItem(_data(trace, self.step, scope, by_place=self.by_place))

    def has_run(self, trace: Trace) -> Expr:
        trace.asked_executed = True
        self.named.narrowed = True
        _data(trace, self.step, "first")
        return Expr("executed", (), self.step)

    def get(self, trace: Trace, name: str) -> Value:
        match name:
            case "item":
                trace.takes_current |= self.step is None and trace.dialect is ALL_ITEMS
                return self.item(trace, self.scope)
            case "json" | "binary":
                return self.item(trace, self.scope).get(trace, name)
            case "data":  # the old name for `json`
                return self.get(trace, "json")
            case "isExecuted":
                return self.has_run(trace)
            case "runIndex" if self.step:
                return Expr("if", (self.has_run(trace), Expr("round"), lit(-1)))
            case "parameter" | "params":  # its settings, which are there whether or not it has run
                self.named.narrowed = True
                Data(trace, Ref(step=self.step, scope="first", guarded=True))
                return UNKNOWN
            case "context":
                return LoopContext(self.step)
        return trace.opaque([self])

    def method(self, trace: Trace, name: str, args: Args) -> Value | None:
        if name == "all":
            trace.picks_runs |= len(args) > 1
            self.named.narrowed = True
            trace.need(self.step)
            return _items(trace, self.step)
        if name in ("first", "last"):
            return self.item(trace, name)
        if name in ("itemMatching", "pairedItem"):
            return self.item(trace, "first" if args and key_name(args[0]) == "0" else "item")
        return None


class LoopContext(Thing):
    def __init__(self, step: str | None) -> None:
        self.step = step

    def settle(self, trace: Trace) -> Expr:
        return Expr("opaque", (Expr("round"),), self.step)

    def get(self, trace: Trace, name: str) -> Value:
        drained = self.step and name == "noItemsLeft"
        return Expr("drained", (Expr("round"),), self.step) if drained else trace.opaque([self])


class Steps(Thing):
    """`$node`"""

    def __init__(self, scope: str = "item") -> None:
        self.scope = scope

    def get(self, trace: Trace, name: str) -> Value:
        return Output(trace, name, self.scope, by_place=self.scope == "item")


class AtIndex(Thing):
    """`$item(0)`, the old way to read one item for a whole batch."""

    def get(self, trace: Trace, name: str) -> Value:
        if name == "$node":
            return Steps("first")
        return _data(trace, None, "first", name == "$binary")


class Environment(Thing):
    def __init__(self, name: str = "") -> None:
        self.name = name

    def settle(self, trace: Trace) -> Expr:
        return Expr("secret", (), self.name)

    def get(self, trace: Trace, name: str) -> Value:
        return Environment(f"{self.name}.{name}".lstrip("."))


def _step(trace: Trace, args: Args) -> Value:
    name = key_name(args[0]) if args else None
    return trace.opaque(args, "$") if name is None else Output(trace, name, "item")


def _items_of(trace: Trace, args: Args) -> Value:
    name = key_name(args[0]) if args else None
    trace.picks_runs |= len(args) > 2
    trace.need(name)
    return trace.opaque(args, "$items") if args and name is None else _items(trace, name)


def _if(trace: Trace, args: Args) -> Value:
    if len(args) < 2:
        return trace.opaque(args, "$if")
    return Either(trace, (args[1], args[2] if args[2:] else Expr("lit", (), False)), "if", trace.ask(args[0]).test)


def _from_model(trace: Trace, args: Args) -> Value:
    return Expr("chosen", (), key_name(args[0]) if args else None)


def _static_data(trace: Trace, args: Args) -> Value:
    trace.remembers = True
    return Stored()


def _function(run: Callable[[Trace, Args], Value]) -> Callable[[Trace], Value]:
    return lambda trace: Native(run)


def _varying(op: str, trace: Trace) -> Value:
    return Expr(op)


NAMES: dict[str, Callable[[Trace], Value]] = {
    "$json": lambda trace: _data(trace, None, _current(trace)),
    "$binary": lambda trace: _data(trace, None, _current(trace), binary=True),
    "$input": lambda trace: Output(trace, None, _current(trace)),
    "$node": lambda trace: Steps(),
    "$": _function(_step),
    "$items": _function(_items_of),
    "$item": _function(lambda trace, args: AtIndex()),
    "$if": _function(_if),
    "$execution": partial(_varying, "run"),
    "$runIndex": partial(_varying, "round"),
    "$now": partial(_varying, "clock"),
    "$today": partial(_varying, "clock"),
    "$workflow": lambda trace: UNKNOWN,
    **dict.fromkeys(("$fromAI", "$fromAi", "$fromai"), _function(_from_model)),
    **dict.fromkeys(("$env", "$secrets", "$vars", "$credentials"), lambda trace: Environment()),
}
IN_CODE = NAMES | dict.fromkeys(
    ("$getWorkflowStaticData", "getWorkflowStaticData", "this.getWorkflowStaticData"), _function(_static_data)
)
IN_CODE |= {"_" + name[1:]: supply for name, supply in IN_CODE.items() if name.startswith("$")}  # Python's spelling
IN_CODE |= {"items": _items, "_items": _items, "this.getInputData": _function(_items_of)}


def _item(trace: Trace) -> Value:
    return TracedItem(_data(trace, None, "item"))


def _first_json(trace: Trace) -> Value:
    """`$json` in code that runs once for all items. As a fallback, it may be meant."""
    trace.takes_current |= not trace.optional
    if trace.path and not trace.optional and (items := trace.supplied.get("items")):
        trace.first_in_loop |= any(turn.fork.over is items for turn in trace.path)
    return _data(trace, None, "first")


EXPRESSION = Dialect(NAMES)
ALL_ITEMS = Dialect(IN_CODE | {"$json": _first_json, "$node": lambda trace: Steps("first")}, "json", "binary")
EACH_ITEM = Dialect(IN_CODE | {"item": _item, "_item": _item}, "json", "binary", per_item=True)
EACH_JSON = Dialect(IN_CODE | {"item": NAMES["$json"]}, per_item=True)  # the Function Item node
