"""How a webhook, a form or a chat answers its sender, and where its setting for that disagrees with its steps."""

from collections.abc import Iterator

from kit.facts.analysis import Analysis
from kit.facts.idle import feeding
from kit.facts.lineage import hands_on
from kit.model import Step, StepSet
from kit.model.expr import Ref


def has_reply_step(analysis: Analysis, start: Step) -> bool:
    """Whether a trigger leads to a step that replies, even one that is switched off."""
    return any(step.role == "respond" for step in analysis.flow.after[start.name])


def refuses_calls(analysis: Analysis, start: Step) -> bool:
    """Whether the reply setting of a webhook or a form disagrees with its steps, on an engine that minds."""
    engine, trigger = analysis.engine, start.trigger
    if not (engine.strict_replies and trigger and trigger.kind in ("webhook", "form")) or start.opaque:
        return False
    if trigger.streams or (start.version or 0) < engine.strict_replies_since:
        return False
    replies = has_reply_step(analysis, start)
    takes_none = trigger.kind == "form" and 0 < engine.form_refuses_reply_since <= (start.version or 0)
    return replies != (trigger.reply == "by-step") or (replies and takes_none)


def lacks_reply(analysis: Analysis, start: Step) -> bool:
    """Whether a webhook waits for a reply step that is not there, as old versions may, and ends with a result."""
    if not (analysis.engine.strict_replies and start.trigger and start.trigger.reply == "by-step"):
        return False
    results = analysis.flow.later(start.name) & (analysis.having("read") | analysis.role("code"))
    return any(not analysis.flow.out[step.name] for step in results) and not has_reply_step(analysis, start)


def _may_be_replied_to(step: Step) -> bool:
    if step.trigger:
        return step.trigger.kind in ("webhook", "form", "chat", "unknown")
    return bool(step.wait or step.opaque)


def stray_replies(analysis: Analysis) -> StepSet:
    """The reply steps that fail, since nothing that is wired to lead to them, on or off, has a caller to answer."""
    flow, since = analysis.flow, analysis.engine.stray_reply_fails_since

    def is_stray(reply: Step) -> bool:
        before = flow.upstream[reply.name]
        if (reply.version or 0) < since or any(map(_may_be_replied_to, before)):
            return False
        idle = feeding(analysis, reply.name, *before.names)
        return not any(_may_be_replied_to(analysis.workflow[name]) for name in idle)

    return analysis.role("respond").where(is_stray) if since and not flow.fragment else flow.none


def _answers_itself(step: Step) -> bool:
    how = step.trigger
    return how is not None and how.kind == "webhook" and how.reply != "by-step" and not how.streams


def unheard_replies(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each webhook that answers by itself and takes calls, with a reply that would tell its caller something."""
    flow = analysis.flow

    def is_unheard(reply: Step) -> bool:
        return all(map(_answers_itself, flow.upstream[reply.name].where(_may_be_replied_to)))

    for start in analysis.triggers("webhook").where(_answers_itself) if analysis.engine.strict_replies else ():
        replies = (flow.later(start.name) & analysis.role("respond")).where(is_unheard)
        computed = replies.where(lambda reply: any(read.path or read.step for read in reply.items.reads))
        if start.trigger and start.trigger.reply == "at-end":  # a last step's item is the answer all the same
            replies = replies.where(lambda reply: flow.out[reply.name] or list(reply.items.reads) != [Ref()])
        telling = computed or (replies if len({reply.digest for reply in replies}) > 1 else flow.none)
        if telling.first and not refuses_calls(analysis, start):
            yield start, telling.first


def stray_pages(analysis: Analysis) -> StepSet:
    """The further pages of a form that fail, since no form is wired to lead to them."""
    flow, steps = analysis.flow, analysis.workflow.steps
    pages = analysis.enabled.of([step for step in flow.live if step.items.form_page]) - analysis.reached_by("form")
    has_idle_form = pages and any(s.trigger and s.trigger.kind == "form" and s.name not in flow.place for s in steps)
    return flow.none if has_idle_form or flow.fragment else pages


def refused_chats(analysis: Analysis) -> Iterator[tuple[Step, StepSet]]:
    """Each chat that is set to answer by itself, with the steps after it that fail by sending a message into it."""
    for start in analysis.triggers("chat").where(lambda step: step.trigger and not step.trigger.lets_steps_chat):
        if steps := (analysis.flow.later(start.name) & analysis.enabled).where(lambda step: step.items.chats):
            yield start, steps


def last_steps_of(analysis: Analysis, start: Step) -> StepSet:
    """The steps at which a trigger's runs can end, if its sender is answered with the last one's output."""
    flow = analysis.flow
    if start.trigger is None or start.trigger.reply != "at-end":
        return flow.none
    return (flow.later(start.name) - flow.helping).where(lambda step: not flow.out[step.name])


def is_sent_for_itself(analysis: Analysis, step: Step) -> bool:
    """Whether a request that seems to read is given the run's data, and nobody gets its reply."""
    is_last = not analysis.flow.out[step.name] and step not in analysis.flow.helping | analysis.writes
    awaited = (last_steps_of(analysis, start) for start in analysis.flow.triggers)
    is_heard = step in analysis.reached_by("call").union(awaited)
    may_start_run = step.call is None or not step.call.host or "/webhook" in step.call.path  # which a GET may do
    return is_last and bool(step.items.reads) and not (is_heard or may_start_run)


def answered_with_receipts(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each public chat whose runs, after a model has answered, all end at a write to a store, and the first one."""
    for chat in analysis.triggers("chat").where(lambda step: step.trigger and not step.trigger.editor_only):
        ends = (last_steps_of(analysis, chat) & analysis.after_models) - analysis.on_failure
        are_stored = all(analysis.effects[end.name].stores and not hands_on(end) for end in ends)
        if ends.first and are_stored and not (chat.trigger and (chat.trigger.lets_steps_chat or chat.trigger.streams)):
            yield chat, ends.first
