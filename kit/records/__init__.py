"""Decision records under docs/workflow/: writing and signing them, and checking that they still hold."""

from kit.facts.design import fingerprint
from kit.records.folder import Commitment, Record, RecordFolder, default_folder, read
from kit.records.gate import RecordStatus, statuses
from kit.records.lessons import Lesson, lessons_for
from kit.records.signing import sign
from kit.records.standing import Standing, standing
from kit.records.writing import write

__all__ = [
    "Commitment",
    "Lesson",
    "Record",
    "RecordFolder",
    "RecordStatus",
    "Standing",
    "default_folder",
    "fingerprint",
    "lessons_for",
    "read",
    "sign",
    "standing",
    "statuses",
    "write",
]
