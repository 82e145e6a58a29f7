"""Keeping an uploaded export or run history as a file beside the others."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from msgspec import Struct

from kit import formats
from kit.base import words
from kit.base.files import write_atomically
from kit.errors import InputError
from kit.facts.copies import compare
from kit.formats import archive, bundles, kinds
from kit.formats.file import File
from kit.knowledge import EXAMPLES
from kit.model import Workflow

REPLACED = ".replaced"  # a hidden folder, which no review reads


class Kept(Struct, frozen=True):
    file: Path
    workflows: int
    runs: int
    replaces: bool = False  # an earlier export, which has moved to the hidden folder

    def __str__(self) -> str:
        held = (words.count(n, noun) for n, noun in ((self.workflows, "workflow"), (self.runs, "past run")) if n)
        replaced = f" It replaces the earlier export, which is now in {REPLACED}/." if self.replaces else ""
        return f"Kept {words.series(held)} as {self.file.name}.{replaced}"


def _ledger(opened: Path) -> Path:
    return opened.with_name(f".{opened.name}.uploads")


def remembered(opened: Path) -> list[str]:
    """What was uploaded while one file was open. A folder needs no such list, since it is read whole."""
    if opened.is_dir() or not _ledger(opened).is_file():
        return []
    files = (opened.with_name(Path(name).name) for name in _ledger(opened).read_text("utf-8").splitlines() if name)
    return [str(file) for file in files if file.is_file()]


def _file_name(name: str, content: bytes) -> str:
    """A name that the review of a folder does not pass over."""
    plain = "".join(filter(str.isprintable, name.replace("\\", "/").rpartition("/")[2])).strip(". ") or "upload"
    is_other_archive = archive.is_archive(content) and not content.startswith(archive.ZIP)
    if kinds.suffix(plain) not in kinds.USUAL_SUFFIXES and not is_other_archive:
        suffix = ".zip" if content.startswith(b"PK") else ".json" if b'":' in content else ".yaml"
        plain = Path(plain).stem.removesuffix(suffix) + suffix
    return f"uploaded-{plain}" if Path(plain).stem.lower() == Path(formats.ANSWERS_FILE).stem else plain


def _earlier_export(added: Sequence[Workflow], known: Sequence[Workflow]) -> Path | None:
    """The one file that holds these workflows and no others."""
    new = {(each.platform, each.id or each.name) for each in added if (each.id or each.name) and not each.observed}
    files = {each.file for each in known if (each.platform, each.key) in new}
    if len(files) != 1 or any(each.file in files and (each.platform, each.key) not in new for each in known):
        return None
    file = Path(files.pop())
    return file if file.is_file() and not file.is_relative_to(EXAMPLES) else None


def _free(folder: Path, name: str, content: bytes) -> Path:
    given = Path(name)
    names = (name if number == 1 else f"{given.stem}-{number}{given.suffix}" for number in count(1))
    return next(file for each in names if not (file := folder / each).exists() or _holds(file, content))


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


def _read(name: str, content: bytes) -> formats.Loaded:
    """An archive is refused whole for one broken file, since nobody in a meeting could mend that once it is kept."""
    try:
        added = formats.gather(formats.opened(name, content), [name])
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    if not (added.workflows or added.runs):
        raise InputError(f"{name} {added.skipped[0].reason if added.skipped else 'holds no workflow and no run.'}")
    if broken := next((each for each in added.skipped if each.broken and each.file.startswith(f"{name}/")), None):
        raise InputError(f"Nothing was kept, since {broken.file} {broken.reason}")
    return added


def _on_disk(workflow: Workflow) -> Path | None:
    """Its file, or the archive that this is in."""
    return next((path for path in (Path(workflow.file), *Path(workflow.file).parents) if path.is_file()), None)


def _rivals(added: Sequence[Workflow], known: Sequence[Workflow]) -> dict[Path, list[Workflow]]:
    """By file, the earlier exports that differ from the new ones, with no date to show which is the newest."""
    new, by_file = set(map(id, added)), defaultdict(list)
    clashes = compare([*known, *added]).clashes
    keys = {(each.platform, each.id) for clash in clashes for each in clash if id(each) in new}
    for each in known:
        if (each.platform, each.id) in keys and (file := _on_disk(each)) and not file.is_relative_to(EXAMPLES):
            by_file[file].append(each)
    return by_file


def _rest_of(file: Path, gone: Sequence[Workflow]) -> bytes:
    """A file's content less some workflows. It is empty if they are all that the file holds."""
    before = formats.load([file])
    leaving = {each.id for each in gone}
    staying = [each.key for each in before.workflows if each.id not in leaving]
    if not (staying or before.runs or any(each.broken for each in before.skipped)):
        return b""
    rest = bundles.without(File(str(file), file.read_bytes()), gone)
    after = formats.gather(formats.opened(str(file), rest))
    if [each.key for each in after.workflows] != staying or len(after.runs) != len(before.runs) or not rest:
        raise InputError(
            f"{words.quoted(gone[0].title)} is also in {file.name}, which holds more and cannot be split here. "
            "Unpack that into a file for each workflow, and upload again."
        )
    return rest


def _put(file: Path, content: bytes, folder: Path) -> bool:
    """Write a file, or with no content remove it. Tells whether an earlier one was moved to the hidden folder."""
    if replaces := file.exists() and not _holds(file, content):
        old = file.read_bytes()
        write_atomically(folder / REPLACED / f"{file.stem}-{hashlib.sha256(old).hexdigest()[:8]}{file.suffix}", old)
    if content:
        write_atomically(file, content)
    else:
        file.unlink()
    return replaces


def keep(name: str, content: bytes, opened: Path, known: Sequence[Workflow]) -> Kept:
    """Write an upload into the folder `opened`, or beside that file. A re-export takes the earlier one's place."""
    name = _file_name(name, content)
    added = _read(name, content)
    folder = opened if opened.is_dir() else opened.parent
    file = _earlier_export(added.workflows, known) or _free(folder, name, content)
    rests = {other: _rest_of(other, gone) for other, gone in _rivals(added.workflows, known).items() if other != file}
    if rests.get(opened) == b"":
        file = opened  # which has to stay
    replaced = [_put(path, new, folder) for path, new in (rests | {file: content}).items()]
    if not opened.is_dir() and file != opened:
        names = dict.fromkeys(Path(each).name for each in (*remembered(opened), str(file)))
        write_atomically(_ledger(opened), "\n".join(names) + "\n")
    return Kept(file, len(added.workflows), len(added.runs), any(replaced))
