"""Named ideas, and answers on platform and cost that cannot be used."""

import json
import shutil

import pytest
from forms import control, press, said

from kit import records
from kit.cli import main
from kit.errors import InputError
from kit.inputs import read_inputs
from kit.knowledge import EXAMPLES
from kit.review import Review
from kit.views import cost_controls
from kit.views.desk import Desk
from kit.views.panels import picker

IDEAS = """\
workflows:
  Refunds <b>:
    idea: ask a manager first
    needs: {kind: integration, approvals: true}
  Video jobs:
    idea: true
    needs: {kind: background_jobs, languages: [python]}
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "exports").mkdir()
    (tmp_path / "exports/review.yaml").write_text(IDEAS)
    return tmp_path / "exports"


def run(capsys, *line):
    code = main([*map(str, line), "--format", "json", "--as-of", "2027-01-01"])
    return code, json.loads(capsys.readouterr().out)


def test_naming_an_idea_takes_its_answers_and_leaves_a_blank_one(tmp_path):
    desk = Desk(None, tmp_path / "review.yaml")
    panel = picker(desk)
    desk.change(("needs", "steps"), 4)
    desk.save()
    desk.change(("needs", "approvals"), True)
    control(panel, "Name of the idea").value = "Refunds"
    press(panel, "Name it")
    assert desk.review.workflow.title == "Refunds"
    named, blank = Desk(None, desk.save()).choices
    assert (named.answers.needs.steps, named.answers.needs.approvals, blank.answers.needs.steps) == (4, True, None)
    for taken in ("Refunds", " ", "A new idea"):
        with pytest.raises(InputError, match="a name that no workflow"):
            desk.name_idea(taken)


def test_each_idea_has_a_record_that_holds_until_the_choice_changes(folder, capsys):
    out = folder.parent / "records"
    code, result = run(capsys, "record", folder, "--out", out)
    assert (code, [row["written"] for row in result["choices"]]) == (0, [True, True])
    assert (
        "Hatchet" in (out / "0002-video-jobs-an-idea.md").read_text() and "Hatchet" in (out / "README.md").read_text()
    )
    assert records.sign(records.read(out).records[1], "Ann Lee").signed
    (folder / "review.yaml").write_text(IDEAS.replace("python", "typescript"))
    code, result = run(capsys, "record", folder / "review.yaml", "--out", out)
    assert (code, [row["written"] for row in result["choices"]]) == (0, [False, True])
    assert records.read(out).records[-1].supersedes == (2,)

    shutil.copy(EXAMPLES / "weekly_digest.json", folder)
    run(capsys, "record", folder, "--out", out)
    assert run(capsys, "record", folder, "--out", out, "--check")[0] == 0


def test_ideas_alone_do_not_pass_lint_and_an_export_takes_over_its_idea(folder, capsys):
    assert run(capsys, "lint", folder)[0] == 2
    export = json.loads((EXAMPLES / "weekly_digest.json").read_text()) | {"name": "Video jobs"}
    (folder / "video.json").write_text(json.dumps(export))
    inputs = read_inputs([folder])
    assert [each.workflow.title for each in inputs.ideas] == ["Refunds <b>"] and not inputs.notes
    assert inputs.analyses[0].answers.needs.kind == "background_jobs"


def test_reports_for_ideas_and_around_answers_that_cannot_be_used(folder, capsys):
    for name in ("weekly_digest.json", "order_flow.json"):
        shutil.copy(EXAMPLES / name, folder)
    clash = "  order_flow.json:\n    needs: {maintainer: beginner, code_review: true}\n"
    (folder / "review.yaml").write_text(IDEAS + clash)
    code, result = run(capsys, "review", folder, "--out", folder.parent / "reports")
    assert code == 2 and "“Who maintains it”" in result["error"]
    assert (len(result["reports"]), len(result["ideas"])) == (2, 2) and result["index"]
    pages = {page.name.partition("-")[0]: page.read_text() for page in (folder.parent / "reports").glob("*.html")}
    assert "Refunds &lt;b&gt;" in pages["refunds"] and "Ask a manager first" in pages["refunds"]
    assert "Not worked out" in pages["order"] and "Not worked out" not in pages["weekly"]


def test_a_misspelt_platform_stops_only_its_own_workflow(folder, capsys):
    for name in ("weekly_digest.json", "order_flow.json"):
        shutil.copy(EXAMPLES / name, folder)
    (folder / "review.yaml").write_text("workflows:\n  order_flow.json:\n    needs: {platform: zappier}\n")
    code, result = run(capsys, "record", folder, "--out", folder.parent / "records")
    assert (code, len(result["records"])) == (2, 2) and "Did you mean 'zapier'?" in result["error"]


def test_a_wrong_price_is_named_as_on_screen():
    panel = cost_controls.what_if_panel(Desk(None))
    control(panel, "An hour of work costs").value = "-5"
    assert "“An hour of work costs”: " in said(panel) and "prices.hourly_rate: " not in said(panel)


@pytest.mark.parametrize(
    ("active", "needs", "winner"),
    [(True, "", "n8n_self_hosted"), (False, "", "make"), (True, ", hosting: managed", "make")],
)
def test_an_idea_leans_to_the_platform_that_the_team_runs(tmp_path, active, needs, winner):
    export = json.loads((EXAMPLES / "weekly_digest.json").read_text()) | {"active": active}
    (tmp_path / "digest.json").write_text(json.dumps(export))
    idea = f"{{idea: true, usage: {{runs_per_month: 3000}}, needs: {{steps: 3, connectors: 2{needs}}}}}"
    (tmp_path / "review.yaml").write_text(f"defaults: {{needs: {{edition: self_hosted}}}}\nworkflows: {{New: {idea}}}")
    selection = Review(read_inputs([tmp_path]).ideas[0]).selection
    assert selection.winner == winner
    assert ("the team runs it already" in selection.headline) == (winner == "n8n_self_hosted")
