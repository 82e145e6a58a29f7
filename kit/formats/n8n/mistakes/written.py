"""The mistakes in what is written in a setting: its expressions, its JSON and its program."""

import re
from collections.abc import Iterator
from functools import cache

from kit.formats.base import dig, mapping
from kit.formats.flaws import values
from kit.formats.flaws.search import rare
from kit.formats.flaws.values import Path, flaw
from kit.formats.n8n import dialect, programs
from kit.formats.n8n.catalogue import node_types
from kit.formats.n8n.expressions import Computed, blanked, free_names, is_complete, parse
from kit.formats.n8n.mistakes.unset import UPDATES
from kit.formats.n8n.node import Node, Settings
from kit.formats.shape import Shape
from kit.formats.templates import texts
from kit.knowledge.vocabulary import suggests
from kit.model import Code, Flaw, Mistake, Sql
from kit.model.expr import is_padded, walk
from kit.syntax import templates

OWN_NAME = rare("|".join(re.escape(name) + (r"\(" if name == "$" else r"\b") for name in dialect.NAMES))
QUOTED_EXPRESSION = rare(  # as a whole value, or after a greeting
    r"""[=:]\s*(['"`])=?\{\{ ?\$[^{}\n]{1,200}\}\}\1|\b(?:Hi|Hello|Dear) \{\{ ?\$json"""
)
SECOND_EQUALS = rare(r"=\s*=\s*(?:[{\[]|https?:)")
BARE_READ = rare(r"""=\s*\$(?:json[.\[]|node\[|input\.|\(['"])""")
PROMPT_START = rare(r'"role": ?"(?:user|system)",\s*+"content": ?"=|"prompt": ?"=')
STAND_IN = rare(r"\{\{[A-Z]+(?:_[A-Z\d]+)+\}\}")  # filled in before an import, or put in for a value before sharing
SINGLE_BRACES = rare(r"\{(?<!\{.) ?\$(?:json|input|node|\()[^{}\n]{1,200}\}")
AFTER_ONE_BRACE = re.compile(r"\$(?:(?<=[^{]\{.)|(?<=[^{]\{ .))")  # quicker with the sign first
# A read that is joined to a quoted text, or tested in another template language.
WRITTEN_AS_CODE = re.compile(r"""\$(?:(?<=['"] \+ .)|(?<=\{% if .))(?:json[.\[]|node\[|\(\\?['"])""")
HIDDEN_MARK = rare("[\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")  # of direction, or of no width
NUMBER_OR_ADDRESS = rare(r"=?(?:[+(]{0,2}\d[\d ()\xa0\u2011-]{6,24}(?:@[\w.]+)?|[\w.+-]+@[\w.-]+|https?://\S+)")
JSON_START = rare(r'=?\s*\{\s*"[^"]{1,80}"\s*:')
SOME_STEP = r"""\$(?:\((?:'(?:[^'\\\n]|\\.){1,200}+'|"(?:[^"\\\n]|\\.){1,200}+"|[^()\n]{1,200}+)\)|input)"""
ITEM_CALL = rare(rf"{SOME_STEP}\s*\.item\(")
PAST_THE_ITEM = rare(  # a field of an item that is read with no `json` before it, or `json` with no item
    rf"{SOME_STEP}\.(?:(?:item|first\(\)|last\(\))\??\."
    r"(?!(?:json|binary|pairedItem|error|index|metadata)\b)\w++(?!\()|(?:(?:first|last|all\(\))\.)?json\b)"
)
UTC_DAY = rare(
    r"(?:new Date\(\)\.toISOString\(\)|\$now\.toUTC\(\)\.toISO\(\))"
    r"""\s*\.(?:(?:slice|substring|substr)\(0, ?10\)|split\(['"]T['"]\)\[0\])"""
)
CUT_TIME = rare(r"toISO(?:String)?\(\)(?:\s|\\[nrt])*+\.s")  # the same, roughly, in a node's text
REFUSED_KEY = rare(r"""\$from[Aa][Ii]\(\s*(['"])(?![\w-]{1,64}\1)""", re.ASCII)
OWN_SETTING = rare(r"\$parameter\.(\w+)")
SPARE_BRACES = re.compile(r"\}\} ?\}\}\s*(?:\0|$)")
COMMENT = rare(r"(?<!\S)//.*")
SQL_COMMENT = rare(r"(?<!\S)--.*")
OTHER_FORMAT = rare(r"""ormat\(\s*['"`][^'"`\n]{0,30}?(?:YY|MM[-/]DD|DD[-/]MM|y[-/]mm|mm[-/][dy]|HH:MM)""")
DATE_CALLED = rare(r"(?<![\w.$])(?<!new )(?<!new  )Date\(\s*[$\w]")
HALF_DAY = rare(  # in a timestamp, with no AM or PM
    r"""(?:yyyy-MM-dd(?:'?T'?hh:mm| hh:mm:ss)|MM/yyyy hh:mm|hh:mm(?::ss)? dd/MM)(?![^"'`\n]{0,12}a)"""
)
ODD_EDGE = re.compile(r"\0(?:\s*+=|\s++\{\{|\{\{[^\0]*+(?<=\s))")  # a template with a second “=”, or that may be padded
WORTH_READING = rare(r"[{($]|^=\s*(?:[=$]|$)")
NAMED_BY_JSON = re.compile(r'"name":"=?\{(?!\{)')
JSON_SETTINGS = {"httpRequest": ("jsonBody", "jsonHeaders", "jsonQuery"), "respondToWebhook": ("responseBody",)}


