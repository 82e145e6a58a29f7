"""Which of its reads a step counts on, and which it is ready to do without."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec.structs import replace

from kit.facts.lineage import fields_set
from kit.knowledge.vocabulary import suggests
from kit.model import Program, Step
from kit.model.expr import FALLBACKS, Expr, Ref, refs, walk
from kit.model.program import LIST_CALLS

FORGIVING = ("or", "coalesce", "exists", "empty", "not", "if", "and")  # their author reckons with a missing value
OF_A_LIST = ("0", "length", *LIST_CALLS)  # what is read from a value that is taken for a list


def wanted_parts(value: Expr) -> Iterator[Expr]:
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
    return (node.value for node in wanted_parts(value) if node.op == "ref")


def computed_by(step: Step) -> Iterable[tuple[str, Expr]]:
    """What a step computes, by setting. Each of a route's tests stands alone."""
    if not step.routes or step.model:
        return step.items.computed.items()
    tests = (route.when for route in step.routes if route.when)
    return [("conditions", part) for test in tests for part in (test.args if test.op in ("and", "or") else [test])]


def tested_for(step: Step) -> list[Ref]:
    """The reads whose absence a step's routes reckon with."""
    tests = (part for _, value in computed_by(step) for part in wanted_parts(value)) if step.routes else ()
    return [read for part in tests if part.op != "ref" for read in refs(part)]


def calls_for(program: Program, topic: str) -> list[Expr]:
    """A program's calls whose names are in one of the word lists."""
    return [call for call in program.calls if suggests(topic, str(call.value))]


def _is_type_checked(program: Program, read: Ref) -> bool:
    """Whether a program asks what type a field has, and so is ready for it to hold something else."""
    checked = {
        each.path for value in chain(calls_for(program, "type_check"), program.type_tests) for each in refs(value)
    }
    return bool({read.path[:1], read.path} & checked) or (() in checked and read.path[0] in OF_A_LIST)


def _only_logged(program: Program, read: Ref) -> bool:
    results = (*program.fields.values(), *program.tests)
    is_logged = any(read in refs(call) for call in calls_for(program, "logging"))
    return is_logged and not any(read in refs(value) for value in results)


def _asked_about(test: Expr) -> Iterator[Ref]:
    """The fields that a condition looks at as they came, and not after they were worked on."""
    if test.op == "ref":
        yield test.value
    elif test.op != "opaque" or test.value in ("typeof", "length"):
        yield from (read for part in test.args for read in _asked_about(part))


def is_counted_on(program: Program, read: Ref) -> bool:
    """Whether a program takes a field as it is: it does not test it, catch its failure or try another for it."""
    asked = (each for test in program.questions for each in _asked_about(test))
    tried = (each for value in program.tried for each in refs(value))
    is_hedged = any((each.step, each.path[:1]) == (read.step, read.path[:1]) for each in chain(asked, tried))
    return not (is_hedged or read.guarded or is_excused(program, read))


def _may_be_unwrapped(program: Program, read: Ref) -> bool:
    """Whether a program picks between an item and a part of it, so that it may take a field from either."""
    return any(value.op == "ref" and not value.value.path and value.value.step == read.step for value in program.tried)


def takes_only_list(program: Program, read: Ref) -> bool:
    """Whether a program asks if an item is a list, and has no use for it otherwise."""
    whole = replace(read, path=())
    asks = any(refs(call) == [whole] for call in calls_for(program, "type_check"))
    fields = {each.path[0] for each in program.reads if each.step == read.step and each.path}
    has_other_use = program.keeps_fields is True or _may_be_unwrapped(program, read) or fields - set(OF_A_LIST)
    return asks and read.scope != "all" and not has_other_use


def is_excused(program: Program, read: Ref) -> bool:
    """Whether a program loses nothing if a field is missing."""
    return _only_logged(program, read) or _is_type_checked(program, read) or _may_be_unwrapped(program, read)


def tried_in_turn(step: Step) -> Iterator[list[Ref]]:
    """The reads of each chain of fallbacks in the fields that a step sets."""
    return (refs(node) for value in fields_set(step).values() for node in walk(value) if node.op in FALLBACKS)


def unaided_reads(step: Step) -> list[tuple[str, Ref]]:
    """The reads that nothing makes up for. A program may try a named step for the same field, or in its place."""
    if step.code:
        tried = {read.path[:1] for read in step.items.reads if read.step}
        for reads in tried_in_turn(step):
            if any(read.step for read in reads):
                tried |= {read.path[:1] for read in reads}
        return [("code", read) for read in step.items.reads if read.path[:1] not in tried]
    return [(setting, read) for setting, value in computed_by(step) for read in needed(value)]
