"""What a node puts out."""

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from kit.formats.base import dig, mapping, objects
from kit.formats.n8n.bodies import json_keys
from kit.formats.n8n.expressions import fixed
from kit.formats.n8n.node import Node, Settings
from kit.knowledge import table
from kit.model import Operation, Role
from kit.model.shape import ANYTHING, OBJECT, TEXT, ItemShape, shape_of

NOTHING = ItemShape()
TAME = ItemShape(is_tame=True)
PROSE = ItemShape(is_prose=True)
NO_FILES = ItemShape(open=True)
ROWS = ItemShape({"success": TEXT}, open=True, of_query=True)
SAME_FIELDS = ItemShape(files=True, over_input=True)
WIDER_SCHEMA = ("additionalProperties", "allOf", "anyOf", "oneOf")  # with these, a schema allows further fields
CHAT_FIELD_SINCE = {"agent": 1.3, "chainLlm": 1.4, "chainRetrievalQa": 1.3}  # before that, the prompt is a setting


class RowListing(Struct, frozen=True, forbid_unknown_fields=True):
    operations: list[str]
    narrowed_by: list[str]
    per_item_since: float = 0


class Outputs(Struct, frozen=True, forbid_unknown_fields=True):
    outlines: dict[str, Any]
    reshaped_by: dict[str, list[str]]
    hand_fields_on: frozenset[str]
    listings: dict[str, RowListing]
    whole_mail: frozenset[str]
    simple_mail: frozenset[str]
    full_reply: list[str]
    form_extras: list[str]
    summary_prefixes: dict[str, str]
    chat_fields: frozenset[str]
    add_nothing: frozenset[str]
    with_files: frozenset[str]
    no_files: frozenset[str]
    file_settings: dict[str, str]
    field_settings: dict[str, frozenset[str]]
    named_values: dict[str, str]
    equalities: frozenset[str]


@cache
def _known() -> Outputs:
    return table("formats/n8n_outputs.yaml", Outputs)


def _named(names: list[Any], files: bool = False) -> ItemShape:
    """An item of just these fields. A name that is missing or computed could be any."""
    texts = [fixed(name) for name in names]
    return replace(shape_of(texts), files=files) if all(texts) else ANYTHING


def _entry(row: Settings) -> ItemShape | None:
    """A form's field in which one of some fixed texts is picked, or a long one is typed."""
    if row.get("fieldType") == "textarea":
        return PROSE
    texts = tuple(fixed(option.get("option")) for option in objects(dig(row, "fieldOptions", "values")))
    picks_one = row.get("fieldType") in ("dropdown", "radio") and not row.get("multiselect")
    return ItemShape(choices=texts) if picks_one and texts and all(texts) else None


def _field_name(node: Node, row: Settings) -> Any:
    """From version 2.4, a form's field goes by its name, if it has one, and not by its label."""
    name, label = row.get("fieldName"), row.get("fieldLabel")
    return name or label if node.version >= 2.4 or row.get("fieldType") == "hiddenField" else label or name


def _form(node: Node) -> ItemShape:
    rows = objects(dig(node.settings, "formFields", "values"))
    if not rows or node.settings.get("defineForm") == "json":
        return ANYTHING
    labels = [name for row in rows for name in (_field_name(node, row), row.get("elementName")) if name]
    shape = _named([*labels, *_known().form_extras], files=any(row.get("fieldType") == "file" for row in rows))
    uploads = (_field_name(node, row) for row in rows if row.get("fieldType") == "file")
    starts = tuple(re.sub(r"\W", "_", fixed(name), flags=re.ASCII) for name in uploads if name)
    entries = {str(_field_name(node, row)): entry for row in rows if (entry := _entry(row))}
    return shape if shape.open else replace(shape, fields={**shape.fields, **entries}, file_starts=starts)


def _answer(node: Node) -> ItemShape:
    """What a person sends back to a message that waits. Some services add who approved."""
    asked = node.settings.get("responseType")
    if asked == "freeText":
        return shape_of({"data": ["text", "respondedAt"]})
    form = _form(node) if asked == "customForm" else ANYTHING
    return ItemShape(
        {"data": form if form.open else shape_of([*form.fields, "respondedAt"])}, files=form.files and not form.open
    )


