"""What a stranger with the address can do."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from kit.base.words import names, quoted
from kit.facts import harm, origins
from kit.facts.analysis import Analysis, fact
from kit.facts.exposure import (
    answering_anyone,
    approved,
    disclosures,
    misses_request,
    only_starts,
    open_bots,
    open_doors,
    owners_left_to_model,
    owners_own,
    paying,
    runs_own_statements,
)
from kit.facts.harm import Level
from kit.facts.origins import Words
from kit.facts.proofs import feigned_check, has_random_path
from kit.facts.references import dangling
from kit.knowledge.vocabulary import suggests
from kit.model import Severity, Step, StepSet
from kit.model.expr import UNKNOWN, Expr, Ref, refs, walk
from kit.rules.base import Hit, rule
from kit.rules.wording import by_harm, which

PRIVATE = ("database", "storage", "mail", "calendar")  # the families of service that hold the owner's own data
CHAT = ("messaging", "team")  # the families of service to which anyone can write


def _paid(analysis: Analysis, door: str, reach: StepSet) -> Step | None:
    """The first paying step behind a door. A model that only sorts items comes last, as it costs least."""
    offers_tools = analysis.flow.unit[door] & reach
    paid = (reach | analysis.flow.only[door] if offers_tools else reach) & paying(analysis)
    return (paid - analysis.role("branch") or paid).first


def _posted(analysis: Analysis, reads: Iterable[Ref]) -> list[str]:
    """The names of the fields that are read from what the caller posted."""
    return [".".join(read.path) for read in reads if analysis.engine.payload_field in read.path]


@fact
def _fetching_by_id(analysis: Analysis) -> StepSet:
    """The reads that fail the run unless a service knows an id that the caller posted."""

    def fetches(step: Step) -> bool:
        effect = analysis.effects[step.name]
        if effect.basis == "method" or effect.may_be_empty or step.items.never_empty or effect.family in CHAT:
            return False
        return step.failure.on_error == "stop" and suggests("any_id", *_posted(analysis, step.items.reads))

    return analysis.having("read").where(fetches)


@fact
def _admitting_senders(analysis: Analysis) -> StepSet:
    """The branches whose first route is for a certain sender."""

    def admits(step: Step) -> bool:
        tests = (node for node in walk(step.routes[0].when or UNKNOWN) if node.op == "eq")
        return any(suggests("sender_id", *_posted(analysis, refs(test))) for test in tests)

    return analysis.flow.set_of(analysis.flow.controls).where(admits)


def _hurdle(analysis: Analysis, door: str, step: Step) -> str:
    """What a stranger must know besides the address: an id that a service must recognise, or an allowed sender's."""
    flow = analysis.flow
    on_the_way = flow.dominators[step.name] & flow.later(door)
    for gate in on_the_way & _admitting_senders(analysis):
        if step in flow.controls[gate.name] & flow.route(gate.name, 0):
            return f"a sender's id that {quoted(gate.name)} lets in"
    fetch = (on_the_way & _fetching_by_id(analysis)).first
    return f"an id that {quoted(fetch.name)} can fetch" if fetch else ""


@fact
def _abuses(analysis: Analysis) -> list[StepSet]:
    """What a stranger would do most harm with, worst first: money, a deletion, access, a message, any real change."""
    effects, writes = analysis.effects, harm.weighty(analysis)
    deletes = writes.where(lambda step: effects[step.name].kind == "delete")
    return [
        writes,
        harm.billing(analysis),
        deletes.where(lambda step: effects[step.name].family not in CHAT and not harm.clears_key(analysis, step)),
        writes.where(lambda step: effects[step.name].access),
        writes & harm.messages(analysis),
        writes.where(lambda step: not analysis.has(step, "sets_up")),
    ]


def _most_abusable(analysis: Analysis, reach: StepSet) -> Step | None:
    writes = reach & analysis.writes
    for worse in _abuses(analysis):
        writes = writes & worse or writes
    return writes.first


