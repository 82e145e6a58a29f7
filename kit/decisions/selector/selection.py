"""The selection, and the sentences that state it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from math import inf

from msgspec import Struct, structs

from kit.base.words import count, series
from kit.decisions.cost import Estimate, estimate, validate
from kit.decisions.handoff import manual_reasons
from kit.decisions.selector.constraints import Test
from kit.decisions.selector.deployment import Deployment, deployment
from kit.decisions.selector.method import field, method
from kit.decisions.selector.profile import Costs, Given, NeedsProfile, given, profile, refuse_contradictions
from kit.decisions.selector.ranking import WEAK, Option, options, ranked, runs_there
from kit.decisions.selector.reversal import Reversal, by_answers, by_weights, survival
from kit.facts.analysis import Analysis
from kit.knowledge.platforms import platform

MANUAL = "manual"
SLIGHT = 1 / 3  # of a near tie: less than this is level
FIRST_IF = "first if confirmed"


def if_it_can(unknowns: Iterable[Test]) -> str:
    """The facts that the kit lacks, as a condition."""
    return f"if it can {series(dict.fromkeys(test.ability for test in unknowns), most=20)}"


class Selection(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    given: Given
    profile: NeedsProfile
    options: list[Option]  # every way to automate it, in the order of data/platforms/index.yaml
    ranking: list[Option]  # those that fail no requirement, best first
    manual: list[str]  # why it should not be automated at all
    belongs: str | None  # the stay-or-move table's answer

    def __repr__(self) -> str:
        return f"Selection({self.headline!r})"

    @property
    def winner(self) -> str | None:
        """A platform's id, or None if none meets every requirement."""
        return MANUAL if self.manual else self.ranking[0].id if self.ranking else None

    @property
    def best(self) -> Option | None:
        """The best way to automate it, even if it should stay manual."""
        return self.ranking[0] if self.ranking else None

    @property
    def runner_up(self) -> Option | None:
        """The best of the other products. A winner's other edition is a matter for `deployment`."""
        if self.manual:
            return self.best
        return next((o for o in self.ranking if o.platform.product != self.ranking[0].platform.product), None)

    @property
    def excluded(self) -> list[Option]:
        return [option for option in self.options if option.failures]

    @property
    def stays(self) -> bool:
        return bool(self.winner and runs_there(self.winner, self.given))

    @property
    def drawbacks(self) -> tuple[str, ...]:
        """What speaks against the winner: for this workflow first, and then for any."""
        if self.manual or not (best := self.best):
            return platform(MANUAL).drawbacks if self.manual else ()
        may_be_dear = best.monthly is not None and best.id not in self.given.repaid
        rated = {key: rating for key, rating in best.ratings.items() if key != "price" or may_be_dear}
        weak = [key for key, rating in rated.items() if rating <= WEAK and self.profile.weights[key] >= 3]
        poor = f"It rates poorly on {series(method().priorities[key].noun for key in weak)}, which counts here."
        return (poor, *best.platform.drawbacks) if weak else best.platform.drawbacks

    def score(self, option: Option) -> float:
        return option.score(self.profile.weights)

    def favouring(self, id: str) -> "Selection":
        """As it would be if what the kit does not know of one platform turned out in its favour."""
        entrants = [option.at_best if option.id == id else option for option in self.options]
        return structs.replace(self, options=entrants, ranking=ranked(entrants, self.profile.weights))

    @cached_property
    def hopefuls(self) -> list[Option]:
        """Those that are not first only because the kit lacks a fact about them."""
        doubted = [] if self.manual else [option for option in self.ranking[1:] if option.unknowns]
        return [option for option in doubted if self.favouring(option.id).winner == option.id]

    @property
    def first_if(self) -> str:
        """Which of them would be first on what condition, as sentences."""
        alike = defaultdict(list)
        for option in self.hopefuls:
            alike[if_it_can(option.unknowns)].append(option.name)
        said = [f"{series(names, 'or', most=20)} would be first {condition}" for condition, names in alike.items()]
        return f"{'; '.join(said)}. The kit does not know, so ask the vendor." if said else ""

    def _lead(self, option: Option, over: Option) -> float:
        """On ratings alone, in near ties."""
        lead = (self.score(option) - option.adjustment) - (self.score(over) - over.adjustment)
        return lead / method().near_tie

    def standing(self, option: Option) -> str:
        """A place in words, since the ratings do not bear decimals. Not having to move is no merit here."""
        first = self.ranking[0]
        if option is first:
            return "first"
        if option in self.hopefuls:
            return FIRST_IF
        ties = (self.score(first) - first.head_start - self.score(option) + option.head_start) / method().near_tie
        return "level" if ties < SLIGHT else "close" if ties <= 1 else "behind" if ties <= 2 else "far behind"

    @property
    def contenders(self) -> list[Option]:
        return [option for option in self.ranking if self.standing(option) in ("first", FIRST_IF, "level", "close")]

    def suited(self, today: str) -> list[str]:
        """Where it could go to save money: what has no more to check, and is another edition or rates about as well."""
        if not (here := next((option for option in self.options if option.id == today), None)):
            return []
        weights = self.profile.weights | {"price": 0}
        least = here.score(weights) - here.adjustment - method().near_tie

        def suits(option: Option) -> bool:
            if option.platform.product == here.platform.product:
                return True
            leaves_code = here.platform.style == "code" and option.platform.style != "code"
            return not leaves_code and option.score(weights) - option.adjustment >= least

        return [o.id for o in self.ranking if o is not here and len(o.checks) <= len(here.checks) and suits(o)]

    def strengths(self, option: Option, against: Option) -> list[str]:
        """The priorities on which one platform gains most over another, in words. A small sum is no strength."""
        gaps = {key: option.ratings[key] - against.ratings[key] for key in self.profile.weights}
        own, theirs = (inf if each.monthly is None else each.monthly for each in (option, against))
        if option.monthly is None or theirs - own < self.given.small_change:
            gaps["price"] = 0
        gains = {key: gap * self.profile.weights[key] for key, gap in gaps.items() if gap >= 0.1}
        return [method().priorities[key].noun for key in sorted(gains, key=lambda key: -gains[key]) if gains[key]]

    @property
    def is_open(self) -> bool:
        """Whether the two best are level, and the owner has said too little for that to mean anything."""
        best, other = self.best, self.runner_up
        if self.manual or not (best and other) or len(best.checks) != len(other.checks):
            return False
        if best.id in self.given.at_hand:
            return False
        return bool(self._unanswered) and abs(self._lead(best, other)) < SLIGHT and (self.stays or not self._today)

    @property
    def _unanswered(self) -> list[str]:
        asked = {"runs": self.given.runs_per_month is None, "maintainer": self.profile.origin["maintainer"] != "owner"}
        return [method().questions[key] for key, is_open in asked.items() if is_open]

    @property
    def questions(self) -> list[str]:
        """The one or two that would tell the platforms apart, if they cannot be yet."""
        if self._is_blank:
            return [method().questions["kind"], method().questions["maintainer"]]
        if self.is_open:
            return self._unanswered
        return [method().questions["maintainer"]] if self._turns_on_engineers else []

    @property
    def _turns_on_engineers(self) -> bool:
        """Whether code rates at least as well as the winner, and nobody has said who would maintain it."""
        coded = (option for option in self.ranking if any(test.key == "maintainer" for test in option.checks))
        return not self.manual and any(self._lead(self.ranking[0], option) < SLIGHT for option in coded)

    @property
    def _is_blank(self) -> bool:
        assumed = set(self.profile.origin.values()) == {"assumed"}
        has_a_lead = self._today or self.given.at_hand or self.manual
        return assumed and not has_a_lead and self.profile.needs.kind == "integration"

    @cached_property
    def reversals(self) -> list[Reversal]:
        """Changes that put another product first, smallest first."""
        if self.manual or not self.ranking:
            return []
        found = [by_weights(self.options, self.profile), *by_answers(self.given, self.options, self.profile)]
        return sorted(filter(None, found), key=lambda each: each.size)

    @property
    def reversal(self) -> str:
        """The smallest change that would reverse the result, as a sentence."""
        if not self.best:
            return ""
        if self.manual:
            return f"Automate it, with {self.best.platform.in_sentence}, once that no longer holds."
        if not self.reversals:
            return "No change of weights, and no single answer, puts another product first."
        return f"{platform(self.reversals[0].winner).name} would come first if {self.reversals[0].condition}."

    @property
    def robustness(self) -> str:
        """Whether the lead survives other weights, as a sentence."""
        if self.manual or not self.runner_up:
            return ""
        kept, tried = survival(self.options, self.profile)
        if kept < tried:
            return f"The lead survives {kept} of the {tried} ways to set one weight differently."
        if any(each.of_weights for each in self.reversals):
            return "The lead survives any change to a single weight."
        return "The lead survives any weights."

    @cached_property
    def relaxations(self) -> dict[tuple[str, ...], Option]:
        """When nothing fits: the fewest requirements to give up, each set with the best platform that it lets in."""
        if self.ranking:
            return {}
        best_first = sorted(self.options, key=lambda option: (len(option.checks), -self.score(option)))
        found: dict[tuple[str, ...], Option] = {}
        for option in best_first:
            found.setdefault(tuple(test.key for test in option.failures), option)
        return {keys: option for keys, option in found.items() if len(keys) == min(map(len, found))}

    def deployment_of(self, product: str) -> Deployment | None:
        """Cloud or self-host for a product, such as "Trigger.dev". None if it offers no such choice."""
        return deployment(product, self.options, self.profile)

    @property
    def deployment(self) -> Deployment | None:
        return self.deployment_of(self.best.platform.product) if self.best and not self.manual else None

    @property
    def _today(self) -> Option | None:
        """The platform that it runs on; of two possible editions, the better."""
        return next((o for o in (*self.ranking, *self.options) if runs_there(o.id, self.given)), None)

    def _why(self, best: Option, other: Option | None) -> str:
        if other is None:
            return "no other product meets the requirements"
        name = other.platform.in_sentence
        if other.failures:
            reason = other.failures[0].finding()
            return f"{name} is ruled out ({reason[0].lower()}{reason[1:]})"
        if self.is_open:
            return f"too little is known to tell it from {name}"
        lead = self._lead(best, other)
        slight = abs(lead) < SLIGHT
        if (slight or lead < 0) and len(other.checks) > len(best.checks):
            return f"{name} rates {'as well' if slight else 'higher'}, but is not known to meet every requirement"
        if (slight or lead < 0) and best.id in self.given.at_hand:
            rating = "about the same" if slight else "only a little higher"
            return f"the team runs it already, and {name} rates {rating}"
        if (slight or lead < 0) and self.stays:
            if slight:
                return f"the best alternative, {name}, rates about the same"
            return f"{name} rates a little higher, but not enough to justify a move"
        if lead < 0:
            return f"{name} rates a little higher, but would mean rebuilding it"
        if strengths := series(self.strengths(best, other)[:2]):
            return f"it is just ahead of {name}, on {strengths}" if slight else f"it leads {name} on {strengths}"
        return f"{name} would do as well"

    @property
    def headline(self) -> str:
        """The result in one sentence, and then any fact that the kit lacks and that could overturn it."""
        return f"{self._result} {self.first_if}".strip()

    @property
    def _result(self) -> str:
        if self.manual:
            return f"Do it by hand, with a checklist: {series(self.manual)}."
        if not (best := self.best):
            ways = (
                f"{series(map(field, keys))} to allow {o.platform.in_sentence}" for keys, o in self.relaxations.items()
            )
            return f"No platform meets every requirement: relax {', or '.join(ways)}."
        today = self._today
        name = best.platform.in_sentence
        if self._is_blank:
            return f"Too little is known to choose; for connecting apps, the usual start is {name}."
        if self.stays:
            unsure = best.id == self.given.current and not self.given.edition_known and self.deployment
            action, other = f"Stay with {best.platform.product if unsure else name}", self.runner_up
        elif self.belongs == "move to code" and best.platform.style != "code":
            action, other = f"Short of code, {name} ranks first", today or self.runner_up
        elif today:
            action, other = f"Move to {name}", today
        else:
            action, other = f"Build it with {name}", self.runner_up
        checks = f", subject to {count(len(best.checks), 'check')}" if best.checks else ""
        return f"{action}{checks}: {self._why(best, other)}."

    def _against_code(self, best: Option) -> str:
        if coded := next((option for option in self.ranking if option.platform.style == "code"), None):
            weakness = series(self.strengths(best, coded)[:1]) or "its open checks"
            why = f"{coded.platform.in_sentence}, the best code option, loses on {weakness}"
        else:
            why = "the requirements rule out every code option"
        return f"The verdict is to move to code, but {why}. Settle that, or record an exception."

    @property
    def against_handoff(self) -> str:
        """Why this result differs from where the stay-or-move table or the meeting says that it belongs, if it does."""
        best = self.best
        today = self._today
        if self.belongs and bool(self.manual) != (self.belongs in ("back to manual", "retire")):
            return f"The decision on record is “{self.belongs}”; this result matters only if that is reopened."
        if self.manual or not today or not self.belongs:
            return ""
        if self.belongs == "move to code":
            return self._against_code(best) if best and best.platform.style != "code" else ""
        if self.stays:
            return ""
        if self.belongs == "audit idempotency first":
            return "The verdict is to audit idempotency first. Do that before a move: it carries over."
        if today.failures:
            return "The verdict is to stay, but that does not test the owner's hard requirements."
        weighed = series(self.strengths(best, today)[:2]) if best else ""
        return (
            "The verdict is to stay, as nothing forces a move. "
            f"This ranking also weighs {weighed or 'what is still to be checked'}, so moving is a choice."
        )


def check_answers(analysis: Analysis) -> None:
    """Raise InputError, naming the field, for needs that contradict each other or a price of something unknown."""
    validate(analysis)
    refuse_contradictions(analysis.answers)


def eligible(analysis: Analysis) -> list[str]:
    """The ids of the platforms that fail no hard requirement."""
    return [option.id for option in select(analysis, costs={}).ranking]


def select(analysis: Analysis, costs: Estimate | Costs | None = None, belongs: str | None = None) -> Selection:
    """Rank the platforms for a workflow. Contradictory needs and unknown platforms raise InputError.

    `costs` is the cost model's estimate, which is made if not given, or a likely month by platform id, in which
    one that is left out is unknown. `belongs` is the answer of the stay-or-move table.
    """
    inputs = given(analysis, estimate(analysis, eligible(analysis)) if costs is None else costs, belongs)
    wanted = profile(inputs)
    entrants = options(inputs, wanted)
    return Selection(
        given=inputs,
        profile=wanted,
        options=entrants,
        ranking=ranked(entrants, wanted.weights),
        manual=manual_reasons(analysis.answers),
        belongs=belongs,
    )
