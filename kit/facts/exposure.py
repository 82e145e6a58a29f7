"""Who can set a step off, and what stands in their way: a credential, a ceiling or a person."""

from collections.abc import Iterable, Iterator

from kit.facts import calls, harm
from kit.facts.analysis import Analysis, fact
from kit.facts.items import ends_with_no_match
from kit.facts.library import Library
from kit.facts.lineage import fields_set, reads_of
from kit.facts.proofs import names_proof, stops_impostors, tests_in, verified
from kit.facts.responses import last_steps_of, refuses_calls
from kit.facts.stores import place
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet, TriggerKind
from kit.model.evaluate import ORDERS
from kit.model.expr import Ref, refs
from kit.syntax.sql import query


def _costly(analysis: Analysis) -> StepSet:
    return analysis.having("write", "metered") | runs_own_statements(analysis)


def runs_own_statements(analysis: Analysis) -> StepSet:
    """The steps whose SQL or command could not be judged. Whatever they do, it is with the owners' own access."""
    is_shell = analysis.role("code").where(lambda step: step.code and step.code.language == "shell")
    return analysis.having("unknown").where(lambda step: step.sql or step in is_shell) - analysis.flow.helping


@fact
def _closed(analysis: Analysis) -> StepSet:
    return verified(analysis) | analysis.on_failure


@fact
def open_doors(analysis: Analysis, *kinds: TriggerKind) -> dict[str, StepSet]:
    """Each trigger by which anyone can set off a write or a paid call unchecked, with all that it reaches so."""
    if not (triggers := analysis.triggers(*kinds)):
        return {}
    costly, doors = _costly(analysis), {}
    for step in triggers:
        reach = analysis.flow.after[step.name].without(step.name)
        is_open = step.trigger is not None and step.trigger.authenticated is False
        if is_open and reach & costly and not refuses_calls(analysis, step):
            checked_inside = (calls.seen_into(analysis) & costly) - calls.leading_to(analysis, _costly, _closed)
            doors[step.name] = reach - _closed(analysis) - checked_inside
    return {name: reach for name, reach in doors.items() if reach & costly}


def misusing_public_key(analysis: Analysis) -> StepSet:
    """The requests that change rows or read people's with only a public key. Adding a row may well be open to all."""

    def is_private(step: Step) -> bool:
        effect = analysis.effects[step.name]
        reads_people = effect.effect == "read" and step.call and suggests("people", step.call.path.partition("?")[0])
        return effect.kind in ("update", "delete") or bool(reads_people)

    keyless = (step for step, flaw in analysis.flaws("secret-in-export") if flaw.variant == "public_key")
    return analysis.enabled.of(keyless).where(is_private)


def _is_filled_with_people(analysis: Analysis, lookup: Step) -> bool:
    """Whether a step of the workflow writes a mail address, a phone number or the like to the table that is read."""
    own = place(analysis, lookup)
    return own is not None and any(
        place(analysis, step) == own and suggests("personal", *(step.items.fields or ())) for step in analysis.writes
    )


def _holds_people(analysis: Analysis, lookup: Step, reply: Step) -> bool:
    """Whether a look-up's rows are people's, by their table, their columns or the fields that a reply is made from."""
    flow, lineage, effect = analysis.flow, analysis.lineage, analysis.effects[lookup.name]
    if effect.family != "database":
        return analysis.has(lookup, "personal")
    columns = (query(lookup.sql).columns or ()) if lookup.sql else ()
    if not lookup.sql and not any(read.path for read in reply.items.reads) and _is_filled_with_people(analysis, lookup):
        return True
    paths = (door.trigger.path for door in flow.upstream[lookup.name] if door.trigger)
    names = columns or (lookup.operation.place or effect.target, *paths)
    if not any(read.path for read in reply.items.reads) and suggests("personal" if columns else "people", *names):
        return True
    readers = (flow.between(lookup.name, reply.name) | flow.only[reply.name]) & lineage.users_of(lookup.name)
    reads = ((step, read) for step in readers for read in step.items.reads if suggests("personal", *read.path[-1:]))
    return any(lookup in lineage.behind_read(step.name, read) for step, read in reads)


def _sent_back(analysis: Analysis, door: Step) -> Iterator[tuple[Step, StepSet]]:
    """Each step that answers a webhook's caller, with the steps whose output is in that answer."""
    flow, lineage = analysis.flow, analysis.lineage
    for end in last_steps_of(analysis, door):
        is_reshaped = end.role in ("code", "transform", "aggregate")
        yield end, lineage.uses(end.name) if is_reshaped else flow.only[end.name]
    for reply in flow.later(door.name) & analysis.role("respond"):
        yield reply, lineage.uses(reply.name)


