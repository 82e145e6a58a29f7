"""What one workflow costs here and elsewhere, and whether that decides anything."""

from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import cached_property, lru_cache
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from kit.base.words import count, quoted
from kit.decisions.cost import tables
from kit.decisions.cost.billing import own_costs
from kit.decisions.cost.checks import CostCheck, checks, validate
from kit.decisions.cost.money import ZERO, Amount, Currency, decimal, priced, worst
from kit.decisions.cost.month import Month, gap_of
from kit.decisions.cost.pricelist import Dated, PriceList, price_list
from kit.decisions.cost.quotes import Quote, quote, ranked
from kit.decisions.cost.sources import sources, stale
from kit.decisions.cost.traffic import CASES, LIKELY
from kit.facts.analysis import Analysis
from kit.facts.home import homes, shares_its_plan
from kit.facts.volume import Volume, about
from kit.knowledge import platforms

WIDEST = 5  # times its low end, for a range that is shown
SHARED = "It shares a plan, so the estate's bill decides. With one to itself, it would be"


class Move(Struct, frozen=True, kw_only=True):
    """From today's platform to another."""

    cost: Amount  # once
    saving: Decimal | None  # a month; None if either side has no price

    @property
    def payback_months(self) -> Decimal | None:
        return months_to_repay(self.cost.likely, self.saving)


def months_to_repay(cost: Decimal | None, saving: Decimal | None) -> Decimal | None:
    """None if it never pays back, or that cannot be told."""
    return cost / saving if cost is not None and saving and saving > 0 else None


def payback(months: Decimal) -> str:
    """
    >>> [payback(Decimal(months)) for months in ("0.2", "7.2", "40", "900")]
    ['1 month', '8 months', '3 years', 'over 10 years']
    """
    if months < 24:
        return count(max(ceil(months), 1), "month")
    return count(round(months / 12), "year") if months <= 120 else "over 10 years"


def is_narrow(amount: Amount) -> bool:
    """Whether a range is worth showing. One that spans a factor of many tells nobody anything."""
    return amount.high is not None and amount.high <= WIDEST * max(amount.low or ZERO, Decimal(1))


def helpful(amount: Amount, currency: Currency) -> str:
    """The range if it is narrow, and else the likely figure.

    >>> [helpful(Amount(*map(Decimal, (22, 55, high))), Currency("USD", "$")) for high in (90, 3100)]
    ['$22 to $90', 'about $55']
    """
    if is_narrow(amount) or amount.value is None:
        return amount.text(currency)
    figure = amount.figure(currency)
    return figure if amount.at_least or amount.value < 1 else f"about {currency.rough(amount.value)}"


def moving_cost(prices: PriceList, id: str, steps: float) -> Amount:
    """Setting up on a platform, and rebuilding so many steps there."""
    guesses, stated = tables.guesses(), prices.stated(id).move_hours
    pairs = zip(guesses.move_hours, guesses.rebuild_hours[platforms.platform(id).style], strict=True)
    hours = [base + steps * each if stated is None else stated for base, each in pairs]
    return Amount.of([decimal(each) * prices.hourly_rate for each in hours])


def _quotes(month: Month, ids: Iterable[str]) -> dict[str, Quote]:
    loads = [month.load(case) for case in CASES]
    services = [month.services(case) for case in CASES]
    return ranked(quote(id, loads, services, month.prices) for id in ids)


@lru_cache(maxsize=1)
def _every_quote(month: Month) -> dict[str, Quote]:
    """Kept, since the same month is told again once a platform has been chosen."""
    return _quotes(month, platforms.platforms())


