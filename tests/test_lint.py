import io
import json
import runpy
import string
from datetime import date

import pytest
from builders import LETTER, PAYMENT, analysis, export, node
from hypothesis import given
from hypothesis import strategies as st

from kit.base.caching import forget
from kit.cli import cores
from kit.decisions.checklist import checklist
from kit.formats.base import release
from kit.formats.flaws import scan
from kit.inputs import read_inputs
from kit.knowledge import DATA, EXAMPLES, ROOT
from kit.review import Review
from kit.rules import check, rules
from kit.rules.base import advice
from kit.views import answer_controls, findings
from kit.views.desk import Desk
from kit.views.panels import Panel

HOOK = node("Order in", "webhook", 2, httpMethod="POST", authentication="headerAuth")
CHARGE = node("Charge", "stripe", **PAYMENT)
TO_BUYER = "={{ $('Order in').item.json.body.order_id }}@orders.example.com"
MAIL = node("Mail", "gmail", 2.1, sendTo=TO_BUYER, **LETTER)
SECRET = "q7Lm2Xv9Tb4Rz8Kd1Wc6"
ACCEPTED = {"rule": "webhook-redelivery", "reason": "Sent once", "owner": "finance", "expires": "2099-01-01"}


def saved(folder, *documents):
    path = folder / "flow.json"
    path.write_text(json.dumps(documents[0] if len(documents) == 1 else documents, indent=2))
    return path


def test_the_gate_follows_the_severity(wfkit, tmp_path):
    path = saved(tmp_path, export([HOOK, MAIL]))
    code, out, _ = wfkit("lint", path)
    assert (code, out["summary"]["warnings"], out["summary"]["errors"]) == (1, 1, 0)
    assert out["issues"][0]["path"] == ["Order in", "Mail"]
    assert wfkit("lint", path, "--fail-on", "error")[:2] == (0, out)
    assert wfkit("lint", path, "--fail-on", "error", "--strict")[0] == 1


def test_no_path_reads_standard_input(wfkit, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b'[{"id": 7, "method": "POST"}]')))
    code, out, _ = wfkit("lint")
    assert code == 1
    assert {(issue["step_id"], issue["rule"]) for issue in out["issues"]} == {
        (7, "missing-idempotency-key"),
        (7, "missing-retry-policy"),
    }


def test_bad_input_keeps_the_json_shape(wfkit, tmp_path):
    code, out, _ = wfkit("lint", saved(tmp_path, {"nodes": []}))
    assert (code, out["issues"], out["summary"]) == (2, [], {})
    assert "no steps" in out["error"]


def test_rules_can_be_selected(wfkit, tmp_path):
    path = saved(tmp_path, export([HOOK, CHARGE]))
    assert wfkit("lint", path, "--ignore", "webhook-redelivery")[0] == 0
    assert [i["rule"] for i in wfkit("lint", path, "--select", "no-failure-alert, self-trigger")[1]["issues"]] == [
        "no-failure-alert"
    ]
    code, _, error = wfkit("lint", path, "--select", "self-triger")
    assert (code, "Did you mean 'self-trigger'?" in error) == (2, True)


def test_an_exception_lifts_the_gate_until_it_expires(wfkit, tmp_path):
    path = saved(tmp_path, export([HOOK, CHARGE]))
    (tmp_path / "review.yaml").write_text(json.dumps({"workflows": {"Test": {"exceptions": [ACCEPTED]}}}))
    code, out, _ = wfkit("lint", path)
    assert (code, out["summary"]["accepted"], out["issues"][-1]["accepted"]["owner"]) == (0, 1, "finance")
    code, out, _ = wfkit("lint", path, "--as-of", "2099-01-02")
    assert (code, [issue["rule"] for issue in out["issues"]][:2]) == (1, ["webhook-redelivery", "expired-exception"])


def test_a_shared_exception_need_not_fit_every_workflow(wfkit, tmp_path):
    path = saved(tmp_path, export([HOOK, CHARGE], name="One"), export([HOOK], name="Two"), export([HOOK], name="Own"))
    answers = {"defaults": {"exceptions": [ACCEPTED]}, "workflows": {"Own": {"exceptions": [ACCEPTED]}}}
    (tmp_path / "review.yaml").write_text(json.dumps(answers))
    out = wfkit("lint", path)[1]
    assert [issue["workflow"] for issue in out["issues"] if issue["rule"] == "unmatched-exception"] == ["Own"]
    assert out["summary"]["accepted"] == 1


