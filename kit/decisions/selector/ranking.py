"""Each platform's ratings, and their order under some weights."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from math import isfinite

from msgspec import Struct, structs

from kit.decisions.selector.constraints import Test, tests
from kit.decisions.selector.method import applicable, method
from kit.decisions.selector.profile import Given, NeedsProfile
from kit.knowledge.platforms import Platform, platform, platforms

BEST, WEAK = 4, 1


class Option(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    id: str
    tests: tuple[Test, ...]
    ratings: dict[str, float]  # by priority, from 0 to 4
    monthly: float | None  # None if not known
    head_start: float  # for not having to move or to take on a platform, or for repaying the move

    def __repr__(self) -> str:
        return f"Option({self.id!r})"

    @property
    def platform(self) -> Platform:
        return platform(self.id)

    @property
    def name(self) -> str:
        return self.platform.name

    @cached_property
    def failures(self) -> list[Test]:
        return [test for test in self.tests if test.met is False]

    @cached_property
    def checks(self) -> list[Test]:
        return [test for test in self.tests if test.met is None]

    @cached_property
    def unknowns(self) -> list[Test]:
        """The checks that stand only because the kit lacks a fact."""
        return [test for test in self.checks if not test.for_owner]

    @cached_property
    def at_best(self) -> "Option":
        """As it would be if each of those facts turned out in its favour."""
        settled = (Test(test.key, True) if test in self.unknowns else test for test in self.tests)
        return structs.replace(self, tests=tuple(settled))

    @cached_property
    def adjustment(self) -> float:
        return self.head_start - method().open_check * len(self.checks)

    def score(self, weights: Mapping[str, int]) -> float:
        """The weighted mean of its ratings, with its head start and less its open checks."""
        points = sum(weight * self.ratings[key] for key, weight in weights.items())
        return round(points / (sum(weights.values()) or 1) + self.adjustment, 9)


def runs_there(id: str, given: Given) -> bool:
    same_product = bool(given.current and platform(given.current).product == platform(id).product)
    return id == given.current or (same_product and not given.edition_known)


def _head_start(id: str, given: Given, displaced: bool) -> float:
    """It stands for the cost of moving, so a platform that repays that starts level with today's.

    For an idea, it stands for the cost of taking on a platform beside the one that the team has.

    If a requirement has `displaced` the workflow, its product's other edition is the easiest move.
    """
    if id in (*given.repaid, *given.at_hand) and not (given.to_code and platform(id).style == "visual"):
        return method().near_tie
    if not given.current or platform(given.current).product != platform(id).product:
        return 0
    if given.to_code and platform(id).style == "visual":
        return 0
    if runs_there(id, given):
        return method().near_tie
    return method().near_tie / 2 if displaced else 0


def _monthly(id: str, given: Given) -> float | None:
    cost = given.costs.get(id)
    return float(cost) if cost is not None and isfinite(cost) else None


def _price_ratings(monthly: Mapping[str, float | None], contenders: Iterable[str], slack: float) -> dict[str, float]:
    """The cheapest contender gets 4, and one twice as dear gets 2. No unknown price beats a known one."""
    known = {id: cost + slack for id, cost in monthly.items() if cost is not None}
    cheapest = min([known[id] for id in contenders if id in known] or known.values(), default=0)
    ratings = {id: min(BEST, BEST * cheapest / cost) if cost else BEST for id, cost in known.items()}
    return dict.fromkeys(monthly, min([WEAK, *ratings.values()])) | ratings


def options(given: Given, profile: NeedsProfile) -> list[Option]:
    """Every way to automate the workflow, those that fail a requirement included."""
    ids = [id for id, each in platforms().items() if each.style != "manual"]
    tested = {id: tests(id, profile, runs_there(id, given)) for id in ids}
    rated = {
        id: {key: applicable(levels, profile.situations)[0] for key, levels in platform(id).ratings.items()}
        for id in ids
    }
    monthly = {id: _monthly(id, given) for id in ids}
    # A free tier that does not suit the work would make every real choice look equally dear.
    fits = {id: rated[id]["fit"] for id in ids if all(test.met is not False for test in tested[id])}
    contenders = [id for id, fit in fits.items() if fit >= max(fits.values()) - 1]
    prices = _price_ratings(monthly, contenders, given.small_change)
    return [
        Option(
            id=id,
            tests=tested[id],
            ratings={**rated[id], "price": prices[id]},
            monthly=monthly[id],
            head_start=_head_start(id, given, displaced=given.current not in fits),
        )
        for id in ids
    ]


def ranked(options: Iterable[Option], weights: Mapping[str, int]) -> list[Option]:
    """Those that fail no requirement, best first."""
    return sorted((each for each in options if not each.failures), key=lambda each: -each.score(weights))
