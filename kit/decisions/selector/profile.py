"""What a workflow asks of a platform: read from its export, completed by its owner, and otherwise assumed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from msgspec import Struct, structs

from kit.answers import Answers
from kit.answers.needs import Needs
from kit.decisions.cost import Estimate
from kit.decisions.cost.pricelist import price_list
from kit.decisions.selector.method import applicable, field, method
from kit.errors import InputError
from kit.facts import calls
from kit.facts.analysis import Analysis
from kit.facts.home import at_hand, calls_inside, homes, looks_self_hosted
from kit.facts.volume import volume
from kit.knowledge.platforms import known, platform

Costs = Mapping[str, Decimal | float | None]  # a likely month by platform id; None if not known
ENGINEERS_WORK = ("ai_agent", "background_jobs", "business_process", "product_logic")
FLAGS = (
    "code_review",
    "reselling",
    "niche_apps",
    "model_steps",
    "high_stakes",
    "must_resume",
    "rollback",
)


class Given(Struct, frozen=True, kw_only=True):
    """Everything that a selection depends on."""

    stated: Needs
    read: dict[str, Any]  # the needs that the export shows
    current: str | None
    at_hand: tuple[str, ...]  # for an idea, the platform that the team already runs
    edition_known: bool  # an n8n export, for one, does not say whether it is hosted
    to_code: bool  # the stay-or-move table's answer
    prototype: bool
    runs_per_month: float | None  # None if it is only a guess
    latency_seconds: float | None
    costs: Costs
    cost_decides: bool
    repaid: frozenset[str]  # the platforms to which a move pays for itself, at a volume that is no guess
    small_change: float  # added to every cost before comparing, so that $1 against $5 decides nothing

    @property
    def in_code(self) -> bool:
        return bool(self.current and platform(self.current).style == "code")


class NeedsProfile(Struct, frozen=True):
    needs: Needs  # complete, as far as can be
    origin: dict[str, str]  # for each need that has a value: owner, export or assumed
    situations: frozenset[str]
    weights: dict[str, int]
    because: dict[str, str]  # why each weight is what it is


def _shape(family: list[Analysis]) -> dict[str, Any]:
    """The needs that follow from the steps on the main paths."""
    steps = [s for each in family for s in each.flow.live if not s.trigger and each.flow.host(s.name) == s.name]
    roles = Counter(step.role for step in steps)
    return {
        "steps": len(steps),
        "branches": roles["branch"],
        "lists": bool(roles.keys() & {"loop", "split", "aggregate"}),
        "rollback": any(step.failure.compensates for step in steps) or None,
    }


def _reach(family: list[Analysis]) -> dict[str, Any]:
    """The needs that follow from what the steps do to other systems."""
    effects = [each.effects[s.name] for each in family for s in each.flow.live if s.name not in each.children]
    writes = [effect for effect in effects if effect.effect == "write"]
    apps = {effect.system.casefold() for effect in effects if effect.effect in ("read", "write", "unknown")}
    return {
        "connectors": len(apps - {""}),
        "writes": len(writes),
        "high_stakes": any(effect.kind == "bill" or effect.access for effect in writes) or None,
    }


def _slow_parts(family: list[Analysis]) -> dict[str, Any]:
    """The needs that follow from models, people and timers."""
    live = [(each, step) for each in family for step in each.flow.live]
    longest = max((step.wait.seconds or 0 for _, step in live if step.wait), default=0)
    return {
        "model_steps": len({(each, each.flow.host(step.name)) for each, step in live if step.model}),
        "approvals": any(step.role == "approval" for _, step in live),
        "longest_wait_days": longest / 86400 or None,
    }


def read_needs(analysis: Analysis) -> dict[str, Any]:
    """The needs that an export shows. A workflow that is still an idea shows none."""
    if not analysis.flow.live:
        return {}
    family = calls.members(analysis)
    read = _shape(family) | _reach(family) | _slow_parts(family)
    if looks_self_hosted(analysis) and any(map(calls_inside, family)):
        read["egress"] = "private_network"
    return {key: value for key, value in read.items() if value is not None}


def _contradictions(needs: Needs, latency: float | None) -> Iterator[str]:
    if needs.maintainer == "beginner" and needs.code_review:
        yield f"{field('maintainer')} is beginner, but {field('code_review')} takes someone who writes code"
    if needs.own_network and needs.hosting == "managed":
        yield f"{field('own_network')} is yes, but {field('hosting')} is managed, which puts the data with a vendor"
    if needs.approvals and needs.longest_wait_days == 0:
        yield f"{field('approvals')} is yes, but {field('longest_wait_days')} is 0"
    if needs.rollback and needs.writes == 0:
        yield f"{field('rollback')} is yes, but {field('writes')} is 0, which leaves nothing to undo"
    if latency and (needs.longest_step_minutes or 0) * 60 > latency:
        yield f"{field('longest_step_minutes')} is longer than “Latency target” (latency_target_seconds)"
    if set(structs.astuple(needs.priorities)) == {0}:
        yield f"{field('priorities')} are all 0, which leaves nothing to rank on"
    for key in ("writes", "branches", "model_steps"):
        if needs.steps is not None and (getattr(needs, key) or 0) > needs.steps:
            yield f"{field(key)} is more than {field('steps')}"


def refuse_contradictions(answers: Answers) -> None:
    if problem := next(_contradictions(answers.needs, answers.latency_target_seconds), None):
        raise InputError(f"{problem}. Change one of them.")


def _likely_costs(estimate: Estimate) -> Costs:
    return {id: quote.own.value for id, quote in estimate.quotes.items()}


def given(analysis: Analysis, costs: Estimate | Costs, belongs: str | None) -> Given:
    answers = analysis.answers
    needs = analysis.answers.needs
    runs = volume(analysis)
    refuse_contradictions(answers)
    stated = structs.replace(
        needs,
        rule_out=tuple(known(each, "needs.rule_out") for each in needs.rule_out),
        confirmed={known(each, "needs.confirmed"): met for each, met in needs.confirmed.items()},
    )
    moves = costs.worthwhile() if isinstance(costs, Estimate) and runs.basis != "guess" else []
    return Given(
        stated=stated,
        read=read_needs(analysis),
        current=next(iter(homes(analysis)), None),
        at_hand=at_hand(analysis),
        edition_known=len(homes(analysis)) < 2,
        to_code=belongs == "move to code",
        prototype=bool(answers.prototype and not answers.live),
        runs_per_month=None if runs.basis == "guess" else float(runs.runs.likely),
        latency_seconds=answers.latency_target_seconds,
        costs=_likely_costs(costs) if isinstance(costs, Estimate) else costs,
        cost_decides=isinstance(costs, Estimate) and bool(costs.decides),
        repaid=frozenset(quote.platform for quote, *_ in moves),
        small_change=float(price_list(answers.prices).matters),
    )


def _waits_long(needs: Needs) -> bool:
    return bool(needs.approvals) or (needs.longest_wait_days or 0) > 1 / 24


def _several_writes(needs: Needs) -> bool:
    return (needs.writes or 0) > 1


def _job_controls(needs: Needs) -> bool:
    return bool(needs.live_progress or needs.worker_routing or needs.flow_control)


def _kind_of_idea(needs: Needs, given: Given) -> str:
    if given.latency_seconds and given.latency_seconds < 1:
        return "product_logic"
    if _job_controls(needs) or needs.stack == "serverless":
        return "background_jobs"
    return "ai_pipeline" if needs.model_steps and needs.connectors == 0 else "integration"


def _likely_kind(needs: Needs, given: Given) -> str:
    if given.to_code:
        orchestrates = needs.rollback or _waits_long(needs) or _several_writes(needs)
        return "business_process" if orchestrates else "product_logic"
    if needs.rollback or needs.must_resume or (needs.high_stakes and _several_writes(needs)):
        return "business_process"
    return platform(given.current).usual_kind if given.current else _kind_of_idea(needs, given)


def _likely_maintainer(needs: Needs, given: Given) -> str:
    by_kind = needs.kind in ENGINEERS_WORK and (given.stated.kind or not given.current)
    coded = given.in_code or given.to_code or needs.code_review or needs.must_resume or needs.languages or by_kind
    return "engineers" if coded else "power_user"


def _by_size(needs: Needs) -> dict[str, object]:
    apps = needs.connectors or 0
    branches = needs.branches or 0
    return {
        "some_apps": apps or (needs.connectors is None and needs.kind == "integration"),
        "many_apps": apps >= 3,
        "broad": apps >= 6,
        "branching": branches,
        "complex": needs.lists or branches >= 3 or (needs.steps or 0) >= 15,
        "several_writes": _several_writes(needs),
        "few_workflows": needs.workflows is not None and needs.workflows <= 10,
        "many_workflows": (needs.workflows or 0) >= 50,
    }


def _by_demands(needs: Needs) -> dict[str, object]:
    long_steps = (needs.longest_step_minutes or 0) > 5
    demanding = any((_job_controls(needs), long_steps, needs.must_resume, needs.rollback, _waits_long(needs)))
    return {
        "long_waits": _waits_long(needs),
        "job_controls": _job_controls(needs),
        "long_steps": long_steps,
        "simple": needs.steps is not None and needs.steps <= 3 and not demanding,
        "private_network": needs.egress == "private_network",
        **{flag: getattr(needs, flag) for flag in FLAGS},
    }


def _by_circumstance(given: Given) -> dict[str, object]:
    runs = given.runs_per_month or 0
    return {
        "prototype": given.prototype,
        "to_code": given.to_code,
        "in_code": given.in_code,
        "instant": given.latency_seconds and given.latency_seconds <= 1,
        "fast": given.latency_seconds and given.latency_seconds <= 5,
        "cost_decides": given.cost_decides,
        "known_volume": given.runs_per_month is not None,
        "high_volume": runs >= 50_000,
        "huge_volume": runs >= 1_000_000,
    }


def _situations(needs: Needs, given: Given) -> frozenset[str]:
    holds = _by_size(needs) | _by_demands(needs) | _by_circumstance(given)
    chosen = (needs.kind, needs.maintainer, needs.stack, needs.hosting, *languages(needs))
    return frozenset((*filter(None, chosen), *(name for name, true in holds.items() if true)))


def languages(needs: Needs) -> set[str]:
    return {method().same_language.get(language, language) for language in needs.languages}


def profile(given: Given) -> NeedsProfile:
    blank = Needs()
    stated = {key: value for key, value in structs.asdict(given.stated).items() if value != getattr(blank, key)}
    needs = structs.replace(given.stated, **(given.read | stated))
    needs = structs.replace(needs, hosting="self_hosted" if needs.own_network else needs.hosting)
    needs = structs.replace(needs, kind=needs.kind or _likely_kind(needs, given))
    needs = structs.replace(needs, maintainer=needs.maintainer or _likely_maintainer(needs, given))
    origin = {"kind": "assumed", "maintainer": "assumed"} | dict.fromkeys(given.read, "export")
    situations = _situations(needs, given)
    weights = {}
    because = {}
    for key, priority in method().priorities.items():
        weights[key], causes = applicable(priority.weight, situations)
        because[key] = " and ".join(method().situations[cause] for cause in causes)
        if (own := getattr(needs.priorities, key)) is not None:
            weights[key] = own
            because[key] = "the owner says so"
    return NeedsProfile(needs, origin | dict.fromkeys(stated, "owner"), situations, weights, because)
