"""Reads that find nothing in their item: of a field, a prompt or a file that is not there."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from kit.base.words import names, quoted
from kit.errors import nearest
from kit.facts import agents, blanks, documents, harm, shapes, uses
from kit.facts.analysis import Analysis
from kit.facts.calls import unattended
from kit.facts.exposure import misses_request
from kit.facts.lacks import Lack, goes_astray, is_one_slot, lacks
from kit.facts.lineage import fields_set
from kit.facts.needs import OF_A_LIST, is_counted_on
from kit.facts.replies import gives_rows, is_coined_before
from kit.knowledge.vocabulary import suggests
from kit.model import Severity, Step
from kit.model.expr import Ref, refs
from kit.model.program import LIST_CALLS
from kit.model.shape import ItemShape
from kit.rules.base import Hit, rule
from kit.rules.references import failing, when_it_fails
from kit.rules.wording import setting_of, which


def _maker(analysis: Analysis, lack: Lack) -> Step | None:
    """The last step that made the item anew, or set the field in which the read goes astray."""
    sources = analysis.flow.set_of(source.step.name for source in analysis.lineage.sources(lack.step.name, lack.read))
    if lack.way:
        sources &= analysis.flow.upstream[lack.way] | analysis.flow.only[lack.way]
    return (sources & analysis.flow.after[lack.start] if lack.start else sources).last


class Hint(Struct, frozen=True):
    """Where a missing field can be had."""

    sentence: str
    variant: str = ""  # of the repair
    words: Mapping[str, str] = {}


def _in_place_of(sentence: str, lack: Lack, *right: str) -> Hint:
    """`right` takes the place of the name at which the read goes astray."""
    path = (*lack.read.path[: lack.depth], *right, *lack.read.path[lack.depth + 1 :])
    return Hint(sentence, "moved", {"right": quoted(".".join(path)), "wrong": quoted(".".join(lack.read.path))})


def _deeper_hint(item: ItemShape, lack: Lack, maker: Step) -> Hint | None:
    """For a read that finds its first field, and goes astray inside that."""
    name, holder = lack.read.path[lack.depth], lack.read.path[lack.depth - 1]
    if item.missing(lack.read.path) is None:
        form = "an object there, and no list" if name.isdecimal() else "a list there, and no object"
        return Hint(f"A test on the way shows that {quoted(holder)} is {form}.")
    if item.missing((*lack.read.path[: lack.depth], name.lower())) is None:
        return _in_place_of(f"The names in {quoted(holder)} are in lower case.", lack, name.lower())
    for part in lack.read.path[: lack.depth]:
        item = item.at(part) or item
    return None if item.fields else Hint(f"{quoted(holder)} is plain text there.", "unparsed" if maker.model else "")


def _is_set_beside(lack: Lack) -> bool:
    """Whether the step that reads a field gives it a value of its own, from something else."""
    own = fields_set(lack.step).get(lack.read.path[0])
    return lack.read.step is None and own is not None and lack.read not in refs(own)


def _where_it_is(analysis: Analysis, lack: Lack, maker: Step) -> Hint | None:
    name, found = lack.read.path[lack.depth], shapes.shapes(analysis, lack.start)
    item = found.ways_in(lack.step.name)[lack.way] if lack.way else found.read(lack.step.name, lack.read)
    if inside := item.holder_of(name):
        sentence = f"That field is inside {quoted('.'.join(inside))}."
        return Hint(sentence) if lack.depth else _in_place_of(sentence, lack, *inside, name)
    if lack.depth:
        return _deeper_hint(item, lack, maker)
    if lack.step.role == "transform" and _is_set_beside(lack):
        return Hint("This step sets it, and its fields cannot read each other.", "beside", {"field": quoted(name)})
    having = analysis.flow.upstream[maker.name].where(
        lambda s: s.name in found.leaving and name in found.leaving[s.name].fields
    )
    if having.last:
        words = {"field": quoted(name), "holder": quoted(having.last.name)}
        is_gathered = analysis.flow.between(having.last.name, lack.step.name) & analysis.role("aggregate")
        variant = "" if is_gathered else "dropped"
        return Hint(f"{words['holder']} had it, and it was dropped on the way.", variant, words)
    if maker in analysis.writes and is_coined_before(analysis, maker, name):
        return Hint(f"{quoted(maker.name)} hands on its reply in place of the item that had it.")
    if maker.role == "action" and len(item.fields) == 1 and not item.open:
        return Hint(f"It has only {names(item.fields)}.")
    if name in OF_A_LIST and gives_rows(analysis, maker):
        return Hint("A list in its reply becomes one item for each member.", "rows")
    if maker in analysis.triggers("webhook") and (payload := analysis.engine.payload_field) in item.fields:
        return _in_place_of(f"What the caller sends is inside {quoted(payload)}.", lack, payload, name)
    near = nearest(name, item.fields, cutoff=0.9 if lack.foreseen else 0.8)
    return _in_place_of(f"It has {quoted(near)}.", lack, near) if near else None


def _in_runs_of(lack: Lack) -> str:
    if lack.way:
        return f"Take an item that comes by {quoted(lack.way)}. "
    return f"Take a run that {quoted(lack.start)} starts. " if lack.start else ""


def _is_one_of_several_tests(analysis: Analysis, lack: Lack) -> bool:
    """Whether a test that finds nothing is joined by “or” with one that can still hold."""
    found, step = shapes.shapes(analysis, lack.start), lack.step
    choices = (refs(route.when) for route in step.routes if route.when and route.when.op == "or")
    reads = (read for choice in choices if lack.read in choice for read in choice)
    return any(goes_astray(found, step, read) is None for read in reads)


def _does_no_harm(analysis: Analysis, lack: Lack) -> bool:
    """Whether a blank goes nowhere, only trims a message, or is a detail of an error that a program looks for."""
    step = lack.step
    if step.role == "stop":
        return True
    if step.code:
        handles_failure = step in analysis.on_failure and suggests("error_detail", *lack.read.path[:1])
        is_the_error = (maker := _maker(analysis, lack)) is not None and maker in analysis.triggers("error")
        if (handles_failure and not is_the_error) or suggests("about_errors", *lack.read.path[:1]):
            return True
    if step in harm.messages(analysis):
        value = step.items.computed.get(lack.setting)
        is_part = lack.foreseen and value is not None and value.op == "concat"
        return is_part or suggests("presentation", lack.setting)
    return uses.comes_to_nothing(analysis, step, lack.read)


def _expects_no_more(analysis: Analysis, webhook: Step) -> bool:
    """Whether a webhook's payload is read in its right place elsewhere, or it is a GET and has none."""
    is_get = webhook.trigger is not None and webhook.trigger.method == "GET"
    return is_get or any(path[0] == analysis.engine.payload_field for path in analysis.lineage.input_fields(webhook))


