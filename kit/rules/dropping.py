"""Wiring that loses items, or gives one item another's values."""

from collections import defaultdict
from collections.abc import Iterator

from kit.base.words import quoted
from kit.facts import batches, harm, pairings, routes
from kit.facts.analysis import Analysis
from kit.model import Severity, Step
from kit.rules.base import Hit, rule

MISMATCHES = {
    "sifted": "{step} pairs the items of {source} by position, but {other} has left out or moved some on one input "
    "only. From the first such item on, each gets another's values.",
    "searched": "{step} pairs the items of {source} by position with what {other} finds for them. Once that finds none "
    "or several for an item, the later ones get another's values.",
    "two lists": "{step} pairs the rows of {source} and {other} by position. Nothing keeps the two lists in the same "
    "order, so rows get another's values, and the end of the longer list is lost.",
    "one and many": "{step} pairs the items of {source} with a single item by position, so only the first goes on.",
    "clash": "{step} puts the answers of {source} and {other} into one item, under one field, so the first is lost.",
    "crossed": "Both inputs of {step} hold the items of {source}, and it pairs each with every other. Ten items become "
    "a hundred, most with another's values.",
}


def _severity(analysis: Analysis, step: Step) -> Severity:
    return "warning" if analysis.flow.after[step.name] & analysis.having("write", "unknown") else "note"


def _means_each(analysis: Analysis, source: Step, step: Step) -> bool:
    """Whether a step is plainly meant for each item. One that only ever reads a search's first row expects no other."""
    if step.code or source.role != "action":
        return batches.is_plainly_a_list(analysis, source)
    if batches.goes_to_first(analysis, step) and batches.is_plainly_a_list(analysis, source):
        return True
    own = (read for read in step.items.reads if read.scope == "item")
    return any(source in analysis.lineage.behind_read(step.name, read) for read in own)


def _first_only_hit(analysis: Analysis, source: Step, steps: list[Step]) -> Hit:
    step = next((step for step in steps if _means_each(analysis, source, step)), steps[0])
    name, later = quoted(source.name), analysis.flow.after[step.name]
    runs_once = step.items.once or (step.code and step.code.program.count != "each")
    is_folder = analysis.effects[source.name].thing == "file"
    if runs_once:
        text = f"{quoted(step.name)} is given all the items of {name} at once, and reads only the first. "
        text += "The rest are lost."
    else:
        text = f"{quoted(step.name)} runs for each item of {name}, but takes some values from the first. "
        text += "Every item gets the first one's."
    severity = _severity(analysis, step) if _means_each(analysis, source, step) else "note"
    may_be_one = severity == "warning" and batches.is_sorted_by_kind(analysis, source, step)
    return Hit(
        step.name,
        "note" if may_be_one else severity,
        text,
        analysis.flow.path(source.name, step.name),
        "medium",
        also=[each.name for each in steps],
        variant="once" if step.items.once else "code" if step.code else "",
        words={"source": name},
        open_question=may_be_one or (is_folder and not runs_once and bool(later & harm.duplicating(analysis))),
    )


@rule(
    "first-item-only",
    repair="In {step}, read the current item of {source} in place of the first.",
    code="Have {step} run once for each item, or go through all its items.",
    once="Have {step} run for every item.",
    reply="Set {step} to answer with all the entries.",
    limit="Take {step} out, or raise it.",
    round="In {step}, read the items that {source} hands on when it is done, and have each round return its result.",
    lookup="Hand {step} one item at a time, in a loop.",
    done_when="With three different items from {source}, each is handled with its own values.",
)
def first_item_only(analysis: Analysis) -> Iterator[Hit]:
    """Only the first of many items is used.

    A program that runs once for a whole list reads its first item and drops the rest, or a step that runs for each item
    takes a value from the first. A look-up that is set to hand on an empty item gives just one for all that it did not
    find. A step that is set to run once loses the rest of what a poll found, and so does a limit of one before a loop.
    A message that waits for an answer is sent for the first item alone. n8n's Execute Command runs once unless it is
    told otherwise. A request's pages are a list too, and a webhook answers with the first row by default. The first of
    a sorted list is left alone, unless code reads it as the current item. After a loop, all the items of a step inside
    it are only those of the last round. It is a note that rules out a plain go if the first file of a search is added
    again for each other one, or if a program's own list is first dealt out by kind. There is one finding for each list.
    """
    by_list = defaultdict[str, list[Step]](list)
    for step, count in batches.first_only(analysis):
        since = analysis.flow.after[count.of]
        same_message = step in harm.messages(analysis) and not analysis.lineage.follows_item(step, since)
        same_message = same_message and not batches.goes_to_first(analysis, step)
        if not same_message and not routes.is_never_reached(analysis, step):  # each has its own rule
            by_list[count.of].append(step)
    for name, steps in by_list.items():
        yield _first_only_hit(analysis, analysis.workflow[name], steps)
    for step, count in batches.asking_about_first(analysis):
        text = f"{quoted(step.name)} asks about the first item from {quoted(count.of)}, and hands on only the answer. "
        text += "When several come at once, the others are dropped."
        path, words = analysis.flow.path(count.of, step.name), {"source": quoted(count.of)}
        yield Hit(step.name, "warning", text, path, variant="lookup", words=words)
    for request, step in batches.first_page_only(analysis):
        yield _first_only_hit(analysis, request, [step])
    for webhook, rows in batches.first_row_replies(analysis):
        text = f"{quoted(webhook.name)} answers with one item, so its caller gets only the first row of "
        text += f"{quoted(rows.name)}."
        path, words = analysis.flow.path(webhook.name, rows.name), {"source": quoted(rows.name)}
        yield Hit(webhook.name, "warning", text, path, variant="reply", words=words)
    for source, limit, loop in batches.loops_of_one(analysis):
        text = (
            f"{quoted(limit.name)} keeps one item of {quoted(source.name)}, so {quoted(loop.name)} never gets the rest."
        )
        path, words = analysis.flow.path(source.name, loop.name), {"source": quoted(source.name)}
        yield Hit(limit.name, _severity(analysis, loop), text, path, variant="limit", words=words)
    for loop, named, step in batches.last_round_only(analysis):
        text = f"{quoted(step.name)} asks for all the items of {quoted(named)}, which runs once in each round of "
        text += f"{quoted(loop.name)}. It gets only those of the last round."
        path, words = analysis.flow.path(loop.name, step.name), {"source": quoted(loop.name)}
        takers = analysis.flow.after[step.name] & (analysis.acting | analysis.role("respond"))
        is_used = takers or analysis.triggers("call")
        yield Hit(step.name, "warning" if is_used else "note", text, path, variant="round", words=words)
    for step, count in batches.merged_misses(analysis):
        text = (
            f"{quoted(step.name)} looks up all the items of {quoted(count.of)} at once. It hands on one empty item if "
            "none is found, and nothing for the new ones if any is found, so new items are lost."
        )
        path = analysis.flow.path(count.of, step.name)
        yield Hit(step.name, "warning", text, path, variant="lookup", words={"source": quoted(count.of)})


