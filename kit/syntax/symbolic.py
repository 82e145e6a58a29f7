"""What a program's variables hold while it is traced: a finished Expr, or a Thing that can still be taken apart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from kit.model.expr import UNKNOWN, Expr, Ref
from kit.model.program import LIST_CALLS, Count

if TYPE_CHECKING:
    from kit.syntax.trace import Path, Trace

MOST_OPTIONS = 6  # of an Either; more are merged into one opaque value


class Thing:
    """By default, whatever is done with one gives an opaque value that is computed from it."""

    single = False  # returned by a program, it is one item
    source = ""  # as written, in an expression

    def settle(self, trace: Trace) -> Expr:
        return UNKNOWN

    def get(self, trace: Trace, name: str) -> Value:
        return trace.opaque([self])

    def look_up(self, trace: Trace, key: Value) -> Value:
        """The field under a computed key."""
        return trace.opaque([self, key])

    def holds(self, name: str) -> bool:
        """Whether it is known to have this field."""
        return False

    def put(self, trace: Trace, key: Value, value: Value) -> None:
        trace.settle(value)

    def absorb(self, trace: Trace, other: Value) -> None:
        """Take all the fields of another value."""
        self.put(trace, UNKNOWN, other)

    def call(self, trace: Trace, args: Sequence[Value]) -> Value:
        return trace.opaque([self, *args])

    def method(self, trace: Trace, name: str, args: Sequence[Value]) -> Value | None:
        """None leaves it to the language's own methods."""
        return None

    def element(self, trace: Trace) -> Value:
        """What a loop over it is given."""
        return trace.opaque([self])


Value = Expr | Thing


def key_name(key: Value) -> str | None:
    return str(key.value) if type(key) is Expr and key.op == "lit" else None


