"""The mistakes in a Code node's program."""

import re
from collections.abc import Iterator

from kit.base.words import quoted
from kit.formats.flaws.search import rare
from kit.formats.flaws.values import PLAIN_NAME, flaw_in
from kit.formats.n8n import programs
from kit.formats.n8n.catalogue import node_types
from kit.formats.n8n.node import Node
from kit.model import Code, Flaw
from kit.syntax.summary import UNREAD

WHOLE_INPUT = ("$input.first", "$input.last", "$input.all", "$input.itemMatching")
BROKEN_TEXT = re.compile(r"""\((['"])\n+\1\)""")  # a line break between quotes, which the parser lets pass
BUILD_MARKER = re.compile(r"\W{0,9}(?:__[A-Z_]+__|INJECT\b).*\s*")  # one line, for which a build puts in the code
OLD_STATIC_DATA = rare(r"(?m)^[^/\n]*?(?<![$\w.])getWorkflowStaticData\(")  # only the Function node has it so
NAMES_INPUT = rare(r"\$(?:json|input|node|item|\()|\bitems?\b")
OLD_PYTHON_NAME = rare(r"""(?m)^[^#\n]*?(?<![\w.'"])_(?:input\.|json[.\[]|node\[|\(['"])""")
OLD_PYTHON_MODULES = frozenset(("micropip", "pyodide", "pyodide.http", "js"))


def _lacks_its_files(code: Code) -> bool:
    """The task runner is sent a step's input only if the code names it in another way than `$binary`."""
    return any(read.binary for read in code.program.reads) and not NAMES_INPUT.search(code.text)


def _asks_for_all(text: str) -> bool:
    """n8n looks in the text, and spares only a line that starts as a comment."""
    lines = text.splitlines() if any(map(text.__contains__, WHOLE_INPUT)) else ()
    return any(
        name in line for line in lines if not line.lstrip().startswith(("//", "/*", "*")) for name in WHOLE_INPUT
    )


def _reads_environment(code: Code) -> bool:
    """A program that first asks whether there is a process has another way."""
    reach = code.program.reach if "process.env" in code.text else None
    return reach is not None and "process" in reach.globals


def in_javascript(node: Node, code: Code) -> Iterator[Flaw]:
    program = code.program
    if BUILD_MARKER.fullmatch(code.text):
        return
    if not (reach := program.reach):
        if program is not UNREAD and not code.text.startswith("="):
            yield flaw_in("code_syntax", "its code", "jsCode")
        return
    if BROKEN_TEXT.search(code.text):
        yield flaw_in("code_syntax", "its code", "jsCode")
    if "getWorkflowStaticData" in code.text and node.kind == "code" and OLD_STATIC_DATA.search(code.text):
        yield flaw_in("undefined", "“getWorkflowStaticData”", "jsCode")
    used, offered = reach.globals, node_types().code_globals
    if not offered.issuperset(used):
        name = max((name for name in used if name not in offered), key=used.__getitem__)
        wording = quoted(name) if PLAIN_NAME.fullmatch(name.removeprefix("$")) else "a name"
        yield flaw_in("undefined", wording, "jsCode", grave=used[name])
    if _reads_environment(code):
        yield flaw_in("no_environment", "its code", "jsCode")
    if "$binary" in code.text and node.kind == "code" and _lacks_its_files(code):
        yield flaw_in("no_files", "its code", "jsCode")
    if program.returns == "never" and node.kind in ("code", "toolCode"):
        yield flaw_in("no_result", "its code", "jsCode")
    if program.list_as_data and node.kind == "code":
        yield flaw_in("list_as_data", "its code", "jsCode")
    if program.assigns_in_test:
        yield flaw_in("assigned_in_test", "its code", "jsCode")
    if program.beside_data and node.kind == "code":
        yield flaw_in("no_json", "its code", "jsCode")
    if program.first_in_loop and program.count == "one":  # code that gathers its items expects several
        yield flaw_in("first_in_loop", "its code", "jsCode")
    if programs.is_per_item(node):
        if _asks_for_all(code.text):
            yield flaw_in("all_for_each", "its code", "jsCode")
        elif program.lists != "never":
            yield flaw_in("list_for_each", "its code", "jsCode", grave=program.lists == "always")


def in_function(code: Code) -> Iterator[Flaw]:
    """The old Function node has `items`. Only its twin for single items has `item`."""
    if (reach := code.program.reach) and "item" in reach.globals:
        yield flaw_in("undefined", "“item”", "functionCode", grave=reach.globals["item"])
    if _reads_environment(code):
        yield flaw_in("no_environment", "its code", "functionCode")


def in_python(node: Node, code: Code) -> Iterator[Flaw]:
    """n8n 1 ran Python in Pyodide, with names and modules that its native runner lacks."""
    reach, has_old_name = code.program.reach, OLD_PYTHON_NAME.search(code.text)
    has_old_module = reach and not OLD_PYTHON_MODULES.isdisjoint(reach.modules)
    if has_old_module or (has_old_name and node.given.get("language") == "pythonNative"):
        yield flaw_in("old_python", "its code", "pythonCode")
    elif has_old_name:
        yield Flaw("outdated-step", "reads its items by names that Python no longer has in n8n 2")
