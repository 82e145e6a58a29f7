"""Items that are paired with what belongs to another: by a join, or by their place in a list that has changed."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal

from msgspec import Struct

from kit.facts.analysis import Analysis
from kit.facts.batches import after_lists, is_sorted, list_given
from kit.facts.counts import Count, last_fork
from kit.facts.items import collapses
from kit.facts.shapes import shapes
from kit.facts.stores import writes_back
from kit.model import Step
from kit.model.expr import Expr, Ref


class Mismatch(Struct, frozen=True):
    """How the inputs of a join do not fit the way in which it pairs them."""

    how: Literal["sifted", "searched", "two lists", "one and many", "crossed", "clash"]
    source: str  # the step that made the list
    other: str = ""  # the step that sifted it, or that made the other list


def _by_position(analysis: Analysis, step: Step, one: Count, other: Count) -> Mismatch | None:
    if {one.size, other.size} == {"one", "many"}:
        return Mismatch("one and many", one.of or other.of) if step.join and not step.join.unpaired else None
    if (one.size, other.size) != ("many", "many"):
        return None
    if one.of != other.of:
        both_fetched = analysis.flow.set_of((one.of, other.of)) <= analysis.having("read")
        return Mismatch("two lists", one.of, other.of) if both_fetched else None
    sifters = analysis.flow.set_of(count.sifted[0] for count in (one, other) if count.sifted)
    return Mismatch("sifted", one.of, sifters.names[-1]) if one.sifted != other.sifted else None


def _crossed_batch(analysis: Analysis, step: Step) -> Mismatch | None:
    """The same where a trigger may bring several items, and both inputs hold them."""
    items, flow = analysis.items, analysis.flow
    sources = flow.set_of(edge.source for edge in flow.forward(flow.into[step.name]))
    holding = sources.where(lambda s: items.brings_batch(s) or (items.may_be_several(s.name) and not collapses(s)))
    triggers = flow.upstream[step.name].where(items.brings_batch)
    is_crossed = len(holding) > 1 and len(triggers) == 1 and not items.list_for(step.name)
    return Mismatch("crossed", triggers.names[0]) if is_crossed else None


def _searched_on_one_side(analysis: Analysis, step: Step) -> Mismatch | None:
    """A search for each of several items finds none for some and many for others, so its results fall out of step."""
    flow, edges = analysis.flow, analysis.flow.forward(analysis.flow.into[step.name])
    if len(edges) != 2 or not (fork := last_fork(flow, *edges)):
        return None
    between = flow.between(fork.name, step.name)
    searches = (between & analysis.items.lists & analysis.having("read")).where(lambda search: search.items.reads)
    if len(searches) != 1 or between & analysis.role("aggregate", "code", "merge", "loop"):
        return None
    source = analysis.items.batch_from(search := searches.names[0])
    is_own = source and analysis.lineage.follows_item(searches[0], flow.after[source.name])
    return Mismatch("searched", source.name, search) if source and is_own else None


def _batch_sifted_on_one_side(analysis: Analysis, step: Step) -> Mismatch | None:
    """A poll's items go straight to one input, and through a test to the other."""
    flow, edges = analysis.flow, analysis.flow.forward(analysis.flow.into[step.name])
    if len(edges) != 2 or not (fork := last_fork(flow, *edges)) or fork.routes:
        return None
    source, between = analysis.items.batch_from(step.name), flow.between(fork.name, step.name)
    tests = between & analysis.role("branch", "filter")
    if not source or source not in analysis.triggers("poll") or len(tests) != 1 or any(map(collapses, between)):
        return None
    drops = (
        tests[0].role == "filter"
        or sum(edge.target in between or edge in edges for edge in flow.out[tests[0].name]) == 1
    )
    is_own = analysis.lineage.follows_item(tests[0], flow.after[source.name])
    return Mismatch("sifted", source.name, tests[0].name) if drops and is_own else None


