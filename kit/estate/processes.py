"""An entry point with all that it calls: the unit of the meeting."""

from msgspec import Struct

from kit.base.caching import cached_property
from kit.decisions.verdict import Verdict
from kit.facts import calls, harm
from kit.model import Step
from kit.review import Review
from kit.rules import SEVERITIES, Finding

GRAVITY = {"hold": 3, "go with conditions": 2, "not reviewed": 1, "go": 0}


class Process(Struct, frozen=True, dict=True, eq=False):
    members: tuple[Review, ...]  # the entry point, and then what it calls, nearest first

    def __repr__(self) -> str:
        return f"Process({self.entry.workflow.title!r}, {len(self.members)} workflows)"

    @property
    def entry(self) -> Review:
        return self.members[0]

    @property
    def state(self) -> calls.State:
        return calls.state(self.entry.analysis)

    @property
    def is_running(self) -> bool:
        return calls.is_running(self.entry.analysis)

    @property
    def verdict(self) -> Verdict:
        """The entry point's own, which is never better than what it calls allows."""
        return self.entry.verdict

    @property
    def is_harmless(self) -> bool:
        """Whether all of it may run and stay, and none of it bills, deletes or lets a model write to outsiders.

        That must be so by the kit's verdict and by the meeting's: an overruled fault is still there.
        """
        verdicts = [member.verdict for member in self.members]
        if any({v.may_run, v.final_may_run} != {"go"} or {v.belongs, v.final_belongs} != {"stay"} for v in verdicts):
            return False
        kinds = {member.analysis.effects[step.name].kind for member, step in self.writes}
        uses_model = any(step.model for member in self.members for step in member.analysis.flow.live)
        return not kinds & {"bill", "delete"} and not ("send" in kinds and uses_model)

    @cached_property
    def findings(self) -> list[tuple[Review, Finding]]:
        """Those that are conditions, each with the workflow that it is in, worst first."""
        found = [(member, finding) for member in self.members for finding in member.findings if finding.is_condition]
        return sorted(found, key=lambda pair: (SEVERITIES.index(pair[1].severity), -_harm_at_stake(*pair)))

    @cached_property
    def writes(self) -> list[tuple[Review, Step]]:
        """A call is left out, since the steps that it runs speak for themselves."""
        return [(m, s) for m in self.members for s in m.analysis.writes - calls.seen_into(m.analysis)]

    @cached_property
    def unknowns(self) -> list[tuple[Review, Step]]:
        unknown = ((member, step) for member in self.members for step in member.analysis.having("unknown"))
        return [(member, step) for member, step in unknown if step not in calls.seen_into(member.analysis)]

    @cached_property
    def gravity(self) -> tuple[bool, int, bool, int, int, int]:
        """A sort key: whether it runs, the verdict, the most harmful write that a grave fault touches, the faults."""
        faults = [pair for pair in self.findings if pair[1].counts]
        errors = [pair for pair in faults if pair[1].severity == "error"]
        weight = max((_harm_at_stake(*pair) for pair in errors or faults), default=0)
        return self.is_running, GRAVITY[self.verdict.final_may_run], bool(faults), weight, len(errors), len(faults)


def _harm_at_stake(review: Review, finding: Finding) -> int:
    analysis = review.analysis
    worst = harm.worst(analysis, analysis.flow.set_of(finding.path))
    return harm.weight(analysis, worst) if worst else 0
