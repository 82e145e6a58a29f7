"""The stored form of a record, and reading a folder of them as people have left them."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date, timedelta
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct
from yaml import Node

from kit.base import documents
from kit.errors import InputError, suggest
from kit.facts.design import FORMAT, Design
from kit.knowledge.people import names_somebody
from kit.records import frontmatter
from kit.records.frontmatter import date_of, text_of, texts_in

FOLDER = Path("docs", "workflow")
CHOICE = "wfkit:"  # how the key of a record begins that is about an idea or the estate, and not an export
LOCK = ".wfkit.lock"
LOCK_SECONDS = 600
REVIEW_AFTER = timedelta(days=180)
DUE_AFTER = timedelta(days=90)  # for a condition, until someone sets another date
Status = Literal["proposed", "accepted", "rejected", "deprecated", "superseded"]
STATUSES: dict[str, Status] = {
    **{"proposed": "proposed", "draft": "proposed", "accepted": "accepted", "approved": "accepted"},
    **{"rejected": "rejected", "deprecated": "deprecated", "superseded": "superseded", "superceded": "superseded"},
}
OF_A_SIGNATURE = {"by", "on", "the", "and", *"(),.:/-&"}  # what may follow a decision, beside a date and the signers
OURS = re.compile(r"<!--\s*wfkit:(?:record|design)\s|^\W?fingerprint\W{2,5}[0-9a-f]{16}\b", re.M | re.I)
NUMBERED = re.compile(r"(?!\d{4}-\d\d-\d\d)(\d{1,6})[-_ .]")


class Commitment(Struct, frozen=True):
    """Who has taken on a condition, and by when."""

    owner: str = ""
    due: date | None = None


class Stamp(Struct, frozen=True, kw_only=True):
    """What the gate needs beyond the front matter, in a comment that comes before any section."""

    format: int = FORMAT
    number: int = 0
    workflow: str = ""
    fingerprint: str = ""
    title: str = ""
    may_run: str = ""
    belongs: str = ""
    supersedes: tuple[int, ...] = ()
    findings: Mapping[str, str] = {}  # the open ones that the record lists: a digest of rule and step -> severity
    # Format 1 has none of these:
    formerly: str = ""  # what the workflow was known by until this record
    running: bool | None = None
    answers: str = ""  # a digest
    supplied: tuple[str, ...] | None = None  # a digest for each workflow that it relies on and that was given
    due: Mapping[str, date] = {}  # by rule: when each condition falls due unless the front matter says otherwise


class Record(Stamp, frozen=True, kw_only=True):
    folder: Path
    path: Path
    status: Status
    hedged: str = ""  # a status such as "approved? ask legal", which counts as proposed
    review_by: date
    signers: tuple[str, ...] = ()
    conditions: Mapping[str, Commitment] = {}  # by rule
    design: Design | None  # None if someone deleted it, which only costs the wording of later changes

    @property
    def label(self) -> str:
        return f"record {self.number:04}"

    @property
    def signed(self) -> bool:
        return self.status == "accepted" and bool(self.signers)


class RecordFolder(Struct, frozen=True, dict=True):
    folder: Path
    records: tuple[Record, ...] = ()  # oldest first
    problems: tuple[str, ...] = ()  # each makes the exit code 2
    highest: int = 0  # among all numbered files, the team's other decision records included
    # Set by `standing.among`:
    given: frozenset[str] = frozenset()  # the keys of the workflows that there are
    renamed: Mapping[str, str] = {}  # new key -> old, where no record says so yet

    @cached_property
    def by_workflow(self) -> dict[str, list[Record]]:
        """Each workflow's records, oldest first. Those under a name that it has left follow it."""
        found: dict[str, list[Record]] = defaultdict(list)

        def follow(new: str, old: str) -> None:
            found[new] = sorted([*found.pop(old, ()), *found[new]], key=lambda record: record.number)

        for record in self.records:
            copied = {record.formerly, record.workflow} <= self.given
            if record.formerly and not copied and record.status != "rejected":
                follow(record.workflow, record.formerly)
            found[record.workflow].append(record)
        for new, old in self.renamed.items():
            follow(new, old)
        return dict(found)


def comment(name: str, value: Stamp | Design) -> str:
    """A value as an HTML comment, which GitHub does not show and no name inside can end."""
    text = json.dumps(msgspec.to_builtins(value), separators=(",", ":"))
    text = re.sub(r"[<>&%]|-(?=-)", lambda found: f"\\u{ord(found[0]):04x}", text)
    return f"<!-- wfkit:{name} {text} -->"


def _commented(name: str, text: str) -> Any:
    """The value in a comment, even if an editor has wrapped its line; None if it is gone or damaged."""
    start = re.search(rf"<!--\s*wfkit:{name}\s", text)
    try:
        return start and json.loads(" ".join(text[start.end() :].partition("-->")[0].splitlines()))
    except (ValueError, RecursionError):
        return None


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|\S", text.casefold())


def _status(given: str, signers: Sequence[str]) -> Status | None:
    """None where a status that would let a workflow pass says more than who decided and when."""
    word = next(iter(re.findall(r"[a-z]+", given.lower())), "")
    if word not in STATUSES:
        raise InputError(f"has the status {given!r}. {suggest(word, STATUSES.values(), cutoff=0.75)}")
    allowed = {word, *OF_A_SIGNATURE, *_tokens(" ".join(signers))}
    plain = all(token in allowed or token.isdecimal() for token in _tokens(given))
    return STATUSES[word] if plain or STATUSES[word] not in ("accepted", "deprecated") else None