def _inputs(node: Node) -> ItemShape:
    """The fields that a sub-workflow declares. Any others are dropped on the way in."""
    source = node.settings.get("inputSource", "workflowInputs") if node.version >= 1.1 else ""
    rows = objects(dig(node.settings, "workflowInputs", "values"))
    return _named([row.get("name") for row in rows], files=True) if source == "workflowInputs" and rows else ANYTHING


def _aggregate(node: Node) -> ItemShape:
    settings, files = node.settings, bool(dig(node.settings, "options", "includeBinaries"))
    if settings.get("aggregate") == "aggregateAllItemData":
        name = fixed(settings.get("destinationFieldName", "data"))
        return ItemShape({name: OBJECT}, files=files) if name else ANYTHING
    rows = objects(dig(settings, "fieldsToAggregate", "fieldToAggregate"))
    if rows and not any(row.get("fieldToAggregate") for row in rows):
        return ItemShape(files=files)
    sources = [fixed(row.get("fieldToAggregate")) for row in rows]
    renamed = [fixed(row.get("outputFieldName")) for row in rows if row.get("renameField")]
    names = [part for name in sources + renamed for part in name.split(".")]
    return _named([*sources, *renamed, *names], files) if rows and "[" not in "".join(sources) else ANYTHING


def _summarize(node: Node) -> ItemShape:
    def plain(name: Any) -> str:
        return re.sub(r"[ .]", "_", re.sub(r"""[\]["]""", "", fixed(name).strip()))

    rows = objects(dig(node.settings, "fieldsToSummarize", "values"))
    groups = node.settings.get("fieldsToSplitBy") or ""
    if (
        dig(node.settings, "options", "outputFormat")
        or not all(plain(row.get("field")) for row in rows)
        or "{{" in str(groups)
    ):
        return ANYTHING
    prefixes = _known().summary_prefixes
    totals = [prefixes.get(str(row.get("aggregation", "count")), "") + plain(row.get("field")) for row in rows]
    split_by = [name.strip() for name in fixed(groups).split(",") if name.strip()]
    return _named([*totals, *split_by, *map(plain, split_by)])


def _is_tame(held: Any, how: Any) -> bool:
    """Whether a field of an example or a JSON schema can hold no free text."""
    if how == "fromJson":
        return isinstance(held, int | float)
    return bool(dig(held, "enum")) or dig(held, "type") in ("number", "integer", "boolean")


def _schema(settings: Settings, default: str) -> ItemShape:
    """The top level of the object that a model is held to, from an example or a JSON schema."""
    how = settings.get("schemaType", default)
    if how == "fromAttributes":
        return _named([row.get("name") for row in objects(dig(settings, "attributes", "attributes"))] or [None])
    try:
        given = json.loads(fixed(settings.get("jsonSchemaExample" if how == "fromJson" else "inputSchema")))
    except (ValueError, RecursionError):
        return ANYTHING
    names = mapping(given if how == "fromJson" else dig(given, "properties"))
    if not names or "output" in names or any(dig(given, word) for word in WIDER_SCHEMA):
        return ANYTHING
    return ItemShape({name: TAME if _is_tame(held, how) else ANYTHING for name, held in names.items()})


def _parsed(node: Node) -> ItemShape:
    """The first version of the parser does not put the answer under `output`."""
    return ItemShape({"output": _schema(node.settings, "fromJson")}) if node.version > 1 else ANYTHING


def _prompted(node: Node) -> ItemShape:
    """With a parser, the parser says what is in `output`."""
    if node.settings.get("hasOutputParser") or node.version < CHAT_FIELD_SINCE[node.kind]:
        return ItemShape({"output": ANYTHING, "intermediateSteps": ANYTHING}) if node.kind == "agent" else NO_FILES
    return _listed(node.kind, "", "", "action")