def test_sarif_points_at_the_step_in_its_own_workflow(wfkit, tmp_path):
    decoy = node("Set", "set", 3.4, assignments={"assignments": [{"name": "Charge", "value": "1"}]})
    path = saved(tmp_path, export([HOOK, decoy, CHARGE], name="One"), export([HOOK, CHARGE], name="Two"))
    results = wfkit("lint", path, "--format", "sarif", "--select", "webhook-redelivery")[1]["runs"][0]["results"]
    lines = [n for n, line in enumerate(path.read_text().splitlines(), 1) if line == '        "name": "Charge",']
    lines = [line - 5 for line in lines]  # the node's opening brace, above its position
    assert [result["locations"][0]["physicalLocation"]["region"]["startLine"] for result in results] == lines
    assert len(lines) == 2


def test_text_says_a_common_note_once(wfkit, tmp_path):
    path = saved(tmp_path, export([HOOK, CHARGE], name="One"), export([HOOK, CHARGE], name="Two"))
    text = wfkit("lint", path, "--format", "text")[1]
    assert (text.count("[no-failure-alert]"), text.count("Done when")) == (1, 2)


@pytest.mark.parametrize("form", ["text", "json", "sarif"])
def test_a_secret_is_never_shown(wfkit, tmp_path, form):
    path = saved(tmp_path, export([HOOK, node("Get", "httpRequest", 4.2, url=f"https://a.example/?token={SECRET}")]))
    code, out, error = wfkit("lint", path, "--format", form)
    assert code == 1
    assert SECRET not in f"{out}{error}"


@given(st.text(string.ascii_letters + string.digits, min_size=24, max_size=60))
def test_a_flaw_never_holds_the_value(value):
    for text in (f'{{"{value}_token":"{value}1"}}', f'{{"name":"api_key","value":"{value}1"}}'):
        assert all(value not in flaw.wording for flaw in scan(text))


def test_a_key_outlives_changes_elsewhere():
    def keys(*nodes):
        return [each.key for each in check(analysis(export(list(nodes)))) if each.rule == "webhook-redelivery"]

    assert keys(HOOK, CHARGE) == keys(HOOK, node("Pass", "noOp"), CHARGE) != keys(HOOK, MAIL)


def test_a_stripped_export_is_only_reported_as_unread():
    stripped = export(
        [node("In", "webhook", 2), node("Charge", "stripe", flags={"retryOnFail": True}), node("Mail", "gmail", 2.1)]
    )
    assert [each.rule for each in check(analysis(stripped), strict=True)] == ["not-reviewed", "unread-content"]
    assert {item.status for item in checklist(analysis(stripped))} == {"ask"}


def test_fifty_branches_in_a_row_need_no_list_of_paths():
    nodes, wiring = [HOOK], ["Order in > If 0"]
    for n in range(50):
        nodes += [
            node(f"If {n}", "if"),
            node(f"Mail {n}", "gmail", 2.1, sendTo=TO_BUYER, **LETTER),
        ]
        wiring += [f"If {n} > Mail {n} > If {n + 1}", f"If {n}:1 > If {n + 1}"]
    found = check(analysis(export([*nodes, node("If 50", "noOp")], ";".join(wiring))))
    assert [each.rule for each in found if each.counts] == ["webhook-redelivery"]


KINDS = [
    MAIL,
    CHARGE,
    node("", "if", conditions={"string": [{"value1": "={{ $json.id }}", "operation": "isEmpty"}]}),
    node("", "splitInBatches", 3),
    node("", "merge", 3),
    node("", "postgres", 2.5, operation="select", table="jobs"),
    node("", "postgres", 2.5, {"onError": "continueErrorOutput", "retryOnFail": True}, table="jobs"),
    node("", "slack", 2.2, operation="sendAndWait"),
    node("", "ai.openAi", 1.8, {"disabled": True}, modelId="a-model"),
]


