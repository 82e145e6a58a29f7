"""Work that each run does again, since nothing remembers what earlier runs did."""

from collections.abc import Iterator

from kit.facts import guards, harm
from kit.facts.analysis import Analysis
from kit.facts.batches import fed_one_by_one
from kit.facts.items import collapses
from kit.facts.lineage import reads_of
from kit.facts.stores import writes_back
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.expr import varies, walk

TOO_OFTEN = 15 * 60  # seconds between runs; nobody wants to read the same message oftener


def _may_remember(analysis: Analysis, step: Step) -> bool:
    """Whether a step can tell new entries from old: by the time, by a store, or in a way that cannot be seen."""
    effect = analysis.effects[step.name]
    if step.code:
        program = step.code.program
        values = [*program.tests, *(program.fields.values() if analysis.lineage.tests_of(step.name) else ())]
        return bool(program.memory or program.reach is None or any("clock" in varies(value) for value in values))
    if step.role in ("dedupe", "call", "approval") or (effect.family == "database" and effect.effect != "none"):
        return True
    if step.routes and suggests("time", *(field for read in reads_of(step) for field in read.path)):
        return True
    timed = step.routes or effect.effect in ("read", "none")
    return bool(timed) and any("clock" in varies(value) for value in step.items.computed.values())


def _asks_for_recent(feed: Step) -> bool:
    texts = (node.value for value in feed.items.computed.values() for node in walk(value) if node.op == "lit")
    return suggests("recent", *feed.operation.choices, *feed.operation.choices.values(), *map(str, texts))


def _made_for_each_entry(analysis: Analysis, feed: Step) -> Step | None:
    flow = analysis.flow
    writes = (fed_one_by_one(analysis, feed) & harm.duplicating(analysis)) - flow.helping - analysis.on_failure
    return harm.worst(analysis, writes.where(lambda step: analysis.lineage.follows_item(step, flow.after[feed.name])))


def unremembered(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each feed that a schedule fetches, with a write that is made for every entry in every run."""
    for feed in analysis.reached_by("schedule") & analysis.having("read"):
        if not analysis.has(feed, "feed") or _asks_for_recent(feed):
            continue
        step = _made_for_each_entry(analysis, feed)
        if step and not any(_may_remember(analysis, s) for s in analysis.flow.upstream[step.name] & analysis.enabled):
            yield feed, step


def _whole_tables(analysis: Analysis) -> StepSet:
    """The reads by which a schedule fetches every row of a table."""
    return (analysis.reached_by("schedule") & analysis.having("read")).where(lambda step: step.operation.unfiltered)


def copied_again(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each table that a schedule reads whole and never changes, with the step that adds every row to another."""
    flow = analysis.flow
    for table in _whole_tables(analysis):
        copies = (flow.later(table.name) & harm.duplicating(analysis)).where(lambda s: analysis.effects[s.name].stores)
        if not (copy := (copies - analysis.on_failure).first) or collapses(copy) or writes_back(analysis, table):
            continue
        on_the_way = flow.between(table.name, copy.name)
        may_change_rows = any(_may_sift(analysis, step) or collapses(step) for step in on_the_way)
        only_reshapes = not (on_the_way & analysis.acting or may_change_rows)
        is_cleared = flow.upstream[copy.name] & analysis.having("write", "unknown")
        if only_reshapes and not is_cleared and analysis.effects[copy.name].kind == "create":
            yield table, copy


def fixed_messages(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each schedule that fires every few minutes or oftener, with a message of fixed text that every run sends."""
    for start in analysis.triggers("schedule"):
        if start.trigger and (start.trigger.every_seconds or TOO_OFTEN) < TOO_OFTEN:
            sent = analysis.flow.certain[start.name] & harm.messages(analysis) & harm.duplicating(analysis)
            for step in sent.where(lambda step: not (step.items.computed or step.code)):
                if not analysis.flow.between(start.name, step.name) & analysis.acting:
                    yield start, step


def stale_copies(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each trigger for changed files, and the step that adds them to a search index from which nothing is taken."""
    for trigger in analysis.triggers("poll", "event"):
        if not (trigger.trigger and suggests("file_changed", *trigger.trigger.events)):
            continue
        writes = analysis.flow.later(trigger.name) & analysis.having("write", "unknown")
        adds = (writes & harm.duplicating(analysis)).where(lambda step: analysis.has(step, "search_index"))
        adds -= guards.protected(analysis, "claim", "lookup", "memory")
        may_clear = any(analysis.effects[step.name].kind in ("delete", None) or step.call for step in writes)
        if adds.first and not may_clear:
            yield trigger, adds.first


def _marking_done(analysis: Analysis, table: Step) -> Step | None:
    """The later update of a table's rows that gives a column a fixed value which says so."""
    for step in writes_back(analysis, table).where(lambda step: analysis.effects[step.name].kind == "update"):
        for column, value in (step.items.fields or {}).items():
            if value.op == "lit" and value.value and suggests("done", column, str(value.value)):
                return step
    return None


def unread_marks(analysis: Analysis) -> Iterator[tuple[Step, Step, Step]]:
    """Each table that a schedule reads whole, a write for every row, and the mark as done that nothing tests."""
    flow = analysis.flow
    for table in _whole_tables(analysis):
        if not (mark := _marking_done(analysis, table)):
            continue
        step = _made_for_each_entry(analysis, table)
        if step and not any(_may_sift(analysis, each) for each in flow.between(table.name, step.name)):
            yield table, step, mark


def _may_sift(analysis: Analysis, step: Step) -> bool:
    return bool(step.routes or step.join or (step.code and step.code.program.drops)) or _may_remember(analysis, step)
