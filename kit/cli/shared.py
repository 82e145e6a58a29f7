"""What the subcommands share: their inputs, and printing."""

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from kit.base.words import count, series
from kit.formats import ReadAhead, Skipped
from kit.inputs import LAB_DATE, LAB_HOME, LAB_PATH, Inputs, read_inputs

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
CI_COMMAND = re.compile(r"(?m)^([ \t]*:)(?=:)|(#)(?=#(?:vso|teamcity)?\[)")  # what a build server would obey in a log
IN_MEMORY = 2**22  # characters of a long list
MOST_NAMED = 10  # files that were passed over for one reason


def _inert(text: str) -> str:
    return CI_COMMAND.sub(lambda found: f"{found[0]} ", CONTROL.sub("�", text))


def for_notebooks(path: Path, as_of: date) -> dict[str, str]:
    """The environment that tells notebooks what to open. Today's date is left out, since a server outlives it."""
    given = {LAB_PATH: str(path), LAB_HOME: str(Path.cwd())}
    return given if as_of == date.today() else given | {LAB_DATE: str(as_of)}


def say(text: str = "") -> None:
    """Print text that may hold users' names, without letting them steer the terminal or a build server."""
    print(_inert(text))


def complain(text: str) -> None:
    print("wfkit:", _inert(" ".join(text.split())), file=sys.stderr)


def encode(value: Any) -> str:
    return json.dumps(value, default=msgspec.to_builtins, check_circular=False)


class LongList:
    """A list for `emit` that is kept as JSON, and in a temporary file once it is large."""

    def __init__(self) -> None:
        from tempfile import SpooledTemporaryFile  # every command loads this module, and only lint needs it

        self._text = SpooledTemporaryFile(IN_MEMORY, "w+", encoding="ascii")  # noqa: SIM115
        self._separator = ""

    def extend(self, members: list[Any]) -> None:
        if members:
            self._text.write(self._separator + encode(members)[1:-1])
            self._separator = ", "

    def pieces(self) -> Iterator[str]:
        """They can be taken once."""
        with self._text as text:
            text.seek(0)
            yield from chain("[", iter(partial(text.read, IN_MEMORY), ""), "]")


def _pieces(fields: Mapping[str, Any]) -> Iterator[str]:
    for place, (name, value) in enumerate(fields.items()):
        yield f"{', ' if place else ''}{encode(name)}: "
        yield from value.pieces() if isinstance(value, LongList) else [encode(value)]


def emit(fields: Mapping[str, Any]) -> None:
    """Print one JSON object."""
    sys.stdout.writelines(chain("{", _pieces(fields), ["}\n"]))


def add_inputs(parser: ArgumentParser, nargs: str = "+") -> None:
    parser.add_argument("paths", nargs=nargs, metavar="PATH", help="a file, a folder, or - for standard input")
    parser.add_argument("--answers", metavar="FILE", help="default: the review.yaml beside the exports")


def inputs(
    options: Namespace, by_file: bool = False, read_ahead: ReadAhead | None = None, ideas_suffice: bool = False
) -> Inputs:
    """Read the command's paths, and say on standard error what could not be read."""
    given = read_inputs(options.paths or ["-"], options.answers, options.as_of, by_file, read_ahead, ideas_suffice)
    if given.analyses and not any(Path(path).is_dir() for path in options.paths):
        given = replace(given, ideas=())  # single exports were asked for
    for problem in (*given.problems, *given.notes):
        complain(problem)
    return given


def with_problems(given: Inputs, problems: Iterable[str]) -> Inputs:
    """Say what went wrong after the reading, and have it make the exit code 2."""
    problems = tuple(problems)
    for problem in problems:
        complain(problem)
    return replace(given, problems=(*given.problems, *problems))


def _say_passed_over(skipped: Iterable[Skipped]) -> None:
    """Those that fail the run have been told on standard error."""
    by_reason = defaultdict(list)
    for each in skipped:
        if not each.broken:
            by_reason[each.reason].append(each.file)
    for reason, files in by_reason.items():
        if len(files) == 1:
            say(f"Not read: {files[0]} {reason}")
        else:
            say(f"Not read: {count(len(files), 'file')}, each of which {reason}\n  {series(files, most=MOST_NAMED)}")
    if any(len(files) > MOST_NAMED + 1 for files in by_reason.values()):
        say("--format json lists every file that was not read.")


def say_set_aside(given: Inputs) -> None:
    from kit.facts import calls  # late, as in kit.inputs

    for state in calls.STATES:
        if files := [Path(each.workflow.file).name for each in given.set_aside if calls.state(each) == state]:
            say(f"Not reviewed, to tidy away: {len(files):,} {state} ({series(dict.fromkeys(files))}).")


def finish(options: Namespace, given: Inputs, result: dict[str, Any], code: int = 0) -> int:
    """Print the JSON form of a result if it was asked for, and settle the exit code."""
    if options.format == "json":
        error = {"error": given.problems[0]} if given.problems else {}
        skipped = [{"file": each.file, "reason": each.reason} for each in given.skipped]
        emit({**error, **result, "skipped": skipped, "notes": given.notes})
    elif options.format == "text":
        _say_passed_over(given.skipped)
    return 2 if given.problems else code
