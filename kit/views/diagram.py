"""A workflow as a picture: Graphviz lays it out, and the macros of data/report/diagram.html.j2 draw it."""

import re
import textwrap
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from kit.facts.analysis import Analysis
from kit.facts.library import flood
from kit.model import BODY, Edge, Step
from kit.model.expr import UNKNOWN, walk
from kit.views import figures, html

MOST_STEPS, MOST_LINKS = 200, 600
ROOMY = 20  # steps; a diagram of more leaves out the minor ones
KEPT = 1024  # boxes, edges or texts; after an answer, most are drawn just as before
PAGE_POINTS = 675  # the report's width
FONT, LINE, MARGIN, GAP = 9, 11.5, 11, 14  # points
WRAP, WIDE_WRAP = 18, 34  # characters
# Fill and outline. Each box also names its effect in words, so that nothing rests on colour alone.
COLOURS = {
    "none": ("#f4f6f8", "#9aa3b0"),
    "read": ("#e3eefc", "#3b76c9"),
    "metered": ("#efe7fa", "#7d55c0"),
    "write": ("#fde7cf", "#c26a0a"),
    "unknown": ("#ffffff", "#1c2330"),
    "good": ("#e5f4ea", "#17663a"),
    "warn": ("#fdf1d8", "#805000"),
    "bad": ("#fde9e7", "#a8231b"),
    "idle": ("#ffffff", "#c3c9d2"),
}
EDGES = {"main": ("#5b6575", "none"), "error": ("#a8231b", "3.6 1.8")}  # colour and dashes
HELPER_EDGE = ("#7d8796", "0.9 1.8")
PLAIN_WORDS = re.compile(r"/?[^\W\d]{1,15}(?:[ -][^\W\d]{1,15}){0,2}")  # never an address, an id or a token
RESHAPING = ("action", "code", "transform", "split", "aggregate", "merge")  # the roles of minor steps
Point = tuple[float, float]
Curve = tuple[tuple[Point, ...], Point, Point | None]  # an edge's spline, its arrow's tip, and the place of its label
Link = tuple[int, int, str, str]  # the places of two boxes, the kind of edge, and its label
Spaced = tuple[tuple[int, int, float], ...]  # for each link, the places of its boxes and the width of its label


class Flag(Struct, frozen=True):
    """The findings at a step."""

    numbers: tuple[int, ...]
    tone: str


class Box(Struct, frozen=True):
    name: str
    caption: str
    tone: str  # a key of COLOURS
    flag: Flag | None = None
    wrap: int = WRAP
    room_for: str = ""  # a caption that it is wide enough for too

    @property
    def lines(self) -> list[str]:
        return _wrapped(self.name, self.wrap)


class Layout(Struct, frozen=True):
    size: Point
    centres: list[Point]
    curves: list[Curve]


@lru_cache(maxsize=KEPT)
def _width(text: str) -> float:
    return sum(1.7 if unicodedata.east_asian_width(c) in "WF" else 1.15 if c.isupper() else 0.95 for c in text)


@lru_cache(maxsize=KEPT)
def _wrapped(name: str, wrap: int) -> list[str]:
    """A word that is too long for a line breaks after an underscore, if it has one."""
    width = int(wrap * len(name) / _width(name))
    spaced = " ".join(word.replace("_", "_ ") if len(word) > width else word for word in name.split(" "))
    lines = textwrap.wrap(spaced, width, max_lines=3, placeholder="…")
    return lines if spaced == name else [line.replace("_ ", "_") for line in lines]


def box(name: str, caption: str, tone: str) -> Box:
    return Box(figures.label(name) or "(unnamed)", figures.label(caption), tone)


def _size(box: Box) -> Point:
    widest = max(*map(_width, box.lines), _width(box.caption) * 0.9, _width(box.room_for) * 0.9)
    return max(widest * FONT * 0.6 + 14, 62), (len(box.lines) + bool(box.caption)) * LINE + 9


def _parts(boxes: int, links: Spaced) -> Iterator[list[int]]:
    """The groups of boxes that no arrow joins."""
    neighbours = defaultdict(list)
    for source, target, _ in links:
        neighbours[source].append(target)
        neighbours[target].append(source)
    placed = set[int]()
    for box in range(boxes):
        if box not in placed:
            part = flood([box], neighbours.__getitem__)
            placed.update(part)
            yield sorted(part)


def _graph(sizes: tuple[Point, ...], links: Spaced, part: list[int], direction: str) -> Any:
    """One part, laid out. Graphviz is given sizes only, never a user's text."""
    import pygraphviz

    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir=direction, nodesep=0.2, ranksep=0.22, nslimit=5)
    graph.node_attr.update(shape="box", fixedsize="true", label="")
    graph.edge_attr.update(arrowsize=0.55, fontsize=7)
    for index in part:
        graph.add_node(index, width=sizes[index][0] / 72, height=sizes[index][1] / 72)
    for index, (source, target, room) in enumerate(links):
        spacer = f'<<TABLE BORDER="0" FIXEDSIZE="TRUE" WIDTH="{room:.0f}" HEIGHT="10"><TR><TD></TD></TR></TABLE>>'
        if source in part:
            graph.add_edge(source, target, key=str(index), **({"label": spacer} if room else {}))
    graph.layout("dot")
    return graph


