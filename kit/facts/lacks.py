"""The reads that certainly find nothing in the item that they look into."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import chain

from msgspec import Struct

from kit.facts import harm, routes
from kit.facts.analysis import Analysis, fact
from kit.facts.lineage import fields_set, hands_on, reads_of
from kit.facts.shapes import Shapes, shapes
from kit.knowledge.vocabulary import suggests
from kit.model import Program, Step, StepSet
from kit.model.evaluate import output_taken
from kit.model.expr import Expr, Ref, refs, walk
from kit.model.shape import ANYTHING, ItemShape, Purpose
from kit.model.values import UNSURE

OWN_NAME = re.compile(r"^[A-Z]|[a-z](?:[A-Z]|_[a-z]| \w)")  # a heading or several words, which no reply has by chance
FORGIVING = ("or", "coalesce", "exists", "empty", "not", "if", "and")  # their author reckons with a missing value


class Lack(Struct, frozen=True):
    """A read that certainly finds nothing."""

    step: Step
    setting: str
    read: Ref
    depth: int  # how much of the read's path is there
    start: str | None  # the trigger in whose runs that is so, if not in all
    fails: Purpose | None = None  # what it is for, if the step cannot run without it
    foreseen: bool = False  # there is a fallback or a test for its absence, which then always decides
    way: str | None = None  # the step for whose items that is so, where several ways meet


def _wants(value: Expr) -> Iterator[Expr]:
    """The reads in a value, and the parts that reckon with a missing one."""
    pending = [value]
    while pending:
        node = pending.pop()
        if node.op == "ref" or node.op in FORGIVING or (node.op == "opaque" and node.value == "either"):
            yield node
        else:
            pending += reversed(node.args)


def needed(value: Expr) -> Iterator[Ref]:
    """The reads in a value whose absence its author did not reckon with."""
    return (node.value for node in _wants(value) if node.op == "ref")


def _values(step: Step) -> Iterable[tuple[str, Expr]]:
    """What a step computes, by setting. Each of a route's tests stands alone."""
    if not step.routes or step.model:
        return step.items.computed.items()
    tests = (route.when for route in step.routes if route.when)
    return [("conditions", part) for test in tests for part in (test.args if test.op in ("and", "or") else [test])]


def tested_for(step: Step) -> list[Ref]:
    """The reads whose absence a step's routes reckon with."""
    tests = (part for _, value in _values(step) for part in _wants(value)) if step.routes else ()
    return [read for part in tests if part.op != "ref" for read in refs(part)]


def goes_astray(found: Shapes, step: Step, read: Ref) -> int | None:
    """The place in its path at which a read certainly finds nothing. An error can be in any item."""
    if (
        (item := found.read(step.name, read)) is ANYTHING
        or (read.guarded and not step.code)
        or read.scope == "all"
        or read.path[:1] == ("error",)
    ):
        return None
    if read.binary:
        return None if item.files else 0
    return item.missing(read.path)


def _all_astray(found: Shapes, step: Step, reads: list[Ref]) -> list[tuple[Ref, int]]:
    """Where several places are tried for a value, they count only if it is in none."""
    astray = []
    for read in reads:
        if read.binary or (depth := goes_astray(found, step, read)) is None:
            return []
        astray.append((read, depth))
    return astray


def _is_type_checked(program: Program, read: Ref) -> bool:
    """Whether a program asks if a field holds a list at all, and so is ready to do without it."""
    checks = (
        call for call in (program.reach.calls if program.reach else ()) if suggests("type_check", str(call.value))
    )
    return any(each.path[:1] == read.path[:1] for call in checks for each in refs(call))


def _only_logged(program: Program, read: Ref) -> bool:
    logs = (call for call in (program.reach.calls if program.reach else ()) if suggests("logging", str(call.value)))
    results = (*program.fields.values(), *program.tests)
    return any(read in refs(call) for call in logs) and not any(read in refs(value) for value in results)


