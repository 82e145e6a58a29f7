"""What the wiring does with a failure at a step. Compensation, rehearsal and the rules all start from here."""

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from kit.facts import calls, guards, harm
from kit.facts.analysis import Analysis, fact
from kit.facts.library import Library
from kit.knowledge.vocabulary import suggests
from kit.model import DONE, Step, StepSet
from kit.model.evaluate import output_taken
from kit.model.expr import Ref, lit, refs
from kit.model.values import UNSURE

Fate = Literal[
    "stops",  # the run fails here
    "routed",  # the item takes an error route
    "continues",  # the item goes on as if it had succeeded
    "dropped",  # the item vanishes and the run stays green
    "unknown",
]


class Handling(Struct, frozen=True, kw_only=True):
    fate: Fate
    route: StepSet  # the steps that only the failure leads to
    stored_in: str = ""  # the step or queue that keeps the failed item
    told_by: str = ""  # the step, error workflow or platform that tells someone
    retried: bool = False  # the error route leads back to the step
    red: bool = False  # the run ends as failed


@fact
def fallible(analysis: Analysis) -> StepSet:
    """The steps at which a run can stop for reasons outside the workflow. A helper's failure is its host's."""
    flow = analysis.flow
    hosts = flow.set_of(flow.host(step.name) for step in analysis.acting)
    stops = analysis.role("stop").where(lambda step: not step.succeeds)
    return (hosts | stops) - analysis.role("trigger")


def can_fail(analysis: Analysis, step: Step) -> bool:
    return step in fallible(analysis)


def can_fail_after_writing(analysis: Analysis) -> bool:
    """Whether a run can stop at or after a write. A program of its own can stop it too."""
    flow, stopping = analysis.flow, (fallible(analysis) | analysis.role("code")) - analysis.carrying_on
    return any(flow.after[flow.host(step.name)] & stopping for step in analysis.having("write", "unknown"))


def ignores_status(step: Step) -> bool:
    return step.call is not None and not step.call.checks_status


def goes_on(step: Step) -> bool:
    """Whether a step is set so that its failure does not stop the run."""
    return ignores_status(step) or step.failure.on_error in ("continue", "route")


def takes_both_ways(step: Step) -> bool:
    """Whether a step that fails takes its error route, and also hands on an empty item as if it had worked."""
    return step.failure.on_error == "route" and step.items.always_output


def _fate(analysis: Analysis, step: Step) -> tuple[Fate, StepSet]:
    """What becomes of a failed item, and the steps that only a failure leads to."""
    flow, lineage, on_error = analysis.flow, analysis.lineage, step.failure.on_error
    if on_error == "route":
        if not (errors := flow.error_edges(step.name)):
            return "dropped", flow.none
        own = flow.beyond(errors) - flow.after_success[step.name]
        return "routed", own or flow.set_of(edge.target for edge in flow.forward(errors))
    if on_error == "continue" or (on_error == "stop" and ignores_status(step)):
        tests = lineage.first_tests_of(step.name).where(lambda test: test.routes)
        return "continues", flow.none.union(lineage.gates[test.name] for test in tests)
    return "stops" if on_error == "stop" else "unknown", flow.none


def _leads_back(analysis: Analysis, step: Step, route: StepSet) -> bool:
    flow = analysis.flow
    if not flow.back:
        return False
    edges = [*flow.error_edges(step.name), *(edge for each in route for edge in flow.out[each.name])]
    heads = (flow.workflow[edge.target] for edge in edges if edge in flow.back)
    return any(head.role != "loop" and step in flow.after[head.name] for head in heads)


def own_backstop(analysis: Analysis) -> str:
    """Who or what reports a failed run of this workflow, whoever started it."""
    engine = analysis.engine
    if analysis.workflow.error_workflow and not calls.error_obstacle(analysis):
        return engine.error_handler
    return engine.name if engine.alerts_by_default else ""


def is_told_to_model(caller: Analysis, step: Step) -> bool:
    """Whether a call is an agent's tool, whose failure only the model hears of."""
    return caller.engine.tool_call_goes_on and step in caller.flow.helping


