import json

import pytest
from builders import analysis, export, node

from kit import formats
from kit.knowledge import EXAMPLES
from kit.records import migration
from kit.review import Review

CHOICE = """
steps:
  - if: express
    then: [{id: Courier, does: create, counter: cancel the courier}]
    else: [{id: Post, does: create, counter: cancel the label}]
  - {id: Charge, does: bill}
"""
BRANCH_BILLS = "steps:\n- {if: paid plan, then: [{id: Charge, does: bill}]}"
ONE_WRITE = "steps:\n- {id: Ask, does: model}\n- {id: Note, does: update}"
OVERRULE = {"may_run": "go", "reason": "ten orders a week", "owner": "finance lead"}


def review(document, **answers):
    return Review(analysis(document, **answers))


def stop(document, name):
    return next(each for each in review(document).compensation.stops if each.step.name == name)


def test_undo_runs_last_write_first_and_skips_what_cannot_be_undone():
    last = stop("order_flow.json", "Record order")
    assert [(undo.step, bool(undo.action)) for undo in last.undo] == [
        ("Book shipment", True),
        ("Email receipt", False),
        ("Charge card", True),
    ]
    assert "Do not start again" in last.next_action


def test_the_point_of_no_return_and_a_safer_order():
    plan = review("order_flow.json").compensation
    assert plan.no_return == ("Email receipt",)
    assert [(move.move, move.after) for move in plan.reorder] == [("Email receipt", ("Book shipment", "Record order"))]


@pytest.mark.parametrize("later", ["{id: Mark sent, does: update}", "{id: Log, does: create, uses: Mail}"])
def test_no_advice_to_mark_a_message_sent_before_sending_it(later):
    assert not review(f"steps:\n- {{id: Mail, does: send}}\n- {later}").compensation.reorder


def test_exclusive_branches_are_alternatives():
    assert stop(CHOICE, "Charge").done == [("Courier", "Post")]
    assert stop(CHOICE, "Post").done == []


def test_nobody_is_told_to_retry_an_agent_whose_tool_may_have_written():
    tool = node("Tweet", "twitterTool", 2, text="={{ $fromAI('text') }}")
    agent = export(
        [node("In", "webhook"), node("Agent", "ai.agent", 2, text="x"), tool], "In > Agent; Tweet =ai_tool> Agent"
    )
    advice = stop(agent, "Agent").next_action
    assert "retry" not in advice and "Do not start again: that repeats “Tweet”" in advice


def test_a_branch_that_may_not_have_run_is_checked_before_a_new_start():
    beside = "[{id: Big, if: total > 100, then: [{id: Add, does: create}]}]"
    design = f"steps:\n- parallel:\n  - [{{id: Look, does: read, on_error: drop}}]\n  - {beside}"
    assert "check whether another branch got to “Add”" in stop(design, "Look").next_action


def test_a_run_that_went_on_is_not_started_again():
    design = "steps:\n- parallel:\n  - [{id: Look, does: read, on_error: drop}]\n  - [{id: Add, does: create}]"
    assert "Do not start again: that repeats “Add”" in stop(design, "Look").next_action


def test_a_wired_compensation_is_recognised():
    failing = stop("refund_sketch.yaml", "Refund card")
    assert {undo.step: undo.by for undo in failing.undo}["Restock item"] == "Undo restock"
    assert failing.half_done and failing.handled


@pytest.mark.parametrize(
    ("document", "answers", "belongs"),
    [
        (BRANCH_BILLS, {}, "move to code"),
        (BRANCH_BILLS, {"prototype": True, "live": False}, "stay"),
        (BRANCH_BILLS, {"prototype": True, "live": True}, "move to code"),
        (BRANCH_BILLS, {"prototype": True, "live": False, "owner": "Nobody"}, "back to manual"),
        ("platform: temporal_cloud\n" + BRANCH_BILLS, {}, "stay"),
        (CHOICE, {}, "audit idempotency first"),
        (CHOICE, {"branch_decides_user_state": True}, "move to code"),
        ("order_flow.json", {"latency_target_seconds": 2, "latency_measured_seconds": 9}, "move to code"),
        ("trial_repaired.json", {}, "audit idempotency first"),
        ("weekly_digest.json", {"team_can_test": False}, "stay"),
        (ONE_WRITE, {"team_can_test": False}, "move to code"),
        (ONE_WRITE, {}, "stay"),
    ],
)
def test_the_first_yes_decides(document, answers, belongs):
    handoff = review(document, **answers).handoff
    assert handoff.belongs == belongs and len(handoff.rows) == 6


