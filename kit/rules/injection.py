"""Text that becomes a command, or breaks what it is pasted into."""

from collections.abc import Iterator

from kit.base.words import quoted
from kit.facts import exposure, markup, origins
from kit.facts.agents import serves_one_person, shared_memories
from kit.facts.analysis import Analysis
from kit.facts.origins import Words
from kit.facts.proofs import has_random_path
from kit.facts.stores import place
from kit.knowledge.vocabulary import suggests
from kit.model import Severity, Step
from kit.model.shape import Purpose, Slot
from kit.rules.base import Confidence, Hit, rule
from kit.rules.wording import setting_of, which

HARMS: dict[Purpose, str] = {
    "sql": "An apostrophe fails the statement, and crafted text runs as SQL with all that the account may do.",
    "shell": "Crafted text runs as a command on the machine.",
    "formula": "A quote breaks the search, and crafted text makes it match other people's records.",
    "host": "The request goes to whichever server that text names, inside your network too, with any credential.",
    "path": "Text with “../” in it can reach files in other folders.",
    "recipient": "It can be made to send any text to anyone, in your name.",
}


def _rank(words: Words) -> tuple[bool, ...]:
    author = origins.outsider(words)
    by_stranger = author is not None and author.author == "stranger"
    return by_stranger, author is not None, words.author == "model", words.author != "caller"


def _named(analysis: Analysis, words: Words) -> str:
    """A step with its workflow, if that is not the one under review."""
    elsewhere = f" in {quoted(words.analysis.workflow.title)}" if words.analysis is not analysis else ""
    return quoted(words.step.name) + elsewhere


def _whose(analysis: Analysis, words: Words) -> str:
    step = _named(analysis, words)
    if words.author == "model" and (prompt := words.prompted_by) and prompt.step is not words.step:
        who = "anyone" if prompt.author == "stranger" else "whoever writes in"
        return f"what {step} writes, which {who} can steer through {_named(analysis, prompt)}"
    if words.author == "model" and (inbox := origins.inbox_of(words.analysis, words.step)):
        return f"what {step} writes, which any mail that it reads with {quoted(inbox.name)} can steer"
    return {
        "stranger": f"text that anyone can send to {step}",
        "sender": f"text that people send to {step}",
        "caller": f"a value that a known caller sends to {step}",
        "model": f"what {step} writes",
        "store": f"free text from {step}",
        "owner": f"text from {step} that holds a quote or a line break",
    }[words.author]


def _path(analysis: Analysis, words: Words, step: Step) -> list[str]:
    prompt = words.prompted_by
    start = prompt.entry if prompt and words.analysis is analysis else words.entry
    return analysis.flow.path(start, step.name)


def _pasted(analysis: Analysis, *purposes: Purpose) -> Iterator[tuple[Step, Slot, list[Words]]]:
    for step, slot in analysis.slots:
        if slot.purpose not in purposes or (slot.purpose == "json" and _never_parses(analysis, step)):
            continue
        if found := origins.words_in(analysis, step, slot.value, slot.purpose):
            yield step, slot, found


def _dictates_message(analysis: Analysis, step: Step, slot: Slot, words: Words) -> bool:
    """Whether the author of a recipient also decides the whole of what is sent, as opposed to a name in a reply."""
    others = (value for name, value in step.items.computed.items() if name != slot.setting and value.op != "concat")
    return any(each.step is words.step for value in others for each in origins.words_in(analysis, step, value))


def _is_behind_open_bot(analysis: Analysis, step: Step) -> bool:
    return any(step in reach for reach in exposure.open_bots(analysis).values())


def _is_dangerous(analysis: Analysis, step: Step, slot: Slot, words: Words) -> bool:
    author = origins.outsider(words)
    by_stranger = author is not None and author.author == "stranger"
    if slot.purpose == "host":
        is_steered = words.author == "model" and author is not None
        return by_stranger or (is_steered and (bool(step.credentials) or _is_behind_open_bot(analysis, step)))
    if slot.purpose == "path":
        return author is not None
    if slot.purpose == "recipient" and step in analysis.flow.helping and words.author == "model":
        return author is not None or origins.inbox_of(analysis, words.step) is not None
    if slot.purpose == "recipient":
        is_form = words.step.trigger is not None and words.step.trigger.kind == "form"
        return by_stranger and not is_form and _dictates_message(analysis, step, slot, words)
    if words.author == "model" and step in analysis.flow.helping:
        may_be_steered = author is not None or slot.purpose in ("sql", "shell")
        return may_be_steered and not origins.runs_anything(analysis, step)  # that is agent-destructive-tool's
    return words.author != "owner"


def _severity(step: Step, slot: Slot, words: Words) -> Severity:
    """Whoever can reach a shell or a database from outside has it."""
    author = origins.outsider(words)
    if words.author == "caller":
        return "note" if slot.purpose == "formula" else "warning"
    only_fetches = step.call is not None and step.call.method == "GET" and not step.credentials
    adds_little = {"recipient": True, "formula": True, "host": only_fetches}.get(slot.purpose)
    if adds_little and has_random_path(words.step):
        return "note"  # whoever has the address can name any record, person or host as it is
    outside = author is not None and (author.author == "stranger" or words is author)
    return "error" if outside and slot.purpose in ("sql", "shell") else "warning"