def _open_ai(node: Node) -> ItemShape | None:
    settings = node.settings
    doing = settings.get("resource"), settings.get("operation")
    if "modelId" not in node.given or settings.get("simplify") is False:
        return None
    if doing == ("image", "analyze"):  # from version 2, the item is a list of messages
        return ItemShape({"content": TEXT}) if node.version < 2 else ItemShape(open=True, absent=frozenset({"content"}))
    if doing != ("text", "message") or node.version >= 2:
        return None
    content = OBJECT if settings.get("jsonOutput") else TEXT
    message = ItemShape({"content": content}, open=True)
    return ItemShape({"message": message, "index": TEXT, "finish_reason": TEXT, "logprobs": ANYTHING})


def _with_attachments(node: Node, mail: ItemShape) -> ItemShape:
    """A mail's files are numbered, after a prefix that can be changed."""
    return mail if "Prefix" in node.text else replace(mail, file_starts=("attachment_",))


def _mail(node: Node) -> ItemShape:
    known = _known()
    if node.settings.get("simple", True) is True:
        has, lacks, files = known.simple_mail, known.whole_mail, False
    else:
        has, lacks, files = known.whole_mail, known.simple_mail, True
    mail = ItemShape(dict.fromkeys(sorted(has - lacks), ANYTHING), True, known.chat_fields | lacks, files=files)
    return _with_attachments(node, mail)


def _outlook_mail(node: Node) -> ItemShape:
    return _with_attachments(node, _listed(node.kind, "", "", "trigger"))


def _gmail(node: Node) -> ItemShape | None:
    fetches = node.settings.get("resource") == "message" and node.settings.get("operation") in ("get", "getAll")
    return _mail(node) if fetches and node.version >= 2 else None


def _notion(node: Node) -> ItemShape | None:
    """Unless Simplify is off, a page's properties are spread over its item, with a prefix except by the trigger."""
    gives_pages = node.kind == "notionTrigger" or (
        node.version >= 2 and node.settings.get("resource") == "databasePage"
    )
    if not gives_pages or node.given.get("simple", True) is not True:
        return None
    if node.kind == "notionTrigger":
        return replace(ANYTHING, absent=_known().chat_fields | {"properties"})
    return replace(shape_of(["id", "name", "url", "..."]), files=True, others_start="property_")


def _telegram_update(node: Node) -> ItemShape | None:
    """A bot is sent only the kinds of update that its trigger asks for."""
    asked = node.settings.get("updates")
    if not isinstance(asked, list) or not asked or any(each not in _known().outlines[node.kind] for each in asked):
        return None
    return ItemShape({"update_id": TEXT, **dict.fromkeys(asked, OBJECT)}, files=True)


def _sheet_write(node: Node) -> ItemShape | None:
    """It hands on the columns that it wrote, and no others."""
    columns = mapping(node.settings.get("columns"))
    if node.version < 4 or node.settings.get("operation") not in ("append", "update", "appendOrUpdate"):
        return None
    if columns.get("mappingMode") == "autoMapInputData":
        return SAME_FIELDS
    return _named(list(mapping(columns.get("value"))) or [None]) if columns.get("mappingMode") else None


def _into_field(name: Any, files: bool = False) -> ItemShape:
    return _named([fixed(name).partition(".")[0].partition("[")[0]], files)


def _redis(node: Node) -> ItemShape | None:
    is_get = node.settings.get("operation") == "get" and "dotNotation" not in node.text
    return _into_field(node.settings.get("propertyName", "propertyName")) if is_get else None


def _extracted(node: Node) -> ItemShape | None:
    whole = node.settings.get("operation") in ("text", "fromJson", "binaryToPropery") and "keepSource" not in node.text
    return _into_field(node.settings.get("destinationKey", "data"), files=True) if whole else None


def _request(node: Node) -> ItemShape | None:
    """A reply that is taken as a file leaves the item's fields in place. Text or a full reply is one level down."""
    options = mapping(dig(node.settings, "options", "response", "response"))
    if '"responseFormat":"file"' in node.text:
        about_file = [name for name in _known().full_reply if name != "body"]
        return (
            _named(about_file, files=True)
            if options.get("fullResponse") is True
            else replace(ANYTHING, over_input=True)
        )
    holder = options.get("outputPropertyName", "data")
    if node.version >= 3 and options.get("fullResponse") is True:
        return _named([*_known().full_reply, holder], files=True)
    return _named([holder]) if node.version >= 3 and options.get("responseFormat") == "text" else None