def _may_be_spare(analysis: Analysis, maker: Step, lack: Lack) -> bool:
    """Whether a read may serve another trigger, or be an option or a prompt's spare slot."""
    if lack.foreseen and not lack.step.routes and maker in analysis.triggers("webhook"):
        return _expects_no_more(analysis, maker)  # then it is an option, which no caller may ever send
    if _where_it_is(analysis, lack, maker):
        return False
    if lack.start:
        start = analysis.workflow[lack.start]
        is_for_nothing = start in analysis.triggers("form") and misses_request(analysis, start)
        return lack.step not in analysis.writes and not is_for_nothing
    return lack.step.model is not None and is_one_slot(analysis, lack)


def _hides_models_answer(analysis: Analysis, lack: Lack, maker: Step) -> bool:
    """Whether a fallback stands in for what a model was to decide, as opposed to a detail of the call."""
    if maker not in analysis.models or lack.step.code or suggests("about_call", *lack.read.path):
        return False
    return not _does_no_harm(analysis, lack)


def _outcome(analysis: Analysis, lack: Lack) -> str:
    if lack.step.routes:
        return "Every item goes the same way."
    if lack.read.path[lack.depth] in LIST_CALLS:
        return "An item is no list, so the code throws there."
    if lack.step.code and is_counted_on(lack.step.code.program, lack.read):
        if lack.read.path[lack.depth + 1 :]:
            return "The code throws there, or goes on with a blank."
        return "The code always does without that, and the run ends as a success."
    if lack.by_name:
        return "With nothing to go by, the step fails, or goes on with an empty or a wrong result."
    if blanks.is_destination(analysis, lack):
        return "The step cannot work without it."
    return f"{'Its fallback is always used' if lack.foreseen else 'The value is blank'}, and the run ends as a success."


