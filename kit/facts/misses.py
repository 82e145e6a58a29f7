"""What a workflow means to do when a look-up finds nothing, and cannot, since no item goes on."""

from collections.abc import Iterator, Mapping
from itertools import takewhile
from typing import Any

from kit.facts import routes
from kit.facts.analysis import Analysis
from kit.facts.counts import needs_every_input
from kit.facts.guards import finds_no_row_for_new, guards
from kit.facts.items import collapses, ends_with_no_match, matches_on_id
from kit.facts.stores import is_bound_to_find
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.evaluate import output_taken
from kit.model.expr import UNKNOWN, Expr, Ref, counted, lit, walk
from kit.model.values import UNSURE, Unknown


def _tests_only_presence(analysis: Analysis, lookup: Step, test: Step, reads: list[Ref], route: StepSet) -> bool:
    """Whether a test asks if there is a row at all, and not what the row says."""
    lineage = analysis.lineage
    fields = {read.path[-1].lower() if read.path else "length" for read in reads}
    if all(suggests("size", field) for field in fields):
        of_a_field = any(len(read.path) > 1 for read in reads)
        return not (of_a_field and lineage.uses(test.name) == analysis.flow.only[lookup.name])
    nodes = (node for each in test.routes if each.when for node in walk(each.when))
    if any(node.op == "lit" and node.value not in (None, "", 0, True) for node in nodes):
        return False
    asked_for = {read.path[-1].lower() for read in lookup.items.reads if read.path}
    if all(field in asked_for or suggests("row_id", field) for field in fields):
        return True
    return bool(lookup.items.reads) and not (route - analysis.flow.helping) & lineage.users_of(lookup.name)


def _miss_route(analysis: Analysis, lookup: Step, test: Step) -> StepSet:
    """The steps on the route that a branch keeps for "nothing was found", or else those that it goes on to."""
    flow = analysis.flow

    def of_lookup(read: Ref) -> bool:
        return lookup in analysis.lineage.behind_read(test.name, read)

    def when_missing(read: Ref) -> Any:
        if not of_lookup(read):
            return UNSURE
        if not read.path:
            return Unknown(0, "step", found=False)
        return 0 if suggests("size", read.path[-1]) else None

    reads = list(filter(of_lookup, test.items.reads))
    if not reads or any(routes.settled(route.when) is not None for route in test.routes):
        return flow.none
    if (output := output_taken(test, when_missing)) is None:
        return flow.none
    route = flow.route(test.name, output) & flow.controls[test.name]
    if not _tests_only_presence(analysis, lookup, test, reads, route):
        return flow.none
    of_row = all(source.step is lookup for read in reads for source in analysis.lineage.sources(test.name, read))
    rejoins = of_row and not route & analysis.acting and lookup not in analysis.items.in_loop
    return flow.route(test.name, output) if rejoins else route


def unreached_misses(analysis: Analysis, lookup: Step) -> list[tuple[Step, StepSet]]:
    """The tests of a look-up that do not run when it finds nothing, each with its route for just that case."""
    flow = analysis.flow
    if not ends_with_no_match(lookup, analysis.effects[lookup.name]):
        return []
    tests_ahead = flow.after[lookup.name] & analysis.role("branch", "filter")
    if not any(len(flow.into[test.name]) == 1 for test in tests_ahead):
        return []

    def starved(test: Step) -> bool:
        on_the_way = flow.between(lookup.name, test.name) | flow.only[test.name]
        return all(len(flow.into[step.name]) == 1 and not step.items.always_output for step in on_the_way)

    tests = (analysis.lineage.first_tests_of(lookup.name) & analysis.role("branch", "filter")).where(starved)
    return [(test, route) for test in tests if (route := _miss_route(analysis, lookup, test))]


def _may_hand_on_none(analysis: Analysis, step: Step) -> bool:
    if step.code:
        return step.code.program.drops
    return step.role in ("filter", "dedupe") or analysis.effects[step.name].may_be_empty


def _row_before(analysis: Analysis, step: Step) -> Iterator[Step]:
    """The plain row of steps that leads to another, nearest first."""
    flow = analysis.flow
    while len(edges := flow.into[step.name]) == 1 and edges[0].kind == "main" and edges[0] not in flow.back:
        step = flow.workflow[edges[0].source]
        if step.role in ("branch", "loop", "merge", "trigger"):
            return
        yield step


