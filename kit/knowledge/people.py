"""Whether a field that asks for a person names one."""

import re

from kit.errors import InputError
from kit.knowledge import table

BLANK_TO_FILL = re.compile(r"[{<\[(].*[}>\])]|\$\{.*\}|\$\w+|__.*__|%.*%", re.S)


def names_somebody(text: str | None) -> bool:
    """
    >>> [names_somebody(text) for text in ("Ann", "the ops lead", "李", "N/A", "<name>", "TBD (ask Ann)", "-")]
    [True, True, True, False, False, False, False]
    """
    text = (text or "").strip()
    return not BLANK_TO_FILL.fullmatch(text) and any(_is_name(part.strip()) for part in re.split("[,;]", text))


def somebody(text: str) -> str:
    """A name that is typed for a decision. Raises InputError if it is none."""
    if not names_somebody(text):
        raise InputError(f"{text!r} names nobody. Give a person or a role.")
    return text.strip()


def _is_name(text: str) -> bool:
    if BLANK_TO_FILL.fullmatch(text) or not any(sign.isalpha() for sign in text):
        return False
    nobody = table("nobody.yaml", dict[str, tuple[str, ...]])
    words = " ".join(re.findall(r"[^\W_]+", text.casefold()))
    return words not in nobody["whole"] and not any(f"{words} ".startswith(f"{start} ") for start in nobody["starts"])
