"""Mistakes in a setting's value that look the same in every format."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from kit.base.words import quoted
from kit.formats.flaws.search import rare
from kit.formats.templates import texts
from kit.knowledge.mistakes import kinds, setting_label
from kit.knowledge.vocabulary import suggests
from kit.model import Flaw, Mistake, Route
from kit.model.evaluate import ORDERS
from kit.model.expr import Expr, is_padded, refs, varies

Path = tuple[str | int, ...]

HOLE = "90817263549081726354"  # a computed part stands in as digits, which are JSON both inside and outside quotes
JSON = json.JSONDecoder(parse_int=str)
PLAIN_NAME = rare(r"(?:[^\W\d]|[ .()?-]){1,40}\d{0,2}")  # any other may itself be a value
DAY = r"=?(20[1-9]\d-\d\d-\d\d)(?:[T ]\d\d:[\d:.]{2,12}(?:Z|[+-][\d:]{4,5})?)?"
DATE = rare(DAY)
DATED_FIELD = rare(rf'"(\w{{1,40}})" ?: ?"{DAY}"')
WRITTEN_DAY = rare(r"\d\d?[/.-]\d\d?[/.-](20\d\d)|(20\d\d)[/.-]\d\d[/.-]\d\d")
ANY_YEAR = rare(r"20[1-3]\d(?<![\w/-].{4})(?!\w)")  # quicker with the digits first
TODAY = rare(r"(?:today(?:'s date)?|current (?:date|year))(?: is|:)[ *:\"]{1,6}(20\d\d)(-\d\d-\d\d)?", re.I)
YEAR_SOUGHT = rare(r"""(?:\.(?:indexOf|includes|startsWith)\(|[yY]ear(?:\(\))? ===? )['"]?(20[2-9]\d)['")]""")
TESTS = frozenset(("eq", "ne", "empty", "exists", "typed", "or", *ORDERS))  # the operations that may be mistaken
TYPE_OF = {  # what an operation gives, where that is certain
    **dict.fromkeys(("not", "eq", "ne", "lt", "le", "gt", "ge", "contains", "starts", "ends", "empty"), "boolean"),
    **{"concat": "string", "lower": "string", "trim": "string", "number": "number"},
}


def holder(settings: Any, path: Path) -> dict[str, Any]:
    """The object that holds a setting, and so its neighbours. Empty for a member of a list."""
    for key in path[:-1]:
        settings = settings[key]
    return settings if isinstance(settings, dict) else {}


def name_of(path: Path, settings: Any) -> str:
    """What the editor calls a setting: the name in its row, or else the last key that says anything."""
    row = holder(settings, path) if len(path) > 1 and isinstance(path[-2], int) else {}
    labels = [row[key] for key in ("name", "key", "fieldId", "fieldName", "column") if key in row and key != path[-1]]
    keys = [key for key in reversed(path) if isinstance(key, str) and not suggests("any_setting", key)]
    return str(next(iter(labels + keys), path[0])).partition("|")[0].strip()


def flaw_in(variant: Mistake, wording: str, setting: str = "", grave: bool = False, day: date | None = None) -> Flaw:
    """`grave` is for a kind that makes a step fail only in some places."""
    kind = kinds()[variant]
    return Flaw(kind.rule, wording, grave or kind.fails, variant, setting, day)


def flaw(variant: Mistake, path: Path, settings: Any, grave: bool = False, day: date | None = None) -> Flaw:
    name = name_of(path, settings)
    name = setting_label(name) if name in path else name
    wording = quoted(name) if PLAIN_NAME.fullmatch(name) else "a setting"
    return flaw_in(variant, wording, ".".join(map(str, path)), grave, day)


def is_broken_json(text: str) -> bool:
    """Whether text is no JSON, whatever its holes are filled with. A hole may bring its own commas and keys.

    >>> is_broken_json(f'{{"a": {HOLE} "b": 2}}'), is_broken_json(f'{{"a": {HOLE}, "b": 2,}}')
    (False, True)
    """
    try:
        JSON.decode(text)
    except json.JSONDecodeError as error:
        before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip("\\")
        in_string = error.msg.startswith("Invalid control")
        return bool(text.strip()) and (in_string or not (before.endswith(HOLE) or after.startswith(HOLE)))
    except RecursionError:
        pass
    return False


def _day(text: str) -> date | None:
    try:
        return date.fromisoformat(found[1]) if (found := DATE.fullmatch(text)) else None
    except ValueError:
        return None


def _named_days(path: Path, text: str, settings: Any) -> list[tuple[str, date | None]]:
    """A setting that is just a date, or the fields of its JSON that are."""
    if day := _day(text):
        return [(name_of(path, settings), day)]
    is_json = text.lstrip("= \n").startswith("{")
    return [(name, _day(written)) for name, written in DATED_FIELD.findall(text)] if is_json else []


def _dated(path: Path, text: str, settings: Any) -> Flaw | None:
    for name, day in _named_days(path, text, settings):
        if day and not suggests("fixed_by_nature", name):
            return flaw("fixed_end" if suggests("range_end", name) else "fixed_date", path, settings, day=day)
    around = "\n".join(text[max(year.start() - 80, 0) : year.end() + 8] for year in ANY_YEAR.finditer(text))
    if sought := YEAR_SOUGHT.findall(around):
        return flaw("fixed_year", path, settings, day=date(int(max(sought)), 12, 31))
    told = TODAY.search(around) if any(map(around.lower().__contains__, ("today", "current "))) else None
    if told and "$now" not in text and not suggests("for_example", around[max(told.start() - 40, 0) : told.start()]):
        day = _day(told[1] + (told[2] or "-12-31"))
        return flaw("fixed_today", path, settings, day=day) if day else None
    return None


def fixed_dates(settings: Any) -> Iterator[Flaw]:
    """The settings that are just a date, look for a fixed year, or say which day it is."""
    for path, text in texts(settings, ANY_YEAR.search):
        if found := _dated(path, text, settings):
            yield found


def _has_wrong_type(typed: Expr) -> bool:
    value = typed.args[0]
    is_length = (value.op == "ref" and value.value.path[1:][-1:] == ("length",)) or value.value == "length"
    given = "number" if is_length and value.op != "lit" else TYPE_OF.get(value.op)
    return given is not None and given != typed.value


def _space_decides(test: Expr) -> bool:
    """A value that is compared with a number may be read as one, unless it must be text."""
    numbers = (side.op == "lit" and str(side.value).isdecimal() for side in test.args)
    return sum(map(is_padded, test.args)) == 1 and (not any(numbers) or test.args[0].op in ("typed", "lower"))


def _fixed_side(test: Expr) -> str:
    """The fixed text that a test compares a value with."""
    side = test.args[-1].args[0] if test.args[-1].op == "lower" else test.args[-1]
    return side.value if side.op == "lit" and isinstance(side.value, str) else ""


def _is_overruled(either: Expr) -> bool:
    """As in `x != a or x == b`."""
    tests = [(test.op, test.args[0], _fixed_side(test)) for test in either.args if test.op in ("eq", "ne")]
    barred = {field: value for op, field, value in tests if op == "ne" and value}
    return any(op == "eq" and value and barred.get(field, value) != value for op, field, value in tests)


def _bars_only_both(either: Expr) -> bool:
    """As in `not contains(x, a) or not contains(x, b)`."""
    denied = [test.args[0] for test in either.args if test.op == "not"]
    fields = [field for field, _ in {(test.args[0], _fixed_side(test)) for test in denied if test.op == "contains"}]
    return len(set(fields)) < len(fields)


def _only_day(test: Expr) -> date | None:
    """The day that a test compares the clock with. Day and month come in either order, so it is the year's last."""
    written = WRITTEN_DAY.fullmatch(_fixed_side(test))
    return date(int(written[1] or written[2]), 12, 31) if written and "clock" in varies(test) else None


def _has_typed_quotes(test: Expr) -> bool:
    text = _fixed_side(test) if test.op in ("eq", "ne") else ""
    return text[:1] in ("'", '"') and text[0] == text[-1] and text[1:-1].strip() not in ("", "null")


def _is_plain(test: Expr) -> bool:
    """Whether a test only compares a field, as most do."""
    side = test.args[0] if test.args else test
    side = side.args[0] if side.op == "typed" else side
    if test.value == "text" or _has_typed_quotes(test):
        return False
    return side.op == "ref" and "length" not in side.value.path and (len(test.args) == 1 or test.args[1].op == "lit")


def _asks_for_capitals(test: Expr) -> bool:
    """Whether text that was put in lower case is held against a fixed text that is not."""
    value = test.args[0].args[0] if test.args[0].op == "typed" else test.args[0]
    return value.op == "lower" and test.args[-1].op == "lit" and _fixed_side(test) != _fixed_side(test).lower()


def _holds_flag_against_word(test: Expr) -> bool:
    """As in `(mood === 1) equals "happy"`."""
    value = test.args[0]
    while value.op in ("typed", "lower"):
        value = value.args[0]
    word = _fixed_side(test).lower()
    return test.op == "eq" and TYPE_OF.get(value.op) == "boolean" and word.isalpha() and word not in ("true", "false")


def _in_test(test: Expr) -> Mistake | None:
    if test.op == "typed":
        return "wrong_type" if _has_wrong_type(test) else None
    if test.op in ORDERS:
        return "text_order" if test.value == "text" and _fixed_side(test).isdecimal() else None
    if test.op == "or":
        return "overruled" if _is_overruled(test) else "either_not" if _bars_only_both(test) else None
    if _has_typed_quotes(test):
        return "typed_quotes"
    if _holds_flag_against_word(test):
        return "flag_and_word"
    if test.op == "eq" and test.args[1].source in ("$now", "$now.toISO()", "now"):
        return "this_instant"
    return "padded" if _space_decides(test) else "other_case" if _asks_for_capitals(test) else None


def _named(test: Expr) -> str:
    """A condition by the field that it tests."""
    field = next((read.path[-1] for read in refs(test) if read.path), "")
    return f"a condition on {quoted(field)}" if PLAIN_NAME.fullmatch(field) else "a condition"


def in_conditions(routes: Sequence[Route]) -> list[Flaw]:
    """The tests that cannot work as they were meant to."""
    tests = [route.when for route in routes if route.when]
    for test in tests:  # it grows, by all that is more than a field or a fixed value
        tests += [part for part in test.args if part.args]
    tests = [test for test in tests if test.op in TESTS and not _is_plain(test)]
    if not tests:
        return []
    wrong = {mistake: test for test in reversed(tests) if (mistake := _in_test(test))}
    found = [flaw_in(mistake, _named(wrong[mistake])) for mistake in sorted(wrong)]
    if days := [day for test in tests if test.op == "eq" and (day := _only_day(test))]:
        found.append(flaw_in("past_day", "a condition", day=max(days)))
    return found
