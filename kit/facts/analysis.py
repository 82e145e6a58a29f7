"""One workflow with its effects, answers and sub-workflows. The other modules here answer questions about it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable
from datetime import date
from functools import wraps
from inspect import CO_VARARGS
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar

from msgspec import Struct, field

from kit.answers import Answers, AnswersFile, BadAnswer
from kit.answers.schema import Overrule
from kit.base.caching import cached_property
from kit.effects import classify
from kit.effects.combine import one_of_each
from kit.facts.copies import backed_up, compare
from kit.facts.items import Items
from kit.facts.keys import Keys
from kit.facts.library import Library, deepest_first
from kit.facts.lineage import Lineage
from kit.knowledge.engines import Engine, engine
from kit.model import Effect, EffectName, Flaw, Role, Step, StepSet, Trait, TriggerKind, Workflow
from kit.model.flow import Flow
from kit.model.history import Measured, Run, measure
from kit.model.shape import Slot
from kit.model.step import is_read

P = ParamSpec("P")
T = TypeVar("T")
About = TypeVar("About", "Analysis", Library)


Feature = Role | TriggerKind | EffectName | Literal["helper", "cycle", "key", "history", "checklist", "flaw"]


class _Groups(dict[tuple[str, ...], StepSet]):
    """Labelled steps. Under some labels are the steps with any of them, which every rule asks for again."""

    __slots__ = ("none", "sets")

    def __init__(self, flow: Flow, labelled: Iterable[tuple[str, Step]]) -> None:
        self.none = flow.none
        members = defaultdict(list)
        for label, step in labelled:
            members[label].append(step)
        self.sets = {label: flow.every.of(steps) for label, steps in members.items()}

    def __missing__(self, labels: tuple[str, ...]) -> StepSet:
        found = self.none
        for label in labels:
            if label in self.sets:
                found = self.sets[label] if found is self.none else found | self.sets[label]
        self[labels] = found
        return found


class Analysis(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    workflow: Workflow
    answers: Answers = Answers()
    bad_answers: tuple[BadAnswer, ...] = ()  # what is wrong with its entry in review.yaml
    as_of: date  # the only clock
    library: Library = field(default_factory=Library)
    beside: Library | None = None  # for an idea, the exports that were given with it
    newer: Workflow | None = None  # the copy that replaces this one
    set_aside: bool = False  # archived, stale or empty, and not asked for by name: it is listed, not reviewed
    runs: tuple[Run, ...] = ()  # this workflow's run history
    strict: bool = False  # the whole checklist is asked of every write
    illustrated: bool = True  # findings quote a rehearsal, which is slow and decides none of them

    def __repr__(self) -> str:
        return f"Analysis({self.workflow.title!r})"

    @cached_property
    def measured(self) -> Measured | None:
        """What its run history shows, if it has one."""
        return measure(self.runs)

    @property
    def overrule(self) -> Overrule | None:
        """The meeting's ruling, while it is in force."""
        ruling = None if self.bad_answers else self.answers.overrule
        return ruling if ruling and ruling.expires >= self.as_of else None

    @cached_property
    def remembered(self) -> dict[object, Any]:
        """What `fact` keeps."""
        return {}

    @cached_property
    def engine(self) -> Engine:
        return engine(self.workflow.engine)

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.workflow, breadth_first=self.engine.order == "breadth")

    @cached_property
    def children(self) -> dict[str, "Analysis"]:
        """For each step that calls one of the given workflows, that workflow. Calls may form cycles."""
        library = {".": self, self.workflow.key: self}
        calls = {step.name: step.child.workflow for step in self.workflow.steps if step.child}
        return {name: child for name, key in calls.items() if (child := library.get(key) or self.library.get(key))}

    @cached_property
    def callers(self) -> list[tuple["Analysis", Step]]:
        """Each live step of another workflow under review that calls this one."""
        own = self.workflow
        others = (other for other in self.library.naming(own) if not other.set_aside and other.workflow is not own)
        calls = ((other, name) for other in others for name, child in other.children.items() if child.workflow is own)
        return [(other, other.workflow[name]) for other, name in calls if name in other.enabled]

    @cached_property
    def all_calls(self) -> list[tuple["Analysis", Step]]:
        """The callers, with its calls to itself. It is empty if there may be others, as outside a whole backup."""
        if self.workflow.platform not in self.library.whole or not self.callers:
            return []
        return self.callers + [(self, self.workflow[name]) for name, child in self.children.items() if child is self]

    @cached_property
    def when_called(self) -> StepSet:
        """The steps that run when another workflow calls this one."""
        entries = self.triggers("call").names or self.flow.starts
        return self.flow.none.union(self.flow.after[entry] for entry in entries) & self.enabled

    @cached_property
    def _classified(self) -> dict[str, Effect]:
        """Each step's own effect, before its key or the inside of a sub-workflow is looked at."""
        return classify(self.flow, self.answers.steps, {})

    @cached_property
    def lineage(self) -> Lineage:
        return Lineage(self.flow)

    @cached_property
    def _own_items(self) -> Items:
        return Items(self.flow, self._classified, self.engine)

    @cached_property
    def items(self) -> Items:
        called = {name: child._own_items for name, child in self.children.items()}
        calls = [(caller._own_items, step) for caller, step in self.all_calls]
        return Items(self.flow, self._classified, self.engine, called, calls) if called or calls else self._own_items

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.workflow, self._classified, self.lineage, self.items)

    @cached_property
    def _own_effects(self) -> dict[str, Effect]:
        """Where a person has said whether a step may be repeated, its key does not overrule them."""
        keyed = (step for step in self.workflow.steps if step.key)
        claims = {step.name: (step.claim, self.answers.steps.get(step.name)) for step in keyed}
        unstated = (name for name in claims if not any(claim and claim.repeat for claim in claims[name]))
        return self._classified | {name: self.keys.applied(self.workflow[name]) for name in unstated}

    def _when_called_runs(self) -> list["Analysis"]:
        names = (step.name for step in self.when_called if step.name not in self.answers.steps)
        return [self.children[name] for name in names if name in self.children]

    def _gather_inside(self) -> list[Effect]:
        known = self.library.inside
        effects, pending, seen = list[Effect](), [self], {self}
        while pending:
            if (current := pending.pop()) in known:
                effects += known[current]
                continue
            calls = current.children.keys() - current.answers.steps.keys()
            effects += (current._own_effects[step.name] for step in current.when_called if step.name not in calls)
            pending += (fresh := [child for child in dict.fromkeys(current._when_called_runs()) if child not in seen])
            seen.update(fresh)
        return one_of_each(effects)

    def _inside(self) -> list[Effect]:
        """The effects of calling this workflow, those of the workflows that it calls included."""
        known = self.library.inside
        for each in deepest_first(self, lambda caller: () if caller in known else caller._when_called_runs()):
            known[each] = each._gather_inside()
        return known[self]

    @cached_property
    def effects(self) -> dict[str, Effect]:
        """Every step's effect, by step name, with the owner's corrections applied."""
        if not self.children:
            return self._own_effects
        inside = {child: child._inside() for child in set(self.children.values())}
        called = classify(self.flow, self.answers.steps, {name: inside[child] for name, child in self.children.items()})
        return self._own_effects | {name: called[name] for name in self.children}

    @cached_property
    def _by_effect(self) -> _Groups:
        effects = self.effects
        return _Groups(self.flow, [(effects[step.name].effect, step) for step in self.flow.live])

    @cached_property
    def _by_role(self) -> _Groups:
        return _Groups(self.flow, [(step.role, step) for step in self.flow.live])

    @cached_property
    def _by_trigger(self) -> _Groups:
        return _Groups(self.flow, [(step.trigger.kind, step) for step in self.flow.triggers if step.trigger])

    @cached_property
    def features(self) -> set[str]:
        """What its live steps are and do, what else it has, and as "flaw" the id of each flaw's rule."""
        others = {
            "helper": self.flow.user,
            "cycle": self.flow.back,
            "key": [step for step in self.flow.live if step.key],
            "history": self.runs,
            "checklist": self.strict or self.workflow.declared,
        }
        labels = {*self._by_role.sets, *self._by_trigger.sets, *self._by_effect.sets, *self._flaws}
        return labels.union([feature for feature, present in others.items() if present])

    def having(self, *effects: EffectName) -> StepSet:
        """The live steps with one of these effects."""
        groups = self._by_effect
        return groups.sets.get(effects[0], groups.none) if len(effects) == 1 else groups[effects]

    def role(self, *roles: Role) -> StepSet:
        groups = self._by_role
        return groups.sets.get(roles[0], groups.none) if len(roles) == 1 else groups[roles]

    def has(self, step: Step, trait: Trait) -> bool:
        return trait in self.effects[step.name].traits

    @cached_property
    def enabled(self) -> StepSet:
        return self.flow.enabled

    @cached_property
    def writes(self) -> StepSet:
        return self.having("write")

    @cached_property
    def acting(self) -> StepSet:
        """The live steps that reach outside the run, or may."""
        return self.enabled - self.having("none")

    @cached_property
    def using_models(self) -> StepSet:
        """The live steps that name or call a model, helpers included."""
        effects = self.effects
        return self.enabled.of([s for s in self.flow.live if s.model or "calls_model" in effects[s.name].traits])

    @cached_property
    def retrying(self) -> StepSet:
        return self.enabled.of([step for step in self.flow.live if step.failure.retry])

    @cached_property
    def carrying_on(self) -> StepSet:
        """The live steps whose failure is not known to stop the run."""
        return self.enabled.of([step for step in self.flow.live if step.failure.on_error != "stop"])

    @cached_property
    def models(self) -> StepSet:
        """The steps on the main path whose output a model wrote."""
        return self.using_models.where(lambda step: self.flow.host(step.name) == step.name)

    @cached_property
    def after_models(self) -> StepSet:
        """All that one of those steps leads to."""
        return self.flow.none.union(self.flow.later(model.name) for model in self.models)

    def triggers(self, *kinds: TriggerKind) -> StepSet:
        groups = self._by_trigger
        return groups.sets.get(kinds[0], groups.none) if len(kinds) == 1 else groups[kinds]

    def reached_by(self, *kinds: TriggerKind) -> StepSet:
        starts = self._by_trigger[kinds]
        return starts and starts.union([self.flow.after[step.name] for step in starts])

    @cached_property
    def on_failure(self) -> StepSet:
        """The steps that run only once something has failed."""
        flow = self.flow
        if flow.after_success is flow.after and not self.triggers("error"):
            return flow.none
        usual = flow.set_of(flow.starts) - self.triggers("error")
        return flow.every - flow.none.union([flow.after_success[step.name] for step in usual])

    @cached_property
    def rejoined(self) -> StepSet:
        """The steps at which several edges meet, and all that follows them."""
        flow = self.flow
        return flow.none.union([flow.after[name] for name in flow.order if len(flow.into[name]) > 1])

    @cached_property
    def _flaws(self) -> dict[str, list[tuple[Step, Flaw]]]:
        found = defaultdict(list)
        for step in self.workflow.steps:
            for flaw in step.flaws:
                found[flaw.rule].append((step, flaw))
        return found

    @cached_property
    def slots(self) -> list[tuple[Step, Slot]]:
        """Each value that a live step puts to a particular use."""
        return [
            (step, slot) for step in self.flow.live for slot in step.items.slots if is_read(slot.setting, step.flaws)
        ]

    def flaws(self, rule: str) -> list[tuple[Step, Flaw]]:
        """What the reader saw in the raw export for one rule, on any step, live or not."""
        return self._flaws.get(rule, [])


