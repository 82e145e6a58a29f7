"""How many items a step is given: what it surely gets (`counts`), and the lists over which it may run."""

from collections.abc import Mapping, Sequence

from kit.base.caching import cached_property
from kit.facts.counts import Counts, Size, Yield
from kit.facts.lineage import reads_of
from kit.knowledge.engines import Engine
from kit.knowledge.vocabulary import suggests
from kit.model import DONE, Child, Effect, Program, Step, StepSet
from kit.model.expr import refs
from kit.model.flow import Flow
from kit.syntax.sql import query

SINGLE_EVENT = ("webhook", "event", "form", "chat", "error")  # triggers that start a run with one payload


def takes_whole_batch(step: Step) -> bool:
    """Whether a program or a sub-workflow is given all the items at once, and may hand on any number."""
    return step.role in ("code", "call") and not step.items.per_item


def leaves_one(step: Step) -> bool:
    """Whether a step cuts its items down to one, or to a fixed few."""
    limits = step.role == "transform" and step.items.batch is not None
    return step.items.once or limits or step.role in ("aggregate", "approval")


def matched_columns(step: Step) -> tuple[str, ...]:
    """The columns by which a look-up picks its rows, where they are known."""
    return query(step.sql).matched if step.sql else step.operation.matched


def matches_on_id(step: Step) -> bool:
    """Whether a look-up picks its rows first of all by their own id."""
    return suggests("row_id", *matched_columns(step)[:1])


def ends_with_no_match(step: Step, effect: Effect) -> bool:
    """Whether a look-up may find nothing, and then hands on no item."""
    return effect.may_be_empty and not step.items.always_output


def fetches_named_row(step: Step) -> bool:
    """Whether a look-up asks for the row with a certain name or id, as that of a setting."""
    columns = step.operation.matched
    return len(columns) == 1 and suggests("row_name", *columns)


def looks_up_by_id(step: Step, effect: Effect) -> bool:
    """Whether a list is a look-up by a name or the item's own id, and so one row. Another table's id finds many."""
    if fetches_named_row(step):
        return True
    if step.role in ("split", "code") or all(read.scope == "all" for read in step.items.reads):
        return False
    columns = query(step.sql).matched[:1] if step.sql else ()
    return not any(name.endswith("_id") and name.removesuffix("_id") not in effect.target.lower() for name in columns)


def collapses(step: Step) -> bool:
    """Whether a step is known to hand on a single item for each batch."""
    returns_one = takes_whole_batch(step) and step.code is not None and step.code.program.count == "one"
    return returns_one or (leaves_one(step) and not step.items.batch)


def _returns_many(step: Step) -> bool:
    return step.code is not None and step.code.program.count == "many"


def _program_yields(step: Step, program: Program) -> Yield:
    if step.items.per_item or program.count == "each":
        return "some" if program.drops else "each"
    if program.count == "many" and not program.may_be_one:
        return "list"
    return "one" if program.count == "one" else "unknown"


def _listing_yields(step: Step, effect: Effect) -> Yield:
    """A search by a value of the run finds one row if that is its key. With another value, it is not known."""
    if not looks_up_by_id(step, effect):
        return "list"
    by_key = suggests("unique_key", *query(step.sql).matched) if step.sql else step.operation.name == "get"
    return "some" if by_key else "unknown"


def _picks_by_name(step: Step) -> bool:
    """Whether a filter keeps only what has one name or key, which is mostly one item."""
    test = step.routes[0].when if step.routes else None
    if test is None or test.op != "eq" or len(own := [read for read in refs(test) if read.step is None]) != 1:
        return False
    return suggests("unique_key", *own[0].path[-1:]) or (own[0].path == ("name",) and test.args[1].op == "lit")


def _reads_envelope(test: Step) -> bool:
    """Whether a test looks into a search's reply for its results or their number, which shows it to be one item."""
    return any(read.step is None and suggests("envelope", *read.path[:1]) for read in test.items.reads)


