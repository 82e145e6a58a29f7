"""Zapier exports."""

import io
import json
import zipfile

import pytest
from builders import analysis, workflows

from kit import formats
from kit.errors import InputError
from kit.facts.failure import handling
from kit.model.expr import Expr, Ref, lit, ref
from kit.rules import check

PYTHON, JAVASCRIPT = "01929fad-d3f6-c57c-1b40-ef8691be1f86", "01929fad-d3dd-62c2-52ed-7868d5fcc691"


def node(name, app, action, type_of="write", after=None, **params):
    own = {"selected_api": f"{app}CLIAPI@1.0.0", "action": action, "type_of": type_of, "params": params}
    return own | {"meta": {"stepTitle": name}, "after": after, "paused": type_of != "read"}


def hook():
    return node("Hook", "WebHook", "hook_v2", "read")


def slack(name="Tell", **params):
    return node(name, "Slack", "channel_message", **{"channel": "C1"} | params)


def rule(key, match, value="", action="continue", group=1):
    return {"id": 77, "group": group, "key": key, "match": match, "value": value, "action": action}


def path(name, index, *rules, **params):
    return node(name, "Branching", "filter", "filter", 2, path_eval_index=index, filter_criteria=list(rules), **params)


def export(*nodes, version=2, start=1, **zap):
    """Each node follows the one before it, or the one whose place is its `after`."""
    placed = {}
    for place, each in enumerate(nodes):
        parent = start + (each["after"] or place) - 1 if place else None
        placed[str(start + place)] = each | {"id": start + place, "parent_id": parent}
    return {"metadata": {"version": version}, "zaps": [{"id": start, "title": "Test", "nodes": placed, **zap}]}


def read(*nodes, **options):
    return workflows(export(*nodes, **options))[0]


def test_only_the_account_export_has_real_ids_and_a_status():
    account, chosen = read(hook(), slack(), version="gdpr_v1", start=9001, status="off"), read(hook(), slack())
    assert (account.key, account.active, account["Tell"].id) == ("9001", False, 9002)
    assert (chosen.key, chosen.active, chosen["Tell"].id) == ("Test", True, 2)


def test_paused_matters_only_on_the_trigger():
    found = analysis(export(hook() | {"paused": True}, slack()))
    assert (found.workflow.active, [step.name for step in found.writes]) == (False, ["Tell"])


def test_renumbering_changes_no_name_or_digest():
    def design(start):
        gate = node(None, "Filter", "filter", "filter", filter_criteria=[rule(f"{start}__a", "iexist", group=start)])
        text = f"{{{{{start}__id}}}}"
        steps = read(hook(), gate, slack(None, text=text), slack(None, text="other"), start=start).steps
        return [(step.name, step.id, step.digest) for step in steps]

    assert design(1) == design(48)
    assert len({digest for _, _, digest in design(1)}) == 4


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("{{1__customer__email}}", Ref(("customer", "email"), "Hook")),
        ('{{=gives["1"]["customer"]["email"]}}', Ref(("customer", "email"), "Hook")),
        ("{{=gives['1']['id']}}", Ref(("id",), "Hook")),
        ("{{1__lines[]sku}}", Ref(("lines", "sku"), "Hook")),
        ('{{=gives["355282441"]["id"]}}', Ref(("id",), unplaced=True)),
    ],
)
def test_references(text, wanted):
    workflow = read(hook(), slack(text=text))
    assert workflow["Tell"].items.reads == (wanted,)
    assert not any(note.gap for note in workflow.notes)


def test_filter_rules_are_grouped_and_stop_negates():
    rules = [
        rule("1__n", "igreater", "5"),
        rule("1__ok", "boolean", action="stop"),
        rule("1__n", "iless", "0", group=2),
    ]
    gate = read(hook(), node("Gate", "Filter", "filter", "filter", filter_criteria=rules))["Gate"]
    n, ok = ref("n", step="Hook"), ref("ok", step="Hook")
    both = Expr("and", (Expr("gt", (n, lit(5))), Expr("not", (Expr("true", (ok,)),))))
    assert gate.routes[0].when == Expr("or", (both, Expr("lt", (n, lit(0)))))


@pytest.mark.parametrize(
    ("second", "exclusive"),
    [
        (path("B", 0, rule("1__x", "iexist", action="stop")), True),
        (path("B", 0, rule("1__y", "iexist")), False),
        (path("B", 0, isAlwaysRun=True, path_eval_stage=0), False),
        (path("B", 0, path_eval_stage=1), True),
    ],
)
def test_paths(second, exclusive):
    fork = node("Paths", "Branching", "branch")
    found = analysis(export(hook(), fork, path("A", 1, rule("1__x", "iexist")), slack("a"), second, slack("b")))
    assert [route.label for route in found.workflow["Paths"].routes] == ["B", "A"]
    assert [step.name for step in found.writes] == ["b", "a"]
    assert found.flow.exclusive("a", "b") is exclusive