def _github(node: Node) -> ItemShape | None:
    """By default, a file is added to the item, and its content is in no field."""
    fetches_file = node.settings.get("resource") == "file" and node.settings.get("operation") == "get"
    return SAME_FIELDS if fetches_file and node.given.get("asBinaryProperty", True) is True else None


def _scraped(node: Node) -> ItemShape | None:
    rows = objects(dig(node.settings, "extractionValues", "values"))
    extracts = node.kind == "htmlExtract" or node.settings.get("operation") == "extractHtmlContent"
    return _named([row.get("key") for row in rows]) if rows and extracts else None


def _is_detailed(node: Node) -> bool:
    return dig(node.given, "options", "detailedOutput") is True


def reports_every_query(node: Node) -> bool:
    """Whether a query that finds nothing still hands on an item: its success, or its details with an empty list."""
    return node.kind == "mySql" and node.version >= 2 and (node.version < 2.2 or _is_detailed(node))


def _rows(node: Node) -> ItemShape | None:
    """A statement that returns no rows reports its success."""
    operation = node.settings.get("operation") if node.version >= 2 else None
    if node.kind == "mySql" and operation in ("insert", "update", "upsert", "deleteTable"):
        return shape_of(["success", "sql", "data"])
    return ROWS if operation == "executeQuery" and not _is_detailed(node) else None


def _airtable(node: Node) -> ItemShape | None:
    """Versions 2 and 2.1 lift a record's fields to the top of the item when they read it, and not when they write."""
    if node.version >= 2 and node.settings.get("operation") in ("create", "update", "upsert"):
        return shape_of(["id", "createdTime", "fields"])
    is_flat = 2 <= node.version < 2.2 and node.settings.get("operation") in ("get", "search")
    return replace(ANYTHING, absent=frozenset({"fields"})) if is_flat else None


def _resumed(node: Node) -> ItemShape | None:
    """A wait that a call ends hands on that request, or else at its time limit the item that it was given."""
    if node.settings.get("resume") != "webhook":
        return None
    return replace(_listed("webhook", "", "", "trigger"), over_input=bool(node.settings.get("limitWaitTime")))


def _split(node: Node) -> ItemShape | None:
    """If it keeps other fields, each member stays under the list's name, and is not spread over the item."""
    name = fixed(dig(node.settings, "options", "destinationFieldName") or node.settings.get("fieldToSplitOut"))
    keeps = node.settings.get("include") == "allOtherFields" and name.isidentifier()
    return ItemShape({name: ANYTHING}, files=True, over_input=True) if keeps else None


def _merge(node: Node) -> ItemShape | None:
    """One that keeps only the items with no partner says which input each is from."""
    if "Sql" in str(node.settings.get("mode")) or "clashHandling" in node.text:
        return ANYTHING
    return shape_of(["_source"]) if node.settings.get("joinMode") == "keepNonMatches" else None


def _set(node: Node) -> ItemShape:
    """Its fields are the step's own. This says whether there may be more, or files."""
    files = "includeBinary" in node.text
    if node.settings.get("mode") != "raw":
        return ItemShape(files=files)
    names = json_keys(node.settings.get("jsonOutput"))
    plain = names and not any("." in name or "[" in name for name in names)
    return _named(names, files) if plain else ItemShape(open=True, files=files)


