"""Whose words a value holds: an outsider's, a model's or a store's. It follows text, and stops where text is tamed."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from kit.facts import harm, proofs, routes
from kit.facts.analysis import Analysis, fact
from kit.facts.lineage import RESHAPING
from kit.facts.needs import calls_for
from kit.facts.shapes import shapes
from kit.knowledge.vocabulary import suggests
from kit.model import Program, Step, StepSet
from kit.model.expr import FALLBACKS, Expr, Ref, lit, ref, refs
from kit.model.shape import ANYTHING, Purpose
from kit.syntax.carrying import SQL, carried, vetted
from kit.syntax.sql import query

Author = Literal[
    "stranger",  # anyone who has an open address, and who can send whatever they like
    "sender",  # whoever writes to a mailbox, a chat or a guarded address
    "caller",  # a system that logs in, in a field that is named neither for free text nor for an id or a number
    "model",
    "store",  # a service or a table, which holds what somebody once typed
    "owner",  # fixed text in the workflow
]
# For a use, the word list of the fields that are no free text and yet often hold the very signs that spoil it.
SPOILING: dict[Purpose | None, str] = {"sql": "typed_name", "shell": "file_name", "markdown": "marked_text"}
STATEMENTS = (*SQL, "shell", "formula")


class Words(Struct, frozen=True, eq=False):
    """Free text that reaches a setting unchanged."""

    author: Author
    analysis: Analysis  # the workflow of `step`
    step: Step  # at which it enters
    entry: str  # the step of the workflow under review at which it enters, or through which it comes from a caller
    prose: bool  # it is written freely, so that quotes and line breaks turn up in it with no ill will
    path: tuple[str, ...] = ()  # of the field that holds it there
    prompted_by: "Words | None" = None  # the stranger's or sender's text that the model was given


def _is_prose(path: tuple[str, ...]) -> bool:
    """Whether a field's name says that people write it freely."""
    return bool(path) and _names_prose(path[-1])


@lru_cache(maxsize=1024)
def _names_prose(name: str) -> bool:
    return (suggests("prose", name) or suggests("own_name", name)) and not suggests("identifier", name)


def _is_long_answer(form: Step, path: tuple[str, ...]) -> bool:
    return len(path) == 1 and form.items.output.fields.get(path[0], ANYTHING).is_prose


def _of_trigger(analysis: Analysis, trigger: Step, path: tuple[str, ...], prose: bool, checked: bool) -> Author | None:
    how = trigger.trigger
    if how is None or how.kind in ("schedule", "manual") or suggests("set_by_platform", *path[:1]):
        return None
    if trigger.items.output.missing(path[:1]) is not None:
        return None
    if how.kind == "call":  # by a workflow that was not given
        return "store" if prose else None
    if how.authenticated is False and not checked:
        return "stranger"
    if how.kind == "form":
        return "sender"
    if how.kind == "webhook" and not prose:
        return None if suggests("identifier", *path[-1:]) else "caller"
    is_inbox = analysis.effects[trigger.name].family in ("mail", "messaging", "team", "social")
    return None if not prose else "sender" if is_inbox or how.kind == "webhook" else "store"


def _of_step(analysis: Analysis, step: Step, path: tuple[str, ...], prose: bool) -> Author | None:
    """A schema keeps a model from writing anything but an id, a date or a number where it asks for one."""
    if suggests("only_numbers", *path[-1:], *path[:1]):
        return None
    if step in analysis.models:
        is_held = step.model is not None and step.model.validated
        field = shapes(analysis, None).field(step.name, Ref(path, step.name)) if is_held else None
        return None if is_held and (suggests("identifier", *path[-1:]) or (field and field.is_tame)) else "model"
    fetches = prose and step in analysis.having("read", "metered") | (analysis.role("action") - analysis.writes)
    replies = prose and step.call and not harm.is_chat_message(analysis, step)
    return "store" if fetches or replies or (prose and _repacks(analysis, step)) else None


def _never_gives(analysis: Analysis, step: Step, reader: str, path: tuple[str, ...]) -> bool:
    """Whether a model's step lacks a field. What a split reads lies inside one of its fields."""
    if step not in analysis.models or analysis.workflow[reader].role == "split":
        return False
    return shapes(analysis, None).leaving.get(step.name, ANYTHING).missing(path[:1]) is not None


def _may_escape(program: Program) -> bool:
    """A program that parses JSON replaces only the marks around it."""
    parses = calls_for(program, "parses_json")
    return suggests("may_escape", *(program.names - {"replace"} if parses else program.names))