class Estimate(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    month: Month
    current: str | None  # the id of today's platform
    among: tuple[str, ...]  # the platforms that a move or a choice may be to; all are priced whatever it holds
    chosen: str | None = None  # by the selector, if it has been asked
    suited: tuple[str, ...] | None = None  # likewise: those of `among` that suit the work

    @property
    def analysis(self) -> Analysis:
        return self.month.analysis

    @property
    def prices(self) -> PriceList:
        return self.month.prices

    @property
    def volume(self) -> Volume:
        return self.month.volume

    @property
    def currency(self) -> Currency:
        return self.prices.currency

    def __repr__(self) -> str:
        return f"Estimate({self.headline!r})"

    @cached_property
    def quotes(self) -> dict[str, Quote]:
        """By platform id, cheapest first."""
        return _every_quote(self.month)

    @cached_property
    def candidates(self) -> list[Quote]:
        """The other platforms that may be chosen and have a price, cheapest first. Code does not move to a canvas
        or to a checklist to save money."""
        coded = self.current and platforms.platform(self.current).style == "code"
        ids = [id for id in self.among if id != self.current and (not coded or platforms.platform(id).style == "code")]
        ids = [id for id in ids if self.suited is None or id in (*self.suited, self.chosen)]
        return [quote for id, quote in self.quotes.items() if id in ids and quote.own.value is not None]

    @cached_property
    def focus(self) -> Quote:
        """Today's platform; or for an idea the chosen one, or else the cheapest."""
        id = self.current or self.chosen
        return _quotes(self.month, [id])[id] if id else next(iter(self.candidates or self.quotes.values()))

    @cached_property
    def per_run(self) -> Amount:
        """Models and paid calls, for one run."""
        lines = [self.month.services(case, runs=1) for case in CASES]
        return Amount.of([priced(each) for each in lines], worst(map(gap_of, lines)))

    @cached_property
    def checks(self) -> tuple[CostCheck, ...]:
        return checks(self.month)

    def move(self, id: str, level: int = 1) -> Move:
        """The one-off cost of rebuilding on a platform, and the monthly saving in the low, likely or high case."""
        same = self.current and platforms.platform(self.current).product == platforms.platform(id).product
        steps = 0 if same else self.month.counts(LIKELY).steps
        here, there = self.focus, self.quotes[id]
        now, then = here.total.level(level), there.total.level(level)
        comparable = not (here.own.gap or there.own.gap)
        saving = now - then if comparable and now is not None and then is not None else None
        return Move(cost=moving_cost(self.prices, id, steps), saving=saving)

    def _perhaps_shared(self, level: int) -> Decimal:
        """Today's machines and upkeep, while they are the kit's guess and nobody has said who else uses them. They
        may well stay after a move, so they are no reason for one. Nor is a plan that an estate shares."""
        if shares_its_plan(self.analysis):
            return self.focus.own.level(level) or ZERO
        stated = self.prices.stated(self.focus.platform)
        answers = (self.analysis.answers.needs.workflows, stated.hours_per_month, stated.machines_per_month)
        if self.current not in tables.hosting().setups or answers != (None, None, None):
            return ZERO
        return priced(own_costs(self.current, self.month.load(CASES[level]), self.prices, level))

    def worthwhile(self, level: int = 1) -> list[tuple[Quote, Decimal, Decimal]]:
        """The moves that save enough and pay back in time, each with its saving and months."""
        limit = tables.guesses().payback_months
        stays = self._perhaps_shared(level)
        worthwhile = []
        targets = [each for each in self.candidates if self.current and self._leaves_for in (None, each)]
        for each in targets:
            move = self.move(each.platform, level)
            saving = (move.saving or ZERO) - stays
            cost = move.cost.likely or ZERO
            if saving > 0 and saving >= self.prices.matters and cost <= saving * limit:
                worthwhile.append((each, saving, cost / saving))
        return worthwhile

    def best_move(self, level: int = 1) -> tuple[Quote, Decimal, Decimal] | None:
        """The worthwhile move that gains most within that time."""
        limit = tables.guesses().payback_months
        return max(self.worthwhile(level), key=lambda found: found[1] * (limit - found[2]), default=None)

    def _spend(self, quote: Quote) -> str:
        """Such as "$22 to $55 a month on n8n Cloud", with what is missing from it."""
        total = quote.total
        known = helpful(replace(total, gap=""), self.currency)
        rest = {"unbounded": " plus unbounded paid calls", "unknown": " plus calls of unknown price", "": ""}
        supposed = quote.platform == self.current and homes(self.analysis)[1:]
        guessed = f", at a guessed {about(self.volume.runs.likely)} runs" if self.volume.basis == "guess" else ""
        return f"{known} a month {'if it is ' if supposed else ''}on {quote.name}{rest[total.gap]}{guessed}"

    def _proviso(self) -> str:
        """The guess that a saving rests on, if any."""
        if self.volume.basis == "guess":
            return "if the guessed volume is right"
        found = self.best_move()
        if found and found[0].own.at_least:
            return f"if {found[0].name} quotes near its listed rate"
        return "unless usage is at the low end" if found and (self.move(found[0].platform, 0).saving or 0) <= 0 else ""

    @property
    def _leaves_for(self) -> Quote | None:
        """The chosen platform, if it is not one that the workflow may be on already."""
        return self.quotes[self.chosen] if self.chosen and self.chosen not in homes(self.analysis) else None

    def _saving(self, there: Quote, saving: Decimal, months: Decimal) -> tuple[bool | None, str]:
        """What a worthwhile move would gain. It is only advised if the selector agrees."""
        spend, proviso = self._spend(self.focus), self._proviso()
        gain = f"{there.name} would save about {self.currency.rough(saving)} a month"
        if self.chosen in (None, there.platform):
            opening = f"Cost favours a move {proviso}".strip()
            return (
                None if proviso else True,
                f"{opening}: it is {spend}, and {gain} and repay the move in {payback(months)}.",
            )
        if proviso:
            return None, f"Too little is known to say whether a move pays: it is {spend}, and {gain} {proviso}."
        return False, f"Cost alone does not decide this: it is {spend}. {gain}, but ranks lower on the whole."

    def _leaving(self, there: Quote) -> tuple[bool | None, str]:
        spend = self._spend(self.focus)
        if there.own.value is None or platforms.platform(there.platform).style == "manual":
            return False, f"Cost is not the reason for the change: today it is {spend}."
        move = self.move(there.platform)
        rebuild = self.currency.rough(move.cost.likely or ZERO)
        after = f"{helpful(there.total, self.currency)} on {there.name}, after about {rebuild} of work"
        if shares_its_plan(self.analysis):
            return None, f"{SHARED} {spend}, against {after}."
        if (move.saving or ZERO) >= self.prices.matters:
            return False, f"Cost alone would not justify the move: it is {spend}, and would be {after}."
        return False, f"Cost is not the reason for the move: it is {spend}, and would be {after}."

    def _staying(self) -> tuple[bool | None, str]:
        here = self.focus
        if here.total.gap == "unbounded":
            return None, f"The cost on {here.name} is unbounded, because a loop with no cap is billed for every round."
        if here.own.value is None:
            why = here.unpriced or "it calls a workflow that was not given"
            return None, f"The cost on {here.name} is unknown: {why}."
        if found := self.best_move():
            return self._saving(*found)
        return self._leaving(self._leaves_for) if self._leaves_for else self._no_move()

    def _passed_over(self) -> tuple[Quote, Decimal, Decimal] | None:
        """The best move to a platform that is allowed, but that the selector does not find suited."""
        is_dear = (self.focus.own.likely or ZERO) >= self.prices.matters and self.volume.basis != "guess"
        return replace(self, suited=None).best_move() if is_dear and self.suited is not None else None

    def _no_move(self) -> tuple[bool | None, str]:
        spend = self._spend(self.focus)
        if shares_its_plan(self.analysis):
            return None, f"{SHARED} {spend}."
        if found := self._passed_over():
            gain = f"{found[0].name} would save about {self.currency.rough(found[1])} a month"
            return False, f"Cost alone does not decide this: it is {spend}. {gain}, but may not suit the work."
        if found := self.best_move(level=2):
            gain = f"only at the high end would a move to {found[0].name} pay"
            return None, f"Cost probably does not decide this: it is {spend}, and {gain}."
        if (stays := self._perhaps_shared(1)) >= self.prices.matters:
            part = f"of which about {self.currency.rough(stays)} is machines and upkeep that other workflows may share"
            return None, f"Cost probably does not decide this: it is {spend}, {part}."
        if not self.candidates:
            return None, f"It costs {spend}, and no other platform that suits it has a known price."
        if self.focus.own.high is None:
            return None, f"Cost probably does not decide this: it is {spend}."
        return False, f"Cost does not decide this: it is {spend}, and no move saves enough to be worth making."

    def _choosing(self) -> tuple[bool | None, str]:
        if self.chosen and platforms.platform(self.chosen).style == "manual":
            return False, "Cost does not decide this, as it is not to be automated."
        if not self.candidates:
            return None, "The cost is unknown: no platform that fits has a known price for this load."
        first, *others = self.candidates
        here = self.focus
        if here.own.value is None:
            return None, f"The cost on {here.name} is unknown. It is {self._spend(first)}."
        if (here.total.likely or ZERO) - (first.total.likely or ZERO) >= self.prices.matters:
            cheaper = helpful(replace(first.total, gap=""), self.currency)
            less = f"{first.name} would cost {cheaper}, but ranks lower on the whole"
            return False, f"Cost alone does not choose a platform: it is {self._spend(here)}. {less}."
        if not others:
            return None, f"It would cost {self._spend(here)}."
        if (lead := (others[0].total.likely or ZERO) - (first.total.likely or ZERO)) < self.prices.matters:
            rival = others[0] if here is first else first
            near = f"{rival.name} is within {self.currency.rough(self.prices.matters)} of that"
            return False, f"Cost alone does not choose a platform: it is {self._spend(here)}, and {near}."
        proviso = self._proviso()
        opening = f"Cost favours {first.name} {proviso}".strip()
        less = f"about {self.currency.rough(lead)} less than on {others[0].name}"
        return None if proviso else True, f"{opening}: it is {self._spend(first)}, {less}."

    @cached_property
    def _conclusion(self) -> tuple[bool | None, str]:
        return self._staying() if self.current else self._choosing()

    @property
    def decides(self) -> bool | None:
        """Whether cost is a reason to choose a platform. None if that rests on a guess or on a missing price."""
        return self._conclusion[0]

    @property
    def headline(self) -> str:
        return self._conclusion[1]

    @cached_property
    def unknowns(self) -> list[str]:
        """What keeps a figure open, each with its remedy."""
        counts = self.month.counts(CASES[2])
        found = []
        for charge in reversed(self.month.counts(LIKELY).calls):
            if charge.price is None and self.month.list_price(charge, LIKELY) is None:
                if charge.model:
                    found.append(f"The model {quoted(charge.model)} has no known price. Set it in prices.models.")
                elif charge.is_model:
                    found.append(f"{quoted(charge.step)} does not say which model it calls. Set usage.model.")
                else:
                    found.append(
                        f"{quoted(charge.step)} is a paid call with no known price. Set it in prices.per_call."
                    )
        return [*counts.causes, *dict.fromkeys(found)]

    def sources(self, ids: Collection[str]) -> list[Dated]:
        """Where the prices behind these platforms' bills came from, oldest first."""
        models = (charge.model for charge in self.month.counts(LIKELY).calls)
        return sources(self.prices, (self.quotes[id] for id in ids), models, self.analysis.as_of)

    def stale(self, ids: Collection[str]) -> list[Dated]:
        return stale(self.sources(ids), self.analysis.as_of)


def estimate(analysis: Analysis, among: Collection[str] | None = None) -> Estimate:
    """Raises InputError for an answer under `usage:` or `prices:` that names something that does not exist."""
    prices = price_list(analysis.answers.prices)
    validate(analysis, prices)
    return Estimate(
        month=Month(analysis, prices),
        current=next(iter(homes(analysis)), None),
        among=tuple(platforms.platforms() if among is None else among),
    )
