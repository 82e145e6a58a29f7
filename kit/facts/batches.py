"""Steps that take a list for one item, or one item for a list."""

from collections.abc import Iterator

from msgspec.structs import replace

from kit.facts import guards, harm
from kit.facts.analysis import Analysis, fact
from kit.facts.counts import Count
from kit.facts.items import collapses
from kit.facts.responses import last_steps_of
from kit.facts.routes import fixed_texts
from kit.facts.stores import writes_back
from kit.knowledge.vocabulary import suggests
from kit.model import DONE, Step, StepSet
from kit.model.expr import Ref


@fact
def _polls(analysis: Analysis) -> StepSet:
    """The triggers that hand on all that they find at once."""
    return analysis.triggers("poll") | analysis.triggers("event").where(analysis.items.brings_batch)


@fact
def after_lists(analysis: Analysis) -> StepSet:
    """The steps for which a count can be many."""
    makers = analysis.items.lists | analysis.role("call") | analysis.triggers("call") | _polls(analysis)
    return makers and analysis.flow.none.union(analysis.flow.later(step.name) for step in makers) & analysis.enabled


def list_given(analysis: Analysis, step: Step) -> Count | None:
    """The list over which a step surely runs."""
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
    is_fed = source in _polls(analysis) or analysis.has(source, "feed")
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
        return given if given.size == "many" and step.items.once_unasked else list_given(analysis, step)
    if named := _named_list(analysis, step):
        return named
    maker = analysis.items.batch_from(step.name)
    loops = maker and analysis.flow.between(maker.name, step.name) & analysis.role("loop")
    if maker is None or (loops and (step in analysis.items.in_loop or not maker.trigger)):
        return None
    of_round = maker in analysis.items.in_loop and any(read.scope == "all" and read.step for read in maker.items.reads)
    maps = maker.code and maker.code.program.count == "many" and not (step.items.once or of_round)
    feeds_write = analysis.flow.after[step.name] & analysis.having("write", "unknown")
    return Count("many", maker.name) if feeds_write and (maps or maker in _polls(analysis)) else None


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
    step, is_polled = analysis.workflow[name], source in _polls(analysis)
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


def is_sorted(analysis: Analysis, source: str, step: Step) -> bool:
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
    tests = analysis.flow.deciding(source.name, step.name) & analysis.role("branch")
    dealing = tests.where(lambda test: sum(bool(fixed_texts(route.when)) for route in test.routes) > 1)
    return source.code is not None and bool(dealing)


def first_only(analysis: Analysis) -> Iterator[tuple[Step, Count]]:
    """The steps that are given a whole list, and use the values of its first item in place of each item's own."""
    if analysis.engine.items != "batch" or not (steps := after_lists(analysis)):
        return
    for step in steps - analysis.flow.helping - analysis.on_failure:
        if not (step.items.reads and (firsts := _firsts(step))):
            continue
        if not (count := _at_times_many(analysis, step)):
            continue
        may_want_first = is_sorted(analysis, count.of, step) or _leads_with_one(analysis, count.of)
        if _sees_the_rest(analysis, step, count.of) or (may_want_first and not _takes_current(step)):
            continue
        if any(_differs_by_item(analysis, step, read, count.of) for read in firsts) and not _only_gates(analysis, step):
            yield step, count


def asking_about_first(analysis: Analysis) -> Iterator[tuple[Step, Count]]:
    """The approvals that are given a whole list, and word their one request for its first item."""
    if analysis.engine.approval_asks != "first-item":
        return
    for step in (analysis.role("approval") & after_lists(analysis)) - analysis.flow.helping:
        count = _at_times_many(analysis, step)
        if count and analysis.lineage.follows_item(step, analysis.flow.after[count.of]):
            later = (read for each in analysis.flow.after[step.name] for read in each.items.reads)
            if not any(read.scope == "all" for read in later):
                yield step, count


def goes_to_first(analysis: Analysis, message: Step) -> bool:
    """Whether a mail that is sent for each item of a list takes its recipient from the first."""
    if message not in harm.messages(analysis) or not (count := list_given(analysis, message)):
        return False
    firsts = (read for read in harm.address_reads(message) if read.scope == "first" and read.step in (None, count.of))
    is_mail = analysis.effects[message.name].family == "mail"  # the rows of a chat's listing mostly share their chat
    return is_mail and any(_differs_by_item(analysis, message, read, count.of) for read in firsts)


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


