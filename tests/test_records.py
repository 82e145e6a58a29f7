import copy
import json
import re
import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from builders import CHANNEL, PAYMENT, analysis, export, node, workflows
from hypothesis import given
from hypothesis import strategies as st

from kit import records
from kit.errors import InputError
from kit.estate import Estate
from kit.facts.design import design
from kit.inputs import read_inputs
from kit.records.changes import changes
from kit.review import Review
from kit.views import estate as estate_page
from kit.views import estate_tables
from kit.views import records as view
from kit.views.desk import Desk

FIXTURES = Path(__file__).parent / "fixtures" / "records"
CHARGE = node("Charge card", "stripe", **PAYMENT, amount="={{ $json.total }}")


def paid(value):
    test = {
        "leftValue": "={{ $json.state }}",
        "rightValue": value,
        "operator": {"type": "string", "operation": "equals"},
    }
    return node("Paid?", "if", 2, conditions={"conditions": [test], "combinator": "and"})


def orders(*more, wiring="", **extra):
    nodes = [
        node("Order", "webhook", 2, path="private-path", httpMethod="POST", authentication="headerAuth"),
        paid("paid"),
        node("Receipt", "gmail", 2, sendTo="private@example.com", subject="Thanks", message="private words"),
        node("Tell", "slack", 2, **CHANNEL, text="An order"),
        node("Summary", "ai.chainLlm", 1.5, promptType="define", text="A private prompt"),
        node("Note", "stickyNote", content="A note"),
        *more,
    ]
    whole = f"Order > Paid? > Receipt; Paid? > Tell; Paid?:1 > Summary; {wiring}"
    return export(copy.deepcopy(nodes), whole, **{"name": "Orders", **extra})


def charging():
    return orders(CHARGE, wiring="Receipt > Charge card")


def edited(name, **fields):
    raw = orders()
    next(each for each in raw["nodes"] if each["name"] == name).update(fields)
    return raw


class Project:
    def __init__(self, root, wfkit):
        self.root, self.wfkit, self.folder = root, wfkit, root / "docs" / "workflow"
        (root / ".git").mkdir()
        (root / "flows").mkdir()
        self.save(orders())

    def save(self, raw, name="orders.json"):
        (self.root / "flows" / name).write_text(json.dumps(raw))

    def answer(self, **answers):
        (self.root / "flows" / "review.yaml").write_text(json.dumps({"workflows": {"Orders": answers}}))

    def record(self, *more, as_of="2027-01-01"):
        code, self.out, self.err = self.wfkit("record", "flows", "--as-of", as_of, *more)
        return code

    def check(self, *more, **when):
        """The causes of failure, other than new findings where the record is void anyway."""
        code = self.record("--check", *more, **when)
        causes = {failure["cause"] for failure in self.out["failures"]}
        assert code == bool(causes), self.err
        return causes - {"new finding"} if causes & {"void"} else causes

    def path(self, number):
        return next(self.folder.glob(f"{number:04}-*"))

    def edit(self, number, old, new):
        text = self.path(number).read_text("utf-8")
        assert old in text
        self.path(number).write_text(text.replace(old, new, 1), "utf-8")

    def sign(self, number, status="accepted"):
        self.edit(number, "status: proposed", f"status: {status}")
        self.edit(number, "decision-makers:", "decision-makers: [ops lead]")

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.rglob("*.md")}


@pytest.fixture
def project(tmp_path, wfkit, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path, wfkit)


@pytest.fixture
def signed(project):
    assert project.record() == 0
    project.sign(1)
    return project


