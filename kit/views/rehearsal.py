"""Rehearsed failures: the worst outcomes, and one run with its ledger and diagram."""

from collections.abc import Mapping
from typing import Any

from markupsafe import Markup
from msgspec.structs import replace
from pandas import DataFrame

from kit.base.words import count
from kit.decisions.monthly import QUESTION
from kit.facts.analysis import Analysis
from kit.model import Step
from kit.rehearsal.scenario import Fault, FaultKind, Scenario, known
from kit.rehearsal.simulate import check
from kit.rehearsal.trials import Trial, trial_runner
from kit.rehearsal.values import ALL, NONE
from kit.repair import Repaired
from kit.review import Review
from kit.views import fixes
from kit.views.diagram import PAGE_POINTS, diagram
from kit.views.html import render, typed

FAULTS: dict[str, tuple[FaultKind, int | None] | None] = {
    "is refused once": ("refused", 1),
    "keeps being refused": ("refused", None),
    "loses its reply": ("lost-reply", 1),
    "finds nothing": ("empty", None),
    "is cut off by a crash": ("crash", 1),
    "works": None,
}
SEQUELS: dict[str, dict[str, Any]] = {
    "nothing": {},
    "someone retries the run": {"execution_retries": 1},
    "the event comes again": {"deliveries": 2},
    "the sender tries again after an error": {"resend": True},
}
ANSWERS = {"approved": "approve", "refused": "decline", "never answered": None}
ITEM_TITLES = {ALL: "Whole batch", NONE: "With no item"}


def outcomes_table(review: Review, worst: int | None = None) -> DataFrame:
    """Each distinct harmful outcome, worst first: all of them, or the `worst` few that differ most."""
    outcomes = review.sweep.outcomes if worst is None else review.sweep.worst(worst)
    rows = [(o.kind, o.sentence, o.told, o.next_action, len(o.others), o.assumptions) for o in outcomes]
    columns = ["outcome", "what happens", "who is told", "safe next action", "other causes", "assumed"]
    return DataFrame(rows, columns=columns)


def trials_table(review: Review) -> DataFrame:
    """Every failure that was rehearsed, the harmless ones too. A second delivery has no step."""
    rows = [
        (
            trial.fault.step if trial.fault else "",
            trial.fault.kind if trial.fault else "delivered twice",
            trial.harm.kind,
            len(trial.harm.duplicated),
            len(trial.harm.missing),
            bool(trial.harm.told_by),
        )
        for trial in review.sweep.trials
    ]
    columns = ["step", "fault", "outcome", "writes repeated", "writes missing", "told"]
    return typed(DataFrame(rows, columns=columns), {"told": bool})


def section(review: Review, number: int = 3) -> Markup:
    """The worst outcomes, for the report."""
    swept = review.sweep
    if swept.outcomes:
        return render("rehearsal.worst", swept, outcomes_table(review, number), review.monthly_harm)
    matters = review.analysis.having("write", "unknown") and not review.workflow.stripped
    return render("rehearsal.harmless", swept) if matters else Markup()


def worst_section(review: Review) -> Markup:
    """The report's section, or why there is none."""
    return section(review) or render("rehearsal.nothing_to_lose", review.sweep)


def monthly_section(review: Review) -> Markup:
    return render("rehearsal.monthly", review.monthly_harm, QUESTION)


def ledger(trial: Trial) -> DataFrame:
    """Committed writes: a row for each step, and a column for each item."""
    counts: dict[str, dict[str, int]] = {step: {} for step in trial.clean.committed} | trial.result.committed
    extra = [
        item for item in (ALL, NONE) if any(item in row for row in (*counts.values(), *trial.clean.committed.values()))
    ]
    items = list(dict.fromkeys([*trial.scenario.ids, *extra]))
    return DataFrame([[row.get(item, 0) for item in items] for row in counts.values()], list(counts), items, dtype=int)