def _last_to_drop(analysis: Analysis, step: Step) -> Step | None:
    """The nearest of them that may hand on no item, unless a nearer one is set up to give one."""
    row = takewhile(lambda each: not each.items.always_output, _row_before(analysis, step))
    return next((each for each in row if not each.disabled and _may_hand_on_none(analysis, each)), None)


def uncounted_misses(analysis: Analysis) -> Iterator[tuple[Step, Step, StepSet]]:
    """Each step that may hand on no item, a test of a program's count of them, and the route kept for a count of 0."""
    flow = analysis.flow
    counting = analysis.role("code").where(lambda step: step.code and step.code.program.count == "one")
    for test in analysis.role("branch") if counting and analysis.engine.items == "batch" else ():
        if len(test.items.reads) != 1 or not flow.upstream[test.name] & counting:
            continue
        sources = analysis.lineage.sources(test.name, test.items.reads[0])
        if len(sources) != 1 or not sources[0].step.code or counted(sources[0].value or UNKNOWN) != Ref(scope="all"):
            continue
        for_none, for_one = output_taken(test, lambda _: 0), output_taken(test, lambda _: 1)
        if (
            for_none is not None
            and for_one not in (None, for_none)
            and (step := _last_to_drop(analysis, sources[0].step))
        ):
            yield step, test, flow.route(test.name, for_none) & flow.controls.get(test.name, flow.none)


def _meant_for_none(analysis: Analysis, program: Step, result: Mapping[str, Expr] | None) -> StepSet:
    """What a program's result for no items would go on to, as far as the tests after it are settled by that."""
    flow = analysis.flow
    ahead = flow.later(program.name).where(lambda step: program in flow.dominators[flow.host(step.name)])

    def field(read: Ref) -> Any:
        if result is None or read.step not in (None, program.name) or len(read.path) != 1:
            return UNSURE
        value = result.get(read.path[0], lit(None))
        return value.value if value.op == "lit" else UNSURE

    for test in analysis.lineage.tests_of(program.name):
        way = output_taken(test, field) if test.routes else None
        ahead -= flow.later(test.name) - (flow.none if way is None else flow.route(test.name, way))
    return ahead


def _may_well_miss(analysis: Analysis, step: Step) -> bool:
    """Whether a step searches by a value of the run or by the time. A whole table is seldom empty."""
    searches = step in analysis.having("read") and step.items.computed
    return bool(searches) and not step.operation.unfiltered and not is_bound_to_find(analysis, step)


def unasked_programs(analysis: Analysis) -> Iterator[tuple[Step, Step, StepSet]]:
    """Each look-up that may hand on no item, a program after it that provides for just that, and what would follow."""
    for step in analysis.role("code") if analysis.engine.items == "batch" else ():
        if not (step.code and (if_none := step.code.program.if_none) and (lookup := _last_to_drop(analysis, step))):
            continue
        feeders = {None, lookup.name} if not analysis.flow.between(lookup.name, step.name) else {lookup.name}
        is_plain = if_none.fields is not None or step.code.program.returns == "always"  # else it may return none too
        if if_none.of & feeders and is_plain and _may_well_miss(analysis, lookup):
            yield lookup, step, _meant_for_none(analysis, step, if_none.fields)


def _is_history(analysis: Analysis, lookup: Step) -> bool:
    """Whether a look-up fetches someone's earlier messages for a model. A newcomer has none."""
    is_named_so = suggests("history", lookup.operation.place or analysis.effects[lookup.name].target)
    return is_named_so and bool(analysis.flow.later(lookup.name) & analysis.models and lookup.items.reads)


def starved_gatherers(analysis: Analysis) -> Iterator[tuple[Step, Step, StepSet]]:
    """Each look-up, the next step if that is meant to make one item even of no rows, and what follows that.

    It is set to always hand on an item, which was meant for the look-up, or it sums up a history.
    """
    flow = analysis.flow
    for lookup in analysis.having("read") - flow.helping if analysis.engine.items == "batch" else ():
        if len(flow.out[lookup.name]) != 1 or not ends_with_no_match(lookup, analysis.effects[lookup.name]):
            continue
        step = flow.workflow[flow.out[lookup.name][0].target]
        if step.role not in ("code", "aggregate") or len(flow.into[step.name]) != 1:
            continue
        is_meant = step.items.always_output or (collapses(step) and _is_history(analysis, lookup))
        if is_meant and _may_well_miss(analysis, lookup):
            yield lookup, step, _meant_for_none(analysis, step, None)


