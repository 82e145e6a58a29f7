"""Lists of which only the first page is handled."""

from collections.abc import Iterator

from kit.base.words import names, quoted
from kit.facts import deliveries
from kit.facts.analysis import Analysis
from kit.facts.calls import unattended
from kit.facts.items import fetches_named_row
from kit.facts.keys import HOUR
from kit.facts.stores import is_bound_to_find
from kit.knowledge.vocabulary import suggests
from kit.model import Severity, Step, StepSet
from kit.model.expr import varies
from kit.rules.base import Hit, rule


def _page_is_enough(analysis: Analysis, step: Step) -> bool:
    """Whether a listing is a feed or a diary, is read again within the hour, or is a queue that later runs drain."""
    gaps = [start.trigger.every_seconds for start in analysis.triggers("schedule") if start.trigger]
    if analysis.effects[step.name].family in ("social", "calendar") or any(gap and gap < HOUR for gap in gaps):
        return True
    return bool(deliveries.marks_done(analysis, step.name))


def _sums_up_a_period(analysis: Analysis, step: Step, writes: StepSet) -> bool:
    """Whether a listing on its default limit asks only for a day or a week, and no write is made for each result."""
    if not step.operation.default_limit or not any("clock" in varies(each) for each in step.items.computed.values()):
        return False
    items = analysis.items
    return not any(write in items.in_loop or items.counts.given(write.name).of == step.name for write in writes)


def _lasting_writes(analysis: Analysis, step: Step) -> StepSet:
    following = (analysis.flow.after[step.name] & analysis.writes).without(step.name)
    return following.where(lambda write: not analysis.has(write, "passing"))


def _handles_all(analysis: Analysis, listing: Step) -> StepSet:
    """The writes that run for each result, or follow a step that gathers the results or loops over them."""
    writes = _lasting_writes(analysis, listing)
    takers = (writes | analysis.role("aggregate", "loop")).where(
        lambda step: analysis.items.list_for(step.name) is listing
    )
    return (takers & writes) or writes & analysis.flow.none.union(analysis.flow.after[step.name] for step in takers)


def _follows_cursor(analysis: Analysis, request: Step) -> bool:
    reads = (read for step in analysis.flow.after[request.name] for read in step.items.reads)
    return any(suggests("cursor", *read.path) for read in reads)


def _is_far_from_full(analysis: Analysis, step: Step, size: int) -> bool:
    """Whether a listing is of the platform's own workflows, of which a whole backup holds less than a page.

    So too for a default limit on a folder or a table that is filled by hand for one run, or by the run itself.
    """
    if step.operation.default_limit:
        return step not in unattended(analysis) or is_bound_to_find(analysis, step)
    of_platform = step.call is not None and suggests("own_workflows", step.call.path)
    return of_platform and analysis.workflow.platform in analysis.library.whole and len(analysis.library.members) < size


def _cut_short(analysis: Analysis) -> Iterator[tuple[Step, str, int, StepSet]]:
    """Each listing that gets one page, how that comes about, its size, and the writes that miss the rest."""
    for step in [step for step in analysis.flow.live if step.operation.default_limit and not step.items.reads]:
        how = f"is left on its default limit of {step.operation.default_limit} results"
        yield step, how, step.operation.default_limit or 0, _handles_all(analysis, step)
    for step, flaw in analysis.flaws("first-page-only"):
        if (
            step in analysis.enabled
            and analysis.flow.host(step.name) == step.name
            and not _follows_cursor(analysis, step)
        ):
            how = f"asks for one page of {flaw.wording} results, and no more"
            yield step, how, int(flaw.wording.replace(",", "")), _lasting_writes(analysis, step)


@rule(
    "first-page-only",
    needs=["write"],
    repair="Set {step} to fetch every page, or set the limit that you mean.",
    done_when="With more results than one page holds, every one of them is handled.",
)
def first_page(analysis: Analysis) -> Iterator[Hit]:
    """Only the first page of a list is handled.

    A listing is left on its default limit, or a request to a well-known paged API follows no cursor, and a later step
    writes from the results. The rest are dropped, and the run ends as a success.
    Look-ups for one item, social feeds, calendars, lists that are read more than once an hour, and
    queues whose items are marked as done are left alone. A default limit on a search for a period that moves with the
    clock is a note, unless each result is written. One on the rows of a single name or day, or in a run that is
    started by hand, is a note that rules out a plain go. So is a page of the platform's own workflows, while a whole
    backup holds fewer.
    """
    for step, how, size, writes in _cut_short(analysis):
        if (fed := writes.names) and not _page_is_enough(analysis, step):
            text = f"{quoted(step.name)} {how}. Any beyond that never reach {names(fed)}."
            unsure = fetches_named_row(step) or bool(step.operation.matched and step.items.computed)
            unsure = unsure or _is_far_from_full(analysis, step, size)
            severity: Severity = "note" if unsure or _sums_up_a_period(analysis, step, writes) else "warning"
            path = analysis.flow.path(step.name, fed[0])
            yield Hit(step.name, severity, text, path, "medium", anywhere=True, open_question=unsure)