def test_the_whole_life_of_a_decision(project):
    assert project.check() == {"no record"} and not project.folder.exists()
    assert project.record() == 0
    assert set(project.files()) == {"0001-orders.md", "README.md"}
    assert not project.check() and project.check("--require-accepted") == {"not accepted"}

    project.sign(1)
    project.edit(1, "### Consequences", "We weighed this on Friday.\n\n### Consequences")
    project.record()
    as_signed = project.files()
    assert b"accepted by ops lead" in as_signed["README.md"]
    assert not project.check("--require-accepted")

    project.save(edited("Note", position=[900, -400]), "orders.json")
    assert not project.check()
    assert project.record() == 0 and project.files() == as_signed

    project.save(charging())
    assert project.check() == {"void"}
    assert "adds a charge after the mail" in project.out["failures"][0]["message"]

    assert project.record() == 0
    second = project.path(2).read_text("utf-8")
    assert "status: proposed" in second and "supersedes [record 0001](0001-orders.md)" in second
    assert "- adds a charge after the mail" in second
    assert project.files()["0001-orders.md"] == as_signed["0001-orders.md"]
    assert re.search(r"\| \[0001\].*\| \[0002\]", project.files()["README.md"].decode())
    project.sign(2)
    assert not project.check("--require-accepted")


@pytest.mark.parametrize(
    ("raw", "words"),
    [
        (edited("Receipt", retryOnFail=True), "changes the retry of the mail “Receipt” from 1 try to 3 tries"),
        (edited("Receipt", disabled=True), "switches off"),
        (edited("Receipt", executeOnce=True), "runs the mail “Receipt” for the first item only"),
        (edited("Receipt", onError="continueRegularOutput"), "makes a failure of the mail “Receipt” carry on"),
        (edited("Receipt", typeVersion=2.1), "moves the mail “Receipt” to another version"),
        (
            edited("Paid?", parameters=paid("open")["parameters"]),
            "setting conditions.conditions of “Paid?”",
        ),
        (edited("Summary", parameters={"promptType": "define", "text": "New"}), "the setting text of “Summary”"),
        (edited("Tell", position=[0, -50]), "changes the run order after “Paid?”: “Tell” now runs before “Receipt”"),
        (orders(settings={"executionOrder": "v1", "callerPolicy": "any"}), "changes the workflow's callerPolicy"),
        (
            edited("Tell", parameters={**CHANNEL, "text": "An order", "options": {"mrkdwn": True}}),
            "setting options.mrkdwn of",
        ),
        (orders(wiring="Receipt > Summary"), "connects “Receipt” to “Summary”"),
        (orders(settings={}), "changes the run order of the whole workflow"),
        (orders(settings={"executionOrder": "v1", "errorWorkflow": "9"}), "who is told when a run fails"),
        (json.loads(json.dumps(orders()).replace('"Tell"', '"Post"')), "renames “Tell” to “Post”"),
    ],
)
def test_a_change_of_design_voids_the_fingerprint_and_is_put_in_words(raw, words):
    before, after = analysis(orders()), analysis(raw)
    assert records.fingerprint(before.workflow, 2) != records.fingerprint(after.workflow, 2)
    (said,) = changes(design(before.workflow, before.effects), after)
    assert words in said.text


def test_a_loop_by_way_of_a_new_step_is_called_a_loop():
    plain, looped = analysis(orders()), analysis(orders(node("Pause", "wait"), wiring="Tell > Pause > Tell"))
    for old, new, words in ((plain, looped, "adds a loop"), (looped, plain, "removes the loop")):
        said = [change.text for change in changes(design(old.workflow, old.effects), new)]
        assert len(said) == 2 and f"{words} through “Tell”" in said


def test_a_step_put_in_between_or_taken_out_is_one_change():
    chain = [node("Order", "webhook"), CHARGE, node("Tell", "slack", 2, **CHANNEL, text="Done")]
    long, short = analysis(export(chain)), analysis(export(chain[::2]))
    (added,) = changes(design(short.workflow, short.effects), long)
    (removed,) = changes(design(long.workflow, long.effects), short)
    assert (added.text, added.step) == ("adds a charge (“Charge card”) after “Order”", "Charge card")
    assert removed.text == "removes the charge “Charge card”"


