"""What a finished trace says about a program."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kit.model.expr import FALLBACKS, UNKNOWN, Expr, Ref, counted, lit, walk
from kit.model.program import Count, IfNone, Memory, Program, Reach
from kit.syntax.symbolic import BuiltObject, Data, Either, Series, Thing, Value, alternatives
from kit.syntax.trace import Dialect, Path, TooIntricate, Trace

ORDERS = ("lt", "le", "gt", "ge")
MATCHES = ("eq", "ne", "contains", *ORDERS)
SEARCHES = ("indexOf", "index", "count")
UNREAD = Program(reads=(Ref(scope="all"),))


def traced(dialect: Dialect, size: int, follow: Callable[[Trace], bool]) -> Program:
    """`follow` walks the program, and says whether all of it parsed."""
    trace = Trace(dialect, size)
    try:
        parsed = follow(trace)
        trace.finish()
        return _program(trace) if parsed else Program(reads=trace.reads() or UNREAD.reads)
    except (TooIntricate, RecursionError):
        return UNREAD
    finally:
        trace.close()


def _program(trace: Trace) -> Program:
    returns = [value for value, path in trace.returns if not (path and _is_nothing(value) and _needs_no_input(path))]
    results = [*{id(each): each for value in returns for each in alternatives(trace, value)}.values()]
    handed = [result for result in results if not _is_nothing(result)]
    lists = [result for result in handed if isinstance(result, Series)]
    losses = [test for each in lists for test in _losses(each)]
    contents = list(_handed_on(trace, handed))
    fields, keeping = _fields(trace, contents), set(map(_keeps, contents))
    bases = dict.fromkeys(base for content in contents for base in content.bases)
    early = [path for _, path in trace.returns if path]
    tests = [*map(_condition, trace.throws + early), *losses]
    returns_lists = _lists(results) if trace.dialect.per_item else "never"
    refused = returns_lists != "never"  # a list fails the step
    counts = {_count(result) for result in handed}
    first_only = _first_only(trace, fields) if counts == {"each"} else frozenset()
    program = Program(
        count="each" if trace.dialect.per_item else _overall(counts),
        may_be_one=counts == {"one", "many"},
        lists=returns_lists,
        list_as_data=bool(contents) and all(content.is_list for content in contents),
        first_in_loop=trace.first_in_loop,
        assigns_in_test=trace.assigns_in_test,
        beside_data=frozenset(trace.beside_data and trace.beside_data - _fields_read(trace)),
        reorders=trace.reorders,
        places=trace.places,
        numbered=frozenset(trace.numbered),
        takes_current=trace.takes_current,
        picks_runs=trace.picks_runs,
        fields=fields,
        first_only=first_only,
        keeps_fields=keeping.pop() if len(keeping) == 1 else None,
        bases=tuple(filter(None, bases)),
        has_unseen_fields=None in bases or not contents,
        unlike_items=_are_unlike(contents),
        files=_files(trace, handed),
        tests=tuple(test for test in tests if test is not UNKNOWN),
        drops=(len(handed) < len(results) and not refused) or bool(losses) or any(each.drops for each in lists),
        returns=_returns(trace, results, handed),
        throws=bool(trace.throws),
        if_none=_if_none(trace),
        memory=_memory(trace, [*trace.questions, *fields.values()]) if trace.remembers else None,
        reach=_reach(trace),
        reads=trace.reads(),
        questions=tuple(trace.questions),
        tried=tuple(_tried(trace.choices)),
        needs=frozenset(trace.needs),
        names=frozenset(map(str.lower, trace.names | trace.bound)),
    )
    return _over_batch(program) if program.count == "one" else program


def _fields_read(trace: Trace) -> set[str]:
    """The names that a program reads at the top of any item's data."""
    return {data.ref.path[0] for data in trace.data if data.ref.path}


def _asked_for_none(test: Expr) -> tuple[Ref, bool] | None:
    """The items of which a condition asks whether there are any, and its result when there are none."""
    if test.op == "not":
        inner = _asked_for_none(test.args[0])
        return inner and (inner[0], not inner[1])
    if test.op in ("or", "and"):
        asked = filter(None, map(_asked_for_none, test.args))
        return next((each for each in asked if each[1] == (test.op == "or")), None)
    if test.op == "ref":
        return (
            (test.value, False) if test.value.scope == "first" and not (test.value.path or test.value.binary) else None
        )
    with_zero = test.op in ("eq", "ne", "gt") and test.args[1] == lit(0)
    items = counted(test.args[0] if with_zero else test)
    return (items, test.op == "eq") if items else None


