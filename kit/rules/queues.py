"""Workflows that fetch waiting items, work on them and mark them as done."""

import math
from collections.abc import Iterator

from kit.base.words import UNIT_SECONDS, count, duration, quoted
from kit.facts import guards, harm, queues
from kit.facts.analysis import Analysis
from kit.facts.stores import writes_back
from kit.model import Severity, Step, StepSet
from kit.rules.base import Hit, rule
from kit.rules.wording import does, which

BACKLOG = 60  # a number of waiting items that is taken to be ordinary, where nothing caps it
FEW_ITEMS = 10  # with no mark to show that it is a queue, only a run that its waits make too long with so few counts


def _overlap(analysis: Analysis, trigger: Step, every: float, source: Step, exposed: StepSet) -> Hit | None:
    """The finding, if the items from one source are still unmarked when the next run fetches them."""
    flow, later = analysis.flow, analysis.flow.later(source.name)
    if not (work := harm.worst(analysis, exposed & later) or (exposed & later).first):
        return None
    marks = writes_back(analysis, source)
    mark = (marks.without(work.name) if analysis.effects[work.name].stores else marks).first
    unmarked = later & flow.may_precede(mark.name) if mark and mark not in analysis.items.in_loop else later
    lasts = queues.duration_of(analysis, unmarked)
    needed = lasts.items_to_outlast(every)
    most = BACKLOG if mark else FEW_ITEMS if lasts.waits else 0
    if needed > min(most, queues.most_items(analysis, source, work)):
        return None
    how = "can last longer than that" if needed == 1 else f"outlasts that with about {count(int(needed), 'item')}"
    text = (
        f"{quoted(trigger.name)} fires every {duration(every).removeprefix('1 ')}, and a run {how}. "
        f"The next run gets the same items from {quoted(source.name)}, and {does(analysis, work)} again."
    )
    severity: Severity = "error" if work in harm.billing(analysis) and lasts.waits else "warning"
    if needed > BACKLOG / 2 and not lasts.waits:
        severity = "note"
    path = flow.path(trigger.name, work.name)
    return Hit(source.name, severity, text, path, "high" if lasts.waits and mark else "medium")


@rule(
    "overlapping-schedule",
    needs=["schedule"],
    repair="Claim the items in the same statement that fetches them, so that each belongs to one run. "
    "Or cap the batch so that a run ends well before the next starts.",
    done_when="Starting a second run while the first is busy handles no item twice.",
)
def overlapping(analysis: Analysis) -> Iterator[Hit]:
    """A run can still be busy when the next one takes the same items.

    The schedule does not wait for the previous run, and items stay in the queue until they are handled. The kit adds up
    the waits, and allows 5 seconds for a model call and 1 for any other. It reports a run that outlasts its interval
    with 60 items or fewer, as a note if that takes more than 30 and rests on those guesses alone.
    A claim, a lock, a small enough batch or a time limit clears it.
    """
    flow = analysis.flow
    for trigger in () if analysis.workflow.serial else analysis.triggers("schedule"):
        every = trigger.trigger and trigger.trigger.every_seconds
        if not every or (analysis.workflow.timeout_seconds or math.inf) <= every:
            continue
        if exposed := (flow.later(trigger.name) & (harm.duplicating(analysis) | analysis.models)) - analysis.on_failure:
            sources = (flow.later(trigger.name) & analysis.having("read")) - analysis.items.in_loop
            if every >= UNIT_SECONDS["day"]:  # another day has other events
                sources = sources.where(lambda step: analysis.effects[step.name].family != "calendar")
            if every > queues.longest_run(analysis, trigger, BACKLOG):
                continue
            exposed = exposed - guards.protected(analysis, "claim") - queues.locked(analysis)
            hits = (_overlap(analysis, trigger, every, source, exposed) for source in sources)
            if hit := next(filter(None, hits), None):
                yield hit


@rule(
    "marked-done-too-early",
    needs=["write"],
    repair="Do the work first, in a way that is safe to repeat, and move {step} after it.",
    dedupe="Send failures of {work} to a store from which they can be replayed. Or replace {step} with a claim that is "
    "closed only after the work.",
    done_when="After a forced failure of the work, the item is picked up again or is kept for replay.",
)
def too_early(analysis: Analysis) -> Iterator[Hit]:
    """An item is marked as done before the work is done.

    A message is marked as read, a row as sent, a file is moved or a cursor is saved, and only then does the real write
    run. If that fails, the next run no longer sees the item. A step that drops items seen before also records them at
    once. A mark that says "in progress" and is closed later is a claim, and is left alone. What a program remembers is
    often only a pause between alerts: before a chat message or a plain record, it is a note that rules out a plain go.
    """
    for step, flaw in analysis.flaws("marked-done-too-early"):
        saves = f"{quoted(step.name)} saves {flaw.wording}"
        yield Hit(step.name, "warning", f"{saves} before the work is done. If that fails, the next run skips it.")
    first_marks = {work.name: (source, mark, work) for source, mark, work in reversed([*queues.early_marks(analysis)])}
    for source, mark, work in reversed(first_marks.values()):
        path = analysis.flow.path(mark.name, work.name)
        if mark is source:
            text = (
                f"{quoted(mark.name)} records an item as handled at once. If {which(analysis, work)} then fails, "
                "no later run takes the item up."
            )
            unsure = mark.code is not None and work not in harm.felt_twice(analysis)
            severity: Severity = "warning" if work in harm.weighty(analysis) and not unsure else "note"
            words, is_open = {"work": quoted(work.name)}, unsure and work in harm.weighty(analysis)
            yield Hit(mark.name, severity, text, path, variant="dedupe", words=words, open_question=is_open)
        else:
            text = (
                f"{which(analysis, mark)} runs before {which(analysis, work)}. If that fails, the item already "
                f"counts as handled at {quoted(source.name)}, and no later run takes it up."
            )
            yield Hit(mark.name, "warning", text, path, "medium")
