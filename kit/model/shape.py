"""The fields that an item can hold, and the settings in which a step puts a value to a particular use."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct

from kit.model.expr import Expr


class ItemShape(Struct, frozen=True, eq=False, gc=False):
    """An item, or a value inside one. With no fields and not `open`, it is plain text or a number."""

    fields: Mapping[str, "ItemShape"] = {}  # those that it may have
    open: bool = False  # it may have others too
    absent: frozenset[str] = frozenset()  # those that it certainly lacks, though it is open
    others_start: str = ""  # how the names of those others begin
    is_object: bool = False  # it is an object or a list of them, whatever fields it has
    in_lower_case: bool = False  # so are the names of all its fields, as those of a request's headers are
    choices: tuple[str, ...] = ()  # PRIVATE; the only texts that it can be, if there is such a list
    is_tame: bool = False  # a schema holds it to a number, a flag or a fixed list
    is_prose: bool = False  # people type it into a box of several lines
    files: bool = False  # it may carry files
    file_starts: tuple[str, ...] = ()  # how the names of those begin, if that is known
    over_input: bool = False  # of a step's output: it also holds the fields that came in
    of_query: bool = False  # of a step's output: its other fields are the columns that the step's SQL returns

    def at(self, name: str) -> "ItemShape | None":
        """What a field holds, or None if it is certainly not there."""
        if name in self.fields:
            return self.fields[name]
        if self.open:
            is_absent = name in self.absent or (self.in_lower_case and name != name.lower())
            return None if is_absent or not name.startswith(self.others_start) else ANYTHING
        of_text = not self.fields and (name == "length" or name.isdecimal())
        return TEXT if of_text else None

    def holder_of(self, name: str, levels: int = 2) -> tuple[str, ...]:
        """The path to the nearest object inside that is known to have a field, or an empty one.

        >>> shape_of({"run": {"error": ["message"]}}).holder_of("message")
        ('run', 'error')
        """
        if own := next((field for field, inner in self.fields.items() if name in inner.fields), None):
            return (own,)
        inside = ((field, inner.holder_of(name, levels - 1)) for field, inner in self.fields.items() if levels > 1)
        return next(((field, *path) for field, path in inside if path), ())

    def may_carry(self, file: str = "") -> bool:
        """Whether it may have a file of some name, or any."""
        return self.files and (not (file and self.file_starts) or file.startswith(self.file_starts))

    def missing(self, path: Sequence[str]) -> int | None:
        """The place in a path at which it certainly leads nowhere, if it does.

        >>> shape_of({"output": "text"}).missing(["output", "title"]), ANYTHING.missing(["output"])
        (1, None)
        """
        shape: ItemShape | None = self
        for place, name in enumerate(path):
            if (shape := shape and shape.at(name)) is None:
                return place
        return None


ANYTHING = ItemShape(open=True, files=True)
TEXT = ItemShape()
OBJECT = ItemShape(open=True, is_object=True)
HEADERS = ItemShape(open=True, is_object=True, in_lower_case=True)


def shape_of(outline: Any) -> ItemShape:
    """A shape from an outline: a list of names, a mapping of names to outlines, the word for a shape, or None.

    A list that ends in "..." names only some of the fields.
    """
    if isinstance(outline, list):
        is_open = outline[-1:] == ["..."]
        return ItemShape(dict.fromkeys(outline[:-1] if is_open else outline, ANYTHING), is_open)
    if isinstance(outline, dict):
        return ItemShape({name: shape_of(inner) for name, inner in outline.items()})
    return {"text": TEXT, "object": OBJECT, "headers": HEADERS}.get(outline, ANYTHING)


def either(shapes: Iterable[ItemShape]) -> ItemShape:
    """What an item may hold that has any of some shapes, or the fields of them all."""
    distinct = list(dict.fromkeys(shapes))
    if len(distinct) == 1:
        return distinct[0]
    if not distinct or ANYTHING in distinct:
        return ANYTHING
    names = dict.fromkeys([name for shape in distinct for name in shape.fields])
    fields = {name: either([inner for shape in distinct if (inner := shape.at(name))]) for name in names}
    opened = [shape.absent for shape in distinct if shape.open]
    absent = frozenset.intersection(*opened).difference(names) if opened else frozenset()
    starts = [shape.file_starts for shape in distinct if shape.files]
    known = tuple(start for each in starts for start in each) if all(starts) else ()
    return ItemShape(fields, bool(opened), absent, files=bool(starts), file_starts=known)


Purpose = Literal[
    "prompt",  # a model's input, without which the step fails
    "conversation",  # the key under which a chat's history is kept
    "file",  # a file of the incoming item
    "field",  # a field of the incoming item, by which items are split, sorted, compared or summed up
    "row",  # the incoming item, whose fields are stored as they are named
    "sql",  # pasted into a statement
    "spliced",  # the same, in a way that lets a dollar sign undo the doubling of a quote
    "shell",  # pasted into a command
    "formula",  # pasted into a store's search formula
    "json",  # pasted between quotes in JSON that is built by hand
    "document",  # it must be JSON as a whole
    "markdown",  # sent to a service that refuses a message whose Markdown does not parse
    "host",  # it decides where a request goes
    "path",  # it decides which file of the machine is read or written
    "recipient",
    "owner",  # it says whose records a tool reads or writes
]


class Slot(Struct, frozen=True, gc=False):
    setting: str  # safe to show
    purpose: Purpose
    value: Expr  # PRIVATE
    prose: bool = False  # it fills a field that is named for free text
    strict: bool = False  # in this kind of Markdown, a full stop or a hyphen must be escaped too
