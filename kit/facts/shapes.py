"""The fields that the item at each step may hold."""

from collections.abc import Mapping

from msgspec.structs import replace

from kit.facts.analysis import Analysis, fact
from kit.facts.lineage import PASSING, fields_set, hands_on
from kit.model import DONE, Edge, Step, StepSet
from kit.model.expr import Expr, Ref
from kit.model.shape import ANYTHING, TEXT, ItemShape, either, shape_of
from kit.syntax.sql import query

MOST_FIELDS = 500  # an item with more is taken to hold anything, so that a row of steps costs no more than its length
SHAPED = ("object", "ref")  # the values whose own fields can be known
ERROR = ItemShape({"error": ANYTHING})


def _may_write_json(analysis: Analysis, step: Step) -> bool:
    helpers = analysis.flow.unit[step.name].without(step.name)
    return not helpers or any(each.model is None or each.model.writes_json for each in helpers)


class Shapes:
    """What reaches each step and what leaves it, in the runs that some triggers start."""

    def __init__(self, analysis: Analysis, reached: StepSet, follow_calls: bool = True) -> None:
        self._analysis, self._follow_calls = analysis, follow_calls
        self._given: dict[str, ItemShape] = {}
        self.leaving: dict[str, ItemShape] = {}
        for step in reached - analysis.flow.helping:
            self._given[step.name] = given = self._arriving(step)
            self.leaving[step.name] = given if step.disabled else self._left(step, given)

    def given(self, name: str) -> ItemShape:
        return self._given.get(name) or self._given.get(self._analysis.flow.host(name), ANYTHING)

    def read(self, name: str, read: Ref) -> ItemShape:
        """The item that one of a step's reads looks into."""
        if read.step is None:
            return ANYTHING if read.unplaced else self._given.get(name) or self.given(name)
        if (item := self.leaving.get(read.step, ANYTHING)) is ANYTHING:
            return item
        step = self._analysis.workflow[read.step]
        return item if self._by_main_output(step, name) else ANYTHING

    def field(self, name: str, read: Ref) -> ItemShape | None:
        """What a read finds in that item. None if it certainly finds nothing."""
        shape: ItemShape | None = self.read(name, read)
        for part in read.path:
            shape = shape and shape.at(part)
        return shape

    def _by_main_output(self, step: Step, reader: str) -> bool:
        """Whether a reader can only mean a loop's round or a step's success, and not its last or its error output."""
        flow = self._analysis.flow
        if step.role == "loop":
            return reader not in flow.route(step.name, DONE)
        return step.failure.on_error != "route" or reader not in flow.beyond(flow.error_edges(step.name))

    def _along(self, edge: Edge) -> ItemShape:
        flow = self._analysis.flow
        if edge.kind == "error":
            return replace(either([self._given[edge.source], ERROR]), files=True)
        if edge.output == DONE and edge.source in self._analysis.role("loop"):  # it hands on what came back
            returning = (back.source for back in flow.into[edge.source] if back in flow.back)
            return either(self.leaving.get(name, ANYTHING) for name in returning)
        return self.leaving[edge.source]

    def ways_in(self, name: str) -> dict[str, ItemShape]:
        """What each way brings, by its last step, where several meet at a step or in a plain row of steps before it."""
        flow = self._analysis.flow
        step = flow.workflow[flow.host(name)]
        while len(edges := flow.forward(flow.into[step.name])) == 1:
            step = flow.workflow[edges[0].source]
            appends = step.join is not None and step.join.how == "append"
            if edges[0].kind != "main" or not (appends or step.role in ("wait", "transform")):
                return {}
            if self.leaving.get(step.name) is not self._given.get(step.name):
                return {}
        return {edge.source: self._along(edge) for edge in edges if edge.source in self.leaving}

    def _arriving(self, step: Step) -> ItemShape:
        flow = self._analysis.flow
        edges = flow.into[step.name]
        if len(edges) == 1 and edges[0].source in self.leaving and not (flow.back and edges[0] in flow.back):
            return self._along(edges[0])
        if flow.back and step.role != "loop" and not flow.back.isdisjoint(edges):
            return ANYTHING
        if step.join and self._analysis.engine.order != "depth" and any(e.source not in flow.place for e in edges):
            return ANYTHING  # the join itself runs the step that no trigger leads to
        return either([self._along(edge) for edge in flow.forward(edges) if edge.source in self.leaving])

    def _of_value(self, name: str, value: Expr) -> ItemShape:
        """What a field holds that is set to a value. Text may be parsed on the way, so only objects are followed."""
        if value.op == "object":
            return ItemShape(dict.fromkeys(value.value, ANYTHING)) if value.value else ANYTHING
        is_copy = value.op == "ref" and value.value.scope != "all" and not value.value.binary
        shape = self.field(name, value.value) if is_copy else None
        return shape if shape and (shape.fields or shape.choices) else ANYTHING

    def _set_by(self, step: Step, fields: Mapping[str, Expr]) -> ItemShape:
        named = dict.fromkeys(fields, ANYTHING)
        if "{{" in (names := " ".join(named)):
            return ANYTHING
        paths = named if "." in names or "[" in names else ()
        nested = [name.replace("[", ".").partition(".")[0] for name in paths if "." in name or "[" in name]
        shaped = ("object",) if step.code else SHAPED  # a program may have changed what it copies
        named |= {name: self._of_value(step.name, value) for name, value in fields.items() if value.op in shaped}
        return ItemShape(named | dict.fromkeys(nested, ANYTHING) if nested else named)

    def _own(self, step: Step) -> ItemShape:
        """The step's result, or what it adds to an item that it hands on."""
        analysis = self._analysis
        if step.role == "action" and not step.model:
            columns = query(step.sql).columns if step.items.output.of_query and step.sql else None
            return step.items.output if columns is None else shape_of([*step.items.output.fields, *columns])
        if step.role in PASSING and not step.model:
            return step.items.output
        if step.code and step.code.reader:
            program = step.code.program
            if program.has_unseen_fields:
                return ANYTHING
            bases = () if program.keeps_fields else (self.field(step.name, base) or TEXT for base in program.bases)
            made = either([self._set_by(step, program.fields), *bases])
            return replace(made, files=program.files != "none") if made is not ANYTHING else made
        if step.child and step.child.waits and self._follow_calls and (child := analysis.children.get(step.name)):
            return returned(child)
        if step.trigger and step.trigger.kind == "call" and self._follow_calls:
            return _handed_in(analysis, step.items.output)
        if step.items.restores:
            return self.read(step.name, Ref((), step.items.restores))
        if step.model and step.model.validated:
            held_to = (analysis.workflow[edge.target].items.output for edge in analysis.flow.helpers[step.name])
            if parser := next((each for each in held_to if "output" in each.fields), None):
                return replace(parser, fields={**step.items.output.fields, **parser.fields})
        if step.model and step.model.spreads_json and _may_write_json(analysis, step):
            return replace(ANYTHING, files=False)
        if not (fields := fields_set(step)):
            return step.items.output
        made, output = self._set_by(step, fields), step.items.output
        return either([output, made]) if output.fields or output.open or output.files else made

    def _left(self, step: Step, given: ItemShape) -> ItemShape:
        if step.role == "action" and step.items.output is ANYTHING and not step.model:
            return ANYTHING
        keeps = hands_on(step) or step.items.output.over_input
        if step.opaque or (keeps and given is ANYTHING and not step.code) or (own := self._own(step)) is ANYTHING:
            return ANYTHING
        if keeps:
            adds = own.fields or own.open or own.files
            kept = replace(given, files=False) if step.code and step.code.program.files == "none" else given
            own = either([kept, own]) if adds else kept
        if step.failure.on_error == "continue":  # a step that fails as a whole hands on what it was given
            is_counted_on = not (step.code or (step.model and not step.call))
            own = either([own, given, ERROR] if is_counted_on else [own, ERROR])
        return own if len(own.fields) <= MOST_FIELDS else ANYTHING