class Name(Thing):
    """A dotted name that the program does not define, such as a built-in or a module."""

    def __init__(self, trace: Trace, dotted: str, followed: bool = False) -> None:
        self.dotted = dotted
        self.followed = followed  # it was imported, called or taken apart
        self.used = False
        trace.spend(len(dotted) // 10)
        trace.outside.append(self)

    def settle(self, trace: Trace) -> Expr:
        self.used = True
        return UNKNOWN

    def get(self, trace: Trace, name: str) -> Value:
        self.followed = True
        return trace.free(f"{self.dotted}.{name}")


class Native(Thing):
    """A function that the platform supplies."""

    def __init__(self, run: Callable[[Trace, Sequence[Value]], Value]) -> None:
        self.run = run

    def call(self, trace: Trace, args: Sequence[Value]) -> Value:
        return self.run(trace, args)


class Data(Thing):
    """Run data. It counts as read if it is used as it is, or if nothing is ever taken from it."""

    def __init__(self, trace: Trace, ref: Ref) -> None:
        self.ref = ref
        self.used = False
        self.narrowed = False
        trace.data.append(self)

    @property
    def single(self) -> bool:  # type: ignore[override]
        return not self.ref.path

    def settle(self, trace: Trace) -> Expr:
        self.used = True
        return Expr("ref", (), self.ref)

    def get(self, trace: Trace, name: str) -> Value:
        self.narrowed = True
        ref = self.ref
        if trace.changes and not ref.binary and (changed := trace.changes.get((ref.step, *ref.path, name))):
            return changed
        trace.spend(len(ref.path))
        return Data(trace, Ref((*ref.path, name), ref.step, ref.scope, ref.binary, ref.guarded, ref.by_place))

    def look_up(self, trace: Trace, key: Value) -> Value:
        """Of the item's files, it is one whose name is not known."""
        if not self.ref.binary or self.ref.path:
            return super().look_up(trace, key)
        trace.settle(key)
        return self.get(trace, "")

    def method(self, trace: Trace, name: str, args: Sequence[Value]) -> Value | None:
        if not (self.ref.path or self.ref.binary or trace.optional) and f"{name}()" in LIST_CALLS:
            self.get(trace, f"{name}()")
        return None

    def put(self, trace: Trace, key: Value, value: Value) -> None:
        self.narrowed = True
        if self.ref.binary or (name := key_name(key)) is None:
            trace.settle(value)
            trace.changed_unseen |= not self.ref.binary
            return
        place = (self.ref.step, *self.ref.path, name)
        if trace.path and not (self.ref.scope == "item" and trace.in_every_round()):
            before = trace.changes.get(place) or Expr("ref", (), Ref((*self.ref.path, name), self.ref.step))
            value = either(trace, [before, value])
        trace.changes[place] = value
        if self.ref.scope != "first":
            trace.changed_past_first.add(place)

    def absorb(self, trace: Trace, other: Value) -> None:
        if not isinstance(other, BuiltObject) or not other.closed:
            self.put(trace, UNKNOWN, other)
        if isinstance(other, BuiltObject):
            for name, value in list(other.fields.items()):
                self.put(trace, Expr("lit", (), name), value)


class BuiltObject(Thing):
    """An object or dictionary that the program builds."""

    single = True

    def __init__(self, spreads: Sequence[Value] = ()) -> None:
        self.fields: dict[str, Value] = {}
        self.spreads = list(spreads)  # values whose fields it also has
        self.unnamed: list[Expr] = []  # computed keys and their values
        self.escaped = False  # code that is not traced may have changed it

    @property
    def closed(self) -> bool:
        return not (self.spreads or self.unnamed or self.escaped)

    def settle(self, trace: Trace) -> Expr:
        trace.spend(len(self.fields))
        known = Expr("object", tuple(map(trace.settle, self.fields.values())), tuple(self.fields))
        if not self.closed:
            return trace.opaque([*self.spreads, *self.unnamed, known])
        return known

    def holds(self, name: str) -> bool:
        return name in self.fields or any(isinstance(each, Thing) and each.holds(name) for each in self.spreads)

    def get(self, trace: Trace, name: str) -> Value:
        if name in self.fields:
            return self.fields[name]
        trace.spend(len(self.spreads))
        return either(trace, [*(trace.get(each, name) for each in self.spreads), *self.unnamed])

    def put(self, trace: Trace, key: Value, value: Value) -> None:
        if (name := key_name(key)) is None:
            self.unnamed.append(trace.bounded(trace.opaque([key, value])))
        elif name in self.fields and trace.path:
            self.fields[name] = either(trace, [self.fields[name], value])
        else:
            self.fields[name] = value

    def absorb(self, trace: Trace, other: Value) -> None:
        if isinstance(other, BuiltObject):
            trace.spend(len(other.fields) + len(other.spreads) + len(other.unnamed))
            self.fields |= other.fields
            self.spreads += other.spreads
            self.unnamed += other.unnamed
            self.escaped |= other.escaped
        else:
            self.spreads.append(other)

    def method(self, trace: Trace, name: str, args: Sequence[Value]) -> Value | None:
        own = self.fields.get(name)
        return own.call(trace, args) if isinstance(own, Function) else None


class Series(Thing):
    """A list. Without a `count` it holds just what is written in it, and what is added later."""

    def __init__(self, trace: Trace, elements: Sequence[Value], count: Count | None = None) -> None:
        self.elements = list(elements)
        self.count = count
        self.origin: Value | None = None  # the list that it is made from
        self.made_by: str | None = None  # the method that made it
        self.drops = False
        self.keeps: tuple[Expr, ...] = ()  # the tests that its elements have passed
        self.depth = len(trace.path)
        self.added: list[Path] = []  # the branches and loops around each addition

    def derive(self, trace: Trace, method: str, elements: Sequence[Value]) -> Series:
        made = Series(trace, elements, self.count)
        made.origin = self
        made.made_by = method
        made.drops = self.drops
        made.keeps = self.keeps
        made.added = self.added[:]
        if self.count is None and not self.added and len(elements) != len(self.elements):
            made.count = "many"
        trace.spend(len(elements) + len(self.added) + len(self.keeps))
        return made

    def add(self, trace: Trace, value: Value) -> None:
        self.elements.append(value)
        self.added.append(trace.path[self.depth :])

    def settle(self, trace: Trace) -> Expr:
        if self.origin is not None:
            return trace.opaque([self.origin, *self.elements], self.made_by)
        if self.count or self.added:
            return trace.opaque(self.elements)
        return Expr("list", tuple(map(trace.settle, self.elements)))

    def get(self, trace: Trace, name: str) -> Value:
        return self.element(trace) if name.lstrip("-").isdecimal() else trace.opaque([self], name)

    def look_up(self, trace: Trace, key: Value) -> Value:
        return self.element(trace)

    def put(self, trace: Trace, key: Value, value: Value) -> None:
        self.elements.append(value)
        self.count = "unknown"

    def element(self, trace: Trace) -> Value:
        return either(trace, self.elements)


def _is_fixed(value: Value) -> bool:
    """Whether a value is a constant, or an empty object or list."""
    if type(value) is Expr:
        return value.op == "lit"
    return not value.fields if type(value) is BuiltObject else type(value) is Series and not value.elements


class Either(Thing):
    """One of several values. `op` and `test` say how it is picked, where that is known."""

    def __init__(self, trace: Trace, options: Sequence[Value], op: str = "opaque", test: Expr | None = None) -> None:
        self.has_rivals = not _is_fixed(options[-1]) or (len(options) > 2 and not _is_fixed(options[1]))
        if self.has_rivals:
            trace.choices.append(self)
        self.options = options
        self.op = op
        self.test = test

    def settle(self, trace: Trace) -> Expr:
        options = tuple(map(trace.settle, self.options))
        return Expr(self.op, (self.test, *options) if self.test else options, "either" if self.op == "opaque" else None)

    def _each(self, trace: Trace, change: Callable[[Value], Value]) -> Value:
        trace.spend(len(self.options))
        return Either(trace, [change(option) for option in self.options], self.op if self.test else "opaque", self.test)

    def get(self, trace: Trace, name: str) -> Value:
        return self._each(trace, lambda option: trace.get(option, name))

    def look_up(self, trace: Trace, key: Value) -> Value:
        return self._each(trace, lambda option: trace.index(option, key))

    def element(self, trace: Trace) -> Value:
        return self._each(trace, trace.element)

    def put(self, trace: Trace, key: Value, value: Value) -> None:
        trace.spend(len(self.options))
        for option in self.options:
            trace.put(option, key, value)


def either(trace: Trace, options: Sequence[Value]) -> Value:
    if len(options) == 1:
        return options[0]
    flat = [each for option in options for each in alternatives(trace, option, "opaque")]
    return Either(trace, flat) if 0 < len(flat) <= MOST_OPTIONS else trace.bounded(trace.opaque(flat))


def alternatives(trace: Trace, value: Value, op: str | None = None) -> list[Value]:
    """The values that it may be, through every Either or only those with one op."""
    trace.spend(1)
    if isinstance(value, Either) and op in (None, value.op):
        return [each for option in value.options for each in alternatives(trace, option, op)]
    return [value]


class Function(Thing):
    """One that the program defines. Its first call is traced as it is made, and one more stands for all the others."""

    def __init__(self, trace: Trace, size: int, run: Callable[[Sequence[Value]], Value]) -> None:
        self.size = size
        self.run = run
        self.scopes = trace.scopes
        self.called = False
        self.general: Expr | None = None
        trace.functions.append(self)

    def settle(self, trace: Trace) -> Expr:
        if self.general is None:
            self.called = True
            self.general = UNKNOWN  # for a call from within itself
            self.general = trace.bounded(trace.settle(trace.enter(self, ())))
        return self.general

    def call(self, trace: Trace, args: Sequence[Value]) -> Value:
        if self.called:
            trace.release(args)
            return trace.opaque([self, *args])
        self.called = True
        return trace.enter(self, args)


class Stored(Thing):
    """Data that the platform keeps from one run to the next."""

    def __init__(self, field: str = "", keys: tuple[Expr, ...] = ()) -> None:
        self.field = field  # the outermost
        self.keys = keys

    def settle(self, trace: Trace) -> Expr:
        return Expr("stored", self.keys, self.field)

    def get(self, trace: Trace, name: str) -> Value:
        return Stored(self.field or name, self.keys)

    def look_up(self, trace: Trace, key: Value) -> Value:
        return Stored(self.field, (trace.bounded(trace.opaque([*self.keys, key])),))

    def put(self, trace: Trace, key: Value, value: Value) -> None:
        field = self.field or key_name(key) or ""
        trace.stores.append((field, key_name(key) is not None, trace.bounded(trace.settle(value)), trace.path))
