"""Steps that take a list for one item, or one item for a list."""

from collections.abc import Iterator
from itertools import combinations
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kit.facts import guards, harm
from kit.facts.analysis import Analysis, fact
from kit.facts.counts import Count, last_fork
from kit.facts.items import collapses
from kit.facts.lineage import reads_of
from kit.facts.routes import fixed_texts
from kit.facts.shapes import shapes
from kit.facts.stores import writes_back
from kit.knowledge.vocabulary import suggests
from kit.model import DONE, Step, StepSet
from kit.model.expr import Expr, Ref, varies, walk


class Mismatch(Struct, frozen=True):
    """How the inputs of a join do not fit the way in which it pairs them."""

    how: Literal["sifted", "searched", "two lists", "one and many", "crossed", "clash"]
    source: str  # the step that made the list
    other: str = ""  # the step that sifted it, or that made the other list


@fact
def _after_lists(analysis: Analysis) -> StepSet:
    """The steps for which a count can be many."""
    makers = analysis.items.lists | analysis.role("call") | analysis.triggers("call", "poll")
    return makers and analysis.flow.none.union(analysis.flow.later(step.name) for step in makers) & analysis.enabled


def _many(analysis: Analysis, step: Step) -> Count | None:
    count = analysis.items.counts.given(step.name)
    return count if count.size == "many" and not step.items.once else None


def is_plainly_a_list(analysis: Analysis, source: Step) -> bool:
    """Whether a step is set up for many items. A bare read of a sheet is as often that of one row of settings."""
    if source.role == "split" or source.sql or source.operation.returns_all or (source.operation.limit or 0) > 1:
        return True
    if source.trigger and source.trigger.kind == "call":
        lists = ((caller, caller.items.counts.given(step.name).of) for caller, step in analysis.all_calls)
        makers = ((caller, caller.workflow[name]) for caller, name in lists if name)
        return any(not maker.trigger and is_plainly_a_list(caller, maker) for caller, maker in makers)
    is_fed = source in analysis.triggers("poll") or analysis.has(source, "feed")
    return source.role not in ("action", "trigger") or is_fed or bool(source.items.many and source.call)


def _named_list(analysis: Analysis, step: Step) -> Count | None:
    """The list whose current item a write reads by name, or whose first a program does, as if each had its own run."""
    if not (step in analysis.writes or step.code) or step.items.once or not analysis.items.together(step.name):
        return None
    scope = "first" if step.code else "item"
    counts = (analysis.items.counts.made(read.step) for read in step.items.reads if read.step and read.scope == scope)
    lists = (count for count in counts if count.size == "many" and not (step.code and count.of in analysis.acting))
    parting = analysis.role("loop", "branch") if step.code else analysis.role("loop")
    return next((count for count in lists if not analysis.flow.between(count.of, step.name) & parting), None)


def _at_times_many(analysis: Analysis, step: Step) -> Count | None:
    """The list that a step is given in some runs: all that a poll found, or what a program makes on one of its ways."""
    if (given := analysis.items.counts.given(step.name)).size != "unknown":
        return given if given.size == "many" and step.items.once_unasked else _many(analysis, step)
    if named := _named_list(analysis, step):
        return named
    maker = analysis.items.batch_from(step.name)
    loops = maker and analysis.flow.between(maker.name, step.name) & analysis.role("loop")
    if maker is None or (loops and (step in analysis.items.in_loop or not maker.trigger)):
        return None
    of_round = maker in analysis.items.in_loop and any(read.scope == "all" and read.step for read in maker.items.reads)
    maps = maker.code and maker.code.program.count == "many" and not (step.items.once or of_round)
    feeds_write = analysis.flow.after[step.name] & analysis.having("write", "unknown")
    return Count("many", maker.name) if feeds_write and (maps or maker in analysis.triggers("poll")) else None


