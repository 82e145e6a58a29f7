"""Language models: what they may do, what they may spend, and whether they still exist."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec import Struct

from kit.base.words import names, quoted
from kit.facts import calls, harm, models, origins
from kit.facts.analysis import Analysis
from kit.facts.exposure import approved, model_written, steered
from kit.knowledge.models import ClosedApi, Shutdown
from kit.knowledge.vocabulary import suggests
from kit.model import Route, Severity, Step, StepSet
from kit.model.expr import Expr, walk
from kit.rules.base import Hit, rule
from kit.rules.wording import which

NOTICE_DAYS = 90


class Retiring(Struct, frozen=True):
    """A step whose model or API is shut down, or soon will be."""

    step: Step
    name: str  # of the model or the API
    shutdown: Shutdown
    past: bool
    by_default: bool = False  # the step names no model

    @property
    def fails(self) -> bool:
        return self.past and not self.shutdown.rerouted_to


def _ending(analysis: Analysis, step: Step) -> Retiring | None:
    if (end := models.ending(analysis, step)) is None:
        return None
    past = end.date <= analysis.as_of
    if isinstance(end, ClosedApi):
        return Retiring(step, end.name, end, past=past)
    by_default = step.model is not None and not step.model.named
    return Retiring(step, models.model_name(analysis, step) or "", end, past=past, by_default=by_default)


def _retiring(analysis: Analysis) -> Iterator[Retiring]:
    effects = analysis.effects
    for step in analysis.having("metered", "read", "write"):
        if step.model or effects[step.name].family == "model":
            found = _ending(analysis, step)
            if found and (found.shutdown.date - analysis.as_of).days <= NOTICE_DAYS:
                yield found


def _fate(each: Retiring) -> str:
    uses = "names no model, so on the platform's current version it gets" if each.by_default else "calls"
    day, successor = each.shutdown.date, each.shutdown.rerouted_to
    if successor:
        fate = f"is rerouted from {day}: calls still work, but {successor} answers them, at its own prices"
    else:
        fate = f"has been shut down since {day}, so calls to it fail" if each.past else f"shuts down on {day}"
    doubt = " That date is second-hand: check it against the provider's own list." if each.shutdown.second_hand else ""
    return f"{quoted(each.step.name)} {uses} {each.name}, which {fate}.{doubt}"


@rule(
    "retired-model",
    repair="Name a current model in {step}, and check its answers on real examples before going live.",
    api="Rebuild {step} on {successor}, and check its answers on real examples before going live.",
    done_when="Every model that the workflow calls is named, and neither it nor its API has a shutdown date.",
)
def retired(analysis: Analysis) -> Iterator[Hit]:
    """A model is shut down, or soon will be.

    Calls to a model past its provider's shutdown date fail, as do calls to a closed API such as OpenAI's Assistants.
    The dates are in `data/shutdowns.json` and `data/models.yaml`, and are compared with `--as-of`. A dated snapshot or
    a fine-tune with no date of its own has its base model's. Where a step names no model, its default is judged; a
    later version of the platform may have another. It is an error when every run calls a named model that is gone. A
    date that is only known second-hand is at most a warning, and says so. A shutdown within 90 days is a note, and so
    is a model whose calls the provider hands to another.
    """
    if not (found := list(_retiring(analysis))):
        return
    flow = analysis.flow
    worst = min(found, key=lambda each: (not each.fails, each.by_default, each.shutdown.second_hand))
    is_sure = worst.fails and not worst.by_default
    always = is_sure and any(flow.host(worst.step.name) in flow.certain[start] for start in flow.starts)
    doubted = worst.shutdown.second_hand
    severity: Severity = "error" if always and not doubted else "warning"
    successor = worst.shutdown.successor if isinstance(worst.shutdown, ClosedApi) else ""
    yield Hit(
        worst.step.name,
        severity if worst.fails else "note",
        _fate(worst),
        confidence="medium" if doubted or worst.by_default else "high",
        also=[each.step.name for each in found if each.fails == worst.fails],
        variant="api" if successor else "",
        words={"successor": successor},
        anywhere=always and doubted,  # already a step quieter, so a manual start lowers it no further
    )


@rule(
    "unnamed-model",
    repair="Choose the model in {step} explicitly, so that it is saved with the workflow.",
    done_when="The export names every model.",
)
def unnamed(analysis: Analysis) -> Iterator[Hit]:
    """A step does not name its model.

    It gets the platform's default, which can change with an upgrade. Answers and costs then change with no edit.
    """
    if steps := analysis.using_models.where(lambda step: step.model and not step.model.named).names:
        yield Hit(steps[0], "note", f"No model is named in {names(steps)}, so an upgrade can change it.", also=steps)


def _writes_without_limit(step: Step) -> bool:
    if step.model is None or step.model.max_tokens is not None:
        return False
    return not suggests("not_text_model", step.app, step.model.name or "", step.operation.resource or "")


@rule(
    "uncapped-model",
    repair="Set a largest number of output tokens on {step}.",
    done_when="Every model call has a token limit.",
)
def uncapped(analysis: Analysis) -> Iterator[Hit]:
    """A model call has no cap on its output.

    Only the provider's own maximum bounds what one call costs. This is true of most workflows, so it is a note, said
    once.
    """
    flow = analysis.flow
    if steps := analysis.using_models.where(
        lambda step: not flow.helpers[step.name] and _writes_without_limit(step)
    ).names:
        text = f"Nothing limits the length, and so the cost, of answers from {names(steps)}."
        yield Hit(steps[0], "note", text, also=steps)


def _unchecked(analysis: Analysis) -> StepSet:
    """The writes that use a model's output with no schema or test between them."""
    models = steered(analysis)
    unbound = {model.name for model in models.values() if not (model.model and model.model.validated)}
    tested = {name: analysis.lineage.behind(name) for name in unbound}
    return model_written(analysis).where(lambda s: (name := models[s.name].name) in unbound and s not in tested[name])


