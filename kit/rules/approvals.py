"""Approvals and waits."""

from collections import defaultdict
from collections.abc import Iterator

from kit.base.words import duration, quoted, series
from kit.facts import approvals, harm
from kit.facts.analysis import Analysis
from kit.facts.approvals import asks_for_decision
from kit.facts.calls import does_more, unattended
from kit.facts.exposure import approved
from kit.model import Severity, Step, StepSet
from kit.rules.base import Hit, rule
from kit.rules.wording import does

SHORT_WAIT_SECONDS = 60  # every platform allows this


@rule(
    "approval-without-deadline",
    uncalled="Send the run's resume address to whoever is to call it, in a step before {step}.",
    needs=["approval"],
    repair="Give {step} a time limit. Tell no answer apart from a refusal, and send it on to a deputy.",
    done_when="An unanswered request reaches a second person after a known time.",
)
def no_deadline(analysis: Analysis) -> Iterator[Hit]:
    """An unanswered request waits for ever.

    An approval, or a wait for a call from outside, has no time limit. If the message is missed, the run never ends and
    nobody is told. In a workflow that is built, it is a note that rules out a plain go if only a post, a notice, a
    plain record or a mail that nobody asked for waits for the answer. A question back to whoever wrote in is a plain
    note. A wait for a call whose address no step hands out is a warning.
    """
    endless = analysis.role("approval").where(lambda step: step.wait and not step.wait.limited)
    for wait in (uncalled := endless.where(lambda step: approvals.has_no_caller(analysis, step))):
        text = f"{quoted(wait.name)} waits for a call to an address of this run's own, and no earlier step passes that "
        yield Hit(wait.name, "warning", text + "on. The run waits for ever.", variant="uncalled")
    endless -= uncalled
    if (step := endless.first) and step.wait:
        what = "the call that it waits for never comes" if step.wait.asks == "callback" else "nobody answers"
        text = f"{quoted(step.name)} has no time limit. If {what}, the run waits for ever and nobody is told."
        owes_nothing = all(harm.asks_sender(analysis, each) for each in endless)
        is_strict = analysis.workflow.declared or analysis.strict
        is_pressing = is_strict or any(approvals.holds_up(analysis, each) for each in endless)
        severity: Severity = "warning" if is_pressing and not owes_nothing else "note"
        unsure = severity == "note" and not owes_nothing and step in unattended(analysis)
        yield Hit(step.name, severity, text, also=endless.names, open_question=unsure)


@rule(
    "approval-passes-through",
    needs=["approval"],
    repair="After {step}, go on only if the answer is “approved”. Give a refusal and no answer their own routes.",
    done_when="Neither a refusal nor a request left unanswered reaches {write}.",
)
def passes_through(analysis: Analysis) -> Iterator[Hit]:
    """A refusal or a timeout counts as approval.

    An approval step hands the item on whatever the answer, and also when its time runs out. With no test after it, or
    with a test for "not refused", the action goes ahead unapproved.
    """
    for step in approvals.deciding(analysis):
        allowed = approvals.reached(analysis, step, True)[0] & approvals.needing_consent(analysis, step)
        others = approvals.other_answers(step)
        passing = [label for label, answer in others if allowed <= approvals.reached(analysis, step, answer)[0]]
        blind = allowed.where(lambda write: not any(asks_for_decision(analysis, read) for read in write.items.reads))
        if passing and (write := harm.worst(analysis, blind)):
            text = f"After {series(passing, 'or')} at {quoted(step.name)}, {does(analysis, write)} all the same."
            severity: Severity = "error" if write in harm.weighty(analysis) else "warning"
            path = analysis.flow.path(step.name, write.name)
            yield Hit(step.name, severity, text, path, words={"write": quoted(write.name)})


@rule(
    "approval-without-escalation",
    needs=["approval"],
    repair="Give “no answer” its own route after {step}, and tell a deputy on it.",
    done_when="An unanswered request reaches a second person.",
)
def no_escalation(analysis: Analysis) -> Iterator[Hit]:
    """An unanswered request expires in silence.

    The approval has a time limit, but when it runs out no step tells anyone, asks again or fails the run.
    """
    noticed = analysis.writes | analysis.role("stop", "approval", "call")
    for step in approvals.deciding(analysis):
        if step.wait and step.wait.limited and not approvals.reached(analysis, step, None)[1] & noticed:
            after = f" for {duration(step.wait.seconds)}" if step.wait.seconds else ""
            text = f"If {quoted(step.name)} gets no answer{after}, the request is dropped and nobody is told."
            yield Hit(step.name, "warning", text)