def _lack_hit(analysis: Analysis, maker: Step, lacks: list[Lack]) -> Hit:
    flow = analysis.flow
    harmful = [lack for lack in lacks if not _does_no_harm(analysis, lack)]
    lacks = [lack for lack in harmful if not lack.foreseen] or harmful or lacks
    fatal = [lack for lack in lacks if blanks.is_destination(analysis, lack)]
    first = next((lack for lack in fatal or lacks if lack.step in analysis.writes or lack.step.routes), lacks[0])
    told = [first] if first in fatal else [lack for lack in lacks if lack.step is first.step]
    fields = dict.fromkeys(".".join(lack.read.path[: lack.depth + 1]) for lack in told)
    gives = "hands back" if maker.child else "puts out"
    result, hint = _outcome(analysis, first), _where_it_is(analysis, first, maker) or Hint("")
    if slight := len(fields) == 1 and all(is_one_slot(analysis, lack) for lack in lacks):
        result = "That part of the text is blank."
    elif slight := all(_is_one_of_several_tests(analysis, lack) for lack in lacks):
        result = "Only its other tests decide."
    unsure = slight or all(_may_be_spare(analysis, maker, lack) for lack in lacks)
    text = (
        f"{_in_runs_of(first)}{setting_of(first.step, first.setting)} reads {names(fields, most=3)}, "
        f"which {quoted(maker.name)} never {gives}. {f'{hint.sentence} {result}'.lstrip()}"
    )
    if maker.child and (child := analysis.children.get(maker.name)):
        text += f" A sub-workflow hands back what ran last: {names(shapes.last_steps(child).names, 'or', 2)}."
    used = any(flow.after[flow.host(lack.step.name)] & (analysis.acting | analysis.role("respond")) for lack in lacks)
    severity: Severity = "warning" if harmful and (used or analysis.triggers("call")) and not unsure else "note"
    is_sure_to_fail = severity == "warning" and first in fatal and not (first.inferred or first.start or first.way)
    return Hit(
        first.step.name,
        failing(analysis, first.step) if is_sure_to_fail else severity,
        text,
        flow.path(maker.name, first.step.name),
        "medium" if first.setting == "code" or first.start or first.way else "high",
        [lack.step.name for lack in lacks],
        "returned" if maker.child else hint.variant,
        {"maker": quoted(maker.name), **hint.words},
        open_question=unsure and used,
    )


def _blank_hits(analysis: Analysis) -> Iterator[Hit]:
    by_maker: dict[str, list[Lack]] = {}
    for maker, lack in blanks.set_blank(analysis):
        by_maker.setdefault(maker.name, []).append(lack)
    for name, lacking in by_maker.items():
        first, fields = lacking[0], dict.fromkeys(".".join(lack.read.path) for lack in lacking)
        text = f"{quoted(name)} leaves {names(fields, most=3)} empty. "
        text += f"{setting_of(first.step, first.setting)} needs that, so the step cannot work."
        path, also = analysis.flow.path(name, first.step.name), [lack.step.name for lack in lacking]
        yield Hit(first.step.name, "warning", text, path, also=also, variant="blank", words={"maker": quoted(name)})


def _switched_off_hits(analysis: Analysis, found: list[tuple[Step, Step, Ref]]) -> Iterator[Hit]:
    """`found` holds each step that is switched off, with a read of its result."""
    for maker, reader, read in found[:1]:
        text = f"{quoted(reader.name)} reads {quoted('.'.join(read.path))} from {quoted(maker.name)}, which is "
        text += "switched off and only hands its item on. The run goes on without that result."
        path, also = analysis.flow.path(maker.name, reader.name), [step.name for each in found for step in each[:2]]
        words, unwatched = {"maker": quoted(maker.name)}, analysis.strict or reader in unattended(analysis)
        yield Hit(maker.name, "note", text, path, "medium", also, "off", words, open_question=unwatched)


def _unpassed_hits(analysis: Analysis) -> Iterator[Hit]:
    for call, reader, fields in blanks.unpassed(analysis):
        child = analysis.children[call.name]
        called = quoted(child.workflow.title)
        text = f"{quoted(call.name)} does not pass {names(fields, most=3)} to {called}, where {quoted(reader.name)} "
        text += "reads that on every call. The value is blank there."
        may_be_optional = len(child.callers) > 1 and reader not in child.acting
        severity: Severity = "note" if may_be_optional else "warning"
        yield Hit(call.name, severity, text, (), "medium", variant="unpassed", open_question=may_be_optional)


