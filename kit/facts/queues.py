"""Workflows that fetch waiting items, work on them and mark them as done."""

import math
from collections.abc import Iterator

from msgspec import Struct

from kit.facts import harm
from kit.facts.analysis import Analysis, fact
from kit.facts.failure import handling
from kit.facts.guards import Guard, guards
from kit.facts.stores import same_store, writes_back
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.expr import varies, walk
from kit.syntax.sql import query

CALL_SECONDS, MODEL_SECONDS = 1, 5  # what one call is taken to last


class Duration(Struct, frozen=True):
    """How long some steps take, in seconds."""

    once: float  # in each run
    each: float  # for each item
    waits: bool  # some of that is a pause, so it is no mere estimate

    def items_to_outlast(self, seconds: float) -> float:
        if self.once >= seconds:
            return 1
        return (seconds - self.once) // self.each + 1 if self.each else math.inf


def _seconds(analysis: Analysis, step: Step) -> float:
    if step.wait:
        return step.wait.seconds or (0 if step.wait.limited else math.inf)
    return MODEL_SECONDS if step in analysis.models else CALL_SECONDS if step in analysis.acting else 0


def duration_of(analysis: Analysis, steps: StepSet) -> Duration:
    once = each = waiting = 0.0
    for step in steps - analysis.flow.helping - analysis.on_failure:
        seconds = _seconds(analysis, step)
        waiting += seconds if step.wait else 0
        if step in analysis.items.in_loop or (analysis.items.list_for(step.name) and not step.wait):
            each += seconds
        else:
            once += seconds
    return Duration(once, each, waiting > 0)


def longest_run(analysis: Analysis, trigger: Step, items: int) -> float:
    """A quick upper bound on the seconds that a run with so many items is taken to last."""
    steps = analysis.flow.later(trigger.name)
    return items * sum(_seconds(analysis, step) for step in steps)


def most_items(analysis: Analysis, source: Step, work: Step) -> float:
    """The cap on how many items one run takes from a source to the work."""
    items = analysis.items
    if not (analysis.effects[source.name].many or items.list_for(work.name) or work in items.in_loop):
        return 1
    limits = analysis.flow.between(source.name, work.name) - analysis.role("dedupe")
    caps = [step.items.batch.most for step in limits if step.items.batch]
    caps += [source.operation.limit, query(source.sql).limit if source.sql else None]
    return min(filter(None, caps), default=math.inf)


def _written_words(step: Step) -> list[str]:
    """The fixed words in what a step writes. PRIVATE."""
    fields = step.items.fields or {}
    words = [step.operation.name or "", *fields]
    words += [str(node.value) for value in fields.values() for node in walk(value) if node.op == "lit"]
    if step.sql:
        return [*words, *(word for pair in query(step.sql).assigned.items() for word in pair if word)]
    return [*words, step.call.body if step.call else step.operation.target]


def _stamped(analysis: Analysis, stamp: Step) -> StepSet:
    """What follows when one statement stamps the waiting rows, and the run then reads only its own."""
    if stamp.sql and analysis.effects[stamp.name].kind == "update" and None in query(stamp.sql).assigned.values():
        for read in analysis.flow.later(stamp.name) & analysis.having("read"):
            if read.sql and query(read.sql).matched and same_store(analysis, stamp, read):
                return analysis.flow.later(read.name)
    return analysis.flow.none


def _flagged(analysis: Analysis, guard: Guard) -> StepSet:
    """What follows a record of items seen, or a flag that is looked at and set before the work."""
    if guard.step.role == "dedupe":
        return guard.covers
    if guard.record is None or analysis.items.list_for(guard.step.name):
        return analysis.flow.none
    is_flag = not analysis.effects[guard.step.name].many or suggests("busy", *_written_words(guard.record))
    return guard.covers & analysis.flow.later(guard.record.name) if is_flag else analysis.flow.none