@given(st.randoms(use_true_random=False), st.integers(-999, 999))
def test_reordering_the_json_and_moving_the_canvas_or_a_tool_keep_the_fingerprint(random, shift):
    def shuffled(value):
        if isinstance(value, dict):
            return {key: shuffled(value[key]) for key in random.sample(list(value), len(value))}
        return [shuffled(item) for item in value] if isinstance(value, list) else value

    helpers = [node("Model", "ai.lmChatOpenAi"), node("Parser", "ai.outputParserStructured")]
    raw = orders(*helpers, wiring="Model =ai_languageModel> Summary; Parser =ai_outputParser> Summary")
    moved = shuffled({**raw, "name": "Renamed", "active": True, "pinData": {"Order": [{}]}})
    random.shuffle(moved["nodes"])
    for each in moved["nodes"]:
        free = each["name"] in ("Note", "Model", "Parser")
        each["position"] = [shift, random.randint(-999, 999) if free else each["position"][1] + shift]
    assert records.fingerprint(workflows(moved)[0]) == records.fingerprint(workflows(raw)[0])


def test_a_record_of_format_1_still_opens_holds_and_words_a_change():
    shelf, raw = records.read(FIXTURES), json.loads((FIXTURES / "orders.json").read_text())
    assert not shelf.problems and records.standing(analysis(raw), shelf).state == "holds"
    next(each for each in raw["nodes"] if each["name"] == "Receipt")["executeOnce"] = True
    assert records.standing(analysis(raw), shelf).changes == ("runs the mail “Receipt” for the first item only",)
    next(each for each in raw["nodes"] if each["name"] == "Summary")["parameters"]["text"] = "New"
    assert "changes the prompt of “Summary”" in records.standing(analysis(raw), shelf).changes


@pytest.mark.parametrize(
    "names",
    [
        *("[]", "null", "~", '" "', "[null, '']", "{list everyone involved in the decision}", "<name>", "TBD", "n/a"),
        *("don't know", "Not sure"),
        *("[list everyone involved in the decision]", '"{{ name }}"', "'-'", "false", "\n  - # who?", "Your Name"),
        "null, null",
    ],
)
def test_a_signature_needs_a_name(signed, names):
    signed.edit(1, "[ops lead]", names)
    assert signed.check("--require-accepted") == {"not accepted"} and not signed.check()


@pytest.mark.parametrize("names", ["Ann", "'@ops'", "Todor", "\n  - name: Ann\n    role: lead", "[TBD, Ann]"])
def test_a_name_in_any_shape_signs(signed, names):
    signed.edit(1, "[ops lead]", names)
    assert not signed.check("--require-accepted")


@pytest.mark.parametrize(
    "status", ["approved? pending legal", "accepted (not yet)", "accepted | rejected", "accepted?", "deprecated, maybe"]
)
def test_a_hedged_status_is_no_decision(signed, status):
    signed.edit(1, "status: accepted", f"status: {status}")
    assert signed.check() == {"no decision"}


def reordered(text):
    _, head, body = text.split("---\n", 2)
    return (
        "---\n"
        + "\n".join(reversed(re.split(r"\n(?=\w)", head.replace('"', ""))))
        + "\nconsulted: [finance]\n---\n"
        + body
    )


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("status: accepted", "Status: 'Accepted (by the ops lead)'"),
        lambda text: re.sub(r"review-by: (.*)", r'Review by: "\1"', text),
        lambda text: re.sub(r"(review-by|workflow|fingerprint|format): .*\n", "", text),
        lambda text: text.partition("## Decision Drivers")[0],
        reordered,
    ],
)
def test_a_record_survives_being_edited_renamed_and_moved(signed, edit):
    text = signed.path(1).read_text("utf-8")
    signed.path(1).unlink()
    (signed.folder / "old").mkdir()
    (moved := signed.folder / "old" / "2027-01-01 our orders.md").write_bytes(edit(text).encode())
    assert not signed.check("--require-accepted")
    signed.save(charging())
    assert signed.check() == {"void"} and signed.record() == 0
    assert "(old/2027-01-01%20our%20orders.md)" in signed.path(2).read_text("utf-8")
    assert moved.read_bytes() == edit(text).encode()
    assert b"0001-orders.md" not in signed.files()["README.md"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: ", "format: 9", "Upgrade the kit"),
        ("<!-- wfkit:record", "<!--", "lost its 'wfkit:record' comment"),
        ("status: accepted", "status: acepted", "Did you mean 'accepted'?"),
        ("status: accepted", "status: accepted\nStatus: rejected", "twice"),
        ("decision-makers:", "decision-makers: @ops", "line 4"),
        ("review-by: 2027-06-30", "review-by: 01/07/2027", "not a date"),
        ("---\n", "", "lost its front matter"),
    ],
)
def test_a_record_that_cannot_be_read_is_named_and_nothing_is_written(signed, old, new, cause):
    signed.edit(1, old, new)
    signed.save(charging())
    before = signed.files()
    for mode in ([], ["--check"]):
        assert signed.record(*mode) == 2 and "0001-orders.md" in signed.err and cause in signed.err
    assert signed.files() == before