def _sent_unread(analysis: Analysis, step: Step) -> Hit | None:
    """The finding, if a mail or a public post holds the very words of a model that outsiders can steer."""
    effect = analysis.effects[step.name]
    if effect.kind != "send" or effect.family not in ("mail", "social") or step not in harm.weighty(analysis):
        return None
    found = (words for value in step.items.computed.values() for words in origins.words_in(analysis, step, value))
    for words in found:
        if words.prompted_by and words.analysis is analysis and words.prose:
            model, door = quoted(words.step.name), quoted(words.prompted_by.step.name)
            text = (
                f"{which(analysis, step)} passes on what {model} writes, and nobody reads it first. Whoever writes to "
                f"{door} can steer it into saying anything in your name."
            )
            path = analysis.flow.path(words.prompted_by.entry, step.name)
            return Hit(step.name, "warning", text, path, "medium", variant="unread", words={"model": model})
    return None


def _parsed_unguarded(analysis: Analysis) -> Iterator[Hit]:
    programs = analysis.role("code") if analysis.models else analysis.flow.none
    for step in programs.where(lambda step: step.failure.on_error == "stop"):
        if model := origins.parsed_answer(analysis, step):
            text = (
                f"{quoted(step.name)} parses what {quoted(model.name)} writes as JSON, and nothing holds the model to "
                "that. A code fence or a word before it fails the run."
            )
            path = analysis.flow.path(model.name, step.name)
            yield Hit(step.name, "warning", text, path, "medium", words={"model": quoted(model.name)})


def _sets_price_or_access(analysis: Analysis, step: Step) -> bool:
    effect = analysis.effects[step.name]
    return effect.kind == "bill" or effect.thing == "payment link" or effect.access


