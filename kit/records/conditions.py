"""The conditions of a verdict over time: who has taken each on, by when, and which are still open."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from msgspec import Struct

from kit.decisions.handoff import owner_of
from kit.records.folder import DUE_AFTER, Commitment, Record
from kit.review import Review
from kit.rules import SEVERITIES, Finding


class OpenCondition(Struct, frozen=True, kw_only=True):
    """All that one rule still finds in one workflow. It is closed once each finding is gone or accepted."""

    review: Review
    findings: tuple[Finding, ...]  # worst first
    promised: Commitment  # what a record lists for it

    @property
    def owner(self) -> str:
        """Until a record names another, the workflow's own."""
        return self.promised.owner or owner_of(self.review.analysis.answers)

    @property
    def due(self) -> date | None:
        return self.promised.due

    @property
    def rule(self) -> str:
        return self.findings[0].rule

    @property
    def title(self) -> str:
        return self.findings[0].title

    @property
    def overdue(self) -> bool:
        return self.due is not None and self.due < self.review.analysis.as_of


def open_conditions(review: Review, records: Sequence[Record]) -> list[OpenCondition]:
    """Worst first. The last of `records` that lists a condition gives its owner and its date.

    One that comes up from a sub-workflow belongs to that workflow's record.
    """
    by_rule = defaultdict(list)
    for finding in review.findings:
        if finding.is_condition:
            by_rule[finding.rule].append(finding)
    promised = {rule: commitment for record in records for rule, commitment in record.conditions.items()}
    return [
        OpenCondition(review=review, findings=tuple(found), promised=promised.get(rule, Commitment()))
        for rule, found in by_rule.items()
    ]


def commitments(review: Review, earlier: Sequence[Record]) -> dict[str, Commitment]:
    """What a new record lists. An open condition keeps its date, so that renewing a record puts nothing off."""
    fresh = review.analysis.as_of + DUE_AFTER
    return {each.rule: Commitment(each.owner, each.due or fresh) for each in open_conditions(review, earlier)}


def by_cause(conditions: Iterable[OpenCondition]) -> list[list[OpenCondition]]:
    """Those of several workflows, by rule. Both the rules and each one's conditions go by date, then by severity."""

    def urgency(condition: OpenCondition) -> tuple[date, int]:
        return condition.due or date.max, SEVERITIES.index(condition.findings[0].severity)

    groups = defaultdict(list)
    for condition in sorted(conditions, key=urgency):
        groups[condition.rule].append(condition)
    return list(groups.values())