def _needs_no_input(path: Path) -> bool:
    """Whether a way is taken only with no incoming item, when the program does not run at all."""
    test, taken = path[-1].fork.test, path[-1].taken
    is_plain = test.op not in ("or", "and") or all(map(_asked_for_none, test.args))
    return is_plain and _asked_for_none(test) == (Ref(scope="all"), taken)


def _if_none(trace: Trace) -> IfNone | None:
    """A program that returns nothing or throws in that case provides for nothing."""
    for test in trace.questions:
        if not (asked := _asked_for_none(test)):
            continue
        of, holds = frozenset([asked[0].step]), asked[1]

        def is_for_none(path: Path, test: Expr = test, holds: bool = holds) -> bool:
            return any(turn.fork.test is test and turn.taken == holds for turn in path)

        own = [value for value, path in trace.returns if is_for_none(path)]
        if any(map(is_for_none, trace.throws)) or any(map(_is_nothing, own)):
            return None
        if not own:
            return IfNone(of) if all(_count(value) == "one" for value, _ in trace.returns) else None
        content = next(_contents(trace, own[0]), None)
        if not isinstance(content, BuiltObject) or not content.closed:
            return IfNone(of)
        return IfNone(of, {name: each if type(each) is Expr else UNKNOWN for name, each in content.fields.items()})
    return IfNone(frozenset(trace.doubted)) if trace.doubted and not trace.throws else None


def _tried(choices: Sequence[Either]) -> Iterator[Expr]:
    """Each value that a program picks among others, though not all of the others are fixed."""
    for choice in choices:
        pending = list(choice.options)
        while pending:
            option = pending.pop()
            if type(option) is Data:
                yield Expr("ref", (), option.ref)
            elif type(option) is Expr:
                yield option
            elif type(option) is Either and not option.has_rivals:  # else it has its own turn
                pending += option.options


def _returns(
    trace: Trace, results: Sequence[Value], handed: Sequence[Value]
) -> Literal["never", "sometimes", "always"]:
    """A program that only throws, or that gives an empty list on purpose, has said what it means."""
    if handed:
        return "sometimes" if len(handed) < len(results) else "always"
    return "sometimes" if trace.throws or any(isinstance(result, Series) for result in results) else "never"


def _lists(results: Sequence[Value]) -> Literal["never", "sometimes", "always"]:
    are_lists = [isinstance(result, Series) for result in results]
    return "never" if not any(are_lists) else "always" if all(are_lists) else "sometimes"


def _first_only(trace: Trace, fields: Iterable[str]) -> frozenset[str]:
    """The fields that are set on the first item alone: one by one, or by replacing all its data."""
    places = trace.changes.keys() - trace.changed_past_first
    if (None,) in places and not trace.changed_past_first:
        return frozenset(fields)
    return frozenset(".".join(map(str, path)) for step, *path in places if step is None and path)


def _reach(trace: Trace) -> Reach:
    return Reach(
        modules=frozenset(trace.modules),
        calls=tuple(trace.calls),
        uncaught=tuple(trace.uncaught),
        handles=frozenset(name.dotted for name in trace.outside if name.used or not name.followed),
        methods=frozenset(trace.methods),
        globals={name: surely for name, surely in trace.unbound.items() if name not in trace.bound},
    )


def _is_nothing(value: Value) -> bool:
    if isinstance(value, Series):
        return not value.elements and value.count is None
    return type(value) is Expr and value.op == "lit" and value.value is None


def _condition(path: Path) -> Expr:
    """What holds at the end of a path."""
    known = [(fork.test, taken) for fork, taken in path if fork.test is not UNKNOWN]
    tests = tuple(test if taken else Expr("not", (test,)) for test, taken in known)
    return Expr("and", tests) if len(tests) > 1 else tests[0] if tests else UNKNOWN


def _always(paths: Sequence[Path]) -> bool:
    """Whether one of these paths is taken, whichever way the branches go."""
    if not all(paths):
        return True
    rests: dict[object, tuple[list[Path], list[Path]]] = {}
    for (fork, taken), *rest in paths:
        rests.setdefault(fork, ([], []))[taken].append(tuple(rest))
    return any(_always(yes) and _always(no) for no, yes in rests.values())


