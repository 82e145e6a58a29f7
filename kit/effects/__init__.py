"""Step to effect, by the tables in data/effects/. docs/effects.md says how each kind of step is judged."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from kit.effects import steps, tables, traits, verbs
from kit.effects.combine import LENIENT
from kit.model import Claim, Effect, Step
from kit.model.flow import Flow

USUAL = {"none": "local", "metered": "paid", "write": "change", "bill": "charge"}  # the rest are profiles' own names


def _usual(step: Step, found: Effect, name: str, basis: str) -> Effect:
    """What is usual for an effect or a kind of write. The step's name only chooses among those of that kind."""
    service = tables.Service(found.system, provider=found.provider)
    hinted = verbs.judge(step.name, "", service, basis, private=True)
    usual = tables.effect("model" if name == "metered" and step.model else USUAL.get(name, name), basis, service)
    return replace(hinted if hinted and hinted.kind == name else usual, target=found.target)


def _reclassified(step: Step, found: Effect, claim: Claim, basis: str) -> Effect:
    """An effect of the class and kind that a person states. With no class, a field of writes implies a write."""
    implied = claim.kind or claim.repeat or claim.undo or claim.counter
    effect = claim.effect or ("write" if implied else found.effect)
    if effect != found.effect:
        return _usual(step, found, (effect == "write" and claim.kind) or effect, basis)
    if effect != "write" or not claim.kind or claim.kind == found.kind:
        return found
    if found.undo == "unknown":
        return replace(_usual(step, found, claim.kind, basis), repeat=found.repeat)
    return replace(found, kind=claim.kind, traits=found.traits - LENIENT)


def _stated(step: Step, found: Effect, claim: Claim, basis: str) -> Effect:
    """An effect with a person's word put over it. What they leave out is kept, or is what is usual for their kind."""
    owner_reason = claim.reason or found.owner_reason
    found = replace(_reclassified(step, found, claim, basis), basis=basis, owner_reason=owner_reason)
    if found.effect != "write":
        return found
    undo = claim.undo or found.undo
    if claim.counter and not claim.undo and undo in ("irreversible", "unknown"):
        undo = "compensatable"
    counter = "" if undo == "irreversible" else claim.counter or found.counter
    return replace(
        found,
        repeat=claim.repeat or found.repeat,
        undo=undo,
        counter=counter,
        counter_repeat=found.counter_repeat if counter == found.counter else "unknown",
        traits=found.traits - {"sets_up"} if claim.repeat == "duplicates" else found.traits,
    )


def _only_acts_on_helper(flow: Flow, step: Step) -> bool:
    return step.app in tables.platform(flow.workflow.platform).through_helpers.split()


def _judged(flow: Flow, step: Step, inside: Sequence[Effect] | None) -> Effect:
    """What the export says. A step that only acts on its helper takes that one's service, or stays inside the run.

    If such a step only reads, so does its helper.
    """
    found = steps.judge(flow.workflow, step, inside)
    if found.effect == "write" and step.name in flow.user and step not in flow.shared_helpers:
        user = flow.workflow[flow.user[step.name]]
        if _only_acts_on_helper(flow, user) and (asked := steps.judge(flow.workflow, user, None)).effect == "read":
            return replace(asked, system=found.system)
    if flow.helpers[step.name] and _only_acts_on_helper(flow, step):
        held = steps.judge(flow.workflow, flow.workflow[flow.helpers[step.name][0].target], None)
        return held if held.effect == "none" else replace(found, system=held.system)
    return found


def _with_settings(step: Step, found: Effect) -> Effect:
    """An effect with what the step's own settings add, whoever classified it."""
    service, items = tables.named(found.system) or steps.NOBODY, step.items
    family, added = "database" if step.sql else service.family, traits.of_step(step, found)
    says_how_many = items.never_empty or items.bare_list or items.many is not None
    if family == found.family and not (added or step.operation.target or says_how_many):
        return found
    return replace(
        found,
        family=family,
        traits=found.traits | added,
        target=found.target or step.operation.target,
        many=found.many if items.many is None else items.many,
        may_be_empty=(found.may_be_empty or items.bare_list) and not items.never_empty,
    )


def classify(flow: Flow, corrections: Mapping[str, Claim], inside: Mapping[str, Sequence[Effect]]) -> dict[str, Effect]:
    """Every step's effect. `inside` holds the live effects of each sub-workflow that was given, by calling step."""
    effects = {}
    for step in flow.workflow.steps:
        found = _judged(flow, step, inside.get(step.name))
        if step.claim:
            found = _stated(step, found, step.claim, "declared")
        if correction := corrections.get(step.name):
            found = _stated(step, found, correction, "owner's answer")
        effects[step.name] = _with_settings(step, found)
    return effects
