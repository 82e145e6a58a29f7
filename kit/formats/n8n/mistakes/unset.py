"""What a node leaves blank, or on a default that nobody means."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kit.formats.base import dig, mapping, objects
from kit.formats.flaws.search import rare
from kit.formats.flaws.values import flaw, flaw_in
from kit.formats.n8n.catalogue import Required, node_types
from kit.formats.n8n.expressions import fixed
from kit.formats.n8n.node import Exported, Node, Settings, is_filled
from kit.knowledge.vocabulary import suggests
from kit.model import Flaw, Step
from kit.syntax import templates

BLANK: tuple[object, ...] = (None, "", [])
MANY_ZEROS = 4  # columns; fewer may well be counters that are reset
MANY_ALTERNATIVES = 5  # columns; so many are the ways to know one record, and no row would meet them all
# By node: the setting with a mail's body, and the one that says whether it is text.
TEXT_MAILS = {"gmail": ("message", "emailType"), "microsoftOutlook": ("bodyContent", "bodyContentType")}
HTML = rare(r"=?\s*(?:<(?:!doctype|html|div|table|p|h[1-3])\b|\{\{ ?\$[^{}|]*\.\w*html\w* ?\}\}\s*$)", re.I)
UPDATES = ("update", "appendOrUpdate", "upsert")


def unfilled(node: Node, required: list[str | Required]) -> list[Flaw]:
    """n8n checks for a blank before the run starts. An empty expression passes that check, and fails later."""
    found = []
    for each in required:
        name = each if isinstance(each, str) else each.name
        value = node.given.get(name)
        if type(value) is dict:
            value = value.get("value")
        if value and value != "=":
            continue
        is_blank = value in BLANK or (value == "=" and name not in node_types().may_compute_blank)
        if is_blank and (isinstance(each, str) or each.applies(node.settings)):
            found.append(flaw("blank", (name,), node.given))
    return found


def left_empty(node: Node) -> Iterator[Flaw]:
    """The settings that a node needs, though n8n does not check them before the run."""
    for need in node_types().also_required[node.kind]:
        if need.since <= node.version < need.before and need.applies(node.settings):
            value = node.given.get(need.name)
            if need.column and isinstance(value, dict):
                value = [row.get(need.column) for rows in value.values() for row in objects(rows)]
            if not is_filled(value) and not (value == "=" and need.name in node_types().may_compute_blank):
                yield flaw(need.mistake, (need.name,), node.given)


def in_workflow_tool(node: Node) -> Iterator[Flaw]:
    """The workflow that it calls takes only the inputs that it declares, which the editor lists here."""
    inputs = mapping(node.given.get("workflowInputs"))
    if any(not row.get("removed") for row in objects(inputs.get("schema"))) and not is_filled(inputs.get("value")):
        yield flaw("no_tool_inputs", ("workflowInputs",), node.given)


def in_addresses(shown: Settings) -> Iterator[Flaw]:
    for name in sorted(node_types().mail_addresses.intersection(shown)):
        text = str(shown[name])
        may_hold_one = "@" in text or templates.OPEN in text or suggests("taken_out", text)
        if shown[name] not in (*BLANK, "=") and not may_hold_one:
            yield flaw("no_address", (name,), shown)


def _zeros(mapped: Settings) -> int:
    return sum(type(value) is int and value == 0 for value in mapped.values())


def _needs_schema(node: Node, by_hand: bool) -> bool:
    """From version 4.4, Google Sheets holds the columns that it was last shown against those of the sheet."""
    checks = {"append": by_hand, "appendOrUpdate": True}.get(str(node.settings.get("operation")), False)
    return checks and node.kind == "googleSheets" and node.version >= 4.4


def _in_columns(node: Node, columns: Settings) -> Iterator[Flaw]:
    if "mappingMode" not in columns or node.kind not in node_types().need_columns:
        return
    mapped, keys = mapping(columns.get("value")), columns.get("matchingColumns")
    by_hand, operation = columns["mappingMode"] == "defineBelow", node.settings.get("operation")
    if by_hand and not mapped:
        yield flaw("no_columns", ("columns",), node.given)
    elif node.kind == "dataTable":  # which finds its rows by a filter
        return
    elif by_hand and operation in UPDATES and _zeros(mapped) >= MANY_ZEROS:
        yield flaw("zeroed", ("columns",), node.given)
    elif operation in UPDATES and not keys:
        yield flaw("no_match_value", ("columns",), node.given)
    elif "schema" not in columns and _needs_schema(node, by_hand):
        yield flaw("no_sheet_schema", ("columns",), node.given)
    elif by_hand and operation in ("update", "appendOrUpdate") and isinstance(keys, list):
        if operation == "update" and all(name in keys for name in mapped):
            yield flaw("no_change", ("columns",), node.given)
        elif any(mapped.get(str(key)) in (*BLANK, 0) for key in keys):
            yield flaw("no_match_value", ("columns",), node.given)


def _means_all_conditions(node: Node, operation: str) -> bool:
    known, tests = node_types(), objects(dig(node.given, "filters", "conditions"))
    columns = len({str(test.get("keyName")) for test in tests})
    if columns < 2 or node.given.get("filterType") in ("none", "string"):
        return False
    if columns >= MANY_ALTERNATIVES and all(test.get("condition", "eq") == "eq" for test in tests):
        return False
    if operation in known.any_filter_reads.get(node.kind, ()):
        return any(fixed(test.get("keyValue")) or test.get("keyName") == "id" for test in tests)
    return operation in known.any_filter.get(node.kind, ())


def _has_unknown_condition(node: Node) -> bool:
    offered = node_types().filter_conditions.get(node.kind)
    used = {fixed(test.get("condition")) for test in objects(dig(node.given, "filters", "conditions"))}
    return offered is not None and any(each and each not in offered and "." not in each for each in used)


def _compares_with_nothing(given: Settings) -> bool:
    """Whether a Notion filter asks for text that equals or contains a value, and names none."""
    tests = objects(dig(given, "filters", "conditions"))
    of_text = (test for test in tests if fixed(test.get("key")).endswith(("|rich_text", "|title")))
    return any(
        test.get("condition") in ("equals", "contains") and test.keys() == {"key", "condition"} for test in of_text
    )


def _sends_html_as_text(node: Node) -> bool:
    """Gmail sends HTML unless it is told otherwise, and Outlook sends text."""
    body, kind = TEXT_MAILS[node.kind]
    if node.version < 2 or not HTML.match(str(node.given.get(body))):
        return False
    return node.given.get(kind) == "text" if node.kind == "gmail" else f'"{kind}"' not in node.text


def in_operation(node: Node, operation: str) -> Iterator[Flaw]:
    """An operation that is left on a default which nobody means."""
    given, known = node.given, node_types()
    if "filters" in given and "matchType" not in given and _means_all_conditions(node, operation):
        yield flaw("any_filter", ("filters",), given)
    if "filters" in given and operation != "get" and _has_unknown_condition(node):
        yield flaw_in("no_comparison", "a filter", "filters")
    if operation == "update" and node.kind in known.update_only_fields and given.get("updateFields") == {}:
        yield flaw("no_change", ("updateFields",), given)
    if "columns" in given and operation in (*UPDATES, "append", "create", "insert"):
        yield from _in_columns(node, mapping(given["columns"]))
    if node.kind == "googleCalendar" and operation == "create" and '"summary"' not in node.text:
        yield flaw_in("untitled", "", "additionalFields")
    if node.kind == "shopify" and operation == "getAll" and node.settings.get("resource") == "order":
        options = mapping(given.get("options"))
        if "createdAtMin" in options and options.keys().isdisjoint(("status", "fulfillmentStatus", "financialStatus")):
            yield flaw("open_only", ("options",), given)
    if node.kind == "notion" and "propertiesUi" in given and operation in ("create", "update"):
        keys = (fixed(row.get("key")) for row in objects(dig(given, "propertiesUi", "propertyValues")))
        if any(key and "|" not in key for key in keys):
            yield flaw("untyped_property", ("propertiesUi",), given)
    if node.kind == "notion" and given.get("filterType") == "manual" and _compares_with_nothing(given):
        yield flaw("no_filter_value", ("filters",), given)
    if node.kind in TEXT_MAILS and _sends_html_as_text(node):
        yield flaw("html_as_text", (TEXT_MAILS[node.kind][0],), given)
    if given.get("fileContent") in ("data", "=data") and not given.get("binaryData"):
        yield flaw("file_name", ("fileContent",), given)


def names_no_credential(raw: Settings, nodes: Iterable[Exported]) -> bool:
    """Whether a workflow that is switched on has no credential, with no sign that they were taken out.

    Whoever cleans an export for sharing also takes out `shared`, the server's record of who owns it.
    """
    untouched = raw.get("active") is True and bool(raw.get("shared"))
    return untouched and not any("credentials" in node for node in nodes)


def without_credentials(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps of such a workflow, with a flaw on each that needs a credential.

    n8n could not have switched on a trigger that lacks its own, so that shows them to be taken out after all.
    """
    if any(step.trigger and step.needs_credential and not step.disabled for step in steps):
        return steps
    lacking = flaw_in("no_credentials", "")
    return tuple(replace(step, flaws=(*step.flaws, lacking)) if step.needs_credential else step for step in steps)
