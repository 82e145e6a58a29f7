"""The reads that certainly find nothing in the item that they look into."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from kit.facts import routes
from kit.facts.analysis import Analysis, fact
from kit.facts.counts import inputs_of
from kit.facts.lineage import fields_set, reads_of
from kit.facts.needs import computed_by, is_counted_on, is_excused, needed, tried_in_turn, unaided_reads, wanted_parts
from kit.facts.replies import given_replies, left_behind, taken_for_list
from kit.facts.shapes import Shapes, shapes
from kit.knowledge.vocabulary import suggests
from kit.model import Program, Step, StepSet
from kit.model.evaluate import output_taken
from kit.model.expr import FALLBACKS, Expr, Ref, refs, walk
from kit.model.shape import ANYTHING, ItemShape, Purpose
from kit.model.values import UNSURE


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
    by_name: bool = False  # the setting holds the field's name, and no expression
    inferred: bool = False  # the item is a reply whose fields are not known, and is only taken to lack this one


def goes_astray(found: Shapes, step: Step, read: Ref) -> int | None:
    """The place in its path at which a read certainly finds nothing. An error can be in any item."""
    if (
        (item := found.read(step.name, read)) is ANYTHING
        or (read.guarded and not step.code)
        or (read.scope == "all" and not step.code)
        or read.path[:1] == ("error",)
    ):
        return None
    if read.binary:
        return None if item.may_carry(*read.path[:1]) else 0
    place = item.missing(read.path)
    if place is not None and step.code and read.scope == "all" and not is_counted_on(step.code.program, read):
        return None  # among all its items, a program may look for several kinds
    return place


def _all_astray(found: Shapes, step: Step, reads: list[Ref]) -> list[tuple[Ref, int]]:
    """Where several places are tried for a value, they count only if it is in none."""
    astray = []
    for read in reads:
        if read.binary or (depth := goes_astray(found, step, read)) is None:
            return []
        astray.append((read, depth))
    return astray


def _is_made_up_for(found: Shapes, step: Step, read: Ref, start: str | None) -> bool:
    """Whether a program tries a read beside one that is there. For one trigger of several, any fallback will do."""
    if start and not any(read in needed(value) for value in fields_set(step).values()):
        return True
    return any(read in tried and not _all_astray(found, step, tried) for tried in tried_in_turn(step))


def _blank_fields(found: Shapes, step: Step, program: Program) -> Iterator[Lack]:
    """The fields that a program makes from nothing but reads that go astray, whatever else it finds."""
    for value in program.fields.values():
        for read, depth in _all_astray(found, step, refs(value)):
            if not is_excused(program, read):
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
            if not (is_excused(program, read) or _is_made_up_for(found, step, read, start)):
                yield Lack(step, "code", read, depth, start)
    if start is None:
        yield from _blank_fields(found, step, program)
    for read in (read for reads in by_item.values() for read in reads):
        place = goes_astray(found, step, read)
        if place is not None and is_counted_on(program, read):
            yield Lack(step, "code", read, place, start, foreseen=True)


def _is_left_to_model(value: Expr) -> bool:
    """Whether a read is only the fallback for what an agent fills in."""
    return value.op in FALLBACKS and value.args[0].op == "chosen"


def _ends_in_read(value: Expr) -> bool:
    """Whether a value is a read, or tries several with nothing to fall back on."""
    return all(map(_ends_in_read, value.args)) if value.op in FALLBACKS else value.op == "ref"


def _lacks_in_settings(found: Shapes, step: Step, start: str | None) -> Iterator[Lack]:
    """For one trigger of several, a test or a fallback may be there to tell them apart."""
    for setting, value in computed_by(step):
        for part in wanted_parts(value):
            if part.op == "ref" or (start is None and not _is_left_to_model(part)):
                for read, depth in _all_astray(found, step, refs(part)):
                    yield Lack(step, setting, read, depth, start, foreseen=not _ends_in_read(part))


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
        if slot.purpose == "field" and (depth := goes_astray(found, step, slot.value.value)) is not None:
            lacking.append(Lack(step, slot.setting, slot.value.value, depth, start, by_name=True))
        if slot.purpose not in ("prompt", "file", "conversation") or slot.value.op != "ref":
            continue
        before = analysis.flow.only[start] if start else analysis.flow.upstream[analysis.flow.host(step.name)]
        chats = analysis.triggers("chat") & before
        has_session = slot.purpose == "conversation" and (chats or slot.setting in step.items.computed)
        if not has_session and (depth := goes_astray(found, step, slot.value.value)) is not None:
            lacking.append(Lack(step, slot.setting, slot.value.value, depth, start, slot.purpose))
    return lacking


def _none_in(item: ItemShape, reads: Iterable[Ref]) -> bool:
    """Whether some reads look into the incoming item, and it has none of their fields."""
    names = {read.path[0] for read in reads if read.is_of_incoming_field}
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


def is_one_slot(analysis: Analysis, lack: Lack) -> bool:
    """Whether a read only pads a tested text, or is one detail of several in a prompt or a message."""
    step, found = lack.step, shapes(analysis, lack.start)

    def there(reads: Iterable[Ref]) -> int:
        return sum(found.read(step.name, read).missing(read.path) is None for read in reads)

    def beside(values: Iterable[Expr]) -> Iterable[Ref]:
        texts = (set(refs(node)) for value in values for node in walk(value) if node.op == "concat")
        return next((reads for reads in texts if lack.read in reads), ())

    if step.routes and not step.model:
        return there(beside(route.when for route in step.routes if route.when)) >= 1
    if step.code or suggests("prose", *lack.read.path[-1:]):
        return False
    messages = (value for name, value in fields_set(step).items() if suggests("chat_text", name))
    return there(beside(step.items.computed.values() if step.model else messages)) >= 2


def everyday_starts(analysis: Analysis) -> StepSet:
    """The triggers, if there are several, less those that only a person testing the workflow uses."""
    triggers = analysis.role("trigger")
    if len(triggers) < 2:
        return analysis.flow.none
    return (triggers - analysis.triggers("manual")).where(lambda step: not (step.trigger and step.trigger.editor_only))


def _in_wrong_form(analysis: Analysis) -> Iterator[Lack]:
    for step, read, depth in routes.ruled_out(analysis):
        yield from (Lack(step, name, read, depth, None) for name, each in unaided_reads(step) if each == read)


def _unmatched(analysis: Analysis, step: Step) -> Iterator[Lack]:
    """The fields by which a join pairs its items, and that the one way into an input never brings."""
    inputs = inputs_of(analysis.flow, step.name) if step.join and step.join.on else []
    if step.join is None or [len(edges) for edges in inputs] != [1, 1]:
        return
    items = shapes(analysis, None).ways_in(step.name)
    for names in step.join.on:
        for name, (edge,) in zip(names, inputs, strict=True):
            item, path = items[edge.source], tuple(name.split("."))
            if "[" not in name and not item.at(name) and (depth := item.missing(path)) is not None:
                yield Lack(step, "conditions", Ref(path), depth, None, way=edge.source, by_name=True)


@fact
def lacks(analysis: Analysis) -> list[Lack]:
    """In run order. A helper that serves several steps sees another item in each, and is left out."""
    flow, found = analysis.flow, list[Lack]()
    if flow.fragment:
        return found
    triggers, starts = analysis.role("trigger"), list(everyday_starts(analysis))
    after_replies, in_any_run = given_replies(analysis), shapes(analysis, None)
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
        if not own and step.name in after_replies:
            lost = left_behind(analysis, step)
            own = [Lack(step, name, read, 0, None, foreseen=aided, inferred=True) for name, read, aided in lost]
        own = own or [Lack(step, setting, read, 0, None) for setting, read in taken_for_list(analysis, step)]
        for start in starts if starts and not own and len(flow.upstream[step.name] & triggers) > 1 else ():
            if not own and step in flow.after[start.name]:
                own = _lacks_in(analysis, shapes(analysis, start.name), step, start.name)
                own = own if own and runs_alike_for(analysis, start, step) else []
        if not own and step.items.computed and step.name in rejoined and any(r.step is None for r in step.items.reads):
            own = list(_lacks_on_a_way(analysis, step))
        found += own
    found += (lack for step in analysis.role("merge") for lack in _unmatched(analysis, step))
    return found + list(_in_wrong_form(analysis))
