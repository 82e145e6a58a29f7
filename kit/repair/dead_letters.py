"""The error route that keeps a failed item, and whether a step can have one."""

from collections.abc import Iterable

from kit.base.words import quoted
from kit.facts.analysis import Analysis
from kit.formats.n8n.patch.failures import needs_check
from kit.model import Step, edits
from kit.model.expr import Ref
from kit.model.fix import Unfit
from kit.repair.business_id import item_source, read_of
from kit.repair.wiring import loop_around, takes_one


def _check_can_fail_last(analysis: Analysis, step: Step) -> None:
    """Raise Unfit unless a run can be failed for one item at a step after the other items are through."""
    others_go_on = analysis.items.may_be_several(step.name) and analysis.flow.out[step.name]
    if others_go_on and analysis.engine.order != "depth":
        raise Unfit("under this workflow's execution order, failing the run would cut the other items short")
    if step.items.always_output and step.failure.on_error == "stop" and analysis.flow.out[step.name]:
        raise Unfit(f"{quoted(step.name)} always hands on an item, so a failure would also pass for a result")


def fails_as_one(analysis: Analysis, step: Step) -> bool:
    """Whether a step gives a single error for several items. A database can be asked for one each."""
    in_one = step.app in analysis.engine.in_one_request and analysis.has(step, "spreadsheet")
    each = step.child.each if step.child else step.items.per_item or not step.code
    return analysis.items.together(step.name) and (in_one or not each)


def _worth_keeping(analysis: Analysis, step: Step) -> Ref:
    """The business item, without the headers of the request that brought it. Failing that, the step's own input."""
    if fails_as_one(analysis, step):
        return Ref(scope="all")
    source = item_source(analysis, step)
    if source is None or source in analysis.triggers("schedule", "manual"):
        return Ref()
    path = (analysis.engine.payload_field,) if source in analysis.triggers("webhook") else ()
    return read_of(analysis, step, source, path) or Ref()


def _may_return_input(analysis: Analysis, step: Step) -> bool:
    """Two steps on one service can give the same record, and two statements or deletions the same bare receipt."""

    def gives_receipt(each: Step) -> bool:
        return each in analysis.writes and (each.sql is not None or analysis.effects[each.name].kind == "delete")

    before = analysis.lineage.makers(step.name, Ref())
    return any(each.app == step.app or (gives_receipt(each) and gives_receipt(step)) for each in before)


def keeping_failures(analysis: Analysis, step: Step) -> edits.KeepFailures:
    if step.call and not step.call.checks_status:
        raise Unfit(f"{quoted(step.name)} is set to take any status for success")
    _check_can_fail_last(analysis, step)
    if needs_check(step) and _may_return_input(analysis, step):
        raise Unfit(f"a result of {quoted(step.name)} can look like its input, as a failure of the whole step does")
    loop = loop_around(analysis, step)
    if loop and not takes_one(loop):
        raise Unfit("it lies in a loop that takes several items a round")
    routed = analysis.flow.error_edges(step.name)
    if loop and any(
        edge in routed or edge.source in analysis.flow.beyond(routed) for edge in analysis.flow.into[loop.name]
    ):
        loop = None  # the failed item finds its own way back
    return edits.KeepFailures(step.name, _worth_keeping(analysis, step), loop.name if loop else None)


def retries_cut_short(analysis: Analysis, steps: Iterable[Step]) -> list[str]:
    """What an owner must know of the retried steps among some that get an error route."""
    if analysis.engine.retry_before_continuing != "first-item":
        return []
    return [
        f"{quoted(step.name)} is now retried only when its first item fails. Any other is kept without a second try."
        for step in steps
        if step.failure.retry and step.failure.on_error == "stop" and analysis.items.together(step.name)
    ]
