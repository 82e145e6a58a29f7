"""What is on the canvas and can never run: writes that no trigger leads to, and triggers that start nothing."""

from collections.abc import Iterator

from msgspec import Struct

from kit.facts.analysis import Analysis
from kit.facts.proofs import has_random_path
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet

MANY_OFF = 3  # steps that are switched off; with so many, a canvas is also where drafts are kept
ATTENDED = ("manual", "error")  # triggers that are not how a workflow usually starts


class IdleWrites(Struct, frozen=True):
    meant: tuple[str, ...] = ()  # they look meant to run
    tied_in: tuple[str, ...] = ()  # they read from the run or lead into it, beside other work that does run
    left_over: tuple[str, ...] = ()


def _is_never_called(analysis: Analysis) -> bool:
    workflow = analysis.workflow
    return bool(workflow.active) and workflow.platform in analysis.library.whole and not analysis.callers


def idle_triggers(analysis: Analysis) -> tuple[list[Step], bool]:
    """The usual triggers that are switched off or lead nowhere, and whether any other one works.

    An entry for callers does not work in a workflow that is on, if a whole backup has no other that calls it.
    """
    triggers = [step for step in analysis.workflow.steps if step.role == "trigger"]
    usual = [step for step in triggers if step.trigger and step.trigger.kind not in ATTENDED]
    flow = analysis.flow
    idle = [step for step in usual if step.disabled or not (flow.out[step.name] or flow.helpers[step.name])]
    working = [step for step in usual if not any(step is each for each in idle)] if idle else usual
    if idle and _is_never_called(analysis):
        working = [step for step in working if step not in analysis.triggers("call")]
    return idle, bool(working)


def deaf_webhooks(analysis: Analysis) -> StepSet:
    """The webhooks at a chosen path that lead nowhere, beside steps that nothing leads to. A test needs no step."""
    flow, workflow = analysis.flow, analysis.workflow
    cut_off = (step for step in workflow.steps if not step.disabled and step.name not in flow.place)
    if not workflow.active or all(step.role == "respond" for step in cut_off):
        return flow.none

    def is_deaf(step: Step) -> bool:
        path = step.trigger.path if step.trigger else ""
        is_chosen = bool(path) and not (has_random_path(step) or suggests("probe_path", path))
        return is_chosen and not (flow.out[step.name] or flow.helpers[step.name])

    return analysis.triggers("webhook").where(is_deaf)


def feeding(analysis: Analysis, *names: str) -> list[str]:
    """The steps that never run, but are wired to lead to one of these, nearest first."""
    flow, found, pending = analysis.flow, dict[str, None](), list(names)
    while pending:
        for edge in flow.into[pending.pop()]:
            if edge.source not in flow.place and edge.source not in found:
                found[edge.source] = None
                pending.append(edge.source)
    return list(found)


def _belongs_to_run(analysis: Analysis, step: Step) -> bool:
    """Whether an idle write reads from steps that do run, in a workflow that is on.

    One that changes or deletes is more often kept for tidying up by hand.
    """
    named = {read.step for read in step.items.reads if read.step}
    if not analysis.workflow.active or not named or not all(name in analysis.flow.place for name in named):
        return False
    return analysis.effects[step.name].kind not in ("update", "delete")


def _is_replaced(analysis: Analysis, step: Step) -> bool:
    """Whether a write of the same kind does run."""
    return any(analysis.effects[other.name].kind == analysis.effects[step.name].kind for other in analysis.writes)


def _behind_switched_off(analysis: Analysis) -> set[str]:
    """The steps that never run because someone has switched their trigger off."""
    flow, found = analysis.flow, set[str]()
    pending = [step.name for step in analysis.workflow.steps if step.trigger and step.disabled]
    while pending:
        if (name := pending.pop()) not in found and name not in flow.place:
            found.add(name)
            pending += [edge.target for edge in flow.out[name] + flow.helpers[name]]
    return found


def _works_in_usual_runs(analysis: Analysis) -> bool:
    """Whether it writes, or answers a chat. In a workflow that only handles errors, those runs are the usual ones."""
    writes = analysis.having("write", "unknown")
    work = writes | (analysis.reached_by("chat") & analysis.models)
    return bool(work if analysis.triggers("error") == analysis.role("trigger") else work - analysis.on_failure)


def _is_hand_tool(analysis: Analysis) -> bool:
    """Whether only a person starts it, and it does fetch something. Its parts are then wired up as they are needed."""
    triggers = [step.trigger for step in analysis.workflow.steps if step.trigger]
    return all(trigger.kind == "manual" for trigger in triggers) and bool(analysis.having("read"))


