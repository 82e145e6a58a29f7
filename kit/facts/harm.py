"""How much a write matters, when it is repeated or lost."""

from enum import IntEnum

from kit.facts import calls, claims
from kit.facts.analysis import Analysis, fact
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.effect import WEIGHT, Trait
from kit.model.expr import Ref, refs

SLIGHT = frozenset[Trait](("jotting", "tally"))


class Level(IntEnum):
    MINOR = 1
    SERIOUS = 2
    GRAVE = 3


def is_reply(analysis: Analysis, step: Step) -> bool:
    """Whether a message only answers whoever wrote in, on the chat service that they used."""
    effect = analysis.effects[step.name]
    if effect.family not in ("messaging", "team"):
        return False
    if "replies" in effect.traits or any(suggests("chat_address", *read.path) for read in step.items.reads):
        return True
    return any(analysis.effects[trigger.name].system == effect.system for trigger in analysis.flow.triggers)


def address_reads(message: Step) -> list[Ref]:
    """The reads from which a message's recipient is made."""
    addresses = (value for name, value in message.items.computed.items() if suggests("addressee", name))
    return [read for value in addresses for read in refs(value)]


def asks_sender(analysis: Analysis, approval: Step) -> bool:
    """Whether a question goes back to whoever wrote in. One for a decision must be addressed to their own chat."""
    to_own_chat = any(suggests("chat_address", *read.path) for read in address_reads(approval))
    asks_for_input = approval.wait is not None and approval.wait.asks == "input"
    return is_reply(analysis, approval) and (asks_for_input or to_own_chat)


def is_light(analysis: Analysis, step: Step) -> bool:
    """Whether one stray repeat is easily lived with: a side log, a note, a tally, or a POST that may not write."""
    effect = analysis.effects[step.name]
    may_not_write = effect.undo == "unknown" and step.call and (not step.call.host or effect.basis == "host")
    beside_other_work = analysis.writes.without(step.name) or analysis.role("respond") & analysis.flow.later(step.name)
    side_log = "spreadsheet" in effect.traits and effect.kind == "create" and beside_other_work
    return bool(may_not_write or side_log or effect.traits & SLIGHT)


def is_chat_message(analysis: Analysis, step: Step) -> bool:
    """Whether a step sends a message that costs nothing, and that its reader sees in a running conversation."""
    effect = analysis.effects[step.name]
    is_chat = effect.family in ("messaging", "team") or (effect.thing == "message" and effect.family != "mail")
    return effect.kind in ("send", "notify") and is_chat and "paid_message" not in effect.traits


def _is_worked_out(step: Step) -> bool:
    """Whether a message's text may come from the run."""
    texts = step.items.fields if step.call else step.items.computed
    if texts is None:
        return bool(step.items.reads)
    return any(refs(value) for name, value in texts.items() if suggests("prose", name.rpartition(".")[2]))


def is_courtesy(analysis: Analysis, step: Step) -> bool:
    """Whether a chat message only says fixed words, such as "one moment", before the one that brings the result."""
    if not is_chat_message(analysis, step) or _is_worked_out(step):
        return False
    flow, system = analysis.flow, analysis.effects[step.name].system
    to_come = messages(analysis) & (flow.later(step.name) | flow.alongside[step.name])
    return any(analysis.effects[each.name].system == system and _is_worked_out(each) for each in to_come)


def _is_felt_twice(analysis: Analysis, step: Step) -> bool:
    effect = analysis.effects[step.name]
    if effect.kind == "send":
        return not is_chat_message(analysis, step)
    if effect.kind == "create":
        sets_off_mails = (effect.family, effect.thing) == ("marketing", "event")
        return effect.access or "commitment" in effect.traits or sets_off_mails
    return effect.kind != "notify" and not effect.traits & SLIGHT


def _felt_here(analysis: Analysis) -> StepSet:
    return weighty(analysis).where(lambda step: _is_felt_twice(analysis, step))


def _repeats_felt(analysis: Analysis) -> StepSet:
    return _felt_here(analysis) & duplicating(analysis)


