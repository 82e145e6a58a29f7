"""The routes that no item takes: by their own condition, or since an earlier test has already decided them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct

from kit.facts.analysis import Analysis, fact
from kit.facts.lineage import reads_of
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.evaluate import ORDERS, Context, Thrown, evaluate, output_taken
from kit.model.expr import UNKNOWN, Expr, Ref, lit, ref, refs, varies, walk
from kit.model.values import UNSURE, Unknown, truth
from kit.syntax.carrying import vetted_if


def _opposite(test: Expr) -> Expr:
    if test.op == "not":
        return test.args[0]
    other = {"true": "false", "false": "true", "eq": "ne", "ne": "eq"}.get(test.op)
    return Expr(other, test.args) if other else Expr("not", (test,))


def _is_plain(test: Expr) -> bool:
    """Whether all of a test is understood, so that two which look the same are the same."""
    return all(node.op not in ("opaque", "random") for node in walk(test))


def _is_word(value: Expr) -> bool:
    """Whether a constant is text that is not read as a number: a word, or a phone number."""
    start = value.value.lstrip()[:1] if value.op == "lit" and isinstance(value.value, str) else ""
    return start.isalpha() or start == "+"


def contradicts(condition: Expr) -> bool:
    """Whether joined tests ask for a thing and its opposite, or for one value to be two different texts.

    Tests joined by “or” are all turned round first: they always hold if their opposites never do.
    """
    tests = set(filter(_is_plain, (test if condition.op == "and" else _opposite(test) for test in condition.args)))
    equal = Counter(test.args[0] for test in tests if test.op == "eq" and _is_word(test.args[1]))
    return any(_opposite(test) in tests for test in tests) or any(times > 1 for times in equal.values())


def _is_open(test: Expr) -> bool:
    """Whether a test holds a field against a constant, as most do, so that there is nothing to work out."""
    if test.op in ("not", "typed", "lower", "exists", "empty", "true", "false"):
        return _is_open(test.args[0])
    if test.op in ("contains", "starts", "ends", *ORDERS) and len(test.args) == 2:
        limit = test.args[1].args[0] if test.args[1].op in ("typed", "lower") else test.args[1]
        return limit.op == "lit" and bool(limit.value) and _is_open(test.args[0])
    return test.op == "ref" or (test.op in ("eq", "ne") and test.args[1].op == "lit" and _is_open(test.args[0]))


def _asks_if_item_is_null(test: Expr) -> bool:
    """An item is always an object, even an empty one."""
    if test.op in ("typed", "true") or (test.op == "eq" and test.args[1] == lit(True)):
        return _asks_if_item_is_null(test.args[0])
    return test.op == "eq" and test.args == (ref(), lit(None))


def _is_always_there(value: Expr) -> bool:
    """The item itself is, and so is the result of a comparison, whether true or false."""
    if value.op in ("typed", "lower"):
        return _is_always_there(value.args[0])
    return value.op in ("eq", "ne", *ORDERS) or (value.op == "ref" and value.value == Ref())


def _compares_with_itself(test: Expr) -> bool:
    """Whether both sides are the same computed value."""
    if test.op not in ("eq", "ne") or test.args[0] != test.args[-1] or not refs(test):
        return False
    return _is_plain(test) or (all(_unfollowed(test)) and _unfollowed(test.args[0]) == _unfollowed(test.args[-1]))


def settled(condition: Expr | None) -> bool | None:
    """A condition's result, if that is the same for every item. A bare constant stands for no condition."""
    if condition is None or condition.op == "lit":
        return None
    if condition.op == "exists" and _is_always_there(condition.args[0]):
        return True
    if _asks_if_item_is_null(condition):
        return False
    if _compares_with_itself(condition):
        return condition.op == "eq"
    if condition.op in ("and", "or") and contradicts(condition):
        return condition.op == "or"
    if all(map(_is_open, condition.args if condition.op in ("and", "or") else [condition])) and condition.args:
        return None
    try:
        holds = truth(evaluate(condition, Context(lambda read: Unknown(hash(read), "step"))))
    except Thrown:
        return None
    return holds if isinstance(holds, bool) else None


