"""Steps that call a model, and lack something that they need for it: the model, their tool or the question."""

from collections.abc import Iterator
from itertools import chain

from kit.facts import harm, kinds
from kit.facts.analysis import Analysis, fact
from kit.facts.origins import Words, prompted_by
from kit.facts.proofs import has_random_path
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.expr import Expr, refs, walk
from kit.model.shape import Slot


@fact
def _borrowing(analysis: Analysis) -> StepSet:
    """In a damaged file or a fragment, a helper may only seem to be unwired."""
    if analysis.workflow.damaged or analysis.flow.fragment:
        return analysis.flow.none
    return analysis.using_models.where(lambda step: step.model and step.model.borrowed and not step.opaque)


def _agents(analysis: Analysis) -> StepSet:
    return _borrowing(analysis).where(lambda step: step.model and step.model.is_agent)


def without_model(analysis: Analysis) -> StepSet:
    """Any helper but a memory may be a model, as a community node is. One that is switched off does not count."""

    def has_model(step: Step) -> bool:
        helpers = (analysis.workflow[edge.target] for edge in analysis.flow.helpers[step.name] if edge.kind == "uses")
        return any(not (each.disabled or analysis.has(each, "chat_memory")) for each in helpers)

    return _borrowing(analysis).where(lambda step: not has_model(step))