def _takes_request(analysis: Analysis, door: str, step: Step) -> bool:
    """Whether what a caller sends goes into a step's settings, as it is or through the steps on the way."""
    flow = analysis.flow
    if step in flow.unit[door]:
        return bool(step.items.computed)  # a tool that the caller fills in
    fed = flow.only[door]
    for each in flow.between(door, step.name) - flow.helping:
        if analysis.lineage.uses(each.name) & fed:
            fed |= flow.only[each.name]
    return bool(analysis.lineage.uses(flow.host(step.name)) & fed)


def _bill(analysis: Analysis, step: Step) -> str:
    paid = (analysis.flow.unit[step.name] & analysis.having("metered")).last or step
    return f"the paid calls behind {quoted(paid.name)}" if paid.child else which(analysis, paid)


def _open_bill(analysis: Analysis, door: str, step: Step) -> str:
    if step.name == door:  # it offers tools to outside agents
        return f"{quoted(door)} asks for no credentials, and offers paid tools with no ceiling."
    text = f"{quoted(door)} asks for no credentials and leads to {_bill(analysis, step)} with no ceiling."
    return f"{text} Whoever has the address decides the size of the bill."


def _open_tools(analysis: Analysis, reach: StepSet) -> str:
    """A sentence on the tools with which a stranger can have an agent change or reveal data, if there are any."""
    flow = analysis.flow
    if not (helpers := reach & flow.helping & analysis.having("read", "write", "unknown")):
        return ""
    tools = helpers & flow.tools
    changing = (tools - approved(analysis)) & analysis.having("write", "unknown")
    revealing = (tools - changing).where(lambda tool: analysis.effects[tool.name].family in PRIVATE)
    if not (changing or revealing):
        return ""
    what = "read or change" if changing else "read"
    listed = names([*changing.names, *revealing.names], most=3)
    return f" Whoever writes can have the agent {what} your data with {listed}."


def _open_webhook(analysis: Analysis, door: str, step: Step, reach: StepSet) -> tuple[Severity, str]:
    """How grave a paid webhook is, given what else it can set off and what a caller must know."""
    text = _open_bill(analysis, door, step)
    write = harm.worst(analysis, reach & harm.duplicating(analysis) or reach)
    if write and write in harm.weighty(analysis) and write is not step:
        text += f" A stranger can also set off {which(analysis, write)}."
    text += _open_tools(analysis, reach)
    if write and harm.level(analysis, write) == Level.GRAVE:
        return "error", text
    if hurdle := _hurdle(analysis, door, step):
        return "note", f"{text} They would also need {hurdle}."
    return "warning", text


@rule(
    "open-paid-endpoint",
    needs=["webhook", "form", "chat", "event"],
    repair="Require a token or check the sender's signature at {step}, and cap the calls a day before the paid step.",
    public="If it must stay public, count the calls a day in a store and stop at a ceiling before the paid step. "
    "Otherwise require a login at {step}.",
    bot="Let only known senders past {step}. If it must stay public, count each sender's messages in a store, and stop "
    "at a ceiling before the paid step.",
    done_when="A request with no credentials, or one past the ceiling, makes no paid call.",
)
def open_paid(analysis: Analysis) -> Iterator[Hit]:
    """Anyone with the address can run up the bill.

    A webhook, form or public chat with no authentication leads to a model, a paid service or a text message, with no
    ceiling. Authentication, a signature check, a stored counter or an approval before the paid step clears it. It is
    a note if the caller must also know an id that the workflow fetches or lets in. A chat service's bot is open too,
    unless its trigger names who may write, or the workflow tests the sender or looks them up first.
    """
    webhooks = analysis.triggers("webhook")
    for door, reach in open_doors(analysis, "webhook", "form", "chat").items():
        if not (step := _paid(analysis, door, reach)):
            continue
        path = analysis.flow.path(door, step.name)
        if door in webhooks:
            yield Hit(door, *_open_webhook(analysis, door, step, reach), path)
        else:
            severity: Severity = "note" if step.routes else "warning"
            text = _open_bill(analysis, door, step) + _open_tools(analysis, reach)
            yield Hit(door, severity, text, path, variant="public")
    for bot, reach in open_bots(analysis).items():
        if step := _paid(analysis, bot, reach):
            text = f"Anyone can write to {quoted(bot)}. Nothing asks who it is before {_bill(analysis, step)}, "
            text += f"and there is no ceiling.{_open_tools(analysis, reach)}"
            severity = "note" if step.routes else "warning"
            yield Hit(bot, severity, text, analysis.flow.path(bot, step.name), variant="bot")