@fact
def locked(analysis: Analysis) -> StepSet:
    """The steps that two overlapping runs do not both reach for one item, though no claim protects them."""
    counting_runs = (step for step in analysis.having("read") if analysis.has(step, "counts_runs"))
    return analysis.flow.none.union(
        [
            *(analysis.lineage.behind(step.name) for step in counting_runs),
            *(_stamped(analysis, step) for step in analysis.writes),
            *(_flagged(analysis, guard) for guard in guards(analysis).values()),
        ]
    )


def _keeps_item_open(analysis: Analysis, write: Step) -> bool:
    """Whether a write claims an item, stores a result or counts attempts, none of which says that it is done."""
    results = analysis.having("metered", "write", "unknown") | analysis.models
    if analysis.effects[write.name].claims or analysis.lineage.uses(write.name) & results:
        return True
    computed = [name for name, value in (write.items.fields or {}).items() if value.op != "lit"]
    return suggests("busy", *_written_words(write)) or suggests("tally", *computed)


def _is_bookmark(analysis: Analysis, source: Step, mark: Step) -> bool:
    """Whether a write moves a cursor that bounds a later fetch, or lists an item in the place that is asked for it."""
    effect, lineage = analysis.effects[mark.name], analysis.lineage
    if not effect.stores or not suggests("progress_store", effect.target) or suggests("busy", *_written_words(mark)):
        return False
    if "overwrites" in effect.traits and lineage.users_of(source.name) & analysis.having("read"):
        return True
    return mark in lineage.behind(source.name) and effect.kind == "create" and not lineage.tests_of(mark.name)


def _goes_by_time(search: Step) -> bool:
    """Whether a search for mail asks for the latest, and leaves none out for its state."""
    is_timed = any("clock" in varies(value) for value in search.items.computed.values())
    return is_timed and not suggests("by_state", search.settings.decode())


def _is_never_asked(source: Step, mark: Step) -> bool:
    """Whether a query names all its columns, and none of those that a later statement changes."""
    if not (source.sql and mark.sql and query(source.sql).columns and (changed := query(mark.sql).assigned)):
        return False
    return not any(column in source.sql.text.lower() for column in changed)


def _is_mark(analysis: Analysis, source: Step, mark: Step, work: Step) -> bool:
    """Whether a write to the store that a step fetched from keeps the item from being taken up again."""
    effect = analysis.effects[mark.name]
    if _is_bookmark(analysis, source, mark):
        return True
    if _keeps_item_open(analysis, mark) or (effect.kind == "update" and _is_never_asked(source, mark)):
        return False
    if effect.stores and mark in analysis.lineage.behind(source.name):  # a list of ids already seen
        is_apart = effect.system != analysis.effects[work.name].system
        return (
            is_apart
            and effect.family == "database"
            and (0 < len(mark.items.fields or ()) <= 2 or "overwrites" in effect.traits)
        )
    if source.call and "{}" in source.call.path.partition("?")[0] and not analysis.effects[source.name].many:
        return False  # it fetches one document in order to edit it, and picks no work
    if effect.kind == "create" or not (source.trigger or source in analysis.reached_by("schedule", "manual")):
        return False
    if source in analysis.triggers("event") and effect.family in ("messaging", "team"):
        return False  # a chat service pushes each message once, whatever becomes of it
    if effect.kind == "delete" or "takes_off_queue" in effect.traits or suggests("done", *_written_words(mark)):
        return True
    if source.trigger:
        return False  # a trigger goes by the time, whatever the item's labels or state
    if effect.family == "mail" and _goes_by_time(source):
        return False
    if harm.is_chat_message(analysis, work) and effect.family != "mail":
        return False  # the change is the work, and the message reports it
    listed_by_state = effect.family == "database" or (analysis.effects[source.name].many and "edits" in effect.traits)
    return effect.family == "mail" or (effect.kind == "update" and not effect.stores and listed_by_state)


def _only_follows_up(analysis: Analysis, step: Step) -> bool:
    """Whether a write after a deletion only tells of it or logs it."""
    return analysis.effects[step.name].kind == "notify" or analysis.has(step, "spreadsheet")


