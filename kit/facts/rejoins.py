"""Branches that both run and lead into the same step, which therefore runs once for each."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from msgspec import Struct

from kit.facts import harm
from kit.facts.analysis import Analysis, fact
from kit.facts.guards import protected
from kit.facts.items import collapses, leaves_one, looks_up_by_id
from kit.facts.lineage import reads_of
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.expr import refs


class Doubled(Struct, frozen=True):
    fork: Step
    join: Step
    arms: StepSet  # the steps between them
    write: Step  # the gravest that is made twice
    identical: bool  # it is the very same both times


def _overlaps(fork: Step) -> bool:
    """Whether a branch sends an item along every route that matches, and its routes test different things."""
    return not fork.routing.exclusive and len({frozenset(refs(route.when)) for route in fork.routes if route.when}) > 1


def _sifts(step: Step) -> bool:
    return step.code is not None and not step.disabled and step.code.program.drops


def _arms(analysis: Analysis, fork: Step) -> list[list[str]]:
    """The groups of steps to which a step sends the same item. Programs that each keep only some share them out."""
    groups = defaultdict[int, dict[str, None]](dict)
    for edge in analysis.flow.forward(analysis.flow.outputs(fork.name)):
        groups[0 if _overlaps(fork) else edge.output][edge.target] = None
    several = (list(group) for group in groups.values() if len(group) > 1)
    return [group for group in several if not all(_sifts(analysis.workflow[name]) for name in group)]


def _tested_apart(analysis: Analysis, targets: list[str], join: Step) -> bool:
    """Whether each arm has a single test before a join, and no two of those look at the same field."""
    flow, fields = analysis.flow, list[tuple[str, ...]]()
    for arm in filter(None, (flow.after[target] & flow.upstream[join.name] for target in targets)):
        tests = arm & analysis.role("branch", "filter")
        if len(tests) != 1 or not (reads := {read.path for read in reads_of(tests[0])}):
            return False
        if any(maker.code for read in reads_of(tests[0]) for maker in analysis.lineage.makers(tests[0].name, read)):
            return False  # a program may set only one of the fields
        fields += reads
    return bool(fields) and len(set(fields)) == len(fields)


def _joins(analysis: Analysis, targets: list[str]) -> Iterator[tuple[Step, StepSet]]:
    """Each first step that gets items from two arms which do not rule each other out, with the steps on the arms."""
    flow = analysis.flow
    twice = reached = surely = either = flow.none
    for target in targets:
        twice |= (reached & flow.certain[target]) | (surely & flow.after[target])
        either |= reached & flow.after[target]
        reached |= flow.after[target]
        surely |= flow.certain[target]
    if (met := (either - flow.helping).first) and _tested_apart(analysis, targets, met):
        twice |= flow.only[met.name]
    while join := (twice - flow.helping).first:
        twice -= flow.after[join.name]
        is_done_after_one = join.role == "loop" and not (join.items.batch and join.items.batch.resets)
        waits_for_all = join.join is None and len({edge.input for edge in flow.into[join.name]}) > 1
        if not (is_done_after_one or waits_for_all) and (join.join is None or join.join.how == "append"):
            yield join, reached & flow.upstream[join.name]


def _bring_alike(analysis: Analysis, join: Step, arms: StepSet) -> bool:
    """Whether the arms bring different items of one kind, such as two feeds, for the same treatment."""

    def brings_list(end: Step) -> bool:
        effect, maker = analysis.effects[end.name], analysis.items.list_for(end.name)
        return (effect.many and not looks_up_by_id(end, effect)) or (maker is not None and maker in arms)

    if len({read.step for read in join.items.reads if read.step and read.step in arms}) > 1:
        return False  # it means to put them together
    ends = [analysis.workflow[edge.source] for edge in analysis.flow.forward(analysis.flow.into[join.name])]
    shapes = {frozenset(end.items.fields or ()) if end.role == "transform" else None for end in ends}
    same_shape = len(shapes) == 1 and any(shapes)
    same_models = all(end in analysis.models and end.app == ends[0].app for end in ends)
    same_work = all(end.role in ("code", "split") for end in ends) or (join in analysis.writes and same_models)
    lists = {maker.name for end in ends if (maker := analysis.items.list_for(end.name))}
    return same_shape or same_work or len(lists) > 1 or sum(map(brings_list, ends)) > 1


@fact
def _gathering(analysis: Analysis) -> StepSet:
    return analysis.role("code") | analysis.flow.where(lambda step: leaves_one(step) and step.role != "approval")


def _run_twice(analysis: Analysis, join: Step) -> StepSet:
    """What follows a join, up to any step that drops the repeat or gathers the items of both arms."""
    flow = analysis.flow
    ending = analysis.role("dedupe") | analysis.role("merge").without(join.name)
    if join.role == "merge":
        ending |= _gathering(analysis)
    region = flow.after[join.name] - analysis.on_failure
    while end := (region & ending).first:
        region -= flow.after[end.name]
    return region


def _goes_to_each(analysis: Analysis, message: Step, since_fork: StepSet) -> bool:
    """Whether a message's recipient is looked up for each item, on its arm or after the join."""
    reads = (read for read in harm.address_reads(message) if read.step is None)
    return any(analysis.lineage.behind_read(message.name, read) & since_fork & analysis.acting for read in reads)


