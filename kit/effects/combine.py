"""Several effects as one: the statements of a query, the calls in a program, the steps of a sub-workflow."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from kit.model import Effect
from kit.model.effect import WEIGHT, Trait

EFFECTS = ("none", "read", "metered", "unknown", "write")  # each of these runs from mildest to gravest
AND_MORE = ", among other things"
REPEATS = (None, "safe", "unknown", "duplicates")
UNDOS = (None, "reversible", "compensatable", "unknown", "irreversible")

# These make a step matter less, so they hold of several effects only if they hold of each.
LENIENT = frozenset[Trait](
    {
        "jotting",
        "tally",
        "aside",
        "passing",
        "chat_memory",
        "draft",
        "sets_up",
        "reserves",
        "replies",
        "spreadsheet",
        "local_model",
    }
)
# These make it matter more, so one is enough.
GRAVE = frozenset[Trait]({"paid_message", "commitment", "revokes", "cancels"})
# These describe what a step takes or hands on, which need not hold for the caller of its workflow.
OF_ITEMS = frozenset[Trait](
    {"calls_model", "personal", "passes_new", "takes_next", "counts_runs", "verifies", "any_command"}
)


def _traits(worst: Effect, effects: Sequence[Effect]) -> frozenset[Trait]:
    peers = [each for each in effects if each.effect in (worst.effect, "unknown")]
    lenient = LENIENT.intersection(*(each.traits for each in peers))
    return (worst.traits - LENIENT).union(lenient, *(each.traits & GRAVE for each in effects))


def one_of_each(effects: Iterable[Effect]) -> list[Effect]:
    """Without those that differ from an earlier one only in their place or wording, which `gravest` would not pick."""
    kept: dict[Effect, Effect] = {}
    for each in effects:
        kept.setdefault(replace(each, reason="", gist="", system="", provider="", target=""), each)
    return list(kept.values())


def gravest(effects: Sequence[Effect]) -> Effect:
    """The gravest effect, as hard to repeat and to undo as the worst of them. There must be at least one."""
    worst = max(effects, key=lambda e: (EFFECTS.index(e.effect), WEIGHT[e.kind], REPEATS.index(e.repeat)))
    if len(effects) == 1:
        return worst
    worst = replace(worst, traits=_traits(worst, effects))
    if worst.effect != "write":
        return worst
    unread = [replace(e, repeat="unknown", undo="unknown") for e in effects if e.effect == "unknown"]
    writes = [e for e in effects if e.effect == "write"]
    repeat = max((e.repeat for e in writes + unread), key=REPEATS.index)
    undo = max((e.undo for e in writes + unread), key=UNDOS.index)
    counters = dict.fromkeys(e.counter for e in reversed(writes) if e.counter)
    varied = unread or len({(e.kind, e.thing, e.repeat, e.undo) for e in writes}) > 1
    return replace(
        worst,
        repeat=repeat,
        undo=undo,
        reason=worst.reason.removesuffix(AND_MORE) + AND_MORE if varied else worst.reason,
        gist=worst.gist or (worst.reason if varied else ""),
        counter="; ".join(counters) if undo in ("reversible", "compensatable") else "",
        counter_repeat=max((e.counter_repeat for e in writes), key=REPEATS.index),
        keyed=repeat == "safe" and any(e.keyed for e in writes),
        stores=any(e.stores for e in writes),
        claims=any(e.claims for e in writes),
        access=any(e.access for e in writes),
    )
