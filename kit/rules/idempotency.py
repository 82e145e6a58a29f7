"""Writes that a retry repeats, and the keys that should stop that."""

from collections.abc import Iterator

from msgspec.structs import replace

from kit.base.words import quoted
from kit.facts import harm
from kit.facts.analysis import Analysis, fact
from kit.facts.calls import unattended
from kit.facts.failure import can_fail_after_writing, handling
from kit.facts.harm import Level
from kit.facts.keys import Grade
from kit.model import Effect, Severity, Step, StepSet
from kit.rules import evidence
from kit.rules.base import Confidence, Hit, rule
from kit.rules.wording import by_harm, does, which

SAFE_TWICE = "A forced failure after {step} has done its work, followed by a retry, leaves one result."
NEW_KEY = "Build the key from the item's business id and the operation alone, as in order-1234:charge."
KEY_DONE = "The same item always sends the same key, and two items never share one."
KEY_REPAIRS = {
    "repair": "Turn the retry off on {step}, and send its failures to a store from which a person can replay them.",
    "keyed": "Send {service} the {key}, built from the item's business id and the operation.",
    "keyed_request": "Call {service} from a step that can send the {key}, built from the item's business id.",
    "doubtful": "Ask {service} whether it acts on the key of {step}, and if so record that in review.yaml. "
    "Until then do not retry {step}: send its failures to a store instead.",
    "upsert": "Make {step} add or update by a unique business id, so that a repeat changes nothing.",
    "ask": "If the service takes an idempotency key, send one built from the item's business id and the operation. "
    "If not, do not retry {step}: send its failures to a store instead.",
}


@fact
def checklisted(analysis: Analysis) -> StepSet:
    """The writes of which the whole checklist is asked: those of a declared design, or all under --strict."""
    if not (analysis.strict or analysis.workflow.declared):
        return analysis.flow.none
    writes = analysis.writes - analysis.role("approval") if analysis.workflow.declared else analysis.writes
    return writes - analysis.on_failure.where(lambda step: analysis.effects[step.name].stores)


def guessed(analysis: Analysis, step: Step) -> bool:
    """Whether only its name says that a step writes."""
    return analysis.effects[step.name].basis == "name"


def in_database(analysis: Analysis, step: Step) -> bool:
    return analysis.effects[step.name].family == "database" and not step.call


def key_repair(analysis: Analysis, step: Step) -> tuple[str, dict[str, str]]:
    """Which way of making a write safe its service really offers: a variant of the repair, and its words."""
    effect, declared = analysis.effects[step.name], analysis.workflow.declared
    if key := analysis.keys.offered(step):
        place = {"body": "field in the body", "query": "query parameter"}.get(key.place, key.place)
        words = {"service": effect.system, "key": f"{key.name} {place}"}
        return "keyed" if step.call or declared else "keyed_request", words
    if effect.stores and effect.kind == "create" and (effect.family == "database" or declared):
        return "upsert", {}
    if step.key and analysis.keys.honoured(step) == "doubtful":
        return "doubtful", {"service": effect.system}
    return "ask" if (step.call and analysis.keys.would_honour(step) != "no") or declared else "", {}


def _unsafe(analysis: Analysis, step: Step) -> bool:
    """Not safe to repeat, and with no key whose quality is another rule's business."""
    return analysis.effects[step.name].repeat != "safe" and analysis.keys.grade(step) in (None, "stable")


def _repeat_severity(analysis: Analysis, step: Step, batch: bool, tries: int | None) -> Severity:
    """One more try for one item can at worst make one spare copy. That is a warning only for money."""
    level, effect = harm.level(analysis, step), analysis.effects[step.name]
    if tries == 2 and not batch and level != Level.GRAVE and effect.kind != "update":
        return "note"
    if level == Level.MINOR:
        return "note"
    return "note" if harm.is_light(analysis, step) and not batch else by_harm(analysis, step)


def _may_only_set(step: Step, effect: Effect) -> bool:
    """Whether the export leaves open that a repeat changes nothing, as with data that is handed to another workflow.

    A step that sends a key shows that its author fears a repeat.
    """
    handed_on = (effect.undo, effect.thing) == ("unknown", "workflow")
    return not step.key and ("vague" in effect.traits or effect.repeat == "unknown" or handed_on)


def _resends_batch(analysis: Analysis, step: Step) -> bool:
    """Whether a step's retry sends every item of a list again. The same message for each has its own rule."""
    if not step.failure.retry or step.items.once or analysis.engine.retries != "step":
        return False
    if (source := analysis.items.list_for(step.name)) is None or step in analysis.items.in_loop:
        return False
    is_sure = analysis.items.counts.given(step.name).size == "many"
    if not is_sure and source.role != "split" and source.items.reads:
        return False
    return step not in harm.messages(analysis) or analysis.lineage.follows_item(step, analysis.flow.after[source.name])


