"""Nothing that a user or a colleague has written is lost. The cases go through real widgets."""

import io
import json
import shutil
import tarfile
import zipfile
from datetime import date
from threading import Thread

import pytest
from forms import control, press, said, upload
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from kit.answers import open_answers
from kit.errors import InputError
from kit.inputs import read_inputs
from kit.knowledge import EXAMPLES
from kit.session import Session
from kit.views import findings, selector_panels, verdict
from kit.views.answer_controls import accept_controls, answer_controls, correction_controls
from kit.views.desk import Desk
from kit.views.panels import Panel, picker

ORDERS, DIGEST, TODAY = "order_flow.json", "weekly_digest.json", date(2027, 1, 1)
BLUEPRINT = {
    "name": "Leads",
    "flow": [
        {"id": 1, "module": "gateway:CustomWebHook", "version": 1, "parameters": {}, "mapper": {}},
        {"id": 2, "module": "slack:CreateMessage", "version": 1, "parameters": {}, "mapper": {"text": "new"}},
    ],
    "metadata": {"version": 1},
}
COLLEAGUES = """\
workflows:
  Order fulfilment:
    exceptions:
      # Agreed with finance.
      - {rule: webhook-redelivery, reason: the shop sends once, owner: Ann, expires: 2027-06-30}

  # The digest is Bo's.
  Weekly stock digest:
    rare: no  # every Monday
"""


@pytest.fixture
def exports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "exports").mkdir()
    for name in (ORDERS, DIGEST):
        shutil.copy(EXAMPLES / name, folder)
    return folder


def questions(desk):
    return Panel(desk, verdict.cards, answer_controls, saves=True)


def corrections(desk, step):
    panel = Panel(desk, verdict.cards, correction_controls, saves=True)
    control(panel, "Correct a step").value = step
    return panel


def accept(panel, until=None):
    control(panel, "Why it can be").value = "rare"
    control(panel, "Who accepts").value = "Cy"
    if until:
        control(panel, "Until").value = until
    press(panel, "Accept this")


def rename(file, old, new):
    file.write_text(file.read_text().replace(json.dumps(old), json.dumps(new)).replace(f"'{old}'", f"'{new}'"))


def answers_on_disk(exports):
    inputs = read_inputs([exports], as_of=TODAY)
    assert not inputs.problems
    return {each.workflow.title: each.answers for each in inputs.analyses}


def test_an_exception_added_by_a_colleague_outlasts_a_save_with_every_comment_in_place(exports):
    panel = Panel(Desk(exports, as_of=TODAY), findings.accepted_section, accept_controls, saves=True)
    accept(panel)
    (exports / "review.yaml").write_text(COLLEAGUES.replace("webhook-redelivery", "no-failure-alert"))
    press(panel, "Save")
    assert [each.owner for each in answers_on_disk(exports)["Order fulfilment"].exceptions] == ["Ann", "Cy"]
    text = (exports / "review.yaml").read_text()
    assert "# Agreed with finance.\n      - {rule: no-failure-alert" in text
    assert COLLEAGUES[COLLEAGUES.index("\n  # The digest") :] in text


def test_withdrawing_an_answer_keeps_its_comment(exports):
    (exports / "review.yaml").write_text(COLLEAGUES)
    panel = questions(Desk(exports, workflow=DIGEST))
    control(panel, "Is the task rare?").value = "unknown"
    press(panel, "Save")
    assert (exports / "review.yaml").read_text().endswith("  # The digest is Bo's.\n    # every Monday\n")
    assert answers_on_disk(exports)["Weekly stock digest"].rare is None


def test_a_typo_is_shown_and_no_answer_lands_on_another_workflow(exports):
    (file := exports / "review.yaml").write_text("workflows:\n  Order fulfilment: {owner: Ann}\n")
    desk = Desk(exports)
    top, panel = picker(desk), questions(desk)
    file.write_text("workflows:\n  Order fulfilment: {owner: Ann\n")
    control(top, "Workflow").value = 1
    assert "not valid YAML" in said(top) and "Weekly stock digest" in said(panel)
    control(panel, "Who owns it?").value = "Bo"
    assert "Not done" in said(panel)
    file.write_text("workflows:\n  Order fulfilment: {owner: Ann}\n")
    control(panel, "Who owns it?").value = "Cy"
    assert "Unsaved" in said(top) and "Unsaved" in said(panel) and "not valid" not in said(top)
    press(panel, "Save")
    assert [each.owner for each in answers_on_disk(exports).values()] == ["Ann", "Cy"]
    assert "Unsaved" not in said(top)


