"""The estate as DataFrames, which the page renders, and as CSV files that a spreadsheet opens safely."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pandas import DataFrame

from kit.base.files import write_atomically
from kit.base.words import count, names, sentence
from kit.decisions.handoff import owner_of
from kit.estate import Estate
from kit.estate.inventory import inventory as items
from kit.estate.processes import Process
from kit.estate.questions import Ask, open_questions, reference
from kit.facts import calls
from kit.facts.analysis import Analysis
from kit.records import read, statuses
from kit.records.conditions import by_cause
from kit.review import Review
from kit.rules import Finding
from kit.rules.causes import Cause
from kit.sheet import has_answers
from kit.views.verdict import does

MOST_SYSTEMS = 12
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


class Named(str):
    """The names of some workflows: plain text in a table, and links to their reports on the page."""

    analyses: tuple[Analysis, ...] = ()

    def __deepcopy__(self, _: object) -> "Named":
        return self


def named(estate: Estate, *analyses: Analysis) -> Named:
    cell = Named("; ".join(estate.label[each] for each in analyses))
    cell.analyses = analyses
    return cell


def _frame(rows: Iterable[Sequence[object]], columns: Mapping[str, type]) -> DataFrame:
    """Text columns are given as objects, since pandas would otherwise turn a `Named` into bare text."""
    return DataFrame(list(rows), columns=list(columns), dtype=object).astype(dict(columns))


def _text(*columns: str) -> dict[str, type]:
    return dict.fromkeys(columns, object)


def inventory(estate: Estate) -> DataFrame:
    """A row for every copy that was read."""
    rows = (
        (
            named(estate, item.analysis),
            Path(item.analysis.workflow.file).name,
            item.state,
            named(estate, *item.processes),
            item.analysis.workflow.draft is not None,
        )
        for item in items(estate.inputs)
    )
    return _frame(rows, {**_text("workflow", "file", "state", "processes"), "unpublished changes": bool})


def states(estate: Estate) -> DataFrame:
    """The inventory by state, and last the workflows that have unpublished changes."""
    copies = inventory(estate)
    groups = {str(state): group for state, group in copies.groupby("state", sort=False)}
    groups["unpublished changes"] = copies[copies["unpublished changes"] & (copies.state != "stale")]
    rows = (
        (state, named(estate, *(cell.analyses[0] for cell in group.workflow)), len(group))
        for state, group in groups.items()
        if len(group)
    )
    return _frame(rows, {**_text("state", "workflows"), "number": int})


def _unread(review: Review) -> str:
    gaps = [note.text for note in review.workflow.notes if note.gap]
    unknown = [] if review.workflow.stripped else review.analysis.having("unknown").names
    return " ".join([*gaps, f"Unknown: {names(unknown, most=3)}."] if unknown else gaps)


def partly_read(estate: Estate) -> DataFrame:
    return _frame(((named(estate, r.analysis), _unread(r)) for r in estate.partly_read), _text("workflow", "missing"))


def _main_reason(estate: Estate, process: Process) -> str:
    verdict, found = process.verdict, estate.particular(process)
    if verdict.overrule and verdict.overrule.may_run:
        return sentence(f"overruled: {verdict.overrule.reason}")
    if verdict.may_run == "go":
        return ""
    if verdict.may_run == "not reviewed" or not process.findings:
        return verdict.why
    if not found:
        return f"Only the estate's finding: {process.findings[0][1].title.lower()}."
    review, finding = found[0]
    where = "" if review is process.entry else f", in {estate.label[review.analysis]}"
    more = f" And {count(len(process.findings) - 1, 'more finding')}." if process.findings[1:] else ""
    return sentence(f"{finding.title}{where}") + more


def processes(estate: Estate, among: Iterable[Process] | None = None) -> DataFrame:
    """A row for each entry point, with all that it calls rolled up."""
    rows = (
        (
            named(estate, each.entry.analysis),
            each.state,
            named(estate, *(member.analysis for member in each.members[1:])),
            does(each.entry.analysis),
            each.verdict.final_may_run,
            each.verdict.final_belongs,
            _main_reason(estate, each),
            each.entry.analysis.answers.owner or "",
            len(each.findings),
            len(each.writes),
            len(each.unknowns),
        )
        for each in (estate.processes if among is None else among)
    )
    words = _text("process", "state", "calls", "what it does", "may it run", "belongs", "main reason", "owner")
    return _frame(rows, words | dict.fromkeys(("findings", "writes", "unknown steps"), int))


def workflows(estate: Estate) -> DataFrame:
    """A row for each workflow that was reviewed."""
    rows = (
        (
            named(estate, review.analysis),
            Path(review.workflow.file).name,
            review.analysis.engine.name,
            calls.state(review.analysis),
            review.analysis.answers.owner or "",
            review.verdict.final_may_run,
            review.verdict.final_belongs,
            len(review.verdict.conditions),
            len(review.analysis.writes),
            len(review.analysis.having("unknown")),
        )
        for review in estate.reviews
    )
    words = _text("workflow", "file", "tool", "state", "owner", "may it run", "belongs")
    return _frame(rows, words | dict.fromkeys(("conditions", "writes", "unknown steps"), int))


def findings(estate: Estate, among: Iterable[tuple[Review, Finding]] | None = None) -> DataFrame:
    """A row for each finding, those in copies that are set aside included."""
    if among is None:
        reviews = [*estate.reviews, *(estate.review_of[each] for each in estate.inputs.set_aside)]
        among = ((review, finding) for review in reviews for finding in review.findings)
    fields = ("rule", "severity", "step", "consequence", "repair", "done_when")
    rows = (
        (named(estate, review.analysis), *(getattr(finding, field) or "" for field in fields), bool(finding.accepted))
        for review, finding in among
    )
    return _frame(rows, {**_text("workflow", *(field.replace("_", " ") for field in fields)), "accepted": bool})


def steps(estate: Estate, process: Process) -> DataFrame:
    """What a process writes, and what is unknown of it."""
    rows = (
        (named(estate, review.analysis), step.name, effect.described, effect.repeat or "", effect.undo or "")
        for review, step in (*process.writes, *process.unknowns)
        if (effect := review.analysis.effects[step.name])
    )
    return _frame(rows, _text("workflow", "step", "what it does", "if repeated", "undo"))


def causes(estate: Estate, among: Iterable[Cause] | None = None) -> DataFrame:
    """A row for each fault that several workflows have."""
    rows = (
        (
            cause.example.title,
            cause.example.rule,
            cause.example.severity,
            named(estate, *cause.analyses),
            cause.example.repair,
            len(cause.analyses),
        )
        for cause in ([*estate.own_findings, *estate.causes] if among is None else among)
    )
    return _frame(rows, {**_text("cause", "rule", "severity", "workflows", "repair"), "in": int})


def ties(estate: Estate) -> DataFrame:
    """What no single export shows."""
    rows = [(tie.topic, tie.what, named(estate, *tie.workflows)) for tie in estate.ties]
    if ownerless := [review.analysis for review in estate.ownerless]:
        share = f"{len(ownerless):,} of the {count(len(estate.discussed), 'workflow')} on the agenda."
        rows.append(("No owner named", share, named(estate, *ownerless)))
    return _frame(rows, _text("topic", "what", "workflows"))


def systems(estate: Estate) -> DataFrame:
    """How each process on the agenda touches the most used systems."""
    shared = [system for system, users in estate.systems.items() if len(users) > 1]
    shown = (shared if shared and len(estate.systems) > MOST_SYSTEMS else list(estate.systems))[:MOST_SYSTEMS]
    touches = {process: [estate.systems[system].get(process, "") for system in shown] for process in estate.on_agenda}
    rows = ((named(estate, process.entry.analysis), *how) for process, how in touches.items() if any(how))
    return _frame(rows, _text("process", *(f"{system} ({len(estate.systems[system])})" for system in shown)))


def questions(estate: Estate) -> DataFrame:
    """The owners' sheet: a question to a row, by owner. `kit.sheet` reads it back by its `ref` and `answer`."""

    def row(ask: Ask) -> tuple[str, ...]:
        if ask.subject:
            owner, about = "The team", Named(ask.subject)
        elif ask.key == ("owner",):  # a name there counts as the answer
            owner, about = "", named(estate, *ask.about)
        else:
            owners = (each.answers for each in (*ask.about, *calls.origins(ask.about[0])))
            owner, about = next(filter(None, map(owner_of, owners)), ""), named(estate, *ask.about)
        expected = " / ".join(ask.choices) or ("a name" if ask.key == ("owner",) else "a number")
        return owner, about, ask.text, "", expected, ask.changes, reference(ask)

    asks = open_questions(estate.discussed, estate.inputs.analyses)
    rows = sorted(map(row, asks), key=lambda cells: (cells[0] != "The team", cells[0]))
    return _frame(rows, _text("owner", "workflow", "question", "answer", "answer with", "changes", "ref"))