@fact
def _unheard(library: Library) -> frozenset[str]:
    """The sub-workflows whose failure some caller lets pass with nobody told."""

    def passes(caller: Analysis, step: Step) -> bool:
        return not (_wired(caller, caller.flow.host(step.name)).told_by or own_backstop(caller))

    def begins(caller: Analysis, step: Step) -> bool:
        how = _wired(caller, caller.flow.host(step.name))
        if (step.child and not step.child.waits) or is_told_to_model(caller, step) or not (how.red or how.told_by):
            return True
        return passes(caller, step) and step in calls.reached_from_outside(caller)

    return calls.handed_down(library, begins, passes)


@fact
def backstop(analysis: Analysis) -> str:
    """Who or what reports a run that ends as failed, if anything does. It may be every one of its callers."""
    if (own := own_backstop(analysis)) or not analysis.callers:
        return own
    by_itself = calls.own_triggers(analysis) and calls.state(analysis) != "called"
    return "" if by_itself or analysis.workflow.key in _unheard(analysis.library) else "the workflow that calls it"


@fact
def storing(analysis: Analysis) -> StepSet:
    return analysis.writes.where(lambda step: analysis.effects[step.name].stores)


@fact
def _wired(analysis: Analysis, name: str) -> Handling:
    """What the steps themselves do with a failure."""
    step = analysis.workflow[name]
    fate, route = _fate(analysis, step)
    if not route and not analysis.flow.back:
        return Handling(fate=fate, route=route, stored_in=step.failure.dead_letter, red=fate == "stops")
    red = fate == "stops" or bool(route & analysis.role("stop") & fallible(analysis))
    store, message = (route & storing(analysis)).first, (route & harm.messages(analysis)).first
    return Handling(
        fate=fate,
        route=route,
        stored_in=step.failure.dead_letter or (store.name if store else ""),
        told_by=message.name if message else "",
        retried=_leads_back(analysis, step, route & analysis.enabled),
        red=red,
    )


@fact
def _handling(analysis: Analysis, name: str) -> Handling:
    how = _wired(analysis, name)
    return replace(how, told_by=backstop(analysis)) if how.red and not how.told_by else how


def handling(analysis: Analysis, step: Step) -> Handling:
    """What becomes of an item once a step, or the one that it works for, has used up its tries."""
    return _handling(analysis, analysis.flow.host(step.name))


def at_stake(analysis: Analysis, step: Step) -> tuple[StepSet, StepSet]:
    """The writes that are certainly done when an item reaches this step, and those that may be."""
    done = analysis.flow.must_precede(step.name) & analysis.writes
    return done, (analysis.flow.may_precede(step.name) & analysis.writes) - done


def is_half_done(analysis: Analysis, step: Step) -> bool:
    """Whether a failure at a step comes after some of the workflow's business writes, and before others."""
    flow, business = analysis.flow, harm.business(analysis)
    if not flow.may_precede(step.name) & business:
        return False
    to_come = (flow.after[step.name] | flow.alongside[step.name]) & business
    return bool(to_come - to_come.earlier_than(step.name))


def undone_by(analysis: Analysis, failed: Step, write: Step) -> Step | None:
    """The step on an error route that is declared to undo a write, or that acts on its result in its system."""
    own = analysis.effects[write.name]
    for step in handling(analysis, failed).route & analysis.writes:
        other = analysis.effects[step.name]
        if step.failure.compensates:
            if step.failure.compensates == write.name:
                return step
        elif own.system and (own.system, own.target) == (other.system, other.target) and own.undo != "irreversible":
            reads_result = any(read.step == write.name for read in step.items.reads)
            if other.kind in ("delete", "bill") or reads_result:
                return step
    return None


def is_handled(analysis: Analysis, step: Step) -> bool:
    """Whether, after a failure at a step, someone is told, the item is kept, or the workflow undoes its work."""
    how = handling(analysis, step)
    if how.told_by or how.stored_in or (how.fate == "unknown" and analysis.engine.alerts_by_default):
        return True
    earlier = how.route and analysis.flow.may_precede(step.name) & analysis.writes
    return any(undone_by(analysis, step, write) for write in earlier)


def left_done(analysis: Analysis, step: Step) -> tuple[int, int]:
    """The weight of the heaviest write that may be done when a step fails, and how many may be."""
    done = analysis.flow.may_precede(step.name) & analysis.writes
    return harm.heaviest(analysis, done), len(done)