def _point(text: str, lift: float = 0) -> Point:
    x, y = text.split(",")[-2:]
    return float(x), float(y) + lift


def _curve(edge: Any, lift: float) -> Curve:
    tip, *spline = (_point(each, lift) for each in edge.attr["pos"].replace("\\\n", "").split(";")[0].split())
    return tuple(spline), tip, _point(edge.attr["lp"], lift) if edge.attr.get("lp") else None


@lru_cache(maxsize=16)
def _layout(sizes: tuple[Point, ...], links: Spaced, direction: str) -> Layout:
    """Separate parts go one below another. Graphviz can pack them, but then misplaces the labels of their edges."""
    centres, curves, width, lift = dict[int, Point](), dict[int, Curve](), 0.0, 0.0
    for part in reversed(list(_parts(len(sizes), links))):
        graph = _graph(sizes, links, part, direction)
        centres |= {int(node): _point(node.attr["pos"], lift) for node in graph.nodes()}
        curves |= {int(edge.name): _curve(edge, lift) for edge in graph.edges()}
        right, top = _point(graph.graph_attr["bb"], lift)
        width, lift = max(width, right), top + GAP
    return Layout((width, lift - GAP), [centres[n] for n in range(len(sizes))], [curves[n] for n in range(len(links))])


@lru_cache(maxsize=KEPT)
def _draw_edge(link: Link, curve: Curve) -> list[Markup]:
    _, _, kind, label = link
    spline, tip, spot = curve
    colour, dashes = EDGES.get(kind, HELPER_EDGE)
    x, y = spline[-1]
    dx, dy = (tip[0] - x) * 0.38, (tip[1] - y) * 0.38
    shapes = [html.render("diagram.edge", spline, [tip, (x - dy, y + dx), (x + dy, y - dx)], colour, dashes)]
    if spot:
        shapes.append(html.render("diagram.text", label, spot[0], spot[1] - FONT / 3, colour, FONT - 1))
    return shapes


def _draw_flag(flag: Flag, left: float, top: float) -> Markup:
    text = ", ".join(map(str, flag.numbers[:3])) + ("…" if flag.numbers[3:] else "")
    width = sum(0.35 if c in ", " else 1 if c == "…" else 0.7 for c in text) * FONT + 6
    return html.render("diagram.flag", text, left - 2, top + 2, width, COLOURS[flag.tone][1], FONT)


@lru_cache(maxsize=KEPT)
def _draw_box(box: Box, centre: Point) -> list[Markup]:
    x, y = centre
    width, height = _size(box)
    left, top = x - width / 2, y + height / 2
    fill, outline = COLOURS[box.tone]
    border = (COLOURS[box.flag.tone][1], 2.2) if box.flag else (outline, 1)
    dashes = "6 2.5" if box.tone == "unknown" else "none"
    shapes = [html.render("diagram.frame", left, top, width, height, fill, *border, dashes)]
    rows = [(line, figures.MUTED if box.tone == "idle" else figures.INK, FONT) for line in box.lines]
    if box.caption:
        rows.append((box.caption, figures.MUTED if box.tone in ("none", "idle") else outline, FONT - 1))
    for row, (text, colour, size) in enumerate(rows, 1):
        shapes.append(html.render("diagram.text", text, x, top - 2 - row * LINE, colour, size))
    if box.flag:
        shapes.append(_draw_flag(box.flag, left, top))
    return shapes


def _least_across(sizes: tuple[Point, ...], links: tuple[Link, ...]) -> float:
    """The width of the widest row of linked boxes, which spares a layout that cannot fit."""
    ends = [width for width, _ in sizes]
    for source, target, *_ in sorted(links):
        if source < target:
            ends[target] = max(ends[target], ends[source] + sizes[target][0])
    return max(ends)


def _arranged(boxes: tuple[Box, ...], links: tuple[Link, ...], room: int) -> tuple[tuple[Box, ...], Layout]:
    """Across if that fits in `room` points. Else downward, with names on fewer lines if there is width to spare."""
    spaced = tuple((source, target, _width(text) * 4.7 + 6 if text else 0) for source, target, _, text in links)
    sizes = tuple(map(_size, boxes))
    least = _least_across(sizes, links)
    if least <= room * 1.1 and (across := _layout(sizes, spaced, "LR")).size[0] <= room * 1.1:
        return boxes, across
    downward = _layout(sizes, spaced, "TB")
    if downward.size[0] < room * 0.75:
        wide = tuple(replace(each, wrap=WIDE_WRAP) for each in boxes)
        if (flatter := _layout(tuple(map(_size, wide)), spaced, "TB")).size[0] <= room:
            return wide, flatter
    if downward.size[0] < least:
        return boxes, downward
    return boxes, min(_layout(sizes, spaced, "LR"), downward, key=lambda each: each.size[0])


