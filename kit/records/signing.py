"""Signing a record as a person's own edit would. It is the only change that the kit ever makes to one."""

import json
from collections.abc import Mapping, Sequence
from typing import Literal

from kit.base import documents
from kit.base.files import write_atomically
from kit.errors import InputError, suggest
from kit.knowledge.people import somebody
from kit.records import frontmatter, index
from kit.records.folder import Commitment, Record, locked, parse, read

Decision = Literal["accepted", "rejected", "deprecated", "proposed"]
BY_MARK = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}  # these keep the mark as a character


def _edits(
    text: str, names: Sequence[str], status: Decision, conditions: Mapping[str, Commitment]
) -> dict[tuple[str, ...], str]:
    edits: dict[tuple[str, ...], str] = {("status",): status}
    if names:
        listed = ", ".join(map(frontmatter.spelt, names))
        key = "deciders" if "deciders" in frontmatter.read(text) else "decision-makers"
        edits[key,] = f"[{listed}]" if names[1:] else listed
    for rule, commitment in conditions.items():
        if commitment.owner:
            edits["conditions", rule, "owner"] = frontmatter.spelt(commitment.owner)
        if commitment.due:
            edits["conditions", rule, "due"] = commitment.due.isoformat()
    return edits


def _refuse_blanks(record: Record, names: Sequence[str], status: Decision, given: Mapping[str, Commitment]) -> None:
    if status == "accepted" and not (names or record.signers):
        raise InputError("Name who decides: a record that nobody signed is not accepted.")
    for name in (*names, *(each.owner for each in given.values() if each.owner)):
        somebody(name)
    for rule in given.keys() - record.conditions.keys() if record.format > 1 else ():
        raise InputError(f"{record.path.name} has no condition {rule!r}. {suggest(rule, record.conditions)}")


def sign(
    record: Record,
    names: str | Sequence[str] = (),
    status: Decision = "accepted",
    conditions: Mapping[str, Commitment] | None = None,
) -> Record:
    """Set a record's status, its decision-makers and, by rule, its conditions' owners and dates.

    What is not given stays, and so does every other byte of the file. Its row in the index follows.
    """
    names = [name.strip() for name in ([names] if isinstance(names, str) else names) if name.strip()]
    with locked(record.folder):
        try:
            content = documents.read(record.path)
            now = parse(record.folder, record.path, content)
        except InputError as error:
            raise InputError(f"{record.path} {error}") from None
        if not now or (now.workflow, now.fingerprint) != (record.workflow, record.fingerprint):
            raise InputError(f"{record.path} is no longer the record that was shown. Look at it again.")
        _refuse_blanks(now, names, status, conditions or {})
        encoding = BY_MARK.get(content[:2]) or json.detect_encoding(content).removesuffix("-sig")
        text = content.decode(encoding)
        for keys, value in _edits(text, names, status, conditions or {}).items():
            text = frontmatter.put(text, keys, value)
        signed = parse(record.folder, record.path, text.encode(encoding))
        assert signed
        write_atomically(record.path, text.encode(encoding))
        index.refresh(read(record.folder), only=signed)
    return signed
