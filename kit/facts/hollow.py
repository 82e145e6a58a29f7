"""Items that stand in for a result that never came: an error, or nothing. Later steps may take them for data."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from kit.facts import harm
from kit.facts.analysis import Analysis, fact
from kit.facts.failure import reads_error, takes_both_ways
from kit.facts.guards import dropping_code, way_if
from kit.facts.items import ends_with_no_match, matches_on_id
from kit.facts.lineage import Source, fields_set, hands_on
from kit.facts.needs import needed
from kit.facts.stores import is_bound_to_find
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.evaluate import output_taken
from kit.model.expr import FALLBACKS, Expr, Ref, refs, walk
from kit.model.values import UNSURE, Fields, at

ERROR_ITEM = Fields({"error": "an error"})


class Hollow(Struct, frozen=True):
    source: Step
    kind: Literal["error", "empty", "no file"]  # no file: an error item, or one of a program's, where a file is needed
    user: Step  # the gravest write that goes ahead with it, or else a reply or the step that needs the file
    test: Step | None = None  # the one that takes it for a result


def _kind(analysis: Analysis, step: Step) -> Literal["error", "empty"] | None:
    if step.role == "filter":
        return "empty" if step.items.always_output else None
    if step.role in ("split", "code"):  # what a schedule fetches is often nothing
        may_give_none = step.code is None or step.code.program.returns == "sometimes"
        return (
            "empty" if step.items.always_output and may_give_none and step in analysis.reached_by("schedule") else None
        )
    if step.failure.on_error == "continue":
        return "error"
    gives_empty_item = step.items.always_output or analysis.engine.empty_search_goes_on
    may_be_empty = gives_empty_item and analysis.effects[step.name].may_be_empty
    return "empty" if may_be_empty and not is_bound_to_find(analysis, step) else None


def _wanted(step: Step, value: Expr) -> Iterator[Ref]:
    """The reads that a value cannot do without. A program makes up for one by a test for errors, or by a default."""
    if step.code:
        defaults = (node.args[-1] for node in walk(value) if node.op in FALLBACKS)
        shows_item = len({bool(read.path) for read in refs(value)}) > 1  # it falls back on the item, error and all
        mends = reads_error(step) or shows_item or any(default.op == "lit" and default.value for default in defaults)
        return (read for read in (() if mends else refs(value)) if not read.guarded)
    return (read for read in needed(value) if read.path[:1] != ("error",) and read.scope != "all")


def _is_joined_in(analysis: Analysis, source: Step, step: Step) -> bool:
    """Whether a result is joined with another item before a step, so that a field may be the other's."""
    return any(each.join and each.join.how != "append" for each in analysis.flow.between(source.name, step.name))


def _needed_reads(analysis: Analysis, user: Step, source: Step, setting: str = "") -> Iterator[Ref]:
    """The reads of another's result from which a step, or one setting of it, is made with no fallback in between."""
    flow, lineage = analysis.flow, analysis.lineage
    pending, seen = (
        [(user, value) for name, value in user.items.computed.items() if setting in ("", name)],
        set[Source](),
    )
    if user.role == "respond" and not pending:  # it sends the item as it is
        makers = (each.step for each in lineage.sources(user.name, Ref()))
        pending = [(maker, value) for maker in makers for value in fields_set(maker).values()]
    while pending:
        step, value = pending.pop()
        for read in _wanted(step, value):
            if source.role == "filter" and read.step in (None, source.name) and source in flow.dominators[step.name]:
                if all(map(hands_on, flow.between(source.name, step.name))):
                    yield read
                return
            for each in (sources := lineage.sources(step.name, read)):
                is_own = each.step is source and each.value is None and _may_give(source, read)
                if is_own and not (sources[1:] and _is_joined_in(analysis, source, step)):
                    yield read
                follows = not each.step.code or source.failure.on_error == "continue"
                if each.value and follows and each not in seen:
                    seen.add(each)
                    pending.append((each.step, each.value))