def idle_tools(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """A tool that is unwired or off, with an agent whose prompt names it, or the only agent if that has no other."""
    flow, agents = analysis.flow, _agents(analysis)
    steps = analysis.workflow.steps if agents and len(flow.live) < len(analysis.workflow.steps) else ()
    idle = [step for step in steps if step.items.only_tool and step not in analysis.enabled and not flow.out[step.name]]
    has_none = len(agents) == 1 and not flow.tools & analysis.enabled
    for agent in agents if idle else ():
        prompt = agent.model.prompt if agent.model else ""
        working = " ".join((flow.unit[agent.name] & analysis.enabled).names)
        distinct = (step for step in idle if not (step.disabled or step.name.isalpha() or step.name in working))
        named = (step for step in distinct if step.name in prompt)
        own = (step for step in idle if has_none and flow.user.get(step.name) in (None, agent.name))
        if tool := next(chain(own, named), None):
            yield tool, agent


def idle_memories(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """A chat's memory that is switched on, with an agent, where no memory is wired into any model step."""
    flow, agents = analysis.flow, _agents(analysis)
    steps = analysis.workflow.steps if agents and len(flow.live) < len(analysis.workflow.steps) else ()
    memories = [step for step in steps if any(slot.purpose == "conversation" for slot in step.items.slots)]
    is_served = any(analysis.workflow[flow.host(step.name)].model for step in memories)
    if agents.first and not is_served and (memory := next((step for step in memories if not step.disabled), None)):
        yield memory, agents.first


def _asks_in_words(analysis: Analysis, start: Step, agent: Step) -> bool:
    """A form may only bring a file, which a model is shown by itself. A webhook may be a mere start button."""
    flow = analysis.flow
    if any(tool.items.reads for tool in flow.unit[agent.name] & flow.tools):
        return False
    if start.trigger and start.trigger.kind == "webhook":
        answers = analysis.role("respond") | harm.messages(analysis).where(harm.address_reads)
        return start.trigger.method != "GET" and bool(flow.after[agent.name] & answers)
    return start in analysis.triggers("chat") or not start.items.output.files


def never_asked(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each form, chat or waiting caller whose answer comes from model steps that all have fixed prompts."""
    flow = analysis.flow
    for start in _borrowing(analysis) and analysis.triggers("form", "chat", "webhook"):
        asked = flow.after[start.name] & analysis.using_models
        agents = asked & _borrowing(analysis)
        if not agents.first or any(step.items.reads or step.items.slots for step in agents | (asked - flow.helping)):
            continue
        if _asks_in_words(analysis, start, agents.first):
            yield start, agents.first


def _is_same_for_all(analysis: Analysis, step: Step, key: Expr) -> bool:
    """Whether a key is fixed, a whole item, or made only from what every request to an address has in common."""
    if key.op == "lit":
        return bool(key.value)
    if kinds.is_object(analysis, step, key):
        return True  # as text, every object reads the same
    parts = [node for _, value in analysis.lineage.computations(step.name, key) for node in walk(value)]
    if not all(node.op in ("lit", "ref", "concat") for node in parts):
        return False
    roots = list(analysis.lineage.roots(step.name, key))
    if not roots:
        return any(node.op == "lit" and node.value for node in parts)
    return all(maker.trigger and suggests("same_for_all", ".".join(read.path)) for maker, read in roots)


def _is_conversation(analysis: Analysis, memory: Step, words: Words) -> bool:
    """Whether people write in or strangers are answered, as opposed to a system that posts documents."""
    how = words.step.trigger
    replies = analysis.flow.later(analysis.flow.host(memory.name)) & analysis.role("respond")
    if words.author == "stranger" and replies:
        return True
    return words.prose and (how is None or how.kind != "webhook" or suggests("chat_text", *words.path[-1:]))


def _told_whose(analysis: Analysis, memory: Step) -> Step | None:
    """The entry through which callers say whose conversation it is, by a declared input or a field that is read."""
    for entry in analysis.triggers("call", "webhook") & analysis.flow.upstream[memory.name]:
        read = (path[-1] for path in analysis.lineage.input_fields(entry))
        if suggests("session", *entry.items.output.fields, *read):
            return entry
    return None


def shared_memories(analysis: Analysis) -> Iterator[tuple[Step, Slot, Words]]:
    """Each memory that keeps several people's turns under one key, with that key and the text that they write."""
    flow = analysis.flow
    for step, slot in analysis.slots:
        if slot.purpose == "conversation" and step in flow.helping and _is_same_for_all(analysis, step, slot.value):
            words = prompted_by(analysis, analysis.workflow[flow.host(step.name)])
            if words and (slot.value.op != "lit" or _is_conversation(analysis, step, words)):
                yield step, slot, words
            elif entry := _told_whose(analysis, step):
                yield step, slot, Words("sender", analysis, entry, entry.name, prose=True)


def serves_one_person(slot: Slot, words: Words) -> bool:
    """Whether a fixed key may be meant: the way in has a random path, or every answer goes to one fixed chat."""
    if slot.value.op != "lit" or not (how := words.step.trigger):
        return False
    flow = words.analysis.flow
    chats = (flow.later(words.step.name) - flow.helping).where(lambda step: harm.is_reply(words.analysis, step))
    to_one_chat = bool(chats) and not any(step.call or harm.address_reads(step) for step in chats)
    return to_one_chat or (how.kind == "webhook" and has_random_path(words.step))


def _is_new_each_time(analysis: Analysis, memory: Step, key: Expr) -> bool:
    """Whether a key is the message's own id, the very text that the model is asked or, in a chat, the time."""
    agent, lineage = analysis.workflow[analysis.flow.host(memory.name)], analysis.lineage
    if key.op == "clock":
        return agent in analysis.reached_by("chat")
    if any(suggests("message_key", *read.path[-1:]) for read in refs(key)):
        return True
    prompts = (*agent.items.computed.values(), *(slot.value for slot in agent.items.slots))
    asked = {(maker.name, read.path) for prompt in prompts for maker, read in lineage.roots(agent.name, prompt)}
    said = (Expr("ref", value=read) for read in refs(key) if suggests("said", *read.path[-1:]))
    return any((maker.name, read.path) in asked for each in said for maker, read in lineage.roots(memory.name, each))


def forgetful_memories(analysis: Analysis) -> Iterator[tuple[Step, str]]:
    """Each chat memory whose key changes with every message, and that setting."""
    for step, slot in analysis.slots:
        is_typed_key = slot.purpose == "conversation" and slot.setting in step.items.computed
        if is_typed_key and step in analysis.flow.helping and _is_new_each_time(analysis, step, slot.value):
            yield step, slot.setting


def unfilled_tools(analysis: Analysis) -> StepSet:
    """The tools that make a record or send a message from fixed settings, with nothing for the model to fill in."""
    tools = analysis.flow.helping and analysis.flow.tools & harm.duplicating(analysis) & analysis.role("action")
    return tools.where(lambda tool: tool.items.only_tool and not (tool.call or tool.items.computed))


def answering_previews(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each step that gives a mail, and a model that sees only that mail's first lines and writes an answer to it."""
    flow, effects = analysis.flow, analysis.effects
    mails = (analysis.after_models & analysis.writes).where(lambda step: effects[step.name].family == "mail")
    answers = mails.where(lambda step: effects[step.name].kind == "send" or analysis.has(step, "draft"))
    fields = (read.path[-1] for step in flow.live for read in step.items.reads if read.path) if answers else ()
    if not suggests("mail_preview", *fields):
        return
    for model in analysis.models.where(lambda step: answers & analysis.lineage.users_of(step.name)):
        roots = (root for value in model.items.computed.values() for root in analysis.lineage.roots(model.name, value))
        of_mail = {read.path[-1]: maker for maker, read in roots if read.path and effects[maker.name].family == "mail"}
        can_fetch = any(effects[tool.name].family == "mail" for tool in flow.unit[model.name] & flow.tools)
        if not can_fetch and not suggests("mail_body", *of_mail):
            yield from ((maker, model) for name, maker in of_mail.items() if suggests("mail_preview", name))
