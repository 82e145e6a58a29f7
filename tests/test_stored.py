"""What was stored still opens. The files in fixtures/stored are as they were written: never regenerate them.

Release 0.1.0 wrote all but `records-2`, which is in record format 2 and covers `exports` and `settings`.
"""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest
from builders import analysis, export, node

from kit.facts.design import design, fingerprint
from kit.inputs import read_inputs
from kit.records import Commitment, read

STORED = Path(__file__).parent / "fixtures" / "stored"
PINNED = json.loads((STORED / "fingerprints.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def analyses():
    return {each.workflow.title: each for each in read_inputs([STORED / "exports", STORED / "other"]).analyses}


def test_every_format_is_pinned(analyses):
    formats = {analyses[title].workflow.platform for title in PINNED}
    assert formats == {"n8n", "make", "zapier", "langflow", "huginn", "temporal", "shell", "sketch"}


@pytest.mark.parametrize("title", PINNED)
def test_a_fingerprint_does_not_move(analyses, title):
    assert fingerprint(analyses[title].workflow) == PINNED[title]["fingerprint"]


@pytest.mark.parametrize("title", PINNED)
def test_the_marks_that_name_a_change_do_not_move(analyses, title):
    parts = design(analyses[title].workflow, analyses[title].effects).steps
    assert {name: part.marks for name, part in parts.items() if part.marks} == PINNED[title]["marks"]


def test_signed_records_hold_with_their_answers(wfkit):
    code, out, _ = wfkit("record", STORED / "exports", "--out", STORED / "records", "--check", "--as-of", "2027-01-01")
    assert code != 2
    assert [(record["state"], record["status"]) for record in out["records"]] == [("holds", "accepted")] * 12


def test_a_journal_still_knows_what_was_sent(wfkit, tmp_path):
    for name in ("dead.json", "dead.json.journal"):
        shutil.copy(STORED / name, tmp_path)
    assert wfkit("replay", tmp_path / "dead.json")[1]["summary"] == {"already sent": 2}


def check_format_2(wfkit, top):
    folders = (top / "exports", top / "settings")
    _, out, _ = wfkit("record", *folders, "--out", STORED / "records-2", "--check", "--as-of", "2027-01-01")
    return out["records"]


def test_records_of_format_2_hold_with_their_conditions(wfkit):
    assert {(each["state"], each["status"]) for each in check_format_2(wfkit, STORED)} == {("holds", "accepted")}
    promises = [each for record in read(STORED / "records-2").records for each in record.conditions.values()]
    assert set(promises) == {Commitment("the ops lead", date(2027, 4, 1))}


def test_the_marks_of_format_2_do_not_move():
    given = {each.workflow.key: each for each in read_inputs([STORED / "exports", STORED / "settings"]).analyses}
    for record in read(STORED / "records-2").records:
        now = design(given[record.workflow].workflow, given[record.workflow].effects)
        assert [part.settings for part in now.steps.values()] == [p.settings for p in record.design.steps.values()]


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("n8n.json", '"workflowsFromAList"', '"any"', "callerPolicy"),
        ("make.json", '"interval": 900', '"interval": 60', "scheduling"),
        ("make.json", '"dataloss": false', '"dataloss": true', "dataloss"),
        ("make.json", '"autoCommit": true', '"autoCommit": false', "autoCommit"),
        ("make.json", '"maxErrors": 5', '"maxErrors": 3', "maxErrors"),
        ("zapier.json", '"polling_interval_override": 5', '"polling_interval_override": 1', "polling_interval"),
        ("workflows/flows/top-up/run.py", "500", "50000", "run.py"),
        ("workflows/components/nodes/pay.py", "100", "1", "components/nodes/pay.py"),
    ],
)
def test_format_2_sees_what_format_1_does_not(wfkit, tmp_path, file, old, new, named):
    def of_format_1():
        return [fingerprint(each.workflow) for each in read_inputs([tmp_path / "settings"]).analyses]

    for folder in ("exports", "settings"):
        shutil.copytree(STORED / folder, tmp_path / folder)
    before = of_format_1()
    edited = tmp_path / "settings" / file
    edited.write_text(edited.read_text("utf-8").replace(old, new), "utf-8")
    (void,) = (each for each in check_format_2(wfkit, tmp_path) if each["state"] == "void")
    assert named in void["changes"][0] and of_format_1() == before


@pytest.mark.parametrize(
    ("flags", "recorded"), [(None, "802de4fcbe131c58"), ({"executeOnce": True}, "6a24fabfd017fef7")]
)
def test_a_command_that_runs_once_by_default_keeps_its_fingerprint(flags, recorded):
    """The values are those of the first release."""
    nodes = [node("T", "scheduleTrigger"), node("Make", "executeCommand", 1, flags, command="mkdir out")]
    assert fingerprint(analysis(export(nodes)).workflow) == recorded