def _no_step(analysis: Analysis) -> StepSet:
    return analysis.flow.none


@fact
def felt_twice(analysis: Analysis) -> StepSet:
    """The writes of which even a rare repeat does harm: money, an order, access, a count, a deletion, a mail, a post.

    Any other leaves a spare record or a second chat message. A design does not say enough to tell.
    """
    if analysis.workflow.declared:
        return weighty(analysis)
    inside = calls.leading_to(analysis, _repeats_felt, _no_step)
    return (_felt_here(analysis) - calls.seen_into(analysis)) | inside


def clears_key(analysis: Analysis, step: Step) -> bool:
    """Whether a deletion only takes a key out of a cache, as a buffer or a flag is cleared."""
    effect = analysis.effects[step.name]
    return (effect.kind, effect.family, effect.thing) == ("delete", "database", "key")


def level(analysis: Analysis, step: Step) -> Level:
    """Money is grave. A notice to the team, a chat reply, a model's memory and a failure record are minor."""
    effect = analysis.effects[step.name]
    if effect.kind == "bill":
        return Level.GRAVE
    minor = (
        effect.kind == "notify"
        or effect.family == "analytics"
        or "passing" in effect.traits
        or ("chat_memory" in effect.traits and step in analysis.flow.helping)
        or (effect.stores and step in analysis.on_failure)
        or is_reply(analysis, step)
        or step in claims.serving(analysis)
    )
    return Level.MINOR if minor else Level.SERIOUS


@fact
def weighty(analysis: Analysis) -> StepSet:
    """The writes that are more than minor."""
    return analysis.writes.where(lambda step: level(analysis, step) > Level.MINOR)


def weight(analysis: Analysis, step: Step) -> int:
    """A number that puts writes in order of harm, and means nothing else. A minor one weighs as a notice does."""
    by_kind = WEIGHT[analysis.effects[step.name].kind]
    return WEIGHT["notify"] if step in analysis.writes and step not in weighty(analysis) else by_kind


@fact
def _by_weight(analysis: Analysis) -> list[tuple[int, StepSet]]:
    """The steps that write or may, heaviest first."""
    groups: dict[int, list[str]] = {}
    for step in analysis.having("write", "unknown"):
        groups.setdefault(weight(analysis, step), []).append(step.name)
    return [(each, analysis.flow.set_of(groups[each])) for each in sorted(groups, reverse=True)]


def worst(analysis: Analysis, steps: StepSet) -> Step | None:
    """The first of the most harmful writes among some steps."""
    if len(writes := steps & analysis.writes) < 2:
        return writes.first
    return next((among.first for _, group in _by_weight(analysis) if (among := writes & group)), None)


def heaviest(analysis: Analysis, writes: StepSet) -> int:
    return next((each for each, group in _by_weight(analysis) if writes & group), 0)


def stakes(analysis: Analysis, steps: StepSet) -> int:
    """The weight of all the writes among some steps."""
    return sum(each * len(steps & group) for each, group in _by_weight(analysis))


@fact
def billing(analysis: Analysis) -> StepSet:
    return analysis.writes.where(lambda step: analysis.effects[step.name].kind == "bill")


@fact
def binding(analysis: Analysis) -> StepSet:
    """The writes that move money, give or take access, or make an order or a booking."""
    effects = analysis.effects
    commits = analysis.writes.where(lambda step: effects[step.name].access or analysis.has(step, "commitment"))
    return billing(analysis) | commits


@fact
def messages(analysis: Analysis) -> StepSet:
    return analysis.writes.where(lambda step: analysis.effects[step.name].kind in ("send", "notify"))


@fact
def duplicating(analysis: Analysis) -> StepSet:
    """The writes that leave a second result when they are made again."""
    return analysis.writes.where(lambda step: analysis.effects[step.name].repeat == "duplicates")


@fact
def business(analysis: Analysis) -> StepSet:
    """The writes that do the workflow's job: the weighty ones, less claims, approval requests and failure handling."""
    return weighty(analysis) - analysis.on_failure - claims.claiming(analysis) - analysis.role("approval", "dedupe")
