import json
import shutil

import pytest
from forms import control, press, said

from kit import records
from kit.knowledge import EXAMPLES
from kit.review import UNREHEARSED, Review
from kit.views import answer_controls, drafts, panels, report, verdict
from kit.views import records as record_views
from kit.views.desk import Desk
from kit.views.panels import Panel, picker


@pytest.fixture
def exports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "exports").mkdir()
    for name in ("order_flow.json", "weekly_digest.json"):
        shutil.copy(EXAMPLES / name, folder)
    return folder


def test_records_are_written_from_answers_that_another_notebook_saved(exports):
    estate, other = Desk(exports), Desk(exports, workflow="Weekly stock digest")
    estate.change("owner", "shop team")
    other.change("rare", True)
    other.save()
    record_views.panel(estate, "records", every=True).widget.children[0].children[0].click()
    assert {r.title: r.belongs for r in records.read("records").records}["Weekly stock digest"] == "back to manual"
    assert Desk(exports).analysis.answers.owner == "shop team"
    assert "known_as: {name: Weekly stock digest}" in (exports / "review.yaml").read_text()


def test_unsaved_answers_outlast_a_look_at_another_workflow(exports):
    desk = Desk(exports)
    desk.change("rare", True)
    desk.choose("Weekly stock digest")
    assert desk.review.verdict.belongs == "stay"
    desk.choose("order_flow.json")
    assert desk.review.verdict.belongs == "back to manual" and desk.dirty


def test_answers_about_the_examples_are_saved_in_the_users_folder(exports):
    before, desk = (EXAMPLES / "review.yaml").read_bytes(), Desk()
    desk.change("owner", "shop team")
    assert desk.save() == exports.parent / "review.yaml" and (EXAMPLES / "review.yaml").read_bytes() == before
    desk.reload()
    assert desk.analysis.answers.owner == "shop team"


def test_each_of_two_namesakes_in_one_file_can_be_chosen(exports):
    twins = [{"name": "Same", "steps": [{"id": step, "does": "read"}]} for step in ("First", "Second")]
    (file := exports / "twins.json").write_text(json.dumps(twins))
    desk = Desk(file)
    desk.choose(1)
    desk.reload()
    assert list(desk.review.workflow.by_name) == ["Second"]


def test_a_rehearsal_outlasts_only_the_answers_that_cannot_change_it(exports):
    desk = Desk(exports)
    played = desk.review.sweep
    terms = {"reason": "watched", "owner": "Ann", "expires": desk.as_of}
    finding = desk.review.findings[0]
    special = {"owner": "Ann", "overrule": {"may_run": "go", **terms}, "exceptions": terms}
    special |= {"usage": {"runs_per_month": 900, "items_per_run": 3, "failure_rate": 0.1}, "prices": {"hourly_rate": 9}}
    special["needs"] = {"platform": "n8n_cloud", "maintainer": "beginner"}
    special["fixes"] = {"alerts_to": "#on-call", "business_id": "order.id"}
    for name in UNREHEARSED:
        key = (name, finding.rule, finding.step or "") if name == "exceptions" else name
        desk.change(key, special.get(name, 2 if name.endswith("_seconds") else True))
        assert desk.review.sweep is played
        for part in (report.failure, report.appendices):
            assert part(desk.review) == part(Review(desk.analysis)), name
    desk.change(("steps", "Charge card", "effect"), "read")
    assert desk.review.sweep_at_hand is None


def test_saving_works_nothing_out_again(exports):
    desk = Desk(exports)
    desk.change(("steps", "Charge card", "effect"), "read")
    review = desk.review
    desk.save()
    assert desk.review is review and not desk.dirty


def test_the_verdict_is_drawn_first_and_a_rehearsal_last_and_dimmed_meanwhile(exports):
    desk, drawn = Desk(exports), []

    def failure(review):
        drawn.append(("failure", bool(drawn) and "aria-busy" in slow.html))
        return report.failure(review)

    slow = Panel(desk, failure, rehearses=True)
    cards = Panel(desk, lambda r: drawn.append("verdict") or verdict.cards(r), answer_controls.correction_controls)
    control(cards, "Its effect").value = "read"
    assert drawn[2:] == ["verdict", ("failure", True)] and "aria-busy" not in slow.html


def test_running_the_first_cell_again_keeps_the_answers_and_retires_the_old_controls(exports, monkeypatch):
    monkeypatch.setattr(panels, "get_ipython", lambda: True)
    picker(first := Desk(exports))
    old = Panel(first, verdict.cards, answer_controls.answer_controls, saves=True)
    (owner := control(old, "Who owns it?")).value = "Ann"
    picker(second := Desk(exports))
    owner.value = "Bo"
    assert second.value(("owner",)) == "Ann" and not first.dirty and "Run this cell again" in said(old)


def test_unsaved_answers_outlast_their_kernel_until_they_are_saved_or_discarded(exports, monkeypatch):
    monkeypatch.setattr(panels, "get_ipython", lambda: True)
    monkeypatch.setenv("JPY_SESSION_NAME", str(exports.parent / "review.ipynb"))

    def restarted():
        panels._picked.clear()
        return picker(Desk(exports))

    desk = restarted().desk
    desk.change("overrule", {"may_run": "go", "reason": "watched", "owner": "Ann", "expires": desk.as_of})
    desk.choose("Weekly stock digest")
    desk.change("owner", "Bo")
    desk.choose(len(desk.choices) - 1)
    desk.name_idea("Leads")
    (exports / "weekly_digest.json").unlink()
    top = restarted()
    assert top.desk.review.verdict.final_may_run == "go" and top.desk.session.unsaved == ["Order fulfilment", "Leads"]
    assert "were left out" in said(top) and "Bo" in next(exports.parent.glob(".review-*.json")).read_text()
    top.desk.save()
    desk = restarted().desk
    assert not desk.dirty and desk.review.verdict.final_may_run == "go"
    desk.change("owner", "Cy")
    press(Panel(desk, verdict.cards, answer_controls.answer_controls, saves=True), "Discard")
    assert not restarted().desk.dirty


def test_a_notebook_comes_back_to_its_workflow_and_marks_only_that_one_unsaved(exports, monkeypatch):
    for module in (panels, drafts):
        monkeypatch.setattr(module, "get_ipython", lambda: True)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(exports.parent / "jupyter"))
    monkeypatch.setenv("JPY_SESSION_NAME", str(exports.parent / "review.ipynb"))
    picker(desk := Desk(exports))
    desk.choose("Weekly stock digest")
    desk.change("owner", "Bo")
    panels._picked.clear()
    top = picker(Desk(exports))
    assert top.desk.review.workflow.title == "Weekly stock digest" and "with unsaved answers" in top.html
    top.desk.choose("Order fulfilment")
    assert "with unsaved answers" not in top.html


def test_an_outside_edit_keeps_a_typed_reason_and_moves_it_to_no_other_finding(exports):
    panel = Panel(desk := Desk(exports), verdict.cards, answer_controls.accept_controls)
    control(panel, "Why it can").value = "watched"
    control(panel, "Who accepts").value = "Ann"
    step = next(each.step for each in desk.review.findings if each.key == control(panel, "Finding").value)
    (exports / "review.yaml").write_text(
        json.dumps({"workflows": {"Order fulfilment": {"steps": {step: {"effect": "none"}}}}})
    )
    desk.reload()
    press(panel, "Accept")
    assert "Choose a finding" in said(panel) and control(panel, "Why it can").value == "watched"