def _asked_about(test: Expr) -> Iterator[Ref]:
    """The fields that a condition looks at as they came, and not after they were worked on."""
    if test.op == "ref":
        yield test.value
    elif test.op != "opaque" or test.value in ("typeof", "length"):
        yield from (read for part in test.args for read in _asked_about(part))


def _is_counted_on(program: Program, read: Ref) -> bool:
    """Whether a program takes a field as it is: it does not test it, catch its failure or try another for it."""
    asked = (each for test in program.questions for each in _asked_about(test))
    tried = (each for value in program.tried for each in refs(value))
    is_hedged = any((each.step, each.path[:1]) == (read.step, read.path[:1]) for each in chain(asked, tried))
    return not (is_hedged or read.guarded)


def _is_excused(program: Program, read: Ref) -> bool:
    return _only_logged(program, read) or _is_type_checked(program, read)


def _is_made_up_for(found: Shapes, step: Step, read: Ref, start: str | None) -> bool:
    """Whether a program tries a read beside one that is there. For one trigger of several, any fallback will do."""
    if start and not any(read in needed(value) for value in fields_set(step).values()):
        return True
    choices = (node for value in fields_set(step).values() for node in walk(value) if node.op in ("or", "coalesce"))
    return any(read in (tried := refs(choice)) and not _all_astray(found, step, tried) for choice in choices)


def _blank_fields(found: Shapes, step: Step, program: Program) -> Iterator[Lack]:
    """The fields that a program makes from nothing but reads that go astray, whatever else it finds."""
    for value in program.fields.values():
        for read, depth in _all_astray(found, step, refs(value)):
            if not _is_type_checked(program, read):
                yield Lack(step, "code", read, depth, None, foreseen=value.op != "ref")


def _lacks_in_program(found: Shapes, step: Step, program: Program, start: str | None) -> Iterator[Lack]:
    """A program may try any of the fields that it reads of an item for one value, and may read what it has set."""
    by_item: dict[str | None, list[Ref]] = {}
    for read in program.reads:
        if read.path and not read.binary:
            may_be_own = read.path[0] in program.fields and (read.step is None or program.keeps_fields is None)
            says_nothing = may_be_own and not found.read(step.name, read).open
            by_item.setdefault(read.step, []).extend([] if says_nothing else [read])
    for name, reads in by_item.items():
        if any(suggests("answer", read.path[0]) for read in reads):  # they may be mere fallbacks
            texts = (read for read in program.reads if read.step == name and suggests("answer", *read.path[:1]))
            reads += [read for read in texts if read.path[0] in found.read(step.name, read).fields]
        for read, depth in _all_astray(found, step, reads):
            if not (_is_excused(program, read) or _is_made_up_for(found, step, read, start)):
                yield Lack(step, "code", read, depth, start)
    if start is None:
        yield from _blank_fields(found, step, program)
    for read in (read for reads in by_item.values() for read in reads):
        place = goes_astray(found, step, read)
        if place is not None and _is_counted_on(program, read) and not _is_excused(program, read):
            yield Lack(step, "code", read, place, start, foreseen=True)


def _is_left_to_model(value: Expr) -> bool:
    """Whether a read is only the fallback for what an agent fills in."""
    return value.op in ("or", "coalesce") and value.args[0].op == "chosen"


def _lacks_in_settings(found: Shapes, step: Step, start: str | None) -> Iterator[Lack]:
    """For one trigger of several, a test or a fallback may be there to tell them apart."""
    for setting, value in _values(step):
        for part in _wants(value):
            if part.op == "ref" or (start is None and not _is_left_to_model(part)):
                for read, depth in _all_astray(found, step, refs(part)):
                    yield Lack(step, setting, read, depth, start, foreseen=part.op != "ref")


def _tries_spellings(found: Shapes, lack: Lack) -> bool:
    """Whether a test also looks for the field under another spelling, which is there."""
    if not lack.step.routes:
        return False
    letters = {read: re.sub(r"[\W_]", "", "".join(read.path).casefold()) for read in (*reads_of(lack.step), lack.read)}
    alike = (read for read in letters if letters[read] == letters[lack.read] and read.step == lack.read.step)
    return any(goes_astray(found, lack.step, read) is None for read in alike)