def _asks_for_proof(analysis: Analysis, door: Step, reply: Step) -> bool:
    """A password or a token that the workflow reads may be checked by the look-up itself, as in a sign-in."""
    return reply in _closed(analysis) or any(map(names_proof, analysis.lineage.input_fields(door)))


def disclosures(analysis: Analysis) -> Iterator[tuple[Step, Step, Step]]:
    """Each webhook that asks for no credentials, a look-up of people's details, and the reply that is made from it."""
    doors = analysis.having("read") and analysis.triggers("webhook")
    for door in doors.where(lambda step: step.trigger and step.trigger.authenticated is False):
        for reply, sent in () if refuses_calls(analysis, door) else _sent_back(analysis, door):
            for lookup in sent & analysis.having("read") & analysis.flow.after[door.name]:
                if _holds_people(analysis, lookup, reply) and not _asks_for_proof(analysis, door, reply):
                    yield door, lookup, reply


def misses_request(analysis: Analysis, trigger: Step) -> bool:
    """Whether every field that is read of a trigger is looked for where no request has it."""
    fields = analysis.lineage.input_fields(trigger)
    return bool(fields) and all(trigger.items.output.missing(path) == 0 for path in fields)


def only_starts(analysis: Analysis, trigger: Step) -> bool:
    """Whether a webhook is a mere start button: no step reads what its caller sends, or could take that whole."""
    if trigger not in analysis.triggers("webhook") or analysis.workflow.declared:
        return False
    takers = (analysis.having("write", "unknown") | analysis.role("call")) & analysis.flow.later(trigger.name)
    unmapped = (step for step in takers if not step.call and not step.items.reads)
    if any(trigger in analysis.lineage.given(step.name) for step in unmapped):
        return False
    return not analysis.lineage.users_of(trigger.name)


@fact
def capped(analysis: Analysis) -> StepSet:
    """The steps behind a comparison with a stored count, or behind the approval of someone other than the sender."""
    flow, lineage = analysis.flow, analysis.lineage
    remembering = analysis.role("code").where(lambda step: step.code and step.code.program.memory)
    stored = analysis.having("read", "write") | remembering
    comparing = flow.set_of(lineage.gates).where(lambda gate: any(test.op in ORDERS for test in tests_in(gate)))
    limiting = remembering.where(lambda step: step.code and (kept := step.code.program.memory) and kept.limits)
    behind_count = flow.none.union(lineage.gates[gate.name] for gate in comparing if lineage.uses(gate.name) & stored)
    asking_owner = analysis.role("approval").where(lambda step: not harm.asks_sender(analysis, step))
    return behind_count.union(flow.later(step.name) for step in limiting | asking_owner)


def _paying_here(analysis: Analysis) -> StepSet:
    flow = analysis.flow
    paid = analysis.having("metered") | analysis.writes.where(lambda step: analysis.has(step, "paid_message"))
    paid -= calls.seen_into(analysis)
    hosts = flow.set_of([flow.host(step.name) for step in paid])
    local = paid.where(lambda step: analysis.has(step, "local_model"))
    return hosts.where(lambda host: not flow.unit[host.name] & local) if local else hosts


def _closed_or_capped(analysis: Analysis) -> StepSet:
    return _closed(analysis) | capped(analysis)


@fact
def paying(analysis: Analysis) -> StepSet:
    """The steps on the main path that cost money with no ceiling: themselves, or by a helper or a sub-workflow."""
    flow, inside = analysis.flow, calls.leading_to(analysis, _paying_here, _closed_or_capped)
    return (_paying_here(analysis) | flow.set_of(flow.host(step.name) for step in inside)) - capped(analysis)


def _public_chats(analysis: Analysis) -> StepSet:
    return analysis.triggers("chat").where(lambda step: step.trigger and step.trigger.authenticated is False)


@fact
def _behind_public_chat(library: Library) -> frozenset[str]:
    def passes(caller: Analysis, step: Step) -> bool:
        return step.child is not None and step.child.waits and step not in _closed(caller)

    def begins(caller: Analysis, step: Step) -> bool:
        return any(step in caller.flow.after[chat.name] for chat in _public_chats(caller)) and passes(caller, step)

    return calls.handed_down(library, begins, passes)


def answering_anyone(analysis: Analysis) -> StepSet:
    """The triggers by which anyone can ask and get the answer: a public chat, or a call that comes from one."""
    inherits = analysis.callers and analysis.workflow.key in _behind_public_chat(analysis.library)
    return _public_chats(analysis) | analysis.triggers("call") if inherits else _public_chats(analysis)