def _from_strangers(analysis: Analysis, step: Step, topic: str) -> list[tuple[Expr, Words]]:
    """The strangers' text in those of a step's settings that are named for some topic, each after its setting."""
    values = {**step.items.computed, **(step.items.fields or {})}
    named = (value for name, value in values.items() if suggests(topic, name.rpartition(".")[2]))
    found = ((value, words) for value in named for words in origins.words_in(analysis, step, value))
    return [(value, words) for value, words in found if words.author == "stranger"]


def _is_dictated(analysis: Analysis, message: Step) -> bool:
    """Whether a stranger writes all of a message or a free part of it, and does not just fill in a name or a number."""
    written = _from_strangers(analysis, message, "prose")
    return any(value.op != "concat" or (words.prose and not origins.is_only_a_name(words)) for value, words in written)


def _relay(analysis: Analysis, door: Step, reach: StepSet) -> tuple[Step, str] | None:
    """The message whose text a stranger writes, and whom it reaches: anyone, or the team by an easily guessed path."""
    dictated = (reach & harm.messages(analysis)).where(lambda step: _is_dictated(analysis, step))
    if step := dictated.where(lambda step: _from_strangers(analysis, step, "addressee")).first:
        return step, "anyone"
    notice = dictated.where(lambda step: analysis.effects[step.name].kind == "notify").first
    return (notice, "your team") if notice and not has_random_path(door) else None


def _only_collects(analysis: Analysis, reach: StepSet) -> bool:
    """Whether all that matters behind a door is rows in a spreadsheet, as behind a public form."""

    def writes_row(step: Step) -> bool:
        return analysis.has(step, "spreadsheet") and analysis.effects[step.name].kind != "delete"

    return all(map(writes_row, reach & harm.weighty(analysis))) and not reach & analysis.having("unknown")


def _excuse(analysis: Analysis, door: Step, step: Step, reach: StepSet) -> str:
    """Why little can come of an open webhook, if that is so. Nothing excuses the graver abuses, or a tool."""
    effect = analysis.effects[step.name]
    publishes = effect.kind == "send" and effect.family == "social"
    grants = effect.access and effect.family != "marketing"  # anyone may join a mailing list
    if effect.kind == "bill" or grants or publishes or step in analysis.flow.unit[door.name]:
        return ""
    if effect.kind != "delete" and (hurdle := _hurdle(analysis, door.name, step)):
        return f"They would also need {hurdle}."
    is_public = door.trigger is not None and suggests("public_path", door.trigger.path)
    if is_public and effect.kind == "send" and effect.family == "mail" and not _sent_to_list(analysis, reach):
        return "That is as meant behind a public form, where only a ceiling or a captcha keeps it from being abused."
    if effect.kind in ("send", "delete") and not has_random_path(door):
        return ""
    if effect.kind == "delete" and _takes_request(analysis, door.name, step):
        return ""
    if has_random_path(door):
        return "Its path is random, which protects it only until the address or this export gets out."
    if (is_public and effect.kind == "create") or _only_collects(analysis, reach):
        return "That is as meant behind a public form, and otherwise lets anyone write false rows."
    return "Nothing that the caller sends is used." if only_starts(analysis, door) else ""