def test_the_evidence_names_the_branch_and_the_write():
    assert review(BRANCH_BILLS).handoff.deciding.evidence == "“If paid plan” decides whether “Charge” runs."


def test_only_what_could_change_the_verdict_is_asked():
    def asked(document):
        return {key for question in review(document).handoff.questions for key in question.keys}

    assert "team_can_test" in asked(ONE_WRITE) and "prototype" not in asked(ONE_WRITE)
    assert "team_can_test" not in asked(BRANCH_BILLS) and "prototype" in asked(BRANCH_BILLS)


@pytest.mark.parametrize(
    ("document", "may_run"),
    [
        ("weekly_digest.json", "go"),
        ("order_flow.json", "hold"),
        ("steps:\n- {id: a, does: read}\n- {id: b, does: read}\n- {id: mystery}", "go with conditions"),
        ("steps:\n- {id: a, does: read}\n- {id: enigma}\n- {id: mystery}", "not reviewed"),
    ],
)
def test_may_it_run(document, may_run):
    assert review(document).verdict.may_run == may_run


def test_a_partly_read_file_is_never_a_plain_go():
    text = (EXAMPLES / "weekly_digest.json").read_text()
    dangling = json.loads(text)
    dangling["connections"]["Collect"]["main"][0].append({"node": "Gone", "type": "main", "index": 0})
    assert review(dangling).verdict.may_run == "go with conditions"
    assert formats.read("a.json", (text + "Weekly digest").encode()).workflows[0].notes[0].gap


def test_accepting_every_error_lifts_a_hold():
    errors = [finding for finding in review("order_flow.json").findings if finding.severity == "error"]
    accepted = [
        {"rule": f.rule, "step": f.step, "reason": "pilot", "owner": "finance lead", "expires": "2027-06-01"}
        for f in errors
    ]
    assert review("order_flow.json", exceptions=accepted).verdict.may_run == "go with conditions"


@pytest.mark.parametrize(("expires", "final"), [("2027-01-01", "go"), ("2026-12-31", "hold")])
def test_an_overruling_stands_until_it_expires(expires, final):
    verdict = review("order_flow.json", overrule={**OVERRULE, "expires": expires}).verdict
    assert (verdict.may_run, verdict.final_may_run) == ("hold", final)


def test_no_result_of_a_review_can_be_assigned_to():
    found = review("order_flow.json")
    cost = found.cost
    for value, field in [
        (found, "cost"),
        (cost, "current"),
        (cost.month, "volume"),
        (cost.prices, "currency"),
        (found.selection, "ranking"),
        (found.compensation, "stops"),
        (found.handoff, "belongs"),
        (found.sweep, "outcomes"),
    ]:
        assert hasattr(value, field)
        with pytest.raises(AttributeError):
            setattr(value, field, None)


def test_a_safer_order_names_every_write_that_could_go_first():
    later = "".join(f"- {{id: Row {n}, does: create, counter: delete it}}\n" for n in range(12))
    (move,) = review(f"steps:\n- {{id: Mail, does: send}}\n{later}").compensation.reorder
    assert move.after == tuple(f"Row {n}" for n in range(12))


def test_a_migration_plan_holds_keys_and_limits_as_values():
    activities = {each.step: each for each in migration.plan(review("order_flow.json")).activities}
    charge, receipt = activities["Charge card"], activities["Email receipt"]
    assert (charge.key.how, charge.key.name, charge.timeout_seconds) == ("send", "Idempotency-Key", 30)
    assert (receipt.key.how, receipt.tries, receipt.irreversible) == ("claim", None, True)