def _repacks(analysis: Analysis, step: Step) -> bool:
    """Whether a step hands on what a service or a model gave, in a way that is unseen and shows no sign of escaping."""
    if step.code:
        program = step.code.program
        if program.keeps_fields is not None or program.reach is None or _may_escape(program):
            return False
    elif step.role not in ("transform", "aggregate"):
        return False
    return bool(analysis.lineage.uses(step.name) & (analysis.having("read") | analysis.models))


def _unwrapped(analysis: Analysis, step: Step) -> Ref | None:
    """The payload that a program hands on as its item, if that is all that it reads."""
    program = step.code.program if step.code else None
    if program is None or program.fields or program.tests or suggests("may_escape", *program.names):
        return None
    reads = {read for read in program.reads if read.path}
    return reads.pop() if [read.path for read in reads] == [(analysis.engine.payload_field,)] else None


def _echoed(analysis: Analysis, step: Step, path: tuple[str, ...]) -> Expr | None:
    """What a write has put in a column, if it hands on the row that it wrote."""
    if len(path) == 1 and path[0] in step.items.output.fields and step in analysis.writes:
        return (step.items.fields or {}).get(path[0])
    return None


def _from_callers(analysis: Analysis, path: tuple[str, ...]) -> Iterator[tuple[Analysis, str, Expr]]:
    """What each caller puts in a field of a sub-workflow's input."""
    for caller, step in analysis.callers:
        mapped = step.items.fields or {}
        if path and path[0] in mapped:
            yield caller, step.name, _narrowed(mapped[path[0]], path[1:])
        elif step in caller.flow.helping:
            yield from [(caller, step.name, Expr("chosen"))] if not mapped else ()
        else:
            yield caller, step.name, ref(*path)


def _narrowed(value: Expr, rest: tuple[str, ...]) -> Expr:
    """The field of a value, where the value is another field or an object that is written out."""
    if not rest:
        return value
    if value.op == "object" and rest[0] in value.value:
        return _narrowed(value.args[value.value.index(rest[0])], rest[1:])
    if value.op in FALLBACKS or (value.op, value.value) == ("opaque", "either"):
        return Expr(value.op, tuple(_narrowed(option, rest) for option in value.args), value.value)
    if value.op == "ref":
        return ref(*value.value.path, *rest, step=value.value.step)
    return value if value.op == "chosen" else Expr("opaque")


def _free_text_in(value: Expr) -> Expr:
    """A value that could not be followed, beside each of the fields in it that are named for free text."""
    texts = (Expr("ref", value=read) for read in refs(value) if _is_prose(read.path))
    return Expr("concat", (value, *texts))


@fact
def _vetted_by(analysis: Analysis, name: str) -> set[Ref]:
    code = analysis.workflow[name].code
    return vetted(code.program) if code else set()


class _Trail(NamedTuple):
    """A value that is still to be followed back."""

    analysis: Analysis
    name: str
    value: Expr
    entry: str = ""  # the trigger by which the trail has left the workflow under review
    prose: bool = False  # a field on the way is named as free text


