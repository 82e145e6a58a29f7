import random
import re

import pytest
from builders import workflows
from msgspec.structs import replace

from kit.answers import AnswersFile, identity, open_answers, saving
from kit.answers.rewrite import rewritten
from kit.answers.typing_in import typed_in
from kit.base.documents import from_yaml
from kit.errors import InputError

(ORDERS,) = workflows("order_flow.json")
STORED = """\
# Reviewed every quarter.
version: 1
defaults:
  owner: platform team  # until each has its own
  team_can_test: no
workflows:
  Order fulfilment:
    team_can_test: Yes
    steps:
      Record order: {repeat: safe}  # order_id is unique
  Another:
    live: true
"""


def save(file, workflow, changes):
    return saving.save(file, lambda answers_file: answers_file.changed(workflow, changes))


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "review.yaml").write_text(STORED)
    return path


def test_a_workflows_own_answers_go_over_the_defaults(file):
    answers = open_answers(file).answers(ORDERS)
    assert (answers.owner, answers.team_can_test, answers.live) == ("platform team", True, None)
    assert answers.steps["Record order"].repeat == "safe"


def test_answers_copied_from_a_web_page_read_the_same(file):
    clean = open_answers(file).answers(ORDERS)
    file.write_text("\ufeff" + STORED.replace(" ", "\N{NO-BREAK SPACE}"), newline="\r\n")
    assert open_answers(file).answers(ORDERS) == clean


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_saving_changes_no_other_line(file, newline):
    file.write_text(STORED, newline=newline)
    save(file, ORDERS, {("live",): True})
    known = f"    known_as: {{id: exOrderFlow00001, steps: {{Record order: {ORDERS['Record order'].id}}}}}\n"
    expected = STORED.replace("  Another:", f"{known}    live: true\n  Another:")
    assert file.read_bytes().decode() == expected.replace("\n", newline)


@pytest.mark.parametrize(
    ("text", "new"),
    [
        ("a: &x  # 1\n  b: 1  # 2\nc: *x  # 3\n", {"a": {"b": 2}, "c": {"b": 1}}),
        ("a: &x {b: 1}  # 1\nc:  # 2\n  <<: *x  # 3\n  d: 2\n", {"c": {"b": 1, "d": 2}}),
        ("a: &x {b: 1}  # 1\nc:  # 2\n  <<: *x  # 3\n  d: 2\n", {"a": {"b": 1}, "c": {"b": 5, "d": 2}}),
        ("a: {b: 1,  # 1\n  c: '#'}  # 2\n# 3\n", {"a": {"b": 2}}),
        ("a: >  # 1\n  # text\n  more\n\n# 2\nb:  # 3", {"a": "short", "b": {"c": [1]}}),
        ("a:\n- b: 1  # 1\n  # 2\n  c: 2\n- d - e  # 3\n", {"a": ["d - e", {"f": 1}]}),
        ("---\n# 1\n434:  # 2\n    b: 1\n...\n# 3\n", {434: {"b": 1, "c\N{NO-BREAK SPACE}d": "x\ny"}}),
        ("# 1\n{a: 1}  # 2\n# 3\n", {"a": 1, "b": 2}),
    ],
)
def test_any_layout_keeps_its_comments(text, new):
    changed = rewritten(text, from_yaml(text), new)
    assert from_yaml(changed) == new and re.findall(r"# \d", changed) == ["# 1", "# 2", "# 3"]


@pytest.mark.parametrize(
    ("key", "text", "value"),
    [
        ("usage.runs_per_month", "5,000", 5000),
        ("usage.runs_per_month", "1.200.000", 1_200_000),
        ("usage.runs_per_month", "12\N{NARROW NO-BREAK SPACE}500", 12_500),
        ("usage.failure_rate", "0,5 %", 0.005),
        ("prices.per_call.Enrich", "$0.05", 0.05),
        ("latency_target_seconds", "2 min", 120),
        ("owner", " 007 ", "007"),
        ("owner", "Unknown", None),
    ],
)
def test_an_answer_is_read_as_it_was_meant(key, text, value):
    assert typed_in(tuple(key.split(".")), text) == value


@pytest.mark.parametrize("text", ["€5", "1,2,3", "many", "nan", "5 apples", "5%"])
def test_a_doubtful_number_is_refused(text):
    with pytest.raises(InputError):
        typed_in(("prices", "hourly_rate"), text)


def test_saving_starts_a_file_and_keeps_one_that_has_only_comments(tmp_path):
    (file := tmp_path / "review.yaml").write_text("# To be filled in.\n")
    assert save(file, ORDERS, {("owner",): "no: one"}).answers(ORDERS).owner == "no: one"
    assert file.read_text().startswith("# To be filled in.\nversion: 1\n")