def fed_one_by_one(analysis: Analysis, source: Step) -> StepSet:
    """The steps that run for each item of a list, up to any that could drop its repeats."""
    flow = analysis.flow
    later = flow.later(source.name)
    ending = later.where(
        lambda step: step.role in ("dedupe", "merge") or analysis.engine.habits.get(step.app) == "drops-repeats"
    )
    later -= flow.none.union(flow.after[step.name] for step in ending)
    hosts = (later - flow.helping).where(lambda step: analysis.items.list_for(step.name) is source)
    return flow.none.union(flow.unit[step.name] for step in hosts if not step.items.once)


def _takes_current(step: Step) -> bool:
    """Whether a program that runs once for all its items is written as if it ran for each."""
    return step.code is not None and step.code.program.takes_current and step.code.program.count == "one"


def _firsts(step: Step) -> list[Ref]:
    """A step's reads of a first item. For a program that makes one item of all, the current item is the first."""
    once = step.items.once or (step.code is not None and step.code.program.count == "one")
    scopes = ("first", "item") if once else ("first",)
    return [read for read in step.items.reads if read.scope in scopes and (read.path or once)]


def _runs_over(analysis: Analysis, name: str, source: str) -> bool:
    """Whether a step hands on the items of a list or a poll, or is a model that is asked about each of them."""
    count, flow = analysis.items.counts.made(name), analysis.flow
    if count.size != "unknown" or name not in flow.after[source]:
        return count.of == source
    step, is_polled = analysis.workflow[name], source in analysis.triggers("poll")
    follows = step in analysis.models or (is_polled and not collapses(step))
    return (is_polled and name == source) or (follows and analysis.items.together(name) and not step.items.once)


def _leads_with_one(analysis: Analysis, source: str) -> bool:
    """Whether a list is a single item with others appended, so that to take the first is to take that one.

    A program does the same by writing out items that have no field in common.
    """
    step, join = analysis.workflow[source], analysis.workflow[source].join
    if step.code:
        return step.code.program.unlike_items and step.code.program.keeps_fields is False
    return join is not None and join.how == "append" and analysis.items.counts.at_inputs(source)[0].size == "one"


def _differs_by_item(analysis: Analysis, step: Step, read: Ref, source: str) -> bool:
    """Whether a read is of a step's own list, and of a value that differs from item to item."""
    if read.step is not None and not _runs_over(analysis, read.step, source):
        return False
    code = analysis.workflow[read.step].code if read.step in analysis.flow.place else None
    if code and read.path and read.path[0] in code.program.first_only:
        return False  # a total that a program has put on the first item
    lookups = analysis.having("read") - analysis.items.lists
    if read.step and read.step in lookups and not analysis.workflow[read.step].items.reads:
        return False  # it fetches the same for every item
    return analysis.lineage.follows_item(step, analysis.flow.after[source], [replace(read, scope="item")])


def _sees_the_rest(analysis: Analysis, step: Step, source: str) -> bool:
    """A list that is fetched the same for every item holds none of theirs."""
    since = analysis.flow.after[source].where(
        lambda each: each.name == source or each not in analysis.having("read") or each.items.reads
    )
    reads = [read for read in step.items.reads if read.step is None or read.step in since]
    gathers = step.code is not None and step.code.program.count != "each" and not step.items.once_unasked
    goes_through = gathers and any(read.scope == "item" and read.step is None for read in reads)
    return goes_through or any(read.scope in ("all", "last") for read in reads)


def _is_sorted(analysis: Analysis, source: str, step: Step) -> bool:
    """The first of a sorted list is the best or the latest, which a step may well want."""
    between = analysis.flow.between(source, step.name)
    programs = (each.code.program for each in between | analysis.flow.only[source] if each.code)
    by_step = any(analysis.engine.habits.get(each.app) == "reorders" for each in between)
    return by_step or any(suggests("sorting", *program.names) for program in programs)


def _only_gates(analysis: Analysis, step: Step) -> bool:
    """Whether a program hands on one item so that the next requests, which read nothing of it, are made once."""
    onward = [analysis.workflow[edge.target] for edge in analysis.flow.out[step.name]]
    return bool(step.code and onward) and all(each.call for each in onward) and not analysis.lineage.users_of(step.name)


