"""Failures that nobody hears of, and the half-done work that they leave."""

from collections.abc import Iterator

from kit.base.words import names, quoted
from kit.facts import calls, claims, failure, guards, half_done, harm, hollow, losses
from kit.facts.analysis import Analysis
from kit.facts.failure import takes_both_ways
from kit.model import Severity, Step, StepSet
from kit.rules import evidence
from kit.rules.base import Hit, rule
from kit.rules.wording import by_harm, does, which

SWALLOWS = {
    "status": "takes an error reply for success",
    "continue": "carries on as if it had worked",
    "route": "sends the item where nothing keeps or reports it",
}


def _loss(analysis: Analysis, step: Step) -> tuple[Severity, bool]:
    """How grave it is that a write fails in silence, and whether a note leaves a question open."""
    may_have_route = step.failure.on_error == "route" and analysis.workflow.damaged  # among what could not be read
    if may_have_route or losses.may_be_lost(analysis, step):
        return "note", False
    only_write = len(analysis.having("write", "unknown")) == 1
    severity = "warning" if only_write and step not in harm.weighty(analysis) else by_harm(analysis, step)
    if severity == "warning" and losses.is_side_work(analysis, step):
        return "note", step in calls.unattended(analysis)
    return severity, False


def _is_said_elsewhere(analysis: Analysis, step: Step, work: Step) -> bool:
    """Other rules speak of a blank write, a loop that ends and a caller with no answer."""
    if step.failure.on_error == "continue":
        return step.name in hollow.hollow_items(analysis)
    return step in analysis.items.in_loop or work.role == "respond"


def _lost_result(analysis: Analysis) -> Iterator[Hit]:
    """A look-up that carries on may be a mere extra, and to skip some of a list may be meant. A model's work is not."""
    flow, lost = analysis.flow, {}
    for step in analysis.carrying_on.where(lambda step: step.failure.on_error != "unknown") - flow.helping:
        if step.role in ("merge", "transform") or takes_both_ways(step):
            continue  # a join or a copy of fields has little to fail on, and an empty item is no lost one
        is_dropped = step.failure.on_error == "route" and not flow.error_edges(step.name)
        is_handler = step in analysis.on_failure and not flow.later(step.name) & harm.business(analysis)
        fetches = step in analysis.having("read", "metered") and step.failure.on_error == "route"
        matters = (fetches or step in analysis.models or is_dropped) and not is_handler and step not in analysis.writes
        work = failure.work_lost(analysis, step) if matters else None
        if work and not (is_dropped and analysis.workflow.damaged) and not _is_said_elsewhere(analysis, step, work):
            lost[step.name] = work
    steps = analysis.flow.set_of(lost)
    if chief := (steps & analysis.models or steps).first:
        step, work = chief, lost[chief.name]
        result = "is left out" if step.failure.on_error == "route" else "does not get its result"
        text = f"When {quoted(step.name)} fails, it {SWALLOWS[step.failure.on_error]}, and {quoted(work.name)} "
        text += f"{result}. The run ends as a success and nobody is told."
        severity: Severity = "note" if analysis.items.list_for(step.name) and step not in analysis.models else "warning"
        yield Hit(step.name, severity, text, analysis.flow.path(step.name, work.name), also=steps.names)


def _failed_searches(analysis: Analysis) -> Iterator[Hit]:
    lenient = (analysis.having("read") & analysis.carrying_on).where(lambda step: step.failure.on_error == "continue")
    found = {step.name: end for step in lenient if (end := failure.taken_for_none(analysis, step))}
    if steps := [name for name in found if name not in hollow.hollow_items(analysis)]:
        answer = found[steps[0]].name
        text = f"When {quoted(steps[0])} fails, that is taken for finding nothing, and {quoted(answer)} tells the "
        text += "caller so. The run ends as a success and nobody hears of the failure."
        yield Hit(steps[0], "warning", text, analysis.flow.path(steps[0], answer), "medium", steps)


@rule(
    "swallowed-error",
    repair="Let a failure at {step} stop the run, or route it to a store that keeps the item and then to an alert.",
    looped="Route a failure at {step} to a store that keeps the item, then to an alert, and then on to the next item.",
    status="Let an error status fail {step}, or test the status and route failures to a store and an alert.",
    done_when="A forced failure at {step} fails the run, or leaves a stored item and an alert.",
)
def swallowed(analysis: Analysis) -> Iterator[Hit]:
    """A step can fail without anyone knowing.

    The step carries on after an error, accepts any status, or has an error route that leads nowhere, and nothing looks
    at the result. The item is lost in a run that ends as a success, so no error workflow or alert fires either. This is
    said of every write, of a model call on which a write or a reply depends, of any step whose error route drops the
    item before a write, and of a read whose failure is answered as "none found". A test for one kind of error does not
    cover the others. Reading the result back and trying again does. A log line, a reaction, a report of an error, a
    fixed “one moment” before the real answer, a label with an error route, a last row or count after the real work,
    tidying up, and a mark as done whose work can safely be redone may fail, and are notes. A row or a chat message that
    carries on, in runs whose other work is left to fail, is a note that rules out a plain go. There is one finding for
    the writes to each service.
    """
    alike: dict[tuple[object, ...], list[Step]] = {}
    for step in (
        analysis.writes & analysis.carrying_on | analysis.writes.where(failure.ignores_status)
    ) - analysis.flow.helping:
        effect = analysis.effects[step.name]
        turns_repeats_away = effect.claims and guards.refuses_repeats(analysis, step)
        if failure.is_swallowed(analysis, step) and not turns_repeats_away:
            cause = failure.ignores_status(step), _loss(analysis, step), effect.system or effect.kind
            alike.setdefault(cause, []).append(step)
    for steps in alike.values():
        step, *others = sorted(steps, key=lambda each: -harm.weight(analysis, each))
        severity, unsure = _loss(analysis, step)
        how = "status" if failure.ignores_status(step) else step.failure.on_error
        text = f"{does(analysis, step)}. When that fails, it {SWALLOWS[how]}. "
        if test := analysis.lineage.tests_of(step.name).where(failure.takes_for_success).first:
            text += f"{quoted(test.name)} looks for one kind of error, and lets any other pass. "
        text += "The run ends as a success and nobody is told."
        if severity != "note":
            text += evidence.losses(analysis, step, "refused")
        variant = "status" if how == "status" else "looped" if step in analysis.items.in_loop else ""
        also, in_use = [each.name for each in others], bool(analysis.workflow.active)
        yield Hit(step.name, severity, text, also=also, variant=variant, anywhere=in_use, open_question=unsure)
    if analysis.carrying_on:
        yield from _lost_result(analysis)
        yield from _failed_searches(analysis)


