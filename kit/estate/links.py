"""What no single export shows: how workflows start each other, and what they share."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct

from kit.base.words import count, quoted, series
from kit.facts import calls, stores
from kit.facts.analysis import Analysis
from kit.facts.echoes import listening

K = TypeVar("K", bound=Hashable)
MANY_USERS = 3  # of one credential
PLAIN_NAME = re.compile(r"[A-Za-z_][A-Za-z_.]{0,40}\d{0,4}")  # a table's name, as against a document's private id


class Link(Struct, frozen=True):
    """One workflow starts another."""

    source: Analysis
    target: Analysis
    how: str  # calls, posts to, feeds, or on error


class Tie(Struct, frozen=True):
    """Something worth a decision that involves several workflows, or a workflow and one that is absent."""

    topic: str
    what: str
    workflows: tuple[Analysis, ...]


def _grouped(pairs: Iterable[tuple[K, Analysis]], least: int = 2) -> dict[K, tuple[Analysis, ...]]:
    groups: dict[K, dict[Analysis, None]] = defaultdict(dict)
    for key, analysis in pairs:
        groups[key][analysis] = None
    return {key: tuple(group) for key, group in groups.items() if len(group) >= least}


def links(analyses: Sequence[Analysis]) -> list[Link]:
    found, given = [], set(analyses)
    for analysis in analyses:
        for step in analysis.flow.live:
            if child := analysis.children.get(step.name):
                found.append(Link(analysis, child, "calls"))
                continue
            for at in (each for each in listening(analysis, step) if each.analysis in given):
                posts = at.trigger.trigger and at.trigger.trigger.address
                found.append(Link(analysis, at.analysis, "posts to" if posts else "feeds"))
        if (handler := calls.error_workflow(analysis)) and not calls.error_obstacle(analysis):
            found.append(Link(analysis, handler, "on error"))
    return [link for link in dict.fromkeys(found) if link.target in given and link.source is not link.target]


def _wiring(analyses: Sequence[Analysis], starts: Sequence[Link]) -> Iterator[Tie]:
    import networkx as nx  # only now: the report of a single workflow does without it

    graph: nx.DiGraph[Analysis] = nx.DiGraph((link.source, link.target) for link in starts if link.how != "on error")
    place = {analysis: index for index, analysis in enumerate(analyses)}

    def ordered(group: Iterable[Analysis]) -> tuple[Analysis, ...]:
        return tuple(sorted(group, key=place.__getitem__))

    for group in nx.strongly_connected_components(graph):
        if len(group) > 1:
            yield Tie("A cycle", "These start each other, so one event can go round without end.", ordered(group))
    for group in nx.weakly_connected_components(graph):
        if len(tools := sorted({analysis.engine.name for analysis in group})) > 1:
            yield Tie(
                "Split across tools", f"One process runs in {series(tools)}, with no one trace of it.", ordered(group)
            )


def _missing(analyses: Sequence[Analysis]) -> Iterator[Tie]:
    """What was not given with lone exports. What a whole backup lacks is a finding."""
    unseen = ((s.child.workflow, a) for a in analyses for s in a.flow.live if s.child and s.name not in a.children)
    called = ((name, a) for name, a in unseen if not calls.obstacle(a, name))
    for name, group in _grouped(called, 1).items():
        what = (
            f"The sub-workflow {quoted(name)} was not supplied"
            if name
            else "A sub-workflow is chosen at run time, or not set"
        )
        yield Tie("Missing sub-workflow", f"{what}, so its effects are unknown.", group)
    named = ((a.workflow.error_workflow, a) for a in analyses if not (a.workflow.declared or calls.error_obstacle(a)))
    absent = ((name, a) for name, a in named if name not in ("", ".", a.workflow.key) and name not in a.library)
    for name, group in _grouped(absent, 1).items():
        yield Tie("Missing error workflow", f"{quoted(name)} was not supplied, so nothing shows that it alerts.", group)


def _shared(analyses: Sequence[Analysis]) -> Iterator[Tie]:
    writes = ((a, step) for a in analyses for step in a.writes - calls.seen_into(a))
    stored = ((stores.place(a, s), a) for a, s in writes if a.effects[s.name].kind not in ("send", "notify"))
    for place, group in _grouped(stored).items():
        if place:
            what = (
                f"{quoted(place[1])} in {place[0]}"
                if PLAIN_NAME.fullmatch(place[1])
                else f"one place in {place[0]}, known only by its id"
            )
            tools = sorted({analysis.engine.name for analysis in group})
            yield Tie("Several writers", f"All write to {what}{f', from {series(tools)}' if tools[1:] else ''}.", group)
    used = (((a.workflow.platform, name), a) for a in analyses for step in a.flow.live for name in step.credentials)
    for (_, name), group in _grouped(used, MANY_USERS).items():
        kind = name.rpartition(":")[0]
        yield Tie("Shared credential", f"{count(len(group), 'workflow')} depend on one {kind} credential.", group)


def _copies(analyses: Sequence[Analysis]) -> Iterator[Tie]:
    def shape(analysis: Analysis) -> frozenset[object]:
        kinds = {
            step.name: (step.type, step.operation.name or "", step.operation.target) for step in analysis.workflow.steps
        }
        wiring = sorted((kinds[edge.source], kinds[edge.target], edge.output) for edge in analysis.workflow.edges)
        return frozenset(enumerate(wiring))

    for group in _grouped((shape(a), a) for a in analyses if len(a.workflow.edges) > 1).values():
        settings = {tuple(sorted(step.digest for step in analysis.workflow.steps)) for analysis in group}
        alike = f"These have the same steps, wiring and {'targets' if len(settings) > 1 else 'step settings'}"
        on = sum(analysis.workflow.active is True for analysis in group)
        yield Tie("Copies", f"{alike}{f', and {on} are switched on' if on > 1 else ''}.", group)


def ties(analyses: Sequence[Analysis], starts: Sequence[Link], every: Sequence[Analysis]) -> list[Tie]:
    """The gravest topic first, and within it the tie with the most workflows. Copies are sought among `every` one."""
    found = [*_wiring(analyses, starts), *_shared(analyses), *_copies(every), *_missing(analyses)]
    topics = list(dict.fromkeys(tie.topic for tie in found))
    return sorted(found, key=lambda tie: (topics.index(tie.topic), -len(tie.workflows), tie.what))