def _may_give(source: Step, read: Ref) -> bool:
    """A field that a step never puts out is blank whether or not it fails."""
    return bool(source.model and source.model.validated) or source.items.output.missing(read.path[:1]) is None


def _needs_result(analysis: Analysis, user: Step, source: Step) -> bool:
    return any(True for _ in _needed_reads(analysis, user, source))


def _let_through(analysis: Analysis, source: Step) -> dict[str, int]:
    """The first tests of a look-up's result, each with the output that its empty item surely takes."""
    tests = analysis.lineage.first_tests_of(source.name).where(lambda test: test.routes)
    ways = {test.name: way_if(analysis, source, test, False) for test in tests}
    return {name: way for name, way in ways.items() if way is not None}


def _ruled_out(analysis: Analysis, passed: Mapping[str, int]) -> StepSet:
    """What lies on the other ways out of some tests, whose outcome is known."""
    edges = ((edge, way) for test, way in passed.items() for edge in analysis.flow.out[test])
    return analysis.flow.beyond(edge for edge, way in edges if edge.output != way or edge.kind != "main")


def _unchecked(analysis: Analysis, source: Step, passed: Mapping[str, int] = {}) -> StepSet:
    """What follows a step with nothing on the way that could look at its result and turn it away."""
    flow, lineage = analysis.flow, analysis.lineage
    later = flow.after_success[source.name] - flow.unit[source.name]
    tests = flow.set_of(lineage.gates)
    if source.role != "filter" and (source.items.reads or source.failure.on_error == "continue"):
        tests -= analysis.role("branch", "filter") - lineage.users_of(source.name)  # these look at something else
    looking = later & (tests | analysis.role("split", "aggregate", "dedupe", "approval"))
    searches = (later & analysis.having("read")).where(
        lambda step: ends_with_no_match(step, analysis.effects[step.name])
    )
    programs = later & dropping_code(analysis) | (searches and searches & lineage.users_of(source.name))
    later -= _ruled_out(analysis, passed)
    return later - flow.none.union(flow.after[step.name] for step in looking | programs if step.name not in passed)


def _taken_for_found(analysis: Analysis, source: Step) -> Hollow | None:
    """An error item is not empty, so a test of whether a look-up found anything at all sends it the way of a find."""

    def read_error(read: Ref) -> Any:
        return at(ERROR_ITEM, read.path) if read.step in (None, source.name) else UNSURE

    flow = analysis.flow
    for test in analysis.lineage.first_tests_of(source.name).where(lambda test: test.routes):
        if reads_error(test):
            return None
        found, missed = way_if(analysis, source, test, True), way_if(analysis, source, test, False)
        if found is None or missed in (None, found) or output_taken(test, read_error) != found:
            continue
        if write := harm.worst(analysis, flow.route(test.name, found) & harm.business(analysis)):
            return Hollow(source, "error", write, test)
    return None


@fact
def _needing_file(analysis: Analysis) -> StepSet:
    return analysis.enabled.of(step for step, slot in analysis.slots if slot.purpose == "file") - analysis.carrying_on


def _without_file(analysis: Analysis, source: Step) -> Hollow | None:
    """Steps on a branch that is only joined in do not change the item."""
    flow, later = analysis.flow, analysis.flow.later(source.name)
    readers = _needing_file(analysis) and _needing_file(analysis) & _unchecked(analysis, source)
    reader = readers.where(lambda step: all(map(hands_on, flow.dominators[step.name] & later))).first
    return Hollow(source, "no file", reader) if reader else None


def _is_refused(analysis: Analysis, step: Step) -> bool:
    """Whether a write to a record with no id fails into an error route, or is a deletion that is allowed to fail."""
    kind = analysis.effects[step.name].kind
    if kind == "delete" and step.call and step.failure.on_error == "continue":
        return True
    return kind in ("update", "delete") and bool(analysis.flow.error_edges(step.name))


