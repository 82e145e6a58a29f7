"""Values of one kind that are used as another: an object as text, text as JSON, or a choice that nobody can make."""

from collections import defaultdict
from collections.abc import Iterator

from kit.facts import origins
from kit.facts.analysis import Analysis
from kit.facts.needs import calls_for
from kit.facts.routes import fixed_texts
from kit.facts.shapes import shapes
from kit.knowledge.vocabulary import suggests
from kit.model import Program, Step
from kit.model.expr import Expr, Ref, lit, pieces, refs, walk

FLAGS = ("eq", "ne", "lt", "le", "gt", "ge", "not", "contains", "starts", "ends")  # they give true or false
FLAG_WORDS = (lit("true"), lit("false"))


def is_object(analysis: Analysis, step: Step, part: Expr) -> bool:
    if part.op != "ref" or part.value.binary:
        return False
    if not part.value.path:  # a write may be answered with a bare id, which is then the item itself
        makers = analysis.lineage.makers(step.name, part.value)
        return not any(maker.call and maker in analysis.writes for maker in makers)
    shape = shapes(analysis, None).field(step.name, part.value)
    return shape is not None and (bool(shape.fields) or shape.is_object)


def objects_in_text(analysis: Analysis) -> Iterator[tuple[Step, str]]:
    """Each setting of a call or a reply whose text holds a whole item, or a field that is known to be an object."""
    if not analysis.engine.object_as_text:
        return
    for step in analysis.acting | analysis.role("respond"):
        for setting, value in step.items.computed.items() if step.items.reads and not step.code else ():
            is_text = value.op == "concat" and len(value.args) > 1 and not suggests("takes_each_value", setting)
            if is_text and any(is_object(analysis, step, part) for part in pieces(value)):
                yield step, setting
                break


def answers_as_json(analysis: Analysis) -> Iterator[tuple[Step, str]]:
    """Each setting that must be JSON as a whole, and is the free text of a model that nobody asked for JSON."""
    for step, slot in analysis.slots:
        if slot.purpose == "document" and slot.value.op == "ref" and suggests("answer", *slot.value.value.path[-1:]):
            makers = analysis.lineage.makers(step.name, slot.value.value)
            if len(makers) == 1 and origins.writes_freely(analysis, makers[0]) and not _asks_for_json(makers[0]):
                yield step, slot.setting


def unquoted_texts(analysis: Analysis) -> Iterator[tuple[Step, str]]:
    """Each setting with JSON in which what a person wrote stands with no quotes."""
    for step, slot in analysis.slots:
        if slot.purpose == "document" and slot.value.op == "ref" and _is_typed(analysis, step, slot.value.value):
            yield step, slot.setting


def _is_typed(analysis: Analysis, step: Step, read: Ref) -> bool:
    """Whether a field comes straight from a form, a chat or an inbox, and is named for free text or a mail address."""
    if not suggests("typed_text", *read.path[-1:]):
        return False
    makers = analysis.lineage.makers(step.name, read)
    if not makers or not all(maker in analysis.triggers("form", "chat", "event", "poll") for maker in makers):
        return False
    return not is_object(analysis, step, Expr("ref", value=read))


def _is_parsed_answer(analysis: Analysis, step: Step, value: Expr) -> bool:
    if not value.value.path or not is_object(analysis, step, value):
        return False
    return all(maker in analysis.models for maker in analysis.lineage.makers(step.name, value.value))


def parsing_objects(analysis: Analysis) -> Iterator[Step]:
    """The programs that parse a model's answer which has been parsed for them, and never ask whether it is text."""
    for step in analysis.role("code") & analysis.after_models:
        program = step.code.program if step.code else Program()
        parsed = (part for call in calls_for(program, "parses_json") for part in call.args[:1] if part.op == "ref")
        if any(_is_parsed_answer(analysis, step, value) for value in parsed) and not program.type_tests:
            yield step


