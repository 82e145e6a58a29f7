"""What a node is given that its version does not have. n8n drops such a setting, and fails on such a choice."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from kit.base.words import quoted
from kit.formats.base import dig, mapping, objects
from kit.formats.flaws.search import rare
from kit.formats.flaws.values import flaw, flaw_in
from kit.formats.n8n.catalogue import Entry, node_types
from kit.formats.n8n.expressions import parse
from kit.formats.n8n.node import Node, Settings, is_filled
from kit.formats.n8n.routing import is_strict
from kit.formats.templates import texts
from kit.knowledge.mistakes import setting_label
from kit.knowledge.vocabulary import suggests
from kit.model import Flaw
from kit.model.expr import Ref, ref, refs

USUAL_DEFAULTS = ("GET", "200")
OLD_SWITCH_OUTPUTS = 4
NEW_TEST = re.compile(r'"(?:combinator|operator":\{(?:"name":"[^"]*+",)?"operation)":"(\w[^"]*+)')
OLD_TEST = rare(r'"(?:combineOperation|operation)":"(\w[^"]*+)')
SCHEMA_WORDS = frozenset(("type", "properties", "items", "enum", "anyOf", "oneOf", "allOf", "$ref", "$schema"))


def _fields_read(settings: Any) -> set[tuple[str, ...]]:
    return {read.path for _, text in texts(settings) for read in refs(parse(text)) if read.path}


def _narrows(settings: Any) -> bool:
    """Whether some settings say which rows are meant, or when to run."""
    return any(suggests("narrowing", *map(str, path)) for path, _ in texts(settings))


def _is_only_filter(node: Node, unread: Settings, read: Settings) -> bool:
    """Whether a step's filter or schedule stands only where it is not read.

    A request's query may be anything, and a Cron node with no times has a finding of its own.
    """
    return node.kind not in ("httpRequest", "cron") and _narrows(unread) and not _narrows(read)


def _only_repeats_item(inputs: Any) -> bool:
    """Whether a call's inputs are the item's own fields, which a version that has no inputs passes anyway."""
    return all(parse(value) == ref(name) for name, value in mapping(dig(inputs, "value")).items())


def _is_lost(node: Node, name: str, known: Entry) -> bool:
    """Whether an unread setting holds run data that no other has, or stands for one that is left on its default."""
    if meant := node_types().misnamed.get(node.kind, {}).get(name):
        return dig(node.given, *meant.split(".")) is None and str(node.given[name]).upper() not in USUAL_DEFAULTS
    if suggests("presentation", name) or (name == "workflowInputs" and _only_repeats_item(node.given[name])):
        return False
    unread, read = {name: node.given[name]}, {own: node.given[own] for own in known.names & node.given.keys()}
    return bool(_fields_read(unread) - _fields_read(read)) or _is_only_filter(node, unread, read)


def unknown_settings(node: Node, known: Entry) -> Iterator[Flaw]:
    for name in sorted(node.given.keys() - known.names - node_types().harmless_extras):
        if is_filled(node.given[name]):
            yield flaw("lost_setting" if _is_lost(node, name, known) else "unknown_setting", (name,), node.given)


def unknown_options(node: Node, group: str, known: Entry) -> Iterator[Flaw]:
    """The same within a group of settings, such as Options."""
    for name in sorted(node.given[group].keys() - known.groups[group]):
        if not is_filled(value := node.given[group][name]):
            continue
        if name in node_types().node_settings and value is not False:
            yield flaw("misplaced", (group, name), node.given)
        else:
            others = {own: each for own, each in node.given.items() if own != group}
            belongs_outside = name in known.names - node.given.keys() and isinstance(value, dict)
            is_lost = belongs_outside or _is_only_filter(node, {name: value}, others)
            yield flaw("lost_setting" if is_lost else "unknown_setting", (group, name), node.given)


def unknown_choice(node: Node, known: Entry) -> Iterator[Flaw]:
    """The first one only, since which operations there are depends on the resource."""
    for name in (
        ("resource", "operation", "mode") if node.kind in node_types().strict_modes else ("resource", "operation")
    ):
        chosen = node.given.get(name)
        if chosen == "__CUSTOM_API_CALL__" and "requestOptions" in node.given:
            return  # a node that is only a description of requests then asks for its base address
        if isinstance(chosen, str) and not chosen.startswith("="):
            lists = known.settings.get(name, ())
            if any(each.applies(node.settings) for each in lists if not each.values or chosen in each.values):
                continue
            if any(each.applies(node.settings) for each in lists):
                yield flaw("no_operation", (name,), node.given)
                return


def unoffered(node: Node, known: Entry) -> Iterator[Flaw]:
    for name, offered in node_types().choices[node.kind].items():
        chosen = node.given.get(name)
        if name in known.names and isinstance(chosen, str) and chosen not in offered and not chosen.startswith("="):
            yield flaw("no_choice", (name,), node.given)


def _has_text_for_value(group: Settings, node: Node) -> bool:
    """Whether a strict test of a number or a flag holds it against fixed text. A test of one value is marked so."""
    for condition in objects(group.get("conditions")) if is_strict(group, node.settings) else ():
        operator, right = mapping(condition.get("operator")), condition.get("rightValue")
        is_text = isinstance(right, str) and not right.startswith("=") and not operator.get("singleValue")
        if is_text and (operator.get("type") == "boolean" or (operator.get("type") == "number" and right)):
            return True
    return False


def unknown_language(node: Node) -> list[Flaw]:
    chosen = str(node.given.get("language", "javaScript"))
    is_known = node.version < 2 or chosen in node_types().code_languages
    return [] if is_known else [flaw("no_operation", ("language",), node.given)]


def unknown_tests(node: Node) -> list[Flaw]:
    """Conditions in another version's format are not read at all, and have their own rule."""
    known = node_types().comparisons
    if node.version >= known.new_since.get(node.kind, 0):
        if '"operator":"' in node.text and '"leftValue"' in node.text:
            return [flaw_in("text_operator", "a condition")]
        if node.kind != "switch" and _has_text_for_value(mapping(node.given.get("conditions")), node):
            return [flaw_in("wrong_type", "a condition")]
        is_known = known.new.issuperset(NEW_TEST.findall(node.text))
    else:
        is_known = '"operator":' in node.text or known.old.issuperset(OLD_TEST.findall(node.text))
    return [] if is_known else [flaw_in("no_comparison", "a condition")]