def _half_done_unseen(analysis: Analysis, stops: StepSet, variant: str) -> Hit:
    """The worst of some places to stop with nobody told."""
    step = max(stops, key=lambda stop: failure.left_done(analysis, stop))
    done = analysis.flow.may_precede(step.name) & harm.business(analysis)
    unclear = failure.handling(analysis, step).fate == "unknown"
    text = (
        f"If {quoted(step.name)} fails, {names(done.names, most=3)} may already have run. "
        f"The work is then half done, and {'nothing shows who' if unclear else 'nobody'} is told."
    )
    if agent := next((caller for caller, call in analysis.callers if failure.is_told_to_model(caller, call)), None):
        text += f" The agent in {quoted(agent.workflow.title)} is handed the error as text, and its run goes on."
    unwatched = analysis.strict or step in calls.unattended(analysis)
    return Hit(step.name, "note", text, also=stops.names, variant=variant, open_question=unwatched)


def _stays_green(analysis: Analysis, step: Step) -> bool:
    how = failure.handling(analysis, step)
    return not how.red and how.fate != "unknown"


@rule(
    "no-failure-alert",
    needs=["write"],
    repair="Have failed runs reported to a channel that someone reads.",
    half_done="Have a failed run alert someone, or send the item that fails at {step} to a place where it is kept.",
    green="A failure at {step} does not fail the run, so no alert on failed runs hears of it. Let it stop the run, "
    "or route it to an alert or to a place where the item is kept.",
    done_when="A forced failure at {step} reaches a named person, or leaves a stored item.",
)
def no_alert(analysis: Analysis) -> Iterator[Hit]:
    """Nobody is told when a run fails.

    The workflow runs unattended and writes, and neither an error workflow, an error route nor the platform reports a
    failure. This is true of most exports, so it is a note, said once. When a failure comes after some of the
    workflow's writes and before others, and nothing keeps the item or undoes the work, the note is a condition of the
    verdict: only the owner knows what half-done work costs. Steps whose failure does not fail the run have a note of
    their own, since no error workflow hears of them.
    """
    stops = failure.unhandled(analysis)
    if green := stops.where(lambda step: _stays_green(analysis, step)):
        yield _half_done_unseen(analysis, green, "green")
    if (red := stops - green) and not half_done.left_standing(analysis):  # or partial-completion speaks of it
        yield _half_done_unseen(analysis, red, "half_done")
    elif analysis.engine.alerts_by_default is False and not analysis.workflow.error_workflow:
        by_itself = analysis.reached_by("schedule", "poll", "webhook", "event", "form")
        writes = (analysis.writes & by_itself) - analysis.on_failure
        work = writes - claims.serving(analysis) - claims.claiming(analysis) or writes
        for step in work & harm.weighty(analysis) or work:
            how = failure.handling(analysis, step)
            if (how.red or how.fate == "routed") and not how.told_by:
                text = f"If {quoted(step.name)} fails, that shows only in {analysis.engine.runs_where}."
                yield Hit(step.name, "note", text)
                return


@rule(
    "partial-completion",
    needs=["write"],
    repair="Give {step} an error route that undoes {done} ({counter}), records the outcome and tells someone. "
    "Record it too if the undoing fails.",
    final="Give {step} an error route that records what was done and tells someone.",
    done_when="A forced failure at {step} leaves {done} undone, or a record and an alert that say it is half done.",
)
def partial(analysis: Analysis) -> Iterator[Hit]:
    """A failure leaves the work half done, and nothing says so.

    Money has moved, or an order, booking or account has been made, and a later write that it depends on has no error
    route. Separate services share no transaction. A route that undoes the first write, keeps the item or tells someone
    clears it, as does a record that is opened before and closed after. Where no money moves, it is a note that rules
    out a plain go if the failure is reported, the later write only stores a row or fills in a record of the same
    service, or the first makes a plain record or empties a place that the next run fills.
    """
    for done, step in half_done.left_standing(analysis):
        effect, first = analysis.effects[step.name], analysis.effects[done.name]
        text = (
            f"If {quoted(step.name)} fails, {which(analysis, done)} has already happened. "
            "Nothing undoes it, and no record says that the work is half done."
        )
        grave = done in harm.billing(analysis) and not effect.stores and effect.system != first.system
        harmless = half_done.can_stand_alone(analysis, done, step)
        yield Hit(
            step.name,
            "error" if grave else "note" if harmless else "warning",
            text,
            analysis.flow.path(done.name, step.name),
            variant="" if first.counter and not effect.stores else "final",
            words={"done": quoted(done.name), "counter": first.counter},
            open_question=harmless and step in calls.unattended(analysis),
        )
