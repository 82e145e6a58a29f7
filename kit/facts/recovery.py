"""The safe next action after a failure. The compensation table and the rehearsal both give this one."""

from msgspec.structs import replace

from kit.base.words import names, quoted, sentence
from kit.facts.analysis import Analysis, fact
from kit.facts.claims import freed_by
from kit.facts.failure import Handling, handling, storing
from kit.model import Step, StepSet


@fact
def _unsafe(analysis: Analysis) -> StepSet:
    return analysis.writes.where(lambda step: analysis.effects[step.name].repeat != "safe")


@fact
def _claiming(analysis: Analysis) -> StepSet:
    """The steps that note an item as seen, so that they turn a second go away."""
    return analysis.flow.where(lambda step: analysis.effects[step.name].claims) | analysis.role("dedupe")


def _repeated_by_restart(analysis: Analysis, step: Step, handled: Handling, earlier: StepSet) -> StepSet:
    """The other steps' writes that starting again would repeat, for this item or for those beside it."""
    flow, items = analysis.flow, analysis.items
    together = items.together(step.name)
    overtaken = flow.upstream[step.name] & analysis.role("loop") or (items.may_be_several(step.name) and not together)
    if not handled.red:  # the run went on without this step
        earlier |= flow.alongside[step.name]
    if overtaken or handled.fate == "continues" or (together and not handled.red):
        earlier |= flow.later(step.name)
    return (earlier & _unsafe(analysis)) - flow.unit[step.name]


def _taking_up(analysis: Analysis, step: Step, handled: Handling, resumable: bool) -> str:
    """How the work can be taken up at the failed step, if it can."""
    if handled.stored_in:
        return f"take the item from {quoted(handled.stored_in)} and carry on from this step"
    if handled.fate == "continues":
        return "make it good by hand for that item, and correct what came after it"
    if resumable and analysis.engine.resume == "step" and (handled.red or handled.fate == "unknown"):
        condition = "" if handled.red else "if the run failed, "
        return f"{condition}{analysis.engine.resume_how}, which resumes at this step"
    return ""


def _if_started_again(analysis: Analysis, step: Step, repeats: StepSet, own: StepSet, done: StepSet) -> str:
    """What a new start does. Nobody need press a button for a schedule to make one."""
    freed = analysis.flow.none.union(freed_by(analysis, each) for each in handling(analysis, step).route)
    guard = (analysis.flow.dominators[step.name] & _claiming(analysis) - freed).first
    if guard:
        return f"Starting again would not help: {quoted(guard.name)} has already seen the item."
    if step in analysis.reached_by("schedule") and (again := repeats | own):
        repeated = f"can repeat {names(again.names, most=2)} for whatever it fetches again"
        return f"The next scheduled run {repeated}, so {analysis.engine.pause_how} until this is settled."
    again = repeats | own.without(step.name)
    likely = (done | own).union(analysis.flow.certain[start] for start in analysis.flow.starts)
    if again and not (again & likely or analysis.items.may_be_several(step.name)):
        return f"Before you start again, check whether another branch got to {names(again.names, 'or', 2)}."
    return f"Do not start again: that repeats {names(again.names, most=2)}." if again else ""


def next_action(
    analysis: Analysis, step: Step, handled: Handling, earlier: StepSet, made: StepSet | None = None
) -> str:
    """What a person should do for an item that failed at a step.

    `earlier` are the writes that may be done by then. Where a rehearsal shows which were `made`, only those count.
    """
    flow = analysis.flow
    own = flow.unit[step.name] & _unsafe(analysis)
    tools = own.without(step.name)
    repeats = _repeated_by_restart(analysis, step, handled, earlier)
    risky = bool(own) or step in analysis.having("unknown")
    if made is not None:
        repeats &= made
        own &= made
        if handled.stored_in in analysis.writes - made:
            store = (handled.route & made & storing(analysis)).first
            handled = replace(handled, stored_in=store.name if store else "")
    guarded = flow.dominators[step.name] & _claiming(analysis)

    action = _taking_up(analysis, step, handled, not tools and not (risky and analysis.items.together(step.name)))
    if not action and step in _claiming(analysis) and not (repeats or guarded):
        action = "run it again"
    if not action and not (repeats or guarded or risky):
        return "Fix the cause and run it again: nothing so far is harmed by a repeat."
    action = action or "finish what is missing by hand from this step on"

    if step in _claiming(analysis):  # or else the second go would meet its own claim, and drop the item
        action = f"remove this item's claim if it was recorded, then {action}"
    elif risky:
        action = f"check what {names(tools.names, most=2) if tools else 'this step'} got done, then {action}"
    restart = _if_started_again(analysis, step, repeats, own, earlier if made is None else made)
    return f"{sentence(action)} {restart}".strip()