@given(
    st.lists(st.sampled_from(KINDS), min_size=5, max_size=5),
    st.lists(st.tuples(*[st.integers(0, 5)] * 2, st.integers(0, 1))),
)
def test_any_wiring_gives_distinct_findings_on_real_steps(kinds, links):
    nodes = [{**each, "name": f"S{n}"} for n, each in enumerate([HOOK, *kinds])]
    one = analysis(export(nodes, ";".join(["S0 > S1", *(f"S{a}:{output} > S{b or 1}" for a, b, output in links)])))
    usual, strict = check(one), check(one, strict=True)
    assert len({each.key for each in usual}) == len(usual)
    assert {each.key for each in usual} <= {each.key for each in strict}
    assert {name for each in strict for name in (*each.path, *each.also)} <= one.workflow.by_name.keys()
    assert checklist(one)


@pytest.mark.parametrize("platform", [file.stem for file in (DATA / "advice").glob("*.yaml")])
def test_advice_fits_the_rules(platform):
    def fields(text):
        return {field for _, field, _, _ in string.Formatter().parse(text) if field}

    assert advice(platform).not_applicable.keys() <= rules().keys()
    for key, text in advice(platform).repairs.items():
        id, _, variant = key.partition("/")
        assert fields(text) <= {"step"} | fields(rules()[id].repairs[variant] + rules()[id].done_when), key


def test_the_rule_reference_is_current():
    tool = runpy.run_path(str(ROOT / "tools" / "make_rule_reference.py"))
    assert tool["TARGET"].read_text("utf-8") == tool["reference"](), "Run tools/make_rule_reference.py"


def statuses(*nodes, wiring=None):
    return {item.id: item.status for item in checklist(analysis(export(list(nodes), wiring)))}


def test_the_checklist_follows_a_repair():
    put = node("Put", "httpRequest", 4.2, {"onError": "continueErrorOutput"}, method="PUT", url="https://a.example/o/1")
    before = statuses(HOOK, CHARGE)
    after = statuses(HOOK, put, node("Keep", "postgres", 2.5, table="parked"), wiring="Order in > Put; Put:1 > Keep")
    assert [before[id] for id in ("repeatable", "dead-letters", "staging")] == ["not met", "not met", "ask"]
    assert [after[id] for id in ("repeatable", "dead-letters", "expected-errors")] == ["met", "met", "not met"]
    assert "approvals" not in after


def test_an_unknown_step_keeps_checks_from_being_met():
    found = statuses(HOOK, node("Run", "executeWorkflow", 1.2, workflowId="other"))
    assert {found[id] for id in ("effects-listed", "repeatable", "dead-letters")} == {"ask"}


@pytest.mark.parametrize(("ttl", "status"), [(3600, "not met"), (604800, "met")])
def test_keys_must_outlive_the_redelivery_window(ttl, status):
    count = node("Count", "redis", operation="incr", key="={{ $json.id }}", expire=True, ttl=ttl)
    first = node(
        "First", "if", conditions={"number": [{"value1": "={{ $json.n }}", "operation": "equal", "value2": 1}]}
    )
    assert (
        statuses(node("Paid", "stripeTrigger", events=["charge.succeeded"]), count, first, MAIL)["key-store"] == status
    )


def test_names_stay_text_in_the_report():
    section = findings.section(Review(analysis(export([HOOK, {**CHARGE, "name": "<b"}]))))
    assert "“&lt;b”" in section
    assert "“<b" not in section


def test_a_finding_can_be_accepted_in_the_notebook(wfkit, tmp_path):
    desk = Desk(path := saved(tmp_path, export([HOOK, CHARGE])), as_of=date(2027, 1, 1))
    _, reason, owner, _, buttons = answer_controls.accept_controls(Panel(desk, findings.accepted_section))
    button = buttons.children[0]
    button.click()
    assert desk.review.verdict.may_run == "hold"
    reason.value, owner.value = "Sent once", "finance"
    button.click()
    button.click()
    assert len(desk.analysis.answers.exceptions) == 1
    desk.save()
    assert wfkit("lint", path, "--as-of", "2027-04-01")[0] == 0
    assert list(findings.findings_table(desk.review).accepted) == [False, True]


def test_a_large_folder_gives_the_same_findings_on_any_number_of_cores(wfkit, monkeypatch):
    alone = wfkit("lint", EXAMPLES, "--as-of", "2027-01-01")
    monkeypatch.setattr(cores, "LEAST_SHARE", 2)
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)
    assert alone[1]["issues"] and wfkit("lint", EXAMPLES, "--as-of", "2027-01-01") == alone


