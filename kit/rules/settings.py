"""Faults that show within one step's settings."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from kit.base.words import quoted
from kit.effects.steps import needs_post
from kit.facts import deliveries, kinds, origins, rejoins, responses, uses
from kit.facts.analysis import Analysis
from kit.facts.calls import unattended
from kit.facts.failure import answering
from kit.facts.lineage import fields_set
from kit.knowledge import mistakes
from kit.knowledge.vocabulary import suggests
from kit.model import Flaw, Mistake, Severity, Step
from kit.model.expr import Expr, is_padded, refs
from kit.rules.base import SEVERITIES, Hit, rule
from kit.rules.wording import setting_name
from kit.syntax.carrying import carried

WAKING_HOURS = range(7, 22)  # when a run is taken to start, if its hour is not known


Found = tuple[Step, Flaw]


def _is_used(analysis: Analysis, step: Step) -> bool:
    """Whether what a step makes may reach a call, or the workflow that called this one."""
    return (
        step in analysis.acting
        or bool(analysis.flow.after[step.name] & analysis.acting)
        or step in analysis.reached_by("call")
    )


def _goes_nowhere(analysis: Analysis, step: Step) -> bool:
    """Whether a step only sets fields at the end of a run that returns nothing to anyone."""
    is_last = step.role == "transform" and not analysis.flow.out[step.name]
    return is_last and not (_is_used(analysis, step) or answering(analysis) or analysis.triggers("chat"))


def _is_wasted(analysis: Analysis, step: Step, flaw: Flaw) -> bool:
    """Whether a mistake is in a field that a step sets, and that nothing goes on to use."""
    value = step.items.computed.get(flaw.setting)
    fields = [name for name, made in fields_set(step).items() if made == value or name == flaw.wording.strip("“”")]
    return _goes_nowhere(analysis, step) or (step.role == "transform" and uses.are_unused(analysis, step, fields))


def _by_cause(
    analysis: Analysis, flawed: list[Found], matters: Callable[[Analysis, Step, Flaw], bool]
) -> Iterator[Hit]:
    """One hit for each kind of mistake, at its gravest live step that no other kind has taken."""
    causes: dict[Mistake, list[Found]] = {}
    for step, flaw in flawed:
        if flaw.variant and step in analysis.enabled and matters(analysis, step, flaw):
            causes.setdefault(flaw.variant, []).append((step, flaw))
    taken = set[str]()
    hits = []

    def rank(found: Found) -> tuple[bool, bool, bool, int]:
        step, flaw = found
        is_idle = step not in unattended(analysis) or _is_wasted(analysis, step, flaw)
        return step.name in taken, is_idle, not flaw.grave, analysis.flow.place[step.name]

    for variant, found in sorted(causes.items(), key=lambda cause: len(cause[1])):
        step, flaw = min(found, key=rank)
        taken.add(step.name)
        kind = mistakes.kinds()[variant]
        text = kind.says.format(step=quoted(step.name), setting=flaw.wording)
        also = analysis.enabled.having(each.name for each, _ in found).names
        is_slight = kind.doubtful or (kind.silent and _is_wasted(analysis, step, flaw))
        severity: Severity = "error" if flaw.grave or kind.refused else "note" if is_slight else "warning"
        anywhere = kind.silent and not flaw.grave and _is_used(analysis, step)
        is_open = kind.doubtful and step in unattended(analysis)
        hits.append(
            Hit(step.name, severity, text, also=also, variant=variant, anywhere=anywhere, open_question=is_open)
        )
    yield from sorted(hits, key=lambda hit: SEVERITIES.index(hit.severity))  # of two at one step, the first is kept


def _flaw(variant: Mistake, setting: str = "") -> Flaw:
    """A mistake that shows only beside what other steps put out."""
    kind = mistakes.kinds()[variant]
    return Flaw(kind.rule, setting_name(setting) or "a setting", kind.fails, variant, setting)


def _of_wrong_kind(analysis: Analysis) -> Iterator[Found]:
    yield from ((step, _flaw("prose_as_json", name)) for step, name in kinds.answers_as_json(analysis))
    yield from ((step, _flaw("unquoted_text", name)) for step, name in kinds.unquoted_texts(analysis))
    yield from ((step, _flaw("merged_places")) for step in rejoins.taking_merged_apart(analysis))
    yield from ((step, _flaw("parsed_twice")) for step in kinds.parsing_objects(analysis))
    yield from ((step, _flaw("text_as_number")) for step in kinds.texts_as_numbers(analysis))


def _without_credential(analysis: Analysis) -> list[Found]:
    """The steps that lack a credential, unless credentials may have been taken out to share the workflow.

    Only an export with a server's date on it is judged: if it keeps any and is switched on, or else keeps most.
    """
    workflow = analysis.workflow
    if not workflow.updated:
        return []
    lacking = [step for step in workflow.steps if step.needs_credential and not step.credentials]
    kept = sum(1 for step in workflow.steps if step.credentials) if lacking else 0
    if kept < (1 if workflow.active else len(lacking)):
        return []
    return [(step, Flaw("broken-setting", "", variant="no_credential")) for step in lacking]


def _breaks(analysis: Analysis, step: Step, flaw: Flaw) -> bool:
    """A stand-in for an address has its own rule. A last step need return nothing."""
    if flaw.variant == "no_result":
        return bool(analysis.flow.out[step.name]) or step in analysis.flow.tools
    is_about_address = flaw.variant in ("no_address", "no_url", "no_chat")
    return not is_about_address or all(other.rule != "placeholder-left-in" for other in step.flaws)


@rule(
    "broken-setting",
    needs=(),
    repair="Make the webhook's reply setting agree with its steps: answer by a reply step, or remove every such step.",
    form_reply="Have {step} answer by itself, and end the form with a page in place of any reply step.",
    chat_reply="Set the response mode of {step} to use response nodes.",
    receipt="After {step}, add a last step that puts the model's answer in a field named “output”.",
    address="Give {step} a path of its own, or lead one webhook to both branches.",
    method="Set {step} to the method that its sender uses, which is mostly POST.",
    stray_reply="Take {step} out, or move it to the run that the webhook starts.",
    stray_page="Start the workflow with a form trigger, or take {step} out.",
    done_when="A real run gets past {step}.",
    **mistakes.repairs("broken-setting"),
)
def broken(analysis: Analysis) -> Iterator[Hit]:
    """A setting cannot work.

    Switched-off settings are left alone. In the others, it finds:

    - **Expressions and code** that do not parse, read a field whose name the platform forbids, call the current item as
      a function, use a name that nothing defines, or need Pyodide. Code that returns nothing to the steps after it,
      keeps data in `$workflow.staticData`, reads `process.env`, names its input only as `$binary` or sleeps for five
      minutes. Code that runs for each item, and returns a list or asks for all its input. A list as an item's data, a
      second parse of a model's answer, and a name for the model to fill in that the platform refuses.
    - **Blanks:** a required setting, an address, a key, a column's name, an update's match column, a sheet's list of
      columns, or the type of a Notion property.
    - **SQL** with a comma that ends a list, a count in its RETURNING, or with numbered parameters that are blank or
      lose their fixed values. One that falls back on an empty text is a note that rules out a plain go.
    - **Choices that the step's version lacks:** an operation, an output, a language, a comparison or a type of content.
      A type of step that the platform never had. An embedding model in a step for text, or the reverse. A value of
      another type in a strict condition.
    - **Replies** that take a model's prose for JSON, and calls to a workflow's id with a number added.
    - **Requests** with JSON that does not parse or holds a text with no quotes, with a key over plain HTTP to a public
      host, to an API that is shut down, or that a well-known API refuses, such as JSON to Stripe, Notion with no
      version header, or a model's API with no login. A call to the test address of a webhook or a tool server, a
      temporary tunnel or a request bin. An address that starts with its scheme twice.
    - **Triggers:** a reply setting that disagrees with the reply or chat steps, a reply that no webhook leads to, a
      page that no form leads to, and a schedule that fires never, only once, every second, every minute of one hour, or
      only in long months. A star in a webhook's path. Two webhooks at one address, and one that takes events only by
      GET though its body is read. A public chat that ends at a write, and so shows the stored row.
    - **Telegram messages** to a word in place of a chat's id, or in MarkdownV2 with a bare full stop. A fetch of a
      photo's fourth size, which a small one lacks.
    - **A missing credential,** in a server's export whose other steps keep theirs. A workflow that is on with none at
      all counts only if its export keeps the server's owner record, which `wfkit pull` and any cleaning leave out.
    """
    for start in analysis.triggers("webhook") - analysis.flow.helping:
        if analysis.flow.out[start.name] and responses.refuses_calls(analysis, start):
            by_step = start.trigger is not None and start.trigger.reply == "by-step"
            why = "by a reply step, and none follows" if by_step else "by itself, yet a reply step follows"
            yield Hit(start.name, "error", f"{quoted(start.name)} is set to answer {why}. Every call is refused.")
        elif responses.lacks_reply(analysis, start):
            text = f"{quoted(start.name)} is set to answer by a reply step, and none follows. Its caller gets nothing."
            yield Hit(start.name, "warning", text)
    for start, answer in responses.unheard_replies(analysis):
        text = f"{quoted(start.name)} is set to answer by itself, so its caller never gets what {quoted(answer.name)} "
        yield Hit(start.name, "warning", text + "works out.", analysis.flow.path(start.name, answer.name))
    for form in analysis.triggers("form").where(lambda step: responses.refuses_calls(analysis, step)):
        has_reply = responses.has_reply_step(analysis, form)
        why = "does not allow the reply step that follows it" if has_reply else "waits for a reply step, and has none"
        yield Hit(form.name, "error", f"{quoted(form.name)} {why}. The form fails to open.", variant="form_reply")
    for chat, steps in responses.refused_chats(analysis):
        text = f"{quoted(chat.name)} is not set to answer by its steps, so {quoted(steps[0].name)} fails when it sends "
        yield Hit(chat.name, "error", text + "a message.", also=steps.names, variant="chat_reply")
    for chat, write in responses.answered_with_receipts(analysis):
        text = f"{quoted(chat.name)} shows the last step's output, which is the row that {quoted(write.name)} stored, "
        path = analysis.flow.path(chat.name, write.name)
        yield Hit(write.name, "warning", text + "and not the model's answer.", path, variant="receipt")
    for first, second in deliveries.sharing_address(analysis):
        text = f"{quoted(second.name)} has the same method and path as {quoted(first.name)}. "
        text += "The platform refuses to publish that, or else gives only one of them the calls."
        yield Hit(second.name, "warning", text, also=[first.name], variant="address")
    for start in deliveries.posted_to_in_vain(analysis):
        text = f"{quoted(start.name)} listens only for GET, and its steps read a body. A sender that posts is refused."
        yield Hit(start.name, "warning", text, confidence="medium", variant="method")
    if reply := (stray := responses.stray_replies(analysis)).first:
        text = f"{quoted(reply.name)} answers a webhook's caller, and no webhook leads to it. "
        text += "It fails whenever it is reached."
        severity: Severity = "warning" if reply in analysis.on_failure else "error"
        yield Hit(reply.name, severity, text, also=stray.names, variant="stray_reply")
    if page := (stray := responses.stray_pages(analysis)).first:
        text = f"{quoted(page.name)} shows a page of a form, and no form leads to it. It fails whenever it is reached."
        yield Hit(page.name, "error", text, also=stray.names, variant="stray_page")
    if flawed := analysis.flaws("broken-setting") + _without_credential(analysis) + list(_of_wrong_kind(analysis)):
        yield from _by_cause(analysis, flawed, _breaks)


def _padded_alike(analysis: Analysis, step: Step) -> bool:
    """Whether a condition reads a field that an earlier step has set with white space of its own."""
    reads = (read for route in step.routes if route.when for read in refs(route.when))
    sources = (source for read in reads for source in analysis.lineage.sources(step.name, read))
    return any(source.value and is_padded(source.value) for source in sources)


def _may_hold_comma(analysis: Analysis, step: Step, value: Expr) -> bool:
    """Whether a value holds free text, or the name of a person or a thing."""
    reads = (part.value for part in carried(value) if part.op == "ref")
    has_name = any(suggests("typed_name", *read.path[-1:]) for read in reads)
    return has_name or any(words.prose for words in origins.words_in(analysis, step, value))


def _is_read(analysis: Analysis, step: Step) -> bool:
    """Whether a next step reads a step's items. If none does, it is only there to make one item of many."""
    following = (analysis.workflow[edge.target] for edge in analysis.flow.out[step.name] if edge.kind == "main")
    return any(read.step in (None, step.name) for each in following for read in each.items.reads)