def _undoubled_hits(analysis: Analysis) -> Iterator[Hit]:
    statements = ((step, slot) for step, slot in analysis.slots if slot.purpose == "sql")
    found = [
        (step, slot, words) for step, slot in statements for words in origins.undoubled(analysis, step, slot.value)
    ]
    if found := [each for each in found if each[0] not in exposure.approved(analysis)]:
        step, slot, words = max(found, key=lambda each: _rank(each[2]))
        text = f"{setting_of(step, slot.setting)} is made from {_whose(analysis, words)}. Its quotes are doubled, but "
        text += "the step takes a dollar sign in it for a pattern as it fills the statement in, which leaves one bare. "
        text += "Crafted text runs as SQL with all that the account may do."
        also = [each[0].name for each in found]
        yield Hit(step.name, _severity(step, slot, words), text, _path(analysis, words, step), also=also)


@rule(
    "text-becomes-command",
    repair="Keep the statement of {step} fixed, and pass each value as a parameter.",
    shell="Keep the command of {step} fixed. Pass the text in a file, or allow only values from a fixed list.",
    formula="Escape quotes in the value before {step} pastes it, or allow only values of the expected form.",
    wildcard="Have {step} match the whole value, and refuse a request in which it is missing.",
    host="Fix the host in {step}, or check it against a list of allowed hosts first.",
    path="Make the file's name in {step} from an id of your own, or refuse any that holds a slash or two dots.",
    recipient="Fix the recipient of {step} or take it from your own records, or require a login at the trigger.",
    done_when="Text with quotes, semicolons or an address in it reaches {step} as plain data.",
)
def text_becomes_command(analysis: Analysis) -> Iterator[Hit]:
    """Free text is pasted into a command.

    The kit follows text from a trigger, a model or a store through fields, programs, an agent's tools and
    sub-workflows, into SQL, a shell command, a search filter, the host of a request or a file's path. So too into the
    recipient of a message that the same text fills, or that an agent sends after reading outsiders' text. Making it a
    number, escaping it, testing its form, passing it as a parameter or having a person approve it ends the trail.
    Trimming it, or replacing something harmless, does not. In SQL a person's or a company's name counts as free text,
    and in a command a file's name does. It is an error when outsiders reach a shell or a database. There is one finding
    for each source and kind of use. A stranger's text between `%` signs counts if a write acts on the matches. A
    recipient, a search filter or the address of a plain download is a note if it comes in by a random path. A login
    does not end the trail: any value but an id or a number that a known caller puts into SQL or a command is a warning,
    and in a filter it is a note that rules out a plain go. Doubling its quotes does not tame an outsider's text in most
    of n8n's SQL steps, which fill a statement in with `String.replace`: there, `$'` undoes the doubling.
    """
    by_cause: dict[tuple[str, Purpose], list[tuple[Step, Slot, Words]]] = {}
    for step, slot, found in _pasted(analysis, *HARMS):
        dangerous = [words for words in found if _is_dangerous(analysis, step, slot, words)]
        if dangerous and step not in exposure.approved(analysis):
            words = max(dangerous, key=_rank)
            by_cause.setdefault((words.entry, slot.purpose), []).append((step, slot, words))
    gravest = {key: max(cause, key=lambda each: _rank(each[2])) for key, cause in by_cause.items()}
    if not any(purpose == "sql" and _severity(*each) == "error" for (_, purpose), each in gravest.items()):
        yield from _undoubled_hits(analysis)  # otherwise the same repair is already asked for
    for key, cause in by_cause.items():
        step, slot, words = gravest[key]
        yield Hit(
            step.name,
            _severity(step, slot, words),
            f"{setting_of(step, slot.setting)} is made from {_whose(analysis, words)}. {HARMS[slot.purpose]}",
            _path(analysis, words, step),
            "medium" if words.author == "model" else "high",
            [each[0].name for each in cause],
            "" if slot.purpose == "sql" else slot.purpose,
            open_question=words.author == "caller" and slot.purpose == "formula",
        )
    searches = list(origins.wildcard_searches(analysis))
    for step, setting, words, write in searches[:1]:
        text = f"{setting_of(step, setting)} has {_whose(analysis, words)} between wildcards. A short or missing value "
        text += f"matches other people's rows, and {which(analysis, write)} runs for them."
        also = [each[0].name for each in searches]
        yield Hit(step.name, "warning", text, _path(analysis, words, write), "medium", also, "wildcard")


def _is_typed(words: Words) -> bool:
    """Whether text is someone's own, in a field whose name does not say that it is an id, a number or a date."""
    return words.author in ("stranger", "sender", "model") and not suggests("identifier", *words.path[-1:])


