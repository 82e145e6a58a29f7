"""Plans, tiers and overage, against the worked examples of the vendors and of published comparisons."""

from datetime import date
from decimal import Decimal

import pytest
from builders import analysis, export, node
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from kit.answers.usage import PlanPrice, PlatformPrices, Prices
from kit.base import documents
from kit.decisions.cost import estimate
from kit.decisions.cost.billing import Load, bill, cheapest, on_plan, units
from kit.decisions.cost.money import Currency, priced
from kit.decisions.cost.pricelist import PriceList
from kit.decisions.cost.tables import tariff
from kit.errors import InputError
from kit.knowledge import ROOT
from kit.knowledge.platforms import platforms
from kit.review import Review
from kit.views import cost


def chain(actions, trigger=None, **answers):
    nodes = [trigger or node("Start", "webhook"), *(node(f"Post {n}", "slack") for n in range(actions))]
    return analysis(export(nodes), **answers)


def quote(id, actions, runs, trigger=None, prices=None, **usage):
    usage = {"runs_per_month": runs, **usage}
    return estimate(chain(actions, trigger, usage=usage, prices=prices or {})).quotes[id]


def poll(minutes):
    return node("Poll", "gmailTrigger", pollTimes={"item": [{"mode": "everyX", "value": minutes, "unit": "minutes"}]})


def lines(id, plan, used, **events):
    return on_plan(tariff(id), plan, Load(events=events), used)


def spent(lines, *items):
    return priced(line for line in lines if line.item.startswith(items))


def test_temporal_tiers_count_from_the_end_of_the_allowance():
    assert spent(lines("temporal_cloud", "Business", 2_500_000 + 11_250_000), "Actions") == 525


def test_temporal_storage():
    found = lines("temporal_cloud", "Business", 0, active_gb_hour=1860 + 720, retained_gb_hour=74400 + 3600)
    assert spent(found, "Active", "Retained") == Decimal("34.02")


def test_temporal_plan_fee_is_a_tenth_of_large_usage():
    found = lines("temporal_cloud", "Business", 202_500_000)
    assert (spent(found, "Actions"), spent(found, "Business")) == (5925, Decimal("592.5"))
    found = lines("temporal_cloud", "Business", 202_500_000, active_gb_hour=1860 + 75 / 0.042)
    assert (round(priced(found[1:]), 2), round(found[0].cost, 2)) == (6000, 600)


@pytest.mark.parametrize(
    ("id", "actions", "runs", "expected"),
    [
        ("temporal_cloud", 19, 3000, 60_000),
        ("temporal_cloud", 4, 500_000, 2_500_000),
        ("zapier", 2, 10, 20),
        ("zapier", 9, 10_000, 90_000),
        ("inngest", 5, 1, 6),
        ("inngest", 4, 500_000, 2_500_000),
        ("n8n_cloud", 9, 10_000, 10_000),
        ("make", 9, 10_000, 100_000),
    ],
)
def test_units_are_counted_from_the_graph(id, actions, runs, expected):
    assert quote(id, actions, runs).units == expected


def test_empty_polls_are_free_on_zapier_and_n8n_and_billed_on_make():
    assert quote("zapier", 1, 2, poll(43200 / 5)).units == 2
    assert quote("n8n_cloud", 1, 2, poll(5)).units == 2
    assert quote("make", 1, 0, poll(5)).units * 7 / 30 == 2016


@pytest.mark.parametrize(("extra", "expected"), [(1, "1.125"), (1000, "1.125"), (10_000, "11.25")])
def test_make_sells_extra_credits_in_blocks(extra, expected):
    assert spent(lines("make", "Core 10k", 10_000 + extra), "Extra") == Decimal(expected)


@pytest.mark.parametrize(("plan", "used", "billed", "rate"), [("Pro", 5e6, 4e6, 50), ("Business", 15e6, 5e6, 25)])
def test_inngest_included_executions_fill_the_tiers(plan, used, billed, rate):
    _, extra = lines("inngest", plan, int(used))
    assert (extra.quantity, extra.price * 1_000_000) == (billed, rate)


def test_trigger_dev_bills_runs_and_seconds_and_gives_the_fee_back():
    small, large = (quote("trigger_dev_cloud", 1, runs, seconds_per_run=10) for runs in (3000, 500_000))
    assert round(spent(small.lines, "Runs", "Compute"), 2) == Decimal("1.09")
    assert (small.plan, small.own.likely) == ("Free", 0)
    assert (spent(large.lines, "Runs"), spent(large.lines, "Compute")) == (Decimal("12.5"), 169)
    assert large.own.likely == Decimal("181.5")


