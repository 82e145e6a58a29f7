"""Effects read from SQL, programs and shell commands."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kit.effects import calls, code, sql
from kit.model import Call, Code, Sql

UPSERT = "INSERT INTO t (k) VALUES ($1) ON CONFLICT (k) DO"


def summary(found):
    flags = [flag for flag in ("many", "may_be_empty", "claims") if getattr(found, flag)]
    return " ".join([*filter(None, (found.kind or found.effect, found.repeat)), *flags])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("-- delete\nSELECT replace(a, 'x', 'insert') FROM t", "read many may_be_empty"),
        ("SELECT * FROM t WHERE a = '{{ $json.a }}' LIMIT 1", "read may_be_empty"),
        ("SELECT TOP 1 * FROM t", "read may_be_empty"),
        ("SELECT b.x FROM (VALUES (1)) v(n) LEFT JOIN LATERAL (SELECT x FROM t LIMIT 1) b ON true", "read"),
        ("WITH p AS (SELECT 1 AS n), q AS (SELECT n FROM p) SELECT * FROM q LEFT JOIN t ON t.n = q.n", "read many"),
        ("WITH one AS (SELECT x FROM t LIMIT 1) SELECT x FROM one", "read may_be_empty"),
        ("SELECT x FROM t UNION ALL SELECT NULL WHERE NOT EXISTS (SELECT 1 FROM t)", "read many"),
        ("SELECT count(*) FROM t WHERE a = 1", "read"),
        ("SELECT count(*) FROM t GROUP BY a", "read many may_be_empty"),
        ("SELECT t.id FROM (SELECT 1) one LEFT JOIN t ON t.a = 1", "read many"),
        ("SELECT t.id FROM (SELECT 1) one JOIN t ON t.a = 1", "read many may_be_empty"),
        ("SELECT count(*) OVER () FROM t", "read many may_be_empty"),
        ("WITH gone AS (DELETE FROM t RETURNING a) SELECT * FROM gone", "delete safe many may_be_empty claims"),
        ("SELECT 2; TRUNCATE t", "delete safe"),
        ("BEGIN; INSERT INTO t VALUES ('merge'); COMMIT", "create duplicates"),
        ("INSERT INTO t {{ $json.columns }} {{ $json.rows }} ,,", "update unknown"),
        ("INSERT IGNORE INTO t (k) VALUES (?)", "create safe"),
        ("INSERT INTO t SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM t)", "create safe"),
        (f"{UPSERT} NOTHING", "create safe"),
        (f"{UPSERT} NOTHING RETURNING k", "create safe may_be_empty claims"),
        ("UPDATE t SET a = jsonb_set(coalesce(a, '{}'), '{b}', '1')", "update safe"),
        ("UPDATE t SET a = jsonb_set(a, '{b}', to_jsonb((a->>'b')::int + 1))", "update duplicates"),
        (f"{UPSERT} UPDATE SET a = EXCLUDED.a, b = coalesce(t.b, 1)", "update safe"),
        (f"{UPSERT} UPDATE SET n = t.n + 1", "update duplicates"),
        (f"{UPSERT} UPDATE SET seen = now()", "update duplicates"),
        ("INSERT INTO t (k) VALUES (gen_random_uuid()) ON CONFLICT (k) DO NOTHING", "create duplicates"),
        ("INSERT INTO t (a) VALUES (?) ON DUPLICATE KEY UPDATE a = VALUES(a)", "update safe"),
        ("INSERT INTO t AS old (k) VALUES (1) ON CONFLICT (k) DO UPDATE SET n = old.n + 1", "update duplicates"),
        ("INSERT INTO t (a) VALUES (1) AS new ON DUPLICATE KEY UPDATE a = new.a + 1", "update safe"),
        ("INSERT INTO t DEFAULT VALUES ON CONFLICT DO NOTHING", "create safe"),
        ("REPLACE INTO t VALUES (1)", "update safe"),
        ("MERGE INTO t USING s ON t.k = s.k WHEN MATCHED THEN UPDATE SET a = s.a", "update safe"),
        ("MERGE INTO t USING s ON t.k = s.k WHEN MATCHED THEN UPDATE SET a = t.a + s.a", "update duplicates"),
        ("UPDATE t SET done = true, at = now() WHERE k = 1", "update safe"),
        ("UPDATE t SET n = n - 1 WHERE k = 1", "update duplicates"),
        ("UPDATE t SET s = 'mine' WHERE k = 1 AND s = 'new' RETURNING *", "update safe may_be_empty claims"),
        ("CALL settle()", "unknown"),
        ("SELECT settle(7)", "unknown"),
        ("EXPLAIN ANALYZE DELETE FROM t", "unknown"),
        ("{{ $json.query }}", "unknown"),
        ("SELECT " + "(" * 5000, "unknown"),
        ("", "unknown"),
    ],
    ids=lambda value: value[:60],
)
def test_sql(query, expected):
    assert summary(sql.judge(Sql("sql", query))) == expected


def test_making_sure_of_a_table_does_not_hide_the_work_after_it():
    claim = "UPDATE jobs SET state = 1 WHERE id IN (SELECT id FROM jobs WHERE state = 0 LIMIT 9) RETURNING *"
    script = sql.judge(Sql("postgres", f"CREATE TABLE IF NOT EXISTS jobs (id int, state int); {claim}"))
    assert script == sql.judge(Sql("postgres", claim))


def test_the_target_is_the_table_written():
    assert sql.judge(Sql("postgres", "INSERT INTO shop.orders (a) SELECT a FROM carts")).target == "orders"


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("javascript", "// fetch(url, {method: 'POST'})\nreturn require('crypto').randomUUID()", "none"),
        ("javascript", "await fetch('https://example.com/a')", "read"),
        ("javascript", "await fetch(url, options)", "unknown"),
        ("javascript", "await fetch(url, { body, method })", "unknown"),
        ("javascript", "await this.helpers.httpRequest(options)", "unknown"),
        (
            "javascript",
            "this.helpers.httpRequest({method: 'POST', url: 'https://api.stripe.com/v1/charges'})",
            "bill duplicates",
        ),
        ("javascript", "axios.delete(`https://example.com/rows/${inputData.id}`)", "delete safe"),
        ("javascript", "const { post } = require('axios'); post(inputData.url)", "create duplicates"),
        ("javascript", "require('node:child_process').exec(line)", "unknown"),
        ("javascript", "require('fs').appendFileSync('a.txt', 'a')", "update duplicates"),
        ("python", "import json, urllib.parse\nreturn json.loads(input_data)", "none"),
        ("python", "from pinecone import Pinecone", "unknown"),
        ("python", "import numpy as np, re\nfrom collections import Counter", "none"),
        ("javascript", "const acme = require('@acme/client')", "unknown"),
        ("python", "import os, subprocess", "unknown"),
        ("python", "import requests\nrequests.post(input_data['url'], json={})", "create duplicates"),
        ("python", "open('a.txt', 'w').write('a')", "update safe"),
        ("shell", "ls -p /data | grep -v / 2>/dev/null || true", "read"),
        ("shell", "echo hi >> notes.txt", "update duplicates"),
        ("shell", "cd /data && rm -f old.csv", "delete safe"),
        ("shell", "curl -sd a=1 https://hooks.slack.com/services/x", "notify duplicates"),
        ("shell", "echo $(./deploy)", "unknown"),
        ("shell", "ls\n./deploy", "unknown"),
        ("shell", "{}", "unknown"),
    ],
)
def test_programs(language, text, expected):
    assert summary(code.judge(Code(language, text))) == expected


PIECES = "INSERT INTO|t|(|)|VALUES|1|ON CONFLICT|DO UPDATE|SET|a|=|,|SELECT|FROM|MERGE|USING|UPDATE|DELETE|CREATE|TABLE"
PIECES += "|;|'|{{|}}|/|:|>|&|\n|curl|-X|fetch(|import|mutation|{|search|get|to|and|DROP|GRANT|RETURNING|DEFAULT|WITH"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12).map(" ".join))
def test_any_text_gets_a_consistent_effect(text):
    found = [sql.judge(Sql("sql", text)), *(code.judge(Code(name, text)) for name in ("shell", "javascript"))]
    found += [
        calls.judge(Call(method=verb, host="", path=text.replace(" ", ""), body=text)) for verb in ("GET", "POST")
    ]
    for each in found:
        assert each.reason
        assert all((each.kind, each.repeat, each.undo)) == (each.effect == "write")