def is_set_by_hand(condition: Expr | None) -> bool:
    """Whether a condition is a bare true or false, or asks whether a field is there or is not."""
    if condition is None:
        return False
    if condition.op == "or" and len(condition.args) == 2:
        asks_presence = any(test.op == "exists" for test in condition.args)
        return asks_presence and _opposite(condition.args[0]) == condition.args[1]
    constants = [node.value for node in walk(condition) if node.op == "lit"]
    return condition.op in ("true", "false") and not refs(condition) and constants in ([True], [False])


def _only_by(analysis: Analysis, step: Step, output: int) -> StepSet:
    """The steps that only one output of a branch leads to."""
    flow = analysis.flow
    others = flow.beyond(edge for edge in flow.outputs(step.name) if edge.output != output)
    return flow.route(step.name, output) - others


def ruleless(analysis: Analysis) -> Iterator[tuple[Step, int]]:
    """Each branch with its first output that leads to work of its own, though no rule or fallback sends an item there.

    Where all the rules take one output, any step counts as work. Otherwise only a call does.
    """
    for step in analysis.role("branch"):
        closed = [output for output, route in enumerate(step.routes) if route.when == lit(False)]
        all_in_one = len(closed) > 1 and len(step.routes) - len(closed) == 1
        work = analysis.enabled if all_in_one else analysis.acting
        if (output := next((each for each in closed if _only_by(analysis, step, each) & work), None)) is not None:
            yield step, output


def sorts_events(step: Step) -> bool:
    """Whether a branch goes by nothing but the kind of event that was sent."""
    reads = step.items.reads
    return bool(reads) and all(suggests("event_kind", ".".join(read.path)) for read in reads)


def _way_to(analysis: Analysis, test: Step, step: Step) -> int | None:
    """The output of a test that leads to a step, if only one does and every item on it has met its condition."""
    flow = analysis.flow
    before = flow.upstream[step.name] | flow.only[step.name]
    ways = {(edge.kind, edge.output) for edge in flow.forward(flow.out[test.name]) if edge.target in before}
    if len(ways) != 1 or test.items.always_output:
        return None
    kind, output = ways.pop()
    return output if kind == "main" and output < len(test.routes) else None


@fact
def _exclusive_tests(analysis: Analysis) -> StepSet:
    return analysis.role("branch", "filter").where(lambda step: step.routing.exclusive and not step.model)


@fact
def vetted_on_the_way(analysis: Analysis, name: str, read: Ref) -> bool:
    """Whether a test lets an item on to a step only if a field that the step reads has a fixed form."""
    step = analysis.workflow[name]
    for test in analysis.flow.dominators[name] & _exclusive_tests(analysis):
        if (way := _way_to(analysis, test, step)) is None:
            continue
        met, failed = test.routes[way].when, (route.when for route in test.routes[:way] if route.when)
        vetted = set[Ref]().union(*(vetted_if(each, False) for each in failed), vetted_if(met, True) if met else ())
        sources = (analysis.lineage.sources(test.name, each) for each in vetted if each.path == read.path)
        if any(found == analysis.lineage.sources(name, read) for found in sources):
            return True
    return False


def is_never_reached(analysis: Analysis, step: Step) -> bool:
    """Whether a step lies behind a route that a constant condition closes."""
    for test in analysis.flow.dominators[step.name] & _exclusive_tests(analysis):
        if (way := _way_to(analysis, test, step)) is None:
            continue
        if settled(test.routes[way].when) is False or any(settled(route.when) for route in test.routes[:way]):
            return True
    return False


@fact
def _changing_items(analysis: Analysis) -> StepSet:
    """The steps after which a field that seems the same may be another item's, or changed out of sight."""
    return analysis.role("code", "merge", "loop") | analysis.flow.where(lambda step: step.items.always_output)