@fact
def shapes(analysis: Analysis, start: str | None = None) -> Shapes:
    """In the runs of one trigger, or in any."""
    return Shapes(analysis, analysis.flow.after[start] if start else analysis.flow.every)


@fact
def last_steps(analysis: Analysis) -> StepSet:
    """The steps that can be the last to run when a workflow is called, whose items the caller then gets."""
    flow = analysis.flow

    def can_end(step: Step) -> bool:
        outputs = range(len(step.routes)) if step.role == "branch" else [DONE if step.role == "loop" else 0]
        return step.role != "stop" and not all(flow.outputs(step.name, output) for output in outputs)

    steps = flow.none.union(flow.after[entry.name] for entry in analysis.triggers("call")) - flow.helping
    ends = steps.where(can_end)
    if analysis.engine.order != "depth" or flow.back:
        return ends
    overtaken = flow.none.union(flow.must_precede(end.name) for end in ends if _surely_runs(analysis, end))
    return ends - overtaken


def _surely_runs(analysis: Analysis, step: Step) -> bool:
    return any(step in analysis.flow.certain[entry.name] for entry in analysis.triggers("call"))


@fact
def _by_itself(analysis: Analysis) -> Shapes:
    """With nothing known of its callers or its sub-workflows, so that calls in a ring need no end."""
    return Shapes(analysis, analysis.flow.every, follow_calls=False)


def passed_by(caller: Analysis, step: Step) -> ItemShape:
    if step.child and step in caller.flow.helping and not step.child.passes.over_input:
        return step.child.passes
    given = ANYTHING if step in caller.flow.shared_helpers else _by_itself(caller).given(step.name)
    return either([given, shape_of(list(step.items.fields))]) if step.items.fields else given


def _handed_in(analysis: Analysis, declared: ItemShape) -> ItemShape:
    """What a sub-workflow gets. A declared field that no caller supplies is blank."""
    if not analysis.all_calls:
        return declared
    passed = either(passed_by(*call) for call in analysis.all_calls)
    if declared.open:
        return passed
    supplied = {name: inner for name, inner in declared.fields.items() if passed.at(name)}
    return replace(declared, fields=supplied)


@fact
def returned(analysis: Analysis) -> ItemShape:
    """What a workflow gives back to its caller. What its own sub-workflows give it is taken to be anything."""
    leaving = _by_itself(analysis).leaving
    return either(leaving[step.name] for step in last_steps(analysis))
