"""The controls of the cost notebook."""

from collections.abc import Iterator
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from kit.answers import Key
from kit.answers.entry import WITHDRAWN
from kit.answers.usage import RUNS, UPKEEP
from kit.base.words import count
from kit.decisions.cost import Quote, tables
from kit.decisions.cost.pricelist import PriceList
from kit.decisions.cost.quotes import OWN_PLAN
from kit.decisions.cost.traffic import LIKELY
from kit.decisions.selector.method import method
from kit.errors import InputError
from kit.facts.home import homes
from kit.knowledge.models import current as current_models
from kit.knowledge.platforms import platforms
from kit.review import Review
from kit.views import cost, html
from kit.views.desk import Desk
from kit.views.panels import Panel, row

WIDTH = 460
VOLUMES = [step * 10**power for power in range(7) for step in (1, 2, 3, 5, 7)] + [10**7]
NO_BUDGET = "No budget is set. Enter one above to check it."


def _volume_controls(panel: Panel) -> list[widgets.Widget]:
    """A slider and a box for the same answer. An empty box withdraws it."""
    key = ("usage", "runs_per_month")

    def without_range(runs: object) -> dict[Key, Any]:
        """A quiet and a busy month belong to the figure that is being replaced."""
        return {("usage", end): WITHDRAWN if runs == WITHDRAWN else None for end in ("runs_low", "runs_high")}

    def show(_: object = None) -> None:
        likely = round(panel.desk.review.volume.runs.likely)
        slider.options = [(f"{runs:,}", runs) for runs in sorted({*VOLUMES, likely})]
        slider.value = likely

    slider = widgets.SelectionSlider(
        options=[0], readout=False, continuous_update=False, layout={"width": f"{WIDTH}px"}
    )
    show()
    panel.bind(slider, key, show=show, also=without_range)
    return [panel.entry(key, RUNS, "not stated", WIDTH, also=without_range), slider]


def own_costs(panel: Panel, id: str) -> Iterator[widgets.Widget]:
    """Machines and upkeep, on a platform that has them."""
    if id in tables.hosting().setups:
        place, name = ("prices", "platforms", id), platforms()[id].name
        yield panel.entry((*place, "machines_per_month"), f"{name}: machines a month", "list price", WIDTH)
        yield panel.entry((*place, "hours_per_month"), f"{name}: {UPKEEP}", "a guess", WIDTH)


def price_paid(panel: Panel, quote: Quote, prices: PriceList) -> Iterator[widgets.Widget]:
    """What the owner really pays a platform: for a plan, or for machines and upkeep."""
    place = ("prices", "platforms", quote.platform)
    yield from own_costs(panel, quote.platform)
    if (tariff := prices.tariffs.get(quote.platform)) is None:
        return
    own = (*place, "plans", OWN_PLAN)

    def with_fee(fee: float | str | None) -> dict[Key, Any]:
        """The plan comes and goes with its fee, and so cannot go while it has an allowance."""
        if fee not in (None, WITHDRAWN):
            return {(*place, "plan"): OWN_PLAN}
        if panel.desk.session.own_value(panel.workflow, (*own, "included")) is not None:
            raise InputError(f"Type the new fee, or first empty the box for the {tariff.unit}s included.")
        return {(*place, "plan"): fee}

    def with_allowance(units: float | str | None) -> dict[Key, Any]:
        if units not in (None, WITHDRAWN) and panel.value((*own, "per_month")) is None:
            raise InputError("Say first what you pay a month.")
        return {}

    yield panel.entry((*own, "per_month"), f"{quote.name}: you pay a month", "list price", WIDTH, also=with_fee)
    yield panel.entry(
        (*own, "included"), f"{quote.name}: {tariff.unit}s included", "not stated", WIDTH, also=with_allowance
    )


def _entry(panel: Panel, section: str, key: str, label: str, placeholder: str = "not stated") -> widgets.Widget:
    return panel.entry((section, key), label, placeholder, WIDTH)