def _unauthenticated_hit(analysis: Analysis, door: str, step: Step, reach: StepSet) -> Hit:
    text = f"{quoted(door)} checks no token or signature"
    if feigned := feigned_check(analysis, reach):
        text += f": {quoted(feigned.name)} takes a made-up one as well"
    text += ". Whoever has the address can "
    severity = "note" if analysis.has(step, "sets_up") else by_harm(analysis, step)
    excuse = _excuse(analysis, analysis.workflow[door], step, reach) if severity == "warning" else ""
    if severity == "note" or excuse:
        if found := _relay(analysis, analysis.workflow[door], reach):
            relay, readers = found
            text += f"have {quoted(relay.name)} send any text to {readers}."
            return Hit(door, "warning", text, analysis.flow.path(door, relay.name))
        severity = "note"
    if misses_request(analysis, analysis.workflow[door]):
        text += f"start a run. Once its steps read the request where it is, that reaches {which(analysis, step)}."
    elif any(each.at == door and each.step is step for each in dangling(analysis)):
        text += f"start a run. It gets as far as {which(analysis, step)}, which for now fails in such runs."
    else:
        text += f"set off {which(analysis, step)}"
        text += " with data of their choosing." if _takes_request(analysis, door, step) else "."
    return Hit(
        door, severity, f"{text} {excuse}".strip(), analysis.flow.path(door, step.name), open_question=bool(excuse)
    )


def _fed_statement(analysis: Analysis, door: str, reach: StepSet) -> Step | None:
    """SQL or a command of unknown effect that takes the data of a caller who needs only to guess the path."""
    if has_random_path(analysis.workflow[door]):
        return None
    computed = (reach & runs_own_statements(analysis)).where(lambda step: step.items.computed)
    return computed.where(lambda step: _takes_request(analysis, door, step)).first


def _sent_to_list(analysis: Analysis, reach: StepSet) -> Step | None:
    """A message to outsiders that goes out for each item of a list, with nobody asked first."""
    items = analysis.items
    sends = (reach & harm.messages(analysis) & harm.weighty(analysis)) - approved(analysis)
    return sends.where(lambda step: step in items.in_loop or items.counts.given(step.name).size == "many").first


def _unguarded_bots(analysis: Analysis) -> Iterator[Hit]:
    """One that leads to a paid call has its own rule."""
    for bot, reach in open_bots(analysis).items():
        if (step := owners_own(analysis, reach).first) and not _paid(analysis, bot, reach):
            text = f"Anyone can write to {quoted(bot)}. Nothing asks who it is before {which(analysis, step)}."
            yield Hit(bot, "warning", text, analysis.flow.path(bot, step.name), "medium", variant="bot")


@rule(
    "unauthenticated-webhook",
    needs=["webhook", "form", "event"],
    bot="Let only known senders past {step}.",
    form="Require a login at {step}, or have a person approve what it sets off.",
    repair="Require a token at {step}, or check the sender's signature and its timestamp before any other step.",
    done_when="A request with no credentials, or a wrong signature, changes nothing.",
)
def unauthenticated(analysis: Analysis) -> Iterator[Hit]:
    """Anyone with the address can make the workflow write.

    The webhook has no authentication, and no step checks a signature or token before a write. To ask only whether a
    header is there, or to decode a token, is no check. A gateway in front of it is not visible in an export: if there
    is one, record an exception. It is a note that rules out a plain go with a random path, if the caller must know an
    id that the workflow fetches or lets in, if it only writes rows of a spreadsheet, if its path names a sign-up or a
    contact form and it adds a record or sends one email, or if nothing that the caller sends is used. The last alone
    excuses no message to outsiders. A deletion needs the first and the last, and nothing excuses money, access, a
    public post or a tool server. Any message is a warning if the caller chooses recipient and text, and so is a notice
    to the team whose text comes in by a path that is not random. A form is meant to be open, unless it sends messages
    to a whole list or fills a vector store. A webhook whose path is not random counts too if it replies with people's
    stored details, or hands the caller's data to SQL or a command whose effect is unknown. So does a chat service's bot
    that asks nobody who they are, and leads to a shell or to an agent's tool for the owners' mail.
    """
    for door, reach in open_doors(analysis, "webhook").items():
        if _paid(analysis, door, reach):
            continue
        if step := _most_abusable(analysis, reach):
            yield _unauthenticated_hit(analysis, door, step, reach)
        elif step := _fed_statement(analysis, door, reach):
            text = f"{quoted(door)} checks no token or signature. Whoever has the address can have "
            text += f"{quoted(step.name)} run its {'SQL' if step.sql else 'command'} with data of their choosing."
            yield Hit(door, "warning", text, analysis.flow.path(door, step.name), "medium")
    for webhook, lookup, reply in disclosures(analysis):
        if not has_random_path(webhook) and webhook.name not in open_doors(analysis, "webhook"):
            text = f"{quoted(webhook.name)} checks no token or signature. Whoever has the address gets people's "
            text += f"details from {quoted(lookup.name)} in the reply."
            yield Hit(webhook.name, "warning", text, analysis.flow.path(webhook.name, reply.name), "medium")
    yield from _unguarded_bots(analysis)
    for door, reach in open_doors(analysis, "form").items():
        to_list, indexing = _sent_to_list(analysis, reach), reach.where(lambda s: analysis.has(s, "search_index"))
        if (step := to_list or (indexing & analysis.writes).first) and not _paid(analysis, door, reach):
            text = f"{quoted(door)} asks for no login. Whoever has the address can set off {which(analysis, step)} "
            text += "for a whole list of recipients, in your name." if to_list else "and so decide what searches find."
            yield Hit(door, "warning", text, analysis.flow.path(door, step.name), variant="form")