def _lacks_in(analysis: Analysis, found: Shapes, step: Step, start: str | None) -> list[Lack]:
    lacking: list[Lack] = []
    is_known = found.given(step.name) is not ANYTHING
    if [read for read in reads_of(step) if (is_known or read.step) and goes_astray(found, step, read) is not None]:
        lacking += (lack for lack in _lacks_in_settings(found, step, start) if not _tries_spellings(found, lack))
        if step.code and step.code.reader:
            lacking += _lacks_in_program(found, step, step.code.program, start)
    for slot in step.items.slots:
        if slot.purpose not in ("prompt", "file", "conversation") or slot.value.op != "ref":
            continue
        chats = analysis.triggers("chat") & (analysis.flow.only[start] if start else analysis.flow.every)
        has_session = slot.purpose == "conversation" and (chats or slot.setting in step.items.computed)
        if not has_session and (depth := goes_astray(found, step, slot.value.value)) is not None:
            lacking.append(Lack(step, slot.setting, slot.value.value, depth, start, slot.purpose))
    return lacking


def _none_in(item: ItemShape, reads: Iterable[Ref]) -> bool:
    """Whether some reads look into the incoming item, and it has none of their fields."""
    names = {read.path[0] for read in reads if read.step is None and read.path and not read.binary}
    return bool(names) and "error" not in names and not any(map(item.at, names))


def _lacks_on_a_way(analysis: Analysis, step: Step) -> Iterator[Lack]:
    """The settings that find nothing in what one of several ways brings. A transform may take a field from each way."""
    for way, item in shapes(analysis, None).ways_in(step.name).items():
        if item is ANYTHING or way in analysis.triggers("manual") or way in analysis.on_failure:
            continue
        for setting, value in step.items.computed.items():
            if _none_in(item, step.items.reads if step.role == "transform" else refs(value)):
                own = (read for read in needed(value) if _none_in(item, [read]))
                yield from (Lack(step, setting, read, 0, None, way=way) for read in own)


def is_coined_before(analysis: Analysis, step: Step, name: str) -> bool:
    """Whether the workflow has itself named a field, or has read it from its trigger or from a table."""
    earlier = analysis.flow.upstream[step.name]
    if any(name in fields_set(maker) for maker in earlier & analysis.role("transform", "code")):
        return True
    reads = ((reader, read) for reader in earlier for read in reads_of(reader) if read.path[:1] == (name,))
    makers = (source.step for reader, read in reads for source in analysis.lineage.sources(reader.name, read))
    return any(maker.trigger or analysis.effects[maker.name].family == "database" for maker in makers)


def _may_fetch_file(analysis: Analysis, request: Step) -> bool:
    """A reply that is a file is added to the item. What is fetched may be one, unless a step reads it by name."""
    later = analysis.flow.later(request.name)
    reads = [read for step in later for read in step.items.reads]
    takes_file = any(slot.purpose == "file" for step in later for slot in step.items.slots)
    if request.items.output.over_input or takes_file or any(read.binary for read in reads):
        return not (request.call and suggests("text_completion", request.call.path))
    posts = request in analysis.writes or request in analysis.models
    if posts or (request.call and suggests("api_address", request.call.host + request.call.path)):
        return False
    return not any(read.step == request.name for read in reads)


def _gives_receipt(analysis: Analysis, step: Step) -> bool:
    """Whether a step hands on a service's receipt for a write. A table hands on a row, with the owners' names."""
    if step.role != "action" or step.code or step.items.output is not ANYTHING:
        return False
    if step.call:
        return harm.is_chat_message(analysis, step)
    effect = analysis.effects[step.name]
    return effect.effect == "write" and effect.family != "database" and not effect.stores