def gravity(analysis: Analysis, step: Step) -> tuple[bool, int, bool, int]:
    """A sort key: the worst place to stop is the greatest."""
    heaviest, done = left_done(analysis, step)
    return is_half_done(analysis, step), heaviest, not is_handled(analysis, step), done


@fact
def unhandled(analysis: Analysis) -> StepSet:
    """The steps whose failure leaves the work half done with nothing to handle that."""
    first, *others = harm.business(analysis).names or [""]
    if not others:
        return analysis.flow.none
    midway = fallible(analysis).later_than(first) - analysis.flow.every.later_than(others[-1])
    return midway.where(lambda step: is_half_done(analysis, step) and not is_handled(analysis, step))


def _field_of_failure(read: Ref) -> Any:
    """A field of the item that a failed call hands on."""
    if not read.path:
        return UNSURE
    if suggests("status_code", read.path[0]):
        return 500
    if read.path[0].lower() != "error":
        return None
    return 500 if suggests("error_code", *read.path[1:]) else "an error"


def reads_error(step: Step) -> bool:
    """Whether a step looks at a field that tells of a failure."""
    return any(suggests("error_field", *read.path[:1]) for read in step.items.reads)


def _field_of_success(read: Ref) -> Any:
    return None if read.path[:1] == ("error",) else UNSURE


def takes_for_success(test: Step) -> bool:
    """Whether a test looks for one kind of error, and sends any other the way of a success."""
    if not test.routes or not any(read.path[:1] == ("error",) for read in test.items.reads):
        return False
    way = output_taken(test, _field_of_failure)
    return way is not None and way == output_taken(test, _field_of_success)


@fact
def answering(analysis: Analysis) -> StepSet:
    """The steps whose output a caller gets: replies, a form's pages, and the last steps of a run that is awaited."""
    flow = analysis.flow
    waiting = [step for step in flow.triggers if step.trigger and step.trigger.reply == "at-end"]
    awaited = analysis.reached_by("call").union(flow.after[step.name] for step in waiting)
    ends = (awaited & analysis.role("transform", "code")).where(lambda step: not flow.out[step.name])
    pages = analysis.reached_by("form").where(lambda step: step.items.form_page)
    return analysis.role("respond") | pages | (ends - flow.helping)


def _says_it_worked(analysis: Analysis, reply: Step) -> bool:
    """Whether the item that a reply sends has a fixed flag for success."""
    sources = (each for name in ("success", "ok") for each in analysis.lineage.sources(reply.name, Ref((name,))))
    flags = [source.value for source in sources if source.value]
    return bool(flags) and all(flag == lit(True) for flag in flags)


def _after_rounds(analysis: Analysis, step: Step) -> StepSet:
    """What follows the loops around a step, and so is given what each round brought back."""
    flow = analysis.flow
    loops = (loop for loop in analysis.role("loop") if step in flow.cycles[loop.name])
    return flow.none.union(flow.route(loop.name, DONE) for loop in loops)


def _acts_on_failure(analysis: Analysis, step: Step, later: Step, acts: StepSet) -> bool:
    """Whether a step that reads a failed call's result does something about it."""
    flow = analysis.flow
    if later.routes:
        if takes_for_success(later):
            return False
        alone = analysis.lineage.uses(later.name) == flow.only[step.name]
        edges = flow.outputs(later.name, output_taken(later, _field_of_failure) if alone else None)
        goes_back = step not in analysis.items.in_loop and any(edge in flow.back for edge in edges)
        return goes_back or bool(flow.beyond(edges) & acts)
    looks = reads_error(later)
    if later.code:
        passes_on = flow.after[later.name] & (acts | answering(analysis))
        flags = (value for name, value in later.code.program.fields.items() if suggests("outcome_flag", name))
        looks = looks or suggests("about_errors", *later.code.program.names) or any(map(refs, flags))
        asked = (read for test in later.code.program.questions for read in refs(test) if read.step == step.name)
        looks = looks or any(suggests("receipt_field", *read.path[-1:]) for read in asked)
        return later.code.program.throws or (looks and bool(passes_on))
    if later.role == "respond":
        return looks or not _says_it_worked(analysis, later)
    return looks and bool(flow.after[later.name] & acts or _after_rounds(analysis, later) & answering(analysis))


