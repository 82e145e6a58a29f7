"""A query's effect, from its parsed statements."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace
from sqlglot import exp

from kit.effects import tables
from kit.effects.combine import gravest
from kit.effects.tables import words
from kit.knowledge.vocabulary import suggests
from kit.model import Effect, Sql
from kit.syntax.sql import MOST_CHARACTERS, blanked, inserted, statements
from kit.syntax.templates import COMPUTED_NAME

Drift = Literal["increment", "tally", "clock"] | None
FIRST_WRITES = re.compile(r"\s*(insert|update|delete|merge|replace|upsert|create|alter|drop|truncate)\s", re.I)
VOLATILE = (exp.CurrentTimestamp, exp.CurrentTime, exp.CurrentDatetime, exp.Rand, exp.Uuid)
SETTLING = (exp.Coalesce, exp.Greatest, exp.Least, exp.JSONSet)  # applying these again changes nothing


def _effect(ruling: str, statement: exp.Expr | None = None, **changes: object) -> Effect:
    table = statement.this.find(exp.Table) if statement and isinstance(statement.this, exp.Expr) else None
    table = table or (statement.find(exp.Table) if statement else None)
    target = table.name if table and COMPUTED_NAME not in table.name else ""
    return replace(tables.effect(ruling, "SQL"), target=target, **changes)


def _is_volatile(node: exp.Expr) -> bool:
    return isinstance(node, VOLATILE) or (isinstance(node, exp.Anonymous) and node.name.lower() in words().sql.volatile)


def _settles(part: exp.Expr, value: exp.Expr) -> bool:
    """Whether a part is the value, or reaches it only through calls that change nothing when they are made again."""
    while part is not value and (call := part.parent):
        if not isinstance(call, SETTLING) and not (
            isinstance(call, exp.Anonymous) and call.name.lower() == "jsonb_set"
        ):
            return False
        part = call
    return True


def _reads_old_value(column: exp.Column, value: exp.Expr, incoming: set[str]) -> bool:
    """Whether an assigned value builds on what a column held. `incoming` names the new row."""
    call = column.parent
    if column.table.lower() in incoming or (isinstance(call, exp.Anonymous) and call.name.upper() == "VALUES"):
        return False
    if _settles(column, value):
        return False
    return not (isinstance(call, exp.Case | exp.If) and column.arg_key != "this")


def _is_tally(column: exp.Column) -> bool:
    """Whether a column that builds on its old value only counts: by its name, or since it goes up by one."""
    sum_ = column.find_ancestor(exp.Add, exp.EQ)
    by_one = isinstance(sum_, exp.Add) and sum_.expression.name == "1"
    counts = by_one or suggests("tally", column.name) or suggests("usage", column.name)
    tables_named = (table.name for table in column.root().find_all(exp.Table))
    return counts and not suggests("of_value", column.name, *tables_named)


def _drift(assignments: list[exp.Expr], incoming: set[str]) -> Drift:
    """Why running some assignments twice ends in another state, if it does."""
    pairs = [(each.this, each.expression) for each in assignments if isinstance(each, exp.EQ)]
    assigned = {column.name.lower() for left, _ in pairs for column in left.find_all(exp.Column)}
    growing = [
        column
        for _, value in pairs
        for column in value.find_all(exp.Column)
        if column.name.lower() in assigned and _reads_old_value(column, value, incoming)
    ]
    if growing:
        return "tally" if all(map(_is_tally, growing)) else "increment"
    return "clock" if any(_is_volatile(node) for _, value in pairs for node in value.walk()) else None


def _changed(ruling: str, statement: exp.Expr, drift: Drift) -> Effect:
    if drift in ("increment", "tally"):
        found = _effect("increment", statement, stores=ruling.startswith("upsert"))
        return replace(found, traits=found.traits | {"tally"}) if drift == "tally" else found
    found = _effect(ruling, statement)
    if drift:
        reason = f"{found.reason}, with a value that differs each time"
        return replace(found, repeat="duplicates", reason=reason, gist=found.reason, traits=found.traits | {"tally"})
    return found


def _never_conflicts(statement: exp.Insert, conflict: exp.Expr) -> bool:
    """Whether a column that decides the conflict gets a new value on every try."""
    keys = conflict.args.get("conflict_keys") or ()
    deciding = {column.name.lower() for key in keys for column in key.find_all(exp.Column)}
    return any(column in deciding and any(map(_is_volatile, value.walk())) for column, value in inserted(statement))


def _insert(statement: exp.Insert) -> Effect:
    conflict, returns = statement.args.get("conflict"), bool(statement.args.get("returning"))
    alternative = str(statement.args.get("alternative") or "").upper()
    if conflict and _never_conflicts(statement, conflict):
        return _effect("store row", statement)
    if conflict and conflict.expressions:
        named = statement.this.find(exp.Table)
        aliases = {alias.name.lower() for alias in statement.find_all(exp.TableAlias) if alias.parent is not named}
        found = _changed("upsert row", statement, _drift(conflict.expressions, {"excluded", *aliases}))
        guarded = returns and bool(conflict.args.get("where"))
        return replace(found, claims=guarded or (returns and found.repeat != "safe"), may_be_empty=guarded)
    if conflict or statement.args.get("ignore") or alternative == "IGNORE":
        return _effect("store-once row", statement, claims=returns, may_be_empty=returns)
    if statement.args.get("overwrite") or alternative == "REPLACE":
        return _effect("upsert row", statement)
    if any(isinstance(test.parent, exp.Not) for test in statement.find_all(exp.Exists)):
        return _effect("store-once row", statement, may_be_empty=returns)
    return _effect("store row", statement)


def _update(statement: exp.Update) -> Effect:
    """An update whose condition tests a column that it sets can succeed only once, which makes it a claim."""
    where, returns = statement.args.get("where"), bool(statement.args.get("returning"))
    assigned = {each.this.name.lower() for each in statement.expressions if isinstance(each, exp.EQ)}
    guarded = bool(where and assigned & {column.name.lower() for column in where.find_all(exp.Column)})
    source = statement.args.get("from_")
    others = {table.alias_or_name.lower() for table in source.find_all(exp.Table, exp.Subquery)} if source else set()
    drift = _drift(statement.expressions, others)
    found = _changed("update row", statement, None if drift == "clock" else drift)  # a later timestamp is harmless
    if where and where.find(exp.Limit) and guarded:
        found = replace(found, repeat="duplicates", reason="claims the next rows")
    return replace(
        found, claims=guarded and returns, may_be_empty=returns, many=returns and bool(where and where.find(exp.Select))
    )


def _row_write(node: exp.Expr) -> Effect | None:
    match node:
        case exp.Insert() if not node.find_ancestor(exp.Merge):
            return _insert(node)
        case exp.Update() if not node.find_ancestor(exp.Merge):
            return _update(node)
        case exp.Merge():
            assignments = [each for update in node.find_all(exp.Update) for each in update.expressions]
            return _changed("upsert row", node, _drift(assignments, {node.args["using"].alias_or_name.lower()}))
        case exp.Delete():
            returns = bool(node.args.get("returning"))
            ruling = "delete-next row" if node.find(exp.Limit) else "delete row"
            return _effect(ruling, node, claims=returns, may_be_empty=returns, many=returns)
    return None


def _other_write(node: exp.Expr) -> Effect | None:
    match node:
        case exp.TruncateTable():
            return _effect("delete row", node, reason="empties a table")
        case exp.Drop() if not node.find_ancestor(exp.Alter):
            return _effect("delete table", node, reason="drops part of the database")
        case exp.Create():
            thing = node.kind.lower() if node.kind else "table"
            return _effect(f"{'overwrite' if node.args.get('replace') else 'create-once'} {thing}", node, stores=False)
        case exp.Alter():
            return _effect("change table", node)
        case exp.Into() | exp.Copy():
            return _effect("store row", node)
        case exp.Grant() | exp.Revoke():
            return _effect(node.key, node)
        case exp.Anonymous() if node.name.lower() in words().sql.writing:
            return _effect("change")
    return None


def _sums_up(select: exp.Select) -> bool:
    totals = (total for column in select.expressions for total in column.find_all(exp.AggFunc))
    return any(total.find_ancestor(exp.Window, exp.Select) is select for total in totals)


class Rows(NamedTuple):
    """What a query gives, whatever its tables hold."""

    at_least_one: bool = False
    at_most_one: bool = False


def _rows_of_select(select: exp.Select, named: Mapping[str, Rows]) -> Rows:
    if select.args.get("group"):
        return Rows()
    if _sums_up(select):
        return Rows(at_least_one=not select.args.get("having"), at_most_one=True)
    source = select.args.get("from_")
    first = _rows(source.this, named) if source else Rows(at_least_one=True, at_most_one=True)
    joined = [(join, _rows(join.this, named)) for join in select.args.get("joins") or ()]

    def keeps_rows(join: exp.Join, rows: Rows) -> bool:
        return join.side == "LEFT" or (rows.at_least_one and not (join.args.get("on") or join.args.get("using")))

    is_filtered = select.args.get("where") or select.args.get("having")
    return Rows(
        at_least_one=first.at_least_one and not is_filtered and all(keeps_rows(*each) for each in joined),
        at_most_one=first.at_most_one and all(rows.at_most_one for _, rows in joined),
    )


def _rows(query: exp.Expr, named: Mapping[str, Rows]) -> Rows:
    """Of a query, or of what one selects from. `named` has those of the WITH queries before it."""
    if isinstance(query, exp.Subquery | exp.Lateral):
        return _rows(query.this, named)
    if isinstance(query, exp.Table):
        return named.get(query.name, Rows())
    if isinstance(query, exp.Values):
        return Rows(at_least_one=True, at_most_one=len(query.expressions) == 1)
    if not isinstance(query, exp.Query):
        return Rows()
    if query.ctes:
        named = dict(named)
        for cte in query.ctes:
            named[cte.alias] = _rows(cte.this, named)
    if isinstance(query, exp.Union):
        parts = [part for part in query.flatten() if part.arg_key in ("this", "expression")]
        has_fallback = any(isinstance(part, exp.Select) and not part.args.get("from_") for part in parts)
        rows = Rows(at_least_one=has_fallback or any(_rows(part, named).at_least_one for part in parts))
    else:
        rows = _rows_of_select(query, named) if isinstance(query, exp.Select) else Rows()
    limit = query.args.get("limit")
    size = limit and (limit.args.get("expression") or limit.args.get("count"))
    return rows._replace(at_most_one=True) if size and size.name == "1" else rows


def _calls_function(query: exp.Query) -> bool:
    """Whether it has no table, and selects a function that is not built in."""
    own = (column.unalias() for column in query.expressions if not query.args.get("from_"))
    return any(isinstance(column, exp.Anonymous) and not _is_volatile(column) for column in own)


def _read(query: exp.Query) -> Effect:
    if _calls_function(query):
        return _effect("program", reason="calls a database function")
    rows = _rows(query, {})
    return _effect("list row", query, many=not rows.at_most_one, may_be_empty=not rows.at_least_one)


def _statement(statement: exp.Expr) -> Effect:
    if writes := [found for node in statement.walk() if (found := _row_write(node) or _other_write(node))]:
        return gravest(writes)
    if isinstance(statement, exp.Query):
        return _read(statement)
    if isinstance(statement, exp.Show | exp.Describe):
        return _effect("list row")
    command = statement.name.lower() if isinstance(statement, exp.Command) else ""
    if (
        command in words().sql.reading_commands and "ANALY" not in statement.sql().upper()
    ):  # EXPLAIN ANALYZE runs its statement
        return _effect("list row")
    if command in words().sql.procedure_commands or statement.key == "execute":
        return _effect("program", reason="runs a stored procedure")
    if isinstance(statement, exp.Column | exp.Placeholder | exp.Parameter):
        return _effect("unknown", reason="runs SQL that is computed as it runs")
    return _unread(f"{command} ")


def _unread(text: str) -> Effect:
    """A statement that could not be parsed is still a write if its first word says so."""
    if first := FIRST_WRITES.match(text):
        return _effect({"replace": "upsert row", "upsert": "upsert row"}.get(first[1].lower(), "change"))
    return _effect("unknown", reason="runs SQL that could not be read")


def _of_script(effects: list[Effect]) -> Effect:
    """Statements that only make sure of a table do not hide the work after them, whose rows the step hands on."""
    work = [each for each in effects if "sets_up" not in each.traits]
    found = gravest(work if any(each.effect == "write" for each in work) else effects)
    return replace(found, many=True) if effects[-1].many and not found.many else found


@lru_cache(maxsize=1024)
def judge(source: Sql) -> Effect:
    if len(source.text) > MOST_CHARACTERS:
        return _effect("unknown", reason=f"runs SQL of more than {MOST_CHARACTERS:,} characters, which is not read")
    if parsed := statements(source):
        with suppress(RecursionError):
            return _of_script([_statement(statement) for statement in parsed])
    text = blanked(source)
    return gravest([_unread(text), _unread("")]) if ";" in text.rstrip("; \n") else _unread(text)
