"""Make's formulas and filter conditions."""

import re
from collections.abc import Container, Mapping
from typing import Any

from kit.formats.base import objects
from kit.formats.conditions import any_of, folded, negated, numeric
from kit.formats.forms import flag
from kit.formats.templates import Templates
from kit.model.evaluate import ORDERS
from kit.model.expr import UNKNOWN, Expr, lit, ref, unplaced

FIELD = r"(?:`[^`]{0,300}`|[^\W\d][\w$]*)"
PART = re.compile(rf"{FIELD}|(?<=\[)\d+")
TERM = re.compile(
    rf'"(?P<text>[^"]*)"|(?P<source>\d+|var\.input)(?P<path>(?:\.{FIELD}(?:\[\d*\])*)+)|`(?P<bundle>\d+)`'
    r"|(?P<word>\w[\w.]*)"
)
CALL = re.compile(r"(lower|ifempty|toString|trim)\((.*)\)", re.S)
ENCODERS = {"escapeJSON": "json", "encodeURL": "url", "base64": "base64"}
ENCODERS |= dict.fromkeys(("md5", "sha1", "sha256", "sha512"), "hash")
NUMBERS = ("length", "parseNumber", "round", "floor", "ceil", "sum", "average")
WORDS = {
    **{"true": lit(True), "false": lit(False), "null": lit(None), "emptystring": lit(""), "space": lit(" ")},
    **dict.fromkeys(("now", "timestamp"), Expr("clock")),
    **dict.fromkeys(("random", "uuid"), Expr("random")),
    **dict.fromkeys(("executionId", "var.scenario.executionId", "var.scenario.executionStartedAt"), Expr("run")),
}
TESTS = {"equal": "eq", "greater": "gt", "greaterorequal": "ge", "less": "lt", "lessorequal": "le"}
TESTS |= {"contain": "contains", "startwith": "starts", "endwith": "ends"}


class Formulas(Templates):
    """`names` gives each module's step by its id, and the trigger under "var.input".

    Unless the scenario `is_whole`, it may read modules that were not copied with it. `programs` has the ids of its Code
    modules.
    """

    def __init__(self, names: Mapping[str, str], is_whole: bool, programs: Container[str]) -> None:
        super().__init__(self._formula)
        self._names, self._is_whole, self._programs = names, is_whole, programs

    def step_of(self, id: Any) -> str:
        return self._names.get(str(id), "")

    def _term(self, term: re.Match[str]) -> Expr:
        if term["text"] is not None:
            return lit(term["text"])
        if term["word"]:
            return WORDS.get(term["word"], UNKNOWN)
        path = [part.strip("`") for part in PART.findall(term["path"] or "")]
        source = term["source"] or term["bundle"]
        step = self._names.get(source, f"module {source}" if self._is_whole and term["source"] else None)
        if source in self._programs:  # what one returns is under `result`, beside its logs
            return ref(*path[1:], step=step) if path[:1] == ["result"] else Expr("opaque", (ref(step=step),))
        return ref(*path, step=step) if step else unplaced(*path)

    def _formula(self, source: str) -> Expr:
        if alone := TERM.fullmatch(source):
            return self._term(alone)
        if call := CALL.fullmatch(source):
            found = [TERM.fullmatch(argument.strip()) for argument in call[2].split(";")]
            arguments = tuple(self._term(term) for term in found if term)
            if len(arguments) == len(found) == 1 + (call[1] == "ifempty"):
                op = {"lower": "lower", "ifempty": "coalesce"}.get(call[1])
                return Expr(op, arguments) if op else arguments[0]
        terms = map(self._term, TERM.finditer(source))
        made = Expr("opaque", tuple(term for term in terms if term.op != "lit" and term != UNKNOWN))
        outermost = source.partition("(")[0] if source.endswith(")") else ""
        if outermost in ENCODERS:
            return Expr("encoded", (made,), ENCODERS[outermost])
        return Expr("number", (made,)) if outermost in NUMBERS else made

    def _test(self, rule: dict[str, Any]) -> Expr:
        left, right, operator = self.parse(rule.get("a")), self.parse(rule.get("b", "")), str(rule.get("o"))
        if operator in ("exist", "notexist"):
            return Expr("empty", (left,)) if operator == "notexist" else negated(Expr("empty", (left,)))
        kind, name, *options = [*operator.split(":"), ""]
        op = TESTS.get(name.removeprefix("not"))
        if not op or kind not in ("text", "number", "boolean", "array") or (kind == "array" and op != "contains"):
            return Expr("opaque", (left, right))
        if kind == "number":
            left, right = numeric(left), numeric(right)
        elif kind == "boolean" and right.op == "lit":
            right = lit(flag(right.value))
        elif "ci" in options:
            left, right = folded(left), folded(right)
        test = Expr(op, (left, right), "text" if kind == "text" and op in ORDERS and left.op == "ref" else None)
        return negated(test) if name.startswith("not") else test

    def condition(self, groups: Any) -> Expr:
        """Conditions are alternatives, each a list of tests that must all hold."""
        if groups and not (isinstance(groups, list) and all(isinstance(group, list) for group in groups)):
            return Expr("opaque", (self.parse(groups),))
        return any_of([self._test(rule) for rule in objects(group)] for group in groups or ())