# Each answers None where the tables in data/ say what there is to say.
BY_KIND: dict[str, Callable[[Node], ItemShape | None]] = {
    "gmailTrigger": _mail,
    "gmail": _gmail,
    "microsoftOutlookTrigger": _outlook_mail,
    "telegramTrigger": _telegram_update,
    "googleSheets": _sheet_write,
    "airtable": _airtable,
    **dict.fromkeys(("notion", "notionTrigger"), _notion),
    "github": _github,
    "redis": _redis,
    "extractFromFile": _extracted,
    "httpRequest": _request,
    "merge": _merge,
    "wait": _resumed,
    "splitOut": _split,
    **dict.fromkeys(("postgres", "mySql"), _rows),
    "dateTime": lambda node: NOTHING if node.version >= 2 else None,
    "html": _scraped,
    "htmlExtract": _scraped,
    "openAi": _open_ai,
    "formTrigger": _form,
    "form": lambda node: NOTHING if node.settings.get("operation") == "completion" else _form(node),
    "executeWorkflowTrigger": _inputs,
    "chatTrigger": lambda node: replace(ANYTHING, absent=frozenset({"headers", "body"})),
    "manualChatTrigger": lambda node: ANYTHING,
    "aggregate": _aggregate,
    "summarize": _summarize,
    "informationExtractor": lambda node: ItemShape({"output": _schema(node.settings, "fromAttributes")}),
    "outputParserStructured": _parsed,
    **dict.fromkeys(("agent", "chainLlm"), _prompted),
    "set": _set,
}


@cache
def _listed(kind: str, resource: str, operation: str, role: Role) -> ItemShape:
    known = _known()
    for key in (f"{kind}.{resource}.{operation}", f"{kind}.{operation}", f"{kind}.{resource}", kind):
        if key in known.outlines:
            return replace(shape_of(known.outlines[key]), files=kind in known.with_files)
        if key in known.hand_fields_on:
            return SAME_FIELDS
    if role == "trigger":
        return replace(ANYTHING, absent=known.chat_fields)
    if kind in known.add_nothing and role != "approval":
        return NOTHING
    return NO_FILES if kind in known.no_files else ANYTHING


def output(node: Node, role: Role) -> ItemShape:
    kind, settings = node.kind, node.settings
    if role == "approval" and settings.get("operation") == "sendAndWait":
        return _answer(node)
    if kind in BY_KIND and (special := BY_KIND[kind](node)):
        return special
    if kind.startswith("vectorStore"):
        return _listed("vectorStore", "", str(settings.get("mode")), role)
    if (names := _known().reshaped_by.get(kind)) and any(f'"{name}":' in node.text for name in names):
        return ANYTHING
    resource, operation = settings.get("resource"), settings.get("operation")
    return _listed(kind, fixed(resource) if resource else "", fixed(operation) if operation else "", role)


def turns_pages(node: Node) -> bool:
    """Whether a request fetches page after page, and so hands on at least an item for each."""
    paging = dig(node.given, "options", "pagination", "pagination") if node.kind == "httpRequest" else None
    return isinstance(paging, dict) and paging.get("paginationMode") != "off" and paging.get("maxRequests") != 1


def deletes_by_pattern(node: Node) -> bool:
    """Whether a step deletes all the rows that match a pattern. Supabase hands on an item for each."""
    is_deletion = node.kind == "supabase" and node.given.get("operation") == "delete"
    return is_deletion and "like." in str(node.given.get("filterString"))


def file_settings() -> dict[str, str]:
    """By node and operation, the setting that names a file of the incoming item."""
    return _known().file_settings


def field_settings() -> dict[str, frozenset[str]]:
    """By node, the settings that name fields of the incoming item."""
    return _known().field_settings


def named_rows(node: Node) -> Iterator[tuple[str, Any, Settings]]:
    """Each row of a filter or a mapping, after the column that it names and the value that it gives."""
    for group in (group for setting in node.given.values() for group in mapping(setting).values()):
        for row in objects(group):
            yield from (
                (str(row[name]), row.get(value), row) for name, value in _known().named_values.items() if name in row
            )


def with_listing(operation: Operation, node: Node) -> Operation:
    """An operation with what is known of how it lists a table, if it does."""
    known = _known()
    listing = known.listings.get(node.kind)
    if listing is None or operation.name not in listing.operations:
        return operation
    if not any(f'"{name}":' in node.text for name in listing.narrowed_by):
        return replace(operation, unfiltered=True, lists_once=node.version < listing.per_item_since)
    equal = (column for column, _, row in named_rows(node) if str(row.get("condition", "eq")) in known.equalities)
    return replace(operation, matched=tuple(map(str.lower, equal)))