def _doubled(analysis: Analysis, fork: Step, join: Step, arms: StepSet) -> Doubled | None:
    flow = analysis.flow
    repeated = (_run_twice(analysis, join) & harm.duplicating(analysis)) - flow.helping
    if not (write := harm.worst(analysis, repeated.where(lambda step: not analysis.has(step, "tally")))):
        return None
    is_message = write in harm.messages(analysis)
    since_join = flow.after[join.name] & (flow.upstream[write.name] | flow.unit[write.name])
    uses_arms = analysis.lineage.uses(write.name) & (arms | since_join)
    if not uses_arms and (write.items.reads or is_message) and not write.child:
        return Doubled(fork, join, arms, write, identical=True)
    alike = _bring_alike(analysis, join, arms)
    if join.role == "merge":
        is_one_call = write.role == "approval" or (write.child is not None and not write.child.each)
        is_repeat = is_message and not (is_one_call or alike or _goes_to_each(analysis, write, arms | since_join))
        return Doubled(fork, join, arms, write, identical=False) if is_repeat else None
    to_one_place = write.operation.target and not analysis.items.list_for(join.name)
    is_digest = is_message and (any(map(collapses, since_join)) or to_one_place)
    if alike and not is_digest:
        return None
    named_arms = {read.step for read in write.items.reads if read.step and read.step in arms}
    return Doubled(fork, join, arms, write, identical=len(named_arms) > 1)


def twin_triggers(analysis: Analysis) -> Iterator[tuple[Step, Step, Step]]:
    """Each trigger for new files, one for changed files in the same place, and a write that both make unchecked."""
    flow, polls = analysis.flow, analysis.triggers("poll")

    def watching(topic: str) -> StepSet:
        return polls.where(
            lambda step: step.trigger and step.operation.target and suggests(topic, *step.trigger.events)
        )

    for new, changed in product(watching("file_created"), watching("file_changed")) if len(polls) > 1 else ():
        if (new.app, new.operation.target) != (changed.app, changed.operation.target):
            continue
        shared = flow.after[new.name] & flow.after[changed.name]
        clearing = (shared & analysis.writes).where(lambda step: analysis.effects[step.name].kind == "delete")
        clearing |= shared & analysis.having("unknown") & analysis.role("code")  # these may delete too
        unguarded = (shared & harm.duplicating(analysis)) - protected(analysis, "claim", "lookup", "memory")
        if not clearing and (write := harm.worst(analysis, unguarded)):
            yield new, changed, write


def _joins_after(analysis: Analysis, fork: Step) -> Iterator[tuple[Step, StepSet]]:
    """Each step at which the arms of a fork meet, with the steps on those arms."""
    for targets in _arms(analysis, fork):
        yield from _joins(analysis, targets)


def _fails_early(analysis: Analysis, join: Step) -> bool:
    """Whether a program cannot do without a branch that has not run when the first arrives, so that nothing follows."""
    needed = join.code.program.needs if join.code and join.failure.on_error == "stop" else ()
    return any(step is join and name in late for name in needed for step, late in met_in_turn(analysis))


def doubled(analysis: Analysis) -> Iterator[Doubled]:
    flow = analysis.flow
    if not (writes := harm.duplicating(analysis) and harm.duplicating(analysis) & analysis.rejoined):
        return
    for fork in [step for step in flow.live if len(flow.out[step.name]) > 1 and flow.after[step.name] & writes]:
        for join, arms in _joins_after(analysis, fork):
            if not _fails_early(analysis, join) and (found := _doubled(analysis, fork, join, arms)):
                yield found


@fact
def met_in_turn(analysis: Analysis) -> list[tuple[Step, StepSet]]:
    """Each plain step that two branches feed, with the steps on them that have not yet run when it first does."""
    flow, found = analysis.flow, []
    may_meet = analysis.engine.order == "depth" and analysis.rejoined - analysis.role("merge", "loop")
    for fork in (step for step in flow.live if len(flow.out[step.name]) > 1) if may_meet else ():
        for join, arms in _joins_after(analysis, fork):
            first = flow.set_of(edge.source for edge in flow.forward(flow.into[join.name])).first
            if join.join or first is None or first is fork:
                continue
            starts = flow.set_of(edge.target for edge in flow.out[fork.name]) & arms
            if any(first in flow.certain[each.name] for each in starts) and fork not in analysis.items.in_loop:
                found.append((join, arms.later_than(first.name) - flow.helping))
    return found


def taking_merged_apart(analysis: Analysis) -> Iterator[Step]:
    """The programs that take several items by their places, straight after a join that makes one of each pair."""
    for join in analysis.role("merge").where(lambda step: step.join and step.join.how in ("position", "all")):
        after = analysis.flow.set_of(edge.target for edge in analysis.flow.out[join.name])
        yield from after.where(lambda step: step.code and step.code.program.places > 1)
