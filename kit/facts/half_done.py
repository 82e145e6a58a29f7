"""Which earlier write should not be left standing when a later one fails."""

from kit.facts import harm
from kit.facts.analysis import Analysis, fact
from kit.facts.failure import handling
from kit.facts.stores import same_store, writes_back
from kit.model import Step, StepSet

PLAIN_FAMILIES = ("payments", "storage", "model", "mail", "team")  # what is made there is no business record


@fact
def _reserving(analysis: Analysis) -> StepSet:
    """The payments that are only authorised. They fall away by themselves unless a later step captures them."""
    return harm.billing(analysis).where(lambda step: analysis.has(step, "reserves"))


def _transfers(analysis: Analysis, step: Step) -> bool:
    """Whether a write changes a balance or a stock by an amount."""
    effect = analysis.effects[step.name]
    by_amount = effect.kind == "update" and effect.repeat == effect.counter_repeat == "duplicates"
    return by_amount and not (effect.stores or effect.claims or "tally" in effect.traits)


@fact
def _committing(analysis: Analysis) -> StepSet:
    """The writes that leave something that is wrong unless the rest follows: an order, an account, half a transfer."""

    def commits(step: Step) -> bool:
        effect = analysis.effects[step.name]
        if effect.kind == "create":
            return effect.access or "commitment" in effect.traits
        return _transfers(analysis, step)

    return analysis.writes.where(commits)


@fact
def _wiping(analysis: Analysis) -> StepSet:
    """The writes that empty a fixed place for good."""

    def wipes(step: Step) -> bool:
        effect = analysis.effects[step.name]
        return effect.kind == "delete" and effect.undo == "irreversible" and bool(effect.target)

    return analysis.writes.where(lambda step: wipes(step) and not step.items.reads)


@fact
def _making_records(analysis: Analysis) -> StepSet:
    """The writes that make a business record in another service, as opposed to a row, a file or a job."""

    def makes_record(step: Step) -> bool:
        effect = analysis.effects[step.name]
        if effect.kind != "create" or effect.stores or "draft" in effect.traits:
            return False
        return effect.undo in ("reversible", "compensatable") and effect.family not in PLAIN_FAMILIES

    return harm.duplicating(analysis).where(makes_record)


def _binding(analysis: Analysis) -> StepSet:
    return harm.billing(analysis) | _committing(analysis) | _wiping(analysis)


def _first_half(analysis: Analysis, step: Step) -> Step | None:
    effects, billing, records = analysis.effects, harm.billing(analysis), _making_records(analysis)
    before = (analysis.flow.must_precede(step.name) & harm.business(analysis)) - analysis.flow.helping
    if step in billing and before & _reserving(analysis):
        return None  # it captures money that is already reserved
    before -= _reserving(analysis)
    if standing := before & billing or before & _committing(analysis):
        return standing.last
    refilled = before & _wiping(analysis) if effects[step.name].kind == "create" else analysis.flow.none
    paired = before & records if step in billing | records else analysis.flow.none
    for earlier in reversed(refilled | paired):
        if earlier in refilled and same_store(analysis, earlier, step):
            return earlier
        if earlier in paired and effects[earlier.name].system != effects[step.name].system:
            return earlier
    return None


def can_stand_alone(analysis: Analysis, done: Step, step: Step) -> bool:
    """Whether nobody would undo the first of two writes: it only makes a record, and the second takes no money.

    Nor is a booking undone for want of its row in a log, or of its details in the same service, where the gap shows.
    A place that was emptied is filled by the next run.
    """
    if step in harm.billing(analysis) or done in harm.billing(analysis):
        return False
    in_one_service = analysis.effects[done.name].system == analysis.effects[step.name].system
    if in_one_service and not (analysis.workflow.declared or _transfers(analysis, done)):
        return True
    only_logs = analysis.effects[step.name].stores or analysis.has(step, "aside") or step in harm.messages(analysis)
    return only_logs or done not in _committing(analysis) or bool(handling(analysis, step).told_by)


def _gap_shows(analysis: Analysis, done: Step, step: Step) -> bool:
    """Whether a database record is opened by or before the first write, and closed only by or after the second."""
    effect, flow = analysis.effects[step.name], analysis.flow
    closes = effect.family == "database" and not _transfers(analysis, step) and done not in _wiping(analysis)
    if closes and same_store(analysis, done, step):
        return True
    opened = flow.must_precede(done.name) & analysis.writes
    rows = (each for each in opened if analysis.effects[each.name].family == "database")
    return any(writes_back(analysis, row) & flow.after[step.name] for row in rows)


@fact
def left_standing(analysis: Analysis) -> list[tuple[Step, Step]]:
    """Each write that nothing undoes or shows to be alone, with the first later one whose failure leaves it so."""
    business, found = harm.business(analysis), dict[str, tuple[Step, Step]]()
    if len(business) < 2 or not (_binding(analysis) or len(_making_records(analysis)) > 1):
        return []
    for step in business - analysis.flow.helping:
        how = handling(analysis, step)
        made_good = how.route & (analysis.writes | analysis.role("call")) or step.failure.dead_letter
        if analysis.effects[step.name].kind == "send" or made_good or not how.red:
            continue
        if (done := _first_half(analysis, step)) and done.name not in found and not _gap_shows(analysis, done, step):
            found[done.name] = done, step
    return list(found.values())
