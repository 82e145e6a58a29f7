"""Whether an idempotency key is the same for one item every time, and whether its receiver acts on it."""

from collections.abc import Mapping
from typing import Literal

from msgspec.structs import replace

from kit.facts.items import Items
from kit.facts.lineage import Lineage
from kit.knowledge.providers import KeySupport as ProviderKey
from kit.knowledge.providers import Provider, providers
from kit.model import Effect, Step, Workflow
from kit.model.expr import refs, varies

HOUR = 3600
Grade = Literal[
    "stable",
    "static",  # the same for different items, so all but the first are dropped
    "unstable",  # changes between tries or runs
    "per-run",  # made afresh by an earlier step: survives a retry, but not a redelivery
]
Honour = Literal[
    "yes",
    "assumed",  # the receiver is the owner's own, a payment service, or part of a design
    "doubtful",  # a well-known service that is not known to take keys; its key counts for nothing
    "no",
]
CAVEATS: dict[Honour, str] = {
    "yes": "",
    "assumed": "its key is assumed to be honoured",
    "doubtful": "{system} is not known to use its key",
    "no": "{system} ignores its key",
}


class Keys:
    def __init__(self, workflow: Workflow, effects: Mapping[str, Effect], lineage: Lineage, items: Items) -> None:
        self._workflow, self._effects, self._lineage, self._items = workflow, effects, lineage, items

    def grade(self, step: Step) -> Grade | None:
        """Judge a step's key, following fields back to the steps that set them. None if it has no key."""
        if step.key is None:
            return None
        per_item = from_batch = made_earlier = False
        for name, value in self._lineage.computations(step.name, step.key.value):
            made_earlier |= name != step.name and bool(varies(value))
            for read in refs(value):
                if read.scope == "all" or (read.scope != "item" and not self._first_is_own(step, read.step or name)):
                    from_batch = True
                elif not any(source.value for source in self._lineage.sources(name, read)):
                    per_item |= bool(read.path)
        changing = varies(step.key.value)
        if changing & {"clock", "random"} or (per_item and (changing or from_batch)):
            return "unstable"
        if made_earlier:
            return "per-run"
        return "stable" if per_item else "static"

    def _first_is_own(self, step: Step, source: str) -> bool:
        """Whether the first item at a step, or at one before it, is the one that the step works on."""
        items = self._items
        if step in items.alone:
            return True
        named = self._workflow.by_name.get(source)
        if named is None or items.may_be_several(step.name) or items.counts.given(step.name).size != "one":
            return False
        return named.trigger is not None or named in items.alone

    def provider(self, step: Step) -> Provider | None:
        return providers().get(self._effects[step.name].provider)

    def offered(self, step: Step) -> ProviderKey | None:
        """The key that the step's service is known to take for this very call."""
        provider = self.provider(step)
        return provider.key if provider and provider.honours(path=_path(step)) else None

    def lifetime(self, step: Step) -> float | None:
        """The seconds for which the receiver remembers a step's key, if that is known."""
        offered = self.offered(step)
        hours = offered.hours_for(_path(step)) if offered else None
        return hours and hours * HOUR

    def would_honour(self, step: Step) -> Honour:
        """Whether the receiver would act on a key that was sent in the right way."""
        provider = self.provider(step)
        if provider and (known := provider.honours(path=_path(step))) is not None:
            return "yes" if known else "no"
        if step.key and not step.call:
            return "assumed"  # a connector has a setting for a key only if its service takes one
        family = self._effects[step.name].family
        return "doubtful" if family not in ("", "payments") and not self._workflow.declared else "assumed"

    def honoured(self, step: Step) -> Honour:
        """Whether the receiver acts on the key that the step sends."""
        wanted = self.offered(step)
        if wanted and step.key and step.call and not self._workflow.declared:
            right = step.key.name.lower() in ("", wanted.name.lower()) and not step.key.misplaced
            return "yes" if right else "no"
        return self.would_honour(step)

    def applied(self, step: Step) -> Effect:
        """A step's effect, allowing for its key: a stable one that is honoured makes a write safe to repeat."""
        effect = self._effects[step.name]
        if effect.repeat in (None, "safe") or self.grade(step) != "stable":
            return effect
        honour = self.honoured(step)
        effect = replace(effect, caveat=CAVEATS[honour].format(system=effect.system))
        if honour in ("yes", "assumed"):
            return replace(effect, repeat="safe", keyed=True)
        return replace(effect, repeat="unknown") if honour == "doubtful" else effect


def _path(step: Step) -> str | None:
    return (step.call and step.call.path) or None