def _never_told(analysis: Analysis, request: Step, name: str) -> bool:
    """Whether a request comes after the step that coined a field, and shows the service neither it nor its item.

    The receipt for a chat message holds none of the fields that its text was made from.
    """
    if _gives_receipt(analysis, request):
        may_echo = not harm.is_chat_message(analysis, request) and f'"{name}"'.encode() in request.settings
        return not may_echo and is_coined_before(analysis, request, name)
    if not request.call or name.encode() in request.settings or not all(read.path for read in request.items.reads):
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


def unaided_reads(step: Step) -> list[tuple[str, Ref]]:
    """The reads that nothing makes up for. A program may try a named step for the same field."""
    if step.code:
        tried = {read.path[:1] for read in step.items.reads if read.step}
        return [("code", read) for read in step.items.reads if read.path[:1] not in tried]
    return [(setting, read) for setting, value in _values(step) for read in needed(value)]


def _replaces_item(analysis: Analysis, step: Step) -> bool:
    """Whether a step hands on a bare reply or a table's rows."""
    effect = analysis.effects[step.name]
    return step.items.output is ANYTHING if step.call else (effect.effect, effect.family) == ("read", "database")


def _takes_reply_for_payload(analysis: Analysis, step: Step, read: Ref) -> bool:
    """Whether a read goes into a webhook's payload, though a bare reply has taken the place of that item."""
    makers = [source.step for source in analysis.lineage.sources(step.name, read)]
    if not makers or not all(_replaces_item(analysis, maker) for maker in makers):
        return False
    earlier = analysis.flow.upstream[step.name]
    alike = ((each, other) for each in earlier for other in reads_of(each) if other.path[:2] == read.path[:2])
    return any(source.step.trigger for each, other in alike for source in analysis.lineage.sources(each.name, other))


def _is_bare_reply(analysis: Analysis, step: Step, read: Ref) -> bool:
    """Whether a step takes the status from a fetch that hands on only the body, and has nothing else to go by."""
    makers = [source.step for source in analysis.lineage.sources(step.name, read)]
    are_fetches = all(each.call and each.call.method in ("GET", "HEAD") for each in makers)
    tries_others = any(suggests("outcome", *other.path[:1]) for other in reads_of(step))
    return bool(makers) and are_fetches and all(each.items.output is ANYTHING for each in makers) and not tries_others


def _takes_item_for_list(analysis: Analysis, step: Step, read: Ref) -> bool:
    """Whether a step reads an item by place or length, though a reply that is a list has been spread over items."""
    if read.path[0] not in ("0", "length") or (step.code and not _is_counted_on(step.code.program, read)):
        return False
    makers = [source.step for source in analysis.lineage.sources(step.name, read)]
    return bool(makers) and all(each.items.spreads_lists for each in makers)


def _left_behind(analysis: Analysis, step: Step) -> list[Lack]:
    """The reads of a coined field from a service's reply, which has taken the place of the item that held it."""
    if not (of_item := [read for read in reads_of(step) if read.step is None and read.path and not read.binary]):
        return []
    lost = [read for read in of_item if OWN_NAME.search(read.path[0]) and _finds_a_reply(analysis, step, read)]
    lost += [read for read in of_item if suggests("status_code", read.path[0]) and _is_bare_reply(analysis, step, read)]
    lost += [read for read in of_item if _takes_item_for_list(analysis, step, read)]
    into_payload = (read for read in of_item if read.path[0] == analysis.engine.payload_field and read.path[1:])
    of_payload = [read for read in into_payload if _takes_reply_for_payload(analysis, step, read)]
    if not (lost or of_payload):
        return []
    choices = ((setting, arm) for setting, value in _values(step) if value.op == "if" for arm in value.args[1:])
    chosen = [(setting, read) for setting, arm in choices for read in needed(arm) if read in of_payload]
    unaided = [(setting, read) for setting, read in unaided_reads(step) if read in lost or read in of_payload]
    return [Lack(step, setting, read, 0, None) for setting, read in unaided + chosen]


