"""What the export holds or lacks, apart from its wiring."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from kit.base.words import count, names, quoted
from kit.facts.agents import idle_memories, idle_tools
from kit.facts.analysis import Analysis
from kit.facts.calls import reviewed_apart, unattended, unknown_here
from kit.facts.idle import deaf_webhooks, fruitless, idle_triggers, idle_writes, stores_nothing, stray_tools
from kit.model import Severity
from kit.rules.base import NOT_REVIEWED, Hit, rule

MOST_LISTED = 8


@rule(
    "no-steps-found",
    repair="Export the workflow again, or take it out of the batch.",
    done_when="Every workflow in the batch has steps.",
)
def no_steps(analysis: Analysis) -> Iterator[Hit]:
    """A workflow in a batch has no steps.

    Nothing in it could be checked. If no workflow in the input has any, that is bad input and the exit code is 2.
    """
    if not analysis.workflow.steps:
        yield Hit(None, "warning", f"{quoted(analysis.workflow.title)} has no steps, so nothing in it was checked.")


def _working(analysis: Analysis) -> int:
    """How many steps can run, other than triggers."""
    return len(analysis.enabled) - len(analysis.flow.triggers)


def _is_only_triggers(analysis: Analysis) -> bool:
    """Whether a whole export was read and holds nothing else, as a stub that catches a sample request does."""
    workflow = analysis.workflow
    is_whole = analysis.engine.visual and workflow.updated is not None and not any(n.gap for n in workflow.notes)
    return is_whole and bool(workflow.steps) and all(step.trigger for step in workflow.steps)


@rule(
    NOT_REVIEWED,
    repair="Export the workflow again, whole and with its settings.",
    answers="Correct its entry in review.yaml.",
    idle="Connect its steps to a trigger that is switched on, or archive the workflow.",
    unknown="Give the kit any sub-workflows too, and say what each remaining step does under “steps” in review.yaml.",
    done_when="It has steps that can run, and what at least half of them do is known.",
)
def not_reviewed(analysis: Analysis) -> Iterator[Hit]:
    """Too little of the workflow is known to judge it.

    Its settings were removed, its answers are faulty, no step of it can run, or more than half of its live steps are
    unknown. Having found no fault in it then says nothing, so the verdict is *not reviewed*. The first two are errors.
    The others show no fault in the workflow, and are warnings. A server's export that holds only triggers is known in
    full, and is left to `idle-trigger`. What is unknown in a sub-workflow that was given counts there.
    """
    working = _working(analysis)
    unknown = len(analysis.having("unknown") - reviewed_apart(analysis))
    if analysis.bad_answers:
        text = f"Its answers in review.yaml cannot all be used: {analysis.bad_answers[0].in_brief}"
        yield Hit(None, "error", text, variant="answers")
    elif analysis.workflow.stripped:
        yield Hit(None, "error", "The steps' settings were removed from this export.")
    elif not working and not _is_only_triggers(analysis):
        text = "No step of it can run."
        if analysis.workflow.active and analysis.reached_by("webhook", "event", "form"):
            text += " It is switched on, so whatever is sent to it is dropped."
        yield Hit(None, "warning", text, variant="idle" if analysis.workflow.steps else "")
    elif 2 * unknown > working:
        text = f"Most of what it does is unknown ({unknown} of {count(working, 'step')})."
        yield Hit(None, "warning", text, variant="unknown")


@rule(
    "unreachable-step",
    repair="Connect {step} where it belongs. If it is left over, delete it or switch it off.",
    tool="Connect {step} to the agent's input for tools, and leave it switched on.",
    memory="Connect {step} to the agent's input for memory. If it is left over, delete it.",
    off="Switch {step} on again. If its route is no longer needed, switch that off at its start.",
    done_when="Every write that is switched on can be reached from a trigger.",
)
def unreachable(analysis: Analysis) -> Iterator[Hit]:
    """A write can never run.

    No working trigger leads to it, so it does not happen, and nothing about it was checked. It is a warning where it
    looks meant to run: the workflow makes no other write (and is neither a chat nor only run by hand), its only trigger
    leads nowhere, or the write moves money. One that leads on to steps that do run, or reads from them, is a note that
    rules out a plain go. So is any in a damaged file, or in a workflow of which no step can run: each has its own
    warning. Otherwise it is taken for a leftover, and is a plain note. So is one whose place a write of the same kind
    has taken, one whose trigger is switched off beside one that works, a chat's memory, and a statement that sets a
    table up. In a workflow that is on, a route whose only store is off is a warning. So is a tool that is wired into
    its agent as an ordinary step, an agent's only tool if that is unwired or off, and an unwired one that its prompt
    names. Its only memory, if unwired, is a note that rules out a plain go.
    """
    for step in analysis.flow.every - analysis.enabled if analysis.workflow.active else ():
        if stores_nothing(analysis, step) and step in unattended(analysis):
            text = f"{quoted(step.name)} is switched off, and nothing else on its route keeps the result."
            yield Hit(step.name, "warning", text, confidence="medium", variant="off", anywhere=True)
    for tool, agent in stray_tools(analysis):
        text = f"{quoted(tool.name)} is wired into {quoted(agent.name)} as a step before it, and not as its tool. "
        yield Hit(tool.name, "warning", f"{text}The agent can never use it.", variant="tool", anywhere=True)
    for tool, agent in idle_tools(analysis) if analysis.workflow.active else ():
        text = f"{quoted(tool.name)} is {'switched off' if tool.disabled else 'wired to nothing'}, and "
        why = "is told to use it" if analysis.flow.tools & analysis.enabled else "has no other tool"
        text += f"{quoted(agent.name)} {why}. It answers without what that would find or do."
        yield Hit(tool.name, "warning", text, confidence="medium", variant="tool", anywhere=True)
    for memory, agent in idle_memories(analysis) if analysis.workflow.active else ():
        text = f"{quoted(memory.name)} is not wired into {quoted(agent.name)}, "
        text += "which forgets each turn of a conversation."
        yield Hit(memory.name, "note", text, confidence="medium", variant="memory", open_question=True)
    idle = idle_writes(analysis)
    if steps := [*idle.meant, *idle.tied_in, *idle.left_over]:
        text = f"No working trigger leads to {names(steps)}, so {'they never run' if steps[1:] else 'it never runs'}."
        damaged = analysis.workflow.damaged
        is_said = _working(analysis) == 0  # it is not reviewed, which says it all
        severity: Severity = "warning" if idle.meant and not (damaged or is_said) else "note"
        unsure = severity == "note" and bool(idle.meant or idle.tied_in)
        yield Hit(steps[0], severity, text, also=steps, anywhere=True, open_question=unsure)


def _is_run_by_hand(analysis: Analysis) -> bool:
    return analysis.workflow.active is False and bool(analysis.reached_by("manual") - analysis.role("trigger"))


@rule(
    "idle-trigger",
    repair="Switch {step} on and connect it. If it is left over, delete it.",
    fruitless="Connect {last} to the steps that use its result. If the route is left over, switch {step} off.",
    unheard="Have {step} answer when its last step is done, or connect {last} to the steps that use its result.",
    empty="Build the steps that {step} is to start, or delete the workflow.",
    manual="Give the workflow a trigger that starts it by itself, or switch it off.",
    done_when="Each trigger is switched on and leads to a step, or is gone.",
)
def idle_trigger(analysis: Analysis) -> Iterator[Hit]:
    """A trigger is switched off, or leads nowhere.

    Where the workflow is then left with no way to start but by hand, it was judged as one that somebody watches. That
    is a note that rules out a plain go, as is a workflow that holds only triggers, or that is on and has only a manual
    start for its writes. Beside a trigger that works, one that is switched off is fine, and an unwired one is a plain
    note. So is either in a draft that is switched off and has a working manual start. An entry for callers is no way to
    start if a whole backup has no caller. In a workflow that is on, it is a warning if a trigger's runs write nothing
    and end at a look-up or a model whose result nobody gets, or if a webhook whose path someone chose is unwired,
    beside steps that nothing leads to.
    """
    idle, others_work = idle_triggers(analysis)
    by_hand = analysis.triggers("manual")
    only_by_hand = analysis.workflow.active and by_hand == analysis.role("trigger") and not idle
    if only_by_hand and analysis.engine.manual_while_off and by_hand.first and not analysis.callers:
        text = f"The workflow is switched on, but only a person can start it, at {quoted(by_hand.first.name)}."
        writes = bool(analysis.having("write", "unknown"))
        yield Hit(by_hand.first.name, "note", text, confidence="medium", variant="manual", open_question=writes)
    for trigger, last in fruitless(analysis) if analysis.workflow.active else ():
        text = f"A run that {quoted(trigger.name)} starts ends at {quoted(last.name)}, whose result goes nowhere. "
        text += "It writes nothing, answers nobody and ends as a success."
        path, words = analysis.flow.path(trigger.name, last.name), {"last": quoted(last.name)}
        variant = "unheard" if trigger in analysis.triggers("webhook") else "fruitless"
        yield Hit(trigger.name, "warning", text, path, "medium", variant=variant, words=words)
    if others_work and (webhook := deaf_webhooks(analysis).first):
        text = f"{quoted(webhook.name)} has a path of its own and leads to no step, so whatever is sent to it is lost."
        yield Hit(webhook.name, "warning", text, confidence="medium")
    steps = [step for step in idle if not (others_work and step.disabled)]
    if _is_only_triggers(analysis):
        name = analysis.workflow.steps[0].name
        yield Hit(
            name,
            "note",
            f"{quoted(name)} leads to no step, and the workflow holds none.",
            variant="empty",
            open_question=True,
        )
    elif steps and _working(analysis) > 0:  # else it is not reviewed, which says it all
        state = "is switched off" if steps[0].disabled else "leads to no step"
        rest = "." if others_work else ", and nothing else starts the workflow by itself."
        text = f"{quoted(steps[0].name)} {state}{rest}"
        matters = not (others_work or _is_run_by_hand(analysis))
        yield Hit(steps[0].name, "note", text, also=[step.name for step in steps], open_question=matters)


@rule(
    "unread-content",
    repair="Export the workflow again, whole and with its settings.",
    wiring="Open the workflow in its editor, draw the connections that are missing there, and export it again.",
    draft="Export the published version, or publish the draft and export it again.",
    steps="Give the kit any sub-workflows too, and say what each remaining step does under “steps” in review.yaml.",
    done_when="The whole file is read, and no live step is unknown.",
)
def unread(analysis: Analysis) -> Iterator[Hit]:
    """Part of the workflow could not be read.

    What is unread is not known to be safe. A damaged or stripped file is a warning, and one whose edges all go by ids
    is an error. Steps whose effect is unknown, such as code that calls out or a sub-workflow that was not given, are a
    note that rules out a plain go, said once. So is a draft whose published version the export lacks.
    """
    if gaps := [note for note in analysis.workflow.notes if note.gap]:
        unseen = analysis.workflow.draft and not analysis.workflow.draft.workflow
        only_draft = bool(unseen) and len(gaps) == 1
        severity: Severity = "note" if only_draft else "error" if any(note.stops_all for note in gaps) else "warning"
        variant = "draft" if unseen else "wiring" if all(note.of_wiring for note in gaps) else ""
        yield Hit(None, severity, " ".join(note.text for note in gaps), variant=variant, open_question=only_draft)
    if not analysis.workflow.stripped and (steps := unknown_here(analysis).names):
        text = f"What {names(steps)} {'does' if len(steps) == 1 else 'do'} is unknown, so it was not checked."
        yield Hit(steps[0], "note", text, also=steps, variant="steps", open_question=True)


@rule(
    "placeholder-left-in",
    needs=["flaw"],
    repair="Fill in the real value. If it is a secret, keep it in the platform's credential store.",
    done_when="No live step holds a stand-in value.",
)
def placeholder(analysis: Analysis) -> Iterator[Hit]:
    """A live step still holds a placeholder.

    A setting holds a stand-in such as `YOUR_CAMPAIGN_ID`, so the step fails or acts on the wrong thing. A stand-in
    for a host counts too, but for example.com. Prompts are left alone, in a message only a link counts, and in code
    only a constant or an address counts. It is an error in the address or id of a write that every run makes.
    """
    flow = analysis.flow
    found = {step.name: flaw for step, flaw in analysis.flaws("placeholder-left-in")}
    steps = analysis.enabled.having(found)
    grave = (steps & analysis.writes).where(lambda step: found[step.name].grave)
    fatal = grave and grave & flow.none.union(flow.certain[start] for start in flow.starts)
    if step := fatal.first or steps.first:
        text = f"{quoted(step.name)} still has a stand-in value in {found[step.name].wording}, "
        yield Hit(step.name, "error" if fatal else "warning", f"{text}so it cannot work as meant.", also=steps.names)


@rule(
    "outdated-step",
    needs=["flaw"],
    repair="Replace {step} with its current version when you next edit the workflow, and test it again.",
    done_when="Every live step is of a version that the platform still offers.",
)
def outdated(analysis: Analysis) -> Iterator[Hit]:
    """A step is of an old or withdrawn version.

    It gets no fixes, and an upgrade of the platform may drop it. So too Python code in the style that n8n 2 no longer
    runs. This is a note, said once.
    """
    flawed = analysis.flaws("outdated-step")
    if found := [(step, flaw) for step, flaw in flawed if step in analysis.enabled and step.version is not None]:
        told = [f"{quoted(step.name)} {flaw.wording}." for step, flaw in found[:MOST_LISTED]]
        if rest := found[MOST_LISTED:]:
            told.append(f"{count(len(rest), 'more step is', 'more steps are')} out of date.")
        yield Hit(found[0][0].name, "note", " ".join(told), also=[step.name for step, _ in found])


@rule(
    "failing-step",
    needs=["history"],
    repair="Read the latest error at {step}, and compare the step with its service's current API and credentials.",
    done_when="A new run history shows no failure at {step}, or only ones that are expected and handled.",
)
def failing(analysis: Analysis) -> Iterator[Hit]:
    """A step has failed in past runs.

    This needs a run history beside the export. Failures that the run went on from count too. Test runs, and retries of
    a failed run, are left out.
    """
    runs = [run for run in analysis.runs if run.steps and not run.test and not run.retry_of]
    reached, failed = Counter[str](), defaultdict(list)
    for run in runs:
        reached.update({each.step for each in run.steps or ()})
        for name in {each.step for each in run.steps or () if each.failed or each.errors}:
            failed[name].append(run.started)
    for name in sorted(analysis.flow.set_of(failed).names):
        latest = max(filter(None, failed[name]), default=None)
        text = f"{quoted(name)} failed in {len(failed[name]):,} of the {count(reached[name], 'run')} that reached it"
        yield Hit(name, "note", text + (f", last on {latest:%Y-%m-%d}." if latest else "."))
