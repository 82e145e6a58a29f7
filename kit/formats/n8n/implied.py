"""The uses to which a node puts a value by its own nature, such as a prompt, a conversation's key or a file."""

from collections.abc import Iterator
from functools import lru_cache

from kit.formats.base import dig, mapping, objects
from kit.formats.n8n.expressions import fixed, parse
from kit.formats.n8n.node import Node
from kit.formats.n8n.outputs import CHAT_FIELD_SINCE, field_settings, file_settings, named_rows
from kit.formats.n8n.requests import body_fields
from kit.formats.slots import holes
from kit.formats.templates import texts
from kit.knowledge.vocabulary import suggests
from kit.model import Action, Code
from kit.model.expr import Expr, Ref, lit, pieces, ref, refs
from kit.model.shape import Slot


def _conversation(node: Node) -> Slot:
    """From version 1.2, memory takes the item's session, or else the chat's, unless it is given a key."""
    settings = node.settings
    if "sessionIdType" not in node.given and "sessionKey" in node.given:
        return Slot("sessionKey", "conversation", parse(settings["sessionKey"]))
    if settings.get("sessionIdType") == "customKey":
        return Slot("sessionKey", "conversation", parse(settings.get("sessionKey", "")))
    if node.kind == "memoryBufferWindow" and node.version < 1.1:
        return Slot("sessionKey", "conversation", lit("chat_history"))
    return Slot("sessionIdType", "conversation", ref("sessionId"))


def _owners(node: Node) -> Iterator[Slot]:
    """A tool's filters and columns that say whose record it is. In an update, only those that it matches on do."""
    columns, rows = mapping(dig(node.given, "columns", "value")), list(named_rows(node))
    if node.settings.get("operation") == "update":
        keys = dig(node.given, "columns", "matchingColumns")
        columns = {name: value for name, value in columns.items() if isinstance(keys, list) and name in keys}
        rows = [(name, value, row) for name, value, row in rows if "fieldId" not in row]
    named = columns | {name: value for name, value, _ in rows}
    yield from (Slot(name, "owner", parse(value)) for name, value in named.items() if suggests("owner_key", name))


def _outside_code(text: Expr) -> Iterator[Expr]:
    """The computed parts of a Markdown text, less those in a code span or a link's address."""
    before, backticks = "", 0
    for part in pieces(text):
        if part.op == "lit":
            before = str(part.value)
            backticks += before.count("`")
        elif not (backticks % 2 or before.endswith("](")):
            yield part


def _marked_up(node: Node) -> Iterator[Slot]:
    """Telegram reads a new message as Markdown unless it is given another mode, and other text only if told to."""
    is_new = node.settings.get("operation") == "sendMessage"
    mode = dig(node.given, "additionalFields", "parse_mode") or ("Markdown" if is_new else "")
    if mode in ("Markdown", "MarkdownV2"):
        for setting in (("text",), ("additionalFields", "caption")):
            if str(text := dig(node.given, *setting)).startswith("="):
                for part in _outside_code(parse(text)):
                    yield Slot(setting[-1], "markdown", part, strict=mode == "MarkdownV2")


def _sent_as_markdown(node: Node) -> Iterator[Slot]:
    """The same for a plain request to Telegram, which has no mode unless it names one."""
    sent = body_fields(node.settings)
    if (mode := sent.get("parse_mode")) in (lit("Markdown"), lit("MarkdownV2")):
        for name in ("text", "caption"):
            for part in _outside_code(sent.get(name, lit(""))):
                yield Slot(name, "markdown", part, strict=mode == lit("MarkdownV2"))


@lru_cache(maxsize=1024)
def _file_setting(kind: str, operation: str) -> str | None:
    places = file_settings()
    return places.get(f"{kind}.*") or places.get(f"{kind}.{operation}")


def _named_fields(node: Node) -> Iterator[Slot]:
    """The fields whose names are typed in. One that is computed, or picked from a list by its place, is left out."""
    for path, text in () if '"disableDotNotation":true' in node.text else texts(node.given):
        if path[-1] in field_settings()[node.kind] and not any(sign in text for sign in "{[$"):
            typed = filter(None, map(str.strip, text.removeprefix("=").split(",")))
            yield from (Slot(str(path[-1]), "field", ref(*name.split("."))) for name in typed)


def _mapped_by_name(node: Node) -> Iterator[Slot]:
    """A step that maps its columns by itself takes each from the field of that name, the one to match on too."""
    columns = mapping(node.given["columns"])
    if (listed := [row.get("id") for row in objects(columns.get("schema"))]) and "body" not in listed:
        yield Slot("columns", "row", ref())
    keys = columns.get("matchingColumns")
    if node.settings.get("operation") in ("update", "appendOrUpdate", "upsert") and isinstance(keys, list):
        yield from (Slot("matchingColumns", "field", ref(name)) for name in filter(None, map(fixed, keys)))


def _commands(code: Code) -> Iterator[Slot]:
    """The computed parts of each command that a program hands to a shell."""
    for call in code.program.calls:
        if call.args and suggests("runs_shell", str(call.value)):
            yield from (Slot("code", "shell", part) for part in holes(call.args[0]))


def implied_slots(node: Node, action: Action | None) -> Iterator[Slot]:
    """A file's setting may also be an expression that gives the file itself, from anywhere."""
    if node.version >= CHAT_FIELD_SINCE.get(node.kind, 1e9) and node.settings.get("promptType", "auto") == "auto":
        yield Slot("promptType", "prompt", ref("chatInput"))
    if node.kind.startswith("memory") and node.kind not in ("memoryManager", "memoryChatRetriever"):
        yield _conversation(node)
    if "$fromAI" in node.text and node.kind != "httpRequest":
        yield from _owners(node)
    if isinstance(action, Code) and "child_process" in action.text:
        yield from _commands(action)
    if node.kind == "respondToWebhook" and node.settings.get("respondWith") == "json":
        yield Slot("responseBody", "document", parse(node.given.get("responseBody")))
    if node.kind == "telegram":
        yield from _marked_up(node)
    elif node.kind == "httpRequest" and "parse_mode" in node.text:
        yield from _sent_as_markdown(node)
    if node.kind in field_settings():
        yield from _named_fields(node)
    if "columns" in node.given and dig(node.given, "columns", "mappingMode") == "autoMapInputData":
        yield from _mapped_by_name(node)
    setting = _file_setting(node.kind, str(node.settings.get("operation")))
    if setting and not any(read.step or not read.binary for read in refs(parse(node.given.get(setting)))):
        name = fixed(node.given.get(setting, "data")).strip()
        yield Slot(setting, "file", Expr("ref", value=Ref((name,) if name else (), binary=True)))
