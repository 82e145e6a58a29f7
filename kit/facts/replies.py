"""What a service's reply cannot hold, though its fields are not known."""

import re
from collections.abc import Container

from kit.facts import harm
from kit.facts.analysis import Analysis
from kit.facts.lineage import fields_set, hands_on, reads_of
from kit.facts.needs import (
    OF_A_LIST,
    computed_by,
    is_counted_on,
    needed,
    takes_only_list,
    tested_for,
    unaided_reads,
    wanted_parts,
)
from kit.facts.shapes import shapes
from kit.knowledge.vocabulary import suggests
from kit.model import Step
from kit.model.expr import FALLBACKS, Ref, lit, refs
from kit.model.shape import ANYTHING

OWN_NAME = re.compile(r"^[A-Z]|[a-z](?:[A-Z]|_[a-z]| \w)")  # a heading or several words, which no reply has by chance

CAMEL_CASE, SNAKE_CASE = re.compile(r"[a-z]+(?:[A-Z][a-z\d]*)+"), re.compile(r"[a-z]_[a-z]")
QUOTED_CAMEL_CASE = re.compile(r"""["`][a-z]+[A-Z]""")


def is_coined_before(analysis: Analysis, step: Step, name: str) -> bool:
    """Whether the workflow has itself named a field, or has read it from its trigger or from a table."""
    earlier = analysis.flow.upstream[step.name]
    given = (fields_set(maker).get(name) for maker in earlier & analysis.role("transform", "code"))
    if any(value not in (None, lit(None)) for value in given):  # null keeps its place for a later step
        return True
    reads = ((reader, read) for reader in earlier for read in reads_of(reader) if read.path[:1] == (name,))
    makers = (maker for reader, read in reads for maker in analysis.lineage.makers(reader.name, read))
    return any(maker.trigger or analysis.effects[maker.name].family == "database" for maker in makers)


def _may_fetch_file(analysis: Analysis, request: Step) -> bool:
    """A reply that is a file is added to the item. What is fetched may be one, unless a step reads it by name."""
    later = analysis.flow.later(request.name)
    wanted = [(step, slot.value.value) for step in later for slot in step.items.slots if slot.purpose == "file"]
    wanted += [(step, read) for step in later for read in step.items.reads if read.binary]
    if request.items.output.over_input or any(request in analysis.lineage.makers(s.name, read) for s, read in wanted):
        return not (request.call and suggests("text_completion", request.call.path))
    posts = request in analysis.writes or request in analysis.models
    if posts or (request.call and suggests("api_address", request.call.host + request.call.path)):
        return False
    if any(suggests("file_link", *read.path[-1:]) for read in request.items.reads):
        return True
    return not any(read.step == request.name for step in later for read in step.items.reads)


def _gives_receipt(analysis: Analysis, step: Step) -> bool:
    """Whether a step hands on a service's receipt for a write. A table hands on a row, with the owners' names."""
    if step.role != "action" or step.code or step.items.output is not ANYTHING:
        return False
    if step.call:
        return harm.is_chat_message(analysis, step)
    effect = analysis.effects[step.name]
    return effect.effect == "write" and effect.family != "database" and not effect.stores


def _gives_own_fields(analysis: Analysis, step: Step) -> bool:
    """Whether a stock connector hands on a record of its service, whose fields the owners do not name.

    One that fetches or edits a file may add that to the item, and nothing is known of a community node.
    """
    effect, output = analysis.effects[step.name], step.items.output
    if step.role != "action" or step.call or step.code or step.model or not output.open or output.over_input:
        return False
    is_stock = effect.basis == "catalogue" and effect.effect in ("read", "write") and step.app != step.type
    may_add_file = effect.thing == "file" and effect.effect == "read"
    return is_stock and not may_add_file and effect.family not in ("", "database") and not hands_on(step)


def _names_columns_otherwise(step: Step, name: str) -> bool:
    """Whether a name is in camel case, and a statement that does not hold it writes its columns with underscores."""
    text = step.sql.text if step.sql and step.items.output.of_query else ""
    is_styled = SNAKE_CASE.search(text) and not QUOTED_CAMEL_CASE.search(text)
    return bool(is_styled and CAMEL_CASE.fullmatch(name)) and name not in text