def _is_checked_afterwards(analysis: Analysis, step: Step) -> bool:
    """Whether the same service is asked again, and a test of its answer can send the run back to the step."""
    flow, system = analysis.flow, analysis.effects[step.name].system
    rounds = (flow.around(edge) for edge in flow.back if flow.workflow[edge.target].role != "loop")
    onward = flow.none.union(each for each in rounds if step in each) & flow.later(step.name)
    checks = (onward & analysis.acting).where(lambda check: analysis.effects[check.name].system == system)
    return step in analysis.writes and any(analysis.lineage.tests_of(check.name) & onward for check in checks)


def is_swallowed(analysis: Analysis, step: Step) -> bool:
    """Whether a failure at a step lets the run go on, with nothing that acts on it."""
    flow = analysis.flow
    if not goes_on(step) or step.failure.dead_letter or (how := handling(analysis, step)).retried:
        return False
    if (child := analysis.children.get(step.name)) and own_backstop(child):
        return False
    acts = analysis.acting | analysis.role("respond") | (analysis.role("stop") & fallible(analysis))
    routed = step.failure.on_error == "route" and not ignores_status(step)
    onward = flow.beyond(flow.error_edges(step.name) if routed else flow.outputs(step.name))
    own_route = how.route - flow.after_success[step.name] if routed else flow.none
    if routed:  # an alert may also serve a later test, which a success can reach
        first = flow.set_of(edge.target for edge in flow.error_edges(step.name))
        own_route |= (first & harm.messages(analysis)) - flow.certain[step.name]
    labelled = own_route & analysis.role("transform", "code")  # it then rejoins the steps that record it
    if own_route & (acts | answering(analysis)) or (labelled and (onward | _after_rounds(analysis, step)) & acts):
        return False
    if any(analysis.has(each, "run_record") for each in own_route) or _is_checked_afterwards(analysis, step):
        return False
    readers = onward & analysis.lineage.users_of(step.name)
    return not any(_acts_on_failure(analysis, step, later, acts) for later in readers)


def _is_made_up_for(analysis: Analysis, step: Step) -> bool:
    """Whether a failed item is unused, tested, replaced, tried again, handed to a caller or led to the usual steps."""
    flow, errors = analysis.flow, analysis.flow.error_edges(step.name)
    if step.failure.on_error == "continue":
        users = analysis.lineage.users_of(step.name)
        programs = users & analysis.role("code")
        may_have_default = programs.first and programs.first.code and not programs.first.code.program.drops
        return bool(not users or may_have_default or analysis.lineage.first_tests_of(step.name))
    gives_back = handling(analysis, step).route & analysis.role("transform", "code")
    return bool(gives_back or flow.beyond(errors) & flow.after_success[step.name] or flow.back.intersection(errors))


def work_lost(analysis: Analysis, step: Step) -> Step | None:
    """The write or reply that has to do without the result of a read or a model call that fails in silence."""
    if not is_swallowed(analysis, step) or _is_made_up_for(analysis, step):
        return None
    lost = analysis.flow.after_success[step.name] - analysis.flow.unit[step.name]
    return harm.worst(analysis, lost) or (lost & analysis.role("respond")).first


def taken_for_none(analysis: Analysis, step: Step) -> Step | None:
    """The answer that says "none found" when a search has failed, since only its result is tested.

    A fetch by id is left alone: it has to carry on after an error to hear that there is no such record.
    """
    flow, tests = analysis.flow, analysis.lineage.first_tests_of(step.name)
    searches = analysis.effects[step.name].may_be_empty or (
        step.call and not step.call.path.partition("?")[0].endswith("{}")
    )
    if not (searches and step.items.always_output and (test := tests.first) and test.routes):
        return None
    missed = guards.way_if(analysis, step, test, False)
    if missed is None or missed == guards.way_if(analysis, step, test, True):
        return None
    route = flow.route(test.name, missed)
    readers = analysis.lineage.users_of(step.name) & (route | flow.upstream[test.name] | flow.only[test.name])
    tells_apart = any(map(reads_error, readers))
    return None if tells_apart or route & analysis.acting else (route & answering(analysis)).first