def is_sorted_by_kind(analysis: Analysis, source: Step, step: Step) -> bool:
    """Whether a program's own list is dealt out by named kinds before a step, and so may have one item for each."""
    flow = analysis.flow
    tests = flow.between(source.name, step.name) & flow.dominators[step.name] & analysis.role("branch")
    dealing = tests.where(lambda test: sum(bool(fixed_texts(route.when)) for route in test.routes) > 1)
    return source.code is not None and any(step in flow.controls.get(test.name, flow.none) for test in dealing)


def first_only(analysis: Analysis) -> Iterator[tuple[Step, Count]]:
    """The steps that are given a whole list, and use the values of its first item in place of each item's own."""
    if analysis.engine.items != "batch" or not (steps := _after_lists(analysis)):
        return
    for step in steps - analysis.flow.helping - analysis.on_failure:
        if not (step.items.reads and (firsts := _firsts(step))):
            continue
        if not (count := _at_times_many(analysis, step)):
            continue
        may_want_first = _is_sorted(analysis, count.of, step) or _leads_with_one(analysis, count.of)
        if _sees_the_rest(analysis, step, count.of) or (may_want_first and not _takes_current(step)):
            continue
        if any(_differs_by_item(analysis, step, read, count.of) for read in firsts) and not _only_gates(analysis, step):
            yield step, count