def requests_as_rows(analysis: Analysis) -> Iterator[Step]:
    """The steps that store each field of their item in the column of its name, and are given a request as it came."""
    for step, slot in analysis.slots if analysis.triggers("webhook") else ():
        fields = shapes(analysis, None).given(step.name).fields.keys() if slot.purpose == "row" else ()
        if fields and any(fields == start.items.output.fields.keys() for start in analysis.triggers("webhook")):
            yield step


def texts_as_numbers(analysis: Analysis) -> Iterator[Step]:
    """The steps that insist on a number or a flag from a request's address or headers, which hold only text."""
    places = analysis.engine.query_field, analysis.engine.header_field

    def is_sent_as_text(read: Ref) -> bool:
        return len(read.path) == 2 and read.path[0] in places

    for step in analysis.reached_by("webhook") & analysis.role("branch", "filter"):
        if any(map(is_sent_as_text, step.items.reads)):
            tests = (test for route in step.routes if route.when for test in walk(route.when) if test.op == "typed")
            reads = (read.value for test in tests if test.value != "string" for read in test.args if read.op == "ref")
            sent = filter(is_sent_as_text, reads)
            if any(maker.trigger for read in sent for maker in analysis.lineage.makers(step.name, read)):
                yield step


def _stays_in_item(analysis: Analysis, maker: Step, read: Ref) -> bool:
    """A file that a program makes is not stored, and nor is a request's raw body."""
    is_raw_body = maker in analysis.triggers("webhook") and read.path[0] == analysis.engine.file_marker
    return maker.code is not None or is_raw_body


def file_markers(analysis: Analysis) -> Iterator[Step]:
    """The steps that take a file's content from the item, where the platform keeps only a marker for a stored file."""
    for step in analysis.enabled if analysis.engine.file_marker else ():
        reads = [read for read in step.items.reads if read.binary and read.path[1:] == (analysis.engine.file_marker,)]
        if reads and step.code:  # to ask whether there is content is not to take it
            taken = (*step.code.program.fields.values(), *step.code.program.calls)
            reads = [read for read in reads if any(read in refs(value) for value in taken)]
        if reads and not (step.code and suggests("loads_file", *step.code.program.names)):
            made = [(maker, read) for read in reads for maker in analysis.lineage.makers(step.name, read)]
            if made and not any(_stays_in_item(analysis, *each) for each in made):
                yield step


def _asks_for_json(model: Step) -> bool:
    return model.model is None or "json" in model.model.prompt.lower().replace("$json", "").replace(".json", "")


def _is_flag(value: Expr | None) -> bool:
    if value is None or value.op == "lit":
        return value is not None and isinstance(value.value, bool)
    if value.op in ("or", "and", "coalesce") or (value.op, value.value) == ("opaque", "either"):
        return all(map(_is_flag, value.args))
    return value.op in FLAGS


def flags_as_text(analysis: Analysis) -> Iterator[Step]:
    """The steps that ask whether a field is the very text “true” or “false”, though a program makes it a boolean."""
    for step in analysis.role("code") and analysis.role("branch", "filter"):
        tests = (test for route in step.routes if route.when for test in walk(route.when) if test.value == "strict")
        reads = (test.args[0].value for test in tests if test.args[0].op == "ref" and test.args[1] in FLAG_WORDS)
        made = (analysis.lineage.sources(step.name, read) for read in reads)
        if any(sources and all(each.step.code and _is_flag(each.value) for each in sources) for sources in made):
            yield step


def unoffered_choices(analysis: Analysis) -> Iterator[tuple[Step, int]]:
    """Each route that asks a form's list for a value which is none of its choices, while some choice has no route."""
    for step in analysis.reached_by("form") and analysis.role("branch", "filter"):
        asked = defaultdict[tuple[str, ...], dict[str, int]](dict)
        for output, route in enumerate(step.routes):
            read, texts = fixed_texts(route.when) or (None, [])
            if read and (shape := shapes(analysis, None).field(step.name, read)) and shape.choices:
                asked[shape.choices] |= dict.fromkeys(texts, output)
        for choices, outputs in asked.items():
            if (strays := outputs.keys() - choices) and not outputs.keys() >= set(choices):
                yield step, min(outputs[value] for value in strays)