def _clashing_answers(analysis: Analysis, step: Step) -> Mismatch | None:
    """Two models' answers under the same fields, of which the first is not read by its step's name either."""
    flow, edges = analysis.flow, analysis.flow.forward(analysis.flow.into[step.name])
    models = analysis.models.having(edge.source for edge in edges)
    if len(models) < 2 or len({edge.input for edge in edges}) < len(edges) or step.items.output.open:
        return None
    first, *_, last = (edge.source for edge in sorted(edges, key=lambda edge: edge.input) if edge.source in models)
    one, other = (shapes(analysis, None).leaving[name] for name in (first, last))
    is_plain = not (one.open or any(inner.fields for inner in one.fields.values()))  # objects are merged
    is_named = any(read.step == first for each in flow.later(step.name) for read in each.items.reads)
    return Mismatch("clash", first, last) if is_plain and one.fields == other.fields and not is_named else None


def mismatch(analysis: Analysis, step: Step) -> Mismatch | None:
    if step.join is None or step.join.how not in ("position", "all"):
        return None
    if clash := _clashing_answers(analysis, step):
        return clash
    for one, other in combinations(analysis.items.counts.at_inputs(step.name), 2):
        if step.join.how == "position" and (found := _by_position(analysis, step, one, other)):
            return found
        if step.join.how == "all" and one.size == "many" and one == other:
            return Mismatch("crossed", one.of)
    if step.join.how == "all":
        return _crossed_batch(analysis, step)
    return _searched_on_one_side(analysis, step) or _batch_sifted_on_one_side(analysis, step)


def is_left_for_next_run(analysis: Analysis, found: Mismatch) -> bool:
    """Whether the items that a join drops stay in a queue, since only the one that goes on is marked as done."""
    source = analysis.workflow[found.source]
    return (
        found.how == "one and many"
        and source in analysis.reached_by("schedule")
        and bool(writes_back(analysis, source))
    )


def _sifted_since(analysis: Analysis, step: Step, read: Ref, source: str) -> Step | None:
    """The first test that lets only some of a list through, between an item's own value and the step that reads it."""
    flow, lineage, name = analysis.flow, analysis.lineage, read.step or ""
    of_list = flow.after[source]
    if name not in of_list & flow.dominators[step.name]:
        return None
    if not any(maker in of_list for maker, _ in lineage.roots(step.name, Expr("ref", value=read))):
        return None
    tests = flow.deciding(name, step.name) & analysis.role("branch", "filter")
    return tests.where(lambda test: lineage.follows_item(test, of_list)).first


class OutOfStep(Struct, frozen=True):
    """A call or a program that takes an earlier step's item by position, after a test has dropped some of the list."""

    step: Step
    named: str
    test: Step
    source: Step  # the step that made the list


def _by_place(step: Step) -> list[Ref]:
    """A step's reads of the item at its own item's position. A program does that with one running number for both."""
    if not step.code:
        return [read for read in step.items.reads if read.by_place and read.path]
    program = step.code.program
    goes_through = program.count == "each" or any(read.step is None and read.scope != "first" for read in program.reads)
    return [Ref(step=name) for name in sorted(program.numbered)] if goes_through else []


def read_out_of_step(analysis: Analysis) -> Iterator[OutOfStep]:
    """A search by a column's value that is tested for its one row is no list."""
    for step in (after_lists(analysis) & (analysis.acting | analysis.role("code"))) - analysis.flow.helping:
        if not (placed := _by_place(step)) or not (count := list_given(analysis, step)):
            continue
        source = analysis.workflow[count.of]
        finds_one = source.operation.matched and (source.items.always_output or source.items.never_empty)
        for read in () if finds_one else placed:
            if test := _sifted_since(analysis, step, read, count.of):
                yield OutOfStep(step, read.step or "", test, source)
                break


def shifted_deletes(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each list of a sheet's rows, and the step that deletes them from the top by the numbers that they had."""
    for step in analysis.writes.where(lambda step: analysis.effects[step.name].kind == "delete"):
        numbers = [read for read in step.items.reads if read.path[-1:] == ("row_number",) and read.scope == "item"]
        if not numbers or step.items.once or not analysis.has(step, "spreadsheet"):
            continue
        for rows in analysis.having("read").of(analysis.lineage.makers(step.name, numbers[0])):
            is_list = analysis.items.counts.made(rows.name).size == "many" and analysis.items.may_be_several(step.name)
            if is_list and not rows.items.reads and not is_sorted(analysis, rows.name, step):
                yield rows, step
