"""How often a workflow runs in a month of 30 days: the owner's figure, else its history, its schedule, or a guess."""

from math import sqrt
from typing import Literal, NamedTuple

from msgspec import Struct

from kit.base.words import MONTH_SECONDS, quoted
from kit.facts import calls
from kit.facts.analysis import Analysis
from kit.model import Trigger
from kit.model.history import Measured

MONTH_MINUTES = MONTH_SECONDS // 60


class Range(NamedTuple):
    low: float
    likely: float
    high: float

    def __str__(self) -> str:
        return about(self.likely) if self.low == self.high else f"{about(self.low)} to {about(self.high)}"


def exactly(value: float) -> Range:
    return Range(value, value, value)


EVENTS = Range(100, 1_000, 10_000)  # guesses, by what starts the workflow
OCCASIONAL = Range(1, 10, 100)
SCHEDULED = Range(30, 720, 2_880)  # daily, hourly, every 15 minutes
POLLS = Range(720, 2_880, 8_640)  # hourly, every 15 minutes, every 5


class Volume(Struct, frozen=True, kw_only=True):
    runs: Range
    basis: Literal["owner", "measured", "schedule", "guess"]
    source: str  # the basis in words, such as "measured on 240 runs over 14 days to 2026-12-31"
    shares: dict[str, float] = {}  # of the runs, by the step that starts them
    polls: dict[str, Range] = {}  # checks a month, by polling trigger
    question: str = ""  # what the owner could say to replace a guess

    def __str__(self) -> str:
        return f"{self.runs} run{'' if str(self.runs) == '1' else 's'} a month ({self.source})"


def about(value: float) -> str:
    """A quantity to three significant figures.

    >>> about(4512.7), about(4.2857), about(0.05)
    ('4,510', '4.29', '0.05')
    """
    return f"{float(f'{value:.3g}'):,.10f}".rstrip("0").rstrip(".")


def _firings(trigger: Trigger, every_minutes: float | None, guess: Range) -> Range:
    known = MONTH_MINUTES / every_minutes if every_minutes else trigger.per_month
    return guess if known is None else exactly(known)


def _expected(trigger: Trigger, every_minutes: float | None) -> Range:
    if trigger.kind == "schedule" or (trigger.kind == "unknown" and every_minutes):
        return _firings(trigger, every_minutes, SCHEDULED)
    if trigger.kind == "poll":
        return Range(*map(min, EVENTS, _firings(trigger, every_minutes, POLLS)))
    return OCCASIONAL if trigger.kind in ("manual", "error") else EVENTS


def _measured(measured: Measured, rate: float) -> Range:
    """Two standard errors of a count, and at least a factor of two for less than a full week."""
    spread = max(1 + 2 / sqrt(measured.runs), 2 if measured.too_short else 1)
    return Range(*(float(f"{runs:.2g}") for runs in (rate / spread, rate, rate * spread)))


def _starters(analysis: Analysis) -> dict[str, Trigger]:
    """The triggers that count. Beside any other, a test button or an entry for callers adds no runs of its own."""
    flow = analysis.flow
    wired = [step for step in flow.triggers if flow.out[step.name] or flow.helpers[step.name]]
    triggers = {step.name: step.trigger for step in wired or flow.triggers if step.trigger}
    for minor in (("manual", "call", "error"), ("manual",), ()):
        if chosen := {name: trigger for name, trigger in triggers.items() if trigger.kind not in minor}:
            return chosen
    return {}


def _from_callers(analysis: Analysis) -> Range | None:
    """About once for each run of the workflows above it. A branch makes that less, and a list more."""
    if not analysis.callers or calls.own_triggers(analysis) or not (origins := calls.origins(analysis)):
        return None
    low, likely, high = map(sum, zip(*(volume(each).runs for each in origins), strict=True))
    return Range(low / 2, likely, high * 2)


def volume(analysis: Analysis) -> Volume:
    usage, measured, triggers = analysis.answers.usage, analysis.measured, _starters(analysis)
    every = usage.every_minutes
    each = {name: _expected(trigger, every) for name, trigger in triggers.items()}
    polls = {name: _firings(trigger, every, POLLS) for name, trigger in triggers.items() if trigger.kind == "poll"}
    if inherited := _from_callers(analysis):
        each |= dict.fromkeys(analysis.triggers("call").names[:1], inherited)
    alone = _expected(Trigger(kind="unknown"), every)
    runs = Range(*map(sum, zip(*each.values(), strict=True))) if each else alone
    shares = {name: own.likely / runs.likely if runs.likely else 1 / len(each) for name, own in each.items()}
    timed = runs.low == runs.high and not polls
    untimed = [name for name, t in triggers.items() if t.kind in ("schedule", "poll") and t.per_month is None]
    question = f"How often does {quoted(untimed[0])} fire? Set usage.every_minutes." if untimed and not every else ""

    basis: Literal["owner", "measured", "schedule", "guess"]
    if (stated := usage.runs_per_month) is not None:
        runs = exactly(stated) if timed else Range(stated / 2, stated, stated * 2)
        basis, source = "owner", "the owner's figure"
    elif measured and measured.per_month and not (timed and (every or measured.too_short)):
        runs, basis = _measured(measured, measured.per_month), "measured"
        source = f"measured on {measured.sample}{', a short sample' if measured.too_short else ''}"
    elif timed:
        basis, source = "schedule", "its schedule"
    else:
        basis, source = "guess", "a guess from the runs of its callers" if inherited else "a guess"
        history = ", or add a week of run history" if analysis.workflow.steps else ""
        question = question or f"How many runs a month? Set usage.runs_per_month{history}."
    low, high = usage.runs_low, usage.runs_high
    if low is not None and high is not None and stated is None:
        runs, basis, source = Range(low, sqrt(low * high) or high / 2, high), "owner", "the owner's range"
    else:
        if low is not None:
            runs = Range(low, max(runs.likely, low), max(runs.high, low))
        if high is not None:
            runs = Range(min(runs.low, high), min(runs.likely, high), high)
    if basis != "guess" and not polls:
        question = ""
    return Volume(runs=runs, basis=basis, source=source, shares=shares, polls=polls, question=question)