def _hidden_parts(text: str, stated_version: str) -> tuple[Stamp, Design | None]:
    """What a record keeps in its comments, if this kit reads its format."""
    hidden = _commented("record", text)
    hidden = hidden if isinstance(hidden, dict) else {}
    for version in filter(None, (stated_version, str(hidden.get("format", "")))):
        if version not in map(str, range(1, FORMAT + 1)):
            raise InputError(f"is in format version {version}, and this kit reads up to {FORMAT}. Upgrade the kit.")
    if "may_run" not in hidden:  # without its verdict, none could be worse
        raise InputError("has lost its 'wfkit:record' comment. Restore it from version control.")
    try:
        return msgspec.convert(hidden, Stamp), msgspec.convert(_commented("design", text), Design | None)
    except msgspec.ValidationError:
        raise InputError("has a 'wfkit:' comment that was changed. Restore it from version control.") from None


def _review_by(values: dict[str, Node]) -> date | None:
    if stated := date_of(values, "review-by"):
        return stated
    dated = date_of(values, "date")
    return min(dated, date.max - REVIEW_AFTER) + REVIEW_AFTER if dated else None


def _people(*nodes: Node | None) -> tuple[str, ...]:
    return tuple(name.strip() for node in nodes for name in texts_in(node) if names_somebody(name))


def _conditions(listed: Node | None, stamp: Stamp) -> dict[str, Commitment]:
    """Deleting a condition or its date from the front matter does not close it."""
    conditions = {rule: Commitment(due=due) for rule, due in stamp.due.items()}
    for rule, entry in frontmatter.fields(listed).items():
        values = frontmatter.fields(entry)
        owner = ", ".join(_people(values.get("owner")))
        conditions[rule] = Commitment(owner, date_of(values, "due") or stamp.due.get(rule))
    return conditions


@lru_cache(maxsize=4096)  # each report of an estate reads the whole folder
def parse(folder: Path, path: Path, content: bytes) -> Record | None:
    """None for Markdown that is no record of the kit's. Raises InputError."""
    if not OURS.search(content.replace(b"\0", b"").decode("latin-1")):
        return None
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        raise InputError("is not UTF-8 text. Save it as UTF-8.") from None
    values = frontmatter.read(text)
    stamp, design = _hidden_parts(text, text_of(values.get("format")).strip())
    numbered = NUMBERED.match(path.name)
    known: dict[str, Any] = {
        "workflow": text_of(values.get("workflow")) or stamp.workflow,
        "fingerprint": text_of(values.get("fingerprint")).strip() or stamp.fingerprint,
        "number": int(numbered[1]) if numbered else stamp.number,
        "review_by": _review_by(values),
    }
    if lost := next((key for key, value in known.items() if not value), None):
        raise InputError(f"has lost its {lost.replace('_', '-')!r}. Restore it from version control.")
    signers = _people(values.get("decision-makers"), values.get("deciders"))
    stated = text_of(values.get("status"))
    status = _status(stated, signers)
    return Record(
        **{**msgspec.structs.asdict(stamp), **known},
        folder=folder,
        path=path,
        status=status or "proposed",
        hedged="" if status else stated,
        signers=signers,
        conditions=_conditions(values.get("conditions"), stamp),
        design=design,
    )


def default_folder(start: Path | None = None) -> Path:
    """docs/workflow in this project: under the nearest folder, from here upward, that has it or is a Git checkout."""
    here = start or Path.cwd()
    top = next(
        (place for place in (here, *here.parents) if (place / FOLDER).is_dir() or (place / ".git").exists()), here
    )
    return Path(os.path.relpath(top / FOLDER))


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other writers out of a folder of records. They wait their turn."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / LOCK, timeout=LOCK_SECONDS))
        except Timeout:
            raise InputError(f"{folder}: another run is still writing records. Try again when it ends.") from None
        except OSError as error:
            raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another place.") from None
        yield


def _markdown_files(folder: Path) -> list[Path]:
    """Hidden files and folders hold editors' copies, such as those in .ipynb_checkpoints."""
    files = sorted(folder.rglob("*.[mM][dD]"))
    return [path for path in files if not any(part.startswith(".") for part in path.relative_to(folder).parts)]


def read(folder: str | Path | None = None) -> RecordFolder:
    """The records in a folder, at every depth. Other Markdown is left alone, and a bad record stops no other."""
    folder = Path(folder or default_folder())
    records = list[Record]()
    problems = []
    highest = 0
    for path in _markdown_files(folder):
        numbered = NUMBERED.match(path.name)
        highest = max(highest, int(numbered[1]) if numbered else 0)
        try:
            if path.is_file() and (record := parse(folder, path, documents.read(path))):
                records.append(record)
        except InputError as error:
            problems.append(f"{path} {error}")
    records.sort(key=lambda record: record.number)
    taken: dict[tuple[str, int], Record] = {}
    for record in records:
        if (other := taken.setdefault((record.workflow, record.number), record)) is not record:
            problems.append(f"{other.path} and {record.path} share a workflow and a number. Renumber the later one.")
    return RecordFolder(folder, tuple(records), tuple(problems), max([highest, *(record.number for record in records)]))
