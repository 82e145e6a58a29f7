"""The findings and the production checklist."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from markupsafe import Markup
from msgspec.structs import asdict
from pandas import DataFrame

from kit.base.words import quoted
from kit.review import Review
from kit.rules import SEVERITIES, Finding, check
from kit.rules.causes import likeness
from kit.views import fixes
from kit.views.html import records, render, typed

Cause = list[Mapping[str, Any]]  # rows of the findings
FIRST_PAGE = 4  # causes that a report's first page gives in full
FIELDS = [
    "severity",
    "rule",
    "step",
    "confidence",
    "title",
    "consequence",
    "repair",
    "done_when",
    "path",
    "also",
    "key",
]
ACCEPTANCE = ["accepted", "accepted_by", "until", "because"]


def _in_turns(review: Review) -> list[list[Finding]]:
    """The verdict's conditions, with like ones together. Among equally grave ones, each rule takes its turn."""
    alike, seen = defaultdict[object, list[Finding]](list), Counter[str]()
    inherited = _from_below(review)
    for condition in review.verdict.conditions:
        alike[condition.key if condition in inherited else likeness(condition)].append(condition)

    def rank(cause: list[Finding]) -> tuple[int, int]:
        seen[cause[0].rule] += 1
        return SEVERITIES.index(cause[0].severity), seen[cause[0].rule]

    return sorted(alike.values(), key=rank)


def numbers(review: Review) -> dict[str, int]:
    """By key, the number of each finding that is a condition of the verdict."""
    return {condition.key: number for number, condition in enumerate(chain(*_in_turns(review)), 1)}


def _table(findings: Sequence[Finding], numbered: dict[str, int]) -> DataFrame:
    def row(finding: Finding) -> tuple[object, ...]:
        given = finding.accepted
        acceptance = (True, given.owner, given.expires, given.reason) if given else (False, "", None, "")
        return numbered.get(finding.key), *(getattr(finding, field) for field in FIELDS), *acceptance

    ordered = sorted(findings, key=lambda finding: numbered.get(finding.key, len(numbered) + 1))
    frame = DataFrame(map(row, ordered), columns=["number", *FIELDS, *ACCEPTANCE])
    return typed(frame, {"number": "Int64", "accepted": bool})


def _from_below(review: Review) -> list[Finding]:
    """The conditions that come up from its sub-workflows."""
    own = {finding.key for finding in review.findings}
    return [condition for condition in review.verdict.conditions if condition.key not in own]


def findings_table(review: Review, strict: bool = False) -> DataFrame:
    """Worst first. Those with a number are the verdict's conditions, a sub-workflow's among them."""
    own = check(review.analysis, strict=True) if strict else review.findings
    return _table([*own, *_from_below(review)], numbers(review))


def _with_fixes(review: Review, causes: list[Cause]) -> list[Cause]:
    """Each cause's first finding gets what `wfkit fix` could do for it."""
    return [[{**first, "fix": fixes.best(review, first["key"])}, *others] for first, *others in causes]


def checklist_table(review: Review) -> DataFrame:
    return DataFrame(map(asdict, review.checklist), columns=["id", "group", "text", "status", "evidence"])


def _causes(review: Review, findings: DataFrame) -> list[Cause]:
    """The rows of the conditions, by cause."""
    rows = {row["key"]: row for row in records(findings) if row["number"]}
    for row in rows.values():
        row["remedy"] = row["repair"].replace(quoted(row["step"] or ""), "")
    return [[rows[each.key] for each in cause] for cause in _in_turns(review)]


def reasons(review: Review) -> Markup:
    """For the first page: the worst conditions, and every risk that someone has accepted."""
    findings = findings_table(review)
    causes = _causes(review, findings)
    return render("findings.reasons", findings, _with_fixes(review, causes[:FIRST_PAGE]), causes[FIRST_PAGE:])


def section(review: Review) -> Markup:
    """What the first page leaves out."""
    findings = findings_table(review)
    rest = _with_fixes(review, _causes(review, findings)[FIRST_PAGE:])
    return render("findings.others", findings, rest, checklist_table(review))


def findings_section(review: Review) -> Markup:
    findings = findings_table(review)
    return render("findings.every", findings, _with_fixes(review, _causes(review, findings)))


def accepted_section(review: Review) -> Markup:
    return render("findings.standing", review.verdict, findings_table(review))