def _same_value(analysis: Analysis, first: Step, read: Ref, second: Step, other: Ref) -> bool:
    """Whether two steps' reads give one and the same value for an item."""
    if (read.path, read.scope) != (other.path, other.scope) or read.binary or other.binary:
        return False
    sources = analysis.lineage.sources(first.name, read)
    if not sources or sources != analysis.lineage.sources(second.name, other):
        return False
    return not analysis.flow.between(first.name, second.name) & _changing_items(analysis)


def fixed_texts(condition: Expr | None) -> tuple[Ref, list[str]] | None:
    """The field that a condition lets through only with one of some fixed texts, and those texts."""
    read, texts = None, []
    for test in () if condition is None else condition.args if condition.op == "or" else [condition]:
        if test.op != "eq" or not _is_word(test.args[1]):
            return None
        subject = test.args[0].args[0] if test.args[0].op == "typed" else test.args[0]
        if subject.op != "ref" or read not in (None, subject.value):
            return None
        read = subject.value
        texts.append(test.args[1].value)
    return (read, texts) if read else None


class Decided(Struct, frozen=True):
    """A test that an earlier one does not fit."""

    how: Literal[
        "closed",  # no item that gets past the earlier test takes one of its routes
        "dropped",  # a value that the earlier test sends here by name matches none of its routes
    ]
    step: Step
    earlier: Step
    output: int = 0  # the route that is closed


def _outputs_for(analysis: Analysis, earlier: Step, way: int, step: Step) -> set[int] | None:
    """The outputs that a step takes for the values to which an earlier route is limited, if each is known."""
    if not (pinned := fixed_texts(earlier.routes[way].when)):
        return None
    read, texts = pinned
    same = {other for other in step.items.reads if _same_value(analysis, earlier, read, step, other)}

    def taken(text: str) -> int | None:
        def value(other: Ref) -> Any:
            return text if other in same else UNSURE

        return output_taken(step, value)

    outputs = set(map(taken, texts)) if same else {None}
    return None if None in outputs else {output for output in outputs if output is not None}


def _unfollowed(test: Expr) -> list[str]:
    return [node.source for node in walk(test) if node.op == "opaque"]


def _same_answer(analysis: Analysis, earlier: Step, first: Expr, step: Step, second: Expr) -> bool:
    """Whether two equal conditions give one answer: they are written alike, and nothing that they read has changed."""
    written, reads, changing = _unfollowed(first), refs(first), varies(first)
    if not all(written) or written != _unfollowed(second) or not (reads or changing) or changing - {"clock"}:
        return False
    if changing and analysis.flow.between(earlier.name, step.name) & analysis.role("wait", "approval"):
        return False
    return all(_same_value(analysis, earlier, read, step, read) for read in reads)


def _is_beyond(later: Expr, failed: Expr | None) -> bool:
    """Whether a test sets a field a further limit on the same side, as `x > 1000` does after `x > 100`."""
    if failed is None or later.op not in ORDERS or failed.op not in ORDERS or later.args[:1] != failed.args[:1]:
        return False
    limit, earlier = later.args[1], failed.args[-1]
    if not all(side.op == "lit" and isinstance(side.value, int | float) for side in (limit, earlier)):
        return False
    if later.op in ("gt", "ge"):
        return failed.op in ("gt", "ge") and limit.value > earlier.value
    return failed.op in ("lt", "le") and limit.value < earlier.value


def _asks_again(analysis: Analysis, earlier: Step, way: int, step: Step) -> int | None:
    """The route whose condition, or a weaker limit, an item has already failed at an earlier step or route."""
    failed = {route.when: place for place, route in reversed([*enumerate(earlier.routes[:way])])}
    for output, route in enumerate(step.routes):
        if (when := route.when) is None:
            continue
        last = (output if earlier is step else way) - 1  # limits are held only against the one just before
        place = last if last >= 0 and _is_beyond(when, earlier.routes[last].when) else failed.get(when)
        if place is None or (earlier is step and place >= output):
            continue
        if _same_answer(analysis, earlier, earlier.routes[place].when or UNKNOWN, step, when):
            return output
    return None


