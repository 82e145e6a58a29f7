"""Wiring that runs a step more often than was meant."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from kit.base.words import names, quoted
from kit.facts import batches, harm, queues, rejoins, reruns
from kit.facts.analysis import Analysis
from kit.facts.items import fetches_named_row, looks_up_by_id
from kit.model import Severity, Step
from kit.rules.base import Hit, rule
from kit.rules.wording import which


def _same_message_hit(analysis: Analysis, step: Step, source: Step) -> Hit | None:
    lists_them = any(read.scope == "all" for read in step.items.reads)
    by_id = looks_up_by_id(source, analysis.effects[source.name])
    sifted = analysis.flow.between(source.name, step.name) & analysis.role("branch", "filter", "merge")
    if by_id and not lists_them and (sifted or not source.operation.returns_all or fetches_named_row(source)):
        return None  # it finds one row
    filling = (sifted | analysis.flow.only[source.name]).where(lambda each: each.items.always_output)
    if any(analysis.flow.later(each.name) & sifted & analysis.role("branch") for each in filling):
        return None  # the message may be for the one empty item
    made = analysis.items.counts.made(source.name).size
    if source.code and (made == "one" or (made != "many" and not lists_them)):
        return None
    text = (
        f"{quoted(step.name)} runs once for each item from {quoted(source.name)}, but nothing in its message "
        "depends on the item. Ten items send the same message ten times."
    )
    return Hit(
        step.name,
        "warning",
        text,
        analysis.flow.path(source.name, step.name),
        "medium" if (by_id or sifted) and not lists_them else "high",
        variant="looped" if step in analysis.items.in_loop else "",
        words={"source": quoted(source.name)},
    )


@rule(
    "send-per-item",
    needs=["write", "metered"],
    repair="Gather the items into one before {step}, so that it runs once.",
    looped="Move {step} out of the loop, and gather the items into one before it.",
    done_when="With five items from {source}, {step} sends one message.",
)
def send_per_item(analysis: Analysis) -> Iterator[Hit]:
    """The same message goes out once for each item.

    A step runs once for every item that it is given. A message whose recipient and text do not depend on the item,
    placed after a step that returns a list, is sent as many times as the list is long. So is a request that writes, and
    holds the whole list, and a model that is asked about the whole list.
    """
    sends = (harm.messages(analysis) & harm.duplicating(analysis) & analysis.role("action")) - analysis.on_failure
    by_list = defaultdict[str, list[Hit]](list)
    sends |= (harm.duplicating(analysis) - analysis.flow.helping).where(batches.sends_whole_list)
    for step in sends:
        source = analysis.items.list_for(step.name)
        if not source or (step.items.once and step not in analysis.items.in_loop):
            continue
        varies = analysis.lineage.follows_item(step, analysis.flow.after[source.name])
        varies = varies or batches.is_made_each_round(analysis, step)
        meant_to = any(flaw.variant == "unevaluated" for flaw in step.flaws)  # which has its own finding
        meant_to = meant_to or batches.goes_to_first(analysis, step)  # likewise
        if not (varies or meant_to) and (hit := _same_message_hit(analysis, step, source)):
            by_list[source.name].append(hit)
    for step, source in batches.asked_about_all_for_each(analysis):
        text = f"{quoted(step.name)} is given a whole list in its prompt, and is still called once for each item from "
        text += f"{quoted(source.name)}. Ten items pay for the same question ten times."
        path = analysis.flow.path(source.name, step.name)
        yield Hit(step.name, "warning", text, path, words={"source": quoted(source.name)})
    for hits in by_list.values():
        yield replace(hits[0], also=[hit.step for hit in hits if hit.step])


@rule(
    "branches-run-step-twice",
    needs=["write", "code"],
    repair="Join the branches into one item before {join}.",
    triggers="Keep only the trigger for changed files, which also reports new ones.",
    done_when="One run reaches {step} once, with the data of both branches.",
)
def runs_twice(analysis: Analysis) -> Iterator[Hit]:
    """Two branches make a write run twice.

    Branches that both run and are wired into the same step do not meet there: the step, and all that follows it, runs
    once for each. A join that only appends has the same result. The two sides of one test are left alone, as are
    branches that bring different items of one kind. Two triggers, for new and for changed files of one folder, both
    report a new file, and count too. So does a program that expects one item from each branch.
    """
    flow = analysis.flow
    for new, changed, step in rejoins.twin_triggers(analysis):
        text = f"A new file or page sets off both {quoted(new.name)} and {quoted(changed.name)}, "
        text += f"so {which(analysis, step)} runs twice for it."
        yield Hit(step.name, "warning", text, flow.path(new.name, step.name), "medium", variant="triggers")
    for program, _ in rejoins.met_in_turn(analysis):
        if program.code and program.code.program.places > 1:
            text = f"{quoted(program.name)} takes an item from each of its branches by their places, "
            text += "but it runs once for each branch, with only that one's items."
            yield Hit(program.name, "warning", text, words={"join": quoted(program.name)})
    for doubled in rejoins.doubled(analysis):
        fork, join, step = doubled.fork.name, doubled.join.name, doubled.write
        sources = dict.fromkeys(edge.source for edge in flow.forward(flow.into[join]))
        feeding = [name for name in sources if name in doubled.arms or name == fork]
        data = "" if doubled.identical else ", with only that branch’s data"
        text = (
            f"{names(feeding)} run for the same item and each feed {quoted(join)}. "
            f"So {which(analysis, step)} runs once for each{data}."
        )
        yield Hit(
            step.name,
            "error" if step in harm.billing(analysis) and doubled.identical else "warning",
            text,
            dict.fromkeys([fork, *feeding, *flow.path(join, step.name)]),
            "high" if doubled.identical else "medium",
            also=[join],
            words={"join": quoted(join)},
        )


@rule(
    "list-read-per-item",
    needs=["read", "write"],
    unread="In {step}, take the address or the id from the current item of {source}.",
    deleted="Have {step} run once.",
    repair="Have {step} run once, or gather the items of {source} into one before it.",
    done_when="With five items from {source}, {step} hands on each of its results once.",
)
def list_per_item(analysis: Analysis) -> Iterator[Hit]:
    """A whole list is read once for each item.

    A step runs once for every item that it is given. One that fetches a list, with nothing in its settings that depends
    on the item, hands on that list as many times over, and all that follows works on the copies. It is a warning if
    they are written, paid for or summed up, or if a further list is read for each. Where a later step reads an item of
    each list, every pair may be meant, and it is a note that rules out a plain go. A deletion that hands on an item for
    each row that it removes repeats the next step in the same way. So does a loop whose rounds never read their item.
    """
    for deletion, step, write in batches.run_for_each_deleted(analysis):
        text = (
            f"{quoted(deletion.name)} hands on an item for each row that it deletes, and {quoted(step.name)} runs for "
        )
        text += f"each. With ten rows, {which(analysis, write)} does its work ten times."
        path, words = analysis.flow.path(deletion.name, write.name), {"source": quoted(deletion.name)}
        yield Hit(step.name, "warning", text, path, variant="deleted", words=words)
    for loop, step in batches.loops_in_vain(analysis):
        text = f"No step in a round of {quoted(loop.name)} reads that round's item. {quoted(step.name)} does the same "
        text += "for each, and the items themselves are never used."
        path, words = analysis.flow.path(loop.name, step.name), {"source": quoted(loop.name)}
        yield Hit(step.name, "warning", text, path, variant="unread", words=words)
    flow, found = analysis.flow, list(batches.lists_read_per_item(analysis))
    multiplied = flow.set_of(step.name for step, _ in found if batches.is_plainly_a_list(analysis, step))
    twice_over = flow.set_of(step.name for step, source in found if source in multiplied).first
    for step, source in found:
        text = (
            f"{quoted(step.name)} runs once for each item from {quoted(source)}, and fetches the same list every time. "
            "With ten items, each of its rows goes on ten times"
        )
        work = batches.fed_one_by_one(analysis, step)
        deletes = (work & analysis.writes).where(lambda write: analysis.effects[write.name].kind == "delete")
        worst = (
            harm.worst(analysis, work & harm.duplicating(analysis) | deletes)
            or (work & analysis.having("metered")).first
        )
        text += f", also to {which(analysis, worst)}." if worst else "."
        is_fixed = source in analysis.having("read") and not analysis.workflow[source].items.reads
        if not worst and (is_fixed or source in analysis.role("loop")):
            worst = batches.summed_up_by(analysis, step)
        if not worst and twice_over and step is not twice_over:
            continue
        if not worst and twice_over:
            worst, text = step, f"{text} The rows of {quoted(source)} are copies already, so the calls multiply."
        also = multiplied.names if step is twice_over else ()
        path, words = flow.path(source, step.name), {"source": quoted(source)}
        pairs_both = any(read.step == source and read.paired for each in work for read in each.items.reads)
        severity: Severity = "warning" if worst and not pairs_both else "note"
        yield Hit(step.name, severity, text, path, also=also, words=words, open_question=bool(worst) and pairs_both)


@rule(
    "repeated-post",
    needs=["schedule", "poll", "event"],
    repair="Before {step}, drop the entries whose id was seen in an earlier run. Or start from a trigger that reports "
    "only the new entries of {source}.",
    late="Hand {step} one item at a time, in a loop that marks each before the next. Or give it an error route.",
    stale="Before {step}, delete the entries that were made from the same file.",
    fixed="Have {source} fire less often, or put a test for something new before {step}.",
    copy="Have {step} add or update each row by an id that comes from {source}.",
    table="Have {source} fetch only the rows that are not yet marked as done.",
    done_when="Two runs in a row, with nothing new at {source}, send each entry once.",
)
def repeated_post(analysis: Analysis) -> Iterator[Hit]:
    """A schedule passes on the same entries run after run.

    It fetches the latest entries of a feed and sends or stores each one. Nothing on the way looks at the time or at
    what earlier runs did, so an entry goes out again for as long as it stays in the feed. Or it reads a whole table and
    marks each row as done, and neither the read nor any test looks at that mark. Or it copies a whole table into
    another, with no mark at all. Or it sends to a whole list before it marks any row, so that one bad row leaves those
    before it sent and unmarked. Or a changed file is added to a vector store again, and its earlier entries stay there.
    Or it sends a fixed text more than four times an hour.
    """
    for source, step in reruns.unremembered(analysis):
        text = (
            f"Each run fetches the current entries of {quoted(source.name)}, and nothing remembers which were handled. "
            f"{which(analysis, step)} runs again for every entry that is still listed."
        )
        path = analysis.flow.path(source.name, step.name)
        yield Hit(step.name, "warning", text, path, "medium", words={"source": quoted(source.name)})
    for table, step in reruns.copied_again(analysis):
        text = f"Each run reads every row of {quoted(table.name)}, and {quoted(step.name)} adds them all again. "
        text += "Nothing marks a row as copied, so the copies pile up."
        path = analysis.flow.path(table.name, step.name)
        yield Hit(step.name, "warning", text, path, "medium", variant="copy", words={"source": quoted(table.name)})
    for source, step in reruns.fixed_messages(analysis):
        text = f"{quoted(source.name)} fires many times an hour, and each time {quoted(step.name)} sends the same text."
        path = analysis.flow.path(source.name, step.name)
        yield Hit(step.name, "warning", text, path, variant="fixed", words={"source": quoted(source.name)})
    for source, step in reruns.stale_copies(analysis):
        text = f"Whenever {quoted(source.name)} reports a change, {quoted(step.name)} adds the whole file again, and "
        text += "nothing removes its earlier entries. Searches then find the old text beside the new."
        path = analysis.flow.path(source.name, step.name)
        yield Hit(step.name, "warning", text, path, variant="stale", words={"source": quoted(source.name)})
    unread = list(reruns.unread_marks(analysis))
    for table, step, mark in unread:
        text = (
            f"Each run reads every row of {quoted(table.name)}, also those that {quoted(mark.name)} marked as done. "
            f"{which(analysis, step)} runs again for each of them."
        )
        path = analysis.flow.path(table.name, step.name)
        yield Hit(step.name, "warning", text, path, variant="table", words={"source": quoted(table.name)})
    for source, step, mark in () if unread else queues.late_marks(analysis):
        text = (
            f"{which(analysis, step)} runs for all the items of {quoted(source.name)} before {quoted(mark.name)} marks "
            "any. If one fails, none is marked, and each later run sends the earlier ones again."
        )
        path = analysis.flow.path(source.name, mark.name)
        yield Hit(step.name, "warning", text, path, "medium", variant="late", words={"source": quoted(source.name)})