class _Search:
    """A walk back from one setting, through fields, programs and calls, that meets each read once."""

    def __init__(
        self, analysis: Analysis, name: str, value: Expr, with_prompts: bool, purpose: Purpose | None = None
    ) -> None:
        self._start = _Trail(analysis, name, value)
        self._with_prompts, self._purpose = with_prompts, purpose
        self._pending = [self._start]
        self._seen: set[tuple[Analysis, str, Ref]] = set()

    def found(self) -> Iterator[Words]:
        while self._pending:
            trail = self._pending.pop()
            harmless = _vetted_by(trail.analysis, trail.name)
            for part in carried(trail.value, self._purpose):
                if part.op != "ref" or part.value not in harmless:
                    yield from self._in_part(trail, part)

    def _in_part(self, trail: _Trail, part: Expr) -> Iterator[Words]:
        analysis = trail.analysis
        if part.op == "chosen":
            agent = analysis.workflow[analysis.flow.host(trail.name)]
            yield self._words("model", trail, agent, trail.prose or _is_prose((str(part.value),)))
        elif part.op == "lit":
            if trail is not self._start and suggests("breaks_json", str(part.value)):
                yield self._words("owner", trail, analysis.workflow[trail.name], prose=True)
        elif self._purpose in STATEMENTS and routes.vetted_on_the_way(analysis, trail.name, part.value):
            return
        elif (analysis, trail.name, part.value) not in self._seen and not part.value.binary:
            self._seen.add((analysis, trail.name, part.value))
            yield from self._behind(trail, part.value)

    def _behind(self, trail: _Trail, read: Ref) -> Iterator[Words]:
        analysis, path = trail.analysis, read.path
        prose = _is_prose(path) or (trail.prose and not suggests("identifier", *path[-1:]))
        if self._purpose in SPOILING:
            prose = prose or suggests(SPOILING[self._purpose], *path[-1:])
        for source in analysis.lineage.sources(trail.name, read):
            step = source.step
            if step.code and suggests("any_id", *path[-1:]) and step in proofs.verified(analysis):
                continue  # an id that a program takes from what it has verified
            if source.value or (step.role == "split" and path):
                value = _narrowed(source.value, source.rest) if source.value else ref(*path)
                if step.code and _is_prose(path) and value.op == "opaque" and not _may_escape(step.code.program):
                    value = _free_text_in(source.value or value)
                is_statement = self._purpose in SQL and suggests("statement", *path[-1:])
                self._pending.append(_Trail(analysis, step.name, value, trail.entry, prose and not is_statement))
            elif written := _echoed(analysis, step, path):
                self._pending.append(_Trail(analysis, step.name, written, trail.entry, prose))
            elif inner := _unwrapped(analysis, step):
                self._pending.append(
                    _Trail(analysis, step.name, ref(*inner.path, *path, step=inner.step), trail.entry, prose)
                )
            elif step in analysis.triggers("call") and analysis.callers:
                self._pending += [
                    _Trail(*call, trail.entry or step.name, prose) for call in _from_callers(analysis, path)
                ]
            elif _never_gives(analysis, step, trail.name, path):
                continue
            elif author := self._author(analysis, step, path, prose):
                is_answer = author == "model" and len(path) == 1 and suggests("answer", path[0])
                yield self._words(author, trail, step, prose or is_answer or _is_long_answer(step, path), path)

    def _author(self, analysis: Analysis, step: Step, path: tuple[str, ...], prose: bool) -> Author | None:
        if not step.trigger:
            return _of_step(analysis, step, path, prose)
        if step.trigger.authenticated is not False:
            checked = True
        elif analysis is self._start.analysis:
            checked = self._start.name in proofs.verified(analysis)
        else:
            checked = all(name in proofs.verified(analysis) for name in analysis.children if name in analysis.enabled)
        return _of_trigger(analysis, step, path, prose, checked)

    def _words(self, author: Author, trail: _Trail, step: Step, prose: bool, path: tuple[str, ...] = ()) -> Words:
        prompt = prompted_by(trail.analysis, step) if author == "model" and self._with_prompts else None
        return Words(author, trail.analysis, step, trail.entry or step.name, prose, path, prompt)


def _is_mail_address(path: tuple[str, ...]) -> bool:
    return path[-1:] == ("address",) and suggests("mail_party", *path[:-1])


def _from_outside(analysis: Analysis, step: Step, values: Iterable[Expr]) -> list[Words]:
    found = _Search(analysis, step.name, Expr("concat", tuple(values)), with_prompts=False).found()
    return [words for words in found if words.author in ("stranger", "sender") and not _is_mail_address(words.path)]


def _buffers(analysis: Analysis, model: Step) -> StepSet:
    """The writes before a model that put into a cache what is then read back, as when messages are gathered."""
    before, effects = analysis.flow.upstream[model.name], analysis.effects
    reads = (before & analysis.having("read")).where(lambda step: effects[step.name].thing == "value")
    return (before & analysis.writes).where(
        lambda write: any(read.app == write.app for read in reads & analysis.flow.later(write.name))
    )


def _writing_in(analysis: Analysis, model: Step) -> list[Words]:
    """The chat messages that a model is there to answer, where they reach its prompt in a way that is not followed.

    That is mostly by a transcript, a program or another model.
    """
    if not model.items.reads:
        return []
    events = analysis.triggers("event").where(lambda step: analysis.effects[step.name].family == "messaging")
    bots = events.where(lambda step: step.trigger and not step.trigger.narrowed)
    return [Words("sender", analysis, bot, bot.name, prose=True) for bot in bots & analysis.flow.upstream[model.name]]


def prompted_by(analysis: Analysis, model: Step) -> Words | None:
    """The text of a stranger, or else of a sender, that a model is given. An open tool server is its own stranger."""
    return _prompted_by(analysis, model.name)


@fact
def _prompted_by(analysis: Analysis, name: str) -> Words | None:
    model = analysis.workflow[name]
    if model.trigger:
        is_open = model.trigger.authenticated is False
        return Words("stranger", analysis, model, model.name, prose=True) if is_open else None
    prompts = [*model.items.computed.values(), *(slot.value for slot in model.items.slots if slot.purpose == "prompt")]
    outside = _from_outside(analysis, model, prompts)
    for buffer in _buffers(analysis, model) if prompts and not outside else ():
        outside += [words for words in _from_outside(analysis, buffer, buffer.items.computed.values()) if words.prose]
    outside = outside or _writing_in(analysis, model)
    return max(outside, key=lambda words: (words.author == "stranger", words.prose), default=None)


