"""One workflow before and after: its state, its design, what it reaches, and its findings."""

from collections.abc import Iterator, Mapping
from typing import Literal

from msgspec import Struct

from kit.base.caching import cached_property
from kit.facts import calls
from kit.facts.analysis import Analysis
from kit.facts.design import Design, design
from kit.facts.exposure import open_doors
from kit.model import Step
from kit.records.changes import Change, changes, step_renames
from kit.review import Review
from kit.rules import SEVERITIES, Finding

Kind = Literal["write", "unknown step", "host", "credential", "model", "open endpoint"]


class Dependency(Struct, frozen=True):
    """Something that a workflow does to the world, depends on, or lets in."""

    kind: Kind
    what: str  # safe to show
    step: str


def _of_step(analysis: Analysis, step: Step) -> Iterator[tuple[object, Dependency]]:
    """Each with what tells it from another of its kind, or None if that is the step itself."""
    effect = analysis.effects[step.name]
    if step.name not in analysis.children:  # the steps that a call runs speak for themselves
        if effect.effect == "write":
            yield (
                None,
                Dependency("write", " in ".join(filter(None, (effect.kind or "write", effect.system))), step.name),
            )
        elif effect.effect == "unknown":
            yield None, Dependency("unknown step", "", step.name)
    if step.call and step.call.host:
        yield step.call.host, Dependency("host", step.call.host, step.name)
    for credential in step.credentials:
        yield credential, Dependency("credential", credential.rpartition(":")[0], step.name)
    if step.model and step.model.name:
        yield step.model.name, Dependency("model", step.model.name, step.name)


def _reach(analysis: Analysis, renames: Mapping[str, str]) -> dict[object, Dependency]:
    found = [each for step in analysis.enabled for each in _of_step(analysis, step)]
    found += [(None, Dependency("open endpoint", "", door)) for door in open_doors(analysis, "webhook", "form", "chat")]
    reach: dict[object, Dependency] = {}
    for identity, each in found:
        reach.setdefault((each.kind, each.what, identity or renames.get(each.step, each.step)), each)
    return reach


class WorkflowDiff(Struct, frozen=True, kw_only=True, dict=True, eq=False):
    old: Review | None  # None where it has no file
    new: Review | None
    files: tuple[str, str]

    @property
    def before(self) -> Review | None:
        """None also if it was archived or empty. Such a copy is searched for secrets, and not reviewed."""
        return self.old if self.old and not self.old.analysis.set_aside else None

    @property
    def after(self) -> Review | None:
        return self.new if self.new and not self.new.analysis.set_aside else None

    @cached_property
    def states(self) -> tuple[calls.State | None, calls.State | None]:
        was, now = (calls.state(side.analysis) if side else None for side in (self.old, self.new))
        return was, now

    @property
    def latest(self) -> Review:
        review = self.new or self.old
        assert review
        return review

    @property
    def title(self) -> str:
        return self.latest.workflow.title

    @cached_property
    def _redesign(self) -> tuple[Design, Design] | None:
        """The design before and after, if there are two and they differ."""
        if not (self.before and self.after):
            return None
        old, new = (design(side.workflow, side.analysis.effects) for side in (self.before, self.after))
        return None if old == new else (old, new)

    @cached_property
    def renames(self) -> dict[str, str]:
        """Of steps, old name to new."""
        return step_renames(*self._redesign) if self._redesign else {}

    @cached_property
    def edits(self) -> list[Change]:
        return changes(self._redesign[0], self.latest.analysis) if self._redesign else []

    @cached_property
    def gains(self) -> list[Dependency]:
        if not self.after:
            return []
        had = _reach(self.before.analysis, self.renames) if self.before else {}
        return [each for identity, each in _reach(self.after.analysis, {}).items() if identity not in had]

    @property
    def went_live(self) -> bool:
        return self.states[1] in calls.RUNNING and self.states[0] not in calls.RUNNING

    @property
    def stopped(self) -> bool:
        return self.states[0] in calls.RUNNING and self.states[1] not in calls.RUNNING

    @property
    def held_but_live(self) -> bool:
        return self.went_live and self.latest.verdict.final_may_run == "hold"

    def _is_same(self, old: Finding, new: Finding) -> bool:
        """One cause, though its steps were renamed, or it now names another of them first."""
        return old.rule == new.rule and not new.steps.isdisjoint(self.renames.get(name, name) for name in old.steps)

    @cached_property
    def _counting(self) -> tuple[list[Finding], list[Finding]]:
        old, new = ([f for f in side.findings if f.counts] if side else [] for side in (self.old, self.new))
        return old, new

    @cached_property
    def new_findings(self) -> list[Finding]:
        """The warnings and errors that nobody has accepted, and that were absent, accepted or less severe."""
        old, new = self._counting

        def was_there(finding: Finding) -> bool:
            as_grave = SEVERITIES[: SEVERITIES.index(finding.severity) + 1]
            return any(each.severity in as_grave and self._is_same(each, finding) for each in old)

        return [finding for finding in new if not was_there(finding)]

    @cached_property
    def _closed(self) -> list[Finding]:
        old, new = self._counting
        return [each for each in old if self.after and not any(self._is_same(each, finding) for finding in new)]

    @cached_property
    def accepted(self) -> list[Finding]:
        """Those that counted, and that someone has accepted since."""
        now = self.after.findings if self.after else ()
        return [each for each in now if each.accepted and any(self._is_same(old, each) for old in self._closed)]

    @cached_property
    def fixed(self) -> list[Finding]:
        return [old for old in self._closed if not any(self._is_same(old, each) for each in self.accepted)]

    @property
    def risks(self) -> int:
        return len(self.new_findings) + self.held_but_live