def _branches(path: Path) -> Path:
    return tuple(turn for turn in path if turn.fork.over is None)


def _losses(series: Series) -> Iterator[Expr]:
    """The conditions under which an element is left out of a list."""
    yield from (Expr("not", (test,)) for test in series.keeps)
    added = [_branches(path) for path in series.added]
    adding = set(added)
    for loop in dict.fromkeys(fork for path in series.added for fork, _ in path if fork.over is not None):
        if isinstance(loop.over, Series):
            yield from (Expr("not", (test,)) for test in loop.over.keeps)
        yield from (_condition(skip) for skip in loop.skips if _branches(skip) not in adding)
    if added and len(added) == len(series.elements) and not _always(added):
        yield Expr("not", (Expr("or", tuple(map(_condition, added))) if added[1:] else _condition(added[0]),))


def _count(value: Value) -> Count:
    if not isinstance(value, Series):
        return "one" if isinstance(value, Thing) and value.single else "unknown"
    if not value.added:
        return value.count or ("one" if len(value.elements) == 1 else "many")
    if value.count == "unknown":
        return "unknown"
    loops = {tuple(fork for fork, _ in path if fork.over is not None) for path in value.added}
    repeated = len(set(value.added)) < len(value.added) or len(value.elements) > len(value.added)
    if value.count or repeated or len(loops) > 1 or len(around := loops.pop()) > 1:
        return "many"
    if not around:
        return "one" if len(value.added) == 1 else "unknown"
    over = around[0].over
    if isinstance(over, Either) and all(isinstance(option, Series) for option in over.options):
        return "many" if all(_count(option) == "many" for option in over.options) else "unknown"
    return _count(over) if isinstance(over, Series) else "unknown" if over is UNKNOWN else "many"


def _overall(counts: set[Count]) -> Count:
    if counts == {"one", "many"}:
        return "many"
    return counts.pop() if len(counts) == 1 else "unknown"


def _contents(trace: Trace, result: Value) -> Iterator[Value]:
    """The data of each item that a result may hold."""
    envelope = trace.dialect.envelope
    for element in result.elements if isinstance(result, Series) else [result]:
        for item in alternatives(trace, element):
            if envelope and isinstance(item, Thing) and item.holds(envelope):
                yield from alternatives(trace, item.get(trace, envelope))
            elif not _is_nothing(item):
                yield item


def _files(trace: Trace, results: Sequence[Value]) -> Literal["none", "some", "unknown"]:
    if not (name := trace.dialect.attachments):
        return "unknown"
    elements = (each for result in results for each in (result.elements if isinstance(result, Series) else [result]))
    items = [item for each in elements for item in alternatives(trace, each)]
    bare = [isinstance(item, BuiltObject) and item.closed and name not in item.fields for item in items]
    return "unknown" if not any(bare) else "none" if all(bare) else "some"


class _Content(Struct, frozen=True):
    """The data of an item that a program hands on."""

    fields: dict[str, Value]  # that are set on it
    bases: list[Ref | None]  # the values whose fields it has as well; None for one that is not followed
    is_list: bool = False


def _set_on(trace: Trace, content: Value) -> _Content:
    if isinstance(content, Data):
        start = (content.ref.step, *content.ref.path)
        trace.spend(len(trace.changes))
        changes = trace.changes.items()
        changed = {".".join(map(str, at[len(start) :])): value for at, value in changes if at[: len(start)] == start}
        changed.pop("", None)
        incoming = start == (None,) and not trace.changed_unseen
        picked = content.ref.scope in ("first", "last")
        content.narrowed |= incoming  # to hand an item on is not to read it, but to pick one is
        content.used |= picked or not incoming
        return _Content(changed, [None if trace.changed_unseen or content.ref.binary else content.ref])
    if not isinstance(content, BuiltObject):
        trace.settle(content)
        return _Content({}, [None], isinstance(content, Series))
    spread = [each for value in content.spreads for each in _spread_from(trace, value)]
    fields = {name: value for each in spread for name, value in each.fields.items()} | content.fields
    unseen = [None] if content.unnamed or content.escaped else []
    return _Content(fields, [*(base for each in spread for base in each.bases), *unseen])