def _gives_new_row(analysis: Analysis, step: Step) -> bool:
    """Whether a step hands on a row that it has just made from some named columns."""
    effect = analysis.effects[step.name]
    adds_row = effect.kind == "create" and effect.family == "database" and not step.call
    return adds_row and bool(step.items.fields) and step.items.output.open


def _may_name(request: Step, name: str) -> bool:
    """Whether a service may know a field's name. It is not told by a write that sends the value under another."""
    if (request.call and request.call.method == "GET") or suggests("any_id", name):
        return name.encode() in request.settings
    return re.search(rb"(?<!\.)" + re.escape(name.encode()), request.settings) is not None


def _never_told(analysis: Analysis, request: Step, name: str) -> bool:
    """Whether a request comes after the step that coined a field, and shows the service neither it nor its item.

    The receipt for a chat message holds none of the fields that its text was made from.
    """
    if _gives_new_row(analysis, request):
        is_unnamed = name not in (request.items.fields or ()) and not suggests("row_default", name)
        return is_unnamed and is_coined_before(analysis, request, name)
    if _gives_receipt(analysis, request):
        may_echo = not harm.is_chat_message(analysis, request) and f'"{name}"'.encode() in request.settings
        return not may_echo and is_coined_before(analysis, request, name)
    if _gives_own_fields(analysis, request) or _names_columns_otherwise(request, name):
        may_have = suggests("reply_field", name) or f'"{name}"'.encode() in request.settings
        return not may_have and is_coined_before(analysis, request, name)
    if request.call and request.call.method == "PATCH" and analysis.effects[request.name].family == "database":
        return False  # the row has other columns too
    if not request.call or _may_name(request, name) or not all(read.path for read in request.items.reads):
        return False
    return is_coined_before(analysis, request, name) and not _may_fetch_file(analysis, request)


def _finds_a_reply(analysis: Analysis, step: Step, read: Ref) -> bool:
    """On every way to a step. For a setting, one way is enough if it comes straight from the request."""
    makers = analysis.flow.set_of(each.step.name for each in analysis.lineage.sources(step.name, read))
    if not (replies := makers.where(lambda maker: _never_told(analysis, maker, read.path[0]))):
        return False
    leaving = shapes(analysis, None).leaving
    makers -= (makers - replies).where(lambda maker: not leaving.get(maker.name, ANYTHING).at(read.path[0]))
    straight = not (step.code or step.routes) and any(edge.source in replies for edge in analysis.flow.into[step.name])
    return replies == makers or straight


def _replaces_item(analysis: Analysis, step: Step) -> bool:
    """Whether a step hands on a bare reply, a receipt or a table's rows."""
    if step.call:
        return step.items.output is ANYTHING
    gives_table = analysis.effects[step.name].family == "database" and not hands_on(step)
    return gives_table or (step in harm.messages(analysis) and _gives_receipt(analysis, step))


def _goes_deep(analysis: Analysis, read: Ref) -> bool:
    """Whether a path goes into a request's body, or so far into an item that no row or reply has it by chance."""
    return len(read.path) > (1 if read.path[0] == analysis.engine.payload_field else 2)


def _takes_reply_for_payload(analysis: Analysis, step: Step, read: Ref) -> bool:
    """Whether a read goes into a trigger's payload, though a bare reply has taken the place of that item.

    A program may look there for a full reply, so it counts only if an earlier step has read the same.
    """
    makers = analysis.lineage.makers(step.name, read)
    if not makers or not all(_replaces_item(analysis, maker) for maker in makers):
        return False
    earlier = analysis.flow.upstream[step.name]
    if read.path[0] == analysis.engine.payload_field and earlier & analysis.triggers("webhook") and not step.code:
        return not any(maker.call and _may_fetch_file(analysis, maker) for maker in makers)
    alike = ((each, other) for each in earlier for other in reads_of(each) if other.path[:2] == read.path[:2])
    return any(maker.trigger for each, other in alike for maker in analysis.lineage.makers(each.name, other))


def _is_bare_reply(analysis: Analysis, step: Step, read: Ref) -> bool:
    """Whether a step takes the status from a fetch that hands on only the body, and has nothing else to go by."""
    makers = analysis.lineage.makers(step.name, read)
    are_fetches = all(each.call and each.call.method in ("GET", "HEAD") for each in makers)
    tries_others = any(suggests("outcome", *other.path[:1]) for other in reads_of(step))
    return bool(makers) and are_fetches and all(each.items.output is ANYTHING for each in makers) and not tries_others