def _may_break(slot: Slot, words: Words) -> bool:
    """Whether text is free, by the name of its field or of the place where it is pasted."""
    is_name = words.author in ("stranger", "sender") and suggests("typed_name", *words.path[-1:])
    return words.prose or is_name or (slot.prose and _is_typed(words))


def _never_parses(analysis: Analysis, step: Step) -> bool:
    """Whether JSON is only text to a step, as it is in a prompt or a note."""
    return not step.call and (step in analysis.models or analysis.has(step, "jotting"))


@rule(
    "unescaped-json",
    repair="Have {step} escape each value that it pastes into JSON, or enter the fields one by one.",
    done_when="Text with a quotation mark and a line break gets past {step} whole.",
)
def unescaped_json(analysis: Analysis) -> Iterator[Hit]:
    """Free text is pasted between quotes in JSON.

    The first quotation mark or line break in it fails the step or garbles the request, and crafted text adds fields.
    Free text is what a model writes, a form's text area, or a field whose name says that people write it, such as a
    message, a description or an address. A mere name is a note that rules out a plain go. So is a link. Any setting
    that is written as JSON counts, other than a prompt or a note. Ids, numbers and escaped text are left alone. There
    is one finding for each source.
    """
    by_cause: dict[object, list[tuple[Step, Slot, Words]]] = {}
    for step, slot, found in _pasted(analysis, "json"):
        if prose := [words for words in found if _may_break(slot, words)]:
            words = max(prose, key=_rank)
            table = place(words.analysis, words.step) if words.author == "store" else None
            by_cause.setdefault(table or words.entry, []).append((step, slot, words))
    for cause in by_cause.values():
        free = [each for each in cause if not origins.is_one_line(each[2])]
        step, slot, words = (free or cause)[0]
        text = (
            f"{setting_of(step, slot.setting)} pastes text between quotes, unescaped: {_whose(analysis, words)}. "
            "A quotation mark or a line break in it breaks the JSON."
        )
        confidence: Confidence = "medium" if words.author == "store" else "high"
        also = [each[0].name for each in cause]
        path = _path(analysis, words, step)
        yield Hit(step.name, "warning" if free else "note", text, path, confidence, also, open_question=not free)


@rule(
    "unescaped-markdown",
    repair="Have {step} send the text as HTML with its signs escaped, or take the marks out of it first.",
    done_when="Text with one underscore and one asterisk in it is delivered by {step}.",
)
def unescaped_markdown(analysis: Analysis) -> Iterator[Hit]:
    """Text with stray marks is sent to Telegram as Markdown.

    Telegram refuses a message with an unpaired `_`, `*`, `[` or backtick, and n8n sends Markdown unless it is given
    another parse mode. Such marks are common in a model's answer, an outsider's message, a file's name, a link, a mail
    address, a user's name, an error's text and a command's output. Text that goes through a replacement or stands in a
    code span is left alone, and so are an answer that a program tidies, a transcript, a single field of an answer and a
    step with an error route. In MarkdownV2 any raw field but an id counts. There is one finding for each workflow.
    """
    sent = [each for each in markup.stray_marks(analysis) if not analysis.flow.error_edges(each.step.name)]
    for each in sent[:1]:
        what = f"what {quoted(each.model.name)} writes" if each.model else f"the raw text of {quoted(each.field)}"
        mark = "a full stop or a hyphen" if each.strict else "one unpaired “_” or “*”"
        text = (
            f"{setting_of(each.step, each.setting)} is sent as Markdown, and holds {what}. "
            f"With {mark} in it, Telegram refuses the message and it never arrives."
        )
        path = analysis.flow.path(each.model.name, each.step.name) if each.model else ()
        yield Hit(each.step.name, "warning", text, path, "medium", [other.step.name for other in sent])


@rule(
    "shared-chat-memory",
    needs=["helper"],
    repair="Make the key of {step} from the sender's or the chat's id.",
    done_when="Two people who write at the same time each see only their own conversation.",
)
def shared_memory(analysis: Analysis) -> Iterator[Hit]:
    """Everyone's conversation is kept under one key.

    The key of a chat's memory is fixed, there or earlier, a whole item or a header that all callers share, while the
    prompt comes from whoever writes in, or callers pass a session's id. Each person's answers are then made from what
    the others said, and can repeat it to them. A fixed key behind a random path, or in a bot that only ever answers one
    chat, may be meant: that is a note that rules out a plain go.
    """
    flow, shared = analysis.flow, list(shared_memories(analysis))
    for step, slot, words in shared[:1]:
        text = (
            f"{setting_of(step, slot.setting)} is the same for everyone, and {quoted(flow.host(step.name))} is given "
            f"{_whose(analysis, words)}. They all share one history, so one person's details can reach another."
        )
        path, also = flow.path(words.entry, step.name), [each[0].name for each in shared]
        unsure = serves_one_person(slot, words)
        yield Hit(step.name, "note" if unsure else "warning", text, path, also=also, open_question=unsure)
