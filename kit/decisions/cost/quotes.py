"""Each platform's monthly cost, for one workflow or for many on one plan."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from kit.answers.usage import Prices
from kit.decisions.cost.billing import Bill, Load, bill
from kit.decisions.cost.counting import Tally
from kit.decisions.cost.money import Amount, BillLine, Currency, Gap, priced, worst
from kit.decisions.cost.month import Month, gap_of
from kit.decisions.cost.pricelist import PriceList
from kit.decisions.cost.tables import Event
from kit.decisions.cost.traffic import CASES
from kit.errors import InputError
from kit.facts.analysis import Analysis
from kit.facts.calls import entry_points
from kit.facts.volume import Range
from kit.knowledge.platforms import platform, platforms

OWN_PLAN = "Current"  # the name under which the controls save a fee that the owner enters


class Quote(Struct, frozen=True, kw_only=True):
    """A month on one platform. The plan, the units and the lines are those of the likely case."""

    platform: str
    name: str
    own: Amount  # the plan, machines and people's hours: what differs between platforms
    total: Amount  # with models and paid calls
    plan: str
    plans: tuple[str, ...]  # of all three cases
    units: int | None
    unit: str
    lines: tuple[BillLine, ...]
    unpriced: str  # why the platform has no price, if so


def quote(id: str, loads: Sequence[Load], services: Sequence[list[BillLine]], prices: PriceList) -> Quote:
    """From the low, likely and high loads and services."""
    bills: list[Bill] = [bill(id, load, prices, level) for level, load in enumerate(loads)]
    if platform(id).style == "manual":
        services = [[line for line in lines if not line.is_model] for lines in services]
    own = [each.total for each in bills]
    likely = bills[1]
    outgrown = "your current plan" if likely.plan == OWN_PLAN else likely.plan
    whole = [replace(each, lines=(*each.lines, *lines)) for each, lines in zip(bills, services, strict=True)]
    totals = [each.total for each in whole]
    return Quote(
        platform=id,
        name=platform(id).name,
        own=Amount.of(own, likely.gap, [each.precision for each in bills]),
        total=Amount.of(totals, worst((likely.gap, *map(gap_of, services))), [each.precision for each in whole]),
        plan=f"Larger than {outgrown}" if likely.at_least else likely.plan,
        plans=tuple(dict.fromkeys(each.plan for each in bills if each.plan)),
        units=likely.units,
        unit=prices.tariffs[id].unit if id in prices.tariffs else "",
        lines=whole[1].lines,
        unpriced=likely.unpriced,
    )


def ranked(quotes: Iterable[Quote]) -> dict[str, Quote]:
    """Cheapest first, a floor counting as its figure. An own cost that is unknown or unbounded comes last."""

    def key(quote: Quote) -> tuple[bool, bool, Decimal]:
        return quote.own.value is None, quote.own.gap == "unbounded", quote.total.likely or Decimal(0)

    return {quote.platform: quote for quote in sorted(quotes, key=key)}


class Pool(Struct, frozen=True, kw_only=True):
    """Several workflows on one plan."""

    currency: Currency
    quotes: dict[str, Quote]  # by platform id, cheapest first
    services: Amount  # models and paid calls
    runs: Range
    workflows: int  # those that are only called by the others are counted within their callers


def together(loads: list[Load]) -> Load:
    """Several workflows' months as one, on one plan."""
    events: dict[Event, float] = defaultdict(float)
    corrections: dict[str, float] = defaultdict(float)
    gaps: dict[Event, Gap] = {}
    for load in loads:
        for event, times in load.events.items():
            events[event] += times
        for format, units in load.corrections.items():
            corrections[format] += units
        gaps |= {event: worst((gap, gaps.get(event, ""))) for event, gap in load.gaps.items()}
    return Load(
        events=events,
        runs=sum(load.runs for load in loads),
        gaps=gaps,
        corrections=corrections,
        hand_hours=sum(load.hand_hours for load in loads),
        steps=max((load.steps for load in loads), default=0),
        shortest_gap_minutes=min((load.shortest_gap_minutes for load in loads), default=float("inf")),
        workflows=len(loads),
        self_hosted=any(load.self_hosted for load in loads),
    )


def _shared_prices(analyses: list[Analysis], prices: Prices | None) -> PriceList:
    shared = PriceList(prices or (analyses[0].answers.prices if analyses else Prices()))
    for analysis in analyses:
        if analysis.answers.prices.currency.upper() != shared.currency.code:
            title = analysis.workflow.title
            raise InputError(f"prices.currency: {title!r} has its own. Set one for all, under defaults.")
    return shared


def pooled(analyses: Iterable[Analysis], prices: Prices | None = None) -> Pool:
    """What these workflows cost together on each platform, at `prices` (by default the first one's)."""
    given = list(analyses)
    shared = _shared_prices(given, prices)
    tally = Tally()
    months = [Month(analysis, shared, tally) for analysis in entry_points(given)]
    loads = [together([month.load(case) for month in months]) for case in CASES]
    services = [[line for month in months for line in month.services(case)] for case in CASES]
    return Pool(
        currency=shared.currency,
        quotes=ranked(quote(id, loads, services, shared) for id in platforms()),
        services=Amount.of([priced(lines) for lines in services], worst(map(gap_of, services))),
        runs=Range(*(load.runs for load in loads)),
        workflows=len(months),
    )