def conditions(estate: Estate, records: str | Path | None = None) -> DataFrame:
    """The open conditions, a row for each cause, with its owners and its earliest date by a folder of records."""
    found = (each for status in statuses(estate.reviews, read(records)) for each in status.conditions)
    rows = (
        (
            group[0].title,
            group[0].rule,
            named(estate, *(each.review.analysis for each in group)),
            "; ".join(dict.fromkeys(each.owner or "nobody" for each in group)),
            group[0].due,
            group[0].overdue,
        )
        for group in by_cause(found)
    )
    return _frame(rows, {**_text("condition", "rule", "workflows", "owners", "due"), "overdue": bool})


def _as_text(cell: object) -> object:
    """A leading apostrophe makes a spreadsheet show a would-be formula as it is."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell


def as_csv(table: DataFrame) -> str:
    """Quoted throughout, with the byte-order mark by which Excel knows UTF-8."""
    return "\ufeff" + table.map(_as_text).to_csv(index=False, quoting=1, lineterminator="\r\n")


def save_csv(table: DataFrame, path: str | Path) -> None:
    """A sheet that someone has filled in is set aside, not written over."""
    path = Path(path)
    if "answer" in table.columns and path.is_file():
        content, ownerless = path.read_bytes(), set(table.ref[table.owner == ""])
        if has_answers(content, ownerless):
            write_atomically(path.with_stem(f"{path.stem}-filled-{hashlib.sha256(content).hexdigest()[:6]}"), content)
    write_atomically(path, as_csv(table))


def save_all(estate: Estate, folder: str | Path, records: str | Path | None = None) -> str:
    save_csv(conditions(estate, records), Path(folder, "conditions.csv"))
    for table in (workflows, findings, questions):
        save_csv(table(estate), Path(folder, f"{table.__name__}.csv"))
    return f"Saved workflows.csv, findings.csv, questions.csv and conditions.csv in {Path(folder).resolve()}."