@rule(
    "unvalidated-model-output",
    unread="Have {step} save a draft, or put a person's approval before it.",
    repair="Hold the output of {model} to a schema or a fixed list, and send whatever fails that to a person.",
    done_when="A malformed or hostile answer from {model} does not reach {step}.",
)
def unvalidated(analysis: Analysis) -> Iterator[Hit]:
    """A model's output reaches a write unchecked.

    No schema, test or approval stands between them. It is a warning when the output goes into a payment or a change of
    access, and when an outsider's text steers a model whose words are then mailed or published as they are. So it is
    when a program parses the bare answer as JSON and does not catch a failure. Otherwise it is a note, said once.
    """
    yield from islice(_parsed_unguarded(analysis), 1)
    if not (analysis.models and (models := steered(analysis))):
        return
    flow, unchecked = analysis.flow, _unchecked(analysis)
    risky = unchecked.where(lambda step: _sets_price_or_access(analysis, step))
    risky = risky.where(lambda step: origins.holds_output_of(analysis, step, models[step.name]))
    if hit := next(filter(None, (_sent_unread(analysis, step) for step in unchecked if not risky)), None):
        yield hit
    elif write := harm.worst(analysis, risky or unchecked & harm.weighty(analysis)):
        model = models[write.name].name
        text = f"What {quoted(model)} writes goes into {which(analysis, write)} with no check."
        severity: Severity = "warning" if risky else "note"
        path = flow.path(model, write.name)
        yield Hit(write.name, severity, text, path, also=unchecked.names, words={"model": quoted(model)})


def _danger(analysis: Analysis, tool: Step) -> str:
    """What a tool can do that nobody should leave to a model, if anything."""
    effect = analysis.effects[tool.name]
    only_forgets = "chat_memory" in effect.traits and tool.name not in analysis.children
    only_forgets = only_forgets or (effect.kind, effect.thing) == ("delete", "key")
    if (effect.kind in ("delete", "bill") and not only_forgets) or effect.traits & {"revokes", "cancels"}:
        return effect.reason
    if origins.runs_anything(analysis, tool):
        return f"runs any {'SQL' if tool.sql else 'command'} that it is given"
    return ""


def _dangerous(analysis: Analysis) -> StepSet:
    return analysis.having("write", "unknown").where(lambda step: _danger(analysis, step))


def _left_to_own_agent(analysis: Analysis) -> StepSet:
    """A sub-workflow's own tools have their finding there."""
    return analysis.flow.helping


def _deletes_what_run_says(analysis: Analysis, tool: Step) -> bool:
    """Whether the run's data picks what a tool deletes, such as the sender's own history, and the model only when."""
    chooses = any(node.op == "chosen" for value in tool.items.computed.values() for node in walk(value))
    is_plain = not (tool.child or tool.call or tool.code) and analysis.effects[tool.name].kind == "delete"
    return is_plain and bool(tool.items.reads) and not chooses


def _drops_task(analysis: Analysis, tool: Step) -> bool:
    effect = analysis.effects[tool.name]
    return (effect.kind, effect.thing) == ("delete", "task")


def _takes_outsiders_commands(analysis: Analysis, tool: Step) -> bool:
    prompt = origins.prompted_by(analysis, analysis.workflow[analysis.flow.host(tool.name)])
    return origins.runs_anything(analysis, tool) and prompt is not None and prompt.author == "stranger"


@rule(
    "agent-destructive-tool",
    needs=["helper"],
    repair="Take {step} away from the agent. Let the agent only propose, and act in an ordinary step after a person's "
    "approval.",
    query="Give {step} fixed statements with parameters, or an account that can only read.",
    done_when="No prompt can make the agent use {step} without a person's yes.",
)
def destructive_tool(analysis: Analysis) -> Iterator[Hit]:
    """An agent can delete or spend on its own.

    A tool that deletes, cancels, moves money or runs any SQL or command is used whenever the model chooses. A sentence
    in the prompt is no safeguard: a misunderstanding or text planted in the input overrides it. It is an error when
    money can move, or when anyone can write to an agent that runs any SQL or command. It is a note where the run's data
    picks what is deleted, and the model fills in nothing. A workflow that deletes among other work is a note that rules
    out a plain go, as is the deletion of a task, which is soon entered again.
    """
    flow = analysis.flow
    if not (tools := flow.tools.where(lambda tool: _danger(analysis, tool))):
        return
    tools -= calls.seen_into(analysis) - calls.leading_to(analysis, _dangerous, _left_to_own_agent)
    by_agent = defaultdict(list)
    for tool in tools - approved(analysis):
        by_agent[flow.host(tool.name)].append(tool)
    for agent, held in by_agent.items():
        grave = [each for each in held if each in harm.billing(analysis) or _takes_outsiders_commands(analysis, each)]
        steerable = [each for each in held if not _deletes_what_run_says(analysis, each)]
        direct = [each for each in steerable if not (calls.does_more(analysis, each) or _drops_task(analysis, each))]
        tool = (grave or direct or steerable or held)[0]
        who = f"Any agent that calls {quoted(agent)}" if analysis.workflow[agent].trigger else quoted(agent)
        text = f"{who} can use {quoted(tool.name)}, which {_danger(analysis, tool)}, with nobody's approval. "
        text += "A misread request or text planted in its input is enough."
        severity: Severity = "error" if grave else "warning" if direct else "note"
        unsure = severity == "note" and bool(steerable)
        variant = "query" if tool.sql and tool in analysis.having("unknown") else ""
        path, also = (agent, tool.name), [each.name for each in held]
        yield Hit(tool.name, severity, text, path, also=also, variant=variant, open_question=unsure)