def _fetches_one(analysis: Analysis, step: Step) -> bool:
    """Whether a read asks for one thing by its id, and fails the run without it."""
    return step.failure.on_error == "stop" and not analysis.effects[step.name].may_be_empty


def _changes_by_its_id(analysis: Analysis, step: Step, source: Step) -> bool:
    """Whether a step changes the record whose id is in another's result."""
    changes = analysis.effects[step.name].kind in ("update", "delete")
    return changes and any(suggests("row_id", *read.path[-1:]) for read in _needed_reads(analysis, step, source))


def _hollow(analysis: Analysis, source: Step, kind: Literal["error", "empty"]) -> Hollow | None:
    if not analysis.flow.later(source.name) & (analysis.writes | analysis.role("respond") | _needing_file(analysis)):
        return None
    passed = _let_through(analysis, source) if kind == "empty" and source.role != "filter" else {}
    ahead = _unchecked(analysis, source, passed) - analysis.flow.helping
    passing_on = analysis.role("respond") | harm.messages(analysis) if kind == "error" else analysis.flow.none
    candidates = ahead & (harm.business(analysis) | passing_on - analysis.on_failure)
    if source.role in ("split", "code"):
        candidates |= (ahead & analysis.having("read")).where(lambda step: _fetches_one(analysis, step))
    using = candidates.where(lambda step: not _is_refused(analysis, step) and _needs_result(analysis, step, source))
    failing = using.where(
        lambda step: kind == "empty" and step not in analysis.carrying_on and _changes_by_its_id(analysis, step, source)
    )
    using -= analysis.flow.none.union(analysis.flow.later(step.name) for step in failing)
    if user := harm.worst(analysis, using) or using.first:
        return Hollow(source, kind, user, (analysis.flow.set_of(passed) & analysis.flow.upstream[user.name]).last)
    if kind == "empty":
        return None
    mistaken = _taken_for_found(analysis, source) if source in analysis.having("read") else None
    return mistaken or _without_file(analysis, source)


def _is_seldom_absent(analysis: Analysis, hollow: Hollow) -> bool:
    """Whether an empty item stands for a row that is asked for by its own id, or by the same key in every request."""
    lookup = hollow.source
    if hollow.kind == "empty" and not hollow.test and matches_on_id(lookup):
        return not analysis.lineage.uses(lookup.name) & analysis.triggers("webhook", "form", "chat")
    may_list_all = lookup.operation.unfiltered or analysis.has(lookup, "spreadsheet")
    if hollow.kind != "empty" or lookup.items.computed or may_list_all or hollow.test:
        return False
    return analysis.effects[lookup.name].family == "database" and lookup not in analysis.reached_by(
        "schedule", "manual"
    )


def _is_one_detail(analysis: Analysis, hollow: Hollow) -> bool:
    """Whether a look-up only adds details: one among several, or a few to a new record if it may find nothing."""
    user, source = hollow.user, hollow.source
    if source not in analysis.having("read"):
        return False
    own = [any(each.step is source for each in analysis.lineage.sources(user.name, r)) for r in user.items.reads]
    if own.count(True) == 1 and own.count(False) > 2 and not hollow.test:
        return analysis.effects[user.name].kind != "bill"
    effect = analysis.effects[user.name]
    is_meant = source.items.always_output and effect.kind == "create" and effect.stores and not hollow.test
    return is_meant and 0 < own.count(True) < own.count(False)


def _lacks_only_its_target(analysis: Analysis, hollow: Hollow) -> bool:
    """Whether a change takes its record's id from the result, or a write only its address, and so goes nowhere."""
    user, kind = hollow.user, analysis.effects[hollow.user.name].kind
    if hollow.kind == "no file" or user not in analysis.writes | analysis.role("respond"):
        return False
    changes_row = kind == "update" and analysis.effects[user.name].family == "database"
    if changes_row and hollow.kind == "empty" and hollow.source.items.always_output and not hollow.test:
        return True  # what it matches on is mostly blank too
    needing = {name for name in user.items.computed if any(_needed_reads(analysis, user, hollow.source, name))}
    if needing and all(suggests("addressee", name) or name == "url" for name in needing):
        return True
    return _changes_by_its_id(analysis, user, hollow.source)


