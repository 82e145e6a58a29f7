"""README.md, the index of a folder of records. The kit rewrites only its own rows, and none that was edited."""

import re
from collections import defaultdict
from pathlib import Path

from kit.base import documents
from kit.base.files import write_atomically
from kit.errors import InputError
from kit.facts.design import digest
from kit.records.document import link
from kit.records.folder import Record, RecordFolder
from kit.records.markdown import escape
from kit.records.standing import in_force, orphans

FILE = "README.md"
INTRODUCTION = """\
# Workflow decisions

Each record starts as `proposed`. To sign one, set `status: accepted` at its top and name the `decision-makers`.

Keep what you learn in `lessons.md` in this folder, as `- 2027-01-31 Stripe: what happened`. A lesson comes up again in
each later review of the platform or service that it names.
"""
HEADER = ["| Record | Workflow | Decision | Superseded by | Status |", "| --- | --- | --- | --- | --- |"]
HEADER_OF_FORMAT_1 = re.compile(r"^\| Record +\| Workflow +\| Decision +\| Superseded by +\|(\r?\n)[-| ]+", re.M)
SEAL = re.compile(r"<!-- ([0-9a-f]{6}):([0-9a-f]{4}) -->")  # whose row it is, and a digest of its text


def existing(folder: Path) -> str:
    path = folder / FILE
    try:
        return documents.read(path).decode() if path.exists() else INTRODUCTION
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except InputError as error:
        raise InputError(f"{path} {error}") from None


def _digest(row: str) -> str:
    return digest(re.sub(r"[\s\\]", "", SEAL.sub("", row)), 4)  # a formatter's padding is no edit


def _row_id(record: Record) -> str:
    return digest((record.workflow, record.number), 6)


def _statuses(recorded: RecordFolder) -> dict[Path, str]:
    current = {record.path for key in recorded.by_workflow for record in in_force(recorded, key)}
    missing = {record.path for records in orphans(recorded).values() for record in records if recorded.given}
    said = {}
    for record in recorded.records:
        if record.status in ("accepted", "proposed") and record.path not in current:
            said[record.path] = "superseded"
        elif record.status == "accepted":
            said[record.path] = f"accepted by {', '.join(record.signers) or 'nobody'}"
        else:
            said[record.path] = record.status
        if record.path in missing:
            said[record.path] += "; its export is missing"
    return said


def _rows(recorded: RecordFolder) -> dict[str, tuple[str, str]]:
    """For each record, its link and its row."""
    links = {record.path: link(f"{record.number:04}", record.path, recorded.folder) for record in recorded.records}
    successors = defaultdict(list)
    for records in recorded.by_workflow.values():
        paths = {record.number: record.path for record in records}
        for record in records:
            for number in record.supersedes if record.status != "rejected" else ():
                successors[paths.get(number)].append(links[record.path])
    statuses = _statuses(recorded)
    rows = {}
    for record in recorded.records:
        decision = "; ".join(filter(None, (record.may_run, record.belongs)))
        title = escape(record.title or record.workflow)
        later = ", ".join(successors[record.path])
        row = f"| {links[record.path]} | {title} | {escape(decision)} | {later} | {escape(statuses[record.path])}"
        seal = f"<!-- {_row_id(record)}:{_digest(row + '|')} -->"
        rows[_row_id(record)] = (links[record.path].partition("]")[2], f"{row} {seal} |")
    return rows


def _refreshed(text: str, rows: dict[str, tuple[str, str]], ending: str) -> tuple[list[str], int | None]:
    """The lines with the kit's untouched rows renewed, and where its table ends. Rows that it has leave `rows`."""
    lines = []
    last = None
    for line in text.split("\n"):
        if seal := SEAL.search(line):
            _, fresh = rows.pop(seal[1], ("", ""))
            if _digest(line) != seal[2] or _digest(fresh) == seal[2]:
                lines.append(line)
            elif fresh:
                lines.append(fresh + ending)
            last = len(lines)
        else:
            lines.append(line)
            last = len(lines) if last == len(lines) - 1 and line.startswith("|") else last
    return lines, last


def _updated(text: str, rows: dict[str, tuple[str, str]]) -> str:
    text = HEADER_OF_FORMAT_1.sub(lambda found: found[1].join(HEADER), text)
    ending = "\r" if "\r\n" in text else ""
    lines, last = _refreshed(text, rows, ending)
    by_hand = "\n".join(line for line in lines if line.startswith("|") and not SEAL.search(line))
    if not (new := [row for target, row in rows.values() if target not in by_hand]):
        return "\n".join(lines)
    if lines[-1]:
        lines[-1:] = [lines[-1] + ending, ""]
    if last is None:
        new = ["", *HEADER, *new]
        last = len(lines) - 1
    lines[last:last] = [line + ending for line in new]
    return "\n".join(lines)


def refresh(recorded: RecordFolder, only: Record | None = None) -> None:
    """Bring the index up to date, or `only` the rows of that record and of those that it supersedes."""
    text = existing(recorded.folder)
    rows = _rows(recorded)
    if only:
        touched = {_row_id(record) for record in recorded.records if record.number in (only.number, *only.supersedes)}
        as_listed = {seal[1]: ("", line) for line in text.splitlines() if (seal := SEAL.search(line))}
        rows |= {id: row for id, row in as_listed.items() if id not in touched}
    if (fresh := _updated(text, rows)) != text:
        write_atomically(recorded.folder / FILE, fresh)
