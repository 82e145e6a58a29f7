"""What the wiring implies: which steps are live, their order, and what has run before each.

Each answer is a set of steps that is folded along the edges once, so that no question needs the paths to be listed.
"""

from collections import Counter, deque
from collections.abc import Callable, Container, Iterable, Iterator
from functools import reduce
from operator import and_, or_

from kit.base.caching import cached_property
from kit.model.step import BODY, DONE, Step
from kit.model.stepset import StepSet
from kit.model.workflow import Edge, Workflow

HELPER = ("tool", "uses")
Choice = tuple[str, int]  # an edge's kind and output


class Flow:
    """The order of a workflow's steps. A helper (a tool, a model) comes straight before the step that uses it."""

    def __init__(self, workflow: Workflow, breadth_first: bool = False) -> None:
        self.workflow, self._steps, self._breadth_first = workflow, workflow.by_name, breadth_first
        self.out: dict[str, list[Edge]] = {name: [] for name in self._steps}  # main, error and control edges
        self.into: dict[str, list[Edge]] = {name: [] for name in self._steps}
        self.helpers: dict[str, list[Edge]] = {name: [] for name in self._steps}
        self.user: dict[str, str] = {}  # helper -> the first step that uses it
        for edge in workflow.edges:
            source = self._steps[edge.source]
            if edge.kind in HELPER:
                self.user.setdefault(edge.target, edge.source)
                if not source.disabled and not self._steps[edge.target].disabled:
                    self.helpers[edge.source].append(edge)
            elif not source.disabled or (edge.kind == "main" and edge.output == (DONE if source.role == "loop" else 0)):
                self.out[edge.source].append(edge)
                self.into[edge.target].append(edge)
        triggers = [step for step in self._steps.values() if step.trigger]
        self.triggers = [step for step in triggers if not step.disabled]
        self.fragment = not triggers
        self.starts = [step.name for step in self.triggers] or self._roots()
        self.back: set[Edge] = set()  # the edges that close a cycle
        self.order = self._ordered()  # live steps, disabled ones included: they pass items on
        self.place = {name: index for index, name in enumerate(self.order)}
        if len(self.order) < len(self._steps):
            self._prefer_live_users()
        self._all_forward = not self.back and len(self.order) == len(self._steps)
        self.every = StepSet.every([self._steps[name] for name in self.order])
        self.none = self.every - self.every
        self.only = self.every.singly()
        self.live = [step for name in self.order if not (step := self._steps[name]).disabled]
        self.enabled = self.every.of(self.live)  # the same as a set

    def _roots(self) -> list[str]:
        """With no working trigger every step counts as live, so each part of the graph gets a start."""
        roots, seen = [], set[str]()
        for name in sorted(self._steps, key=lambda name: (name in self.user, bool(self.into[name]))):
            if name not in seen:
                roots.append(name)
                pending = [name]
                while pending:
                    if (current := pending.pop()) not in seen:
                        seen.add(current)
                        pending += [edge.target for edge in self.out[current] + self.helpers[current]]
        return roots

    def _forward_links(self) -> dict[str, list[str]]:
        """Who must follow whom once cycles are cut. A loop's body comes before what follows the loop."""
        links: dict[str, list[str]] = {}
        open_steps = set[str]()

        def enter(name: str) -> tuple[str, Iterator[Edge]]:
            links[name] = []
            open_steps.add(name)
            edges = self.out[name]
            if self._steps[name].role == "loop":
                edges = sorted(edges, key=lambda edge: edge.output != BODY)
            return name, iter(edges)

        for start in self.starts:
            stack = [] if start in links else [enter(start)]
            while stack:
                name, edges = stack[-1]
                if (edge := next(edges, None)) is None:
                    open_steps.remove(stack.pop()[0])
                elif edge.target in open_steps:
                    self.back.add(edge)
                else:
                    links[name].append(edge.target)
                    if edge.target not in links:
                        stack.append(enter(edge.target))
        return links

    def _new_helpers(self, name: str, placed: Container[str], on_path: Container[str]) -> dict[str, None]:
        """A step's helpers and theirs, less those that have a place of their own."""
        helpers: dict[str, None] = {}
        pending = [name]
        while pending:
            for edge in self.helpers[pending.pop()]:
                if edge.target not in placed and edge.target not in on_path and edge.target not in helpers:
                    helpers[edge.target] = None
                    pending.append(edge.target)
        return helpers

    def _ordered(self) -> list[str]:
        links = self._forward_links()
        waiting = dict.fromkeys(links, 0)
        for targets in links.values():
            for target in targets:
                waiting[target] += 1
        placed: dict[str, None] = {}
        ready = deque(name for name in self.starts if not waiting[name])
        while ready:
            name = ready.popleft()
            if self.helpers[name]:
                placed.update(dict.fromkeys(reversed(self._new_helpers(name, placed, links))))
            placed[name] = None
            freed = []
            for target in links[name]:
                waiting[target] -= 1
                if not waiting[target]:
                    freed.append(target)
            if not self._breadth_first or self._steps[name].role == "loop" or self.back:
                ready.extendleft(reversed(freed))
            else:
                ready.extend(freed)
        return list(placed)

    def _prefer_live_users(self) -> None:
        """A helper that also serves a step which never runs works for one that does."""
        for name in self.order:
            for edge in self.helpers[name]:
                if self.user[edge.target] not in self.place:
                    self.user[edge.target] = name

    def set_of(self, names: Iterable[str]) -> StepSet:
        return self.every.having(names)

    def where(self, test: Callable[[Step], object]) -> StepSet:
        """The live steps that pass a test."""
        return self.enabled.where(test)

    def host(self, name: str) -> str:
        """The step on the main path that a helper works for; any other step is its own host."""
        if name not in self.user:
            return name
        seen = {name}
        while not self.into[name] and (user := self.user.get(name, name)) not in seen:
            seen.add(name := user)
        return name

    def forward(self, edges: Iterable[Edge]) -> list[Edge]:
        """The edges that can carry an item and close no cycle."""
        if self._all_forward:
            return [*edges]
        return [edge for edge in edges if edge.source in self.place and not (self.back and edge in self.back)]

    @cached_property
    def _forward_edges(self) -> list[Edge]:
        """All of them, in the run order of their targets."""
        return self.forward([edge for name in self.order for edge in self.into[name]])

    def outputs(self, name: str, output: int | None = None) -> list[Edge]:
        """The edges that an item takes when a step succeeds: all of them, or those of one output."""
        return [edge for edge in self.out[name] if edge.kind == "main" and output in (None, edge.output)]

    def error_edges(self, name: str) -> list[Edge]:
        return [edge for edge in self.out[name] if edge.kind == "error"]

    def beyond(self, edges: Iterable[Edge]) -> StepSet:
        """All that some edges lead to without going round a cycle."""
        return self.none.union([self.after[edge.target] for edge in self.forward(edges)])

    def route(self, name: str, output: int) -> StepSet:
        """All that one output of a step leads to."""
        return self.beyond(self.outputs(name, output))

    def later(self, name: str) -> StepSet:
        """All that a step leads to, less itself and its helpers."""
        return self.after[name] - self.unit[name]

    def between(self, start: str, end: str) -> StepSet:
        return self.later(start) & self.upstream[end]

    @cached_property
    def helping(self) -> StepSet:
        """The tools, models and memories."""
        return self.set_of(self.user)

    @cached_property
    def tools(self) -> StepSet:
        """The helpers that an agent may choose to call."""
        return self.set_of(edge.target for edges in self.helpers.values() for edge in edges if edge.kind == "tool")

    @cached_property
    def shared_helpers(self) -> StepSet:
        """Those that work for more than one step."""
        users = Counter(edge.target for edges in self.helpers.values() for edge in edges)
        return self.none.union(self.unit[name] for name in users if users[name] > 1 and name in self.place)

    @cached_property
    def unit(self) -> dict[str, StepSet]:
        """Each step with its helpers."""
        unit = dict(self.only)
        for name in self.order if self.user else ():
            for edge in self.helpers[name]:
                unit[name] |= unit.get(edge.target, self.none)
        return unit

    def _gather(self, own: dict[str, StepSet], follows: Callable[[Edge], bool] | None = None) -> dict[str, StepSet]:
        """Fold sets up the graph: each step's own, with those of all that follows it."""
        gathered = dict(own)
        for edge in filter(follows, reversed(self._forward_edges)):
            gathered[edge.source] |= gathered[edge.target]
        return gathered

    def _inherit(self, along: Callable[[Edge, StepSet], StepSet], on_every_edge: bool) -> dict[str, StepSet]:
        """Fold sets down the graph. `along` is given an edge and its source's set. A helper shares its host's."""
        join = and_ if on_every_edge else or_
        reached: dict[str, StepSet] = {}
        for edge in self._forward_edges:
            arriving = along(edge, reached.get(edge.source, self.none))
            reached[edge.target] = join(reached[edge.target], arriving) if edge.target in reached else arriving
        known = dict.fromkeys(self.order, self.none) | reached
        for helper, host in self._hosts.items():
            known[helper] = known.get(host, self.none)
        return known

    @cached_property
    def _hosts(self) -> dict[str, str]:
        return {helper: self.host(helper) for helper in self.user if helper in self.place}

    @cached_property
    def after(self) -> dict[str, StepSet]:
        """Each step, its helpers, and all that it leads to without going round a cycle."""
        return self._gather(self.unit)

    @cached_property
    def after_success(self) -> dict[str, StepSet]:
        """As `after`, if nothing fails. An error route that rejoins these steps does not make them its own."""
        if not any(edge.kind == "error" for edge in self._forward_edges):
            return self.after
        return self._gather(self.unit, lambda edge: edge.kind != "error")

    @cached_property
    def certain(self) -> dict[str, StepSet]:
        """Each step, and what follows it whatever the data, if nothing fails."""
        choosing = {step.name for step in self.live if step.routing.routes or step.role in ("loop", "dedupe")}
        return self._gather(self.only, lambda edge: edge.kind == "main" and edge.source not in choosing)

    @cached_property
    def upstream(self) -> dict[str, StepSet]:
        """All that leads to each step without going round a cycle."""
        return self._inherit(lambda edge, before: before | self.unit[edge.source], on_every_edge=False)

    @cached_property
    def dominators(self) -> dict[str, StepSet]:
        """The steps that lie on every path to each step."""
        return self._inherit(lambda edge, before: before | self.only[edge.source], on_every_edge=True)

    def choice(self, edge: Edge) -> Choice:
        """Two edges of one step with different choices never carry the same item."""
        step = self._steps[edge.source]
        chooses = step.routing.exclusive and step.role != "loop" and edge.kind == "main"
        return edge.kind, edge.output if chooses else 0

    @cached_property
    def _fatal(self) -> StepSet:
        """The steps after which the run surely stops, so that no other branch follows them."""
        stops = self.where(lambda step: step.role == "stop")
        return self.where(lambda step: self.certain[step.name] & stops) if stops else stops

    def _succeeded_with(self, surely: bool) -> dict[str, StepSet]:
        """What has succeeded, or can, for the same item as each step: before it, or on a branch beside it."""
        reach, own = (self.certain, self.only) if surely else (self.after, self.unit)
        siblings: dict[tuple[str, Choice], StepSet] = {}  # all that runs when an item leaves a step by one choice
        for name in self.order:
            if len(self.out[name]) < 2:
                continue
            step, edges = self._steps[name], self.forward(self.out[name])
            if len(edges) > 1 and not (surely and (step.role == "loop" or not step.routing.exclusive)):
                for edge in edges:
                    group = name, self.choice(edge)
                    siblings[group] = siblings.get(group, self.none) | reach[edge.target]

        def along(edge: Edge, before: StepSet) -> StepSet:
            done = before | (own[edge.source].without(edge.source) if edge.kind == "error" else own[edge.source])
            beside = siblings.get((edge.source, self.choice(edge))) if siblings else None
            return done | (beside - self.after[edge.target] - self._fatal) if beside else done

        return self._inherit(along, on_every_edge=surely)

    @cached_property
    def alongside(self) -> dict[str, StepSet]:
        """What can succeed for the same item as each step, before it or on a branch that runs beside it."""
        return self._succeeded_with(surely=False)

    @cached_property
    def _surely_alongside(self) -> dict[str, StepSet]:
        return self._succeeded_with(surely=True)

    def may_precede(self, name: str) -> StepSet:
        """What can have succeeded for an item by the time it reaches this step, the step's own helpers included."""
        return (self.alongside[name] | self.unit[name]).earlier_than(name)

    def must_precede(self, name: str) -> StepSet:
        return self._surely_alongside[name].earlier_than(name)

    def exclusive(self, one: str, other: str) -> bool:
        """Whether no item meets both steps."""
        early, late = sorted((self.host(one), self.host(other)), key=self.place.__getitem__)
        return early != late and early not in self.alongside[late] and early not in self.upstream[late]

    @cached_property
    def controls(self) -> dict[str, StepSet]:
        """For each branch or filter, the steps that run or not depending on it."""
        controls = {}
        for step in self.live:
            if step.routes:
                ways = [self.none] * len(step.routes)
                for edge in self.forward(self.outputs(step.name)):
                    if edge.output < len(ways):
                        ways[edge.output] |= self.after[edge.target]
                controls[step.name] = reduce(or_, ways) - reduce(and_, ways) if len(ways) > 1 else ways[0]
        return controls

    def deciding(self, start: str, end: str) -> StepSet:
        """The tests on every way between two steps on which it depends whether the second runs."""
        passed = self.between(start, end) & self.dominators[end]
        return passed.where(lambda test: end in self.controls.get(test.name, self.none))

    def around(self, back: Edge) -> StepSet:
        """The steps on the way round the cycle that an edge closes."""
        return self.after[back.target] & (self.upstream[back.source] | self.unit[back.source])

    @cached_property
    def cycles(self) -> dict[str, StepSet]:
        """For each step that an edge leads back to, the steps on the way round. For a loop, its whole body."""
        cycles: dict[str, StepSet] = {}
        for edge in self.back:
            cycles[edge.target] = cycles.get(edge.target, self.none) | self.around(edge)
        for step in self.live:
            if step.role == "loop":
                body, done = (self.beyond(e for e in self.out[step.name] if e.output == o) for o in (BODY, DONE))
                cycles[step.name] = cycles.get(step.name, self.none) | self.only[step.name] | (body - done)
        return {name: cycles[name] for name in sorted(cycles, key=self.place.__getitem__)}

    @cached_property
    def circling(self) -> StepSet:
        """The steps of all the cycles."""
        return self.none.union(self.cycles.values())

    def path(self, start: str, end: str) -> list[str]:
        """One path between two steps, as evidence; just `end` if there is none."""
        path = [end] if self.host(end) == end else [end, self.host(end)]
        while path[-1] != start:
            sources = (edge.source for edge in self.forward(self.into[path[-1]]))
            if (step := next((s for s in sources if s == start or start in self.upstream[s]), None)) is None:
                return [end]
            path.append(step)
        return path[::-1]
