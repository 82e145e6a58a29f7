"""Retries: that they exist, that they end, and that what still fails is kept."""

from collections.abc import Iterator

from kit.base.words import quoted
from kit.facts import harm, loops
from kit.facts.analysis import Analysis
from kit.facts.failure import handling
from kit.knowledge.vocabulary import suggests
from kit.model import Edge, Retry, Severity, Step, StepSet
from kit.model.expr import refs, walk
from kit.rules.base import Hit, rule
from kit.rules.idempotency import checklisted, guessed, in_database
from kit.rules.wording import does


def _needs_handling(analysis: Analysis) -> StepSet:
    """A guard, an alert and a database write that is safe as it stands need no retry or dead-letter route."""
    if not (asked := checklisted(analysis)):
        return asked
    settled = asked.where(lambda step: in_database(analysis, step) and analysis.effects[step.name].repeat == "safe")
    alerts = analysis.flow.none if analysis.strict else analysis.on_failure - harm.weighty(analysis)
    return asked - settled - analysis.role("dedupe") - alerts


def _retry(analysis: Analysis, step: Step) -> Retry | None:
    """A step's retry, or that of the step that it works for."""
    return analysis.workflow[analysis.flow.host(step.name)].failure.retry


@rule(
    "missing-retry-policy",
    needs=["checklist"],
    repair="Give {step} a retry with a limit.",
    unsafe="First make {step} safe to repeat, with a key or an upsert. Only then give it a retry with a limit.",
    done_when="One passing failure at {step} no longer fails the run, and leaves one result.",
)
def missing_retry(analysis: Analysis) -> Iterator[Hit]:
    """A write has no retry.

    One passing failure loses the item. This is asked of a declared design, and with `--strict`. A retry on a write that
    is unsafe to repeat causes duplicates, so for those the repair starts with making them safe.
    """
    for step in _needs_handling(analysis):
        if not _retry(analysis, step) and not handling(analysis, step).retried:
            yield Hit(
                step.name,
                "error" if analysis.strict or step.call else "warning",
                f"{does(analysis, step)}, and gives up at its first failure.",
                confidence="low" if guessed(analysis, step) else "high",
                variant="" if analysis.effects[step.name].repeat == "safe" else "unsafe",
            )


@rule(
    "unbounded-retry-policy",
    repair="Give the retry of {step} a largest number of attempts, and say where an item goes after the last.",
    done_when="A lasting failure at {step} ends after a known number of attempts.",
)
def unbounded_policy(analysis: Analysis) -> Iterator[Hit]:
    """A retry has no limit.

    A failure that will never pass, such as a rejected request, is tried for ever and nobody is told.
    """
    usual = not (analysis.workflow.declared or analysis.strict or analysis.engine.visual)
    for step in analysis.retrying:
        if step.failure.retry and step.failure.retry.tries is None:
            text = f"{quoted(step.name)} is retried without limit, so a lasting failure never ends or shows."
            yield Hit(step.name, "note" if usual else "warning", text)


@rule(
    "sync-side-effect-without-dlq",
    needs=["checklist"],
    repair="Send the items that still fail at {step} to a table or queue, with what is needed to replay them.",
    done_when="A forced failure at {step} leaves a stored item that can be replayed.",
)
def no_dead_letters(analysis: Analysis) -> Iterator[Hit]:
    """Nothing keeps the items that fail every retry.

    A dead-letter route is an error route that reaches real storage, whatever it is called and through any transform.
    An alert does not count, because it does not hold the item. This is asked of a declared design, and with `--strict`.
    """
    for step in _needs_handling(analysis):
        sure = analysis.strict or not guessed(analysis, step)
        if sure and _retry(analysis, step) and not handling(analysis, step).stored_in:
            text = f"When {quoted(step.name)} has used up its tries, the item is kept nowhere."
            yield Hit(step.name, "warning", text)


def _leaves_on_failure(cycle: StepSet) -> bool:
    """Whether a loop that polls has a way out besides success."""
    tests = [route.when for step in cycle for route in step.routes if route.when]
    words = [node.value for test in tests for node in walk(test) if node.op == "lit" and isinstance(node.value, str)]
    fields = [read.path[-1] for test in tests for read in refs(test) if read.path]
    return suggests("unfinished", *words, *fields)