@rule(
    "missing-field",
    off="Switch {maker} on again, or switch off the steps that need its result.",
    unpassed="Have {step} pass each input that its sub-workflow reads.",
    slip="Compare the name that {step} reads with a real request, letter by letter.",
    blank="Fill in the empty values in {maker}.",
    repair="Open the output of {maker}, and have {step} read each value under the name that it has there, or from the "
    "step that makes it.",
    moved="In {step}, read {right} in place of {wrong}.",
    dropped="In {step}, read {field} from {holder} by that step's name.",
    rows="In {step}, go through all the items of {maker}, and not through the data of one.",
    beside="Set {field} in a step of its own before {step}, or repeat its expression.",
    unparsed="Have {maker} answer by a schema, so that its answer is parsed. Or parse the text before {step}.",
    returned="End the workflow that {maker} calls with the step that makes its result, and have {step} read that.",
    done_when="A run shows a value for each field that {step} reads.",
)
def missing_field(analysis: Analysis) -> Iterator[Hit]:
    """A step reads a field that is not there.

    Nothing before it puts that field out, or a step in between dropped it. A model's answer that is read at the wrong
    level is the commonest case. Mostly nothing fails: the value is blank, or a test always goes one way. It is an error
    if the blank is all of a message's recipient or a request's address. A field by which items are split, sorted,
    compared or joined counts as read. There is one finding for each step that makes such items.

    - **Known items.** The kit mostly says this where it knows every field that the item can have. A value that a test
      has found to be an object is no list. A field that is set to nothing counts where it is a later step's address, id
      or key. Where several ways lead to a call, each must bring what it reads.
    - **Replies and rows.** Those of well-known APIs are known. Any other reply, or a row that was just added, is taken
      to lack a field that the workflow named or read before, by a heading or in several words, and did not send. A
      reply has no status unless that is asked for, and is never a list. Neither has a trigger's payload.
    - **Sub-workflows** have what their callers pass, if a whole backup shows them all. A call that leaves out an input
      is reported where it is made, unless that is only echoed back unread. One that other callers pass, and that is
      only tested or copied, may be optional: that is a note that rules out a plain go.
    - **Fallbacks.** A read with one counts only if the field is evidently elsewhere or spelt otherwise, or is read of a
      model step that never puts it out.
    - **Notes that rule out a plain go:** one blank detail among others in a prompt, one test among others that are
      joined by “or”, a field that only another trigger brings with no better place in sight, and a field of the body
      that is one letter away from a name in use. So is a look-up that is switched off, which is said once, at that
      step.
    - **Plain notes:** a blank that no later step uses, or that only trims a message.
    """
    by_maker: dict[str, list[Lack]] = {}
    switched_off = list(blanks.never_fetched(analysis))
    for lack in lacks(analysis):
        if lack.fails or not (maker := _maker(analysis, lack)):
            continue
        matters = not lack.foreseen or lack.step.routes
        if matters and (off := blanks.switched_off_source(analysis, lack)):
            switched_off.append((off, lack.step, lack.read))
        elif matters or _where_it_is(analysis, lack, maker) or _hides_models_answer(analysis, lack, maker):
            by_maker.setdefault(maker.name, []).append(lack)
    yield from (_lack_hit(analysis, analysis.workflow[maker], lacks) for maker, lacks in by_maker.items())
    yield from _blank_hits(analysis)
    yield from _unpassed_hits(analysis)
    yield from _switched_off_hits(analysis, switched_off)
    for step, read, meant in blanks.misspelt(analysis):
        text = f"{quoted(step.name)} reads {quoted('.'.join(read.path))}, one letter away from {quoted(meant)}."
        text += " Unless it is sent so, it is blank."
        yield Hit(step.name, "note", text, (), "medium", variant="slip", open_question=step in unattended(analysis))


WANTED = {
    "prompt": (
        "takes its prompt from a chat message",
        "Give {step} a prompt of its own, from a field that the item has.",
    ),
    "conversation": (
        "keeps the history under the chat's session id",
        "Give {step} a key that names the conversation, such as the sender's id.",
    ),
    "file": (
        "works on the item's file",
        "Fetch the file straight before {step}, or have the steps in between keep it.",
    ),
}


def _wanted_hit(analysis: Analysis, lack: Lack, of_helpers: list[Lack]) -> Hit | None:
    """The finding for a step that fails for want of a prompt, a conversation id or a file."""
    if not lack.fails or not (maker := _maker(analysis, lack)):
        return None
    step = lack.step
    subject, outcome = f"{_in_runs_of(lack)}{quoted(step.name)}", f"The step fails {when_it_fails(lack.start)}."
    severity, path = failing(analysis, step), analysis.flow.path(maker.name, step.name)
    if lack.fails == "file" and (given := shapes.shapes(analysis, lack.start).given(step.name)).files:
        text = f"{subject} works on a file named {quoted(lack.read.path[0])}, and the names of those that it gets "
        text += f"begin with {quoted(given.file_starts[0])}. {outcome}"
        return Hit(step.name, severity, text, path, variant="file_name")
    text = f"{subject} {WANTED[lack.fails][0]}, and the item from {quoted(maker.name)} has none. {outcome}"
    if memory := next((each.step for each in of_helpers if each.fails == "conversation"), None):
        text += f" {quoted(memory.name)} finds no session id there either, and needs a key of its own."
    return Hit(step.name, severity, text, path, variant="" if lack.fails == "prompt" else lack.fails)