def _plain_read() -> str:
    """A pattern for what follows the opening braces if it only reads a field. Most expressions do no more."""

    def quoted(inside: str) -> str:
        return f"""(?:'{inside}'|"{inside}")"""

    step = quoted(r"""[^'"\\{}\n]++""")
    item = rf"(?:json|(?:\({step}\)|input)\.(?:item|first\(\)|last\(\))\.json|node\[{step}\]\.json)"
    name = rf"(?!(?:{'|'.join(node_types().refused_names | node_types().methods)})\b)[A-Za-z_]\w*+"
    label = quoted(rf"{name}[\w -]*+")
    return rf" ?\${item}(?:\??\.{name}|\[\d\]|\[{label}\])*+ ?\}}\}}"


@cache
def _braced() -> re.Pattern[str]:
    return re.compile(rf"\{{\{{(?!{_plain_read()})((?:[^}}]++|\}}(?!\}}))*+)", re.ASCII)


def _sources(text: str) -> list[str]:
    """What stands between each pair of braces, less the plain reads."""
    return [*map(str.strip, _braced().findall(text))]


def _unparsed(template: str, sources: list[str]) -> Mistake | None:
    """n8n ends an expression at the first closing braces, and with none takes all the rest as code."""
    if all(map(is_complete, sources)) or "\\{{" in template or "\\}}" in template:
        return None
    *_, (rest, _) = templates.pieces(template, is_complete)
    whole = all(node.op != "invalid" for node in walk(parse(f"={template}")))
    return "closed_early" if whole and templates.OPEN not in rest else "syntax"


def _names_nothing(source: str) -> bool:
    """n8n takes a name that nothing defines for undefined."""
    known = node_types()
    unknown = set(free_names(source)) - known.in_expressions
    return any(not any(call in source for call in known.harmless_names.get(name, ())) for name in unknown)


def _has_unknown_name(text: str, sources: list[str]) -> bool:
    return (
        any(map(_names_nothing, filter(free_names, sources)))
        and "\\{{" not in text
        and not suggests("about_expressions", text)
    )


def _reads_refused_name(text: str, code: str) -> bool:
    refused = node_types().refused_names
    if not any(map(code.__contains__, refused)):
        return False
    return any(node.op == "ref" and not refused.isdisjoint(node.value.path) for node in walk(parse(text)))


def _must_be_json(node: Node, path: Path) -> bool:
    if path == ("body",) and node.kind == "httpRequest":
        return node.settings.get("contentType") == "raw" and node.settings.get("rawContentType") == "application/json"
    if path[0] not in JSON_SETTINGS.get(node.kind, ()):
        return False
    return node.version >= 3 if node.kind == "httpRequest" else node.settings.get("respondWith") == "json"


def _is_broken_json(text: str) -> bool:
    """In an expression's fixed text, n8n may read two backslashes as one."""
    marked = blanked(text, values.HOLE)
    return values.is_broken_json(marked) and values.is_broken_json(marked.replace("\\\\", "\\"))


def _is_match_key(node: Node, path: Path) -> bool:
    if path[:2] == ("columns", "value") and node.settings.get("operation") == "update":
        keys = dig(node.settings, "columns", "matchingColumns")
        return node.kind == "googleSheets" and isinstance(keys, list) and path[-1] in keys and path[-1] != "row_number"
    return path[-1] in node_types().match_settings