@rule(
    "approval-in-loop",
    needs=["approval"],
    repair="Collect the items and ask once after the loop, or give each item a run of its own.",
    done_when="One unanswered request holds up no other item.",
)
def in_loop(analysis: Analysis) -> Iterator[Hit]:
    """An approval sits inside a loop.

    Each item waits for the answer about the one before it, and some platforms do not allow it at all. It is a warning
    in a design, and a note on a workflow that is already built.
    """
    for step in analysis.role("approval"):
        if step in analysis.items.in_loop and step.wait and step.wait.asks != "callback":
            text = f"{quoted(step.name)} asks about one item at a time, so one slow answer holds up all the rest."
            yield Hit(step.name, "warning" if analysis.workflow.declared else "note", text)


def _unasked_deletes(analysis: Analysis) -> StepSet:
    """The deletions for good that nobody approves. One that uses a write's result tidies away what the run made."""

    def destroys(step: Step) -> bool:
        effect = analysis.effects[step.name]
        final = effect.kind == "delete" and effect.undo == "irreversible"
        return final and not analysis.lineage.uses(step.name) & analysis.having("write", "unknown")

    deletes = analysis.writes.where(destroys)
    return deletes and deletes - analysis.flow.helping - analysis.on_failure - approved(analysis)


def _chosen_by_models(analysis: Analysis, steps: StepSet) -> dict[tuple[str, bool], list[str]]:
    """The steps that depend on a model, by that model and whether it picks what they act on or only lets them run."""
    chosen = defaultdict(list)
    for step in steps:
        if model := (analysis.lineage.uses(step.name) & analysis.models).first:
            chosen[model.name, True].append(step.name)
            steps = steps.without(step.name)
    for model in analysis.models:
        if tested := steps and steps & analysis.lineage.behind(model.name):
            chosen[model.name, False] += tested.names
            steps -= tested
    return chosen


@rule(
    "destructive-without-approval",
    needs=["write"],
    repair="Put an approval with a time limit before {step}, or make it an archive that can be undone.",
    done_when="Nothing is deleted for good without a person's yes.",
)
def destructive(analysis: Analysis) -> Iterator[Hit]:
    """Something is deleted for good with no approval.

    It is a warning when a model's output chooses what is deleted, and when an account is removed. Where a model only
    decides whether, in a workflow that is built, it is a note that rules out a plain go. Routine tidying, such as
    clearing a key of a cache, is a note, said once. So is a call to a workflow that deletes among other work.
    """
    flow, deletes = analysis.flow, _unasked_deletes(analysis)
    if not deletes:
        return
    of_records = deletes.where(lambda step: not harm.clears_key(analysis, step) and not does_more(analysis, step))
    for (model, picks), names in _chosen_by_models(analysis, of_records).items():
        step, *_ = chosen = flow.set_of(names)
        text = f"{does(analysis, step)} for good, on the word of {quoted(model)} alone. One wrong answer loses it."
        severity: Severity = "warning" if picks or analysis.workflow.declared else "note"
        path = flow.path(model, step.name)
        yield Hit(step.name, severity, text, path, "medium", chosen.names, open_question=severity == "note")
        deletes -= chosen
    accounts = (deletes & of_records).where(lambda step: analysis.effects[step.name].access)
    for step in accounts:
        yield Hit(step.name, "warning", f"{does(analysis, step)} for good, and nobody is asked first.")
    if first := (routine := deletes - accounts).first:
        text = f"{does(analysis, first)}. That is for good, and nobody is asked first."
        yield Hit(first.name, "note", text, also=routine.names)


@rule(
    "wait-too-long",
    needs=["wait", "approval"],
    repair="Store the item with its due date, and let a scheduled run pick it up.",
    done_when="No step waits longer than {limit}.",
)
def too_long(analysis: Analysis) -> Iterator[Hit]:
    """A wait is longer than the platform allows.

    The limit is that of the platform that the workflow runs on, or of the one named under `needs.platform`.
    """
    waits = {step.name: step.wait.seconds or 0 for step in analysis.role("wait", "approval") if step.wait}
    if max(waits.values(), default=0) <= SHORT_WAIT_SECONDS:
        return
    from kit.knowledge import platforms  # its tables are slow to load

    id = platforms.current(analysis.workflow, analysis.answers.needs.platform)
    if not id or (limit := platforms.platform(id).max_wait_seconds) is None:
        return
    for name, seconds in waits.items():
        if seconds > max(limit, SHORT_WAIT_SECONDS):
            text = f"{quoted(name)} waits {duration(seconds)}, and {platforms.platform(id).name} allows "
            text += f"{duration(limit)}. What follows it will not run as planned."
            yield Hit(name, "error", text, words={"limit": duration(limit)})