def _decided(analysis: Analysis, step: Step, earlier: Step, way: int) -> Decided | None:
    def loses_work(output: int) -> bool:
        return bool(_only_by(analysis, step, output) and analysis.flow.route(step.name, output) & analysis.writes)

    if (again := _asks_again(analysis, earlier, way, step)) is not None and loses_work(again):
        return Decided("closed", step, earlier, again)
    if earlier is step or (outputs := _outputs_for(analysis, earlier, way, step)) is None:
        return None
    asking = (output for output, route in enumerate(step.routes) if route.when and route.when.op != "lit")
    if (closed := next((each for each in asking if each not in outputs and loses_work(each)), None)) is not None:
        return Decided("closed", step, earlier, closed)
    is_dropped = len(step.routes) in outputs and len(outputs) > 1 and step.role == "branch"
    return Decided("dropped", step, earlier) if is_dropped else None


def _subjects(step: Step) -> set[object]:
    """What another test can have in common with this one: a field, or a whole condition."""
    return {read.path for read in step.items.reads} | {route.when for route in step.routes if route.when}


def decided(analysis: Analysis) -> Iterator[Decided]:
    """The first such mismatch at each test. It is held against the nearest earlier test of each field and condition."""
    flow, tests = analysis.flow, _exclusive_tests(analysis)
    testing = defaultdict[object, StepSet](lambda: flow.none)
    for step in tests:
        ways = [(step, len(step.routes))] if len(step.routes) > 1 and step.routes[1].when else []
        subjects = _subjects(step) if (flow.upstream[step.name] | flow.later(step.name)) & tests else set()
        nearest = [(testing[each] & flow.dominators[step.name]).last for each in subjects if each in testing]
        for each in subjects:
            testing[each] |= flow.only[step.name]
        if nearest and flow.back.isdisjoint(flow.into[step.name]):
            earlier = reversed(tests.of(filter(None, nearest)))
            ways += [(test, way) for test in earlier if (way := _way_to(analysis, test, step)) is not None]
        if found := next(filter(None, (_decided(analysis, step, *way) for way in ways)), None):
            yield found


Form = tuple[tuple[str, ...], bool]  # a field, and whether a path goes on into it as into a list


def _forms(path: tuple[str, ...]) -> Iterator[Form]:
    return ((path[:depth], path[depth].isdecimal()) for depth in range(1, len(path)) if path[depth] != "length")


def _has_shown(analysis: Analysis, test: Step, form: Form, step: Step, read: Ref) -> bool:
    """Whether a test lets an item on to a step only if the field that the step reads has some form."""
    way = _way_to(analysis, test, step)
    if way is None or not (pinned := fixed_texts(test.routes[way].when)) or form not in _forms(pinned[0].path):
        return False
    sources = analysis.lineage.sources(step.name, Ref(form[0], read.step))
    return bool(sources) and sources == analysis.lineage.sources(test.name, Ref(form[0], pinned[0].step))


def ruled_out(analysis: Analysis) -> Iterator[tuple[Step, Ref, int]]:
    """Each read that takes for a list what the nearest test of it found to be an object, or the reverse, and where."""
    flow = analysis.flow
    testing = defaultdict[Form, StepSet](lambda: flow.none)
    for test in _exclusive_tests(analysis).where(lambda test: any(len(read.path) > 1 for read in reads_of(test))):
        pinned = filter(None, (fixed_texts(route.when) for route in test.routes))
        for form in {form for read, _ in pinned for form in _forms(read.path)}:
            testing[form] |= flow.only[test.name]
    if not testing:
        return
    behind = flow.none.union(flow.later(test.name) for tests in testing.values() for test in tests)
    for step in (behind & analysis.enabled) - flow.helping:
        for read in step.items.reads if step.items.computed else ():
            for field, as_list in _forms(read.path):
                other = field, not as_list
                nearest = (testing[other] & flow.dominators[step.name]).last if other in testing else None
                if nearest and _has_shown(analysis, nearest, other, step, read):
                    yield step, read, len(field)