def _garbles(analysis: Analysis, step: Step, flaw: Flaw) -> bool:
    match flaw.variant:
        case "split":
            value = step.items.computed.get(flaw.setting)
            return value is not None and _may_hold_comma(analysis, step, value)
        case "misplaced":  # unless it is set in its proper place as well
            is_moot = step.trigger or (flaw.setting.endswith("alwaysOutputData") and not analysis.flow.out[step.name])
            return not (is_moot or step.items.always_output or step.items.once or step in analysis.carrying_on)
        case "no_tool_inputs":
            child = analysis.children.get(step.name)
            return child is None or any(map(child.lineage.input_fields, child.triggers("call")))
        case "padded":
            return not _padded_alike(analysis, step)
        case "always_first":
            return bool(analysis.flow.outputs(step.name, 0))
        case "nothing_named":
            return _is_read(analysis, step)
        case "get_body":
            return needs_post(step) or responses.is_sent_for_itself(analysis, step)
        case "stray_equals":
            return flaw.grave or not (step.model or analysis.has(step, "chat_memory"))  # neither minds an extra sign
    return True


@rule(
    "garbled-value",
    needs=(),
    repair="Correct the setting in {step}.",
    done_when="A test run shows the intended value leaving {step}.",
    **mistakes.repairs("garbled-value"),
)
def garbled(analysis: Analysis) -> Iterator[Hit]:
    """A step uses another value than the one that was meant.

    The run mostly ends as a success. It finds:

    - **Expressions** sent as text, with a stray `=`, in single braces or none, or with a bare name, no `.json` or
      `$now()`. `$json` in a loop that gathers all items. Braces that the step resolves, or of another language, are let
      be.
    - **Spoilt values:** a space in a match or before an id, an invisible character in a number or an address, query
      parameters split inside free text or sent as the word “null”, a bare `+` in a query, spare closing braces, a
      pattern with doubled backslashes, a template's words or raw HTML in a mail, a mail's whole header line as a
      subject, and an object in a text.
    - **Updates** that blank a column, set many to 0 or change nothing, and filters that take any one of their
      conditions by default.
    - **Values in the wrong place:** JSON in the name of a field or a reply, or as one text field, a property's name as
      a file's content, an example as a schema, and a body on a GET that needs a POST. A stored file's marker, taken for
      its content. A field's content in place of its name, and a whole request as a row.
    - **Values that are never used:** under a setting or an option that the step does not read, and a reply's body or a
      message's blocks that are not sent. The text of a mail that goes out as HTML. A step that gathers no field, and
      Shopify's orders with no status. A query parameter or a field that a later one replaces, and a body with no field.
      A calendar event with no title.
    - **Routes:** a test `x != a or x == b`, two “does not contain” joined by “or”, a boolean held against a text, a
      text typed between quotes, Always Output Data on a branch, and a choice among the members of a list that stops at
      the first.

    It is an error where the mistake also breaks a JSON body. A wrong mark on an expression stays a warning in a run
    that is started by hand, if a call or a caller may get the value. A blanked column may be meant, and a setting that
    is not read often changes nothing: each is a note that rules out a plain go. Such a setting is a warning if it holds
    run data that no other does, or the step's only filter or schedule. A mistake in a field that nothing uses is a
    plain note.
    """
    pasted = [(step, _flaw("object_as_text", setting)) for step, setting in kinds.objects_in_text(analysis)]
    pasted += [(step, _flaw("request_as_row")) for step in kinds.requests_as_rows(analysis)]
    pasted += [(step, _flaw("flag_as_text")) for step in kinds.flags_as_text(analysis)]
    pasted += [(step, _flaw("file_marker")) for step in kinds.file_markers(analysis)]
    return _by_cause(analysis, analysis.flaws("garbled-value") + pasted, _garbles)


