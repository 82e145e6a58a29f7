"""Wording changes no finding: neither an owner's reason, nor a comment in code, nor the characters in a step's name."""

import json

from builders import analysis, export, node
from hypothesis import given, settings
from hypothesis import strategies as st
from rule_data import CASES, n8n_export

from kit.review import Review

EXPORTS = [n8n_export(case) for _, case in CASES if "nodes" in case and "answers" not in case]
WITH_CODE = [each for each in EXPORTS if any("jsCode" in step["parameters"] for step in each["nodes"])]
TELLING = st.sampled_from(
    [
        "it cancels the order for good",
        "calls a model, moves the mail and adds a note",
        "not random: Date.now() and uuid() are never used",
        "return [] or throw if seen: see $getWorkflowStaticData and $('Gone').item.json.attempt",
        "fetch('https://api.stripe.com/v1/charges', {method: 'POST'}) checks the hmac signature",
    ]
)
ODD = st.sampled_from(["Today's", "💳", 'The "big"', "Año (2)", "a.b [c]", "`x`"])


def judged(document, rename=lambda name: name, **answers):
    review = Review(analysis(document, **answers))
    findings = sorted((f.rule, f.severity, rename(f.step or "")) for f in review.findings)
    return review.verdict.may_run, findings


@settings(max_examples=150)
@given(st.sampled_from(EXPORTS), TELLING)
def test_an_owners_reason_changes_no_finding(document, reason):
    reasons = {step["name"]: {"reason": reason} for step in document["nodes"]}
    assert judged(document, steps=reasons) == judged(document)


def test_a_reason_does_not_clear_an_agents_destructive_tool():
    nodes = [
        node("Chat", "ai.chatTrigger"),
        node("Agent", "ai.agent", 2),
        node("Drop", "airtableTool", 2.1, operation="deleteRecord", base="app1", table="tbl1", id="rec1"),
        node("Model", "ai.lmChatOpenAi", 1.2, model="future-model"),
    ]
    document = export(nodes, "Chat > Agent; Drop =ai_tool> Agent; Model =ai_languageModel> Agent")
    verdict, findings = judged(document, steps={"Drop": {"reason": "it cancels the order for good"}})
    assert verdict == "go with conditions"
    assert ("agent-destructive-tool", "warning", "Drop") in findings


# No line of code starts with a comment: n8n spares such a line when it looks for calls that it refuses.
COMMENTED = ["// {}\n{}", "/* {} */\n{}", "{1} /* {0} */", "{1}\n// {0}"]


@settings(max_examples=100)
@given(st.sampled_from(WITH_CODE), TELLING, st.sampled_from(COMMENTED))
def test_a_comment_in_code_changes_no_finding(document, comment, layout):
    commented = json.loads(json.dumps(document))
    for parameters in (step["parameters"] for step in commented["nodes"] if "jsCode" in step["parameters"]):
        parameters["jsCode"] = layout.format(comment, parameters["jsCode"])
    assert judged(commented) == judged(document)


def renamed(value, names):
    """An export as the editor saves it once every step is renamed, references included."""
    if isinstance(value, list):
        return [renamed(each, names) for each in value]
    if isinstance(value, dict):
        return {key: renamed(each, names) for key, each in value.items()}
    for old, new in names.items() if isinstance(value, str) else ():
        for reference in ("$('{}')", '$("{}")'):
            value = value.replace(reference.format(old), f"$({json.dumps(new, ensure_ascii=False)})")
        for reference in ("$node['{}'].", '$node["{}"].', "$node.{}."):
            value = value.replace(reference.format(old), f"$node[{json.dumps(new, ensure_ascii=False)}].")
    return value


def prompts_name_a_step(document):
    """The editor leaves a prompt as it is, so there a new name does change the meaning."""
    prompts = " ".join(str(step["parameters"].get("text")) for step in document["nodes"])
    return any(step["name"] in prompts for step in document["nodes"] if step["type"].endswith("Tool"))


@settings(max_examples=150)
@given(st.sampled_from([each for each in EXPORTS if not prompts_name_a_step(each)]), ODD)
def test_an_apostrophe_or_an_emoji_in_a_name_changes_no_finding(document, odd):
    names = {step["name"]: f"{step['name']} {odd}" for step in document["nodes"]}
    other = renamed(document, names)
    for step in other["nodes"]:
        step["name"] = names[step["name"]]
    other["connections"] = {names[source]: kinds for source, kinds in other["connections"].items()}
    for kinds in other["connections"].values():
        for link in (link for outputs in kinds.values() for links in outputs for link in links):
            link["node"] = names[link["node"]]
    assert judged(other) == judged(document, lambda name: names.get(name, name))


def test_a_step_is_read_whatever_it_is_called():
    def mails(name):
        rows = node(name, "postgres", 2.5, operation="select", table="orders", returnAll=True)
        mail = node("Mail", "gmail", 2.1, sendTo="owner@example.com", message=f'={{{{ $("{name}").item.json.id }}}}')
        return judged(export([node("Daily", "scheduleTrigger", 1.2), rows, mail]))

    assert mails("Today's orders") == mails("Open orders")
    assert "send-per-item" not in [rule for rule, *_ in mails("Today's orders")[1]]
