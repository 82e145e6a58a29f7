"""The mistakes that show in one node's settings. data/mistakes.yaml words each kind."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from kit.formats.base import dig, number, objects
from kit.formats.cron import cron_rate
from kit.formats.flaws import values
from kit.formats.flaws.search import rare
from kit.formats.flaws.values import flaw, flaw_in
from kit.formats.n8n import catalogue, triggers
from kit.formats.n8n.catalogue import Entry, node_types
from kit.formats.n8n.expressions import Computed, parse
from kit.formats.n8n.mistakes import ignored, unset
from kit.formats.n8n.mistakes.code import in_function, in_javascript, in_python
from kit.formats.n8n.mistakes.queries import in_query
from kit.formats.n8n.mistakes.requests import in_request
from kit.formats.n8n.mistakes.written import hidden_marks, in_texts, may_be_wrong, wrong_forms
from kit.formats.n8n.node import Node, Settings
from kit.formats.shape import Shape
from kit.formats.templates import texts
from kit.model import Action, Call, Code, Flaw, Mistake, Sql, Trigger
from kit.model.expr import is_padded
from kit.model.step import Routing, is_read

NEVER_TIMED = ("webhook", "manual", "form", "chat", "call", "error")  # kinds of trigger
SINGLE_HOURS = rare(r"\d+(?:,\d+)*|\*/(?!1$)\d+")
LONGEST_INTERVALS = {"seconds": 59, "minutes": 59, "days": 31}  # that the Schedule Trigger takes, from version 1.3
NUMERIC_CRON = rare(r"[\d*,/\s-]+")


def _misfire(expression: str) -> Mistake | None:
    fields = expression.split()
    if len(fields) == 6 and fields[0] in ("*", "*/1"):
        return "each_second"
    if len(fields) not in (5, 6):
        return None if expression.startswith("@") else "never"
    if fields[-5] == "*" and SINGLE_HOURS.fullmatch(fields[-4]):
        return "each_minute"
    if fields[-3] == "31" and fields[-2] == "*":
        return "long_months"
    return "never" if NUMERIC_CRON.fullmatch(expression) and cron_rate(expression) is None else None


def _in_schedule(node: Node, shown: Settings) -> Iterator[Flaw]:
    if node.kind == "cron" and not dig(shown, "triggerTimes", "item"):
        yield flaw_in("no_times", "", "triggerTimes")
    for rule in objects(dig(shown, "rule", "interval")) if node.kind == "scheduleTrigger" else ():
        unit = str(rule.get("field", "days"))
        interval = number(given := rule.get(f"{unit}Interval")) or 0
        if given == 0 and unit in ("hours", "days", "weeks", "months"):
            yield flaw_in("never", "its interval of 0", "rule")
        elif unit == "hours" and interval >= 24:
            yield flaw_in("fires_once", "", "rule")
        elif node.version >= 1.3 and interval > LONGEST_INTERVALS.get(unit, interval):
            yield flaw_in("long_interval", unit, "rule")
    for setting, expression in triggers.crons(node):
        if found := _misfire(expression):
            yield flaw_in(found, "its cron expression", setting)


def _in_action(node: Node, action: Action, shown: Settings) -> Iterable[Flaw]:
    if type(action) is Call:
        return in_request(node, action, shown) if node.kind == "httpRequest" else ()
    if type(action) is Trigger:
        return () if action.kind in NEVER_TIMED else _in_schedule(node, shown)
    if type(action) is Sql:
        return in_query(node, action, shown) if node.kind in ("postgres", "mySql") and node.version >= 2 else ()
    if type(action) is not Code:
        return ()
    if action.language == "shell" and "export:credentials" in action.text and "--decrypted" in action.text:
        return [flaw("decrypted", ("command",), shown)]
    if action.language == "python":
        return in_python(node, action)
    if node.kind == "function":
        return in_function(action)
    return in_javascript(node, action) if "jsCode" in shown else ()


def _stops_at_first_member(routing: Routing) -> bool:
    """Whether several routes each look for a member of the same list, though only one route is taken."""
    tests = (route.when for route in routing.routes if route.when and route.when.op == "contains")
    lists = [test.args[0].args[0] for test in tests if (test.args[0].op, test.args[0].value) == ("typed", "array")]
    lists = [each for each in lists if each.op == "ref"]  # the keys of an object mostly tell its one kind
    return routing.exclusive and len(set(lists)) < len(lists)


def _in_routes(shape: Shape, shown: Settings) -> Iterator[Flaw]:
    if len(shape.routing.routes) > 2 and _stops_at_first_member(shape.routing):
        yield flaw_in("first_match", "", "rules")
    for found in values.in_conditions(shape.routing.routes):
        sides = (path for path, text in texts(shown) if found.variant == "padded" and is_padded(parse(text)))
        yield replace(found, setting=".".join(map(str, next(sides, ()))))


@cache
def _own_checks() -> dict[str, Callable[[Node], Iterable[Flaw]]]:
    """The check that a kind of node has to itself."""
    return {
        **dict.fromkeys(node_types().also_required, unset.left_empty),
        **dict.fromkeys(("outputParserStructured", "informationExtractor"), ignored.in_schema),
        "code": ignored.unknown_language,
        "toolWorkflow": unset.in_workflow_tool,
        "switch": ignored.in_old_switch,
        "respondToWebhook": ignored.in_reply,
    }


def _against_catalogue(node: Node, known: Entry) -> list[Flaw]:
    """Of a version that is not listed, nothing is known."""
    given = node.given
    found: list[Flaw] = []
    if known.required and (required := known.required.get(catalogue.action(node))):
        found += unset.unfilled(node, required)
    elif known.settings and ("operation" in given or "resource" in given or "mode" in given):
        found += ignored.unknown_choice(node, known)  # one with required settings is a real one
    if node.kind in node_types().choices:
        found += ignored.unoffered(node, known)
    if check := _own_checks().get(node.kind):
        found += check(node)
    if not found and not known.names.issuperset(given):  # else they are part of the same mistake
        found += ignored.unknown_settings(node, known)
    if groups := known.groups:
        for name, group in given.items():
            if name in groups and group and type(group) is dict and not groups[name].issuperset(group):
                found += ignored.unknown_options(node, name, known)
    return found


def _reaches_out(node: Node, shape: Shape) -> bool:
    return (
        shape.role == "action" and node.kind not in node_types().models.prompted and not isinstance(shape.action, Code)
    )


def in_node(node: Node, shape: Shape, computed: Computed | None, known: Entry | None, has_year: bool) -> list[Flaw]:
    shown = catalogue.shown(node) if computed is None else computed.settings
    types = node_types()
    is_listed = known and (node.version in known.versions or known.versions == [1])  # a lone version serves for any
    found = _against_catalogue(node, known) if known and is_listed else []
    if shape.role in ("action", "approval"):
        if not shown.keys().isdisjoint(types.mail_addresses):
            found += unset.in_addresses(shown)
        if type(operation := node.settings.get("operation")) is str:
            found += unset.in_operation(node, operation)
    elif shape.routing.routes:
        found += _in_routes(shape, shown)
        found += ignored.unknown_tests(node)
    if shape.action is not None:
        found += _in_action(node, shape.action, shown)
    if node.kind == "set":
        found += ignored.set_twice(node)
    elif computed is not None and node.kind in ("splitOut", "aggregate"):
        found += ignored.values_for_names(node)
    if node.kind in types.wrong_forms:
        found += wrong_forms(node, shown)
    if has_year and values.ANY_YEAR.search(node.text):
        found += values.fixed_dates(shown)
    if not node.text.isascii() and (node.kind == "set" or _reaches_out(node, shape)):
        found += hidden_marks(node, shown)
    if shown and may_be_wrong(node, shape, shown, computed):
        found += [each for each in in_texts(node, shape, shown) if is_read(each.setting, found)]
    return found