def _seldom_harms(analysis: Analysis, host: Step, step: Step) -> bool:
    """Whether a retry of one item may change nothing, or needs a lost reply to leave so much as a spare copy."""
    only_after_lost_reply = host is step and not step.child and not step.key and step.failure.retry is not None
    at_stake = harm.felt_twice(analysis)
    if not analysis.workflow.declared:
        at_stake -= harm.messages(analysis)
    is_spare = only_after_lost_reply and step not in at_stake
    return is_spare or _may_only_set(step, analysis.effects[step.name])


def _retry_hit(analysis: Analysis, host: Step, step: Step, also: StepSet) -> Hit:
    effect, batch = analysis.effects[step.name], _resends_batch(analysis, host)
    tries = host.failure.retry.tries if host.failure.retry else None
    severity = _repeat_severity(analysis, step, batch, tries)
    is_spare_copy = effect.kind == "create" and (
        effect.thing == "file" or bool(effect.traits & {"spreadsheet", "draft"})
    )
    is_spare_copy = is_spare_copy or (host is not step and step not in harm.felt_twice(analysis))
    is_slight = is_spare_copy or (not batch and _seldom_harms(analysis, host, step)) or analysis.has(step, "tally")
    if unsure := severity == "warning" and is_slight and step in unattended(analysis):
        severity = "note"
    tried = f"is tried up to {tries} times" if tries else "is tried again"
    if host is step:
        seen = evidence.repeats(analysis, step, batch) if severity != "note" else ""
        text = f"{does(analysis, step)}, and {tried}. "
        text += seen or "If the call went through but its reply was lost, the next try does it again."
        variant, words = key_repair(analysis, step)
    else:
        text = f"{quoted(host.name)} {tried}. If it fails after using {which(analysis, step)}, it can use it again."
        variant, words = "agent", {"agent": quoted(host.name)}
    confidence: Confidence = "high" if effect.repeat == "duplicates" and effect.basis != "method" else "medium"
    return Hit(step.name, severity, text, (), confidence, also.names, variant, words, open_question=unsure)


@fact
def _retrying(analysis: Analysis) -> StepSet:
    """The steps that write, themselves or by a tool, and that their own retry or an error route runs again."""

    def runs_again(step: Step) -> bool:
        if (child := analysis.children.get(step.name)) and not can_fail_after_writing(child):
            return False
        if step.failure.retry and not step.failure.retry.built_in:
            return True
        return step.failure.on_error != "stop" and handling(analysis, step).retried

    candidates = (analysis.retrying | analysis.carrying_on).where(runs_again)
    return candidates and candidates.having(analysis.flow.host(step.name) for step in analysis.writes)


def _retried(analysis: Analysis, databases: bool) -> Iterator[Hit]:
    """The unsafe writes that are sent again: those to a database, or all the others."""
    for host in _retrying(analysis):
        if (host in analysis.writes and in_database(analysis, host)) != databases:
            continue
        writes = analysis.flow.unit[host.name] & analysis.writes
        unsafe = writes.where(lambda step: _unsafe(analysis, step) and not guessed(analysis, step))
        if step := harm.worst(analysis, unsafe):
            yield _retry_hit(analysis, host, step, unsafe)


def _retried_by_platform(analysis: Analysis) -> Iterator[Hit]:
    """The platform's own retry is one cause, however many writes it repeats."""
    retrying = analysis.writes & analysis.retrying
    retried = retrying.where(lambda s: s.failure.retry and s.failure.retry.built_in and _unsafe(analysis, s))
    if not analysis.strict and (step := harm.worst(analysis, retried)):
        text = (
            f"{does(analysis, step)}, and the platform tries it again by itself after a failure. "
            "If the call went through but its reply was lost, it happens twice."
        )
        severity: Severity = "warning" if step in harm.weighty(analysis) else "note"
        yield Hit(step.name, severity, text, confidence="medium", also=retried.names, variant="built_in")


def _unkeyed(analysis: Analysis, step: Step, severity: Severity) -> Hit:
    variant, words = key_repair(analysis, step)
    text = f"{does(analysis, step)}, and nothing makes a second attempt harmless."
    confidence: Confidence = "low" if guessed(analysis, step) else "high"
    return Hit(step.name, severity, text, confidence=confidence, variant=variant, words=words)