def _out_of_step_hit(analysis: Analysis, found: list[pairings.OutOfStep]) -> Hit:
    first = found[0]
    step, named = first.step, quoted(first.named)
    text = f"{quoted(step.name)} reads the item of {named} at its own item's position, but {quoted(first.test.name)} "
    text += "has left some out since. In a mixed batch it gets another item's values."
    is_table = analysis.effects[first.source.name].family == "database"
    is_list = is_table or batches.is_plainly_a_list(analysis, first.source)
    severity = _severity(analysis, step) if is_list else "note"
    path, also = analysis.flow.path(first.named, step.name), [each.step.name for each in found]
    return Hit(step.name, severity, text, path, "medium", also, "by_place", {"source": named})


@rule(
    "mismatched-join",
    needs=["merge", "branch", "filter", "write"],
    shifted="Sort the rows by their number before {step}, highest first.",
    by_place="In {step}, read the item of {source} that the current one comes from, and not the one at its position.",
    repair="Have {step} match the items by a field that both inputs hold, such as an id.",
    clash="Give each answer a field of its own before {step}.",
    single="Have {step} give the single item to every item of {source}.",
    done_when="With three items from {source}, each leaves {step} once, with its own values.",
)
def mismatched_join(analysis: Analysis) -> Iterator[Hit]:
    """An item is paired with another's values.

    Pairing by position works only while both inputs hold the same items, of a list or a poll, in the same order. It
    goes wrong once one side is filtered or sorted, or holds a search's results, another list or a single item. Pairing
    each with each goes wrong if both sides hold the same list. A step that reads an earlier one by position, as
    `$node[…]` or a program's running number does, goes wrong in the same way after a test has dropped some items. So
    does deleting a sheet's rows from the top by their numbers. Of two models' answers that are joined under one field,
    only the last is kept.
    """
    for rows, step in pairings.shifted_deletes(analysis):
        text = f"{quoted(step.name)} deletes the rows of {quoted(rows.name)} by their numbers. Each deletion moves "
        text += "the later rows up, so from the second on it deletes other rows."
        path, words = analysis.flow.path(rows.name, step.name), {"source": quoted(rows.name)}
        yield Hit(step.name, "warning", text, path, variant="shifted", words=words)
    if out_of_step := list(pairings.read_out_of_step(analysis)):
        yield _out_of_step_hit(analysis, out_of_step)
    for step in analysis.role("merge"):
        if found := pairings.mismatch(analysis, step):
            words = {"step": quoted(step.name), "source": quoted(found.source), "other": quoted(found.other)}
            source = analysis.workflow[found.source]
            sure = found.how in ("sifted", "clash") or batches.is_plainly_a_list(analysis, source)
            sure = sure and not pairings.is_left_for_next_run(analysis, found)
            yield Hit(
                step.name,
                _severity(analysis, step) if sure else "note",
                MISMATCHES[found.how].format_map(words),
                analysis.flow.path(found.source, step.name),
                "medium",
                variant={"one and many": "single", "clash": "clash"}.get(found.how, ""),
                words=words,
            )