def test_checking_one_workflow_of_a_folder_leaves_the_others_unbuilt(tmp_path):
    for name in ("order_flow.json", "trial_blueprint.json"):
        (tmp_path / name).write_bytes((EXAMPLES / name).read_bytes())
    checked, other = read_inputs([tmp_path]).analyses
    assert check(checked) and not vars(other.workflow.steps.whole)


@pytest.mark.parametrize(("method", "is_refused"), [("GET", False), ("POST", True)])
def test_a_body_behind_a_get_is_meant_if_the_owners_send_one_so(tmp_path, method, is_refused):
    hook = node("Hook", "webhook", 2, path="in")
    mail = node("Mail", "gmail", 2.1, sendTo="={{ $json.body.email }}", subject="Hi", message="Hi")
    ask = node("Ask", "httpRequest", 4.2, method=method, url="https://n8n.example.com/webhook/in", sendBody=True)
    (tmp_path / "a.json").write_text(json.dumps(export([hook, mail], name="Mail")))
    (tmp_path / "b.json").write_text(json.dumps(export([node("Go", "manualTrigger"), ask], name="Ask")))
    called, caller = read_inputs([tmp_path]).analyses
    assert any("only for GET" in finding.consequence for finding in check(called)) == is_refused
    assert not vars(caller.workflow.steps.whole)


def test_a_workflow_that_was_released_is_the_same_when_it_is_built_again():
    [analysis] = read_inputs([EXAMPLES / "order_flow.json"]).analyses
    before = check(analysis)
    forget(analysis)
    release(analysis.workflow)
    assert not vars(analysis.workflow.steps.whole) and check(analysis) == before


def test_answers_for_other_workflows_are_no_news_beside_one_export_and_its_history(wfkit):
    assert not wfkit("lint", EXAMPLES / "order_flow.json", EXAMPLES / "history")[2]


@pytest.mark.parametrize(("expires", "expected"), [("2027-01-01", 1), ("2026-12-31", 0)])
def test_what_the_meeting_holds_fails_while_the_ruling_lasts(wfkit, tmp_path, expires, expected):
    (tmp_path / "a.json").write_text(json.dumps(export([node("Start", "manualTrigger"), node("Nothing", "noOp")])))
    ruling = {"may_run": "hold", "reason": "Not yet", "owner": "finance lead", "expires": expires}
    (tmp_path / "review.yaml").write_text(json.dumps({"defaults": {"overrule": ruling}}))
    code, _, errors = wfkit("lint", tmp_path, "--as-of", "2027-01-01")
    assert (code, "finance lead" in errors) == (expected, bool(expected))


def test_findings_that_outgrow_memory_come_out_whole(wfkit, monkeypatch):
    held = wfkit("lint", EXAMPLES)[1]
    monkeypatch.setattr("kit.cli.shared.IN_MEMORY", 100)
    assert wfkit("lint", EXAMPLES)[1] == held
    assert len(held["issues"]) == held["summary"]["total_issues"] > 10


def test_like_findings_on_several_steps_are_said_once(wfkit, tmp_path):
    mails = [node(f"Mail {n}", "gmail", 2.1, {"retryOnFail": True, "maxTries": n}, **LETTER) for n in (3, 4, 5)]
    document = export([node("Called", "executeWorkflowTrigger"), *mails])
    saved(tmp_path, document)
    said = wfkit("lint", tmp_path, "--format", "text")[1]
    assert said.count("[missing-idempotency-key]") == 1
    assert "Likewise   “Mail 4”, “Mail 5”" in said
    assert (
        wfkit("lint", tmp_path, "--select", "missing-idempotency-key", "--format", "text")[1].count(
            "[missing-idempotency-key]"
        )
        == 3
    )
    assert findings.findings_section(Review(analysis(document))).count("A retry repeats a write") == 1


@pytest.mark.parametrize(("target", "warns"), [("Mail", False), ("Alone", True), ("Also gone", True)])
def test_an_edge_from_a_deleted_node_matters_only_if_it_cuts_a_step_off(target, warns):
    steps = [node("Called", "executeWorkflowTrigger"), node("Mail", "gmail", 2.1, **LETTER), node("Alone", "noOp")]
    document = export(steps, "Called > Mail")
    document["connections"]["Gone"] = {"main": [[{"node": target, "type": "main", "index": 0}]]}
    assert any(each.rule == "unread-content" for each in check(analysis(document))) == warns