@pytest.mark.parametrize(
    ("step", "effect", "kind"),
    [
        (
            node("It", "PostgreSQL", "row_custom_query", "search", query="INSERT INTO t VALUES ({{1__id}})"),
            "write",
            "create",
        ),
        (node("It", "PostgreSQL", "row_custom_query", "search", query="SELECT 1 FROM t"), "read", None),
        (node("It", "PostgreSQL", "row", "search"), "read", None),
        (node("It", "PostgreSQL", "row"), "write", "create"),
        (node("It", "ZapierFormatter", "text_line_item"), "none", None),
        (node("It", "Code", PYTHON, code="output = {'a': input_data['a']}"), "none", None),
        (node("It", "AI", "get_completion", model_id="openai/gpt-4o-mini"), "metered", None),
        (node("It", "GoogleMailV2", "message", to=["{{1__email}}"]), "write", "send"),
        (node("It", "GoogleMailV2", "message", "search"), "read", None),
        (node("It", "Pipedrive", "person", "search_or_write"), "write", "create"),
        (node("It", "Pipedrive", "deal"), "write", "create"),
        (node("It", "WebHook", "get", url="https://api.shop.example/orders"), "read", None),
        (node("It", "SubZap", "call_subzap", subzap="12"), "unknown", None),
        (node("It", "Slack", None), "unknown", None),
    ],
)
def test_type_of_alone_does_not_decide_the_effect(step, effect, kind):
    found = analysis(export(hook(), step)).effects["It"]
    assert (found.effect, found.kind) == (effect, kind)


@pytest.mark.parametrize(
    ("step", "reason"),
    [
        (node("It", "Storage", "get_value", "search_or_write"), "creates a value unless it exists"),
        (node("It", "Storage", "get_value", "search"), "reads a value"),
        (node("It", "Excel", "delete_row"), "removes a row by its position"),
        (node("It", "GoogleSheetsV2", "delete_row"), "deletes a row"),
        (node("It", "MicrosoftOutlook", "send_draft_email"), "sends an email"),
        (node("It", "MSTeams", "delete_message"), "deletes a message"),
        (node("It", "MSTeams", "edit_message"), "updates a message"),
        (node("It", "Trello", "delete_checklist_item"), "deletes an item"),
        (node("It", "Trello", "complete_checklist_item"), "updates an item"),
        (node("It", "HubSpot", "create_list"), "creates a list"),
        (node("It", "LeadConnector", "add_update_opportunity"), "adds or updates an opportunity"),
        (node("It", "HighLevel", "add_update_contact"), "adds or updates a contact"),
        (node("It", "WordPress", "post", "search", post_status="publish"), "looks up a record"),
        (node("It", "WordPress", "post", post_status="publish"), "publishes a post"),
        (node("It", "ChatGPT", "create_vector_store"), "creates a vector store"),
        (node("It", "ChatGPT", "delete_file"), "deletes a record"),
    ],
)
def test_an_action_is_told_from_others_of_its_app(step, reason):
    assert analysis(export(hook(), step)).effects["It"].reason == reason


def test_code_that_calls_out_is_not_local():
    code = node("It", "Code", JAVASCRIPT, code="await fetch(inputData.url, {method: 'POST'})")
    found = analysis(export(hook(), code))
    assert found.workflow["It"].code.language == "javascript"
    assert found.effects["It"].effect in ("write", "unknown")


@pytest.mark.parametrize(("saved", "goes_on"), [(True, True), ("true", True), (False, False), ("False", False)])
def test_whether_an_empty_search_goes_on(saved, goes_on):
    search = node("Find", "Airtable", "record", "search", _zap_search_success_on_miss=saved)
    assert read(hook(), search)["Find"].items.always_output is goes_on


def test_loops_and_delays():
    loop = node("Loop", "ZapierLooping", "loop_values_line_items", iteration_limit="{{1__n}}")
    workflow = read(hook(), loop, node("Wait", "Delay", "delay_for", delay_for_value="2", delay_for_unit="hours"))
    assert (workflow["Loop"].role, workflow["Loop"].items.batch.most, workflow["Wait"].wait.seconds) == (
        "split",
        500,
        7200,
    )


def test_a_sub_zap_in_the_account_is_followed():
    child = export(node("Start", "SubZap", "start_subzap", "read"), slack(), version="gdpr_v1", start=500)
    parent = export(hook(), node("Call", "SubZap", "call_subzap", subzap=500), version="gdpr_v1")
    assert analysis(parent, child).effects["Call"].kind == "notify"


