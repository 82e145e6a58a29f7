"""The gate that CI runs: whether every decision still fits its workflow, and every workflow has one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import msgspec
from msgspec import Struct

from kit.base.words import count, names, quoted, series
from kit.facts.analysis import Analysis
from kit.facts.calls import is_running
from kit.facts.design import FORMAT, digest, fingerprint
from kit.records.conditions import OpenCondition, open_conditions
from kit.records.folder import Record, RecordFolder
from kit.records.standing import Standing, among, in_force, orphans, standing
from kit.review import Review
from kit.rules import Finding

Cause = Literal[
    "no record", "void", "renamed", "overdue", "rejected", "missing", "no decision", "not accepted",
    "sub-workflow gone", "worse verdict", "held but live", "new finding", "overdue condition", "expired exception",
]  # fmt: skip
RENEW = "run 'wfkit record' with --renew"
# Better answers first. Neither of hold and not reviewed is better than the other.
MAY_RUN = {"go": 0, "go with conditions": 1, "hold": 2, "not reviewed": 2}
BELONGS = {"stay": 0, "audit idempotency first": 1, "move to code": 2, "back to manual": 3, "retire": 4}


class Failure(Struct, frozen=True):
    cause: Cause
    message: str
    remedy: str


class RecordStatus(Struct, frozen=True, kw_only=True):
    """Where one workflow stands with the gate."""

    title: str
    review: Review | None  # None if only its record is left
    standing: Standing
    failures: tuple[Failure, ...]
    conditions: tuple[OpenCondition, ...] = ()

    @property
    def record(self) -> Record | None:
        return self.standing.record

    @property
    def drift(self) -> str:
        """How the verdict now differs from that of a record which holds. Only a worse one fails the gate."""
        return (
            _drift(self.review, self.record) if self.review and self.record and self.standing.state == "holds" else ""
        )

    @property
    def is_settled(self) -> bool:
        """Whether the gate passes it, and its record has the verdict as that now stands."""
        return not (self.failures or self.drift)

    @property
    def label(self) -> str:
        """A word or two for a table."""
        if self.record is None:
            return "no record"
        if self.standing.state != "holds":
            return self.standing.state
        return "signed" if self.record.signed else "unsigned"


def finding_key(finding: Finding) -> str:
    """Part of the stored format, and so independent of the workflow's name and of the kit's wording."""
    return digest((finding.rule, finding.step), 8)


def open_findings(review: Review) -> list[Finding]:
    return [finding for finding in review.findings if finding.counts and finding.rule != "expired-exception"]


def new_findings(review: Review, record: Record) -> list[Finding]:
    """The open findings that a record does not list, or lists as less severe."""
    return [f for f in open_findings(review) if record.findings.get(finding_key(f)) not in (f.severity, "error")]


def _stated(value: Any) -> Any:
    """Less what nobody answered, so that a newer kit's further questions change nothing."""
    if not isinstance(value, dict):
        return value
    pairs = ((key, _stated(member)) for key, member in sorted(value.items()))
    return {key: member for key, member in pairs if member not in (None, {}, (), [], "")}


def answers_digest(analysis: Analysis) -> str:
    return digest(_stated(msgspec.to_builtins(analysis.answers)), 8)


def _relied_on(analysis: Analysis) -> dict[str, bool]:
    """The sub-workflows and the error workflow that it names, and whether each was given."""
    workflow = analysis.workflow
    named = {step.child.workflow: step.name in analysis.children for step in analysis.flow.live if step.child}
    named[workflow.error_workflow] = workflow.error_workflow in analysis.library
    return {key: given for key, given in named.items() if key not in ("", ".", workflow.key)}


def supplied(analysis: Analysis) -> tuple[str, ...]:
    """A digest for each workflow that it relies on and that was reviewed with it."""
    return tuple(sorted(digest(key, 8) for key, given in _relied_on(analysis).items() if given))