def test_published_totals():
    assert spent(quote("inngest", 4, 500_000).lines, "Pro", "Executions") == 174
    assert spent(quote("temporal_cloud", 4, 500_000).lines, "Actions") == 125
    assert quote("zapier", 9, 10_000).own.likely == 489
    assert quote("n8n_cloud", 9, 10_000, prices={"currency": "EUR"}).own.likely == 50
    assert priced(lines("step_functions", "Standard", 4000 + 500_000)) == Decimal("12.5")


def test_overage_is_bought_only_while_it_is_cheaper_than_the_next_plan():
    assert [quote("zapier", 2, runs).plan for runs in (400, 700)] == ["Professional 750", "Professional 1.5k"]


def test_free_plans_keep_their_limits():
    assert [quote("zapier", actions, 10).plan for actions in (1, 2)] == ["Free", "Professional 750"]
    assert [quote("make", 1, 10, poll(minutes)).plan for minutes in (60, 5)] == ["Free", "Core 10k"]


def test_monthly_billing():
    assert quote("zapier", 2, 100, prices={"billing": "monthly"}).own.likely == Decimal("29.99")


@pytest.mark.parametrize(
    ("id", "actions", "plan", "expected"),
    [
        ("zapier", 5, "Professional 1M", "2199"),
        ("zapier", 15, "Professional 2M", "5507.125"),  # a million more at 1.25 times the plan's rate
        ("make", 4, "Core 1M", "537.11"),
        ("make", 14, "Core 2M", "1605.955"),
    ],
)
def test_large_loads_are_priced_by_tier_and_then_by_the_overage_rule(id, actions, plan, expected):
    found = quote(id, actions, 200_000)
    assert (found.plan, found.own.value, found.own.at_least) == (plan, Decimal(expected), False)


def test_past_the_largest_plan_a_floor_grows_with_the_load_and_ranks():
    found = estimate(chain(2, usage={"runs_per_month": 400_000}, prices={"currency": "EUR"}))
    floor = found.quotes["n8n_cloud"]
    assert (floor.own.value, floor.own.at_least, floor.plan) == (8 * 144, True, "Larger than Pro 50k")
    assert floor.total.text(found.currency) == "at least €580 to €2,300"
    assert [id for id in found.quotes if id in ("make", "n8n_cloud", "zapier")] == ["make", "n8n_cloud", "zapier"]
    assert quote("zapier", 40, 200_000).own.at_least


def test_a_range_that_only_ends_past_the_largest_plan_is_open_at_the_top():
    found = quote("n8n_cloud", 1, 40_000, prices={"currency": "EUR"}).own
    assert (found.at_least, found.text(Currency("EUR", "€"))) == (False, "€144 to €230 or more")


def test_a_platform_with_no_price_is_not_free():
    listed = tariff("n8n_cloud")
    unpriced = replace(listed, plans={"Pro 50k": replace(listed.plans["Pro 50k"], monthly=None)})
    found = cheapest(unpriced, Load(events={"run": 20_000}))
    assert (found.total, found.unpriced) == (None, "no plan with a known price takes this load of 20,000 executions")


def test_a_known_price_is_exact():
    ours = {"plan": "Ours", "plans": {"Ours": {"per_month": 137, "included": 50_000}}}
    found = estimate(chain(1, prices={"platforms": {"n8n_cloud": ours}}, needs={"platform": "n8n_cloud"}))
    assert "it is $137 a month" in found.headline
    assert quote("zapier", 2, 100).total.text(found.currency) == "$19.99"


def test_the_owners_plan_gives_way_to_a_listed_one_when_it_is_outgrown():
    def on_starter(runs, **starter):
        own = {"plan": "Starter", "plans": {"Starter": starter}}
        found = quote("n8n_cloud", 1, runs, prices={"currency": "EUR", "platforms": {"n8n_cloud": own}})
        return found.plan, found.own.value, found.own.at_least

    assert on_starter(2000) == ("Starter", 20, False)
    assert on_starter(8000) == ("Pro 10k", 50, False)
    assert on_starter(8000, per_month=90) == ("Larger than Starter", 90, True)


def test_an_entered_plan_that_is_outgrown_is_called_your_current_one():
    own = {"plan": "Current", "plans": {"Current": {"per_month": 90, "included": 100}}}
    assert quote("n8n_cloud", 1, 8000, prices={"platforms": {"n8n_cloud": own}}).plan == "Larger than your current plan"