@rule(
    "missing-input",
    repair=WANTED["prompt"][1],
    conversation=WANTED["conversation"][1],
    file=WANTED["file"][1],
    file_name="In {step}, enter the file's name as the input panel shows it. Several files are numbered from 0.",
    model="Connect a chat model to {step}, and switch it on.",
    index="Replace {step}, and the step that fills it, with a vector store in a database.",
    vectors="Give {step} the same embedding model as {start}.",
    same_file="In {step}, take the file's id from {start}, with an expression.",
    preview="Have {start} fetch the whole mail, and put its text in the prompt of {step}.",
    tool="Let the model fill in the values of {step}, with $fromAI.",
    unasked="Put what {start} receives into the prompt of {step}, with an expression.",
    done_when="A run from each trigger gets past {step}.",
)
def missing_input(analysis: Analysis) -> Iterator[Hit]:
    """A step lacks the prompt, the model, the conversation id or the file that it needs.

    A model step left on its default expects a chat message, and chat memory expects the chat's session. Under any other
    trigger they fail. So does a step that works on a file when the item that reaches it can have none, or none of that
    name, and an agent with no model wired to it. Where a form, a chat or a caller asks, and every prompt is fixed text,
    the run succeeds and the model never sees the question. It succeeds too, with no memory, where the key is the
    message or the time, and with no documents where a workflow that is on keeps them in memory and no schedule loads
    them again. A tool that writes, and in which the model fills in nothing, lacks its values. A model that answers a
    mail lacks most of it if it is given only the preview. A search lacks its documents if they were embedded by another
    model, and a download with a fixed id lacks the file that its trigger reports.
    """
    by_host: dict[str, list[Lack]] = {}
    for lack in lacks(analysis):
        if lack.fails:
            by_host.setdefault(analysis.flow.host(lack.step.name), []).append(lack)
    for *of_helpers, lack in by_host.values():  # a step comes after its helpers, and speaks for them
        if hit := _wanted_hit(analysis, lack, of_helpers):
            yield hit
    if step := (unwired := agents.without_model(analysis)).first:
        text = f"{quoted(step.name)} has no model wired to it, and fails whenever it is reached."
        yield Hit(step.name, failing(analysis, step), text, also=unwired.names, variant="model")
    for step, setting in agents.forgetful_memories(analysis):
        text = f"{setting_of(step, setting)} is different for each message, so no earlier turn is ever found."
        yield Hit(step.name, "warning", text, variant="conversation")
    if analysis.workflow.active and (step := documents.passing_indexes(analysis).first):
        text = f"{quoted(step.name)} searches documents that are kept only in the server's memory. After a restart it "
        yield Hit(step.name, "warning", f"{text}finds none, and the model answers without them.", variant="index")
    for search, filling in documents.unlike_embeddings(analysis):
        text = f"{quoted(search.name)} searches with another embedding model than {quoted(filling.name)} fills that "
        text += "index with. The vectors cannot be compared, so the search fails or finds the wrong documents."
        yield Hit(search.name, "warning", text, variant="vectors", words={"start": quoted(filling.name)})
    for start, step in documents.ignored_files(analysis):
        text = f"{quoted(step.name)} always fetches the same file, whichever one {quoted(start.name)} reports."
        path, words = analysis.flow.path(start.name, step.name), {"start": quoted(start.name)}
        yield Hit(step.name, "warning", text, path, variant="same_file", words=words)
    if step := (tools := agents.unfilled_tools(analysis)).first:
        text = f"The model fills in nothing in {which(analysis, step)}, so it cannot say what to store or send."
        yield Hit(step.name, "warning", text, confidence="medium", also=tools.names, variant="tool")
    for start, step in agents.answering_previews(analysis):
        text = f"{quoted(step.name)} is given only the preview of each mail from {quoted(start.name)}, which is its "
        text += "first few lines. It writes an answer without having seen the rest."
        path, words = analysis.flow.path(start.name, step.name), {"start": quoted(start.name)}
        yield Hit(step.name, "warning", text, path, variant="preview", words=words)
    for start, step in agents.never_asked(analysis):
        text = f"The prompt of {quoted(step.name)} is fixed text, so the model never sees what {quoted(start.name)} "
        text += "receives. Its answer has nothing to do with the request."
        path, words = analysis.flow.path(start.name, step.name), {"start": quoted(start.name)}
        yield Hit(step.name, "warning", text, path, variant="unasked", words=words)