def test_saving_one_entry_leaves_another_that_shares_its_values(file):
    file.write_text("workflows:\n  Another: &same {live: true}\n  Order fulfilment: *same\n")
    answers_file = save(file, ORDERS, {("live",): False})
    assert answers_file.workflows["Another"] == {"live": True} and answers_file.answers(ORDERS).live is False


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  owner:", "  ownr:", "Did you mean 'owner'"),
        ("workflows:", "workflow:", "Did you mean 'workflows'"),
        ("repeat: safe", "repeat: save", "Did you mean 'safe'"),
        ("Record order:", "Record ordr:", "Did you mean 'Record order'"),
        ("team_can_test: Yes", "latency_target_seconds: 1,500", "ambiguous"),
        ("version: 1", "version: 2", "Upgrade"),
        ("team_can_test: Yes", "usage: {runs_per_month: -5}", "runs_per_month: must be at least 0"),
        ("team_can_test: Yes", "exceptions: [{rule: a, reason: b, owner: c, expires: 01/02/2027}]", "year-month-day"),
        ("  Another:", "  exOrderFlow00001:", "same workflow"),
        ("  Another:", "  Order fulfilment:", "duplicate key"),
    ],
)
def test_a_slip_names_its_cause(file, old, new, message):
    file.write_text(STORED.replace(old, new))
    with pytest.raises(InputError, match=message):
        open_answers(file).answers(ORDERS)


def test_a_misspelt_workflow_and_a_clash_are_reported(file):
    with pytest.raises(InputError, match="fits both"):
        open_answers(file).among([ORDERS, *workflows("order_flow.json")]).answers(ORDERS)
    file.write_text(STORED.replace("fulfilment", "fulfillment"))
    assert "Did you mean 'Order fulfilment'" in open_answers(file).among([ORDERS]).slips()[0]


def test_any_change_to_any_document_is_written_exactly_and_keeps_its_comments():
    chance = random.Random(1)
    texts = [
        "a",
        "no",
        "x: y",
        "# n",
        "- q",
        "é",
        " ",
        "",
        "1",
        "null",
        "[x]",
        "*a",
        "a\N{NO-BREAK SPACE}b",
        "?",
        "\u2028",
    ]

    texts.append("long " * 40)

    def value(depth):
        if depth > 2 or (kind := chance.random()) < 0.4:
            return chance.choice([*texts, 2.5, True])
        if kind < 0.85:
            return {chance.choice(texts): value(depth + 1) for _ in range(3)}
        return [{"rule": chance.choice("ab"), "x": chance.choice(texts)} for _ in range(chance.randint(1, 3))]

    def changed(old, depth):
        if not isinstance(old, dict):
            return value(depth) if chance.random() < 0.3 else old
        kept = {key: changed(each, depth + 1) for key, each in old.items() if chance.random() > 0.2}
        return kept if kept and chance.random() < 0.7 else kept | {"new": value(depth + 1)}

    for _ in range(60):
        lines = rewritten("", {}, old := {key: value(0) for key in "abc"}).split("\n")[:-1]
        forms = ["{1}", "# C{0}\n{1}", "{1}  # C{0}"]
        text = "\n".join(chance.choice(forms).format(*numbered) for numbered in enumerate(lines))
        written = rewritten(text, old, new := changed(old, 0))
        assert from_yaml(written) == new and re.findall(r"# C\d+", written) == re.findall(r"# C\d+", text)


def estate_of(names):
    return [replace(ORDERS, id="", name=name, file=f"{n}.json") for n, name in enumerate(names)]


def test_many_edits_match_the_workflows_to_their_entries_once(monkeypatch):
    peers, match, matched = estate_of(f"Flow {n}" for n in range(30)), identity.match, []
    monkeypatch.setattr(identity, "match", lambda *given: matched.append(given) or match(*given))
    answers_file = AnswersFile(workflows={"Long gone": {"live": True}}).among(peers)
    for workflow in peers:
        answers_file = answers_file.changed(workflow, {("owner",): workflow.name})
    assert [answers_file.answers(each).owner for each in peers] == [each.name for each in peers] and len(matched) == 1


@pytest.mark.parametrize("seed", range(40))
def test_after_an_edit_each_workflow_has_the_entry_that_a_fresh_reading_gives_it(seed):
    chance = random.Random(seed)
    peers = estate_of(chance.choice(["A", "B", "C", "1.json", ""]) for _ in range(chance.randint(2, 4)))
    (renamed,) = estate_of(["Old name"])
    answers_file = AnswersFile().changed(renamed, {("live",): chance.choice([True, None])}).among(peers)
    for _ in range(8):
        answers_file = answers_file.changed(chance.choice(peers), {("live",): chance.choice([True, False, None])})
        fresh = answers_file.among(peers)
        for each in peers:
            assert (answers_file.entry(each), answers_file.read(each)) == (fresh.entry(each), fresh.read(each))