@fact
def approved(analysis: Analysis) -> StepSet:
    """The steps about which a person is asked: before them, by the wrapper of a tool, or inside a sub-workflow."""
    flow, approvals = analysis.flow, analysis.role("approval")
    inside = flow.set_of(name for name, child in analysis.children.items() if child.role("approval"))
    if not approvals:
        return inside
    return inside | flow.where(lambda s: flow.dominators[s.name] & approvals or flow.user.get(s.name, "") in approvals)


@fact
def steered(analysis: Analysis) -> dict[str, Step]:
    """Each write on the main path that uses a model's output with no approval, and the last such model."""
    flow = analysis.flow
    later = analysis.after_models & analysis.writes
    unasked = later and later - flow.helping - analysis.role("approval") - approved(analysis)
    return {
        step.name: model for step in unasked if (model := (analysis.lineage.uses(step.name) & analysis.models).last)
    }


def model_written(analysis: Analysis) -> StepSet:
    return analysis.writes.having(steered(analysis))


def _asking_who(analysis: Analysis) -> StepSet:
    """The steps that look at who wrote, by a field that is named for that or was set from one."""
    copies, asking = set[str](), []

    def of_sender(reads: Iterable[Ref]) -> bool:
        return any(path in copies or suggests("sender", path) for path in (".".join(read.path) for read in reads))

    for step in analysis.enabled:
        if of_sender(reads_of(step)):
            asking.append(step.name)
            copies.update([name for name, value in fields_set(step).items() if of_sender(refs(value))])
    return analysis.flow.set_of(asking)


def owners_left_to_model(analysis: Analysis) -> Iterator[tuple[Step, str]]:
    """Each tool in which a model fills in whose record it is, though the run knows that and tells the model."""
    flow = analysis.flow
    for tool in flow.helping and flow.helping & analysis.having("read", "write"):
        chosen = (slot for slot in tool.items.slots if slot.purpose == "owner" and slot.value.op == "chosen")
        if (slot := next(chosen, None)) and not tool.child and tool not in approved(analysis):
            told = (read.path[-1] for read in flow.workflow[flow.host(tool.name)].items.reads if read.path)
            if any(suggests("owner_key", name) or suggests("person", name) for name in told):
                yield tool, slot.setting


def _may_judge(analysis: Analysis, program: Step, test: Step) -> bool:
    """Whether a test may go by a program's opinion of the sender, and not just by what that copied from elsewhere."""
    sources = (source for read in reads_of(test) for source in analysis.lineage.sources(test.name, read))
    values = [source.value for source in sources if source.step is program]
    if any(value is None or not refs(value) for value in values):
        return True
    return any(suggests("sender", ".".join(read.path)) for value in values if value for read in refs(value))


def _held_back_by(analysis: Analysis, step: Step) -> StepSet:
    """The steps that run or not depending on what a step finds, or on its own test."""
    if step.name in analysis.lineage.gates:
        return analysis.lineage.gates[step.name]
    finds_nothing = ends_with_no_match(step, analysis.effects[step.name])
    stops = stops_impostors(analysis, step) if step.code else finds_nothing
    if stops:
        return analysis.flow.later(step.name)
    tests = analysis.lineage.tests_of(step.name).where(lambda test: not step.code or _may_judge(analysis, step, test))
    return analysis.flow.none.union(analysis.lineage.gates[test.name] for test in tests)


def owners_own(analysis: Analysis, steps: StepSet) -> StepSet:
    """Those of some steps that no bot offers to the public: a shell, or a tool for the owners' mail."""

    def is_own(step: Step) -> bool:
        reads_mail = step in analysis.flow.tools and analysis.effects[step.name].family == "mail"
        is_shell = step.code is not None and step.code.language == "shell"
        return is_shell or (reads_mail and step not in analysis.writes)

    return (steps & analysis.acting).where(is_own) - approved(analysis)


@fact
def open_bots(analysis: Analysis) -> dict[str, StepSet]:
    """Each trigger of a bot to which anyone can write, with what it reaches before any test of who that is."""
    flow = analysis.flow
    events = analysis.triggers("event").where(lambda step: step.trigger and not step.trigger.narrowed)
    bots = events.where(lambda step: analysis.effects[step.name].family == "messaging")
    if not bots or not (paying(analysis) or owners_own(analysis, analysis.enabled)):
        return {}
    checks = (analysis.having("read") | analysis.role("code", "call", "branch", "filter")) - flow.helping
    known = flow.none.union(_held_back_by(analysis, step) for step in checks & _asking_who(analysis))
    return {bot.name: flow.later(bot.name) - known - _closed(analysis) for bot in bots}