def _has_stray_equals(text: str) -> bool:
    """A model does not mind one before its prompt."""
    return ('"={{' in text and '"={{' in PROMPT_START.sub("", text)) or bool(SECOND_EQUALS.match(text))


def _is_uncalled(source: str) -> bool:
    return source.rpartition(".")[2] in node_types().methods and "." in source


def _misread(node: Node, sources: list[str]) -> Mistake | None:
    code = "".join(sources)
    if any(map(_is_uncalled, sources)):
        return "uncalled"
    if "$now(" in code or "$today(" in code or "$json(" in code:
        return "value_called"
    if "$from" in code and REFUSED_KEY.search(code):
        return "refused_key"
    if "$credentials" in code and node.kind == "httpRequest":
        return "credential_read"
    if "$parameter." in code and any(name not in node.settings for name in OWN_SETTING.findall(code)):
        return "not_a_setting"
    if "$secrets" in code and "$env" not in code and "$vars" not in code:
        return "credential_read"
    if ("$(" in code or "$input" in code) and PAST_THE_ITEM.search(code):
        return "no_json"
    if "Date(" in code and DATE_CALLED.search(code):
        return "date_called"
    return "date_format" if "ormat(" in code and (OTHER_FORMAT.search(code) or HALF_DAY.search(code)) else None


def _in_sources(node: Node, text: str, sources: list[str]) -> Mistake | None:
    if unparsed := _unparsed(text[1:], sources):
        filled = STAND_IN.sub("null", text)
        return unparsed if filled == text else _in_sources(node, filled, _sources(filled))
    if _reads_refused_name(text, "".join(sources)):
        return "refused_name"
    return _misread(node, sources) or ("unknown_name" if _has_unknown_name(text, sources) else None)


def _in_expression(node: Node, path: Path, text: str) -> Mistake | None:
    if (sources := _sources(text)) and (found := _in_sources(node, text, sources)):
        return found
    if _is_match_key(node, path) and is_padded(parse(text)):
        return "padded"
    if path[:2] == ("columns", "value") and suggests("any_id", str(path[-1])) and is_padded(parse(text)):
        return "padded_column"
    if SPARE_BRACES.search(text) and "{" not in blanked(text, ""):
        return "spare_braces"
    return "stray_equals" if _has_stray_equals(text) and not suggests("about_expressions", text) else None


def _is_unevaluated(text: str) -> bool:
    """Whether fixed text holds an expression of n8n's own, and is not about such expressions."""
    if "$" not in text or not any(source and OWN_NAME.search(source) for _, source in templates.pieces(text)):
        return False
    return len(text) < 200 or not suggests("about_expressions", text)


def _outside_braces(text: str) -> Mistake | None:
    """A read that stands in the fixed parts of a text."""
    is_suspect = AFTER_ONE_BRACE.search(f" {text}") or WRITTEN_AS_CODE.search(text)
    if not is_suspect or suggests("about_expressions", text):
        return None
    parts = [fixed for fixed, _ in templates.pieces(text, is_complete)]
    if any(map(SINGLE_BRACES.search, parts)):
        return "single_braces"
    return "no_braces" if any(map(WRITTEN_AS_CODE.search, parts)) else None


def _in_text(node: Node, path: Path, text: str) -> Mistake | None:
    if path[-1] == "name" and JSON_START.match(text):
        return "json_name"
    if text == "=":
        return "blanked" if path[:2] == ("columns", "value") and node.settings.get("operation") in UPDATES else None
    if templates.OPEN not in text:
        found: Mistake | None = (
            "stray_equals" if SECOND_EQUALS.match(text) else "no_braces" if BARE_READ.match(text) else None
        )
    elif text.startswith("="):
        found = _in_expression(node, path, text)
    else:
        found = "unevaluated" if _is_unevaluated(text) else None
    return found or (_outside_braces(text) if "$" in text else None)


def _outside_comments(pattern: re.Pattern[str], text: str) -> bool:
    return bool(pattern.search(text) and pattern.search(COMMENT.sub("", text)))


def _in_program(text: str, code: Code) -> Iterator[Mistake]:
    reach = code.program.reach if ".item(" in text and ITEM_CALL.search(text) else None
    if reach and "item" in reach.methods:
        yield "item_called"
    if "{{" in text and _outside_comments(QUOTED_EXPRESSION, text) and not suggests("about_expressions", text):
        yield "braces_in_code"


def _resolves_itself(node: Node, shape: Shape, path: Path) -> bool:
    return path[-1] in programs.bare_templates(node.kind) or (isinstance(shape.action, Sql) and len(path) == 1)