def _given_replies(analysis: Analysis) -> Container[str]:
    """The steps that a request's reply or a table's row reaches as it came."""
    flow, reached, has_payload = analysis.flow, set[str](), bool(analysis.triggers("webhook"))
    pending = [
        step
        for step in analysis.role("action")
        if step.call or _gives_receipt(analysis, step) or (has_payload and _replaces_item(analysis, step))
    ]
    while pending:
        for edge in flow.out[pending.pop().name]:
            if edge.target not in reached:
                reached.add(edge.target)
                if not (step := flow.workflow[edge.target]).disabled and hands_on(step):
                    pending.append(step)
    return reached


def _sure_way(analysis: Analysis, start: Step, test: Step) -> int | None:
    """The output that a test takes in all of a trigger's runs, for want of the fields that it looks at."""
    found = shapes(analysis, start.name)
    return output_taken(test, lambda read: UNSURE if goes_astray(found, test, read) is None else None)


def runs_alike_for(analysis: Analysis, start: Step, step: Step) -> bool:
    """Whether a trigger leads to a step with no test on the way that could keep its runs from there."""
    flow = analysis.flow

    def may_turn_away(each: Step) -> bool:
        if each.code:
            return each.code.program.drops or each.code.program.throws or each.code.program.reach is None
        if not each.routes:
            return False
        way = _sure_way(analysis, start, each)
        return way is None or step not in flow.route(each.name, way)

    others = flow.none.union(flow.after[each.name] for each in flow.triggers if each is not start)
    return step in flow.after[start.name] and not any(map(may_turn_away, flow.between(start.name, step.name) & others))


def lacks_one_of_many(analysis: Analysis, lack: Lack) -> bool:
    """Whether a step only quotes a field to a model, beside others of the same item that are there."""
    step, found = lack.step, shapes(analysis, lack.start)
    if step.routes or not step.model or suggests("prose", *lack.read.path[-1:]):
        return False
    beside = (read for read in step.items.reads if read.step == lack.read.step and read.path)
    return any(found.read(step.name, read).missing(read.path) is None for read in beside)


def everyday_starts(analysis: Analysis) -> StepSet:
    """The triggers, if there are several, less those that only a person testing the workflow uses."""
    triggers = analysis.role("trigger")
    if len(triggers) < 2:
        return analysis.flow.none
    return (triggers - analysis.triggers("manual")).where(lambda step: not (step.trigger and step.trigger.editor_only))


def _in_wrong_form(analysis: Analysis) -> Iterator[Lack]:
    for step, read, depth in routes.ruled_out(analysis):
        yield from (Lack(step, name, read, depth, None) for name, each in unaided_reads(step) if each == read)


@fact
def lacks(analysis: Analysis) -> list[Lack]:
    """In run order. A helper that serves several steps sees another item in each, and is left out."""
    flow, found = analysis.flow, list[Lack]()
    if flow.fragment:
        return found
    triggers, starts = analysis.role("trigger"), list(everyday_starts(analysis))
    given_replies, in_any_run = _given_replies(analysis), shapes(analysis, None)
    rejoined = (
        analysis.rejoined
        and (analysis.rejoined & analysis.role("action", "call", "transform", "respond")) - flow.helping
    )
    for step in flow.live:
        if step.role == "trigger" or not (step.items.reads or step.items.slots or step.routing.routes):
            continue
        if step.name in flow.user and step in flow.shared_helpers:
            continue
        own = _lacks_in(analysis, in_any_run, step, None)
        if not own and step.name in given_replies:
            own = _left_behind(analysis, step)
        for start in starts if starts and not own and len(flow.upstream[step.name] & triggers) > 1 else ():
            if not own and step in flow.after[start.name]:
                own = _lacks_in(analysis, shapes(analysis, start.name), step, start.name)
                own = own if own and runs_alike_for(analysis, start, step) else []
        if not own and step.items.computed and step.name in rejoined and any(r.step is None for r in step.items.reads):
            own = list(_lacks_on_a_way(analysis, step))
        found += own
    return found + list(_in_wrong_form(analysis))
