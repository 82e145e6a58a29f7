"""Where an item leaves a run early, on engines that go on only while there is an item to go on with."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from kit.facts import routes
from kit.facts.analysis import Analysis, fact
from kit.facts.counts import needs_every_input
from kit.facts.guards import finds_no_row_for_new, guards
from kit.facts.items import ends_with_no_match, matches_on_id
from kit.facts.stores import is_bound_to_find
from kit.knowledge.vocabulary import suggests
from kit.model import BODY, DONE, Edge, Step, StepSet
from kit.model.evaluate import output_taken
from kit.model.expr import UNKNOWN, Expr, Ref, counted, lit, varies, walk
from kit.model.flow import Flow
from kit.model.values import UNSURE, Unknown

LISTING = frozenset(
    {"eq", "contains", "starts", "ends", "exists", "lit", "ref", "typed", "lower"}
)  # tests for one case
SEARCH_TAIL = 5  # more steps than this after the one that lets an item through are the work, and the loop a search


class Leak(Struct, frozen=True):
    """A step from which an item may not get to where it is awaited: back to its loop, or to a reply."""

    step: Step
    how: Literal["route", "error", "filter", "code", "no match", "empty", "later"]  # later: another step is to blame
    label: str = ""  # of the route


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


def _last_to_drop(analysis: Analysis, step: Step) -> Step | None:
    """The nearest step that may hand on no item, in the plain row that leads to another."""
    flow = analysis.flow
    while len(edges := flow.into[step.name]) == 1 and edges[0].kind == "main" and edges[0] not in flow.back:
        step = flow.workflow[edges[0].source]
        if step.items.always_output or step.role in ("branch", "loop", "merge", "trigger"):
            return None
        if not step.disabled and _may_hand_on_none(analysis, step):
            return step
    return None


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


def starved_matches(analysis: Analysis) -> Iterator[tuple[Step, Step, StepSet]]:
    """Each search, the program that holds other items against its rows, and what those items then never reach."""
    flow, counts = analysis.flow, analysis.items.counts
    for step in analysis.role("code") if analysis.engine.items == "batch" and analysis.having("read") else ():
        others = {read.step: read for read in step.items.reads if read.step and read.step in flow.place}
        search = _last_to_drop(analysis, step) if others else None
        if not (search and _may_well_miss(analysis, search)):
            continue
        others.pop(search.name, None)
        guard = guards(analysis).get(search.name)
        if others and guard and step is guard.tests.first and finds_no_row_for_new(analysis, guard):
            yield search, step, guard.records & flow.later(step.name)
        elif any(read.scope == "all" and counts.made(name).size == "many" for name, read in others.items()):
            is_needed = _hands_on_others(step) and not matches_on_id(search)
            yield search, step, _meant_for_none(analysis, step, None) if is_needed else flow.none


def _hands_on_others(program: Step) -> bool:
    """Whether a program makes a list of its own, and does not just go through the rows that it is given."""
    return (
        program.code is not None and program.code.program.count != "each" and program.code.program.returns == "always"
    )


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


def starved_summaries(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each search in a row of reads, and the program that sums them up. With no match, the others are lost too."""
    flow, reads = analysis.flow, analysis.having("read")
    for summary in analysis.role("code").where(lambda step: step.code and step.code.program.count == "one"):
        named = flow.set_of(read.step for read in summary.items.reads if read.step in flow.place) & reads
        search = _last_to_drop(analysis, summary) if len(named) > 1 else None
        if search and search in reads and analysis.effects[search.name].many and not search.operation.unfiltered:
            stands_alone = not search.items.reads and len(named & flow.upstream[search.name]) > 1
            if stands_alone and not is_bound_to_find(analysis, search):
                yield search, summary


def _can_match_nothing(analysis: Analysis, step: Step) -> bool:
    """Whether a branch only lists cases, with no route for the rest. A program's own labels are taken to be listed."""
    if step.model:
        has_catch_all = suggests("catch_all", *(route.label for route in step.routes))
        return step.routing.may_choose_none and not has_catch_all
    tests = [route.when for route in step.routes if route.when]
    if len(tests) < len(step.routes) or any(node.op not in LISTING for test in tests for node in walk(test)):
        return False
    sources = (source for read in step.items.reads for source in analysis.lineage.sources(step.name, read))
    return not any(source.step.code for source in sources)


