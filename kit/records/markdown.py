"""Users' text as plain text in Markdown, and a workflow as a Mermaid diagram."""

import re
import textwrap
from collections.abc import Container

from kit.base.words import count
from kit.facts.analysis import Analysis
from kit.facts.design import Link
from kit.model import BODY, Step
from kit.records.changes import bridged

MOST_BOXES = 20
MOST_ACROSS = 6  # boxes in a row; reads are drawn only while they fit in
ACTIVE = re.compile(r"[\\`*\[\]<>|~${}]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.|^[-+=#]", re.I)
SPACING = '%%{init: {"flowchart": {"rankSpacing": 24, "nodeSpacing": 24, "padding": 6, "wrappingWidth": 420}}}%%'
TRIGGERS, WRITES, STEERS, READS, INTERNAL = range(5)  # a step's claim to a box, best first
STYLES = {
    "write": "fill:#fde7cf,stroke:#c26a0a,color:#1c2330",
    "unknown": "fill:#ffffff,stroke:#1c2330,color:#1c2330,stroke-dasharray:4",
}


class Raw(str):
    """Markdown that is ready, and is not escaped again."""


def one_line(value: object) -> str:
    if not (text := str(value)).isprintable():
        text = "".join(c if c.isprintable() or c == "\u200d" else " " for c in text)
    return " ".join(text.split())


def escape(value: object) -> str:
    r"""
    >>> print(escape("<b>Pay</b> | *all* of order_id\n[now](x)"))
    \<b\>Pay\</b\> \| \*all\* of order_id \[now\](x)
    """
    if isinstance(value, Raw):
        return value
    text = ACTIVE.sub(r"\\\g<0>", one_line(value))
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", text)  # or it would begin a list


def _label(*lines: str) -> str:
    """Mermaid's own entity codes stand for every sign that it, or the HTML inside it, could act on."""
    plain = (re.sub(r"[^\w ,.?!'()/-]|_", lambda sign: f"#{ord(sign[0])};", line) for line in lines if line)
    return f'"{"<br>".join(plain) or "(unnamed)"}"'


def _route(analysis: Analysis, source: str, link: Link) -> str:
    step = analysis.workflow[source]
    (_, kind, output, _) = link
    if kind != "main":
        return {"error": "on error", "tool": "tool"}.get(kind, "")
    if step.role == "loop":
        return "each" if output == BODY else "done"
    return one_line(step.routes[output].label)[:20] if output < len(step.routes) > 1 else ""


def _box(analysis: Analysis, name: str, across: bool) -> str:
    """Narrow for a diagram that runs across the page, and flat for one that runs down it."""
    step = analysis.workflow[name]
    effect = analysis.effects[name]
    caption = {"write": f"({effect.kind or 'write'})", "unknown": "(unknown)"}.get(effect.effect, "")
    lines = [*textwrap.wrap(one_line(name), 22, max_lines=2, placeholder="…"), caption]
    label = _label(*lines) if across else _label(" ".join(lines).strip())
    shape = f"([{label}])" if step.trigger else f"{{{{{label}}}}}" if step.routes else f"[{label}]"
    return f"{shape}:::{effect.effect}" if effect.effect in STYLES else shape


def _rank(analysis: Analysis, step: Step) -> int:
    effect = analysis.effects[step.name].effect
    if step.trigger:
        return TRIGGERS
    if effect in ("write", "unknown"):
        return WRITES
    uses_tools = any(edge.kind == "tool" for edge in analysis.flow.helpers[step.name])
    if step.routes or uses_tools or step.role in ("approval", "loop", "wait"):
        return STEERS
    return READS if effect != "none" and analysis.flow.host(step.name) == step.name else INTERNAL


def _drawn(analysis: Analysis, at_fault: Container[str]) -> dict[str, str]:
    """The steps that get a box, in run order, each with its id.

    None is drawn without the branches before it, or steps that exclude each other would seem to run side by side.
    """
    flow = analysis.flow
    ranks = {step.name: rank for step in flow.live if (rank := _rank(analysis, step)) < INTERNAL}
    ranks |= {step.name: min(_rank(analysis, step), WRITES) for step in flow.live if step.name in at_fault}
    branches = flow.where(lambda step: step.routes)
    chosen = flow.none
    for name in sorted(ranks, key=ranks.__getitem__):
        more = chosen | flow.only[name] | flow.only[flow.host(name)] | (flow.upstream[flow.host(name)] & branches)
        if len(more) <= (MOST_BOXES if ranks[name] < READS else MOST_ACROSS):
            chosen = more
    return {step.name: f"s{number}" for number, step in enumerate(chosen)}


def _arrows(analysis: Analysis, ids: dict[str, str]) -> tuple[list[str], int]:
    """The arrows between the boxes, and how many boxes lie on the longest path."""
    flow = analysis.flow

    def links(name: str) -> list[Link]:
        return [(edge.target, edge.kind, edge.output, 0) for edge in flow.out[name] + flow.helpers[name]]

    arrows = []
    depth = dict.fromkeys(ids, 1)
    for name, id in ids.items():
        for link in bridged(links(name), links, ids):
            target, kind, _, _ = link
            arrow = "-->" if kind == "main" else "-.->"
            if route := _route(analysis, name, link):
                arrow += f"|{_label(route)}|"
            arrows.append(f"{id} {arrow} {ids[target]}")
            if flow.place[target] > flow.place[name]:
                depth[target] = max(depth[target], depth[name] + 1)
    return list(dict.fromkeys(arrows)), max(depth.values())


def _left_out(analysis: Analysis, ids: dict[str, str]) -> str:
    hidden = len(analysis.flow.live) - len(ids)
    writes = sum(step.name not in ids for step in analysis.having("write", "unknown"))
    among = f", {writes:,} of which may write" if writes else ""
    return f"The diagram leaves out {count(hidden, 'step')}{among}." if hidden else ""


def mermaid(analysis: Analysis, at_fault: Container[str]) -> tuple[Raw, str]:
    """A diagram of the steps that matter most, and a sentence on those left out."""
    if len(ids := _drawn(analysis, at_fault)) < 2:
        return Raw(), ""
    arrows, depth = _arrows(analysis, ids)
    across = depth <= MOST_ACROSS
    boxes = [id + _box(analysis, name, across) for name, id in ids.items()]
    effects = {analysis.effects[name].effect for name in ids}
    styles = [f"classDef {effect} {style}" for effect, style in STYLES.items() if effect in effects]
    lines = [SPACING, f"flowchart {'LR' if across else 'TD'}", *(f"  {line}" for line in (*boxes, *arrows, *styles))]
    return Raw("\n".join(lines)), _left_out(analysis, ids)