@lru_cache(maxsize=8)
def draw(boxes: tuple[Box, ...], links: tuple[Link, ...], description: str, room: int) -> Markup:
    boxes, layout = _arranged(boxes, links, room)
    width, height = layout.size[0] + 2 * MARGIN, layout.size[1] + 2 * MARGIN
    shapes = chain(*map(_draw_edge, links, layout.curves), *map(_draw_box, boxes, layout.centres))
    svg = html.render("diagram.svg", width, height, MARGIN, FONT, html.join(shapes, "\n"))
    return figures.embedded(svg.encode(), description, width / 72)


def _box(analysis: Analysis, name: str) -> Box:
    step, effect = analysis.workflow[name], analysis.effects[name]
    if step.disabled or name not in analysis.flow.every:
        return box(name, "switched off" if step.disabled else "never reached", "idle")
    inside = "trigger" if step.trigger else "" if step.role in ("action", "transform") else step.role
    caption = {"none": inside, "write": f"write: {effect.kind or 'any'}"}.get(effect.effect, effect.effect)
    tries = f"{step.failure.retry.tries or 'endless'} tries" if step.failure.retry else ""
    made = box(name, " · ".join(filter(None, (caption, tries))), effect.effect)
    if len(analysis.workflow.steps) <= ROOMY or effect.effect == "none":
        return made
    # A large layout is slow, so correcting a step should not change the size of its box.
    return replace(made, room_for=" · ".join(filter(None, ("write: update", tries))))


def route_name(step: Step, output: int) -> str:
    """A route's label or, if that is only its number, the plain word that it tests for."""
    route = step.routes[output]
    tested = (node.value for node in walk(route.when or UNKNOWN) if node.op == "lit" and isinstance(node.value, str))
    words = {word for word in tested if word}
    if not route.label.isdecimal():
        return route.label
    return word if len(words) == 1 and PLAIN_WORDS.fullmatch(word := words.pop()) else f"output {route.label}"


def _edge_label(analysis: Analysis, edge: Edge) -> str:
    step = analysis.workflow[edge.source]
    if edge.kind != "main":
        return {"error": "on error", "control": "controls"}.get(edge.kind, "")
    if step.role == "loop":
        return "each" if edge.output == BODY else "done"
    text = figures.label(route_name(step, edge.output)) if edge.output < len(step.routes) > 1 else ""
    return text if len(text) <= 16 else text[:15] + "…"


def _is_minor(analysis: Analysis, step: Step) -> bool:
    """It never runs, is another step's model or memory, or only reshapes the items on their way."""
    flow, effect = analysis.flow, analysis.effects[step.name].effect
    if step not in analysis.enabled:
        return True
    if flow.host(step.name) != step.name:
        return effect in ("none", "metered")
    passes_on = not (step.trigger or step.routes or flow.error_edges(step.name) or flow.helpers[step.name])
    return effect == "none" and passes_on and step.role in RESHAPING


def _links(analysis: Analysis, drawn: list[str], skipped: set[str]) -> tuple[Link, ...]:
    """The edges between the steps that are drawn, carried on through those that are skipped."""
    place = {name: index for index, name in enumerate(drawn)}
    links: dict[Link, None] = {}
    for edge in analysis.workflow.edges:
        if edge.source not in place:
            continue
        reached = {edge.target: None}
        pending = [edge.target]
        while pending:
            if (name := pending.pop()) in skipped:
                onward = [each.target for each in analysis.flow.out[name] if each.target not in reached]
                reached.update(dict.fromkeys(onward))
                pending += onward
        label = _edge_label(analysis, edge)
        links |= {(place[edge.source], place[name], edge.kind, label): None for name in reached if name in place}
    return tuple(links)


def diagram(
    analysis: Analysis,
    marks: Mapping[str, tuple[str, str]] | None = None,
    room: int = PAGE_POINTS,
    flags: Mapping[str, Flag] | None = None,
) -> Markup:
    """The workflow, coloured by effect. `marks` gives steps another (caption, tone): good, warn, bad or idle."""
    workflow, marks, flags = analysis.workflow, marks or {}, flags or {}
    notable = {*flags, *(name for name, (_, tone) in marks.items() if tone in ("warn", "bad"))}
    crowded = workflow.steps if len(workflow.steps) > ROOMY else ()
    skipped = {step.name for step in crowded if step.name not in notable and _is_minor(analysis, step)}
    major = [name for name in dict.fromkeys([*analysis.flow.order, *workflow.by_name]) if name not in skipped]
    if not (drawn := major[:MOST_STEPS]):
        return Markup()
    boxes = tuple(replace(box(n, *marks[n]) if n in marks else _box(analysis, n), flag=flags.get(n)) for n in drawn)
    links = _links(analysis, drawn, skipped)
    picture = draw(boxes, links[:MOST_LINKS], f"Diagram of {workflow.title}", room)
    return html.render("parts.diagram", picture, len(skipped), len(major) - len(drawn), len(links[MOST_LINKS:]))