def _gone(analysis: Analysis, record: Record, recorded: RecordFolder) -> list[str]:
    """What it relied on when the record was written. Format 1 did not say, so another record has to show it."""
    absent = [key for key, given in _relied_on(analysis).items() if not given]
    titles = {alias: each.title for each in recorded.records if absent for alias in (each.workflow, each.title)}
    if record.supplied is None:
        return [titles[key] or key for key in absent if key in titles]
    return [titles.get(key) or key for key in absent if digest(key, 8) in record.supplied]


def is_worse(may_run: str, than: str) -> bool:
    return may_run != than and MAY_RUN[may_run] >= MAY_RUN.get(than, 0)


def _drift(review: Review, record: Record) -> str:
    """How the verdict on an unchanged design differs from the recorded one, if it does, and what may be the cause."""
    now = (review.verdict.final_may_run, review.verdict.final_belongs)
    if not record.may_run or (record.may_run, record.belongs) == now:
        return ""
    if not record.answers:
        why = "The design is the same, so the cause is an answer, another workflow, the run history or a newer kit."
    elif record.answers == answers_digest(review.analysis):
        why = "Its design and answers are the same: a newer kit, the date, another workflow or its history shows more."
    else:
        why = "The design is the same, but its answers in review.yaml are not."
    then = f"{record.may_run}; {record.belongs}"
    return f"The verdict is now “{'; '.join(now)}”, where {record.label} says “{then}”. {why}"


def _record_failures(stands: Standing, require_accepted: bool) -> Iterator[Failure]:
    record = stands.record
    if record is None or stands.state == "void":
        yield Failure("void" if record else "no record", stands.summary, "Review the design, then run 'wfkit record'.")
        return
    file = record.path.name
    sign = f"Whoever decides sets 'status: accepted' in {file}, and fills in 'decision-makers'."
    if stands.state == "missing":
        remedy = f"Restore its export or, to retire it on purpose, set 'status: deprecated' in {file}."
        yield Failure("missing", stands.summary, remedy)
    elif stands.state == "renamed":
        remedy = "Move its answers in review.yaml to the new name. Then 'wfkit record' supersedes the record."
        yield Failure("renamed", stands.summary, remedy)
    elif stands.state == "rejected":
        yield Failure("rejected", stands.summary, f"Change the design or, to propose it again, {RENEW}.")
    elif stands.state == "overdue":
        yield Failure("overdue", stands.summary, f"Review it, then move review-by in {file} or {RENEW}.")
    elif record.hedged:
        message = f"{record.label.capitalize()} has the status {record.hedged!r}, which is no plain decision."
        yield Failure("no decision", message, f"{sign} Remarks go in the record's text.")
    elif require_accepted and not record.signed:
        lack = "names no decision-makers" if record.status == "accepted" else "is only proposed"
        yield Failure("not accepted", f"{record.label.capitalize()} {lack}.", sign)


def _outdated(review: Review, record: Record, recorded: RecordFolder) -> Iterator[Failure]:
    """What has got worse around a design that is still the recorded one. A fresh record would take it in."""
    verdict = review.verdict
    if gone := _gone(review.analysis, record, recorded):
        message = f"It relies on {names(gone)}, which {record.label} was decided with and which is now missing."
        yield Failure("sub-workflow gone", message, f"Restore the export, take out the call, or {RENEW}.")
    moved = BELONGS[verdict.final_belongs] > BELONGS.get(record.belongs, 0)
    if record.may_run and (moved or is_worse(verdict.final_may_run, record.may_run)):
        yield Failure("worse verdict", _drift(review, record), f"Mend the cause or, to decide again, {RENEW}.")


def runs_on_hold(review: Review) -> bool:
    return is_running(review.analysis) and review.verdict.final_may_run == "hold"


