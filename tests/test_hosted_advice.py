"""Following the advice for Make or Zapier clears the finding, and raises no other."""

import pytest
import test_make as make
import test_zapier as zapier
from builders import analysis

from kit.rules import check, rules
from kit.rules.base import advice


def found(document):
    return {finding.rule for finding in check(analysis(document)) if finding.counts}


@pytest.mark.parametrize("platform", ["make", "zapier"])
def test_the_advice_names_real_rules(platform):
    known = {f"{id}/{variant}".rstrip("/") for id, rule in rules().items() for variant in rule.repairs}
    assert {*advice(platform).repairs, *advice(platform).not_applicable} <= known


def test_a_data_store_claim_stops_a_redelivery_in_make():
    claim = make.module("datastore:AddRecord", extra={"onerror": [make.directive("Ignore")]}, key="{{1.id}}")
    mail = make.module("google-email:sendAnEmail", to=["{{1.email}}"], subject="Order {{1.order_id}}")
    assert found(make.blueprint(make.hook(), mail)) == {"webhook-redelivery"}
    assert found(make.blueprint(make.hook(), claim, mail)) == set()


@pytest.mark.parametrize(
    ("handler", "wanted"),
    [
        (make.directive("Break", retry=True), {"missing-idempotency-key"}),
        (make.directive("Ignore"), {"swallowed-error"}),
        (make.directive("Commit"), {"swallowed-error"}),
        (make.directive("Break", retry=False), set()),
    ],
)
def test_a_break_that_waits_for_a_person_is_safe_in_make(handler, wanted):
    mail = make.module("google-email:sendAnEmail", extra={"onerror": [handler]}, to=["{{1.email}}"])
    findings = check(analysis(make.blueprint(make.module("google-sheets:watchRows", id=1), mail, dlq=True)))
    assert {finding.rule for finding in findings if finding.is_condition} == wanted


def test_a_token_and_a_storage_claim_guard_a_zap():
    def gate(name, *rule):
        return zapier.node(name, "Filter", "filter", "filter", filter_criteria=[zapier.rule(*rule)])

    mail = zapier.node("Mail", "GoogleMailV2", "message", to=["{{1__email}}"], subject="Order {{1__order_id}}")
    token = gate("Token", "1__querystring__token", "iexact", "open sesame")
    claim = zapier.node("Claim", "Storage", "increment_value", key="{{1__id}}")
    assert found(zapier.export(zapier.hook(), mail)) == {"unauthenticated-webhook", "webhook-redelivery"}
    assert found(zapier.export(zapier.hook(), token, claim, gate("Won", "3__value", "iexact", "1"), mail)) == set()


def test_a_typed_secret_is_found_but_a_filters_field_name_is_none():
    secret = {"Authorization": "Bearer " + "q7Zp" * 2 + "R4mX9bT2kW8v"}
    post = zapier.node("Post", "WebHook", "get", url="https://api.shop.example/", headers=secret)
    rule = zapier.rule("112___zap_search_was_found_status", "boolean")
    gate = zapier.node("Gate", "Filter", "filter", "filter", filter_criteria=[rule])
    assert [bool(step.flaws) for step in zapier.read(zapier.hook(), post, gate).steps] == [False, True, False]