def test_the_owner_overrides_any_price():
    def own(id, runs, **prices):
        return quote(id, 1, runs, prices={"platforms": {id: prices}, "hourly_rate": 10})

    assert own("n8n_cloud", 100, plans={"starter": {"per_month": 7.1}}).own.likely == Decimal("7.1")
    assert own("n8n_cloud", 100, plan="Pro 10k").plan == "Pro 10k"
    deal = {"Deal": {"per_month": 900, "included": 300_000, "per_extra_unit": 0.01}}
    assert own("n8n_cloud", 400_000, plans=deal).own.likely == 1900
    assert own("zapier", 400_000, plans=deal, plan="Deal").own.likely == 1900
    assert own("zapier", 10, units={"action": 3}).units == 30
    assert own("n8n_self_hosted", 10, machines_per_month=40, hours_per_month=2).own.likely == 60
    assert own("n8n_self_hosted", 10, machines_per_month=0, hours_per_month=0, plans=deal).own.likely == 900
    assert spent(own("trigger_dev_cloud", 1000, meters={"compute": 1}).lines, "Compute") == 500


def test_currencies_are_converted_at_a_dated_rate_that_the_owner_can_change():
    assert quote("n8n_cloud", 1, 100).own.likely == 20 * Decimal("1.0939")
    assert quote("n8n_cloud", 1, 100, prices={"usd_per": {"eur": 1.5}}).own.likely == 30
    assert quote("make", 1, 1000, prices={"currency": "XAF", "usd_per": {"XAF": 0.002}}).own.likely == 4500
    found = estimate(chain(1, prices={"usd_per": {"EUR": 1.5}, "rates_date": "2026-12-24"}))
    rate = found.sources(["n8n_cloud"])[-1]
    assert (rate.what, rate.at, rate.date) == ("1 EUR = 1.5000 USD", "review.yaml", date(2026, 12, 24))


@pytest.mark.parametrize(("as_of", "stale"), [(date(2027, 1, 5), False), (date(2027, 1, 6), True)])
def test_prices_are_stale_past_ninety_days(as_of, stale):
    review = Review(replace(chain(1), as_of=as_of))
    assert bool(review.cost.stale(["n8n_cloud"])) is stale
    assert not stale or "n8n Cloud" in cost.answer(review).partition("Over 90 days old")[2]


def test_fixed_costs_are_shared_among_the_teams_workflows():
    alone, shared = (estimate(chain(1, needs={"workflows": n}, usage={"runs_per_month": 10})).quotes for n in (1, 10))
    for id in ("n8n_cloud", "n8n_self_hosted"):
        assert shared[id].own.likely == alone[id].own.likely / 10


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"usage": {"runs_per_month": -5}}, r"usage\.runs_per_month"),
        ({"usage": {"runs_per_month": 5, "runs_low": 9}}, "runs_low"),
        ({"usage": {"every_minutes": 0}}, r"usage\.every_minutes"),
        ({"usage": {"model": "gpt-4o-mni"}}, r"usage\.model.*Did you mean 'gpt-4o-mini'"),
        ({"usage": {"steps": {"Post": {"items": 2}}}}, r"usage\.steps.*Did you mean 'Post 0'"),
        ({"usage": {"steps": {"Post 0": {"shares": {"yes": 1}}}}}, r"usage\.steps\.Post 0\.shares"),
        ({"usage": {"steps": {"Post 0": {"rounds": 3}}}}, r"Post 0\.rounds: no loop"),
        ({"prices": {"currency": "EURO"}}, r"prices\.currency.*Did you mean 'EUR'"),
        ({"prices": {"usd_per": {"USD": 2}}}, r"prices\.usd_per\.USD"),
        ({"prices": {"per_call": {"Post 0": -1}}}, r"prices\.per_call"),
        ({"prices": {"platforms": {"zappier": {"plan": "Free"}}}}, r"prices\.platforms.*Did you mean 'zapier'"),
        ({"prices": {"platforms": {"make": {"plan": "Gold"}}}}, r"prices\.platforms\.make\.plan"),
        ({"prices": {"platforms": {"make": {"plans": {"Core": {"per_month": 1}}}}}}, "Did you mean 'Core"),
        ({"prices": {"platforms": {"make": {"units": {"acton": 1}}}}}, r"make\.units.*Did you mean 'action'"),
    ],
)
def test_bad_answers_name_their_field(answers, message):
    with pytest.raises(InputError, match=message):
        estimate(chain(1, **answers))