def is_slight(analysis: Analysis, hollow: Hollow) -> bool:
    """Whether it seldom happens or does little harm. In a loop, the empty item is what keeps the rounds going."""
    adds_row = analysis.has(hollow.user, "spreadsheet") and analysis.effects[hollow.user.name].kind == "create"
    if hollow.kind == "empty" and adds_row and hollow.source in analysis.items.in_loop:
        return analysis.effects[hollow.user.name].repeat == "duplicates"
    return (
        _is_seldom_absent(analysis, hollow)
        or _is_one_detail(analysis, hollow)
        or _lacks_only_its_target(analysis, hollow)
    )


def both_outputs(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each step that hands on an empty item beside its error route when it fails, and the write or reply after it."""
    flow = analysis.flow
    for step in analysis.carrying_on and analysis.carrying_on & analysis.acting:
        if not takes_both_ways(step) or step in flow.helping:
            continue
        on_error = flow.beyond(flow.error_edges(step.name))
        ahead = flow.later(step.name) - _ruled_out(analysis, _let_through(analysis, step)) - on_error - flow.helping
        user = harm.worst(analysis, ahead) or (ahead & analysis.role("respond")).first
        if user and on_error and not on_error & analysis.role("stop"):
            yield step, user


def _untested_reads(analysis: Analysis, start: Step) -> Iterator[tuple[Step, Ref]]:
    """What calls and models need of a trigger's item, before any step could have looked at what kind it is."""
    flow = analysis.flow
    looking = flow.later(start.name) & analysis.role("branch", "filter", "code", "split")
    ahead = flow.later(start.name) - flow.none.union(flow.after[step.name] for step in looking)
    for step in (ahead & (analysis.acting | analysis.models)) - flow.helping:
        yield from ((step, read) for read in _needed_reads(analysis, step, start))


def expected_media(analysis: Analysis) -> Iterator[tuple[Step, Step, str]]:
    """Each chat's trigger, a call that takes every message for a photo or the like, and the name of that kind."""
    for start in analysis.triggers("event").where(lambda step: analysis.effects[step.name].family == "messaging"):
        reads = ((step, read) for step, read in _untested_reads(analysis, start) if not step.model)
        kinds = ((step, name) for step, read in reads for name in read.path[1:])
        if found := next(((step, name) for step, name in kinds if suggests("media_kind", name)), None):
            yield start, *found


def receipts(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each trigger that gets the receipts for the workflow's own messages, and a call that takes one for a message."""
    for start in analysis.triggers("event"):
        if not (field := start.trigger and start.trigger.receipts_lack):
            continue
        system = analysis.effects[start.name].system
        if not any(analysis.effects[step.name].system == system for step in harm.messages(analysis)):
            continue
        if step := next((step for step, read in _untested_reads(analysis, start) if read.path[:1] == (field,)), None):
            yield start, step


@fact
def hollow_items(analysis: Analysis) -> dict[str, Hollow]:
    """By the step that hands such an item on."""
    sifting = analysis.role("filter", "split", "code").where(lambda step: step.items.always_output)
    sources = (analysis.having("read", "metered") | sifting) - analysis.flow.helping
    if not analysis.engine.empty_search_goes_on:
        sources = sources.of([step for step in sources if step.items.always_output or step.failure.on_error != "stop"])
    found = (_hollow(analysis, step, kind) for step in sources if (kind := _kind(analysis, step)))
    programs = analysis.role("code").where(lambda step: step.code and step.code.program.files == "some")
    fileless = (_without_file(analysis, step) for step in programs)
    return {each.source.name: each for each in (*found, *fileless) if each and each.source not in analysis.on_failure}
