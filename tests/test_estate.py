import csv
import json

from builders import AS_OF, export, node, workflows
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from kit.answers import AnswersFile
from kit.estate import Estate
from kit.estate.names import report_names
from kit.formats import Loaded
from kit.inputs import prepare
from kit.knowledge import EXAMPLES
from kit.views import effects, estate_cost, estate_tables
from kit.views import estate as estate_views

(DIGEST,) = workflows("weekly_digest.json")


def estate(*documents, **defaults):
    loaded = Loaded(tuple(workflow for document in documents for workflow in workflows(document)))
    return Estate(prepare(loaded, AnswersFile(defaults=defaults), AS_OF))


def ties(*documents):
    return {tie.topic: sorted(a.workflow.title for a in tie.workflows) for tie in estate(*documents).ties}


def relay(name, own, other):
    post = node("Post", "httpRequest", 4, method="POST", url=f"https://n8n.example/webhook/{other}")
    return export([node("In", "webhook", 2, path=own), post], name=name)


def test_the_meeting_takes_the_charge_first_and_the_digest_together_with_others():
    reviewed = estate("weekly_digest.json", "support_agent.json", "order_flow.json", "failure_alert.json")
    assert reviewed.worst[0].entry.workflow.title == "Order fulfilment"
    assert {each.entry.workflow.title for each in reviewed.harmless} == {"Weekly stock digest", "Failure alert"}
    assert len(reviewed.ownerless) == 4 and not estate("weekly_digest.json", owner="shop team").ownerless


def test_a_shared_fault_is_listed_once():
    copy = {**json.loads((EXAMPLES / "order_flow.json").read_text()), "id": "2", "name": "Copy"}
    causes = estate("order_flow.json", copy, "weekly_digest.json").causes
    assert causes and len({cause.example.rule for cause in causes}) == len(causes)
    assert all(len(cause.analyses) == 2 for cause in causes)
    assert ties("order_flow.json", copy)["Copies"] == ["Copy", "Order fulfilment"]


def test_workflows_that_start_each_other():
    assert ties(relay("A", "a", "b"), relay("B", "b", "a"), relay("C", "c", "a"))["A cycle"] == ["A", "B"]
    assert "A cycle" not in ties(relay("A", "a", "b"), relay("B", "b", "c"))


def test_a_process_split_across_tools_and_a_table_with_two_writers():
    sketch = "name: Night job\nsteps:\n- {id: Go, call: Order fulfilment}"
    assert ties("order_flow.json", sketch)["Split across tools"] == ["Night job", "Order fulfilment"]
    other = export([node("Tidy", "postgres", 2, operation="executeQuery", query="DELETE FROM orders WHERE id = $1")])
    assert ties("order_flow.json", other)["Several writers"] == ["Order fulfilment", "Test"]


def test_what_is_missing_and_what_is_shared():
    alone = ties("support_agent.json")
    assert {"Missing sub-workflow", "Missing error workflow"} <= alone.keys()
    together = ties("order_flow.json", "weekly_digest.json", "failure_alert.json")
    assert "Missing error workflow" not in together and len(together["Shared credential"]) == 3


def test_one_plan_is_shared():
    agenda = estate_views.Agenda(estate("order_flow.json", "weekly_digest.json"))
    assert "n8n Cloud" in estate_cost.costs(agenda) and "Keep all 2 workflows on n8n." in estate_cost.costs(agenda)


def test_a_name_that_looks_like_a_formula_stays_text(tmp_path):
    estate_tables.save_all(estate(relay("=HYPERLINK(1)", "a", "b"), relay(" @SUM(2)", "c", "d")), tmp_path)
    with (tmp_path / "workflows.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["workflow"] for row in csv.DictReader(file)} == {"'=HYPERLINK(1)", "' @SUM(2)"}


WORDS = st.sampled_from(["", "a", "A", "index", "../a"])


@given(st.lists(st.tuples(WORDS, WORDS, st.sampled_from(["x.json", "a/x.json", "b/a/x.json", "y.json"])), max_size=12))
def test_report_names_are_distinct_and_plain(identities):
    names = report_names([replace(DIGEST, id=id, name=name, file=file) for id, name, file in identities])
    assert len({name.casefold() for name in names}) == len(names)
    assert all(name.replace("-", "").isalnum() for name in names)


def test_a_report_keeps_its_name_when_a_namesake_arrives():
    assert report_names([DIGEST]) == report_names([replace(DIGEST, id="other"), DIGEST])[1:]


def test_what_a_sub_workflow_hides_shows_in_the_heading_and_on_its_callers_diagram():
    script = node("Script", "executeCommand", command="./nightly")
    child = export([node("In", "executeWorkflowTrigger"), script], name="Child", id="c")
    parent = export([node("Daily", "scheduleTrigger"), node("Call", "executeWorkflow", workflowId="c")], name="Parent")
    both = estate(parent, child)
    assert "that they call: not reviewed 1" in estate_views.heading(estate_views.Agenda(both))
    for listed in (True, False):
        drawn = effects.diagram_section(both.processes[0].entry, beside_findings=listed)
        assert ("The numbers are those of the findings" in drawn) == listed
    assert estate_tables.workflows(both).conditions.tolist() == [1, 2]
