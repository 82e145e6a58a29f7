"""Which workflow of one side is which of the other, and their changes gathered by process."""

from collections import defaultdict
from collections.abc import Callable, Hashable

from msgspec import Struct

from kit.base.caching import cached_property
from kit.decisions.cost import estimate
from kit.diff import wording
from kit.diff.sides import Side
from kit.diff.workflows import WorkflowDiff
from kit.estate.processes import Process
from kit.facts import calls
from kit.facts.analysis import Analysis
from kit.facts.design import design
from kit.facts.home import homes
from kit.records.changes import paired
from kit.review import Review

Pair = tuple[Analysis | None, Analysis | None]


def _verdict(review: Review | None) -> str | None:
    return f"{review.verdict.final_may_run}; {review.verdict.final_belongs}" if review else None


def _cost(review: Review | None) -> str | None:
    if review is None:
        return None
    if not calls.is_running(review.analysis):
        return "nothing"
    chooses = review.unplaceable or not homes(review.analysis)  # where it runs already, no other platform matters
    cost = review.cost if chooses else estimate(review.analysis)
    return cost.focus.total.text(cost.currency)


class ProcessDiff(Struct, frozen=True, dict=True, eq=False):
    entry: WorkflowDiff
    changed: tuple[WorkflowDiff, ...]  # its workflows that changed, less those told under an earlier process
    shared: tuple[WorkflowDiff, ...]  # those others

    @property
    def title(self) -> str:
        return self.entry.title

    @property
    def risks(self) -> int:
        return sum(each.risks for each in self.changed)

    @property
    def verdicts(self) -> tuple[str | None, str | None]:
        return _verdict(self.entry.before), _verdict(self.entry.after)

    @cached_property
    def costs(self) -> tuple[str | None, str | None]:
        """For a month, with all that it calls, as if it were alone on its platform."""
        return _cost(self.entry.before), _cost(self.entry.after)


class Diff(Struct, frozen=True, eq=False):
    old: Side
    new: Side
    processes: tuple[ProcessDiff, ...]  # those that changed: added risk first, and then in the order of the agenda
    unchanged: int  # workflows

    def __repr__(self) -> str:
        return f"Diff({self.headline!r})"

    @property
    def changed(self) -> list[WorkflowDiff]:
        return [each for process in self.processes for each in process.changed]

    @property
    def risk_added(self) -> bool:
        return any(process.risks for process in self.processes)

    @property
    def headline(self) -> str:
        return wording.headline(self.changed, self.unchanged, not self.new.inputs.problems)


def _alike(old: list[Analysis], new: list[Analysis], trait: Callable[[Analysis], Hashable]) -> dict[Analysis, Analysis]:
    """New to old, where just one of each side has some trait."""
    groups: dict[Hashable, tuple[list[Analysis], list[Analysis]]] = defaultdict(lambda: ([], []))
    for side, analyses in enumerate((old, new)):
        for each in analyses:
            groups[trait(each)][side].append(each)
    return {come[0]: gone[0] for gone, come in groups.values() if len(gone) == len(come) == 1}


def _renamed(old: list[Analysis], new: list[Analysis]) -> dict[Analysis, Analysis]:
    if not (old and new):
        return {}
    gone, come = (
        {str(place): design(each.workflow, each.effects) for place, each in enumerate(side)} for side in (old, new)
    )
    return {new[int(after)]: old[int(before)] for after, before in paired(gone, come).items()}


def _pairs(old: Side, new: Side) -> list[Pair]:
    """Known by identity, then by likeness, then by name or file. Two files of one workflow each are that workflow."""
    gone, come = ([each for each in side.inputs.copies if not each.newer] for side in (old, new))
    place = {each: side.place(each.workflow) for side in (old, new) for each in side.inputs.copies}
    lone = len(gone) == len(come) == 1 and new.path.is_file()
    ways: list[Callable[[list[Analysis], list[Analysis]], dict[Analysis, Analysis]]] = [
        lambda old, new: _alike(old, new, lambda each: (each.workflow.platform, each.workflow.key, place[each])),
        lambda old, new: _alike(old, new, lambda each: (each.workflow.platform, each.workflow.key)),
        _renamed,
        lambda old, new: _alike(old, new, lambda each: (each.workflow.platform, lone or each.workflow.title)),
        lambda old, new: _alike(old, new, lambda each: (each.workflow.platform, each.workflow.id, place[each])),
    ]
    pairs: list[Pair] = []
    for way in ways:
        found = way(gone, come)
        taken = set(found.values())
        pairs += [(before, after) for after, before in found.items()]
        gone = [each for each in gone if each not in taken]
        come = [each for each in come if each not in found]
    return [*pairs, *((each, None) for each in gone), *((None, each) for each in come)]


def _workflow_diffs(old: Side, new: Side) -> list[WorkflowDiff]:
    """One that is archived or empty wherever it exists is left out, unless it has a new finding."""
    diffs = (
        WorkflowDiff(
            old=old.estate.review_of[before] if before else None,
            new=new.estate.review_of[after] if after else None,
            files=(old.place(before.workflow) if before else "", new.place(after.workflow) if after else ""),
        )
        for before, after in _pairs(old, new)
    )
    return [diff for diff in diffs if diff.before or diff.after or diff.new_findings]


def _by_process(diffs: list[WorkflowDiff], now: list[Process], earlier: list[Process]) -> list[ProcessDiff]:
    """A workflow that has gone is told under the process that it was part of."""
    diff_of = {review: diff for diff in diffs for review in (diff.before, diff.after) if review}
    members = {diff_of[each.entry]: [diff_of[member] for member in each.members] for each in now}
    for each in earlier:
        if gone := [diff_of[member] for member in each.members if not diff_of[member].after]:
            members.setdefault(diff_of[each.entry], []).extend(gone)
    members |= {diff: [diff] for diff in diffs if not (diff.before or diff.after)}
    changed = {diff for diff in diffs if wording.remarks(diff) or _verdict(diff.before) != _verdict(diff.after)}
    entries = {diff_of[each.entry] for each in now}  # each is told under its own process
    told: set[WorkflowDiff] = set()
    found = []
    for entry, group in members.items():
        untold = (diff for diff in group if diff in changed and diff not in told)
        own = [diff for diff in untold if diff is entry or diff not in entries]
        process = ProcessDiff(entry, tuple(own), tuple(diff for diff in group if diff in changed and diff not in own))
        told.update(own)
        if own or process.shared or process.costs[0] != process.costs[1]:
            found.append(process)
    return sorted(found, key=lambda process: not process.risks)


def compare(old: Side, new: Side) -> Diff:
    diffs = _workflow_diffs(old, new)
    processes = _by_process(diffs, new.estate.processes, old.estate.processes)
    return Diff(old, new, tuple(processes), len(diffs) - sum(len(process.changed) for process in processes))