def inbox_of(analysis: Analysis, agent: Step) -> Step | None:
    """The tool with which an agent reads mail, which anyone can send."""
    tools = analysis.flow.unit[agent.name] & analysis.having("read")
    mail = tools.where(lambda tool: analysis.effects[tool.name].family == "mail")
    return mail.where(lambda tool: suggests("inbox", tool.operation.resource or "message")).first


def words_in(analysis: Analysis, step: Step, value: Expr, purpose: Purpose | None = None) -> list[Words]:
    """All the free text that reaches a value at a step. In a statement, so does all that a known caller puts there."""
    found = _Search(analysis, step.name, value, with_prompts=True, purpose=purpose).found()
    return [words for words in found if purpose in STATEMENTS or words.author != "caller"]


def undoubled(analysis: Analysis, step: Step, statement: Expr) -> list[Words]:
    """The outsiders' text that reaches some SQL with its quotes doubled, at a step that lets the text undo that."""
    found = words_in(analysis, step, statement, "spliced") if step.app in analysis.engine.splices_sql else ()
    return [words for words in found if words.author in ("stranger", "sender")]


def holds_output_of(analysis: Analysis, step: Step, model: Step) -> bool:
    """Whether a setting of a step may be made from a model's answer, and not only from fields that travel beside it."""
    lineage = analysis.lineage
    roots = [maker for value in step.items.computed.values() for maker, _ in lineage.roots(step.name, value)]
    is_unseen = (maker for maker in roots if maker.role in RESHAPING and model in lineage.uses(maker.name))
    return not roots or model in roots or any(is_unseen)


def is_only_a_name(words: Words) -> bool:
    """Whether text is a person's or a thing's name, which is short and seldom holds a quotation mark."""
    field = words.path[-1:]
    return words.author != "model" and (suggests("own_name", *field) or suggests("typed_name", *field))


def is_one_line(words: Words) -> bool:
    """Whether text is a name, a link or a keyword, in which quotes and line breaks are rare."""
    return is_only_a_name(words) or suggests("one_line", *words.path[-1:])


def outsider(words: Words) -> Words | None:
    """The stranger or sender who wrote some text, or who can steer the model that did."""
    return words if words.author in ("stranger", "sender") else words.prompted_by


def writes_freely(analysis: Analysis, step: Step) -> bool:
    """Whether a step is a model that nothing holds to JSON. What a plain request asks of one is not known."""
    if step.model is None or step.call or step not in analysis.models:
        return False
    return not any(s.model and (s.model.validated or s.model.writes_json) for s in analysis.flow.unit[step.name])


def parsed_answer(analysis: Analysis, step: Step) -> Step | None:
    """The model whose free text a program parses as JSON just as it came, with no handler for a failure."""
    reach = step.code.program.reach if step.code else None
    for call in reach.uncaught if reach else ():
        if call.args and call.args[0].op == "ref" and suggests("parses_json", str(call.value)):
            for source in analysis.lineage.sources(step.name, call.args[0].value):
                if writes_freely(analysis, source.step):
                    return source.step
    return None


def wildcard_searches(analysis: Analysis) -> Iterator[tuple[Step, str, Words, Step]]:
    """Each search for rows that contain a stranger's text, with its setting and the write that acts on all it finds."""
    for step in analysis.reached_by("webhook") and analysis.having("read") - analysis.flow.helping:
        for setting, value in step.items.computed.items():
            if value.op != "concat" or not value.args[0] == value.args[-1] == lit("%"):
                continue
            words = next((words for words in words_in(analysis, step, value) if words.author == "stranger"), None)
            write = harm.worst(analysis, analysis.flow.later(step.name) & harm.business(analysis))
            if words and write and step in analysis.items.lists:
                yield step, setting, words, write


def stored_passwords(analysis: Analysis) -> Iterator[tuple[Step, str, Words]]:
    """Each write to a table, a column of it for a password, and the typed password that goes there unchanged."""
    for step in analysis.writes.where(lambda step: analysis.effects[step.name].family == "database"):
        is_sign_up = step.call is not None and suggests("sign_up", step.call.path)  # the service hashes it
        if is_sign_up or not step.items.reads or not (fields := step.items.fields):
            continue
        for column in (name for name in fields if suggests("password", name)):
            found = _Search(analysis, step.name, fields[column], with_prompts=False).found()
            if typed := next((words for words in found if words.step.trigger), None):
                yield step, column, typed


def runs_anything(analysis: Analysis, step: Step) -> bool:
    """Whether the whole of a step's SQL or command is computed."""
    if step.sql and step in analysis.having("unknown"):
        return query(step.sql).wholly_computed
    return analysis.has(step, "any_command")