def in_reply(node: Node) -> Iterator[Flaw]:
    """With no kind of reply chosen, the node answers with the item. One that is switched off is meant to be."""
    body = node.given.get("responseBody")
    if "respondWith" not in node.given and is_filled(body) and parse(body).value != Ref():
        yield flaw("unsent", ("responseBody",), node.given)
    elif '":' in str(dig(node.given, "options", "responseKey")):
        yield flaw("reply_in_key", ("options",), node.given)


def _last_names(setting: Any) -> set[tuple[str, int]]:
    """The fields that a setting reads, each with how deep it lies."""
    return {(read.path[-1].lower(), len(read.path)) for read in refs(parse(setting)) if read.path}


def set_twice(node: Node) -> Iterator[Flaw]:
    """A field of a Set node whose value a later row replaces with one from another field."""
    held: dict[str, Any] = {}
    for row in objects(dig(node.given, "assignments", "assignments")) if "mode" not in node.given else ():
        name, value = str(row.get("name") or ""), row.get("value")
        if name in held and name and _last_names(held[name]) - _last_names(value):
            yield flaw("set_twice", (name,), node.given)
        held[name] = value


def values_for_names(node: Node) -> Iterator[Flaw]:
    """Split Out and Aggregate take the name of a field. An expression that only reads one gives its content."""
    if node.kind == "aggregate":
        name, holders = "fieldToAggregate", objects(dig(node.given, "fieldsToAggregate", "fieldToAggregate"))
    else:
        name, holders = "fieldToSplitOut", [node.given]
    for holder in holders:
        value = parse(holder.get(name))
        if value.op == "ref" and value.value.path and not suggests("holds_a_name", value.value.path[-1]):
            yield flaw_in("value_for_name", quoted(setting_label(name)), name)


def in_schema(node: Node) -> Iterator[Flaw]:
    """A JSON Schema with none of its own words at the top allows anything."""
    if node.given.get("schemaType") != "manual":
        return
    try:
        schema = msgspec.json.decode(str(node.given.get("inputSchema")), type=dict[str, msgspec.Raw])
    except (ValueError, RecursionError):
        return
    if schema and SCHEMA_WORDS.isdisjoint(schema):
        yield flaw("no_schema", ("inputSchema",), node.given)


def in_old_switch(node: Node) -> Iterator[Flaw]:
    if node.version != 1:
        return
    outputs = [("rules", rule.get("output")) for rule in objects(dig(node.given, "rules", "rules"))]
    for name, output in (*outputs, ("fallbackOutput", node.given.get("fallbackOutput"))):
        if isinstance(output, int) and output >= OLD_SWITCH_OUTPUTS:
            yield flaw("no_output", (name,), node.given)