def gives_rows(analysis: Analysis, step: Step) -> bool:
    """Whether a step hands on an item for each member of a list that it fetches, and never the list."""
    effect = analysis.effects[step.name]
    is_query = step.sql is not None and effect.effect != "unknown"  # a stored procedure may give several lists
    return step.items.spreads_lists or is_query or (effect.many and not step.call and step.role == "action")


def _takes_item_for_list(analysis: Analysis, step: Step, read: Ref) -> bool:
    """Whether a step reads an item by place or length, though a reply that is a list has been spread over items."""
    if read.path[0] not in OF_A_LIST or analysis.engine.reads_own_way:  # there, 0 is the name of a first column
        return False
    if step.code and not (is_counted_on(step.code.program, read) or takes_only_list(step.code.program, read)):
        return False
    makers = analysis.lineage.makers(step.name, read)
    return bool(makers) and all(gives_rows(analysis, each) for each in makers)


def _tried_in_vain(step: Step, lost: list[Ref]) -> list[tuple[str, Ref, bool]]:
    """The settings that try only such reads before they fall back on a fixed value."""
    parts = ((setting, part) for setting, value in computed_by(step) for part in wanted_parts(value))
    tried = ((setting, refs(part)) for setting, part in parts if part.op in FALLBACKS and not step.code)
    return [(setting, reads[0], True) for setting, reads in tried if reads and set(reads) <= set(lost)]


def left_behind(analysis: Analysis, step: Step) -> list[tuple[str, Ref, bool]]:
    """The reads of a coined field from a service's reply, which has taken the place of the item that held it.

    Each comes with its setting, and with whether a fallback is used in its place.
    """
    if not (of_item := [read for read in reads_of(step) if read.is_of_incoming_field]):
        return []
    lost = [read for read in of_item if OWN_NAME.search(read.path[0]) and _finds_a_reply(analysis, step, read)]
    lost += [read for read in of_item if suggests("status_code", read.path[0]) and _is_bare_reply(analysis, step, read)]
    lost += [read for read in of_item if _takes_item_for_list(analysis, step, read)]
    into_payload = (read for read in of_item if _goes_deep(analysis, read))
    of_payload = [read for read in into_payload if _takes_reply_for_payload(analysis, step, read)]
    if not (lost or of_payload):
        return []
    choices = ((setting, arm) for setting, value in computed_by(step) if value.op == "if" for arm in value.args[1:])
    chosen = [(setting, read) for setting, arm in choices for read in needed(arm) if read in of_payload]
    unaided = [(setting, read) for setting, read in unaided_reads(step) if read in lost or read in of_payload]
    return [(setting, read, False) for setting, read in unaided + chosen] + _tried_in_vain(step, lost)


def taken_for_list(analysis: Analysis, step: Step) -> list[tuple[str, Ref]]:
    """The same for a read by place of a reply that is named."""
    named = (read for read in step.items.reads if read.step and read.path and read.path[0] in OF_A_LIST)
    if not (lost := [read for read in named if read.scope != "all" and _takes_item_for_list(analysis, step, read)]):
        return []
    tested = [("conditions", read) for read in tested_for(step) if read.path == ("length",)]
    return [(setting, read) for setting, read in (*unaided_reads(step), *tested) if read in lost]


def given_replies(analysis: Analysis) -> Container[str]:
    """The steps that a request's reply or a table's row reaches as it came."""
    flow, reached, has_payload = analysis.flow, set[str](), bool(analysis.triggers("webhook", "event"))
    pending = [
        step
        for step in analysis.role("action")
        if flow.out[step.name]
        if step.call
        or step.sql
        or gives_rows(analysis, step)
        or _gives_receipt(analysis, step)
        or _gives_new_row(analysis, step)
        or _gives_own_fields(analysis, step)
        or (has_payload and _replaces_item(analysis, step))
    ]
    while pending:
        for edge in flow.out[pending.pop().name]:
            if edge.target not in reached:
                reached.add(edge.target)
                if not (step := flow.workflow[edge.target]).disabled and hands_on(step):
                    pending.append(step)
    return reached