def test_an_answer_for_a_workflow_that_was_just_deleted_goes_to_no_other(exports):
    panel = questions(desk := Desk(exports))
    owner = control(panel, "Who owns it?")
    (exports / ORDERS).unlink()
    owner.value = "Ann"
    assert "no longer among" in said(panel) and not desk.dirty


@pytest.mark.parametrize("saved", [True, False])
def test_a_correction_follows_its_step_through_a_re_export(exports, saved):
    desk = Desk(exports)
    top, panel = picker(desk), corrections(desk, "Record order")
    control(panel, "To undo it").value = "irreversible"
    if saved:
        press(panel, "Save")
    again = (exports / ORDERS).read_text().replace("Record order", "Store order")
    upload(top, "Order fulfilment (1).json", again.encode())
    assert desk.analysis.effects["Store order"].undo == "irreversible"
    assert sorted(each.name for each in exports.glob("*.json")) == [ORDERS, DIGEST]
    assert next((exports / ".replaced").iterdir()).read_bytes() == (EXAMPLES / ORDERS).read_bytes()
    control(panel := corrections(desk, "Store order"), "If it runs twice").value = "safe"
    press(panel, "Save")
    claim = answers_on_disk(exports)["Order fulfilment"].steps["Store order"]
    assert (claim.undo, claim.repeat) == ("irreversible", "safe")


def test_answers_follow_a_renamed_workflow_but_not_its_copy(exports):
    (file := exports / "leads.json").write_text(json.dumps(BLUEPRINT))
    panel = questions(Desk(exports, workflow="Leads"))
    control(panel, "Who owns it?").value = "Ann"
    press(panel, "Save")
    (copy := exports / "copy.json").write_text(json.dumps(BLUEPRINT | {"name": "Copy"}))
    assert read_inputs([copy]).analyses[0].answers.owner is None
    rename(file, "Leads", "Prospects")
    found = answers_on_disk(exports)
    assert (found["Prospects"].owner, found["Copy"].owner) == ("Ann", None)


def test_one_file_of_a_folder_says_nothing_of_its_neighbours_answers(exports):
    (exports / "review.yaml").write_text("workflows:\n  Weekly stock digest: {owner: Ann}\n")
    assert Desk(exports / "order_flow.json").inputs.notes == ()


def test_an_entry_that_fits_nothing_is_reported(exports):
    (exports / "review.yaml").write_text("workflows:\n  Leads: {owner: Ann}\n")
    assert "answers for &#39;Leads&#39; fit no workflow" in said(picker(Desk(exports)))


@pytest.mark.parametrize("entry", ["{rar: yes}", "{steps: {Gone: {undo: reversible}}}", "nonsense"])
def test_a_bad_entry_costs_only_its_own_workflow(exports, wfkit, entry):
    (exports / "review.yaml").write_text(f"workflows:\n  Order fulfilment: {entry}\n  {DIGEST}: {{rare: yes}}\n")
    desk = Desk(exports)
    assert desk.review.verdict.final_may_run == "not reviewed" and "Order fulfilment" in desk.session.errors[0]
    desk.choose(DIGEST)
    assert desk.review.verdict.belongs == "back to manual"
    desk.change("owner", "Bo")
    desk.save()
    assert entry in (exports / "review.yaml").read_text() and wfkit("lint", exports)[0] == 2


def test_two_workflows_with_one_id_keep_their_answers_apart(exports):
    other = json.loads((exports / DIGEST).read_text()) | {"id": "exOrderFlow00001"}
    (exports / DIGEST).write_text(json.dumps(other))
    panel = questions(Desk(exports, workflow=DIGEST))
    control(panel, "Who owns it?").value = "Bo"
    press(panel, "Save")
    assert [each.owner for each in answers_on_disk(exports).values()] == [None, "Bo"]