class Items:
    def __init__(
        self,
        flow: Flow,
        effects: Mapping[str, Effect],
        engine: Engine,
        called: Mapping[str, "Items"] | None = None,
        calls: Sequence[tuple["Items", Step]] = (),
    ) -> None:
        """`called` holds the items of each sub-workflow that was given, by calling step. `calls` are all those
        that start this workflow, where they are known."""
        self._calls = calls
        self._flow, self._effects, self._engine, self._called = flow, effects, engine, called or {}

    @cached_property
    def counts(self) -> Counts:
        return Counts(self._flow, self._engine, self._yields)

    def _yields(self, step: Step) -> Yield:
        effect, batch = self._effects[step.name], step.items.batch
        if trigger := step.trigger:
            if trigger.kind == "call" and self._calls:
                return self._handed_in()
            return "unknown" if self.brings_batch(step) or trigger.kind == "unknown" else "one"
        if step.items.asks_person:
            return "one"
        if step.code:
            return _program_yields(step, step.code.program)
        if step.child:
            return self._child_yields(step, step.child)
        if leaves_one(step) and not step.items.once:
            if batch is None or batch.most == 1:
                return "one"
            return "unknown" if step.role == "aggregate" else "some"
        if self.makes_list(step):
            return _listing_yields(step, effect)
        if step.role == "filter" and _picks_by_name(step):
            return "unknown"
        if step.routes and not (step.model or reads_of(step)):
            return "each"  # all of a batch go the same way
        habit = self._engine.habits.get(step.app)
        if step.routes or step.role == "dedupe" or effect.may_be_empty or habit in ("reorders", "drops-repeats"):
            return "some"
        return "at least each" if self._may_list(step, effect) else "each"

    def _handed_in(self) -> Yield:
        """What the callers pass. One that passes a list is enough to make it one."""
        sizes = {caller._passed_by(step) for caller, step in self._calls}
        return "list" if "many" in sizes else "one" if sizes == {"one"} else "unknown"

    def _passed_by(self, call: Step) -> Size:
        one_by_one = call.items.once or call in self._flow.helping or (call.child and call.child.each)
        return "one" if one_by_one else self.counts.given(call.name).size

    def _may_list(self, step: Step, effect: Effect) -> bool:
        """Whether a call's reply may be a list, though no table says so. A loop straight after it suggests as much."""
        if effect.effect == "none":
            return False
        onward = [self._flow.workflow[edge.target] for edge in self._flow.forward(self._flow.out[step.name])]
        if step.call and step.call.method == "POST" and any(_reads_envelope(each) for each in onward if each.routes):
            return False
        may_list = effect.effect == "unknown" or (step.call and effect.effect != "write")
        return bool(may_list) or any(each.role == "loop" for each in onward)

    def _child_yields(self, step: Step, child: Child) -> Yield:
        if not child.waits:
            return "each"
        if (inside := self._called.get(step.name)) is None:
            return "unknown"
        flow = inside._flow
        ends = (flow.every - flow.helping).where(lambda end: not flow.out[end.name])
        sizes = {inside.counts.made(end.name).size for end in ends}
        if sizes == {"one"}:
            return "each" if child.each else "one"
        return "list" if sizes == {"many"} else "unknown"

    def makes_list(self, step: Step) -> bool:
        """Whether a step can hand on many items for each that it is given."""
        return step.name in self._makers

    @cached_property
    def _makers(self) -> set[str]:
        def lists(step: Step) -> bool:
            if step.role == "split" or (self._effects[step.name].many and step.operation.limit != 1):
                return not step.trigger
            return step.role == "code" and takes_whole_batch(step) and _returns_many(step)

        return {step.name for step in self._flow.workflow.steps if lists(step) and not step.disabled}

    @cached_property
    def lists(self) -> StepSet:
        return self._flow.set_of(self._makers) - self._flow.helping

    def brings_batch(self, step: Step) -> bool:
        """Whether a trigger can start one run with several items."""
        if step.trigger is None or self._engine.items == "run":
            return False
        return step.trigger.kind in ("poll", "call") or self._engine.habits.get(step.app) == "batches"

    @cached_property
    def _read_as_list(self) -> set[str]:
        """The steps whose output a write treats as a list, which shows that it is one."""
        counted = set[str]()
        for step in [step for step in self._flow.live if self._effects[step.name].effect == "write"]:
            for read in step.items.reads:
                if read.scope == "all":
                    counted |= {read.step} if read.step else {edge.source for edge in self._flow.into[step.name]}
        return counted

    def _starts_many(self, step: Step, given_many: bool) -> bool:
        if step.name in self._read_as_list and not (step.disabled or step.trigger or leaves_one(step)):
            return self.makes_list(step) or not given_many or takes_whole_batch(step)
        return step.name in self._makers or (step.role == "trigger" and self.brings_batch(step))

    @staticmethod
    def _keeps_many(step: Step) -> bool:
        if step.disabled:
            return True
        if takes_whole_batch(step):
            return step.code is not None and step.code.program.count == "each" and not step.items.once
        return not leaves_one(step)

    @cached_property
    def _made_many_by(self) -> dict[str, Step]:
        flow = self._flow
        given, leaving = dict[str, Step](), dict[str, Step]()
        starting = [*self._makers, *self._read_as_list, *(s.name for s in flow.triggers if self.brings_batch(s))]
        for step in flow.none.union(flow.after[name] for name in starting if name in flow.place):
            arriving = [leaving.get(edge.source) for edge in flow.forward(flow.into[step.name])]
            if any(arriving) and (all(arriving) or step.join is None or step.join.how in ("append", "all")):
                makers = filter(None, arriving)
                given[step.name] = max(makers, key=lambda maker: (not maker.trigger, flow.place[maker.name]))
            if self._starts_many(step, step.name in given and not given[step.name].trigger):
                leaving[step.name] = step
            elif step.name in given and self._keeps_many(step):
                leaving[step.name] = given[step.name]
        return given

    def list_for(self, name: str) -> Step | None:
        """The step that made the list over which a step runs, if there is one."""
        maker = self._made_many_by.get(name)
        return None if maker is None or maker.trigger else maker

    def batch_from(self, name: str) -> Step | None:
        """The step or trigger whose items a step can be handed several at once, if any."""
        return self._made_many_by[name] if self.together(name) else None

    def may_be_several(self, name: str) -> bool:
        """Whether one run can take several items through a step: those of a list, or of its trigger's batch."""
        return name in self._made_many_by

    def together(self, name: str) -> bool:
        """Whether a step can be handed several items at once."""
        if self._engine.items != "batch" or name not in self._made_many_by:
            return False
        since = self._flow.between(self._made_many_by[name].name, name)
        return not any(name in body for loop, body in self._one_by_one.items() if loop in since)

    @cached_property
    def bodies(self) -> dict[str, StepSet]:
        """The steps of a round, by loop."""
        flow = self._flow
        loops = [step.name for step in flow.live if step.role == "loop"]
        return {loop: flow.cycles[loop].without(loop) - flow.route(loop, DONE) for loop in loops}

    @cached_property
    def _one_by_one(self) -> dict[str, StepSet]:
        batches = {loop: self._flow.workflow[loop].items.batch for loop in self.bodies}
        return {loop: self.bodies[loop] for loop, batch in batches.items() if batch and batch.size == 1}

    @cached_property
    def in_loop(self) -> StepSet:
        """The bodies of all loops."""
        return self._flow.none.union(self.bodies.values())

    @cached_property
    def alone(self) -> StepSet:
        """The steps before which there was never more than one item, so that the first item is the item itself."""
        flow = self._flow
        several = (flow.every - flow.helping).where(lambda step: self.counts.made(step.name).size != "one")
        return flow.where(lambda step: flow.upstream[step.name] and not flow.upstream[step.name] & several)
