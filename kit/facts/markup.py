"""Text that is sent as Markdown, though it often holds marks with no partner."""

from collections.abc import Iterator

from msgspec import Struct

from kit.facts import origins
from kit.facts.analysis import Analysis
from kit.facts.origins import Words
from kit.facts.shapes import shapes
from kit.knowledge.vocabulary import suggests
from kit.model import Step
from kit.model.expr import Ref
from kit.syntax.carrying import carried


class StrayMarks(Struct, frozen=True):
    step: Step
    setting: str
    model: Step | None = None  # whose answer it is
    field: str = ""  # or else the field that holds it
    strict: bool = False  # as for a Slot


def _is_raw_answer(analysis: Analysis, step: Step, words: Words) -> bool:
    """Whether text is all that a model writes, other than a transcript, with no program on the way that tidies it."""
    model = words.step
    if words.author != "model" or words.analysis is not analysis:
        return False
    is_whole = not words.path or suggests("answer", words.path[-1])
    is_speech = suggests("speech", model.operation.name or "", model.call.path if model.call else "")
    return is_whole and not is_speech and not _may_be_tidied(analysis, model, step)


def _may_be_tidied(analysis: Analysis, source: Step, step: Step) -> bool:
    on_the_way = analysis.flow.between(source.name, step.name)
    return any(each.code and suggests("may_escape", *each.code.program.names) for each in on_the_way)


def _is_typed_freely(analysis: Analysis, step: Step, words: Words) -> bool:
    """Whether text is an outsider's own message and more than a name, or anyone's mail address, link or file."""
    is_message = words.author in ("stranger", "sender") and words.prose and not origins.is_one_line(words)
    is_named_so = words.author != "model" and suggests("marked_text", ".".join(words.path))
    return (is_message or is_named_so) and words.analysis is analysis and not _may_be_tidied(analysis, words.step, step)


def _has_marks(analysis: Analysis, step: Step, read: Ref, strict: bool) -> bool:
    """Whether a field is named for text with marks. In strict Markdown any is, as a trigger or a look-up gives it."""
    field = ".".join(read.path)
    is_named_so = suggests("marked_text", field)
    if not (is_named_so or strict):
        return False
    makers = analysis.flow.set_of(maker.name for maker in analysis.lineage.makers(step.name, read))
    if is_named_so:
        is_raw = not any(each.code for each in makers)  # a program may have tidied it
    else:
        given = analysis.having("read") | (analysis.role("trigger") - analysis.triggers("call"))
        is_raw = makers <= given - analysis.role("call", "code") and not suggests("any_id", field)
    return bool(makers and is_raw and shapes(analysis, None).field(step.name, read))


def stray_marks(analysis: Analysis) -> Iterator[StrayMarks]:
    for step, slot in analysis.slots:
        if slot.purpose != "markdown":
            continue
        found = origins.words_in(analysis, step, slot.value, slot.purpose)
        yield from (StrayMarks(step, slot.setting, each.step) for each in found if _is_raw_answer(analysis, step, each))
        typed = (each for each in found if _is_typed_freely(analysis, step, each))
        yield from (StrayMarks(step, slot.setting, field=".".join(each.path)) for each in typed)
        for part in carried(slot.value, slot.purpose):
            field = ".".join(part.value.path) if part.op == "ref" else ""
            if field and _has_marks(analysis, step, part.value, slot.strict):
                yield StrayMarks(step, slot.setting, field=field, strict=slot.strict)