def test_contradictory_answers_are_not_saved_and_hold_up_no_others(exports):
    desk = Desk(exports, workflow=DIGEST)
    desk.change("owner", "Bo")
    desk.choose(ORDERS)
    panel = selector_panels.work_panel(desk)
    control(panel, "Steps after").value = "2"
    control(panel, "Writes").value = "3"
    press(panel, "Save")
    assert "Not done" in said(panel) and desk.session.unsaved == ["Order fulfilment"]
    assert list(open_answers(exports / "review.yaml").workflows) == ["exWeeklyDigest01"]


def test_panels_follow_a_save_made_elsewhere_and_keep_what_is_unsaved(exports):
    here, there = questions(Desk(exports)), questions(Desk(exports))
    control(here, "Who owns it?").value = "Ann"
    control(there, "Is the task rare?").value = "yes"
    press(there, "Save")
    here.desk.reload()
    assert "Back to manual" in here.html and control(here, "Is the task rare?").value == "yes"
    assert control(here, "Who owns it?").value == "Ann" and "Unsaved" in said(here)


def test_saves_at_the_same_time_all_arrive(exports):
    keys = ["rare", "live", "prototype", "team_can_test", "stable_services", "changes_shape"]
    desks = [Desk(exports) for _ in keys]
    for desk, key in zip(desks, keys, strict=True):
        desk.change(key, True)
    threads = [Thread(target=desk.save) for desk in desks]
    for act in (Thread.start, Thread.join):
        for thread in threads:
            act(thread)
    assert all(getattr(answers_on_disk(exports)["Order fulfilment"], key) for key in keys)


def test_uploads_are_there_at_the_next_start_whatever_was_opened(exports):
    top = picker(Desk(exports / ORDERS))
    upload(top, "runs.txt", (EXAMPLES / "history" / "order_flow_runs.json").read_bytes())
    upload(top, "../refunds.txt", (EXAMPLES / "refund_sketch.yaml").read_bytes())
    upload(top, "bad.json", b"{")
    assert "not valid JSON" in said(top) and not (exports / "bad.json").exists()
    for again in (Desk(exports / ORDERS), Desk(exports)):
        assert again.analysis.runs and "Refund requests" in [each.workflow.title for each in again.choices]


def test_an_upload_replaces_no_other_workflow(exports):
    Desk(exports).upload(DIGEST, json.dumps(BLUEPRINT).encode())
    assert len(answers_on_disk(exports)) == 3


def test_an_empty_folder_offers_an_upload_and_an_idea(tmp_path, monkeypatch):
    monkeypatch.setenv("WFKIT_PATH", str(tmp_path))
    top = picker(desk := Desk())
    assert desk.review.workflow.title == "A new idea" and "Upload an export" in said(top)
    upload(top, ORDERS, (EXAMPLES / ORDERS).read_bytes())
    assert desk.review.workflow.title == "Order fulfilment" and (tmp_path / ORDERS).exists()


def test_each_correction_does_what_it_says(exports):
    panel = corrections(desk := Desk(exports), "Charge card")
    before = verdict.does(desk.analysis)
    control(panel, "Because").value = "finance said so"
    assert verdict.does(desk.analysis) == before
    control(panel, "If it runs twice").value = "safe"
    control(panel, "Kind of write").value = "bill"
    control(panel, "Its effect").value = "none"
    assert desk.analysis.effects["Charge card"].effect == "none" and control(panel, "Kind of").value == "as judged"


def test_unknown_sets_a_default_aside(exports):
    (exports / "review.yaml").write_text("defaults: {team_can_test: no}\n")
    panel = questions(Desk(exports))
    control(panel, "Can the team test").value = "unknown"
    press(panel, "Save")
    assert [each.team_can_test for each in answers_on_disk(exports).values()] == [None, False]