def _drops(analysis: Analysis, step: Step, region: StepSet) -> Leak | None:
    """How a step that is wired onward can still hand on no item."""
    effect, maker = analysis.effects[step.name], analysis.items.list_for(step.name)
    if step.items.always_output or (maker and maker in region):
        return None  # a list of the region's own making is lost only if all of it is dropped
    if step.role in ("filter", "dedupe"):
        return Leak(step, "filter")
    if step.code and step.code.program.drops:
        return Leak(step, "code")
    if step.role == "branch" and _can_match_nothing(analysis, step):
        return Leak(step, "no match")
    may_miss = effect.may_be_empty and effect.effect == "read" and step.items.reads
    return Leak(step, "empty") if may_miss and not is_bound_to_find(analysis, step) else None


def _means_to_end(analysis: Analysis, step: Step) -> bool:
    counts_rounds = any(route.when and "round" in varies(route.when) for route in step.routes)
    return counts_rounds or (step.role in ("stop", "respond") and not analysis.flow.out[step.name])


def _ways_out(flow: Flow, step: Step) -> list[tuple[str, list[Edge]]]:
    """Each way that an item can take when a step succeeds, with its label."""
    if step.role == "branch" and not step.disabled and step.routes:
        takes_all = step.routing.exclusive and routes.settled(step.routes[0].when)
        ways = (way for way in enumerate(step.routes[:1] if takes_all else step.routes) if way[1].when != lit(False))
        return [(route.label, flow.outputs(step.name, output)) for output, route in ways]
    return [("", flow.outputs(step.name, DONE if step.role == "loop" else None))]


def _leaks_in(analysis: Analysis, region: StepSet, goals: StepSet) -> dict[str, Leak]:
    """By step, where an item can be lost before it comes to a goal or goes round. Each follows from those after it."""
    flow, leaks = analysis.flow, dict[str, Leak]()

    def arrives(edges: list[Edge]) -> bool:
        return any(edge in flow.back or edge.target not in leaks for edge in edges)

    def wired(edges: list[Edge]) -> bool:
        return any(edge in flow.back or flow.after[edge.target] & goals for edge in edges)

    def leak_at(step: Step) -> Leak | None:
        ways = _ways_out(flow, step)
        if lost := [(label, edges) for label, edges in ways if not arrives(edges)]:
            dead = [label for label, edges in lost if not wired(edges)]
            own = dead and any(wired(edges) for _, edges in ways)
            return Leak(step, "route", dead[0]) if own else Leak(step, "later")
        if step.disabled:
            return None
        is_rerouted = step.failure.on_error == "route" and not step.items.always_output  # else an empty item goes on
        if is_rerouted and not arrives(errors := flow.error_edges(step.name)):
            return Leak(step, "later" if wired(errors) else "error")
        return _drops(analysis, step, region)

    for step in reversed(region):
        if not _means_to_end(analysis, step) and (leak := leak_at(step)):
            leaks[step.name] = leak
    return leaks


def _to_blame(flow: Flow, leaks: dict[str, Leak], edges: list[Edge]) -> Iterator[Leak]:
    """The leaks that an item can meet along some edges, other than those that only lead to another."""
    pending, seen = [edge.target for edge in edges], set[str]()
    while pending:
        if (name := pending.pop()) in seen or name not in leaks:
            continue
        seen.add(name)
        if leaks[name].how != "later":
            yield leaks[name]
        pending += [edge.target for edge in flow.forward(flow.out[name])]


@fact
def _leaks(analysis: Analysis) -> dict[str, Leak]:
    """For all the loops' bodies."""
    flow = analysis.flow
    return _leaks_in(analysis, analysis.items.in_loop, flow.set_of(edge.source for edge in flow.back))


