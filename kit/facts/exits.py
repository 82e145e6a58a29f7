"""Where an item leaves a run early, on engines that go on only while there is an item to go on with."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from kit.facts import routes
from kit.facts.analysis import Analysis, fact
from kit.facts.failure import takes_both_ways
from kit.facts.stores import is_bound_to_find
from kit.knowledge.vocabulary import suggests
from kit.model import BODY, DONE, Edge, Step, StepSet
from kit.model.expr import lit, varies, walk
from kit.model.flow import Flow

LISTING = frozenset(
    {"eq", "contains", "starts", "ends", "exists", "lit", "ref", "typed", "lower"}
)  # tests for one case
SEARCH_TAIL = 5  # more steps than this after the one that lets an item through are the work, and the loop a search


class Leak(Struct, frozen=True):
    """A step from which an item may not get to where it is awaited: back to its loop, or to a reply."""

    step: Step
    how: Literal["route", "error", "filter", "code", "no match", "empty", "later"]  # later: another step is to blame
    label: str = ""  # of the route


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
        is_rerouted = step.failure.on_error == "route" and not takes_both_ways(step)
        if is_rerouted and step.role != "transform" and not arrives(errors := flow.error_edges(step.name)):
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


def only_runs_once(analysis: Analysis, loop: Step) -> bool:
    """Whether no step in a loop takes a value from the item in hand, so that a second round would repeat the first."""
    body = analysis.flow.later(loop.name)
    entered = [analysis.workflow[edge.target] for edge in analysis.flow.out[loop.name] if edge.kind == "main"]
    takes_items = any(
        step.role != "action" or any(read.scope == "item" for read in step.items.reads) for step in entered
    )
    return not takes_items and not any(read.step == loop.name for step in body for read in step.items.reads)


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
