"""Every rule against its cases in rule_cases/.

A case file maps a rule id to a list of cases. Each case has a `name`, one workflow, and what the rule should say:

    nodes: {Name: kind, Other: [kind, {parameters}, {node flags}]}, with optional `wiring`, `settings`, `active` (n8n)
    export: any raw export, or a sketch      files: {relative path: text}, for a folder
    fires: a severity, for a firing case; leave it out for a near miss (`at most: note` lets a note through)
    step, says, strict, answers: the step named, words in the finding, --strict, and review.yaml's answers
    condition: whether a note rules out a plain go
"""

import pytest
from builders import AS_OF, analysis
from rule_data import CASES, n8n_export

from kit.inputs import read_inputs
from kit.rules import check, rules


def _analysis(case, folder):
    if "files" in case:
        for name, text in case["files"].items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, "utf-8")
        return read_inputs([folder], as_of=AS_OF).analyses[0]
    return analysis(case.get("export") or n8n_export(case), **case.get("answers", {}))


@pytest.mark.parametrize(("rule", "case"), CASES, ids=[f"{rule}: {case['name']}" for rule, case in CASES])
def test_case(rule, case, tmp_path):
    assert rule in rules()
    found = [each for each in check(_analysis(case, tmp_path), case.get("strict", False)) if each.rule == rule]
    if "fires" not in case:
        assert [each for each in found if each.severity != case.get("at most")] == []
        return
    assert [each.severity for each in found] == [case["fires"]]
    assert found[0].step == case.get("step", found[0].step)
    assert found[0].is_condition == case.get("condition", found[0].is_condition)
    assert case.get("says", "") in f"{found[0].consequence} {found[0].repair}"


def test_a_rule_that_is_not_asked_would_find_nothing(tmp_path):
    for each in (_analysis(case, tmp_path) for _, case in CASES if "files" not in case):
        skipped = [rule for rule in rules().values() if rule.needs and rule.needs.isdisjoint(each.features)]
        assert [rule.id for rule in skipped if list(rule.look(each))] == []


def test_every_rule_has_a_firing_case_and_a_near_miss():
    for fires in (True, False):
        assert set(rules()) - {rule for rule, case in CASES if ("fires" in case) == fires} == set()