def ledger_view(trial: Trial) -> Markup:
    counts = ledger(trial)
    titles = {item: ITEM_TITLES.get(item, f"Item {item}") for item in counts.columns}
    rows = [{"step": step, "times": times} for step, times in counts.to_dict("index").items()]
    return render("rehearsal.ledger", rows, titles, trial.harm)


def _mark(trial: Trial, step: Step) -> tuple[str, str]:
    """A step's caption and tone on the diagram."""
    result, harm, name = trial.result, trial.harm, step.name
    committed = sum(result.committed.get(name, {}).values())
    writes = count(committed, "write")
    if name in harm.duplicated:
        return f"{writes}, repeated", "bad"
    if name in result.failed:
        return f"fails after {writes}" if committed else "fails", "bad"
    if not result.reached.get(name):
        return "not reached", "idle"
    if name in harm.missing or name in harm.blank:
        return f"{writes}, {'some empty' if name in harm.blank else 'too few'}", "warn"
    if committed:
        return writes, "good"
    return "" if step.trigger or step.role == "split" else count(result.reached[name], "item"), "good"


def _drawn(trial: Trial, room: int = PAGE_POINTS) -> Markup:
    marks = {step.name: _mark(trial, step) for step in trial.analysis.workflow.steps}
    return diagram(trial.analysis, marks, room)


def run_view(trial: Trial) -> Markup:
    """One run: what happened, the ledger, and the diagram."""
    return render("rehearsal.run", trial, ledger_view(trial), _drawn(trial))


def _played(analysis: Analysis, scenario: Scenario, step: str) -> Trial:
    return trial_runner(analysis).trial(scenario, step, lenient=bool(scenario.faults))


def play(
    analysis: Analysis,
    step: str,
    fault: str = "is refused once",
    item: str | None = None,
    then: str = "nothing",
    approval: str = "approved",
    ways: Mapping[str, str] | None = None,
) -> Trial:
    """The run that the notebook's controls describe."""
    stage = trial_runner(analysis)
    for what, given, choices in (
        ("step", step, stage.tree.steps),
        ("fault", fault, FAULTS),
        ("sequel", then, SEQUELS),
        ("answer", approval, ANSWERS),
    ):
        known(what, given, choices)
    scenario: Scenario = replace(
        stage.scenario(step), approval=ANSWERS[approval], ways=dict(ways or {}), **SEQUELS[then]
    )
    if chosen := FAULTS[fault]:
        called = stage.tree.steps[step][1].call
        kind = "timeout" if chosen[0] == "lost-reply" and called and not called.checks_status else chosen[0]
        scenario = replace(scenario, faults=(Fault(step=step, kind=kind, item=item and str(item), times=chosen[1]),))
    check(stage.tree, scenario)
    return _played(analysis, scenario, step)


def replayed(trial: Trial, step: str, repaired: Repaired) -> Trial:
    """A run of `play`, played in the same way on the repaired workflow."""
    return _played(repaired.verified, trial.scenario, step)


def differ(before: Trial, after: Trial) -> bool:
    """Whether a repair shows in a run. The writes of the steps that it adds do not count."""
    steps = trial_runner(before.analysis).tree.steps

    def outcome(trial: Trial) -> tuple[object, ...]:
        writes = {step: made for step, made in trial.result.committed.items() if made and step in steps}
        return writes, trial.harm.kind, trial.result.runs, trial.harm.told_by

    return outcome(before) != outcome(after)


def before_and_after(review: Review, trial: Trial, step: str, repaired: Repaired) -> Markup:
    """The same failure on the workflow as it is, and with some fixes made."""
    trials = _played(trial.analysis, trial.scenario, step), replayed(trial, step, repaired)  # on the same assumptions
    ledgers, diagrams = list(map(ledger_view, trials)), [_drawn(each, PAGE_POINTS // 2) for each in trials]
    return render("rehearsal.compared", fixes.outcome(review, repaired), trials, ledgers, diagrams, differ(*trials))