def starved_matches(analysis: Analysis) -> Iterator[tuple[Step, Step, StepSet]]:
    """Each search, the program that holds other items against its rows, and what those items then never reach."""
    flow, items = analysis.flow, analysis.items
    for step in analysis.role("code") if analysis.engine.items == "batch" and analysis.having("read") else ():
        others = {read.step: read for read in step.items.reads if read.step and read.step in flow.place}
        search = _last_to_drop(analysis, step) if others else None
        if not (search and _may_well_miss(analysis, search)):
            continue
        others.pop(search.name, None)
        guard = guards(analysis).get(search.name)
        if others and guard and step is guard.tests.first and finds_no_row_for_new(analysis, guard):
            yield search, step, guard.records & flow.later(step.name)
        elif any(read.scope == "all" and items.counts.made(name).size == "many" for name, read in others.items()):
            is_needed = step.code and step.code.program.builds_own_list and not matches_on_id(search)
            yield search, step, _meant_for_none(analysis, step, None) if is_needed else flow.none


def starving_searches(analysis: Analysis, join: Step) -> StepSet:
    """The searches whose results a join takes as one item each, so that one with no match holds back the others."""
    flow, edges = analysis.flow, analysis.flow.forward(analysis.flow.into[join.name])
    waits = join.join and needs_every_input(join.join) and analysis.engine.starved_join in ("runs", "never")
    if not waits or join.items.always_output or [analysis.items.counts.along(e).size for e in edges] != ["one", "one"]:
        return flow.none

    def may_come_empty(step: Step) -> bool:
        effect, onward = analysis.effects[step.name], flow.between(step.name, join.name) | flow.only[step.name]
        searches = effect.many and effect.may_be_empty and not step.operation.unfiltered
        return searches and not any(each.items.always_output for each in onward)

    one, other = ((flow.dominators[e.source] | flow.only[e.source]) & analysis.having("read") for e in edges)
    first, second = (one - other).where(may_come_empty), (other - one).where(may_come_empty)
    return first and second and first | second


def _may_list_nothing(analysis: Analysis, step: Step) -> bool:
    """Whether a step lists the rows that meet some condition of its own, and hands on no item if none does."""
    effect = analysis.effects[step.name]
    lists = step in analysis.having("read") and effect.many and ends_with_no_match(step, effect)
    return lists and not (step.operation.unfiltered or step.items.reads or is_bound_to_find(analysis, step))


def starved_summaries(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each search in a row of reads, and the program that sums them up. With no match, the others are lost too."""
    flow, reads = analysis.flow, analysis.having("read")
    for summary in analysis.role("code").where(lambda step: step.code and step.code.program.count == "one"):
        named = flow.set_of(read.step for read in summary.items.reads if read.step in flow.place) & reads
        for search in _row_before(analysis, summary) if len(named) > 1 else ():
            loses_others = len(named.without(search.name)) > 1 and named & flow.upstream[search.name]
            if loses_others and _may_list_nothing(analysis, search):
                yield search, summary
                break


def counted_blanks(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each look-up that hands on an empty item for no match, and the test that tells none from one by counting."""
    flow = analysis.flow
    lookups = analysis.having("read").where(lambda step: step.items.always_output)
    for test in lookups and analysis.role("branch").where(lambda step: len(step.items.reads) == 1):
        read = test.items.reads[0]
        names = [read.step] if read.step else [edge.source for edge in flow.into[test.name]]
        counts = any(counted(node) for route in test.routes if route.when for node in walk(route.when))
        if counts and len(names) == 1 and names[0] in lookups:
            for_none = output_taken(test, lambda _: Unknown(0, "step", found=False))
            for_one = output_taken(test, lambda _: Unknown(0, "step", found=True))
            if None not in (for_none, for_one) and for_none != for_one:
                yield flow.workflow[names[0]], test
