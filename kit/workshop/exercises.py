"""Feedback on predictions and exercises. A design is judged by what it does, so every repair that works passes."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any, Literal

from markupsafe import Markup
from msgspec import Struct

from kit.base.words import capitalized, quoted, series
from kit.errors import InputError
from kit.facts.origins import words_in
from kit.knowledge import DATA, table
from kit.model.expr import UNKNOWN, walk
from kit.rehearsal.scenario import Scenario, known
from kit.rehearsal.trials import Trial
from kit.review import Review
from kit.views import html
from kit.workshop import designs
from kit.workshop.primitives import JUDGES

State = Literal["open", "wrong", "right"]


class QuizQuestion(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    right: str | int | None = None
    fact: str = ""  # in place of `right`: where the review has the answer, such as analysis/effects/Charge/kind
    why: str  # for any wrong answer; a prediction shows it either way
    wrong: dict[str | int, str] = {}  # for particular wrong answers


class Demand(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One thing that a design must do."""

    otherwise: str
    given: Scenario | None = None
    writes: dict[str, int] = {}  # by step, for each item
    reaches: dict[str, int] = {}  # by step: how often it runs in all
    undoes: dict[str, int] = {}  # by step: how often a step that compensates it writes
    tells: bool | None = None  # the run alerts, or sends a message that is no part of its usual work
    keeps: bool | None = None  # the item is stored as a dead letter
    order: tuple[str, ...] = ()  # steps, each always before the next
    sound_claim: bool = False  # there is a claim, and each has a key and no retry
    without: tuple[str, ...] = ()  # rules that find nothing
    carries: dict[str, dict[str, str]] = {}  # by step and setting: the field of the trigger that it is made from
    lacks: dict[str, dict[str, str]] = {}  # by step and setting: a pattern that the learner's text does not match
    facts: dict[str, list[Any]] = {}  # the values allowed at a place in the review