def fact(work_out: Callable[Concatenate[About, P], T]) -> Callable[Concatenate[About, P], T]:
    """Remember an answer for as long as its analysis or library lives. Further arguments are given by position."""

    @wraps(work_out)
    def remembered(analysis: Any, /, *args: Any) -> Any:
        answers, question = analysis.remembered, (work_out, args) if args else work_out
        if question not in answers:
            answers[question] = work_out(analysis, *args)  # type: ignore[call-arg]
        return answers[question]

    @wraps(work_out)
    def remembered_once(analysis: Any, /) -> Any:
        answers = analysis.remembered
        if work_out not in answers:
            answers[work_out] = work_out(analysis)  # type: ignore[call-arg]
        return answers[work_out]

    takes_more = work_out.__code__.co_argcount > 1 or work_out.__code__.co_flags & CO_VARARGS
    return remembered if takes_more else remembered_once  # type: ignore[return-value]


def _histories(workflows: list[Workflow], runs: Iterable[Run]) -> dict[str, list[Run]]:
    """The runs of each workflow, by its key."""
    keys, nameless = {w.key for w in workflows}, {w.name for w in workflows if not w.id}
    history = defaultdict(list)
    for run in runs:
        by_name = run.workflow not in keys and run.workflow_name in nameless
        history[run.workflow_name if by_name else run.workflow].append(run)
    return history


