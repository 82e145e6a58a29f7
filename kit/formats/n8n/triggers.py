"""What starts an n8n workflow, and how often."""

from collections.abc import Iterator
from functools import cache
from typing import Any, Literal

from kit.base.words import MONTH_SECONDS, UNIT_SECONDS
from kit.formats.base import dig, number, objects
from kit.formats.cron import cron_rate
from kit.formats.n8n.catalogue import Entry, node_types
from kit.formats.n8n.expressions import fixed
from kit.formats.n8n.node import Node
from kit.model import Trigger, TriggerKind

PERIODS = {**UNIT_SECONDS, "month": MONTH_SECONDS}
DEFAULT_STEP = {"seconds": 30, "minutes": 5}
REPLIES: dict[str, Literal["at-once", "by-step"]] = {"onReceived": "at-once", "responseNode": "by-step"}
CRON_PLACES = (  # a list of timers, the choice that makes one a cron timer, and the setting with its expression
    ("rule", "interval", "field", "cronExpression", "expression"),
    ("triggerTimes", "item", "mode", "custom", "cronExpression"),
    ("pollTimes", "item", "mode", "custom", "cronExpression"),
)
Rate = tuple[float, float] | None  # firings a month, and the shortest gap in seconds


def _every(amount: float | None, unit: object) -> Rate:
    seconds = (amount or 0) * PERIODS.get(str(unit).lower().removesuffix("s"), 0)
    return (MONTH_SECONDS / seconds, seconds) if seconds > 0 else None


def _schedule_rule(rule: dict[str, Any]) -> Rate:
    field = str(rule.get("field", "days"))
    if field == "cronExpression":
        return cron_rate(fixed(rule.get("expression")))
    rate = _every(number(rule.get(f"{field}Interval"), DEFAULT_STEP.get(field, 1)), field)
    days = rule.get("triggerAtDay")
    if rate and field == "weeks" and isinstance(days, list) and len(days) > 1:
        return rate[0] * len(days), UNIT_SECONDS["day"]
    return rate


def _timer_rule(rule: dict[str, Any]) -> Rate:
    mode = str(rule.get("mode", "everyDay"))
    if mode == "custom":
        return cron_rate(fixed(rule.get("cronExpression", "* * * * * *")))
    if mode == "everyX":
        return _every(number(rule.get("value"), 2), rule.get("unit", "hours"))
    return _every(1, mode.removeprefix("every"))


def _rates(kind: str, settings: dict[str, Any]) -> list[Rate]:
    if kind == "scheduleTrigger":
        return [_schedule_rule(rule) for rule in objects(dig(settings, "rule", "interval")) or [{}]]
    if kind == "interval":
        return [_every(number(settings.get("interval"), 1), settings.get("unit", "seconds"))]
    if kind == "cron":
        return [_timer_rule(rule) for rule in objects(dig(settings, "triggerTimes", "item"))]
    return [_timer_rule(rule) for rule in objects(dig(settings, "pollTimes", "item")) or [{"mode": "everyMinute"}]]


def crons(node: Node) -> Iterator[tuple[str, str]]:
    """Each fixed cron expression of a trigger, after its dotted path."""
    for group, rows, switch, choice, name in CRON_PLACES:
        for index, rule in enumerate(objects(dig(node.given, group, rows))):
            if rule.get(switch) == choice and (text := fixed(rule.get(name)).strip()):
                yield f"{group}.{rows}.{index}.{name}", text


def _rule_hours(rule: dict[str, Any]) -> list[str]:
    """The hours at which one timer fires, as written."""
    kind = rule.get("field") or rule.get("mode") or "days"
    if kind in ("cronExpression", "custom"):
        fields = fixed(rule.get("expression") or rule.get("cronExpression")).split()
        return fields[-4].split(",") if len(fields) in (5, 6) else [""]
    if kind in ("days", "weeks", "months"):
        return [str(rule.get("triggerAtHour", 0))]
    return [str(rule.get("hour", 14))] if kind in ("everyDay", "everyWeek", "everyMonth") else [""]


def _hours(node: Node) -> tuple[int, ...]:
    old = [{"mode": "everyDay", **rule} for rule in objects(dig(node.settings, "triggerTimes", "item"))]
    written = [hour for rule in objects(dig(node.settings, "rule", "interval")) + old for hour in _rule_hours(rule)]
    plain = all(hour.isdecimal() and len(hour) < 3 and int(hour) < 24 for hour in written)
    return tuple(map(int, written)) if plain else ()


