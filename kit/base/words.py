"""Plain-English pieces that sentences in every stage share."""

import re
from collections.abc import Iterable
from functools import cache

UNIT_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
MONTH_SECONDS = 30 * UNIT_SECONDS["day"]
STARTED_BY = {  # by kind of trigger
    "webhook": "a webhook call",
    "event": "an event from an app",
    "poll": "polling",
    "schedule": "a schedule",
    "form": "a form",
    "chat": "a chat message",
    "manual": "a person",
    "call": "another workflow",
    "error": "another workflow's failure",
    "unknown": "a trigger of unknown kind",
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@cache
def split(identifier: str) -> tuple[str, ...]:
    """The lower-case words of an identifier.

    >>> split("sendSMS_toOwner2")
    ('send', 'sms', 'to', 'owner')
    """
    return tuple(word.lower() for word in _WORD.findall(identifier))


def count(number: int, noun: str, plural: str = "") -> str:
    """
    >>> count(1, "write"), count(1200, "write")
    ('1 write', '1,200 writes')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def series(parts: Iterable[str], joiner: str = "and", most: int = 6) -> str:
    """
    >>> series("abc"), series("abcde", most=2)
    ('a, b and c', 'a, b and 3 more')
    """
    items = list(parts)
    if len(items) > most + 1:
        items[most:] = [f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(name: str) -> str:
    """A user's name for a step or workflow, set apart inside a sentence."""
    return f"“{name}”"


def names(steps: Iterable[str], joiner: str = "and", most: int = 4) -> str:
    return series(map(quoted, steps), joiner, most)


def capitalized(text: str) -> str:
    """
    >>> capitalized("orders a run"), capitalized("n8n Cloud")
    ('Orders a run', 'n8n Cloud')
    """
    return text if text[1:2].isdigit() else text[:1].upper() + text[1:]


def sentence(text: str) -> str:
    """
    >>> sentence("refund the charge")
    'Refund the charge.'
    """
    return capitalized(text) + ("" if text.endswith((".", "?", "!")) or not text else ".")


def duration(seconds: float) -> str:
    """
    >>> duration(172800), duration(90), duration(0.25)
    ('2 days', '1.5 minutes', '0.25 seconds')
    """
    unit = next((unit for unit in ("day", "hour", "minute") if seconds >= UNIT_SECONDS[unit]), "second")
    amount = f"{seconds / UNIT_SECONDS[unit]:.3g}" if seconds < 8e7 else f"{seconds / UNIT_SECONDS[unit]:,.0f}"
    return f"{amount} {unit}{'' if amount == '1' else 's'}"
