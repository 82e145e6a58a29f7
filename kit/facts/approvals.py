"""What runs after each answer to an approval, and what is left waiting if none comes."""

from collections.abc import Iterator
from typing import Any

from kit.facts import harm
from kit.facts.analysis import Analysis
from kit.model import Step, StepSet
from kit.model.evaluate import output_taken
from kit.model.expr import Ref
from kit.model.values import UNSURE, Fields, at

Answer = bool | None  # yes, no, or the time ran out


def asks_for_decision(analysis: Analysis, read: Ref) -> bool:
    """Whether a read is of the field that holds an approval's yes or no, wherever that was copied to."""
    return bool(read.path) and read.path[-1:] == analysis.engine.decision_path[-1:]


def _way_after(analysis: Analysis, approval: Step, answer: Answer, test: Step) -> int | None:
    """The output that a test takes after an answer, if the answer settles that."""
    result = Fields({".".join(analysis.engine.decision_path): answer}, UNSURE)

    def value(read: Ref) -> Any:
        if approval not in analysis.lineage.behind_read(test.name, read):
            return UNSURE
        return answer if answer is None or asks_for_decision(analysis, read) else at(result, read.path)

    return output_taken(test, value) if test.routes else None


def reached(analysis: Analysis, approval: Step, answer: Answer) -> tuple[StepSet, StepSet]:
    """What surely runs after an answer, up to the next approval, and what may."""
    flow = analysis.flow
    sure = maybe = flow.none
    pending = flow.forward(flow.outputs(approval.name))
    while pending:
        step = flow.workflow[pending.pop().target]
        if step in sure:
            continue
        sure |= flow.unit[step.name]
        may_decide = (step.routes or step.role == "code" or step.model) and not step.disabled
        decides = may_decide and approval in analysis.lineage.uses(step.name)
        output = _way_after(analysis, approval, answer, step) if decides else None
        if decides and output is None:
            maybe |= flow.later(step.name)
        elif step.role != "approval":
            pending += flow.forward(flow.outputs(step.name, output))
    return sure, sure | maybe


def deciding(analysis: Analysis) -> StepSet:
    """The approvals on the main path that ask for a yes or a no."""
    asking = analysis.role("approval") - analysis.flow.helping
    return asking.where(lambda step: step.wait and step.wait.asks == "decision")


def other_answers(approval: Step) -> Iterator[tuple[str, Answer]]:
    if approval.wait and approval.wait.can_decline:
        yield "a refusal", False
    if approval.wait and approval.wait.limited:
        yield "no answer", None


def needing_consent(analysis: Analysis, approval: Step) -> StepSet:
    """The writes that an approval may be about. To delete a message in the chat where it asked only tidies up."""

    def tidies_up(write: Step) -> bool:
        effect = analysis.effects[write.name]
        return (write.app, effect.kind, effect.thing) == (approval.app, "delete", "message") and effect.family != "mail"

    return analysis.writes - analysis.role("approval") - analysis.writes.where(tidies_up)


def holds_up(analysis: Analysis, approval: Step) -> bool:
    """Whether somebody is owed what waits for an answer. Nobody is owed a post, a notice or a row.

    A mail is owed only to someone who asked: the owners' own runs can be left unanswered.
    """
    owed = analysis.flow.later(approval.name) & harm.business(analysis) & harm.felt_twice(analysis)
    if not analysis.triggers("webhook", "form", "chat", "call", "event") & analysis.flow.upstream[approval.name]:
        owed &= harm.binding(analysis)
    return any(analysis.effects[step.name].family != "social" for step in owed)


def has_no_caller(analysis: Analysis, step: Step) -> bool:
    """Whether a wait is for a call, and no step that may have run before it knows the run's id or its address."""
    if not (step.wait and step.wait.asks == "callback" and analysis.engine.resume_marks):
        return False
    others = analysis.enabled - analysis.flow.later(step.name) | analysis.flow.upstream[step.name]
    return not any(mark.encode() in each.settings for each in others for mark in analysis.engine.resume_marks)