def _broken_promises(review: Review, current: Sequence[Record]) -> Iterator[Failure]:
    """What was decided and not kept to. A mere proposal does not lift it."""
    held = next((record for record in current if record.may_run == "hold" and record.running is False), None)
    if held and runs_on_hold(review):
        message = f"{held.label.capitalize()} says hold, and the workflow has gone live since."
        yield Failure("held but live", message, "Switch it off, repair it, or overrule the hold in review.yaml.")
    for condition in open_conditions(review, current):
        if condition.overdue:
            owner = f"from {condition.owner}" if condition.owner else "with no owner"
            message = f"{condition.title} ({condition.rule}) was due on {condition.due}, {owner}."
            remedy = f"Repair it, accept it in review.yaml, or move its 'due' in {current[-1].path.name}."
            yield Failure("overdue condition", message, remedy)


def _lapses(review: Review) -> Iterator[Failure]:
    for finding in review.findings:
        if finding.rule == "expired-exception":
            yield Failure("expired exception", finding.consequence, finding.repair)
    if lapsed := review.verdict.lapsed:
        message = f"The overrule by {lapsed.owner} ended {lapsed.expires}."
        yield Failure("expired exception", message, "Renew it in review.yaml, or delete it.")


def status(review: Review, recorded: RecordFolder, require_accepted: bool = False) -> RecordStatus:
    """All that the gate says of one workflow."""
    stands = standing(review.analysis, recorded)
    current = in_force(recorded, review.workflow.key)
    failures = list(_record_failures(stands, require_accepted))
    if record := stands.record:
        if not stands.needs_record:
            failures += _outdated(review, record, recorded)
        renew = "take it into the new record" if stands.needs_record else RENEW
        for finding in new_findings(review, record):
            message = f"{finding.title} ({finding.rule}{f' at {quoted(finding.step)}' if finding.step else ''})."
            remedy = f"Repair each finding, accept it in review.yaml, or {renew}."
            failures.append(Failure("new finding", message, remedy))
    return RecordStatus(
        title=review.workflow.title,
        review=review,
        standing=stands,
        failures=(*failures, *_broken_promises(review, current), *_lapses(review)),
        conditions=tuple(open_conditions(review, current)),
    )


def statuses(reviews: Sequence[Review], recorded: RecordFolder, require_accepted: bool = False) -> list[RecordStatus]:
    """Each workflow's status, and then one for each record in force whose workflow is missing. Give them all."""
    recorded = among(recorded, (review.workflow for review in reviews))
    found = [status(review, recorded, require_accepted) for review in reviews]
    for key, current in orphans(recorded).items():
        stands = Standing("missing", current[-1])
        failures = tuple(_record_failures(stands, require_accepted))
        found.append(RecordStatus(title=current[-1].title or key, review=None, standing=stands, failures=failures))
    return found


def staleness(review: Review, stands: Standing, recorded: RecordFolder) -> str:
    """Why an unchanged design could do with a fresh record, if it could."""
    if not (record := stands.record) or stands.needs_record:
        return ""
    if stands.state != "holds":
        return stands.summary
    if found := new_findings(review, record):
        return f"It has {count(len(found), 'finding')} that {record.label} lacks."
    if failure := next(_outdated(review, record, recorded), None):
        return failure.message
    if record.running is None and record.may_run == "hold" and is_running(review.analysis):
        return f"It is live, and {record.label} says hold without saying whether it was live then."
    return _drift(review, record)


def distinct(reviews: Iterable[Review]) -> tuple[list[Review], list[str]]:
    """One review for each identity, and a problem for each identity that different designs share."""
    groups = defaultdict(list)
    for review in reviews:
        groups[review.workflow.key].append(review)
    clear = []
    problems = []
    for key, group in groups.items():
        if key == "-":
            problems.append("a workflow on standard input with no id or name cannot be known again. Give its file.")
        elif group[1:] and len({fingerprint(review.workflow, FORMAT) for review in group}) > 1:
            files = series(dict.fromkeys(review.workflow.file for review in group), most=3)
            problems.append(f"different workflows in {files} are all known as {key!r}. Give each its own id or name.")
        else:
            clear.append(max(group, key=lambda review: is_running(review.analysis)))
    return clear, problems
