"""Items that stand in for a result that never came."""

from collections.abc import Iterator

from kit.base.words import quoted
from kit.facts import hollow
from kit.facts.analysis import Analysis
from kit.model import Severity, Step
from kit.rules.base import Hit, rule
from kit.rules.wording import which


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
    receipts="Switch off the status updates of {step}, or let only items with a message on to {write}.",
    media="After {step}, test the kind of message. Let only that kind on to {write}, and answer the others.",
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
    lacks the id of its record or only its address. A step with an error route that is also set to always hand on an
    item takes both ways when it fails. WhatsApp's receipts are such items too, as is a text where a chat's photo is
    needed. There is one finding for each write and kind of item.
    """
    alike: dict[tuple[str, str, bool], list[hollow.Hollow]] = {}
    for each in hollow.hollow_items(analysis).values():
        alike.setdefault((each.user.name, each.kind, hollow.is_slight(analysis, each)), []).append(each)
    for (_, _, is_slight), (each, *others) in alike.items():
        name, also = each.source.name, [other.source.name for other in others]
        path, words = analysis.flow.path(name, each.user.name), {"write": quoted(each.user.name)}
        variant = "error" if each.source.failure.on_error == "continue" else ""
        severity: Severity = "note" if is_slight else "warning"
        yield Hit(name, severity, _hollow_text(analysis, each), path, "medium", also, variant, words)
    for start, step in hollow.receipts(analysis):
        text = f"{quoted(start.name)} also fires when a message is sent, delivered or read. Nothing tests for that, so "
        text += f"after each reply {quoted(step.name)} runs again, with no message."
        path = analysis.flow.path(start.name, step.name)
        yield Hit(start.name, "warning", text, path, variant="receipts", words={"write": quoted(step.name)})
    for start, step, kind in hollow.expected_media(analysis):
        text = f"{quoted(step.name)} needs the {quoted(kind)} of each message from {quoted(start.name)}, and nothing "
        text += "tests for one. With a plain text, the value is blank."
        path = analysis.flow.path(start.name, step.name)
        yield Hit(start.name, "warning", text, path, variant="media", words={"write": quoted(step.name)})
    both = list(hollow.both_outputs(analysis))
    for step, write in both[:1]:
        text = f"When {quoted(step.name)} fails it takes its error route, and also hands on an empty item as if it had "
        text += f"worked. {_named(analysis, write)} then goes ahead all the same."
        path, also = analysis.flow.path(step.name, write.name), [source.name for source, _ in both]
        yield Hit(step.name, "warning", text, path, also=also, variant="both", words={"write": quoted(write.name)})
