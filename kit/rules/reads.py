"""Reads that find nothing: of a step that has not run, of a field that is not there, or of a result that never came."""

from collections.abc import Iterator

from kit.base.words import names, quoted
from kit.errors import nearest
from kit.facts import agents, blanks, harm, hollow, references, shapes, uses
from kit.facts.analysis import Analysis
from kit.facts.calls import unattended
from kit.facts.lacks import Lack, goes_astray, lacks, lacks_one_of_many
from kit.facts.lineage import fields_set
from kit.facts.references import Dangling
from kit.knowledge.vocabulary import suggests
from kit.model import Severity, Step
from kit.model.expr import Ref, refs, walk
from kit.rules.base import Hit, rule
from kit.rules.wording import setting_of, which

BECAUSE = {
    "missing": "but no step has that name",
    "never": "which has not run by then",
    "early": "which is on a second branch into it, and has not run when the first arrives",
    "sibling": "which is on another branch, so no item of it belongs to this one",
    "gathered": "whose items {at} has made into one, so with more than one it cannot tell which is meant",
    "unpaired": "but {at} has since made a new list that is not linked to its items",
    "trigger": "which does not run when {at} starts the workflow",
    "route": "which does not run when an item goes the other way at {at}",
}


def _failing(analysis: Analysis, step: Step) -> Severity:
    """A step that is sure to fail is an error, unless the run can do without it or has failed already."""
    host = analysis.workflow[analysis.flow.host(step.name)]
    is_tool = any(edge.kind == "tool" and edge.target == step.name for edge in analysis.flow.helpers[host.name])
    is_survived = is_tool or step in analysis.on_failure or host.failure.on_error in ("continue", "route")
    return "warning" if is_survived else "error"


def _when(fork: str | None) -> str:
    return "in those runs" if fork else "whenever it is reached"


def _picks_by_route(analysis: Analysis, each: Dangling) -> bool:
    """Whether a program reads a step of another route only under a condition, which may well be that route's."""
    code, named, flow = each.step.code, each.read.step or "", analysis.flow
    if code is None or code.language != "javascript" or each.why != "never" or named in code.program.needs:
        return False
    if each.caught:
        return False
    return named in flow.place and named not in flow.later(each.step.name)


def _is_second_choice(analysis: Analysis, each: Dangling) -> bool:
    """Whether a program asks for a step only after it has tried, and caught, one that has surely run."""
    if each.step.code is None or each.caught or each.read.step in each.step.code.program.needs:
        return False
    tried = (read.step for read in each.step.items.reads if read.guarded and read.step)
    return any(name in analysis.flow.dominators[each.step.name] for name in tried)


def _dangling_hit(analysis: Analysis, first: Dangling, others: list[Dangling]) -> Hit:
    step, named = first.step, first.read.step or ""
    because = BECAUSE[first.why].format(at=quoted(first.at))
    in_program = first.setting == "code"  # which may never come to that line
    result = "That read always fails, and the program hides it" if first.caught else f"The step fails {_when(first.at)}"
    if step.code and not first.caught and named not in step.code.program.needs:
        result = "The step fails if its code comes to that line"
    text = f"{setting_of(step, first.setting)} reads {quoted(named)}, {because}. {result}."
    if first.why == "missing" and (near := nearest(named, analysis.workflow.by_name, cutoff=0.7)):
        text += f" It may mean {quoted(near)}."
    may_get_past = first.caught or first.why in ("gathered", "unpaired") or (in_program and first.why != "missing")
    return Hit(
        step.name,
        "note"
        if _picks_by_route(analysis, first) or _is_second_choice(analysis, first)
        else "warning"
        if may_get_past
        else _failing(analysis, step),
        text,
        analysis.flow.path(first.at, step.name) if first.at else (),
        "medium" if in_program or first.why == "route" else "high",
        [each.step.name for each in others],
        first.why if first.why in ("sibling", "early", "gathered", "unpaired") else "unrun" if first.at else "",
        {"other": quoted(named), "at": quoted(first.at)},
        anywhere=first.why == "gathered" and bool(analysis.workflow.active),
    )


