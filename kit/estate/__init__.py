"""Many workflows reviewed together, sorted into the business of one meeting."""

from collections import Counter, defaultdict
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from kit.base.caching import cached_property
from kit.decisions.handoff import owner_of
from kit.estate.links import Link, Tie, links, ties
from kit.estate.names import report_names
from kit.estate.processes import Process
from kit.facts import calls
from kit.facts.analysis import Analysis
from kit.inputs import Inputs
from kit.review import Review
from kit.rules import SEVERITIES, Finding
from kit.rules.causes import UPKEEP, Cause, Found, shared, worst_first

WORST_FEW = 5


def _told_apart(files: Collection[str]) -> dict[str, str]:
    """Each file's name, with as many of its folders as tell it from the others.

    >>> sorted(_told_apart({"x/live/a.json", "x/old/a.json", "x/old/b.json"}).values())
    ['b.json', 'live/a.json', 'old/a.json']
    """
    parts = {file: Path(file).parts for file in files}
    uses = Counter(path[start:] for path in parts.values() for start in range(len(path)))

    def shortest(path: tuple[str, ...]) -> tuple[str, ...]:
        return next((path[start:] for start in reversed(range(len(path))) if uses[path[start:]] == 1), path)

    return {file: Path(*shortest(path)).as_posix() if path else "" for file, path in parts.items()}


class Estate(Struct, frozen=True, dict=True, eq=False):
    inputs: Inputs
    reviewed: tuple[Review, ...] = ()  # of some of its analyses, if they are at hand

    def __repr__(self) -> str:
        return f"Estate({len(self.inputs.analyses)} workflows)"

    @cached_property
    def review_of(self) -> dict[Analysis, Review]:
        at_hand = {review.analysis: review for review in self.reviewed}
        return {analysis: at_hand.get(analysis) or Review(analysis) for analysis in self.inputs.copies}

    @cached_property
    def processes(self) -> list[Process]:
        """What runs first, and within that the gravest."""
        reviews = self.review_of
        groups = map(calls.members, calls.entry_points(self.inputs.analyses))
        found = [Process(tuple(reviews[each] for each in group if each in reviews)) for group in groups]
        return sorted(found, key=lambda process: process.gravity, reverse=True)

    @cached_property
    def reviews(self) -> list[Review]:
        """In the order of their processes."""
        return list(dict.fromkeys(member for process in self.processes for member in process.members))

    @cached_property
    def on_agenda(self) -> list[Process]:
        """Those that run. If none does, the meeting is about switching them on, and takes them all."""
        return [process for process in self.processes if process.is_running] or self.processes

    @cached_property
    def discussed(self) -> list[Review]:
        """The workflows of the processes on the agenda."""
        return list(dict.fromkeys(member for process in self.on_agenda for member in process.members))

    @cached_property
    def worst(self) -> list[Process]:
        return [process for process in self.on_agenda if process.verdict.final_may_run != "go"][:WORST_FEW]

    @cached_property
    def harmless(self) -> list[Process]:
        return [process for process in self.on_agenda if process.is_harmless]

    @property
    def others(self) -> list[Process]:
        """The rest of the agenda."""
        placed = {*self.worst, *self.harmless}
        return [process for process in self.on_agenda if process not in placed]

    @property
    def dormant(self) -> list[Process]:
        return self.processes[len(self.on_agenda) :]

    @cached_property
    def label(self) -> dict[Analysis, str]:
        """Each workflow's title, with its file where it is stale or another has the same."""
        uses = Counter(each.workflow.title for each in self.inputs.copies if not each.newer)
        files = _told_apart({each.workflow.file for each in self.inputs.copies})

        def label(analysis: Analysis) -> str:
            title = analysis.workflow.title
            return f"{title} ({files[analysis.workflow.file]})" if analysis.newer or uses[title] > 1 else title

        return {analysis: label(analysis) for analysis in self.inputs.copies}

    @cached_property
    def report_name(self) -> dict[Analysis, str]:
        subjects = (*self.inputs.analyses, *self.inputs.ideas)
        return dict(zip(subjects, report_names([each.workflow for each in subjects]), strict=True))

    @property
    def partly_read(self) -> list[Review]:
        return [r for r in self.reviews if any(n.gap for n in r.workflow.notes) or r.analysis.having("unknown")]

    @property
    def ownerless(self) -> list[Review]:
        return [review for review in self.discussed if not owner_of(review.analysis.answers)]

    @cached_property
    def _found(self) -> list[Found]:
        return [(review.analysis, f) for review in self.discussed for f in review.findings if not f.accepted]

    @cached_property
    def own_findings(self) -> list[Cause]:
        """The estate's own: each is one cause that lies outside the workflows that it shows in."""
        return shared(self._found)

    @cached_property
    def _said_once(self) -> set[Found]:
        return {pair for cause in self.own_findings for pair in cause.found}

    def particular(self, process: Process) -> list[tuple[Review, Finding]]:
        """A process's findings, less those that one of the estate's own stands for."""
        return [(review, f) for review, f in process.findings if (review.analysis, f) not in self._said_once]

    def _by_rule(self, found: list[Found]) -> list[Cause]:
        groups = defaultdict(list)
        for analysis, finding in found:
            groups[finding.rule].append((analysis, finding))
        causes = (Cause(worst_first(group)) for group in groups.values())
        return sorted(causes, key=lambda c: (SEVERITIES.index(c.example.severity), -len(c.analyses), c.example.rule))

    @cached_property
    def causes(self) -> list[Cause]:
        """Each other rule that several workflows break, once."""
        faults = [
            (analysis, f) for analysis, f in self._found if f.is_condition and (analysis, f) not in self._said_once
        ]
        return [cause for cause in self._by_rule(faults) if len(cause.analyses) > 1]

    @cached_property
    def upkeep(self) -> list[Cause]:
        """The notes on versions and model settings, each once."""
        return self._by_rule([(a, f) for a, f in self._found if f.rule in UPKEEP and f.severity == "note"])

    @cached_property
    def links(self) -> list[Link]:
        return links([review.analysis for review in self.discussed])

    @cached_property
    def ties(self) -> list[Tie]:
        return ties([review.analysis for review in self.discussed], self.links, self.inputs.analyses)

    @cached_property
    def systems(self) -> dict[str, dict[Process, str]]:
        """For each system, most used first, how each process on the agenda touches it: write, metered or read."""
        touched: dict[str, dict[Process, str]] = defaultdict(dict)
        for process in self.on_agenda:
            for how in ("write", "metered", "read"):
                for analysis in (member.analysis for member in process.members):
                    for step in [*analysis.having(how), *(analysis.flow.triggers if how == "read" else [])]:
                        if system := analysis.effects[step.name].system:
                            touched[system].setdefault(process, how)
        return dict(sorted(touched.items(), key=lambda pair: (-len(pair[1]), pair[0])))