def _unfinished(analysis: Analysis, mark: Step, source: Step) -> Step | None:
    """The work that is still to do after a mark, if none was done before it and its failure loses the item."""
    flow, effects = analysis.flow, analysis.effects
    work = (analysis.writes & flow.later(source.name)) - analysis.on_failure - flow.helping
    if not work.later_than(mark.name):
        return None
    before = work.earlier_than(mark.name) and flow.must_precede(mark.name) & work
    if any(not same_store(analysis, source, step) for step in before):
        return None
    after = work.later_than(mark.name).where(lambda step: mark in flow.must_precede(step.name))
    own = (after - harm.messages(analysis)).where(lambda step: same_store(analysis, mark, step))
    key = effects[mark.name].target if analysis.has(mark, "overwrites") else ""
    closing = own.where(lambda step: effects[step.name].target == key) if key else own
    if not (step := harm.worst(analysis, after - own)) or closing.later_than(step.name):
        return None  # there is no work, or the mark is only closed after it
    only_reports = effects[mark.name].kind == "delete" and _only_follows_up(analysis, step)
    how = handling(analysis, step)
    only_tidies = effects[step.name].kind == "delete" or "takes_off_queue" in effects[step.name].traits
    return None if only_reports or only_tidies or how.stored_in or how.route & analysis.writes else step


def _records_at_once(analysis: Analysis) -> Iterator[Step]:
    """The steps that check or fetch items, and record them as handled in the same go."""
    effects = analysis.effects
    yield from (s for s in analysis.writes if "takes_next" in effects[s.name].traits and s not in analysis.flow.helping)
    yield from analysis.role("dedupe").where(lambda step: not effects[step.name].claims)
    saving = analysis.role("code").where(lambda s: s.code and s.code.program.memory and s.code.program.memory.records)
    if (last := saving.last) and last.code and suggests("bookmark", *last.code.program.names):
        yield last
    for step in analysis.writes:
        effect = effects[step.name]
        takes = step.sql and effect.claims and effect.kind != "create" and not effect.stores
        is_asked_for = effect.kind == "delete" and step not in analysis.reached_by("schedule")
        if takes and not is_asked_for and not suggests("busy", *_written_words(step)):
            yield step


def early_marks(analysis: Analysis) -> Iterator[tuple[Step, Step, Step]]:
    """Each source of items, the step that marks an item as done, and the work that only comes after that."""
    if not analysis.writes:
        return
    aside = analysis.on_failure | analysis.flow.helping
    fetching = (analysis.having("read") | analysis.triggers("poll", "event")) - analysis.flow.helping
    for source in fetching if len(analysis.writes) > 1 else ():
        if len((analysis.flow.after[source.name] & analysis.writes) - aside) < 2:
            continue  # it takes a mark and the work
        for mark in writes_back(analysis, source) - aside:
            if (work := _unfinished(analysis, mark, source)) and _is_mark(analysis, source, mark, work):
                yield source, mark, work
                break
    for step in _records_at_once(analysis):
        if work := _unfinished(analysis, step, step):
            yield step, step, work


def _marked_after_all(analysis: Analysis, source: Step, send: Step) -> Step | None:
    """The first change to a list's rows, if it follows a send and is given the whole list as well."""
    marks = writes_back(analysis, source)
    if marks & analysis.flow.must_precede(send.name):
        return None
    after = (marks & analysis.flow.later(send.name)).where(lambda mark: analysis.effects[mark.name].kind != "create")
    return after.where(lambda mark: analysis.items.counts.given(mark.name).of == source.name).first


def late_marks(analysis: Analysis) -> Iterator[tuple[Step, Step, Step]]:
    """Each list that a schedule fetches, a send that stops at a bad item, and the mark that waits for all the sends."""
    scheduled = analysis.reached_by("schedule") - analysis.flow.helping
    for send in scheduled and scheduled & harm.messages(analysis) & harm.duplicating(analysis):
        if analysis.effects[send.name].kind != "send" or send.failure.on_error != "stop" or send.items.once:
            continue
        count = analysis.items.counts.given(send.name)
        if count.size == "many" and count.of in analysis.having("read"):
            source = analysis.workflow[count.of]
            if mark := _marked_after_all(analysis, source, send):
                yield source, send, mark
