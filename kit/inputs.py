"""From paths to analyses: the one way in for the command line, the notebooks and users' own programs.

The facts are imported only once the exports are read, so that lint's other processes can start on those sooner.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from kit.answers import AnswersFile, open_answers
from kit.base.words import count, quoted, series
from kit.errors import InputError
from kit.facts.copies import Copies, compare
from kit.formats import Loaded, ReadAhead, Skipped, answers_in, load
from kit.formats.readers import joined
from kit.model import Workflow
from kit.model.history import distinct

if TYPE_CHECKING:
    from kit.facts.analysis import Analysis

# How `wfkit lab` and `wfkit meet` tell the notebooks their path, their folder and the date.
LAB_PATH, LAB_HOME, LAB_DATE = "WFKIT_PATH", "WFKIT_HOME", "WFKIT_AS_OF"
LIST_ONCE = "WFKIT_LIST_ONCE"  # set for a kernel that renders reports, which need not follow changes to the exports


class Inputs(Struct, frozen=True):
    analyses: tuple[Analysis, ...]  # those to review
    answers_file: AnswersFile
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()  # about the input as a whole
    problems: tuple[str, ...] = ()  # each makes the exit code 2
    copies: tuple[Analysis, ...] = ()  # all that were read
    ideas: tuple[Analysis, ...] = ()  # described in review.yaml; they have no steps, so only platform and cost apply

    @property
    def set_aside(self) -> list[Analysis]:
        """The archived, stale and empty copies that are only listed."""
        return [each for each in self.copies if each.set_aside]


def answers_beside(path: str | Path) -> Path:
    return answers_in(Path(path) if Path(path).is_dir() else Path(path).parent)


def answers_for(paths: Sequence[str | Path], answers: str | Path | None = None) -> Path:
    """The review.yaml that was named, or else the one beside the exports, which need not exist yet."""
    beside = [file for file in map(answers_beside, paths) if file.exists()]
    rivals = list(dict.fromkeys(file.resolve() for file in beside))
    if not answers and len(rivals) > 1:
        raise InputError(f"both {rivals[0]} and {rivals[1]} lie beside the exports. Name one with --answers.")
    return Path(answers or (beside[0] if beside else answers_beside(paths[0])))


def _clashes(compared: Copies) -> Iterator[str]:
    for rivals in compared.clashes:
        files = series(dict.fromkeys(each.file for each in rivals), most=4)
        yield (
            f"{len(rivals)} different workflows have the id {quoted(rivals[0].id)} ({files}), and no date shows which "
            "is the newest. Each is reviewed, and a call to that id is left unknown. Remove the old copies."
        )


def _about_strays(answers_file: AnswersFile, named: Collection[str], workflows: Sequence[Workflow]) -> list[str]:
    """Only the whole folder can tell that an entry fits nothing: beside a part of it lie the other workflows."""
    if not answers_file.strays:
        return []
    folders = [path for path in map(Path, named) if path.is_dir()]
    whole = any(Path(each.file).is_relative_to(folder) for folder in folders for each in workflows)
    return answers_file.about_strays() if whole or not named else []


def described(idea: Workflow, answers_file: AnswersFile, as_of: date, exports: Sequence[Analysis]) -> Analysis:
    from kit.facts.analysis import Analysis

    reading, beside = answers_file.read(idea), exports[0].library if exports else None
    return Analysis(workflow=idea, answers=reading.answers, bad_answers=reading.faults, as_of=as_of, beside=beside)


def prepare(
    loaded: Loaded,
    answers_file: AnswersFile,
    as_of: date,
    by_file: bool = False,
    named: Collection[str] = (),
    ideas_suffice: bool = False,
) -> Inputs:
    """Unless `by_file`, several histories of one workflow are joined into one. `named` files were given by name."""
    from kit.facts.analysis import analyse

    workflows = loaded.workflows if by_file else joined(loaded.workflows)
    only_ideas = ideas_suffice and not workflows and answers_file.among([]).ideas
    if only_ideas:  # review.yaml may then be named in place of its folder
        loaded = replace(loaded, skipped=tuple(s for s in loaded.skipped if Path(s.file) != Path(answers_file.path)))
    problems = [f"{each.file} {each.reason}" for each in loaded.skipped if each.broken]
    if not loaded.workflows and not problems and not only_ideas:
        held = "run history but no workflow" if loaded.runs else "no workflow"
        problems.append(f"what was given holds {held}. Name an export, or a folder that has some.")
    elif workflows and not problems and not any(workflow.steps for workflow in workflows):
        problems.append(f"{workflows[0].file} has no steps. Export the whole workflow.")
        workflows = ()
    runs, partial = distinct(loaded.runs), bool(problems or loaded.notes)
    compared = compare(workflows)
    answers_file = answers_file.among([each for place, each in enumerate(workflows) if place not in compared.newer])
    copies = analyse(workflows, answers_file, as_of, runs, named, partial)
    ideas = tuple(described(each, answers_file, as_of, copies) for each in answers_file.ideas)
    problems += dict.fromkeys(fault.text for each in (*copies, *ideas) for fault in each.bad_answers)
    problems += answers_file.slips()
    notes = [*loaded.notes, *_clashes(compared), *_about_strays(answers_file, named, workflows)]
    if copies and (strays := len(runs) - sum(len(analysis.runs) for analysis in copies)) > 0:
        notes.append(f"The history has {count(strays, 'run')} of workflows that were not given.")
    analyses = tuple(each for each in copies if not each.set_aside)
    if copies and not analyses:
        notes.append("Every workflow given is archived or empty. To review one, name its file.")
    return Inputs(analyses, answers_file, loaded.skipped, tuple(notes), tuple(problems), tuple(copies), ideas)


def read_inputs(
    paths: Iterable[str | Path],
    answers: str | Path | None = None,
    as_of: date | None = None,
    by_file: bool = False,
    read_ahead: ReadAhead | None = None,
    ideas_suffice: bool = False,
) -> Inputs:
    """Load exports and run histories, and the answers beside them. An unreadable review.yaml raises InputError."""
    paths = list(paths)
    if answers and not Path(answers).exists():
        raise InputError(f"{answers} does not exist. Check the path given for the answers.")
    answers_file = open_answers(answers_for(paths, answers))
    named = {str(Path(path)) for path in paths}
    return prepare(load(paths, read_ahead), answers_file, as_of or date.today(), by_file, named, ideas_suffice)