@rule(
    "dangling-reference",
    repair="Point {step} at a step that runs before it and holds that value.",
    unrun="In {step}, first ask whether {other} has run. Or give both ways the same field before they meet.",
    early="Join the branches in a merging step before {step}, so that it runs once when all have arrived.",
    sibling="Join the two branches before {step}, or have it read the first item of {other}.",
    gathered="In {step}, read the first item of {other}, or carry the value through the step that gathers them.",
    unpaired="Have {at} say which item each of its new items comes from, or carry the value through it.",
    done_when="Every way that leads to {step} gets past it.",
)
def dangling_reference(analysis: Analysis) -> Iterator[Hit]:
    """A step reads another that has not run.

    The step that it names was renamed or deleted, comes later, lies on another route, belongs to another trigger, or
    made a list that has since been gathered into one item, or built anew by a program.
    The read then fails, and a fallback after it does not help. Asking first whether that step has run does, and so
    does catching the failure in code, if the step exists. There is one finding for each step that is named.
    """
    by_cause: dict[object, list[Dangling]] = {}
    for each in references.dangling(analysis):
        by_cause.setdefault((each.read.step, each.why), []).append(each)
    return (_dangling_hit(analysis, first, others) for first, *others in by_cause.values())


def _maker(analysis: Analysis, lack: Lack) -> Step | None:
    """The last step that made the item anew, or set the field in which the read goes astray."""
    sources = analysis.flow.set_of(source.step.name for source in analysis.lineage.sources(lack.step.name, lack.read))
    if lack.way:
        sources &= analysis.flow.upstream[lack.way] | analysis.flow.only[lack.way]
    return (sources & analysis.flow.after[lack.start] if lack.start else sources).last


def _where_it_is(analysis: Analysis, lack: Lack, maker: Step) -> str:
    """A sentence on where a missing field can be had, if that is evident."""
    name, found = lack.read.path[lack.depth], shapes.shapes(analysis, lack.start)
    item = found.ways_in(lack.step.name)[lack.way] if lack.way else found.read(lack.step.name, lack.read)
    if inside := next((field for field, inner in item.fields.items() if name in inner.fields), None):
        return f" That field is inside {quoted(inside)}."
    if lack.depth and item.missing(lack.read.path) is None:
        form = "an object there, and no list" if name.isdecimal() else "a list there, and no object"
        return f" A test on the way shows that {quoted(lack.read.path[lack.depth - 1])} is {form}."
    if lack.depth and not item.fields[lack.read.path[0]].fields:
        return f" {quoted(lack.read.path[0])} is plain text there."
    having = analysis.flow.upstream[maker.name].where(
        lambda s: s.name in found.leaving and name in found.leaving[s.name].fields
    )
    if not lack.depth and having.last:
        return f" {quoted(having.last.name)} had it, and it was dropped on the way."
    if not lack.depth and maker.role == "action" and len(item.fields) == 1 and not item.open:
        return f" It has only {names(item.fields)}."
    if not lack.depth and maker.items.spreads_lists and name in ("0", "length"):
        return " A list in its reply becomes one item for each member."
    if not lack.depth and maker in analysis.triggers("webhook") and analysis.engine.payload_field in item.fields:
        return f" What the caller sends is inside {quoted(analysis.engine.payload_field)}."
    near = nearest(name, item.fields, cutoff=0.9 if lack.foreseen else 0.8) if not lack.depth else None
    return f" It has {quoted(near)}." if near else ""


def _in_runs_of(lack: Lack) -> str:
    if lack.way:
        return f"Take an item that comes by {quoted(lack.way)}. "
    return f"Take a run that {quoted(lack.start)} starts. " if lack.start else ""