@pytest.mark.parametrize("owner", ["Ann", ""])
def test_a_save_keeps_refused_text_and_says_which_box_it_left_out(exports, owner):
    desk = Desk(exports)
    panel, other = questions(desk), corrections(desk, "Record order")
    control(panel, "Within how many").value = "30 secs max"
    control(panel, "Who owns it?").value = owner
    for each in (panel, other):
        press(each, "Save")
        assert "is not saved for “Order fulfilment”: &#39;30 secs max&#39; is not a number" in each.status.value
    assert ("Partly done" if owner else "Not done") in panel.status.value
    assert answers_on_disk(exports)["Order fulfilment"].owner == (owner or None)
    for workflow, text in ((DIGEST, ""), (ORDERS, "30 secs max")):
        desk.choose(workflow)
        assert control(panel, "Within how many").value == text
    control(panel, "Within how many").value = "30 secs"
    press(panel, "Save")
    assert "not saved" not in said(panel) and answers_on_disk(exports)["Order fulfilment"].latency_target_seconds == 30


def test_a_box_that_is_made_anew_says_why_its_text_is_refused(exports):
    control(questions(desk := Desk(exports)), "Within how many").value = "soon"
    assert "is not a number" in questions(desk).status.value


def test_refused_text_gives_way_to_a_discard_and_to_a_newer_answer(exports):
    panel = questions(desk := Desk(exports))
    control(panel, "Within how many").value = "soon"
    press(panel, "Discard")
    assert control(panel, "Within how many").value == ""
    control(panel, "Within how many").value = "soon"
    desk.change("latency_target_seconds", 5)
    press(panel, "Save")
    assert control(panel, "Within how many").value == "5" and "not saved" not in said(panel)


def test_a_save_takes_text_that_only_a_broken_file_stood_in_the_way_of(exports):
    panel = questions(desk := Desk(exports))
    (file := exports / "review.yaml").write_text("defaults: {")
    control(panel, "Who owns it?").value = "Bo"
    file.unlink()
    desk.reload()
    press(panel, "Save")
    assert answers_on_disk(exports)["Order fulfilment"].owner == "Bo"


def test_a_save_names_an_acceptance_that_was_begun_for_another_workflow(exports):
    desk = Desk(exports, as_of=TODAY)
    desk.choose(ORDERS)
    panel = Panel(desk, findings.accepted_section, accept_controls, saves=True)
    control(panel, "Who accepts").value, control(panel, "Why it can be").value = "Cy", "rare"
    press(panel, "Save")
    control(panel, "Why it can be").value = "a slip"
    desk.choose(DIGEST)
    press(panel, "Save")
    assert "An acceptance is begun for “Order fulfilment”" in said(panel)
    desk.choose(ORDERS)
    assert (control(panel, "Who accepts").value, control(panel, "Why it can be").value) == ("Cy", "a slip")


def test_a_save_takes_a_filled_in_acceptance_once_or_says_what_it_lacks(exports):
    desk = Desk(exports, as_of=TODAY)
    panel = Panel(desk, findings.accepted_section, accept_controls, saves=True)
    control(panel, "Finding").index = 1
    finding = next(each for each in desk.review.findings if each.key == control(panel, "Finding").value)
    assert control(panel, "Finding").label.startswith(f"{finding.step}: ")
    control(panel, "Why it can be").value = "rare"
    press(panel, "Save")
    assert "The acceptance is not saved" in said(panel) and "who accepts it" in said(panel)
    desk.choose(ORDERS)  # which makes the controls afresh
    control(panel, "Who accepts").value = "Cy"
    press(panel, "Save")
    control(panel, "Finding").index = 0
    press(panel, "Save")
    control(panel, "Why it can be").value = "a slip"
    press(panel, "Discard")
    press(panel, "Save")
    (accepted,) = answers_on_disk(exports)["Order fulfilment"].exceptions
    assert (accepted.rule, accepted.step, accepted.reason) == (finding.rule, finding.step, "rare")
    assert "Nothing has changed" in said(panel)


def test_an_acceptance_cannot_end_in_the_past(exports):
    desk = Desk(exports, as_of=TODAY)
    accept(panel := Panel(desk, findings.accepted_section, accept_controls), date(2026, 12, 31))
    assert "Not done" in said(panel) and not desk.dirty