@cache
def is_trigger(kind: str) -> bool:
    return kind in node_types().trigger_kind_of or kind.lower().endswith("trigger")


def _events(kind: str, settings: dict[str, Any]) -> tuple[str, ...]:
    if kind == "airtableTrigger":  # it watches a field of the user's choice, which holds one of two times
        return ("record created" if "creat" in str(settings.get("triggerField")).lower() else "record modified",)
    if kind == "hubspotTrigger":
        return tuple(
            str(row.get("name", "contact.creation")) for row in objects(dig(settings, "eventsUi", "eventValues"))
        )
    if kind == "postgresTrigger":
        return (f"row {settings.get('firesOn', 'INSERT')}".lower(),)
    if kind == "emailReadImap":
        return ("messageReceived",)
    listed: Any = next((settings[key] for key in node_types().triggers.event_settings if settings.get(key)), [])
    events = (event for event in (listed if isinstance(listed, list) else [listed]) if isinstance(event, str))
    subject = settings.get("entity") or settings.get("object")
    return tuple(f"{subject} {event}" if isinstance(subject, str) else event for event in events)


def _total_rate(node: Node) -> tuple[float | None, float | None]:
    """Of all its timers together. Not known if any one is computed."""
    rates = _rates(node.kind, node.settings)
    read = [rate for rate in rates if rate]
    if not read or len(read) < len(rates):
        return None, None
    return sum(firings for firings, _ in read), min(gap for _, gap in read)


def _served(how: TriggerKind, node: Node) -> Trigger:
    """A trigger that n8n serves at a URL."""
    settings = node.settings
    lets_steps_chat = how == "chat" and '"responseMode":"responseNodes"' in node.text
    if how == "chat" and not settings.get("public"):
        return Trigger(
            kind="chat", authenticated=True, reply="at-end", editor_only=True, lets_steps_chat=lets_steps_chat
        )
    mode = settings.get("responseMode", "onReceived" if node.kind in ("webhook", "formTrigger") else "lastNode")
    login = fixed(settings.get("authentication", "none"))
    path = fixed(settings.get("path")).strip("/")
    return Trigger(
        kind=how,
        authenticated=login not in ("none", "") or bool(dig(settings, "options", "ipWhitelist")),
        reply=REPLIES.get(fixed(mode), "at-end"),
        first_only=mode == "lastNode" and node.kind == "webhook" and "responseData" not in node.given,
        streams='"responseMode":"streaming"' in node.text,
        lets_steps_chat=lets_steps_chat,
        method=fixed(settings.get("httpMethod", "GET" if node.kind == "webhook" else "POST")),
        path=path,
        address=f"/webhook/{path}" if path and how == "webhook" else "",
        delivers_once=node.kind in node_types().triggers.deliver_once,
    )


def _requeues(node: Node) -> bool:
    known = node_types().triggers
    puts_back = str(dig(node.given, "options", "acknowledge")) in known.requeue_modes
    return puts_back and not any(limit in node.text for limit in known.requeue_limits)


def _gets_receipts(node: Node) -> bool:
    """WhatsApp reports that a message was sent, delivered or read as it does a new one, unless no status is chosen."""
    return node.kind == "whatsAppTrigger" and dig(node.given, "options", "messageStatusUpdates") != []


def trigger(node: Node, known: Entry | None) -> Trigger:
    types = node_types()
    polls = (known and known.polls) or "pollTimes" in node.settings
    how = types.trigger_kind_of.get(node.kind) or ("poll" if polls else "event")
    if how in ("webhook", "form", "chat"):
        return _served(how, node)
    per_month, every_seconds = _total_rate(node) if how in ("schedule", "poll") else (None, None)
    return Trigger(
        kind=how,
        events=_events(node.kind, node.settings),
        per_month=per_month,
        every_seconds=every_seconds,
        hours=_hours(node),
        narrowed=any(dig(node.settings, *place) for place in types.triggers.narrowing_settings),
        receipts_lack="messages" if _gets_receipts(node) else "",
        delivers_once=node.kind in types.triggers.deliver_once,
        requeues=_requeues(node),
    )