def analyse(
    workflows: Iterable[Workflow],
    answers_file: AnswersFile,
    as_of: date,
    runs: Iterable[Run] = (),
    named: Container[str] = (),
    partial: bool = False,
) -> list[Analysis]:
    """Each copy, with its answers, its run history, and the others as possible sub-workflows.

    `named` holds the files that were asked for themselves. `partial` says that some of the input could not be read.
    """
    workflows = list(workflows)
    history, stale = _histories(workflows, runs), compare(workflows).newer
    in_file = Counter(each.file for each in workflows)
    singled_out = {file for file, many in in_file.items() if many == 1 and file in named}
    backup = [] if partial else [each for each in workflows if each.file not in singled_out]
    library, analyses = Library([], backed_up(backup)), []
    for place, workflow in enumerate(workflows):
        newer = stale.get(place)
        unused = newer or workflow.archived or (not workflow.steps and workflow.file not in named)
        reading = answers_file.read(newer or workflow)
        analysis = Analysis(
            workflow=workflow,
            answers=Answers(exceptions=reading.answers.exceptions) if newer else reading.answers,
            bad_answers=reading.faults,
            as_of=as_of,
            library=library,
            newer=newer,
            set_aside=bool(unused) and workflow.file not in singled_out,
            runs=() if newer else tuple(history.get(workflow.key, ())),
        )
        analyses.append(analysis)
    library.members.extend(each for each in analyses if not each.newer)
    return analyses