def _usage_controls(panel: Panel) -> Iterator[widgets.Widget]:
    analysis = panel.desk.analysis
    described = not analysis.workflow.steps
    where = {"nowhere yet" if described else "not answered": None} | {p.name: id for id, p in platforms().items()}
    yield panel.choice(("needs", "platform"), method().labels["platform"], where, WIDTH)
    yield panel.choice(("prices", "billing"), "Billing", {"by the year": "annual", "by the month": "monthly"}, WIDTH)
    yield _entry(panel, "usage", "items_per_run", "Items in a run")
    yield _entry(panel, "needs", "workflows", "Workflows on the same plan", "1")
    if described or analysis.triggers("schedule", "poll"):
        yield _entry(panel, "usage", "every_minutes", "Fires or checks every (minutes)")
    for key in ("steps", "model_steps") if described else ():
        yield _entry(panel, "needs", key, method().labels[key])
    yield from _model_controls(panel)
    yield _entry(panel, "prices", "hourly_rate", "An hour of work costs")
    rate = str(tables.currencies().per_euro["USD"])
    yield panel.entry(("prices", "usd_per", "EUR"), "Dollars for a euro", rate, WIDTH)


def _leaves_a_model_open(review: Review) -> bool:
    """Whether a step is billed for a model that nothing names. An agent's calls are billed to its model's step."""
    charges = () if review.unplaceable else review.cost.month.counts(LIKELY).calls
    return any(each.is_model and not each.model and each.workflow == review.workflow.key for each in charges)


def _model_controls(panel: Panel) -> Iterator[widgets.Widget]:
    analysis = panel.desk.analysis
    described = not analysis.workflow.steps
    models = [step for step in analysis.flow.live if step.model]
    named = [step for step in models if step.model and step.model.name]
    listed = {name: name for name in current_models(analysis.as_of)}
    if described or panel.value(("usage", "model")) or _leaves_a_model_open(panel.desk.review):
        label = "Model" if described else "Model, where a step names none"
        yield panel.choice(("usage", "model"), label, {"not stated": None} | listed, WIDTH)
    for step in named[:2]:
        key = ("usage", "steps", step.name, "model")
        yield panel.choice(key, f"Model of {step.name}", {"as exported": None} | listed, WIDTH)
    if models or described:
        yield _entry(panel, "usage", "input_tokens", "Tokens in, a call")
        yield _entry(panel, "usage", "output_tokens", "Tokens out, a call")


def _price_controls(panel: Panel) -> Iterator[widgets.Widget]:
    """The plan, and every step that reaches outside: any of them may be paid for."""
    review = panel.desk.review
    analysis = review.analysis
    ids = () if review.unplaceable else homes(analysis) or (review.cost.focus.platform,)
    yield row(*(each for id in ids for each in price_paid(panel, review.cost.quotes[id], review.cost.prices)))
    paid = analysis.having("metered")
    outside = [step for step in (*paid, *(analysis.acting - paid)) if not step.child and step.role != "code"]
    boxes = [panel.entry(("prices", "per_call", s.name), f"Price of {s.name}", "not stated", WIDTH) for s in outside]
    if boxes:
        yield widgets.Accordion([row(*boxes)], titles=[f"The price of a call, for {count(len(boxes), 'step')}"])


def what_if_panel(desk: Desk) -> Panel:
    """The answer and the chart, under the assumptions and the prices that move them."""

    def controls(panel: Panel) -> list[widgets.Widget]:
        return [row(*_volume_controls(panel), *_usage_controls(panel)), *_price_controls(panel)]

    return Panel(desk, cost.overview, controls, saves=True, made_for=lambda: homes(desk.analysis))


def budget_panel(desk: Desk) -> Panel:
    def render(review: Review) -> Markup:
        return cost.budgets(review) or html.para(NO_BUDGET, cls="muted")

    def controls(panel: Panel) -> list[widgets.Widget]:
        labels = {"per_run": "Budget for a run", "daily_cap": "Daily cap", "daily_alert": "Daily alert"}
        entries = [panel.entry(("prices", "budget", key), label, "none", WIDTH) for key, label in labels.items()]
        return [row(*entries, panel.entry(("usage", "peak_runs_per_day"), "Runs on a busy day", "not stated", WIDTH))]

    return Panel(desk, render, controls, saves=True)