def _run_hours(analysis: Analysis, step: Step) -> Iterator[int]:
    for start in analysis.flow.triggers:
        if start.trigger and step in analysis.flow.after[start.name]:
            yield from start.trigger.hours or WAKING_HOURS


def _differs_from_utc(analysis: Analysis, hours: Iterable[int]) -> bool:
    """Whether the workflow's date is not UTC's at one of these hours, in winter or in summer."""
    try:
        zone = ZoneInfo(analysis.workflow.timezone)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return False
    days = (analysis.as_of, analysis.as_of - timedelta(days=182))
    moments = (datetime.combine(day, time(hour), zone) for hour in hours for day in days)
    return any(moment.astimezone(UTC).date() != moment.date() for moment in moments)


def _is_wrong_date(analysis: Analysis, step: Step, flaw: Flaw) -> bool:
    if flaw.variant in ("date_format", "date_called"):
        return True
    if flaw.day is None:
        return _differs_from_utc(analysis, _run_hours(analysis, step))
    saved = analysis.workflow.updated
    if flaw.variant == "fixed_date" and saved and flaw.day > saved.date():
        return False  # it was still to come when it was typed, as the day of an event is
    users = {"fixed_end": analysis.acting, "fixed_date": analysis.writes}.get(str(flaw.variant), analysis.enabled)
    return flaw.day < analysis.as_of and step in users


@rule(
    "wrong-date",
    needs=["flaw"],
    repair="Compute the date in {step} from the time of the run.",
    done_when="Runs on two different days each use the right local date at {step}.",
    **mistakes.repairs("wrong-date"),
)
def wrong_date(analysis: Analysis) -> Iterator[Hit]:
    """A step uses the wrong day.

    A date before `--as-of` is typed into a write (unless it was still to come when the workflow was saved) or ends the
    range of a read, or today's date is taken in UTC at an hour when the workflow's time zone has another. With no set
    hour, runs are taken to start between 07:00 and 22:00. With no time zone in the export, nothing is said about UTC.
    It also covers code that looks for a past year, a prompt that gives a past date as today's, and a format such as
    `YYYY-MM-DD` where the platform needs `yyyy-MM-dd`. So too `hh:mm` with no AM or PM in a timestamp, and `Date(x)`
    without `new`. A condition that holds only on a past day is a note that rules out a plain go, since it may be a
    campaign that is over.
    """
    return _by_cause(analysis, analysis.flaws("wrong-date"), _is_wrong_date)