@rule(
    "missing-idempotency-key",
    needs=["write"],
    done_when=SAFE_TWICE,
    agent="Turn the retry off on {agent}, or make each of its tools safe to repeat.",
    built_in="Make {step} safe to repeat, with a key or an upsert, or turn the platform's own retry off for it.",
    **KEY_REPAIRS,
)
def missing_key(analysis: Analysis) -> Iterator[Hit]:
    """A retry repeats a write.

    A call can succeed and still look failed, as when its reply is lost. The next try then charges, sends or creates
    again. Where a retry reruns a whole batch, one bad item repeats all the good ones. By default this is reported for
    writes that are retried. In a declared design, and with `--strict`, every write that is unsafe to repeat needs a
    key. A key in a header that the provider ignores does not count. Where it takes a lost reply to leave a spare record
    or a second message, this is a note that rules out a plain go. So is a repeat that may change nothing, and a spare
    copy of a file, a draft or a spreadsheet's row.
    """
    if not (analysis.retrying or analysis.carrying_on or checklisted(analysis)):
        return
    asked = checklisted(analysis).where(
        lambda step: _unsafe(analysis, step) and not in_database(analysis, step) and not guessed(analysis, step)
    )
    demanded = asked.where(lambda step: analysis.strict or step.call or step in harm.weighty(analysis))
    yield from _retried_by_platform(analysis)
    for hit in _retried(analysis, databases=False):
        yield replace(hit, severity="error", open_question=False) if hit.step and hit.step in demanded else hit
    for step in asked:
        yield _unkeyed(analysis, step, "error" if step in demanded else "note")


@rule("missing-idempotency-key-strict", needs=["checklist"], done_when=SAFE_TWICE, **KEY_REPAIRS)
def missing_key_by_name(analysis: Analysis) -> Iterator[Hit]:
    """A step that looks like a write has no key.

    Only the step's name suggests that it writes, so this is reported with `--strict` alone.
    """
    for step in checklisted(analysis) if analysis.strict else ():
        if guessed(analysis, step) and step.key is None:
            yield _unkeyed(analysis, step, "warning")


@rule(
    "non-idempotent-db-write",
    needs=["write"],
    repair="Give the table a unique business key, and make {step} an upsert that sets fixed values on it.",
    done_when="Running {step} twice for one item leaves the same rows as running it once.",
)
def database_write(analysis: Analysis) -> Iterator[Hit]:
    """A database write is not safe to repeat.

    A plain insert adds a second row, and an increment counts twice. A database takes no idempotency key, so the
    statement itself must be safe. By default this is reported for writes that are retried; in a declared design, and
    with `--strict`, for all. One spare row after a lost reply is a note that rules out a plain go.
    """
    for hit in _retried(analysis, databases=True):
        severity = "warning" if analysis.strict or analysis.workflow.declared else hit.severity
        yield replace(hit, severity=severity, confidence="medium", variant="")
    for step in checklisted(analysis):
        if in_database(analysis, step) and analysis.effects[step.name].repeat != "safe":
            yield Hit(step.name, "warning", f"{does(analysis, step)}, and a second attempt would do so again.")


def _keyed(analysis: Analysis, grade: Grade) -> StepSet:
    relying_on_keys = analysis.having("write", "unknown") | analysis.role("dedupe")
    return relying_on_keys.where(lambda step: analysis.keys.grade(step) == grade)


@rule("static-idempotency-key", needs=["key"], repair=NEW_KEY, done_when=KEY_DONE)
def static_key(analysis: Analysis) -> Iterator[Hit]:
    """A key does not identify the item.

    The key is a constant, the run's id, or a value taken once for a whole batch. The receiver takes different items
    for repeats of the first, and drops them while reporting success.
    """
    for step in _keyed(analysis, "static"):
        text = (
            f"The key of {quoted(step.name)} does not read the current item. Different items share it, "
            "so only the first takes effect and the rest are lost without an error."
        )
        yield Hit(step.name, "error", text)


@rule("unstable-idempotency-key", needs=["key"], repair=NEW_KEY, done_when=KEY_DONE)
def unstable_key(analysis: Analysis) -> Iterator[Hit]:
    """A key changes between attempts.

    The key holds the time, a random value, the run's id or a value from elsewhere in the batch, so the receiver takes
    a repeat for a new request. Fields are followed back to the step that set them: a random value stored by an earlier
    step survives a retry, but not a second delivery.
    """
    for step in _keyed(analysis, "unstable"):
        text = f"The key of {quoted(step.name)} can differ for the same item, so a repeat is taken as a new request."
        yield Hit(step.name, "error", text)
    for step in _keyed(analysis, "per-run"):
        text = (
            f"The key of {quoted(step.name)} is made afresh in each run. "
            "It survives a retry, but the same item in a new run acts again."
        )
        yield Hit(step.name, "error" if step in harm.billing(analysis) else "warning", text)