def _is_one_slot(analysis: Analysis, lack: Lack) -> bool:
    """Whether a read only pads a tested text, or is one detail of several in a prompt or a message."""
    step, found = lack.step, shapes.shapes(analysis, lack.start)
    if tested := step.routes and not step.model:
        values = [route.when for route in step.routes if route.when]
    elif step.code or suggests("prose", *lack.read.path[-1:]):
        return False
    else:
        messages = [value for name, value in fields_set(step).items() if suggests("chat_text", name)]
        values = list(step.items.computed.values()) if step.model else messages
    texts = (set(refs(node)) for value in values for node in walk(value) if node.op == "concat")
    slots = next((reads for reads in texts if lack.read in reads), ())
    return sum(found.read(step.name, read).missing(read.path) is None for read in slots) >= (1 if tested else 2)


def _is_one_of_several_tests(analysis: Analysis, lack: Lack) -> bool:
    """Whether a test that finds nothing is joined by “or” with one that can still hold."""
    found, step = shapes.shapes(analysis, lack.start), lack.step
    choices = (refs(route.when) for route in step.routes if route.when and route.when.op == "or")
    reads = (read for choice in choices if lack.read in choice for read in choice)
    return any(goes_astray(found, step, read) is None for read in reads)


def _does_no_harm(analysis: Analysis, lack: Lack) -> bool:
    """Whether a blank goes nowhere, only trims a message, or is a detail of an error that a program looks for."""
    step = lack.step
    if step.code:
        handles_failure = step in analysis.on_failure and suggests("error_detail", *lack.read.path[:1])
        if handles_failure or suggests("about_errors", *lack.read.path[:1]):
            return True
    if step in harm.messages(analysis):
        value = step.items.computed.get(lack.setting)
        is_part = lack.foreseen and value is not None and value.op == "concat"
        return is_part or suggests("presentation", lack.setting)
    return uses.comes_to_nothing(analysis, step, lack.read)


def _may_be_spare(analysis: Analysis, maker: Step, lack: Lack) -> bool:
    """Whether a read may serve another trigger, or be a prompt's spare slot, with nothing to show a better place."""
    if _where_it_is(analysis, lack, maker):
        return False
    if lack.start:
        return lack.step not in analysis.writes
    return lacks_one_of_many(analysis, lack)


def _hides_models_answer(analysis: Analysis, lack: Lack, maker: Step) -> bool:
    """Whether a fallback stands in for what a model was to decide, as opposed to a detail of the call."""
    if maker not in analysis.models or lack.step.code or suggests("about_call", *lack.read.path):
        return False
    return not _does_no_harm(analysis, lack)