# Any sequence of edits, outside edits, renamings and saves

KEYS = [("owner",), ("rare",), ("usage", "runs_per_month"), ("steps", "STEP", "reason"), ("exceptions", "a", "STEP")]
TEXTS = st.sampled_from(["Ann", "no", "a # b", "x: y", "- z", "é\n", "'", "{", "007"])
WHICH = st.sampled_from([0, 1])


class Editing(RuleBasedStateMachine):
    """`stored` is what the file should say, and `unsaved` what lies over it, both by workflow and key."""

    folders = iter(())

    def __init__(self):
        super().__init__()
        self.folder, self.steps, self.serial = next(self.folders), ["Step 0", "Step 1"], 1
        self.folder.mkdir()
        self.file = self.folder / "review.yaml"
        self.file.write_text("# note 0\nworkflows:\n  w0:  # note 1\n    live: yes\n  w1: {live: yes}\n")
        self.stored, self.unsaved = {}, {}
        for which in (0, 1):
            self.export(which)
        self.session = Session([self.folder], as_of=TODAY)

    def export(self, which):
        node = {"id": "n", "name": self.steps[which], "type": "n8n-nodes-base.slack", "parameters": {}}
        export = {"id": f"w{which}", "name": f"Flow {self.serial}.{which}", "nodes": [node], "connections": {}}
        (self.folder / f"{which}.json").write_text(json.dumps(export) + " " * self.serial)

    def answer(self, session, into, which, key, text):
        terms = {"reason": text, "owner": "Bo", "expires": TODAY}
        value = text and {"rare": len(text) > 2, "usage": len(text), "exceptions": terms}.get(key[0], text)
        session.refresh()
        named = tuple(part.replace("STEP", self.steps[which]) for part in key)
        session.change(session.choices[which].workflow, {named: value})
        into[which, key] = text if key[0] == "exceptions" else value

    @rule(which=WHICH, key=st.sampled_from(KEYS), text=st.none() | TEXTS)
    def edit(self, which, key, text):
        self.answer(self.session, self.unsaved, which, key, text)

    @rule(which=WHICH, key=st.sampled_from(KEYS), text=st.none() | TEXTS)
    def a_colleague_saves(self, which, key, text):
        self.answer(other := Session([self.folder], as_of=TODAY), self.stored, which, key, text)
        other.save()

    @rule(place=st.integers(0, 40), own_line=st.booleans())
    def a_colleague_comments(self, place, own_line):
        lines, self.serial = self.file.read_text().splitlines(), self.serial + 1
        line, note = lines[place % len(lines)], f"# note {self.serial}"
        lines[place % len(lines)] = f"{note}\n{line}" if own_line else f"{line}  {note}"
        self.file.write_text("\n".join(lines) + "\n")
        self.notes = [*self.notes, self.serial]

    notes = [0, 1]

    @rule(which=WHICH)
    def rename(self, which):
        self.serial += 1
        self.steps[which] = f"Step {self.serial}"
        self.export(which)

    @rule()
    def save_while_it_is_broken(self):
        text = self.file.read_text()
        self.file.write_text(text + "]")
        if self.session.unsaved:
            with pytest.raises(InputError, match="not valid YAML"):
                self.session.save()
        assert self.file.read_text() == text + "]"
        self.file.write_text(text)

    @rule()
    def save(self):
        self.session.save()
        self.stored, self.unsaved = self.stored | self.unsaved, {}

    @invariant()
    def nothing_is_lost(self):
        self.session.refresh()
        assert all(f"# note {number} " in self.file.read_text().replace("\n", " ") for number in self.notes)
        for inputs, expected in [
            (read_inputs([self.folder]), self.stored),
            (self.session.inputs, self.stored | self.unsaved),
        ]:
            assert not inputs.problems
            for which, analysis in enumerate(inputs.analyses):
                answers, step = analysis.answers, self.steps[which]
                accepted = next((each.reason for each in answers.exceptions if each.step == step), None)
                reason = answers.steps[step].reason if step in answers.steps else None
                found = [answers.owner, answers.rare, answers.usage.runs_per_month, reason, accepted]
                assert answers.live and found == [expected.get((which, key)) for key in KEYS]