class Exercise(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    takes: Literal["prediction", "choices", "sketch", "fixes", "settings", "answers", "function"]
    about: str = ""  # the example, or the sketch to start from
    answers: str = ""  # the owner's, about it
    choices: tuple[str, ...] = ()  # none: a number
    questions: dict[str, QuizQuestion] = {}
    demands: tuple[Demand, ...] = ()
    problems: dict[str, str] = {}  # by what the function's judge calls them
    praise: str = ""


class Feedback(Struct, frozen=True):
    state: State
    heading: str
    text: tuple[object, ...]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": html.page(html.render("workshop.feedback", self)), "text/plain": self.heading}


class ExerciseWords(Struct, frozen=True, forbid_unknown_fields=True):
    begin: str
    prompts: dict[str, str]


def _words() -> ExerciseWords:
    return table("workshop/words.yaml", ExerciseWords)


@cache
def exercises() -> dict[str, Exercise]:
    lessons = (table(f"workshop/{file.name}", dict[str, Exercise]) for file in DATA.glob("workshop/lesson*.yaml"))
    return {name: exercise for lesson in lessons for name, exercise in lesson.items()}


def begin() -> html.Page:
    """A lesson's first output, which also brings the style."""
    return html.page(html.style(), html.render("parts.sentences", [_words().begin], "callout"))


def _your_turn(exercise: Exercise) -> Feedback:
    return Feedback("open", "Your turn", (_words().prompts[exercise.takes],))


def _not_yet(*text: object) -> Feedback:
    return Feedback("wrong", "Not yet", text)


def _fact(review: Review, place: str) -> Any:
    """None if the learner has taken away what it was about."""
    value: Any = review
    for part in place.split("/"):
        value = value.get(part) if isinstance(value, Mapping) else getattr(value, part, None)
    return value


def _tidy(exercise: Exercise, answer: Any) -> str | int:
    """An answer as the data spells it."""
    text = str(answer).strip().lower()
    if not exercise.choices:
        try:
            return round(float(text.replace(",", "")))
        except (ValueError, OverflowError):
            raise InputError("Answer with a number, such as 3.") from None
    if text not in exercise.choices:
        raise InputError(
            f"{quoted(str(answer))} is not on offer. Choose {series(map(quoted, exercise.choices), 'or')}."
        )
    return text


def _truth(exercise: Exercise, question: QuizQuestion) -> Any:
    return _fact(designs.example(exercise.about, exercise.answers), question.fact) if question.fact else question.right


def _prediction(exercise: Exercise, answer: Any) -> Feedback:
    (question,) = exercise.questions.values()
    guess = _tidy(exercise, answer)
    if guess == _truth(exercise, question):
        return Feedback("right", "As you predicted", (question.why,))
    said = f"You said {quoted(str(answer))}. {question.wrong.get(guess, '')}"
    return Feedback("wrong", "A surprise, then", (said, question.why))


def _choices(exercise: Exercise, answer: Mapping[str, Any]) -> Feedback:
    for name in answer:
        known("question", str(name), exercise.questions)
    given = {name: _tidy(exercise, each) for name, each in answer.items() if each not in (..., None, "")}
    if not given:
        return _your_turn(exercise)
    mistakes = [
        Markup("<strong>{}:</strong> {}").format(name, question.wrong.get(given[name], question.why))
        for name, question in exercise.questions.items()
        if name in given and given[name] != _truth(exercise, question)
    ]
    if mistakes:
        return _not_yet(*mistakes)
    if left := [name for name in exercise.questions if name not in given]:
        return Feedback("open", "Right so far", (f"Still to answer: {series(map(quoted, left))}.",))
    return Feedback("right", "Right", (exercise.praise,))


def _told(demand: Demand, trial: Trial) -> bool:
    """Whether the run alerts, or sends a message that is no part of its usual work."""
    usual = {*demand.writes, *(trial.clean.committed if trial.fault else ())}
    messages = [name for name, effect in trial.analysis.effects.items() if effect.kind in ("notify", "send")]
    return bool(trial.result.alerted) or any(trial.result.committed.get(name) for name in messages if name not in usual)


def _writes_as_demanded(demand: Demand, trial: Trial) -> bool:
    def times(names: list[str]) -> set[int]:
        committed = trial.result.committed
        return {sum(committed.get(name, {}).get(id, 0) for name in names) for id in trial.scenario.ids}

    def undoers(name: str) -> list[str]:
        return [step.name for step in trial.analysis.workflow.steps if step.failure.compensates == name]

    done = all(times([name]) == {wanted} for name, wanted in demand.writes.items())
    return done and all(times(undoers(name)) == {wanted} for name, wanted in demand.undoes.items())


def _played_well(demand: Demand, trial: Trial) -> bool:
    result = trial.result
    return (
        not result.undecided
        and _writes_as_demanded(demand, trial)
        and all(result.reached.get(name, 0) == wanted for name, wanted in demand.reaches.items())
        and demand.tells in (None, _told(demand, trial))
        and demand.keeps in (None, bool(result.parked))
    )


def _missing_step(demand: Demand, review: Review) -> str | None:
    faults = demand.given.faults if demand.given else ()
    named = (*demand.writes, *demand.reaches, *demand.undoes, *demand.order, *(fault.step for fault in faults))
    return next((name for name in named if name not in review.analysis.flow.every), None)


def _claims_soundly(review: Review) -> bool:
    claims = [step for step in review.analysis.flow.live if review.analysis.effects[step.name].claims]
    return bool(claims) and all(step.key and not step.failure.retry for step in claims)


def _fields_carried(review: Review, name: str, setting: str) -> set[str]:
    """The fields of the trigger that a setting is made from, whether escaped or not."""
    step = review.workflow[name]
    reads = [node for node in walk(step.items.computed.get(setting, UNKNOWN)) if node.op == "ref"]
    reaching = (words for read in reads for words in words_in(review.analysis, step, read))
    return {".".join(words.path) for words in reaching if words.step.trigger}


def _carries(demand: Demand, review: Review) -> bool:
    wanted = ((name, *each) for name, fields in demand.carries.items() for each in fields.items())
    return all(field in _fields_carried(review, name, setting) for name, setting, field in wanted)


def _lacks(demand: Demand, typed: Any) -> bool:
    unwanted = ((name, *each) for name, patterns in demand.lacks.items() for each in patterns.items())
    return not any(re.search(pattern, typed.get(name, {}).get(setting, "")) for name, setting, pattern in unwanted)


def _well_built(demand: Demand, review: Review) -> bool:
    if not _carries(demand, review):
        return False
    if demand.sound_claim and not _claims_soundly(review):
        return False
    dominators = review.analysis.flow.dominators
    in_order = all(earlier in dominators[later] for earlier, later in pairwise(demand.order))
    return in_order and all(_fact(review, place) in allowed for place, allowed in demand.facts.items())


def _unmet(demand: Demand, review: Review, typed: Any) -> Feedback | None:
    if name := _missing_step(demand, review):
        return _not_yet(f"The run no longer has a step called {quoted(name)}. Keep the steps and their names.")
    if demand.given and not _played_well(demand, trial := designs.rehearse(review, demand.given)):
        seen = trial.result.undecided or (trial.sentence if trial.cause or trial.harm.kind != "harmless" else "")
        return _not_yet(demand.otherwise, f"Rehearsed: {seen}" if seen and not demand.reaches else "")
    if demand.without and (found := [each for each in review.findings if each.rule in demand.without]):
        return _not_yet(demand.otherwise, f"Found: {found[0].consequence}")
    return None if _well_built(demand, review) and _lacks(demand, typed) else _not_yet(demand.otherwise)


def _left_alone(exercise: Exercise, answer: Any, start: Review, review: Review) -> bool:
    if exercise.takes == "settings":
        return not designs.is_changed(exercise.about, answer)
    before, after = ((r.workflow.steps, r.workflow.edges, r.analysis.answers) for r in (start, review))
    return before == after and exercise.takes != "fixes"


def _design(exercise: Exercise, answer: Any) -> Feedback:
    start = designs.example(exercise.about, exercise.answers)
    match exercise.takes:
        case "sketch":
            review = designs.sketch(answer)
        case "settings":
            review = designs.edited(exercise.about, answer)
        case "answers":
            review = designs.example(exercise.about, answer)
        case _:
            review = Review(designs.fixed(start, answer).analysis)
    if _left_alone(exercise, answer, start, review):
        return _your_turn(exercise)
    unmet = next(filter(None, (_unmet(demand, review, answer) for demand in exercise.demands)), None)
    return unmet or Feedback("right", "Right", (exercise.praise,))


def _function(name: str, exercise: Exercise, function: Any) -> Feedback:
    if ... in function.__code__.co_consts:
        return _your_turn(exercise)
    try:
        problem = JUDGES[name](function)
    except Exception as error:  # whatever the learner's code raises
        return _not_yet(f"Your function stopped with {type(error).__name__}: {error}")
    return _not_yet(exercise.problems[problem]) if problem else Feedback("right", "Right", (exercise.praise,))


SHAPES: dict[str, tuple[Any, str]] = {
    "choices": (Mapping, "names and answers, in braces"),
    "settings": (Mapping, "steps and their settings, in braces"),
    "sketch": (str, "a sketch, between triple quotes"),
    "answers": (str, "answers, between triple quotes"),
    "fixes": (str | list | tuple | set, "a list of fixes, in square brackets"),
    "function": (type(begin), "the function's name, with no brackets after it"),
}


def check(name: str, answer: Any) -> Feedback:
    """Feedback on an answer. One that is missing or cannot be read raises nothing."""
    known("exercise", name, exercises())
    exercise = exercises()[name]
    if answer in (..., None, "", [], [...], {}):
        return _your_turn(exercise)
    shape, wanted = SHAPES.get(exercise.takes, (object, ""))
    if not isinstance(answer, shape):
        return _not_yet(f"This exercise takes {wanted}.")
    try:
        if exercise.takes == "function":
            return _function(name, exercise, answer)
        return {"prediction": _prediction, "choices": _choices}.get(exercise.takes, _design)(exercise, answer)
    except InputError as error:
        return _not_yet(capitalized(str(error)))