def test_an_unknown_platform_is_a_bad_answer():
    (fault,) = chain(1, needs={"platform": "ifttt"}).bad_answers
    assert "needs.platform" in fault.text


VOLUMES = st.lists(st.floats(0, 9).map(lambda power: round(10**power) - 1), min_size=6, max_size=6).map(sorted)
BILLING = st.sampled_from(["annual", "monthly"])


def own_cost(id, runs, actions, prices, sharing=1):
    events = {"run": runs, "action": runs * actions, "second": runs * 3}
    load = Load(events=events, runs=runs, hand_hours=runs, steps=actions, sharing=sharing)
    return round(bill(id, load, prices).total, 9)


@pytest.mark.parametrize("id", platforms())
@seed(15)
@settings(max_examples=40)
@given(VOLUMES, st.integers(0, 12), BILLING, st.sampled_from([1, 3, 40]))
def test_a_bill_never_falls_as_volume_rises(id, volumes, actions, billing, sharing):
    prices = PriceList(Prices(billing=billing))
    totals = [own_cost(id, runs, actions, prices, sharing) for runs in volumes]
    assert totals == sorted(totals)


@pytest.mark.parametrize("id", ["n8n_cloud", "zapier", "make"])
@seed(15)
@settings(max_examples=40)
@given(VOLUMES, st.integers(1, 12), st.integers(0, 5000), st.integers(0, 500_000))
def test_a_bill_never_falls_as_the_owners_plan_is_outgrown(id, volumes, actions, fee, included):
    own = PlatformPrices(plan="Ours", plans={"Ours": PlanPrice(per_month=fee, included=included)})
    prices = PriceList(Prices(platforms={id: own}))
    totals = [own_cost(id, runs, actions, prices) for runs in volumes]
    assert totals == sorted(totals)


@pytest.mark.parametrize(
    ("dearer", "cheaper"), [("zapier", "make"), ("zapier", "n8n_cloud"), ("n8n_cloud", "n8n_self_hosted")]
)
@seed(15)
@settings(max_examples=8, deadline=None)
@given(VOLUMES, st.integers(4, 12), BILLING)
def test_more_volume_never_favours_the_platform_that_is_dearer_by_the_run(dearer, cheaper, volumes, actions, billing):
    def standing(runs):
        answers = {"usage": {"runs_per_month": runs}, "prices": {"billing": billing}, "needs": {"platform": dearer}}
        found = estimate(chain(actions, **answers), among=[dearer, cheaper])
        order = list(found.quotes)
        return order.index(cheaper) < order.index(dearer), found.best_move() is not None

    for answers in zip(*(standing(1000 + runs) for runs in [*volumes, 10**9]), strict=True):
        assert list(answers) == sorted(answers)
        assert answers[-1]


@pytest.mark.parametrize("id", [id for id in platforms() if tariff(id)])
@pytest.mark.parametrize("annual", [True, False])
def test_a_bill_never_falls_at_the_edge_of_a_plan(id, annual):
    listed = tariff(id)
    edges = {plan.included * times for plan in listed.plans.values() for times in (1, 3)}
    edges |= {tier.up_to or 0 for plan in listed.plans.values() for tier in plan.tiers}
    loads = [Load(events={"run": n, "action": n * (id == "zapier")}) for e in sorted(edges) for n in (e, e + 1)]
    assert [units(listed, load) for load in loads[::2]] == sorted(edges)
    totals = [cheapest(listed, load, annual).total for load in loads]
    assert totals == sorted(totals)


def test_the_manuals_example_is_valid():
    manual = (ROOT / "docs" / "cost.md").read_text("utf-8")
    answers = documents.from_yaml(manual.split("```yaml")[1].split("```")[0])["defaults"]
    assert estimate(chain(1, **answers)).quotes["zapier"].own.likely == 900


@pytest.mark.parametrize(
    ("prices", "place"),
    [
        ({"per_call": {"Fine": 1, "api.shop.example": -3, "Also": -1}}, "per_call.api.shop.example"),
        (
            {"platforms": {"make": {}, "zapier": {"plans": {"Old": {"per_month": 5}, "Ours": {"per_month": -5}}}}},
            "platforms.zapier.plans.Ours.per_month",
        ),
    ],
)
def test_a_wrong_price_among_several_is_named(prices, place):
    with pytest.raises(InputError) as refused:
        documents.typed(prices, Prices)
    assert str(refused.value) == f"{place}: must be at least 0."
