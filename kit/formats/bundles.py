"""A file that holds several workflows, with some of them taken out."""

import io
import json
from collections.abc import Sequence
from functools import reduce
from operator import getitem

from kit.base import documents
from kit.formats.archive import ZIP
from kit.formats.file import File
from kit.model import Workflow


def _zip_without(bundle: File, gone: Sequence[Workflow]) -> bytes:
    import zipfile

    rest = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(bundle.content)) as old, zipfile.ZipFile(rest, "w") as new:
        for member in old.infolist():
            name = f"{bundle.name}/{member.filename.removeprefix('./')}"
            inside = [workflow for workflow in gone if workflow.file == name]
            content = without(File(name, old.read(member)), inside) if inside else old.read(member)
            if content or not inside:
                new.writestr(member, content)
    return rest.getvalue()


def _listing_without(bundle: File, gone: Sequence[Workflow]) -> bytes:
    """The way from the top of the file to a step leads through its workflow's place in the list, if there is a list."""
    paths = [workflow.steps[0].origin.path[:-1] for workflow in gone if workflow.steps]
    places = [path[: index + 1] for path in paths for index, key in enumerate(path) if isinstance(key, int)]
    if not places:
        return b""
    document = documents.from_json(bundle.content)[0]
    for *to_list, index in sorted(places, key=lambda place: place[-1], reverse=True):
        del reduce(getitem, to_list, document)[index]
    is_empty = not reduce(getitem, places[0][:-1], document)
    return b"" if is_empty else json.dumps(document, indent=2).encode()


def without(bundle: File, gone: Sequence[Workflow]) -> bytes:
    """What is left of a ZIP archive or a listing in JSON, and nothing of any other file. Read it again to be sure."""
    if bundle.content.startswith(ZIP):
        return _zip_without(bundle, gone)
    return _listing_without(bundle, gone) if bundle.syntax == "json" else b""