def test_the_index_keeps_what_people_write_and_other_records_keep_their_numbers(signed):
    index = signed.folder / "README.md"
    ours = (
        "Our own words.\n" + index.read_text("utf-8").replace("| Orders |", "| Orders (ask finance) |") + "\nThe end."
    )
    index.write_bytes(ours.replace("\n", "\r\n").encode())
    (signed.folder / "0007-use-queues.md").write_text("---\nstatus: whatever\n---\n# Use queues\n")
    signed.save(charging())
    assert signed.record() == 0
    lines = index.read_bytes().decode().split("\r\n")
    assert [line for line in lines if "0008-orders.md" not in line] == [*ours.split("\n"), ""]
    assert lines[-4].startswith("| [0008]")


def test_a_rejected_design_fails_and_the_accepted_one_holds_again(signed):
    signed.save(charging())
    signed.record()
    signed.sign(2, "rejected")
    assert signed.check() == {"rejected"}
    assert signed.record() == 0 and len(signed.files()) == 3
    signed.save(orders())
    assert not signed.check("--require-accepted")


def test_a_design_changed_back_needs_a_new_record(signed):
    signed.save(charging())
    signed.record()
    signed.save(orders())
    assert signed.check() == {"void"}
    assert signed.out["records"][0]["changes"] == ["removes the charge “Charge card”", "returns to that of record 0001"]


def test_a_second_proposal_tells_all_that_changed_since_the_signature(signed):
    signed.save(charging())
    signed.record()
    signed.save({**charging(), "settings": {"executionOrder": "v1", "executionTimeout": 60}})
    signed.record()
    assert "- adds a charge after the mail" in signed.path(3).read_text("utf-8")


def test_an_overdue_record_is_renewed_by_a_new_date_or_a_new_record(signed):
    (record,) = records.read().records
    records.sign(record, conditions=dict.fromkeys(record.conditions, records.Commitment(due=date(2028, 1, 1))))
    assert not signed.check(as_of="2027-06-30") and signed.check(as_of="2027-07-01") == {"overdue"}
    signed.edit(1, "review-by: 2027-06-30", "review-by: 2027-08-01")
    assert not signed.check(as_of="2027-07-01")
    assert signed.record(as_of="2027-09-01") == 0 and len(signed.files()) == 2 and "--renew" in signed.err
    for _ in range(2):
        assert signed.record("--renew", as_of="2027-09-01") == 0 and len(signed.files()) == 3
    assert "The design is the same." in signed.path(2).read_text("utf-8") and not signed.check(as_of="2027-09-01")