def _lists_everyone(analysis: Analysis, tool: Step) -> bool:
    """Whether a tool lists customers' records, with nothing from the run to narrow them."""
    lists = analysis.effects[tool.name].many and analysis.has(tool, "personal")
    return lists and not any(read.path for read in tool.items.reads)


def _chosen_owners(analysis: Analysis) -> Iterator[Hit]:
    by_agent = defaultdict[str, list[tuple[Step, str]]](list)
    for tool, column in owners_left_to_model(analysis):
        by_agent[analysis.flow.host(tool.name)].append((tool, column))
    for agent, found in by_agent.items():
        tool, column = found[0]
        text = f"{quoted(agent)} is told who is writing, and then fills in {quoted(column)} of {which(analysis, tool)} "
        text += "itself. Whoever writes can talk it into using someone else's records."
        yield Hit(tool.name, "warning", text, (agent, tool.name), "medium", [each.name for each, _ in found])


@rule(
    "agent-reveals-records",
    needs=["helper"],
    repair="Limit {step} to the records of the person who wrote, by a value that the model cannot choose, such as the "
    "sender's address. Or have a person approve each answer.",
    done_when="A request for someone else's record gets nothing from {step}.",
)
def reveals(analysis: Analysis) -> Iterator[Hit]:
    """An agent that answers strangers can read every customer's records.

    Anyone can write to the mailbox or the public chat. The agent has a tool that lists orders, customers, contacts or
    invoices, nothing ties that tool to the sender, and the answer goes back with no approval. Asking for someone else's
    record can be enough to get it. The same goes for an agent that is told who is writing, and is left to pass that id
    on to a tool.
    """
    flow = analysis.flow
    if not flow.helping & analysis.having("read", "write"):
        return
    yield from _chosen_owners(analysis)
    if not (tools := (flow.helping & analysis.having("read")).where(lambda tool: _lists_everyone(analysis, tool))):
        return
    chats = answering_anyone(analysis)
    watching = analysis.triggers("poll", "event").where(lambda step: step.trigger and not step.trigger.narrowed)
    inboxes = watching.where(lambda step: analysis.effects[step.name].family == "mail")
    replies = analysis.writes.where(lambda step: analysis.has(step, "replies")) - approved(analysis)
    for tool in tools:
        agent = flow.host(tool.name)
        doors = chats | inboxes if flow.later(agent) & replies else chats
        if door := (doors & flow.upstream[agent]).first:
            text = f"Anyone can write to {quoted(door.name)}, and {quoted(agent)} answers them with "
            text += f"{which(analysis, tool)}, which is not limited to the sender. "
            text += "A stranger can ask for another customer's details."
            yield Hit(tool.name, "warning", text, flow.path(door.name, tool.name), "medium")
