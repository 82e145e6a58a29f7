"""`wfkit meet`: the meeting notebook as a page with no code."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from kit.cli.shared import for_notebooks, say
from kit.errors import InputError

EMPTY: dict[str, Any] = {}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", metavar="PATH", help="an export or a folder; default: ./exports")
    parser.add_argument("--port", type=int, default=8866)
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _announce(address: str) -> None:
    say(f"The meeting is at {address}\nCtrl-C ends it.")
    sys.stdout.flush()


def run(options: Namespace) -> int:
    if options.path and not Path(options.path).exists():
        raise InputError(f"{options.path} does not exist. Name an export, or a folder that has some.")
    if not 0 < options.port < 2**16:
        raise InputError(f"--port {options.port} is no port. Choose one from 1 to 65535.")
    path = Path(options.path or "exports").resolve()
    if not path.exists():
        path.mkdir()
    from kit.views.meeting.server import serve

    given = for_notebooks(path, options.as_of) | {"PYTHONSAFEPATH": "1"}
    serve(options.port, given, not options.no_browser, _announce)
    return 0
