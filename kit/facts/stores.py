"""Which steps work on the same table, sheet, mailbox or collection."""

from collections import defaultdict

from kit.base.words import split
from kit.facts import harm
from kit.facts.analysis import Analysis, fact
from kit.facts.items import matches_on_id
from kit.knowledge.vocabulary import suggests
from kit.model import Call, Step, StepSet
from kit.model.expr import Ref


def place(analysis: Analysis, step: Step) -> tuple[str, str] | None:
    """The system and the table, sheet or channel that a step uses, if the export fixes them."""
    effect = analysis.effects[step.name]
    return (effect.system, effect.target.casefold()) if effect.system and effect.target else None


def _collections(call: Call) -> list[str]:
    words = split(call.path.partition("?")[0])
    return [word.removesuffix("s") for word in words if not suggests("not_a_collection", word)]


def same_store(analysis: Analysis, one: Step, other: Step) -> bool:
    """Whether two steps may work on the same place, as far as the export shows."""
    if analysis.effects[one.name].system != analysis.effects[other.name].system or (one.call and not one.call.host):
        return False
    if one.call and other.call:
        return set(_collections(one.call)[-1:]) <= set(_collections(other.call))
    here, there = analysis.effects[one.name].target, analysis.effects[other.name].target
    if here and there:
        return here.casefold() == there.casefold()
    resources = (one.operation.resource or "", other.operation.resource or "")
    shorter, longer = sorted((each.lower() for each in resources), key=len)
    return shorter in longer or suggests("any_resource", *resources)


@fact
def _storing(analysis: Analysis) -> dict[tuple[str, str | None], StepSet]:
    """The writes other than messages, by system and fixed target. Under None are all those of a system."""
    groups: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    for step in analysis.writes - harm.messages(analysis):
        effect = analysis.effects[step.name]
        groups[effect.system, None].append(step.name)
        groups[effect.system, "" if step.call else effect.target.casefold()].append(step.name)
    return {key: analysis.flow.set_of(names) for key, names in groups.items()}


def writes_back(analysis: Analysis, source: Step) -> StepSet:
    """The later writes to the store that a step read, or wrote."""
    effect, flow = analysis.effects[source.name], analysis.flow
    if (effect.system, None) not in _storing(analysis):
        return flow.none
    targets = (effect.target.casefold(), "") if effect.target else (None,)
    candidates = flow.none.union(_storing(analysis).get((effect.system, each), flow.none) for each in targets)
    return (candidates & flow.later(source.name)).where(lambda step: same_store(analysis, source, step))


def _follows_link(analysis: Analysis, lookup: Step) -> bool:
    """Whether a query asks for the row with an id that the same service, or a sub-workflow, has just handed out."""
    if not matches_on_id(lookup):
        return False
    system = analysis.effects[lookup.name].system
    roots = [root for value in lookup.items.computed.values() for root in analysis.lineage.roots(lookup.name, value)]

    def is_link(maker: Step, read: Ref) -> bool:
        is_record = maker.child or (not maker.trigger and analysis.effects[maker.name].system == system)
        return bool(is_record) and suggests("any_id", *read.path[-1:])

    return bool(roots) and all(is_link(*root) for root in roots)


def is_bound_to_find(analysis: Analysis, lookup: Step) -> bool:
    """Whether a look-up asks for what the run has just stored or was pointed to, or for the platform's workflows."""
    effect = analysis.effects[lookup.name]
    if (effect.system, effect.thing) == (analysis.engine.name, "workflow") and not lookup.items.reads:
        return True
    earlier = analysis.flow.upstream[lookup.name] & analysis.writes
    return any(same_store(analysis, lookup, write) for write in earlier) or _follows_link(analysis, lookup)