def _endless_hit(analysis: Analysis, back: Edge) -> Hit | None:
    flow, cycle = analysis.flow, analysis.flow.around(back)
    calls = (cycle & analysis.acting) - flow.helping
    path = [*flow.path(back.target, back.source), back.target]
    if failing := calls.where(lambda s: s.failure.on_error != "stop" and handling(analysis, s).retried).first:
        costly = failing in analysis.having("metered") or cycle & analysis.writes
        text = (
            f"A failure of {quoted(failing.name)} leads back to it, and nothing counts the attempts. A lasting failure "
            f"repeats {'a call that costs or writes ' if costly else ''}for ever, and the run never turns red."
        )
        tests = cycle & analysis.role("branch", "filter")
        may_be_cured = failing in analysis.having("read") and bool(tests and cycle & analysis.writes)
        has_other_ways_out = len(tests) > 1 or may_be_cured
        severity: Severity = "note" if has_other_ways_out else "warning"
        return Hit(failing.name, severity, text, path, open_question=has_other_ways_out)
    if (poll := calls.first) and cycle & analysis.role("wait"):
        text = f"The run goes back to {quoted(poll.name)} until it gets the answer that it wants, with no limit."
        if _leaves_on_failure(cycle):
            return Hit(poll.name, "note", f"{text} A job that hangs keeps it going for ever.", path, "medium")
        return Hit(poll.name, "warning", f"{text} A job that fails or hangs keeps it going for ever.", path, "medium")
    may_leave = loops.is_retry(analysis, cycle) or any(step.routes or step.code for step in cycle)
    if may_leave and (model := (cycle & analysis.models).first):
        text = f"The run goes back to {quoted(model.name)} until its answer passes, with no limit, and pays each time."
        is_retry = loops.is_retry(analysis, cycle)  # a fresh answer mostly passes, where a failure may last
        return Hit(model.name, "warning" if is_retry else "note", text, path, "medium", open_question=not is_retry)
    if calls and back.kind == "main" and not any(step.routes or step.role == "loop" for step in cycle):
        text = f"{quoted(back.source)} always leads back to {quoted(back.target)}, and no test leads out."
        may_run_dry = any(
            step.code or analysis.effects[step.name].may_be_empty or step.failure.on_error == "route" for step in cycle
        )
        return Hit(back.target, "note" if may_run_dry else "warning", text, path, "medium")
    return None


def _requeued(analysis: Analysis) -> Iterator[Hit]:
    """A stop after a failure is left alone: that failure may pass, and the next delivery get through."""
    refusals = (analysis.role("stop") - analysis.on_failure).where(lambda step: not step.succeeds)
    for queue in analysis.triggers("event").where(lambda step: step.trigger and step.trigger.requeues):
        if stop := (refusals & analysis.flow.after[queue.name]).first:
            text = f"{quoted(stop.name)} fails the run, and {quoted(queue.name)} then puts the message back. It takes "
            text += "the same way again, for ever or until the broker drops it, and is never handled."
            path = analysis.flow.path(queue.name, stop.name)
            yield Hit(stop.name, "warning", text, path, "medium", variant="requeued")


@rule(
    "unbounded-retry-loop",
    needs=["cycle", "stop"],
    requeued="In place of {step}, keep the message in a store and end as a success. Or give the queue a delivery limit "
    "and a dead-letter exchange.",
    repair="Count the rounds, and after a fixed number leave the loop by a route that fails the run or tells someone.",
    done_when="With {step} never succeeding, the run ends after a known number of rounds and someone hears of it.",
)
def unbounded_loop(analysis: Analysis) -> Iterator[Hit]:
    """A loop can go round for ever.

    A route leads back to a call after an error, or until a job reports success, and nothing counts the rounds. A
    lasting failure then repeats the call without end, and the run never turns red. A counter, a deadline, a person in
    the loop or a time limit on the workflow bounds it. Loops over items and pages are left alone. A step that fails the
    run on purpose makes such a loop too, if the trigger then puts the message back in its queue. Where a failure must
    pass several tests to get back, or a read's failure passes a test and a write that may cure it, it is a note that
    rules out a plain go. So is a model that is asked again until its answer passes a test.
    """
    cycles = (edge for edge in loops.endless(analysis) if edge.target not in loops.miswired(analysis))
    yield from filter(None, (_endless_hit(analysis, edge) for edge in cycles))
    yield from _requeued(analysis)
