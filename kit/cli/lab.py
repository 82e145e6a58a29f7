"""`wfkit lab`: the notebooks, in the user's own folder, in JupyterLab."""

import hashlib
import html
import json
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from kit.base.documents import MAX_BYTES
from kit.base.files import write_atomically
from kit.cli.shared import complain, for_notebooks
from kit.errors import InputError
from kit.knowledge import DATA, EXAMPLES, NOTEBOOKS

EMPTY: dict[str, Any] = {}
FOLDER = Path("workflow-notebooks")
FIRST = "review.ipynb"
WIDGET = "application/vnd.jupyter.widget-view+json"
CONTROLS = (
    '<button class="jp-mod-styled jp-mod-accept" data-commandlinker-command="apputils:run-all-enabled" '
    'data-commandlinker-args="{}">Show the controls</button> This runs all the cells.'
)
FILES = (
    "--ServerApp.contents_manager_class=kit.cli.lab_files.FilledIn",
    f"--ContentsManager.pre_save_hook={__name__}.without_widgets",
    f"--ServerApp.tornado_settings={{'websocket_max_message_size': {MAX_BYTES + 2**20}}}",  # for uploads
    f"--LabApp.extra_labextensions_path={DATA / 'lab'}",  # for the links between reports
)
OFFLINE = (
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", metavar="PATH", help="an export or a folder; default: a copy of the examples"
    )
    parser.add_argument("--port", type=int, default=8888)
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def _without_outputs(notebook: Path) -> str:
    """The stored outputs are about the examples, and must not pass for the user's."""
    content = json.loads(notebook.read_bytes())
    for cell in content["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _digests(content: bytes) -> list[str]:
    """Of the file, and of what its cells say, which running a notebook does not change."""
    versions = [content]
    with suppress(ValueError, KeyError, TypeError):
        versions.append(json.dumps(["".join(cell["source"]) for cell in json.loads(content)["cells"]]).encode())
    return [hashlib.sha256(each).hexdigest() for each in versions]


def copy_notebooks(folder: Path) -> list[str]:
    """Copy each notebook unless the user has changed their copy. Returns those that were kept for that reason."""
    ledger = folder / ".copied"
    kept = []
    copied = set(ledger.read_text("utf-8").split()) if ledger.exists() else set()  # digests of untouched copies
    for source in sorted(NOTEBOOKS.rglob("*.ipynb")):
        if ".ipynb_checkpoints" not in source.parts:
            target = folder / source.relative_to(NOTEBOOKS)
            if target.exists() and copied.isdisjoint(_digests(target.read_bytes())):
                kept.append(target.name)
            else:
                write_atomically(target, text := _without_outputs(source))
                copied.add(_digests(text.encode())[-1])
    write_atomically(ledger, "\n".join(sorted(copied)))
    return kept


def _button(path: str, cell: str) -> str:
    """It runs the notebook, which scrolls to its end, and then comes back to its own cell."""
    back = {"path": path.strip("/"), "id": f"#cell-id={cell}"}
    steps = {"commands": ["notebook:run-all-cells", "rendermime:handle-local-link"], "args": back}
    return CONTROLS.format(html.escape(json.dumps(steps)))


def without_widgets(model: dict[str, Any], path: str, **_: Any) -> None:
    """JupyterLab calls this before it saves. A widget dies with its kernel, and would later show as an error."""
    cells = model["content"]["cells"] if model.get("type") == "notebook" and model.get("content") else ()
    for cell in cells:
        for data in (output.get("data", {}) for output in cell.get("outputs", ())):
            if data.pop(WIDGET, None):
                data["text/html"] = _button(path, cell.get("id", "")) + "".join(data.get("text/html", ""))


def is_blank(notebook: Path) -> bool:
    """Whether it is one of the tools, just as it was copied. The workshop's lessons are left for the reader to run."""
    source = NOTEBOOKS / notebook.name
    copied = notebook.parent == FOLDER and notebook.suffix == ".ipynb" and notebook.is_file() and source.is_file()
    return copied and notebook.read_bytes() == _without_outputs(source).encode()


def fill_in(notebook: Path, environment: dict[str, str]) -> None:
    """Run a blank copy, so that its first screen shows the user's own results."""
    import nbformat.sign

    from kit.views.publish.kernel import NotebookFailed, runner

    try:
        with runner(environment) as run_notebook:
            done = run_notebook(notebook, {}, ())
    except NotebookFailed as error:
        complain(str(error))
        return
    without_widgets({"type": "notebook", "content": done}, notebook.as_posix())
    fresh = nbformat.read(notebook, as_version=4)
    code = [cell for cell in fresh.cells if cell.cell_type == "code"]
    for cell, ran in zip(code, done.cells, strict=True):
        cell.outputs = ran.outputs
        cell.metadata["jupyter"] = {"source_hidden": "working" not in cell.metadata.get("tags", ())}
    written = nbformat.reads(nbformat.writes(fresh), as_version=4)
    nbformat.sign.NotebookNotary().sign(written)  # or else JupyterLab strips the style from the outputs
    write_atomically(notebook, nbformat.writes(written))


def run(options: Namespace) -> int:
    if options.path and not Path(options.path).exists():
        raise InputError(f"{options.path} does not exist. Name an export, or a folder that has some.")
    if kept := copy_notebooks(FOLDER):
        complain(f"kept your own {', '.join(kept)}. Delete a notebook to get a fresh copy.")
    path = Path(options.path or FOLDER / "examples").resolve()
    if not path.exists():
        shutil.copytree(EXAMPLES, path)
    given = for_notebooks(path, options.as_of)
    if is_blank(FOLDER / FIRST):
        fill_in(FOLDER / FIRST, given)
    own_kernel = os.pathsep.join(
        filter(None, (str(Path(sys.prefix, "share", "jupyter")), os.environ.get("JUPYTER_PATH")))
    )
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--port={options.port}", "--ServerApp.root_dir=.", *OFFLINE]
    command += [f"--LabApp.default_url=/lab/tree/{FOLDER}/{FIRST}", *FILES]
    if options.no_browser:
        command.append("--no-browser")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    environment = os.environ | given | {"JUPYTER_PATH": own_kernel, "PYTHONSAFEPATH": "1"}
    if os.name == "posix":
        os.execve(sys.executable, command, environment)  # so that Ctrl-C and signals reach JupyterLab itself
    return subprocess.call(command, env=environment)