@pytest.mark.parametrize(
    ("action", "params", "runs"),
    [
        ("everyHour", {"weekends": "yes"}, 720),
        ("everyDay", {"weekends": "no"}, 21),
        ("everyMonth", {"dom": ["1", "15"]}, 2),
    ],
)
def test_schedules(action, params, runs):
    assert round(read(node("When", "Schedule", action, "read", **params))["When"].trigger.per_month) == runs


def test_error_handling_is_unknown():
    found = analysis(export(hook(), slack()))
    assert handling(found, found.workflow["Tell"]).fate == "unknown"


def test_steps_cut_off_from_the_trigger_are_a_gap():
    document = export(hook(), slack("A"), slack("B"))
    document["zaps"][0]["nodes"]["2"]["parent_id"] = 3
    (workflow,) = workflows(document)
    assert [note.text for note in workflow.notes if note.gap] == ["2 steps cannot be traced back to the trigger."]


def test_accounts_and_addresses_stay_private():
    workflow = read(hook(), slack("Tell ops@shop.example") | {"authentication_id": 4242}, title="For ops@shop.example")
    assert (workflow.name, workflow.steps[1].name) == ("For […]", "Tell […]")
    assert [each.startswith("Slack:") and "4242" not in each for each in workflow.steps[1].credentials] == [True]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"metadata": {"version": 2}, "zaps": []}, "lists no workflow"),
        ({"metadata": {"version": 2}, "zaps": [{"id": 1}]}, "no 'nodes'"),
        (export(hook(), nodes=[1]), "not an object of steps"),
        (export(hook(), slack() | {"params": "x"}), "'params' is not an object"),
        (export(hook(), slack() | {"action": 3}), "'action' is not text"),
    ],
)
def test_bad_input_names_its_cause(document, cause):
    with pytest.raises(InputError, match=cause):
        workflows(document)


def test_ids_saved_as_decimals_still_link_the_steps():
    document = export(hook(), slack() | {"type_of": "Write "})
    document["zaps"][0]["nodes"]["2"]["parent_id"] = 1.0
    assert [(step.name, step.operation.resource) for step in analysis(document).writes] == [("Tell", "write")]


def test_the_account_zip_gives_each_zap_once(tmp_path):
    document, packed = json.dumps(export(hook(), slack(), version="gdpr_v1", start=70)), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("Zapfile.json", document)
        archive.writestr("zap_data.json", document)
        archive.writestr("account.json", '{"email": "me@shop.example"}')
        archive.writestr("task_history_download_urls.csv", "description,url\npage 1,https://files.example/a?sig=1\n")
    (tmp_path / "export.zip").write_bytes(packed.getvalue())
    loaded = formats.load([tmp_path / "export.zip"])
    assert ([workflow.key for workflow in loaded.workflows], [each.broken for each in loaded.skipped]) == (
        ["70"],
        [False] * 2,
    )


@pytest.mark.parametrize(("results", "many"), [("first", False), ("group", False), ("loop", True)])
def test_a_search_fans_out_only_if_it_is_set_to_loop(results, many):
    query = {"query": "SELECT id FROM t", "_zap_search_multiple_results": results}
    search = node("Find", "PostgreSQL", "rows_custom_query", "search", **query)
    assert analysis(export(hook(), search)).effects["Find"].many is many


def test_a_typed_date_in_a_write_is_found():
    event = node("Book", "GoogleCalendar", "detailed_event", start__dateTime="2026-03-01T09:00:00Z")
    assert [found.step for found in check(analysis(export(hook(), event))) if found.rule == "wrong-date"] == ["Book"]


@pytest.mark.parametrize(("version", "expected"), [("gdpr_v1", True), (2, False)])
def test_a_read_of_a_deleted_step_shows_only_where_the_ids_are_real(version, expected):
    found = check(analysis(export(hook(), slack(text="{{7__email}}"), version=version)))
    assert any(each.rule == "dangling-reference" for each in found) == expected


@pytest.mark.parametrize(("name", "expected"), [("Email", True), ("email", False)])
def test_code_that_works_on_an_input_which_it_lacks_is_broken(name, expected):
    code = f"output = {{to: inputData.{name}.trim()}};"
    found = check(analysis(export(hook(), node("Tidy", "Code", JAVASCRIPT, input={"email": "{{1__to}}"}, code=code))))
    assert any(each.rule == "broken-setting" for each in found) == expected


def test_a_reference_that_was_not_renumbered_is_not_held_against_the_step_before():
    tidy = node("Tidy", "Code", JAVASCRIPT, code="return {to: inputData.b ? inputData.b.trim() : ''};")
    found = check(analysis(export(hook(), tidy, slack(text='{{=gives["355000001"]["Email"]}}'))))
    assert {"missing-field", "broken-setting"}.isdisjoint(each.rule for each in found)