def _is_used(node: Node, path: Path) -> bool:
    """A test that takes one value does not use its second. That is still computed, and can fail."""
    return path[-1] != "rightValue" or not dig(values.holder(node.given, path), "operator", "singleValue")


def _is_on_both_sides(node: Node, path: Path) -> bool:
    """Whether both values of a test start with an extra “=”, so that they still match."""
    test = values.holder(node.given, path)
    return all(str(test.get(side)).startswith("==") for side in ("leftValue", "rightValue"))


def _in_setting(node: Node, shape: Shape, path: Path, text: str) -> Iterator[Flaw]:
    if "toISO" in text and _outside_comments(UTC_DAY, text):
        yield flaw("utc_date", path, node.given)
    if path[-1] in node_types().program_settings and isinstance(shape.action, Code):
        yield from (flaw(each, path, node.given) for each in _in_program(text, shape.action))
    elif not _resolves_itself(node, shape, path):
        is_broken = _must_be_json(node, path) and _is_broken_json(text)
        variant = _in_text(node, path, text) or ("json" if is_broken else None)
        if variant and not (variant == "stray_equals" and _is_on_both_sides(node, path)):
            yield flaw(variant, path, node.given, grave=is_broken)
    elif path[-1] != "html":  # a page may be a template
        sources = _sources(SQL_COMMENT.sub("", text))
        if found := "unknown_name" if _has_unknown_name(text, sources) else _misread(node, sources):
            yield flaw(found, path, node.given)


def _has_doubtful_braces(node: Node, computed: Computed) -> bool:
    """A node's expressions are looked at all at once, for anything that `_in_setting` may report."""
    joined = "\0".join(("", *computed.templates.values()))
    if not computed.has_all_braces() or '"={{' in joined or ODD_EDGE.search(joined) or SPARE_BRACES.search(joined):
        return True
    if not (sources := _sources(joined)):
        return False
    if not all(map(is_complete, sources)) or any(map(_names_nothing, filter(free_names, sources))):
        return True
    code = "".join(sources)
    is_refused = any(map(code.__contains__, node_types().refused_names))
    return bool(is_refused or _misread(node, sources) or ("toISO" in code and UTC_DAY.search(code)))


def may_be_wrong(node: Node, shape: Shape, shown: Settings, computed: Computed | None) -> bool:
    """Whether a node's texts need to be read one by one. Few do."""
    text = node.text
    if type(shape.action) is Code:
        return computed is not None or ".item(" in text or ("toISO" in text and bool(CUT_TIME.search(text)))
    if computed is not None and _has_doubtful_braces(node, computed):
        return True
    if "$" in text and (
        '"=$' in text or '"= $' in text or AFTER_ONE_BRACE.search(text) or WRITTEN_AS_CODE.search(text)
    ):
        return True
    for name in JSON_SETTINGS.get(node.kind, ()):
        if isinstance(written := shown.get(name), str) and _is_broken_json(written):
            return True
    if node.kind in ("set", "httpRequest"):
        return "rawContentType" in shown or ':"==' in text or bool(NAMED_BY_JSON.search(text))
    return "columns" in shown and '"="' in text


def in_texts(node: Node, shape: Shape, shown: Settings) -> Iterator[Flaw]:
    not_sent = node_types().not_sent
    if "columns" in shown:  # its schema is long, and only describes the table
        shown = shown | {"columns": {"value": mapping(dig(shown, "columns", "value"))}}
    for path, text in texts(shown, bool if node.kind in JSON_SETTINGS else WORTH_READING.search):
        if not_sent.isdisjoint(path):
            yield from (each for each in _in_setting(node, shape, path, text) if each.grave or _is_used(node, path))


def wrong_forms(node: Node, shown: Settings) -> Iterator[Flaw]:
    for form in node_types().wrong_forms[node.kind]:
        given = shown.get(form.name)
        text = given.get("value") if type(given) is dict else given
        if isinstance(text, str) and form.given in node.text and re.search(form.pattern, text):
            yield flaw(form.mistake, (form.name,), shown)


def hidden_marks(node: Node, shown: Settings) -> Iterator[Flaw]:
    """The marks that come along when a phone number or an address is copied from a contact card."""
    for path, text in texts(shown, HIDDEN_MARK.search) if HIDDEN_MARK.search(node.text) else ():
        if NUMBER_OR_ADDRESS.fullmatch(HIDDEN_MARK.sub("", text).strip()) and node_types().not_sent.isdisjoint(path):
            yield flaw("hidden_mark", path, shown)
