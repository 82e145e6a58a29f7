"""Traits, and the word lists behind an effect."""

from typing import get_args

import pytest
from builders import analysis, export, node
from test_effects import effect, http

from kit.effects import steps, tables
from kit.effects.combine import gravest
from kit.model.effect import Trait


def post(url, body, name="Call"):
    return http(f"POST {url}", name, sendBody=True, specifyBody="json", jsonBody=body)


def sql(text):
    return node("Query", "postgres", 2.5, operation="executeQuery", query=text)


HAVING = {
    "calls_model": http("POST https://api.openai.com/v1/chat/completions"),
    "vague": http("POST https://example.com/x"),
    "jotting": http("POST https://example.com/notes"),
    "tally": sql("UPDATE jobs SET attempts = attempts + 1"),
    "aside": http("POST https://example.com/logs"),
    "passing": http("POST https://api.telegram.org/bot1/sendChatAction"),
    "chat_memory": node("A", "ai.memoryPostgresChat"),
    "run_record": node("A", "executionData"),
    "search_index": node("A", "ai.vectorStorePinecone", mode="insert"),
    "paid_message": node("A", "twilio", to="={{ $json.phone }}"),
    "personal": node("A", "shopify", resource="order", operation="getAll"),
    "commitment": http("POST https://example.com/bookings"),
    "draft": node("A", "gmail", 2.1, resource="draft"),
    "sets_up": post("https://sheets.googleapis.com/v4/spreadsheets/1:batchUpdate", '{"requests": [{"addSheet": {}}]}'),
    "takes_off_queue": node("A", "gmail", 2.1, operation="markAsRead"),
    "edits": http("PATCH https://example.com/contacts/1"),
    "overwrites": node("A", "redis", operation="set"),
    "revokes": http("DELETE https://example.com/permissions/1"),
    "cancels": http("POST https://example.com/orders/1/cancel"),
    "reserves": post("https://api.stripe.com/v1/payment_intents", '{"capture_method": "manual"}'),
    "passes_new": node("A", "dataTable", operation="rowNotExists"),
    "takes_next": node("A", "redis", operation="pop"),
    "counts_runs": node("A", "n8n", resource="execution"),
    "replies": http("POST https://api.line.me/v2/bot/message/reply"),
    "verifies": node("A", "jwt", operation="verify"),
    "local_model": node("A", "ai.lmChatOllama"),
    "any_command": node("A", "executeCommand", command="={{ $json.command }}"),
    "feed": node("A", "rssFeedRead"),
    "spreadsheet": node("A", "googleSheets", 4.5, operation="append"),
}


@pytest.mark.parametrize("trait", get_args(Trait))
def test_each_trait_is_given_whatever_the_owner_writes(trait):
    plain, explained = effect(HAVING[trait]), effect(HAVING[trait], reason="we need it")
    assert trait in plain.traits
    assert (explained.traits, explained.reason, explained.owner_reason) == (plain.traits, plain.reason, "we need it")
    assert explained.described == f"{plain.reason} (we need it)"


def test_a_plain_write_has_a_thing_and_a_family_but_no_trait():
    for text in ("INSERT INTO t VALUES (1)", "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING"):
        found = effect(sql(text))
        assert (found.thing, found.family, found.traits) == ("row", "database", frozenset())


def test_a_lenient_trait_needs_every_write_and_a_grave_one_needs_one():
    note, row, revoke, read = map(tables.effect, ("store note", "store row", "revoke", "read"))
    assert gravest([note, read, note]).traits == {"jotting"}
    assert gravest([note, row]).traits == gravest([note, tables.effect("unknown")]).traits == set()
    assert gravest([note, revoke]).traits == {"revokes"}


def test_a_write_of_another_kind_loses_its_lenient_traits():
    assert effect(HAVING["jotting"], kind="bill").traits == set()


def test_a_caller_gets_the_gravest_write_and_its_traits():
    child = export([node("Start", "executeWorkflowTrigger"), HAVING["paid_message"], sql("DELETE FROM t")], id="c")
    found = analysis(export([node("Run", "executeWorkflow", workflowId="c")]), child).effects["Run"]
    assert found.kind == "delete"
    assert "paid_message" in found.traits


REQUESTS, SQL, GRAMMAR = tables.words().requests, tables.words().sql, tables.words().grammar
WORD_CASES = [
    (REQUESTS.acts_on_get, lambda w: effect(http(f"GET https://example.com/api/{w}")).effect == "write"),
    (REQUESTS.leads, lambda w: "vague" not in effect(http(f"POST https://example.com/{w}/people")).traits),
    (REQUESTS.acts_if_last - {"post"}, lambda w: "vague" not in effect(http(f"POST https://example.com/{w}")).traits),
    (REQUESTS.marks_checked, lambda w: effect(http(f"POST https://example.com/users/1/{w}")).effect == "write"),
    (REQUESTS.payees, lambda w: effect(post("https://a.com/send", f'{{"amount": 1, "{w}": 2}}')).kind == "bill"),
    (
        REQUESTS.message_fields,
        lambda w: effect(post("https://a.com/send", f'{{"amount": 1, "to": 2, "{w}": 3}}')).kind == "send",
    ),
    (
        SQL.volatile,
        lambda w: effect(sql(f"INSERT INTO t (a) VALUES (1) ON CONFLICT (a) DO UPDATE SET b = {w}()")).repeat != "safe",
    ),
    (SQL.writing, lambda w: effect(sql(f"SELECT {w}('a') FROM t")).effect == "write"),
    (SQL.reading_commands, lambda w: effect(sql(f"{w} t")).effect == "read"),
    (SQL.procedure_commands, lambda w: effect(sql(f"{w} tidy")).effect == "unknown"),
    (GRAMMAR.asking, lambda w: effect(http("POST https://example.com/x", f"{w} it")).effect == "read"),
    (GRAMMAR.uncounted, lambda w: tables.effect(f"read {w}").reason == f"reads {w}"),
    (GRAMMAR.padding, lambda w: steps.service_of("n8n", f"acme_{w}").name == "Acme"),
    (GRAMMAR.initials, lambda w: steps.service_of("n8n", f"acme_{w}").name == f"Acme {w.upper()}"),
]


@pytest.mark.parametrize(("listed", "works"), WORD_CASES)
def test_each_listed_word_has_its_effect(listed, works):
    assert [word for word in listed if not works(word)] == []
