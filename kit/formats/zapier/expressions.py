"""Zapier's field references and filter rules."""

import re
from collections.abc import Mapping
from typing import Any

from kit.formats.base import canonical, objects
from kit.formats.conditions import any_of, folded, negated, numeric
from kit.formats.templates import Templates
from kit.model.expr import UNKNOWN, Expr, ref, unplaced

PLAIN = re.compile(r"(\d+)(?:__(.*))?", re.S)
GIVES = re.compile(r"""gives\[['"](\d+)['"]\]((?:\[[^\[\]]*\])*)""")
SUBSCRIPT = re.compile(r"""\[['"]?([^\[\]]*?)['"]?\]""")
CLOCK = re.compile(r"""zap_meta_(?:human_now|utc|timestamp|\w+_iso)|meta\[['"](?:human_now|utc|timestamp|\w+_iso)""")
SOURCE_ID = re.compile(r"""(\{\{|"key":"|gives\[\\?['"])(\d+)(?=__|\}\}|\\?['"]\])""")
FOUND = "_zap_search_was_found_status"
TEXT_TESTS = {"iexact": "eq", "icontains": "contains", "istartswith": "starts", "iendswith": "ends"}
NUMBER_TESTS = {"igreater": "gt", "iless": "lt"}


class References(Templates):
    """`names` gives each step by its id in the file, in the order of the Zap."""

    def __init__(self, names: Mapping[str, str], real_ids: bool) -> None:
        super().__init__(self._reference)
        self._names, self._real_ids = names, real_ids
        self._places = {id: place for place, id in enumerate(names, 1)}

    def _read(self, source: str, path: list[str]) -> Expr:
        """An export of chosen Zaps renumbers its steps but not every reference, so the step may be unknown."""
        step = self._names.get(source, f"step {source}" if self._real_ids else None)
        if step is None:
            return unplaced(*filter(None, path))
        if path == [FOUND]:
            return negated(Expr("empty", (ref(step=step),)))
        read = ref(*filter(None, path), step=step)
        return read if all(path) else Expr("opaque", (read,))  # an empty part takes a whole list

    def _reference(self, source: str) -> Expr:
        if plain := PLAIN.fullmatch(source):
            return self._read(plain[1], plain[2].replace("[]", "____").split("__") if plain[2] else [])
        terms = [self._read(step, SUBSCRIPT.findall(path)) for step, path in GIVES.findall(source)]
        if GIVES.fullmatch(source.removeprefix("=")):
            return terms[0]
        if CLOCK.search(source):
            terms.append(Expr("clock"))
        return Expr("opaque", tuple(terms))

    def _test(self, rule: dict[str, Any]) -> Expr:
        key, match = str(rule.get("key") or ""), str(rule.get("match"))
        left, right = self.parse(key) if "{{" in key else self._reference(key), self.parse(rule.get("value", ""))
        if match == "iexist":
            test = negated(Expr("empty", (left,)))
        elif match == "boolean":
            test = left if left.op == "not" else Expr("true", (left,))
        elif match == "ireversecontains":
            test = Expr("contains", (folded(right), folded(left)))
        elif match in TEXT_TESTS:
            test = Expr(TEXT_TESTS[match], (folded(left), folded(right)))
        else:
            test = Expr(NUMBER_TESTS.get(match, "opaque"), (left, numeric(right)))
        return negated(test) if rule.get("action") == "stop" else test

    def condition(self, rules: Any) -> Expr:
        """Rules of one group must all hold, and any one group is enough. With no rules the filter is unfinished."""
        groups: dict[str, list[Expr]] = {}
        for rule in objects(rules):
            groups.setdefault(str(rule.get("group")), []).append(self._test(rule))
        return any_of(groups.values()) if groups else UNKNOWN

    def portable(self, settings: Any) -> bytes:
        """Settings with places in the Zap for step ids, which differ from one export to the next."""
        text = canonical(settings).decode()
        return SOURCE_ID.sub(lambda found: f"{found[1]}{self._places.get(found[2], found[2])}", text).encode()
