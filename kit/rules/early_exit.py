"""Wiring that ends a run early, as a success."""

from collections.abc import Iterator

from kit.base.words import names, quoted
from kit.facts import exits, misses, routes
from kit.facts.analysis import Analysis
from kit.facts.calls import unattended
from kit.facts.exits import Leak
from kit.facts.loops import miswired
from kit.knowledge.vocabulary import suggests
from kit.model import Severity, Step, StepSet
from kit.rules import evidence
from kit.rules.base import Hit, rule

SMALL_BATCH = 10  # a larger one is seldom dropped whole
WHEN = {
    "route": "an item takes its {label} route",
    "error": "it fails for an item",
    "filter": "it drops an item",
    "code": "its code drops an item",
    "no match": "an item matches none of its routes",
    "empty": "it finds nothing for an item",
}


@rule(
    "empty-lookup-ends-run",
    needs=["read", "code"],
    repair="Make {step} hand on an empty item when it finds nothing, or have it return a count.",
    done_when="With no match at {step}, the run goes on to {miss}.",
)
def empty_lookup(analysis: Analysis) -> Iterator[Hit]:
    """A look-up that finds nothing ends the run before its "not found" route.

    With no match the step hands on no item, so the test after it never runs. The route meant for new or unknown records
    cannot be reached, and the run ends as a success. So too where a join waits for the summaries of two searches: one
    with no match keeps the other's from being used, as does one in a row of reads that a program sums up. And so too
    where a program counts its items for a test, behind a filter or code that may keep none. A program that has its own
    answer for no rows, or that holds other items against the rows, is never asked either. Nor is one that sums up a
    newcomer's empty history for a model, or that is set to always hand on an item in place of the look-up.
    """
    for join in analysis.role("merge"):
        searches = misses.starving_searches(analysis, join)
        if searches.first and (work := (analysis.flow.later(join.name) & analysis.writes).first):
            text = f"When {names(searches.names, 'or', 2)} finds nothing, {quoted(join.name)} waits in vain and "
            text += f"{quoted(work.name)} is not reached, whatever the other found. The run ends as a success."
            path, words = analysis.flow.path(searches.first.name, work.name), {"miss": quoted(work.name)}
            yield Hit(searches.first.name, "warning", text, path, "medium", searches.names, words=words)
    for search, summary in misses.starved_summaries(analysis):
        if work := (analysis.flow.later(summary.name) & analysis.writes).first:
            text = (
                f"When {quoted(search.name)} finds nothing it hands on no item, so {quoted(summary.name)} never sums "
            )
            text += f"up the other reads, and {quoted(work.name)} is not reached. The run ends as a success."
            path, words = analysis.flow.path(search.name, work.name), {"miss": quoted(work.name)}
            yield Hit(search.name, "warning", text, path, "medium", words=words)
    lookups = analysis.having("read") if analysis.role("branch", "filter") else ()
    tested = [(lookup, *miss) for lookup in lookups for miss in misses.unreached_misses(analysis, lookup)]
    in_programs = (
        *misses.uncounted_misses(analysis),
        *misses.unasked_programs(analysis),
        *misses.starved_matches(analysis),
        *misses.starved_gatherers(analysis),
    )
    for step, test, route in (*tested, *in_programs):
        if work := (route & analysis.acting or route & analysis.role("respond", "stop")).first:
            miss, finds = analysis.flow.host(work.name), "finds" if step in analysis.acting else "keeps"
            text = (
                f"When {quoted(step.name)} {finds} nothing it hands on no item, so {quoted(test.name)} never runs "
                f"and {quoted(miss)} is not reached. The run ends as a success."
            )
            yield Hit(step.name, "warning", text, analysis.flow.path(step.name, miss), words={"miss": quoted(miss)})


def _size(loop: Step) -> int:
    return (loop.items.batch and loop.items.batch.size) or 0


def _leak_hit(analysis: Analysis, loop: Step, leak: Leak) -> Hit:
    size, step = _size(loop), leak.step
    likely = size == 1 or (0 < size <= SMALL_BATCH and leak.how != "empty")
    harmful = likely and not exits.is_search(analysis, loop, step)
    builds_own_list = leak.how == "code" and step.code is not None and step.code.program.builds_own_list
    is_rare = leak.how == "error" and step.code is not None
    if unsure := harmful and (builds_own_list or is_rare or analysis.workflow.damaged):
        harmful = False
    when = WHEN[leak.how].format(label=quoted(leak.label))
    if size != 1:
        when += ", and the same for the rest of its batch"
    text = (
        f"At {quoted(step.name)}, when {when}, nothing returns to {quoted(loop.name)}. "
        "The later items are skipped, and the run ends as a success."
    )
    if harmful and leak.how in ("empty", "error"):
        text += evidence.losses(analysis, step, "empty" if leak.how == "empty" else "refused")
    return Hit(
        step.name,
        "warning" if harmful else "note",
        text,
        analysis.flow.path(loop.name, step.name),
        "high" if size == 1 and leak.how not in ("empty", "no match") else "medium",
        variant="empty" if leak.how == "empty" else "",
        words={"loop": quoted(loop.name)},
        open_question=unsure,
    )