def _spread_from(trace: Trace, value: Value) -> Iterator[_Content]:
    """What a spread may take its fields from. A constant gives none, and a field set only at times is unknown."""
    if not isinstance(value, Either):
        yield _set_on(trace, value)
        return
    for option in alternatives(trace, value):
        if not (type(option) is Expr and option.op == "lit"):
            content = _set_on(trace, option)
            yield replace(content, fields={name: trace.opaque([each]) for name, each in content.fields.items()})


def _keeps(content: _Content) -> bool | None:
    """Whether it holds just the incoming item's fields besides its own, or none. None if it holds others."""
    is_incoming = all(base and base.step is None and not base.path for base in content.bases)
    return bool(content.bases) if is_incoming else None


def _handed_on(trace: Trace, results: Sequence[Value]) -> Iterator[_Content]:
    for result in results:
        may_hold_more = isinstance(result, Series) and result.count == "unknown"
        for each in _contents(trace, result):
            content = _set_on(trace, each)
            yield replace(content, bases=[*content.bases, None]) if may_hold_more else content


def _fields(trace: Trace, contents: Sequence[_Content]) -> dict[str, Expr]:
    options: dict[str, list[Value]] = {}
    for content in contents:
        for name, value in content.fields.items():
            options.setdefault(name, []).append(value)
    return {
        name: trace.bounded(
            trace.opaque(values, "either" if values[1:] else None) if contents[1:] else trace.settle(values[0])
        )
        for name, values in options.items()
    }


def _are_unlike(contents: Sequence[_Content]) -> bool:
    """Whether there are several, of which no two have a field in common."""
    names = [name for content in contents for name in content.fields]
    return len(contents) > 1 and 1 < len(names) == len(set(names))


def _widened(ref: Ref) -> Ref:
    return replace(ref, scope="all") if ref.step is None and ref.scope == "item" else ref


def _over_all(expr: Expr) -> Expr:
    return Expr(expr.op, tuple(map(_over_all, expr.args)), _widened(expr.value) if expr.op == "ref" else expr.value)


def _over_batch(program: Program) -> Program:
    """Where one item is made of many, a read of each item is a read of them all."""
    reads = tuple(map(_widened, program.reads))
    if reads == program.reads:
        return program
    fields = {name: _over_all(value) for name, value in program.fields.items()}
    return replace(program, reads=tuple(dict.fromkeys(reads)), fields=fields, tests=(*map(_over_all, program.tests),))


def _stored(expr: Expr) -> set[str]:
    return {node.value for node in walk(expr) if node.op == "stored"}


def _of_item(expr: Expr) -> bool:
    return any(node.op == "ref" for node in walk(expr))


def _is_first_value(field: str, value: Expr, path: Path) -> bool:
    """Whether a store only gives an empty field something to start from."""
    if value.op in FALLBACKS and value.args[0].op == "stored":
        return True
    blank = value.op in ("lit", "list", "object") and not any(node.op == "ref" for node in walk(value))
    return blank and bool(path) and field in _stored(path[-1].fork.test)


def _adds_to(field: str, value: Expr) -> bool:
    sums = (node for node in walk(value) if node.op == "opaque" and node.value in ("+", "-"))
    return any(field in _stored(node.args[0]) and node.args[-1].op == "lit" for node in sums)


def _tells_seen(node: Expr, counters: set[str]) -> bool:
    if node.op == "stored":
        return node.value not in counters and _of_item(node)
    if len(node.args) != 2 or not (node.op in MATCHES or (node.op == "opaque" and node.value in SEARCHES)):
        return False
    return any(_stored(kept) - counters and _of_item(other) for kept, other in (node.args, node.args[::-1]))


def _is_limit(node: Expr) -> bool:
    sides = (node.args, node.args[::-1]) if node.op in ORDERS else ()
    return any(_stored(kept) and not _stored(bound) and not _of_item(bound) for kept, bound in sides)


def _memory(trace: Trace, outcomes: Sequence[Expr]) -> Memory:
    counters = {field for field, _, value, _ in trace.stores if _adds_to(field, value)}
    nodes = [node for outcome in outcomes for node in walk(outcome)]
    trace.spend(len(nodes))
    return Memory(
        records=any(not (fixed and _is_first_value(field, value, path)) for field, fixed, value, path in trace.stores),
        tells_seen=any(_tells_seen(node, counters) for node in nodes),
        counts=bool(counters),
        limits=any(map(_is_limit, nodes)),
    )
