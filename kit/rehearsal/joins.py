"""Steps with several inputs: how they wait for them, and what they make of them."""

from collections.abc import Iterable
from itertools import product, zip_longest
from typing import Any

from kit.base.words import quoted
from kit.model import Edge, Join, Step
from kit.model.expr import Ref
from kit.model.values import Fields, Unknown, mark
from kit.rehearsal.state import Inputs, RunState, Slots, ids_of
from kit.rehearsal.values import Item, over


def awaited(run: RunState, name: str) -> int:
    """How many inputs a step waits for."""
    if run.analysis.workflow[name].role != "merge":
        return 1
    return max((edge.input for edge in run.flow.into[name]), default=0) + 1


def arrive(run: RunState, edge: Edge, items: list[Item]) -> Inputs | None:
    """Put items at a join's input. Returns all its inputs once none is missing."""
    first = edge.target not in run.waiting
    entries = run.waiting.get(edge.target, [])

    def fits(entry: Slots) -> bool:
        others = (item.ids for slot in entry for item in slot or ())
        return entry[edge.input] is None and (run.batched or all(ids == items[0].ids for ids in others))

    place = next((place for place, entry in enumerate(entries) if fits(entry)), len(entries))
    empty: Slots = [None for _ in range(awaited(run, edge.target))]
    entry = list(entries[place]) if place < len(entries) else empty
    entry[edge.input] = items
    run.waiting[edge.target] = [*entries[:place], entry, *entries[place + 1 :]]
    if None not in entry:
        inputs = _release(run, edge.target, entry)
        return inputs if inputs[0] or run.engine.starved_join != "pulls" else None
    if first and run.engine.starved_join == "pulls":
        _pull(run, edge, items)
    return None


def _release(run: RunState, name: str, entry: Slots) -> Inputs:
    run.waiting[name] = [other for other in run.waiting[name] if other is not entry]
    if not run.waiting[name]:
        del run.waiting[name]
    return [slot or [] for slot in entry]


def _not_yet_run(run: RunState, feeder: str) -> tuple[list[str], set[str]]:
    """Going back from a step through those that have not run: where that line begins, and all that feeds it."""
    line, pending, tops, feeding = {feeder}, [feeder], [], set[str]()
    while pending:
        name = pending.pop()
        sources = [edge.source for edge in run.flow.into[name]]
        feeding.update(sources)
        if name not in run.flow.every or not sources or any(run.rounds[source] for source in sources):
            tops.append(name)
        new = [source for source in sources if not run.rounds[source] and source not in line]
        pending += new
        line.update(new)
    return tops, feeding


def _starved_tops(run: RunState, arrived: Edge, feeder: str) -> list[str]:
    """Where the branch that ends in a feeder begins, if nothing has reached that branch and nothing will."""
    flow, round = run.flow, run.rounds[arrived.source] - 1
    siblings = {edge.target for edge in flow.out[arrived.source]}
    queued = {job.step.name for job in run.jobs}

    def starved(name: str) -> bool:
        return not any((e.source, round, e.kind, e.output) in run.carried for e in flow.into[name] if e.input == 0)

    if feeder in queued or run.rounds[feeder] or (feeder in siblings and not starved(feeder)):
        return []
    tops, feeding = _not_yet_run(run, feeder)
    coming = feeding & (queued | (siblings - {feeder}))
    return tops if not coming and any(map(starved, tops)) else []


def _pull(run: RunState, arrived: Edge, items: list[Item]) -> None:
    """Start each branch that feeds a waiting join but has been given nothing, with one empty item."""
    flow = run.flow
    for edge in sorted(flow.into[arrived.target], key=lambda edge: edge.input):
        if not (tops := _starved_tops(run, arrived, edge.source)):
            continue
        top = flow.workflow[tops[0]]
        if not items and arrived.source in flow.upstream.get(top.name, flow.none):
            continue
        if len(tops) > 1 or top not in flow.every or (not items and top.failure.on_error == "route"):
            question = f"It is not known what {quoted(arrived.target)} starts in order to fill its other input."
            run.services.doubt(question, "")
        else:
            empty = Item(None, Fields({}), items[:1], ids=items[0].ids if items else (), hollow="empty", whole=False)
            run.queue(top, [[empty]])


def _may_go_ahead(run: RunState, name: str) -> bool:
    """A join that chooses needs both inputs, and none goes ahead of an earlier one that waits too."""
    join = run.analysis.workflow[name].join
    chooses = run.engine.starved_join == "runs" and join is not None and join.how == "choose"
    return not (chooses and None in run.waiting[name][0][:2]) and not run.flow.upstream[name].having(run.waiting)