@rule(
    "loop-dead-end",
    needs=["loop"],
    repair="Lead every route out of {step} back to {loop}, or sort the items before the loop.",
    empty="Make {step} hand on an empty item when it finds nothing, test for that, and lead both routes to {loop}.",
    unwired="Lead the last step of the loop back to {step}.",
    done_when="With an item in the middle of a batch taking that way, the later items are still handled.",
)
def dead_end(analysis: Analysis) -> Iterator[Hit]:
    """One item can end a loop for all the rest.

    The loop goes on only when a round hands an item back. A route that is not wired back, a filter, an error route or a
    look-up with no match ends it. The remaining items are never handled, what follows the loop never runs, and the run
    is a success. A test that is the same for every item, such as one of today's date, is left alone, as is a
    look-up of what the run has just stored or been pointed to. Code that builds a list of its own, which may be empty,
    is a note that rules out a plain go. So is a program's error route.
    """
    loops = analysis.role("loop").where(lambda loop: exits.may_end_early(analysis, loop))
    loops = loops.where(lambda loop: analysis.items.counts.given(loop.name).size not in ("none", "one"))
    loops = loops.where(lambda loop: loop.name not in miswired(analysis))
    for loop in loops:
        if leak := exits.first_leak(analysis, loop):
            yield _leak_hit(analysis, loop, leak)
    unwired = loops.where(lambda loop: exits.never_returned_to(analysis, loop))
    losing = unwired.where(lambda loop: 0 < _size(loop) <= SMALL_BATCH and not exits.only_runs_once(analysis, loop))
    if first := losing.first or unwired.first:
        text = f"Nothing leads back to {quoted(first.name)}, so only its first batch is handled."
        severity: Severity = "warning" if losing else "note"
        yield Hit(first.name, severity, text, confidence="medium", also=unwired.names, variant="unwired")


def _is_missed(analysis: Analysis, leak: Leak) -> bool:
    """Whether a reply that is left out holds a result or confirms some work, as a bare receipt does not."""
    if leak.how == "code" or (leak.how == "empty" and misses.unreached_misses(analysis, leak.step)):
        return False  # a program may drop an item only in theory, and such a look-up has its own rule
    later = analysis.flow.later(leak.step.name)
    for reply in later & analysis.role("respond"):
        holds_result = reply.items.reads and not any(suggests("handshake", *read.path) for read in reply.items.reads)
        if holds_result or later & analysis.flow.upstream[reply.name] & analysis.writes:
            return True
    return False


def _route_of(analysis: Analysis, leak: Leak) -> StepSet:
    flow, step = analysis.flow, leak.step
    outputs = (output for output, route in enumerate(step.routes) if route.label == leak.label)
    return flow.none.union(flow.route(step.name, output) for output in outputs)


def _needs_only_receipt(analysis: Analysis, leak: Leak) -> bool:
    """Whether a route stores what was sent, and is for another kind of event or beside replies that hold no result."""
    flow, step = analysis.flow, leak.step
    way = _route_of(analysis, leak)
    replies = flow.later(step.name) & analysis.role("respond")
    only_confirms = not any(analysis.lineage.uses(reply.name) - analysis.role("trigger") for reply in replies)
    return (routes.sorts_events(step) or only_confirms) and bool(way & analysis.writes) and not way & analysis.models


def _is_to_be_expected(analysis: Analysis, leak: Leak) -> bool:
    """A caller may well keep to the cases that a branch lists, and to records that exist. No model does."""
    if leak.how == "no match":
        return bool(leak.step.model or analysis.lineage.uses(leak.step.name) & analysis.models)
    is_skip = leak.how == "route" and not _route_of(analysis, leak)
    return leak.how not in ("filter", "empty") and not is_skip and not _needs_only_receipt(analysis, leak)


def _unanswered_hit(analysis: Analysis, trigger: Step, leaks: list[Leak]) -> Hit:
    leak = next((leak for leak in leaks if _is_to_be_expected(analysis, leak)), leaks[0])
    skipped = analysis.flow.later(leak.step.name) & analysis.having("write", "metered", "unknown")
    text = (
        f"At {quoted(leak.step.name)}, when {WHEN[leak.how].format(label=quoted(leak.label))}, no reply is reached. "
        f"The caller of {quoted(trigger.name)} gets an empty success."
    )
    return Hit(
        leak.step.name,
        "warning" if _is_to_be_expected(analysis, leak) else "note",
        text,
        analysis.flow.path(trigger.name, leak.step.name),
        "high" if leak.how in ("route", "error") else "medium",
        [each.step.name for each in leaks],
        "empty" if leak.how == "empty" else "",
        open_question=leak.how in ("empty", "route") and bool(skipped) and trigger in unattended(analysis),
    )


@rule(
    "unanswered-caller",
    needs=["respond"],
    repair="Lead that way out of {step} to a reply that says what happened, with a fitting status.",
    empty="Make {step} hand on an empty item when it finds nothing, test for that, and reply that there is no match.",
    done_when="A request that takes that way at {step} gets an answer that tells it from a success.",
)
def unanswered_caller(analysis: Analysis) -> Iterator[Hit]:
    """A request can end without its reply.

    The webhook answers through a step, and an item can leave the run before it: by a route or an error route that
    leads to no reply, by matching no route, or at a look-up that finds nothing. The caller then gets an empty success
    in place of the result. A bare receipt that is left out is no loss. It is a note if it takes a filter, or a case
    that a branch does not list, unless a model chose that case. So is a look-up with no match or a route with no step,
    which rules out a plain go if work is left out too. So is a route that stores another kind of event, or that stores
    what it got where no reply holds a result. There is one finding for each webhook.
    """
    for trigger in analysis.triggers("webhook") if analysis.engine.strict_replies else ():
        if trigger.trigger and trigger.trigger.reply == "by-step":
            leaks = [leak for leak in exits.unanswered(analysis, trigger) if _is_missed(analysis, leak)]
            if leaks:
                yield _unanswered_hit(analysis, trigger, leaks)