def test_findings_fail_the_gate_only_when_new_and_unaccepted(project):
    raw = orders({**CHARGE, "retryOnFail": True}, wiring="Receipt > Charge card")
    finding = next(each for each in Review(analysis(raw)).findings if each.counts)
    exception = {"rule": finding.rule, "reason": "rare", "owner": "finance", "expires": "2027-02-01"}
    project.save(raw)
    project.answer(exceptions=[exception])
    project.record()
    assert "Accepted by finance until 2027-02-01" in project.path(1).read_text("utf-8") and not project.check()
    assert "expired exception" in project.check(as_of="2027-02-02")
    project.answer()
    assert project.check() == {"new finding"}
    assert project.record("--renew") == 0 and not project.check()


def test_an_expired_overrule_fails_the_gate(project):
    project.answer(overrule={"may_run": "go", "reason": "a pilot", "owner": "the ops lead", "expires": "2027-02-01"})
    project.record()
    assert "overruled by the ops lead" in project.path(1).read_text("utf-8")
    assert not project.check() and project.check(as_of="2027-02-02") == {"expired exception", "worse verdict"}


def test_a_clash_is_reported_and_stops_no_other_workflow(project):
    project.save(charging(), "copy.json")
    project.save(orders(name="Other"), "other.json")
    project.save(orders(name="Other"), "other again.json")
    assert project.record() == 2 and "all known as 'Orders'" in project.err
    assert set(project.files()) == {"0001-other.md", "README.md"}


@pytest.mark.parametrize(("raw", "cause"), [(orders(), "renamed"), (charging(), "void")])
def test_a_renamed_workflow_is_recognised_and_supersedes_its_record(signed, raw, cause):
    signed.save({**raw, "name": "Sales"})
    assert signed.check() == {cause} and signed.record() == 0
    second = signed.path(2).read_text("utf-8")
    assert "supersedes [record 0001]" in second and "takes the place of “Orders”" in second
    signed.sign(2)
    assert not signed.check("--require-accepted")
    signed.save(raw)
    assert signed.check() == {"renamed"} and signed.record() == 0 and not signed.check()


def test_a_copy_is_not_taken_for_a_rename(signed):
    signed.save(orders(name="Sales"), "sales.json")
    assert signed.check() == {"no record"}
    signed.wfkit("record", "flows/sales.json", "--as-of", "2027-01-01")
    assert not signed.check()


@pytest.mark.parametrize("content", [None, '{"message": "unauthorized"}', '{"nodes": [], "connections": {}}'])
def test_a_missing_workflow_fails_until_it_is_retired(signed, content):
    signed.save(orders(name="Other"), "other.json")
    signed.record()
    export = signed.root / "flows" / "orders.json"
    export.write_text(content) if content else export.unlink()
    assert signed.record("--check") and [each["cause"] for each in signed.out["failures"]] == ["missing"]
    signed.record()
    assert "accepted by ops lead; its export is missing" in signed.files()["README.md"].decode()
    export.unlink(missing_ok=True)
    signed.edit(1, "status: accepted", "status: deprecated")
    assert not signed.check()


def test_a_caller_fails_when_its_sub_workflow_is_gone_with_its_record(project):
    project.save(orders(node("Run", "executeWorkflow", workflowId="kid"), wiring="Tell > Run"))
    project.save(export([node("Start", "executeWorkflowTrigger"), CHARGE], id="kid", name="Kid"), "z.json")
    project.record()
    (project.root / "flows" / "z.json").unlink()
    next(project.folder.glob("*-kid.md")).unlink()
    assert "sub-workflow gone" in project.check()
    assert project.record("--renew") == 0 and not project.check()


def test_a_worse_verdict_fails_and_says_why_but_voids_nothing(project):
    project.save(
        export([node("Daily", "scheduleTrigger"), node("Tell", "slack", 2, **CHANNEL, text="Hi")], name="Orders")
    )
    project.record()
    project.answer(overrule={"may_run": "hold", "reason": "stop", "owner": "Ann", "expires": "2027-06-01"})
    assert project.check() == {"worse verdict"} and "answers in review.yaml are not" in str(project.out)
    assert project.out["records"][0]["state"] == "holds"
    assert project.record("--renew") == 0 and not project.check()
    project.answer()
    assert not project.check() and "The verdict is now “go; stay”" in project.err