def may_end_early(analysis: Analysis, loop: Step) -> bool:
    body = analysis.flow.outputs(loop.name, BODY)
    if not body or analysis.engine.empty_round != "ends":
        return False
    return all(edge not in analysis.flow.back and edge.target in _leaks(analysis) for edge in body)


def never_returned_to(analysis: Analysis, loop: Step) -> bool:
    """Whether a loop needs its items back, and no edge brings them."""
    return may_end_early(analysis, loop) and not any(e in analysis.flow.back for e in analysis.flow.into[loop.name])


def _treats_all_alike(analysis: Analysis, loop: Step, leak: Leak) -> bool:
    """Whether a test goes by the time, or by what the run held before its list, and so would turn the rest away too."""
    test, counts = leak.step, analysis.items.counts
    if not test.routes or test.model or leak.how == "error":
        return False
    changing = {kind for route in test.routes if route.when for kind in varies(route.when)}
    before = analysis.flow.upstream[loop.name] - analysis.items.in_loop
    fixed = [read.step and read.step in before and counts.made(read.step).size == "one" for read in test.items.reads]
    return bool(fixed or changing) and all(fixed) and changing <= {"clock"}


def first_leak(analysis: Analysis, loop: Step) -> Leak | None:
    """The step that is to blame when a round brings no item back to a loop."""
    if not may_end_early(analysis, loop) or never_returned_to(analysis, loop):
        return None
    leaks = _to_blame(analysis.flow, _leaks(analysis), analysis.flow.outputs(loop.name, BODY))
    return next((leak for leak in leaks if not _treats_all_alike(analysis, loop, leak)), None)


def _has_other_way(flow: Flow, step: Step, replies: StepSet) -> bool:
    """Whether an item that is lost at a step may still come to a reply, on a branch that runs beside it."""
    beside = flow.alongside[step.name] - flow.upstream[step.name]
    return bool(beside & replies) or not step.routing.exclusive or any(flow.after[s.name] & replies for s in beside)


def unanswered(analysis: Analysis, trigger: Step) -> list[Leak]:
    """Where a call to a webhook that replies by a step can end as a success without coming to one."""
    flow = analysis.flow
    replies = flow.after[trigger.name] & analysis.role("respond")
    if not replies:
        return []
    answered = replies.union(flow.after[reply.name] for reply in replies)
    before = flow.after[trigger.name] - flow.helping - replies
    shared = flow.none.union(flow.after[other.name] for other in flow.triggers if other is not trigger)
    settled = answered | (shared & analysis.role("branch"))  # such a test may be there to tell the triggers apart
    found = _to_blame(flow, _leaks_in(analysis, before, replies), flow.outputs(trigger.name))
    return [leak for leak in found if leak.step not in settled and not _has_other_way(flow, leak.step, replies)]


def _answers_either_way(analysis: Analysis, loop: Step, leaking: Step) -> bool:
    """Whether a sub-workflow's rounds write nothing, and it builds one answer at a find and another at the end."""
    flow = analysis.flow
    if not (leaking.routes and analysis.triggers("call")):
        return False
    rounds = flow.none.union(flow.around(edge) for edge in flow.into[loop.name] if edge in flow.back)
    not_found = flow.beyond(flow.outputs(loop.name, DONE))
    found = flow.later(leaking.name) - rounds - not_found
    answers = analysis.role("transform", "code").where(lambda step: not flow.out[step.name])
    return bool(found & answers and not_found & answers) and not (rounds | not_found) & analysis.writes


def is_search(analysis: Analysis, loop: Step, leaking: Step) -> bool:
    """Whether a loop skips items until one passes a look-up, and then does all its work, or answers, and ends."""
    flow = analysis.flow
    if _answers_either_way(analysis, loop, leaking):
        return True
    closing = [edge.source for edge in flow.into[loop.name] if edge in flow.back]
    if closing != [leaking.name] or flow.outputs(loop.name, DONE):
        return False
    looks_up = flow.upstream[leaking.name] & flow.cycles[loop.name] & analysis.having("read")
    return bool(looks_up) and len(flow.later(leaking.name)) > SEARCH_TAIL