def first_page_only(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each request that turns pages, and a step that takes a list from its first page though none reads the rest."""
    lineage = analysis.lineage
    for request in analysis.having("read").where(
        lambda step: step.items.many and step.call and step in analysis.items.lists
    ):
        reads = [(step, read) for step in lineage.users_of(request.name) for read in step.items.reads]
        reads = [
            (step, read) for step, read in reads if any(s.step is request for s in lineage.sources(step.name, read))
        ]
        if reads and all(step.code and read.step and read.scope == "first" for step, read in reads):
            yield request, reads[0][0]


def summed_up_by(analysis: Analysis, listing: Step) -> Step | None:
    """The step that takes all of a list's rows, copies and all, for a write, a model or a reply."""
    flow, results = analysis.flow, analysis.writes | analysis.models | analysis.role("respond")
    takers = (flow.later(listing.name) & analysis.role("code")).where(lambda step: flow.later(step.name) & results)
    next_ones = flow.set_of(edge.target for edge in flow.out[listing.name]).where(collapses)
    naming = (takers | flow.later(listing.name) & results).where(
        lambda step: any((read.step, read.scope) == (listing.name, "all") for read in step.items.reads)
    )
    return (naming or (takers & next_ones).where(lambda step: _sees_the_rest(analysis, step, listing.name))).first


def loops_of_one(analysis: Analysis) -> Iterator[tuple[Step, Step, Step]]:
    """Each list, the limit that keeps only its first item, and the loop straight after that. A queue moves on."""
    flow = analysis.flow
    for loop in analysis.role("loop"):
        feeding = flow.set_of(edge.source for edge in flow.forward(flow.into[loop.name]))
        for limit in feeding & analysis.role("transform"):
            if limit.items.batch and limit.items.batch.most == 1 and (count := _many(analysis, limit)):
                source = analysis.workflow[count.of]
                if not _is_sorted(analysis, count.of, limit) and not writes_back(analysis, source):
                    yield source, limit, loop


def last_round_only(analysis: Analysis) -> Iterator[tuple[Step, str, Step]]:
    """Each loop, a step of its rounds, and a step after it that asks for all of that one's items."""
    flow = analysis.flow
    for loop in analysis.role("loop") if analysis.engine.items == "batch" else ():
        body = analysis.items.bodies[loop.name]
        if analysis.items.counts.given(loop.name).size == "one":
            continue
        for step in (flow.route(loop.name, DONE) - body) & analysis.enabled:
            lists = [read.step for read in step.items.reads if read.scope == "all"]
            of_round = [name for name in lists if name and name in body]
            if of_round and not (step.code and step.code.program.picks_runs):
                yield loop, of_round[0], step
                break


def merged_misses(analysis: Analysis) -> Iterator[tuple[Step, Count]]:
    """The duplicate checks that are given a whole list, and hand on one empty item for all that they do not find."""
    if analysis.engine.items != "batch":
        return
    for step in analysis.having("read").where(lambda step: step.items.always_output and step in _after_lists(analysis)):
        if analysis.effects[step.name].may_be_empty and step.items.reads and (count := _many(analysis, step)):
            if count.of in analysis.items.in_loop & analysis.having("read"):
                continue  # a search in a round finds what belongs to that round's item, mostly one thing
            guard = guards.guards(analysis).get(step.name)
            if guard and guard.exact and guards.finds_no_row_for_new(analysis, guard):
                yield step, count


def _by_position(analysis: Analysis, step: Step, one: Count, other: Count) -> Mismatch | None:
    if {one.size, other.size} == {"one", "many"}:
        return Mismatch("one and many", one.of or other.of) if step.join and not step.join.unpaired else None
    if (one.size, other.size) != ("many", "many"):
        return None
    if one.of != other.of:
        both_fetched = analysis.flow.set_of((one.of, other.of)) <= analysis.having("read")
        return Mismatch("two lists", one.of, other.of) if both_fetched else None
    sifters = analysis.flow.set_of(count.sifted[0] for count in (one, other) if count.sifted)
    return Mismatch("sifted", one.of, sifters.names[-1]) if one.sifted != other.sifted else None


def _crossed_batch(analysis: Analysis, step: Step) -> Mismatch | None:
    """The same where a trigger may bring several items, and both inputs hold them."""
    items, flow = analysis.items, analysis.flow
    sources = flow.set_of(edge.source for edge in flow.forward(flow.into[step.name]))
    holding = sources.where(lambda s: items.brings_batch(s) or (items.may_be_several(s.name) and not collapses(s)))
    triggers = flow.upstream[step.name].where(items.brings_batch)
    is_crossed = len(holding) > 1 and len(triggers) == 1 and not items.list_for(step.name)
    return Mismatch("crossed", triggers.names[0]) if is_crossed else None


def _searched_on_one_side(analysis: Analysis, step: Step) -> Mismatch | None:
    """A search for each of several items finds none for some and many for others, so its results fall out of step."""
    flow, edges = analysis.flow, analysis.flow.forward(analysis.flow.into[step.name])
    if len(edges) != 2 or not (fork := last_fork(flow, *edges)):
        return None
    between = flow.between(fork.name, step.name)
    searches = (between & analysis.items.lists & analysis.having("read")).where(lambda search: search.items.reads)
    if len(searches) != 1 or between & analysis.role("aggregate", "code", "merge", "loop"):
        return None
    source = analysis.items.batch_from(search := searches.names[0])
    is_own = source and analysis.lineage.follows_item(searches[0], flow.after[source.name])
    return Mismatch("searched", source.name, search) if source and is_own else None


def _clashing_answers(analysis: Analysis, step: Step) -> Mismatch | None:
    """Two models' answers under the same fields, of which the first is not read by its step's name either."""
    flow, edges = analysis.flow, analysis.flow.forward(analysis.flow.into[step.name])
    models = analysis.models.having(edge.source for edge in edges)
    if len(models) < 2 or len({edge.input for edge in edges}) < len(edges) or step.items.output.open:
        return None
    first, *_, last = (edge.source for edge in sorted(edges, key=lambda edge: edge.input) if edge.source in models)
    one, other = (shapes(analysis, None).leaving[name] for name in (first, last))
    is_plain = not (one.open or any(inner.fields for inner in one.fields.values()))  # objects are merged
    is_named = any(read.step == first for each in flow.later(step.name) for read in each.items.reads)
    return Mismatch("clash", first, last) if is_plain and one.fields == other.fields and not is_named else None


def mismatch(analysis: Analysis, step: Step) -> Mismatch | None:
    if step.join is None or step.join.how not in ("position", "all"):
        return None
    if clash := _clashing_answers(analysis, step):
        return clash
    for one, other in combinations(analysis.items.counts.at_inputs(step.name), 2):
        if step.join.how == "position" and (found := _by_position(analysis, step, one, other)):
            return found
        if step.join.how == "all" and one.size == "many" and one == other:
            return Mismatch("crossed", one.of)
    return _crossed_batch(analysis, step) if step.join.how == "all" else _searched_on_one_side(analysis, step)


def is_left_for_next_run(analysis: Analysis, found: Mismatch) -> bool:
    """Whether the items that a join drops stay in a queue, since only the one that goes on is marked as done."""
    source = analysis.workflow[found.source]
    return (
        found.how == "one and many"
        and source in analysis.reached_by("schedule")
        and bool(writes_back(analysis, source))
    )


def _sifted_since(analysis: Analysis, step: Step, read: Ref, source: str) -> Step | None:
    """The first test that lets only some of a list through, between an item's own value and the step that reads it."""
    flow, lineage, name = analysis.flow, analysis.lineage, read.step or ""
    of_list = flow.after[source]
    if name not in of_list & flow.dominators[step.name]:
        return None
    if not any(maker in of_list for maker, _ in lineage.roots(step.name, Expr("ref", value=read))):
        return None
    tests = flow.between(name, step.name) & flow.dominators[step.name] & analysis.role("branch", "filter")
    deciding = tests.where(lambda test: step in flow.controls.get(test.name, flow.none))
    return deciding.where(lambda test: lineage.follows_item(test, of_list)).first


class OutOfStep(Struct, frozen=True):
    """A call or a program that takes an earlier step's item by position, after a test has dropped some of the list."""

    step: Step
    named: str
    test: Step
    source: Step  # the step that made the list


def _by_place(step: Step) -> list[Ref]:
    """A step's reads of the item at its own item's position. A program does that with one running number for both."""
    if not step.code:
        return [read for read in step.items.reads if read.by_place and read.path]
    program = step.code.program
    goes_through = program.count == "each" or any(read.step is None and read.scope != "first" for read in program.reads)
    return [Ref(step=name) for name in sorted(program.numbered)] if goes_through else []


def read_out_of_step(analysis: Analysis) -> Iterator[OutOfStep]:
    """A search by a column's value that is tested for its one row is no list."""
    for step in (_after_lists(analysis) & (analysis.acting | analysis.role("code"))) - analysis.flow.helping:
        if not (placed := _by_place(step)) or not (count := _many(analysis, step)):
            continue
        source = analysis.workflow[count.of]
        finds_one = source.operation.matched and (source.items.always_output or source.items.never_empty)
        for read in () if finds_one else placed:
            if test := _sifted_since(analysis, step, read, count.of):
                yield OutOfStep(step, read.step or "", test, source)
                break


def shifted_deletes(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each list of a sheet's rows, and the step that deletes them from the top by the numbers that they had."""
    for step in analysis.writes.where(lambda step: analysis.effects[step.name].kind == "delete"):
        numbers = [read for read in step.items.reads if read.path[-1:] == ("row_number",) and read.scope == "item"]
        if not numbers or step.items.once or not analysis.has(step, "spreadsheet"):
            continue
        for rows in analysis.having("read").of(analysis.lineage.makers(step.name, numbers[0])):
            is_list = analysis.items.counts.made(rows.name).size == "many" and analysis.items.may_be_several(step.name)
            if is_list and not rows.items.reads and not _is_sorted(analysis, rows.name, step):
                yield rows, step


def lists_read_per_item(analysis: Analysis) -> Iterator[tuple[Step, str]]:
    """The steps that fetch one and the same list for each item of another, with the step that made that."""
    listing = analysis.having("read").where(
        lambda step: analysis.effects[step.name].many and step in analysis.items.lists
    )
    for step in listing and listing & _after_lists(analysis):
        count = None if step.operation.lists_once else _many(analysis, step)
        if count and not analysis.lineage.follows_item(step, analysis.flow.after[count.of]):
            yield step, count.of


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
    for table in (analysis.reached_by("schedule") & analysis.having("read")).where(lambda s: s.operation.unfiltered):
        if not (mark := _marking_done(analysis, table)):
            continue
        step = _made_for_each_entry(analysis, table)
        if step and not any(_may_sift(analysis, each) for each in flow.between(table.name, step.name)):
            yield table, step, mark


def _may_sift(analysis: Analysis, step: Step) -> bool:
    return bool(step.routes or step.join or (step.code and step.code.program.drops)) or _may_remember(analysis, step)