def idle_writes(analysis: Analysis) -> IdleWrites:
    """The writes that are switched on, and that no working trigger leads to. A tool is off if its agent is."""
    flow, workflow = analysis.flow, analysis.workflow
    if len(flow.order) == len(workflow.steps):
        return IdleWrites()
    cut_off = (step for step in workflow.steps if step.name not in flow.place and not step.disabled)
    switched_on = (step for step in cut_off if not workflow[flow.host(step.name)].disabled)
    writes = {step.name: step for step in switched_on if analysis.effects[step.name].effect == "write"}
    if not writes:
        return IdleWrites()
    idle, others_work = idle_triggers(analysis)
    lacks_work = not _works_in_usual_runs(analysis) or (not others_work and any(not s.disabled for s in idle))
    parked = _behind_switched_off(analysis) if others_work else set()
    wired_in = set(feeding(analysis, *flow.place))

    def is_meant(name: str) -> bool:
        if analysis.effects[name].kind == "bill":
            return lacks_work or sum(step.disabled for step in workflow.steps) < MANY_OFF
        return lacks_work and not _is_hand_tool(analysis)

    def is_tied_in(name: str) -> bool:
        is_linked = name in wired_in or _belongs_to_run(analysis, writes[name])
        return is_linked and not lacks_work and not _is_replaced(analysis, writes[name])

    meant, tied_in, left_over = list[str](), list[str](), list[str]()
    for name in writes:
        is_work = name not in parked and not analysis.effects[name].traits & {"chat_memory", "sets_up"}
        group = meant if is_work and is_meant(name) else tied_in if is_work and is_tied_in(name) else left_over
        group.append(name)
    return IdleWrites(tuple(meant), tuple(tied_in), tuple(left_over))


def stray_tools(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each tool that is wired into a live agent as if it were the step before, with that agent."""
    flow = analysis.flow
    for agent in analysis.models if len(flow.order) < len(analysis.workflow.steps) else ():
        for edge in flow.into[agent.name]:
            step = analysis.workflow[edge.source]
            if step.items.only_tool and edge.source not in flow.place and not step.disabled:
                yield step, agent


def _replies_late(step: Step) -> bool:
    return step.trigger is not None and step.trigger.reply != "at-once"


def fruitless(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each trigger whose runs write nothing and answer nobody, with the look-up or the model call at which they end.

    A plain request may be made for its own sake, as one that keeps a server awake is.
    """
    flow, fruit = analysis.flow, analysis.having("write", "unknown") | analysis.role("respond", "call")
    for step in analysis.triggers("webhook", "event", "form", "poll", "schedule"):
        if flow.after[step.name] & fruit or (step in analysis.triggers("webhook") and _replies_late(step)):
            continue
        fetching = (flow.later(step.name) - flow.helping) & (analysis.having("read") | analysis.models)
        results = fetching.where(lambda each: not each.call)
        is_only_form = step in analysis.triggers("form") and len(flow.triggers) == 1
        if is_only_form and not any(each.items.form_page for each in flow.after[step.name]):
            results |= flow.none.union(flow.later(each.name) for each in fetching) & analysis.role("code")
        elif step in analysis.triggers("webhook"):
            answered = flow.none.union(flow.later(model.name) for model in results & analysis.models)
            results |= answered & analysis.role("code", "transform")
        if last := results.where(lambda each: not flow.out[each.name]).last:
            yield step, last


def stores_nothing(analysis: Analysis, step: Step) -> bool:
    """Whether a step that is switched off would keep a route's result, and nothing else there does."""
    flow, effects = analysis.flow, analysis.effects
    if not effects[step.name].stores or step in flow.helping | analysis.on_failure:
        return False
    others = (flow.alongside[step.name] | flow.after[step.name]) & analysis.having("write", "unknown")
    return all(effects[other.name].kind == "notify" for other in others)


def unused_answers(analysis: Analysis) -> StepSet:
    """The models at which a route ends, with no tool that may write and no caller who waits for the last item.

    A run that has no other fruit either is `fruitless` as a whole.
    """
    flow, ends = analysis.flow, analysis.models.where(lambda step: not (step.call or analysis.flow.out[step.name]))
    if not (ends := (ends - flow.helping).where(lambda step: flow.upstream[step.name] & analysis.role("branch"))):
        return ends
    waiting = analysis.triggers("chat", "call", "manual") | analysis.role("trigger").where(_replies_late)
    waiting |= flow.set_of(trigger.name for trigger, _ in fruitless(analysis))
    named = {read.step for step in analysis.enabled for read in step.items.reads}

    def is_unused(model: Step) -> bool:
        starts = flow.upstream[model.name] & analysis.role("trigger")
        acts = flow.unit[model.name] & (analysis.having("write", "unknown") | analysis.role("call"))
        return not (acts or starts & waiting or model.name in named)

    return ends.where(is_unused)
