"""Which record speaks for a workflow, and whether it still fits the design."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kit.base.words import count, quoted
from kit.facts.analysis import Analysis
from kit.facts.design import design, fingerprint
from kit.model import Workflow
from kit.records.changes import changes, paired
from kit.records.folder import CHOICE, Record, RecordFolder

State = Literal["none", "holds", "void", "renamed", "overdue", "rejected", "missing"]
MOST_CHANGES = 5


class Standing(Struct, frozen=True):
    state: State
    record: Record | None = None  # the one that speaks for this design or, if void, for the last one
    changes: tuple[str, ...] = ()  # each completes "The new design…"

    @property
    def needs_record(self) -> bool:
        return self.state in ("none", "void", "renamed")

    @property
    def changed(self) -> str:
        """The first few changes, to complete "The new design…"."""
        rest = len(self.changes) - MOST_CHANGES
        listed = "; ".join(self.changes[:MOST_CHANGES])
        return f"{listed}; and {count(rest, 'more change')}" if rest > 0 else listed

    @property
    def summary(self) -> str:
        if (record := self.record) is None:
            return "It has no decision record."
        label = record.label.capitalize()
        return {
            "holds": f"{label} ({record.status}) holds until {record.review_by}.",
            "void": f"{label} is void: the new design {self.changed}.",
            "renamed": f"{label} has this design under its old name, {quoted(record.workflow)}.",
            "overdue": f"{label} was due for review on {record.review_by}.",
            "rejected": f"This design was rejected in {record.label}.",
            "missing": f"{label} ({record.status}) is in force, but its workflow is gone, archived, empty or unread.",
        }[self.state]


def fits(record: Record, workflow: Workflow) -> bool:
    """A record is compared on what its own format stored."""
    return record.fingerprint == fingerprint(workflow, record.format)


def in_force(recorded: RecordFolder, key: str) -> list[Record]:
    """What a workflow's next record would supersede: its last accepted one, and the latest proposal since."""
    current: list[Record] = []
    for record in recorded.by_workflow.get(key, ()):
        if record.status == "proposed":
            current = [*(earlier for earlier in current if earlier.status == "accepted"), record]
        elif record.status != "rejected":
            current = [record] if record.status == "accepted" else []
    return current


def orphans(recorded: RecordFolder) -> dict[str, list[Record]]:
    """The records in force for each workflow that was not given."""
    keys = (key for key in recorded.by_workflow if key not in recorded.given and not key.startswith(CHOICE))
    return {key: current for key in keys if (current := in_force(recorded, key))}


def among(recorded: RecordFolder, workflows: Iterable[Workflow]) -> RecordFolder:
    """The records set beside all the workflows that there are, so that a renamed one finds its own."""
    given = {workflow.key: workflow for workflow in workflows}
    recorded = replace(recorded, given=frozenset(given))
    left = {key: last for key, current in orphans(recorded).items() if (last := current[-1].design)}
    if not left:
        return recorded
    unrecorded = {key: design(workflow) for key, workflow in given.items() if not in_force(recorded, key)}
    return replace(recorded, renamed=paired(left, unrecorded))


def changes_since(analysis: Analysis, recorded: RecordFolder) -> tuple[str, ...]:
    """Whoever signs next must see all that changed since the last signature, not just since the last proposal."""
    workflow = analysis.workflow
    current = in_force(recorded, workflow.key)
    renamed = [f"takes the place of {quoted(r.workflow)}" for r in current[:1] if r.workflow != workflow.key]
    if not (last := next((record for record in current if not fits(record, workflow)), None)):
        return tuple(renamed)
    said = [each.text for each in changes(last.design, analysis)] if last.design else []
    same = [r for r in recorded.by_workflow[workflow.key] if r.number < last.number and fits(r, workflow)]
    returns = [f"returns to that of {record.label}" for record in same[-1:]]
    return (*(said or ["differs from the one recorded"]), *returns, *renamed)


def standing(analysis: Analysis, recorded: RecordFolder) -> Standing:
    """How a workflow stands against its latest record. A rejected one counts only against its own design."""
    workflow = analysis.workflow
    current = in_force(recorded, workflow.key)
    since = current[-1].number if current else 0
    for record in recorded.by_workflow.get(workflow.key, ()):
        if record.status == "rejected" and record.number > since and fits(record, workflow):
            return Standing("rejected", record)
    if not current:
        return Standing("none")
    latest = current[-1]
    if not fits(latest, workflow):
        return Standing("void", next(r for r in current if not fits(r, workflow)), changes_since(analysis, recorded))
    if latest.workflow != workflow.key:
        return Standing("renamed", latest, changes_since(analysis, recorded))
    return Standing("overdue" if latest.review_by < analysis.as_of else "holds", latest)