def test_no_sequence_of_edits_and_saves_loses_an_answer_or_a_comment(tmp_path):
    Editing.folders = (tmp_path / str(number) for number in range(10**6))
    quick = settings(
        max_examples=12,
        stateful_step_count=20,
        derandomize=True,
        phases=[Phase.generate],
        deadline=None,
        suppress_health_check=[*HealthCheck],
    )
    run_state_machine_as_test(Editing, settings=quick)


def test_contradictory_answers_that_were_typed_stop_no_other_report(exports, wfkit):
    (exports / "review.yaml").write_text("workflows: {Order fulfilment: {needs: {steps: 2, writes: 3}}}")
    code, out, _ = wfkit("review", exports)
    assert code == 2 and "Order fulfilment" in out["error"] and out["index"]
    assert "Weekly stock digest" in [each["workflow"] for each in out["reports"]]


def bundled(kind, *documents):
    if kind in ("list.json", "page.json"):
        return json.dumps(documents if kind == "list.json" else {"data": documents, "nextCursor": None}).encode()
    files = {f"in/{number}.json": json.dumps(each).encode() for number, each in enumerate(documents)}
    if kind == "list.zip":
        files = {"all.json": bundled("list.json", *documents)}
    packed = io.BytesIO()
    if kind == "files.tar":
        with tarfile.open(fileobj=packed, mode="w") as archive:
            for name, content in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(content)
                archive.addfile(member, io.BytesIO(content))
    else:
        with zipfile.ZipFile(packed, "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    return packed.getvalue()


def orders_and_digest():
    """And the digest again, with a retry as its only change."""
    orders, digest, retried = (
        json.loads((EXAMPLES / name).read_text()) | {"id": name} for name in (ORDERS, DIGEST, DIGEST)
    )
    retried["nodes"][-1]["retryOnFail"] = True
    return orders, digest, retried


def is_retried(workflow):
    return workflow.steps[-1].failure.retry is not None


@pytest.mark.parametrize("kind", ["files.zip", "list.zip", "list.json", "page.json"])
@pytest.mark.parametrize("again", ["alone", "with the rest"])
def test_a_re_export_replaces_its_copy_in_a_bundle(tmp_path, kind, again):
    orders, digest, retried = orders_and_digest()
    session, first = Session([tmp_path], as_of=TODAY), bundled(kind, orders, digest)
    session.upload(kind, first)
    new = (DIGEST, json.dumps(retried).encode()) if again == "alone" else (kind, bundled(kind, orders, retried))
    assert session.upload(*new).replaces
    inputs = read_inputs([tmp_path])
    workflows = {each.workflow.id: each.workflow for each in inputs.analyses}
    assert len(inputs.analyses) == 2 and is_retried(workflows[DIGEST]) and not inputs.problems
    assert [each.read_bytes() for each in (tmp_path / ".replaced").iterdir()] == [first]


def test_an_upload_that_would_leave_a_fault_behind_changes_nothing(tmp_path):
    orders, digest, retried = orders_and_digest()
    session = Session([tmp_path], as_of=TODAY)
    session.upload("files.tar", bundled("files.tar", orders, digest))
    with pytest.raises(InputError, match=r"also in files\.tar"):
        session.upload(DIGEST, json.dumps(retried).encode())
    with pytest.raises(InputError, match=r"Nothing was kept, since more\.zip/in/1\.json"):
        session.upload("more.zip", bundled("files.zip", BLUEPRINT, orders | {"nodes": "cut off"}))
    assert [each.name for each in tmp_path.iterdir()] == ["files.tar"]


def test_copies_that_differ_only_in_a_retry_are_both_reviewed(tmp_path):
    _, digest, retried = orders_and_digest()
    (tmp_path / "both.json").write_bytes(bundled("list.json", digest, retried))
    inputs = read_inputs([tmp_path])
    assert [is_retried(each.workflow) for each in inputs.analyses] == [False, True]
    assert "no date shows which is the newest" in inputs.notes[0]