def test_a_kit_that_finds_more_is_named_as_the_cause(project):
    project.save(risky())
    project.record()
    project.edit(1, '"may_run":"hold"', '"may_run":"go"')
    assert project.check() == {"worse verdict"} and "design and answers are the same" in str(project.out)
    assert project.out["records"][0]["state"] == "holds"


def test_an_editors_copy_in_a_hidden_folder_is_no_record(signed):
    (signed.folder / ".ipynb_checkpoints").mkdir()
    shutil.copy(signed.path(1), signed.folder / ".ipynb_checkpoints" / "0001-orders-checkpoint.md")
    assert not signed.check("--require-accepted") and signed.record() == 0


def risky(**extra):
    return orders({**CHARGE, "retryOnFail": True}, wiring="Receipt > Charge card", **extra)


def test_a_held_workflow_that_goes_live_fails_even_with_a_new_proposal(project):
    project.save(risky(active=False))
    project.record()
    project.sign(1)
    assert not project.check()
    project.save(risky(active=True))
    assert project.check() == {"held but live"}
    project.save(risky(active=True, settings={"executionOrder": "v1", "executionTimeout": 9}))
    assert project.record() == 0 and project.check() == {"held but live"}


def test_the_gate_names_what_runs_while_on_hold(wfkit, tmp_path):
    (export := tmp_path / "orders.json").write_text(json.dumps(risky(active=True)))
    wfkit("record", export, "--out", tmp_path / "records")
    code, text, _ = wfkit("record", export, "--out", tmp_path / "records", "--check", "--format", "text")
    assert code == 0 and "Running while on hold: “Orders”" in text


def test_conditions_fall_due_are_carried_forward_and_close(project):
    project.save(risky())
    project.record()
    (record,) = records.read().records
    rule = Review(analysis(risky())).findings[0].rule
    assert not project.check(as_of="2027-04-01") and project.check(as_of="2027-04-02") == {"overdue condition"}
    records.sign(record, "Ann", conditions={rule: records.Commitment("Bo", date(2027, 1, 15))})
    assert project.check(as_of="2027-01-16") == {"overdue condition"} and "from Bo" in str(project.out)
    project.save(risky(settings={"executionOrder": "v1", "executionTimeout": 9}))
    project.record(as_of="2027-01-16")
    assert records.read().records[1].conditions[rule] == records.Commitment("Bo", date(2027, 1, 15))
    project.save(charging())
    project.record(as_of="2027-01-16")
    assert not project.check(as_of="2027-01-16")
    assert re.search(f"Conditions closed since.*{rule}", project.path(3).read_text("utf-8"))