def first_row_replies(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each webhook that answers with one item, and a look-up of a whole list that its runs end with."""
    for webhook in analysis.triggers("webhook").where(lambda step: step.trigger and step.trigger.first_only):
        for end in last_steps_of(analysis, webhook) - analysis.having("write", "unknown"):
            count = analysis.items.counts.made(end.name)
            if count.size == "many" and count.of in analysis.having("read"):
                rows = analysis.workflow[count.of]
                is_result = rows is end or rows in analysis.lineage.given(end.name)
                if is_result and is_plainly_a_list(analysis, rows):
                    yield webhook, rows


def is_made_each_round(analysis: Analysis, step: Step) -> bool:
    """Whether a step in a loop reads another of the same round, whose first item is a new one each time."""
    in_loop = analysis.items.in_loop
    of_round = in_loop | analysis.role("loop")
    return step in in_loop and any(read.scope == "first" and (read.step or "") in of_round for read in step.items.reads)


def sends_whole_list(step: Step) -> bool:
    """Whether a request holds all of its input, and nothing else of the run."""
    reads = step.items.reads
    return bool(step.call and reads) and all((read.step, read.scope) == (None, "all") for read in reads)


def _list_in_prompt(analysis: Analysis, step: Step) -> Count | None:
    """The search over whose rows a step runs, if it also asks for them all, and so shows them to be several."""
    maker = None if step.items.once else analysis.items.list_for(step.name)
    feeders = analysis.items.lists & analysis.lineage.given(step.name) if maker else analysis.flow.none
    listed = (read.step for read in step.items.reads if read.scope == "all" and read.step and read.step in feeders)
    return next((Count("many", name) for name in listed), None)


def asked_about_all_for_each(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each model step whose prompt holds a whole list and nothing of its own item, and the list that it runs over."""
    for step in (analysis.models - analysis.flow.helping) & after_lists(analysis) if analysis.models else ():
        takes_all = any(read.scope == "all" for read in step.items.reads) and step not in analysis.items.in_loop
        if step.code or not takes_all:
            continue
        count = list_given(analysis, step) or _list_in_prompt(analysis, step)
        if count and not analysis.lineage.follows_item(step, analysis.flow.after[count.of]):
            yield step, analysis.workflow[count.of]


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
            if limit.items.batch and limit.items.batch.most == 1 and (count := list_given(analysis, limit)):
                source = analysis.workflow[count.of]
                if not is_sorted(analysis, count.of, limit) and not writes_back(analysis, source):
                    yield source, limit, loop


def loops_in_vain(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each loop over a list, and its first call, where no step of a round looks at the round's item."""
    flow = analysis.flow
    for loop in analysis.role("loop") & analysis.enabled:
        body = analysis.items.bodies[loop.name].without(loop.name) & analysis.enabled
        if not (call := (body & analysis.acting).first) or not (count := list_given(analysis, loop)):
            continue
        listed = flow.after[count.of] - body | analysis.lineage.given(loop.name)
        names_list = any(read.step in listed for step in body for read in step.items.reads if read.step)
        may_take_item = call.child or call.join or (call in analysis.writes and not call.items.fields)
        if not (names_list or may_take_item or any(analysis.lineage.uses(step.name) & listed for step in body)):
            yield loop, call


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
    for step in analysis.having("read").where(lambda step: step.items.always_output and step in after_lists(analysis)):
        if analysis.effects[step.name].may_be_empty and step.items.reads and (count := list_given(analysis, step)):
            if count.of in analysis.items.in_loop & analysis.having("read"):
                continue  # a search in a round finds what belongs to that round's item, mostly one thing
            guard = guards.guards(analysis).get(step.name)
            if guard and guard.exact and guards.finds_no_row_for_new(analysis, guard):
                yield step, count


def lists_read_per_item(analysis: Analysis) -> Iterator[tuple[Step, str]]:
    """The steps that fetch one and the same list for each item of another, with the step that made that."""
    listing = analysis.having("read").where(
        lambda step: analysis.effects[step.name].many and step in analysis.items.lists
    )
    for step in listing and listing & after_lists(analysis):
        count = None if step.operation.lists_once else list_given(analysis, step)
        if count and not analysis.lineage.follows_item(step, analysis.flow.after[count.of]):
            yield step, count.of


def run_for_each_deleted(analysis: Analysis) -> Iterator[tuple[Step, Step, Step]]:
    """Each deletion that hands on its rows, the next step if that makes no use of them, and a write that it repeats."""
    flow = analysis.flow
    for deletion in analysis.writes.where(lambda step: step.operation.hands_on_deleted):
        for step in flow.set_of(edge.target for edge in flow.outputs(deletion.name)) & analysis.acting:
            ignores_rows = step.items.reads and not step.items.once and deletion not in analysis.lineage.uses(step.name)
            if ignores_rows and (write := harm.worst(analysis, flow.after[step.name] & harm.duplicating(analysis))):
                yield deletion, step, write