def release_starved(run: RunState) -> bool:
    """With nothing else left to do, let one waiting join go ahead. Whether there was one."""
    habit = run.engine.starved_join
    if not run.waiting or habit == "never":
        return False
    if habit is None:
        first = quoted(next(iter(run.waiting)))
        run.services.doubt(f"It is not known whether {first} runs with an input missing.", f"{first} waits for ever.")
        return False
    if (name := next((name for name in run.waiting if _may_go_ahead(run, name)), None)) is None:
        return False
    entry = run.waiting[name][0]
    inputs = _release(run, name, entry)
    looped = entry[0] is None and name in run.flow.circling
    if any(inputs) and (habit == "runs" or inputs[0] or looped):
        run.queue(run.analysis.workflow[name], inputs)
    return True


def _joined(step: Step, *items: Item) -> Item:
    """One item from several. Where fields clash, the last wins."""
    full = [item for item in items if not item.hollow] or list(items)
    data: Any = None
    for item in sorted(items, key=lambda item: not item.hollow):
        data = item.data if data is None else over(item.data, data)
    return Item(step, data, items, ids=full[-1].ids, hollow=full[-1].hollow)


def _combined(step: Step, items: Iterable[Item]) -> Item:
    """As `_joined`, where a business item goes before a whole payload."""
    return _joined(step, *sorted(items, key=lambda item: not item.whole))


def _matched(step: Step, how: Join, inputs: Inputs, keys: list[list[Any]]) -> list[Item]:
    """Pair the items of two inputs whose keys are equal. None is no key."""
    partners: dict[Any, list[Item]] = {}
    for key, item in zip(keys[1], inputs[1], strict=True):
        partners.setdefault(key, []).append(item)
    partners.pop(None, None)
    pairs = [(item, other) for key, item in zip(keys[0], inputs[0], strict=True) for other in partners.get(key, ())]
    matched = {item for pair in pairs for item in pair}
    results = [_joined(step, *pair) for pair in pairs] if how.paired else []
    return results + [item.passed(step) for side in how.unpaired for item in inputs[side] if item not in matched]


def _by_counterpart(run: RunState, step: Step, inputs: Inputs, how: Join) -> list[Item]:
    """A join by fields whose values are not known."""
    label, sides = run.label(step), inputs[:2]
    question = f"{quoted(label)} pairs items by fields that the scenario does not give."
    run.services.doubt(question, f"{quoted(label)} pairs each item with its own counterpart.", label)
    if not how.paired:
        return [item.passed(step) for item in inputs[how.unpaired[0] if how.unpaired else 0]]
    if any(all(item.whole for item in side) for side in sides):
        return [_combined(step, pair) for pair in product(*sides)]
    return _matched(step, how, inputs, [[item.ids for item in side] for side in sides])


def _by_fields(run: RunState, step: Step, inputs: Inputs, how: Join) -> list[Item]:
    def compared(item: Item, side: int) -> list[Any]:
        return [run.scope(step, item).read(Ref(tuple(pair[side].split(".")))) for pair in how.on]

    values = [[compared(item, side) for item in inputs[side]] for side in (0, 1)]
    unknown = any(isinstance(value, Unknown | Fields) for side in values for key in side for value in key)
    if inputs[0] and inputs[1] and (unknown or not how.on):
        return _by_counterpart(run, step, inputs, how)
    keys = [[None if None in key else tuple(map(mark, key)) for key in side] for side in values]
    return _matched(step, how, inputs, keys)


def merge(run: RunState, step: Step, inputs: Inputs) -> list[Item]:
    how = step.join or Join()
    if len(inputs) == 1:
        inputs = [inputs[0], []]
    match how.how:
        case "position" if how.lone_passes and not all(inputs):
            return [item.passed(step) for items in inputs for item in items]
        case "position":
            rows = [[item for item in row if item] for row in zip_longest(*inputs)]
            complete = [row for row in rows if len(row) == len(inputs) or (how.unpaired and row)]
            return [_combined(step, row) for row in complete]
        case "fields":
            return _by_fields(run, step, inputs, how)
        case "all":
            return [_combined(step, pair) for pair in product(*inputs[:2])]
        case "choose" if how.take is None:
            items = inputs[0] + inputs[1]
            return [Item(step, Fields({}), items, ids=ids_of(items), hollow="empty")]
        case "choose":
            return [
                item.passed(step)
                for item in (inputs[how.take] if how.take is not None and how.take < len(inputs) else [])
            ]
        case "other":
            label = run.label(step)
            run.services.doubt(f"What {quoted(label)} makes of its inputs depends on data.", "", label)
            inputs = [next((items for items in inputs if items and not items[0].whole), inputs[0] or inputs[1])]
    return [item.passed(step) for items in inputs for item in items]