def test_the_estate_page_shows_signatures_a_deletion_and_one_row_for_each_open_cause(project):
    project.save(risky())
    project.save(risky(name="Refunds"), "refunds.json")
    project.save(orders(name="Gone"), "zzz.json")
    project.record()
    first, second, _ = records.read().records
    rule = next(iter(first.conditions))
    records.sign(second, "Ann", conditions={rule: records.Commitment("Bo", date(2027, 1, 15))})
    (project.root / "flows" / "zzz.json").unlink()
    estate = Estate(read_inputs(["flows"], as_of=date(2027, 2, 1)))
    table = estate_tables.conditions(estate)
    assert table.rule.is_unique and table.overdue.sum() == 1
    assert table.iloc[0].tolist()[1:] == [rule, "Refunds; Orders", "Bo; nobody", date(2027, 1, 15), True]
    agenda = estate_page.Agenda(estate)
    assert "its workflow is gone" in estate_page.inventory(agenda)
    assert all(f">{word}<" in estate_page.register(agenda) for word in ("signed", "unsigned", "overdue"))
    estate_tables.save_all(estate, "out")
    assert '"Bo; nobody","2027-01-15"' in Path("out/conditions.csv").read_text("utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_signing_changes_the_status_the_names_and_a_condition_and_no_other_byte(project, encoding):
    project.save(risky())
    project.record()
    text = project.path(1).read_text("utf-8").replace("status: proposed", "Status:  proposed  # ask é")
    project.path(1).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    (record,) = records.read().records
    promise = {next(iter(record.conditions)): records.Commitment("@ops", date(2027, 2, 1))}
    signed = records.sign(record, ["Ann", "Lee, Bo"], conditions=promise)
    for old, new in (
        ("  proposed", "  accepted"),
        ("decision-makers:", 'decision-makers: [Ann, "Lee, Bo"]'),
        ("owner:", 'owner: "@ops"'),
        ("due: 2027-04-01", "due: 2027-02-01"),
    ):
        text = text.replace(old, new, 1)
    assert project.path(1).read_bytes() == text.replace("\n", "\r\n").encode(encoding)
    assert signed.signed and not project.check("--require-accepted")
    assert "accepted by Ann, Lee, Bo" in project.files()["README.md"].decode()
    assert [each.label for each in records.statuses([Review(analysis(risky()))], records.read())] == ["signed"]


@pytest.mark.parametrize("names", ["", "decision-makers:\n  - Cy\n  - Di\n# a remark\n", "deciders: >\n  Cy\n"])
def test_signing_copes_with_front_matter_that_was_edited(project, names):
    project.save(risky())
    project.record()
    text = re.sub(r"conditions:\n(  .*\n)+", "", project.path(1).read_text("utf-8"), count=1)
    project.path(1).write_text(text.replace("decision-makers:\n", names), "utf-8")
    (record,) = records.read().records
    promises = dict.fromkeys(record.conditions, records.Commitment("Bo", date(2027, 2, 1)))
    signed = records.sign(record, "Ann", conditions=promises)
    assert signed.signers == ("Ann",) and signed.conditions == promises != {}
    assert ("# a remark" in names) == ("# a remark" in project.path(1).read_text("utf-8"))


@pytest.mark.parametrize("names", [[], ["TBD"]])
def test_signing_for_nobody_is_refused(project, names):
    project.record()
    before = project.files()
    with pytest.raises(InputError, match="nobody"):
        records.sign(records.read().records[0], names)
    assert project.files() == before


def test_two_writers_at_once_make_no_duplicates(project):
    for number in range(11):
        project.save(orders(name=f"Flow {number}"), f"{number}.json")
    command = [sys.executable, "-m", "kit", "record", "flows"]
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(records.read().records) == 12


def test_names_stay_text_and_nothing_private_is_written(project):
    odd = '--> <b>"a"</b> | [x](y) `z` {{ 1 }}\n---\n# é\x85'
    project.save(json.loads(json.dumps(orders(name=f"../{odd}")).replace('"Receipt"', json.dumps(odd))))
    assert project.record() == 0 and not project.check()
    assert records.read().records[0].design.steps[re.sub("[\n\x85]", " ", odd)].noun == "mail"
    for text in map(bytes.decode, project.files().values()):
        assert "private" not in text.lower()
        shown = re.sub(r"\\.", "", re.sub(r"<!--.*?-->", "", text.split("\n---\n", 1)[-1]))
        assert not re.search(r"<b>|\[x\]|`z`|\{\{ 1|^# é", shown, re.M)
    assert project.path(1).name == "0001-b-a-b-x-y-z-1-é.md"


def test_a_move_to_code_has_a_plan_for_this_workflow(project):
    project.save(charging())
    project.record()
    plan = project.path(1).read_text("utf-8").partition("### Migration Plan")[2]
    assert "The steps read “state”" in plan and "Port “Paid?”" in plan and "Move orders.json" in plan
    assert re.search(r"\| Charge card \| Idempotency-Key: .* \| 30 seconds \(proposed\); 3 tries \| Refund", plan)
    assert re.search(r"\| Receipt \| Claim .*no retry \| None: it cannot be undone", plan)
    assert "point the senders of “Order” at the code" in plan


def test_a_plan_has_the_whole_contract_and_its_diagram_keeps_every_branch(project):
    inputs = {"values": [{"name": f"field_{letter}"} for letter in "abcdefghijkl"]}
    answer = {"assignments": [{"name": "outcome", "value": "done", "type": "string"}]}
    mails = [node(f"Mail {n}", "gmail", 2, sendTo="a@example.com", subject="Hi", message=str(n)) for n in range(25)]
    nodes = [
        node("Start", "executeWorkflowTrigger", 1.1, workflowInputs=inputs),
        node("Look up", "httpRequest", 4, url="https://shop.example/orders", options={"timeout": 5000}),
        paid("paid"),
        node("Answer", "set", 3.4, assignments=answer),
    ]
    chain = " > ".join(mail["name"] for mail in mails)
    wiring = f"Start > Look up > Paid? > Charge card > Answer; Paid?:1 > {chain} > Answer"
    project.save(export([*nodes, CHARGE, *mails], wiring, id="kid", name="Orders"))
    project.save(export([node("Daily", "scheduleTrigger"), node("Run", "executeWorkflow", workflowId="kid")]), "p.json")
    project.answer(overrule={"belongs": "move to code", "reason": "tests", "owner": "Ann", "expires": "2027-06-01"})
    project.record()
    text = project.path(1).read_text("utf-8")
    assert all(f"“{each['name']}”" in text for each in inputs["values"])
    assert "Result, from “Answer”: “outcome”." in text and "at “Run”, once with all its items. It waits" in text
    assert "| Look up | None: it changes nothing | 5 seconds; 3 tries | None needed |" in text
    assert '{{"Paid?"}}' in text and "The diagram leaves out" in text


def test_a_records_diagram_has_each_step_at_fault(project):
    tidy = node("Tidy", "set", 3.4, assignments={"assignments": [{"name": "id", "value": "={{ $json.id }}"}]})
    save = node("Save", "httpRequest", 4.2, method="PUT", url="=https://depot.example.com/{{ $json.id }}")
    project.save(export([node("In", "webhook", 2, httpMethod="POST", authentication="headerAuth"), tidy, save]))
    project.record()
    assert '["Tidy"]' in project.path(1).read_text("utf-8")


def test_lessons_come_up_for_the_same_platform_or_service(project):
    project.folder.mkdir(parents=True)
    (project.folder / "lessons.md").write_text(
        "\ufeff# Lessons\r\n\r\n- **2026-11-02** stripe: keys lapse\r\n  after a day.\r\n"
        "- 2026-12-01: Make sure that Gmail has <quota>.\r\n- 2026-10-01 HubSpot: slow\r\n- 2027-05-01 n8n: not yet\r\n"
        "## 2026-09-09 n8n\r\n\r\nPin the version.\r\n",
        "utf-8",
    )
    assert [lesson.text for lesson in records.lessons_for(analysis(charging()))] == [
        "Make sure that Gmail has <quota>.",
        "stripe: keys lapse after a day.",
        "n8n: Pin the version.",
    ]
    shown = view.section(Review(analysis(orders())))
    assert "&lt;quota&gt;" in shown and "keys lapse" not in shown
    project.record()
    assert "Lesson of 2026-09-09: n8n: Pin the version." in project.path(1).read_text("utf-8")


def test_the_button_saves_the_answers_and_writes_what_the_gate_accepts(project, monkeypatch):
    (project.root / "notebooks").mkdir()
    monkeypatch.chdir(project.root / "notebooks")
    desk = Desk(project.root / "flows", as_of="2027-01-01")
    panel = view.panel(desk)
    assert not project.folder.exists()
    desk.change("owner", "the ops lead")
    panel.widget.children[0].children[0].click()
    assert "Record 0001 (proposed) holds" in panel.html
    assert "Its owner is the ops lead" in project.path(1).read_text("utf-8") and not desk.dirty
    monkeypatch.chdir(project.root)
    assert not project.check()