def _lack_hit(analysis: Analysis, maker: Step, lacks: list[Lack]) -> Hit:
    flow = analysis.flow
    harmful = [lack for lack in lacks if not _does_no_harm(analysis, lack)]
    lacks = [lack for lack in harmful if not lack.foreseen] or harmful or lacks
    first = next((lack for lack in lacks if lack.step in analysis.writes or lack.step.routes), lacks[0])
    fields = dict.fromkeys(".".join(lack.read.path[: lack.depth + 1]) for lack in lacks if lack.step is first.step)
    gives = "hands back" if maker.child else "puts out"
    outcome = "Its fallback is always used" if first.foreseen else "The value is blank"
    result = "Every item goes the same way." if first.step.routes else f"{outcome}, and the run ends as a success."
    if slight := len(fields) == 1 and all(_is_one_slot(analysis, lack) for lack in lacks):
        result = "That part of the text is blank."
    elif slight := all(_is_one_of_several_tests(analysis, lack) for lack in lacks):
        result = "Only its other tests decide."
    unsure = slight or all(_may_be_spare(analysis, maker, lack) for lack in lacks)
    text = (
        f"{_in_runs_of(first)}{setting_of(first.step, first.setting)} reads {names(fields, most=3)}, "
        f"which {quoted(maker.name)} never {gives}.{_where_it_is(analysis, first, maker)} {result}"
    )
    if maker.child and (child := analysis.children.get(maker.name)):
        text += f" A sub-workflow hands back what ran last: {names(shapes.last_steps(child).names, 'or', 2)}."
    used = any(flow.after[flow.host(lack.step.name)] & (analysis.acting | analysis.role("respond")) for lack in lacks)
    return Hit(
        first.step.name,
        "warning" if harmful and (used or analysis.triggers("call")) and not unsure else "note",
        text,
        flow.path(maker.name, first.step.name),
        "medium" if first.setting == "code" or first.start or first.way else "high",
        [lack.step.name for lack in lacks],
        "returned" if maker.child else "",
        {"maker": quoted(maker.name)},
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
        called = quoted(analysis.children[call.name].workflow.title)
        text = f"{quoted(call.name)} does not pass {names(fields, most=3)} to {called}, where {quoted(reader.name)} "
        text += "reads that on every call. The value is blank there."
        yield Hit(call.name, "warning", text, confidence="medium", variant="unpassed")


@rule(
    "missing-field",
    off="Switch {maker} on again, or switch off the steps that need its result.",
    unpassed="Have {step} pass each input that its sub-workflow reads.",
    slip="Compare the name that {step} reads with a real request, letter by letter.",
    blank="Fill in the empty values in {maker}.",
    repair="In {step}, read each value from the step that makes it, at the level at which that step puts it out.",
    returned="End the workflow that {maker} calls with the step that makes its result, and have {step} read that.",
    done_when="A run shows a value for each field that {step} reads.",
)
def missing_field(analysis: Analysis) -> Iterator[Hit]:
    """A step reads a field that is not there.

    Nothing before it puts that field out, or a step in between dropped it. A model's answer that is read at the wrong
    level is the commonest case. Nothing fails: the value is blank, or a test always goes one way. The kit says this
    only where it knows every field that the item can have. A read with a fallback counts only if the field is evidently
    elsewhere, or spelt otherwise. A sub-workflow has what its callers pass, if a whole backup shows them all, and a
    call that leaves out an input is reported where it is made, unless that is only echoed back unread. Where several
    ways lead to a call, each must bring what it reads. A request's reply is taken to lack a field that the workflow
    named or read before, by a heading or in several words, and did not send. A reply or a row has no webhook's body,
    and a field of the body that is one letter away from a name in use may be a slip, which is a note that rules out a
    plain go. A value that a test has found to be an object is no list. A look-up that is switched off puts nothing out,
    which is said once, at that step, as a note that rules out a plain go. A field that is set to nothing counts where
    it is a later step's address, id or key. There is one finding for each step that makes such items. One blank detail
    among others in a prompt is a note that rules out a plain go, as is one test among others that are joined by “or”.
    So is a field that only another trigger brings, with no better place in sight. A blank that no later step uses, or
    that only trims a message, is a plain note. A fallback does not excuse a read of a model step for a field that it
    never puts out.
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


@rule(
    "missing-input",
    repair=WANTED["prompt"][1],
    conversation=WANTED["conversation"][1],
    file=WANTED["file"][1],
    model="Connect a chat model to {step}, and switch it on.",
    unasked="Put what {start} receives into the prompt of {step}, with an expression.",
    done_when="A run from each trigger gets past {step}.",
)
def missing_input(analysis: Analysis) -> Iterator[Hit]:
    """A step lacks the prompt, the model, the conversation id or the file that it needs.

    A model step left on its default expects a chat message, and chat memory expects the chat's session. Under any other
    trigger they fail. So does a step that works on a file when the item that reaches it can have none, and an agent
    with no model wired to it. Where a form, a chat or a caller asks, and every prompt is fixed text, the run succeeds
    and the model never sees the question.
    """
    by_host: dict[str, Lack] = {}
    for lack in lacks(analysis):
        if lack.fails:
            by_host[analysis.flow.host(lack.step.name)] = lack  # a step comes after its helpers, and speaks for them
    for lack in by_host.values():
        if lack.fails and (maker := _maker(analysis, lack)):
            text = (
                f"{_in_runs_of(lack)}{quoted(lack.step.name)} {WANTED[lack.fails][0]}, and the item from "
                f"{quoted(maker.name)} has none. The step fails {_when(lack.start)}."
            )
            path = analysis.flow.path(maker.name, lack.step.name)
            variant = "" if lack.fails == "prompt" else lack.fails
            yield Hit(lack.step.name, _failing(analysis, lack.step), text, path, variant=variant)
    if step := (unwired := agents.without_model(analysis)).first:
        text = f"{quoted(step.name)} has no model wired to it, and fails whenever it is reached."
        yield Hit(step.name, _failing(analysis, step), text, also=unwired.names, variant="model")
    for start, step in agents.never_asked(analysis):
        text = f"The prompt of {quoted(step.name)} is fixed text, so the model never sees what {quoted(start.name)} "
        text += "receives. Its answer has nothing to do with the request."
        path, words = analysis.flow.path(start.name, step.name), {"start": quoted(start.name)}
        yield Hit(step.name, "warning", text, path, variant="unasked", words=words)


def _named(analysis: Analysis, step: Step) -> str:
    return which(analysis, step) if step in analysis.writes else quoted(step.name)


def _hollow_text(analysis: Analysis, each: hollow.Hollow) -> str:
    happens = "has no result it hands on an empty item" if each.kind == "empty" else "fails it hands on an error item"
    if each.source.code and each.kind == "no file":
        happens = "takes one of its ways it builds an item with no file"
    start = f"When {quoted(each.source.name)} {happens}"
    user = _named(analysis, each.user)
    if each.test and each.kind == "empty":
        return f"{start}, which {quoted(each.test.name)} lets through. {user} then goes ahead with blank values."
    if each.test:
        mistake = f"{start}, which {quoted(each.test.name)} takes for a find."
        return f"{mistake} The run goes on to {user} as if the record were there."
    result = "gets no file, and fails the run" if each.kind == "no file" else "goes ahead with blank values"
    return f"{start}, and nothing tests for that. {user} then {result}."


@rule(
    "hollow-item-written",
    repair="After {step}, go on to {write} only if it gave a real result, and give the other case a route of its own.",
    both="Stop {step} from always handing on an item, or test for the empty one before {write}.",
    error="Give {step} an error route of its own, so that a failure cannot pass for a result.",
    done_when="With {step} failing or finding nothing, {write} is not made from blank values.",
)
def hollow_written(analysis: Analysis) -> Iterator[Hit]:
    """An error or an empty result is passed on as if it were data.

    A step that carries on after an error hands on an item that holds only the error, and a look-up can be set to hand
    on an empty one. With no test in between, a write or a reply then goes ahead with blank fields, or a step gets no
    file to work on. A test of whether the item is empty does not catch an error item, which is not. Nor does a test
    that sends the empty item on to a write that needs its fields. A row that is the same for every request, or that is
    fetched by an id which no caller typed, is seldom absent, and is a note. So is one blank detail of several, a few in
    a new record that is mostly made from other steps, a blank row that a loop adds to a spreadsheet, and a write that
    lacks the id of its record or only its address. A step with an error route that is also set to
    always hand on an item takes both ways when it fails. There is one finding for each write and kind of item.
    """
    alike: dict[object, list[hollow.Hollow]] = {}
    for each in hollow.hollow_items(analysis).values():
        alike.setdefault((each.user.name, each.kind, hollow.is_slight(analysis, each)), []).append(each)
    for each, *others in alike.values():
        name, also = each.source.name, [other.source.name for other in others]
        path, words = analysis.flow.path(name, each.user.name), {"write": quoted(each.user.name)}
        variant = "error" if each.source.failure.on_error == "continue" else ""
        severity: Severity = "note" if hollow.is_slight(analysis, each) else "warning"
        yield Hit(name, severity, _hollow_text(analysis, each), path, "medium", also, variant, words)
    both = list(hollow.both_outputs(analysis))
    for step, write in both[:1]:
        text = f"When {quoted(step.name)} fails it takes its error route, and also hands on an empty item as if it had "
        text += f"worked. {_named(analysis, write)} then goes ahead all the same."
        path, also = analysis.flow.path(step.name, write.name), [source.name for source, _ in both]
        yield Hit(step.name, "warning", text, path, also=also, variant="both", words={"write": quoted(write.name)})