@rule(
    "label-case-mismatch",
    needs=["branch", "filter"],
    repair="Use one spelling in the prompt and in {step}, or make the comparison ignore case.",
    done_when="Each label that the prompt offers takes its own route.",
)
def label_case(analysis: Analysis) -> Iterator[Hit]:
    """A branch spells a label differently from the prompt.

    The prompt offers a label, and the branch compares exactly with the same word in another case. A model that does as
    it is told misses that route, and the run still succeeds. It is an error when a write that matters depends on it.
    """
    flow = analysis.flow
    for step in (analysis.after_models & analysis.role("branch", "filter")).where(lambda step: _labels(step.routes)):
        sources = analysis.lineage.uses(step.name) & analysis.enabled
        model = sources.where(lambda source: source.model).last
        if not model or not model.model or model.model.validated or sources.where(_changes_case):
            continue
        prompt = model.model.prompt.replace("\\n", " ")
        labels = _labels(step.routes)
        offered = {label.casefold() for label in labels if label in prompt}  # in one of its spellings
        spelt_once = (label for label in labels if label in prompt or label.casefold() not in offered)
        if wrong := [label for label in spelt_once if _offered_otherwise(label, prompt)]:
            text = f"{quoted(step.name)} compares exactly with {names(wrong)}, which the prompt of "
            text += f"{quoted(model.name)} writes in another case. Those answers miss their route."
            missed = (output for output, route in enumerate(step.routes) if {*_labels([route])} & {*wrong})
            lost = flow.none.union(flow.route(step.name, output) for output in missed) & flow.controls[step.name]
            severity: Severity = "error" if lost & harm.weighty(analysis) else "warning"
            yield Hit(step.name, severity, text, flow.path(model.name, step.name), "medium")


def _may_change_case(value: Expr) -> bool:
    return any(node.op in ("lower", "opaque") for node in walk(value))


def _changes_case(step: Step) -> bool:
    if step.code:
        return suggests("changes_case", *step.code.program.names)
    return step.role == "transform" and any(map(_may_change_case, (step.items.fields or {}).values()))


def _labels(routes: Iterable[Route]) -> list[str]:
    """The words that a branch compares with, case and all."""
    tests = (n for route in routes if route.when for n in walk(route.when) if n.op in ("eq", "contains", "starts"))
    exact = (test for test in tests if not _may_change_case(test))
    words = (arg.value for test in exact for arg in test.args if arg.op == "lit" and isinstance(arg.value, str))
    return [word for word in dict.fromkeys(words) if 1 < len(word) < 40 and word.lower() not in ("true", "false")]


def _offered_otherwise(label: str, prompt: str) -> bool:
    """Whether the prompt has a label only in another case. Its spelling in quotes outweighs that in a sentence."""
    if prompt.lower().count(label.lower()) == prompt.count(label):
        return False
    if in_quotes := re.findall(rf"""(?:\\"|['`“])({re.escape(label)})(?:\\"(?!\s?:)|['`”])""", prompt, re.I):
        return label not in in_quotes
    return not _says(label, prompt) and _says(label, prompt, re.I)


def _says(label: str, prompt: str, flags: int = 0) -> bool:
    """The prompt may come as JSON, whose keys are no part of it."""
    return bool(re.search(rf'(?<!\w){re.escape(label)}(?!\w|":)', prompt, flags))
