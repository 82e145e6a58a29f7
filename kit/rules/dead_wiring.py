"""Wiring by which a part of the workflow never runs."""

from collections.abc import Iterator

from msgspec.structs import replace

from kit.base.words import names, quoted
from kit.facts import idle, kinds, loops, misses, routes
from kit.facts.analysis import Analysis
from kit.facts.calls import unattended
from kit.facts.counts import Starved, inputs_of, needs_every_input, wired_past_inputs
from kit.knowledge.vocabulary import suggests
from kit.model import BODY, Route, Severity, Step
from kit.model.expr import UNKNOWN, Ref
from kit.rules.base import Hit, rule

MISWIRINGS = {
    "swapped": "{other} hangs on the output that {loop} uses when it is done, and nothing leads back from a round. "
    "So {other} never runs, and the run ends as a success.",
    "endless": "When {loop} is done, {other} runs and leads back to it, and it is done again. The run never ends.",
    "into body": "Both outputs of {loop} lead to {other}. After the last round, the results of all the rounds go "
    "through the body again as if they were new items.",
    "stranded": "When {loop} is done, nothing leads back to {other} around it. The rest of that one's items are never "
    "handled, and the run ends as a success.",
    "not reset": "{other} sends items to {loop} more than once in a run, and it is never reset. Only the first group "
    "goes through its body, and the run ends as a success.",
}
JOINED = {
    "and": "joins tests by “and” that cannot all hold",
    "or": "joins tests by “or” of which one always holds",
}


def _starved_hit(analysis: Analysis, join: Step, starved: Starved) -> Hit:
    flow = analysis.flow
    causes = {"unfed": "nothing that runs feeds one of them", "triggers": "they come from different triggers"}
    cause = f"{quoted(starved.test.name)} sends the only item to just one" if starved.test else causes[starved.why]
    lost = flow.later(join.name).where(lambda step: analysis.items.counts.given(step.name).size == "none")
    work = (lost & analysis.writes or lost & analysis.role("respond") or lost & analysis.acting).first
    inputs = "all its" if join.join and join.join.inputs > 2 else "both"
    text = f"{quoted(join.name)} needs items on {inputs} inputs, but {cause}. It hands on nothing"
    text += f", so {quoted(work.name)} never runs, and the run ends as a success." if work else "."
    severity: Severity = "error" if lost & analysis.writes else "warning" if work else "note"
    path = flow.path(starved.test.name, join.name) if starved.test else ()
    feeders = idle.feeding(analysis, join.name)
    return Hit(join.name, severity, text, path, also=feeders, variant="unfed" if starved.why == "unfed" else "")


def _one_sided_hit(analysis: Analysis, step: Step) -> Hit | None:
    """A comparison of two lists, one of which comes only from steps that never run."""
    one_sided = step.routes and analysis.engine.order == "depth" and len(inputs_of(analysis.flow, step.name)) < 2
    if not one_sided or not (feeders := idle.feeding(analysis, step.name)):
        return None
    text = f"{quoted(step.name)} compares two lists, but no trigger leads to {quoted(feeders[0])}."
    return Hit(
        step.name,
        "warning",
        f"{text} Every item counts as new.",
        variant="unfed",
        anywhere=bool(analysis.workflow.active),
    )


def _unread_input_hit(analysis: Analysis, step: Step) -> Hit | None:
    if step.join is None or not (unread := wired_past_inputs(analysis.flow, step)):
        return None
    text = f"{quoted(step.name)} has {step.join.most} inputs. "
    text += f"What is wired past them, from {names(unread, most=3)}, is lost."
    return Hit(step.name, "warning", text, (unread[0], step.name), variant="unread")


def _is_meant_for_work(route: Route) -> bool:
    """A route with only a number goes by the values that it asks for, unless that is just its number."""
    if routes.settled(route.when) is False:
        return False
    if route.when is None or not route.label.isdecimal():
        return route.when is not None and not suggests("idle_route", route.label)
    tests = route.when.args if route.when.op in ("and", "or") else [route.when]
    values = [test.args[1].value for test in tests if test.op == "eq" and test.args[1].op == "lit"]
    named = [str(value) for value in values if value and not isinstance(value, bool) and str(value) != route.label]
    return bool(named) and not suggests("idle_route", *named)


def _open_route_hit(analysis: Analysis, step: Step) -> Hit | None:
    """Inside a loop, such a route has its own rule."""
    flow = analysis.flow
    if not (flow.out[step.name] or flow.alongside[step.name] & analysis.having("write", "unknown")):
        text = f"Nothing is wired to any route of {quoted(step.name)}, so a run that gets there ends with nothing done."
        return Hit(step.name, "note", text, variant="route", open_question=step in unattended(analysis))
    unwired = (route for output, route in enumerate(step.routes) if not flow.outputs(step.name, output))
    labels = [route.label for route in unwired if _is_meant_for_work(route)]
    if not labels or step in analysis.items.in_loop or not (others := flow.later(step.name) & analysis.acting):
        return None
    text = f"Nothing is wired to {names(labels, most=3)} of {quoted(step.name)}. An item that goes there is dropped, "
    text += "and the run ends as a success."
    wired = len({edge.output for edge in flow.outputs(step.name)})
    outnumbered = wired >= len(labels)
    stands_out = outnumbered and others & analysis.writes and not (step.model or routes.sorts_events(step))
    is_slip = len(labels) == 1 and not labels[0].isdecimal() and not suggests("media_kind", labels[0])
    severity: Severity = "warning" if stands_out and is_slip else "note"
    unsure = bool(stands_out) and not is_slip
    return Hit(step.name, severity, text, confidence="medium", variant="route", open_question=unsure)


def _decided_hit(analysis: Analysis, found: routes.Decided) -> Hit:
    step, earlier = quoted(found.step.name), quoted(found.earlier.name)
    route = f"No item takes the {quoted(found.step.routes[found.output].label)} route of {step}"
    if found.how == "dropped":
        text = f"{earlier} sends a value to {step} by name, and no route there matches it. Such an item is dropped"
    elif found.earlier is found.step:
        text = f"{route}, since an earlier route takes all that meet its condition. Its work is never done"
    else:
        text = f"{route}, since {earlier} has already ruled that out. Its work is never done"
    path = analysis.flow.path(found.earlier.name, found.step.name)
    return Hit(found.step.name, "warning", f"{text}, and the run ends as a success.", path, variant="decided")


@rule(
    "dead-branch",
    needs=["merge", "branch", "filter"],
    repair="Have {step} hand on whichever input arrives, or wire both branches straight into the next step.",
    unfed="Connect the branch that should feed {step}, or take {step} out.",
    unread="Raise the number of inputs of {step}.",
    route="Lead each route of {step} to its work. If one is meant to do nothing, end it in a step that says so.",
    ruleless="Give each rule of {step} the number of the output that it should take.",
    unoffered="Compare the values in the conditions of {step} with the choices of the form, letter by letter.",
    decided="Compare the values in the conditions of {step} with those tested before, letter by letter.",
    unused="Connect {step} to the steps that should use its answer. If the route is left over, take it out.",
    done_when="A test run for each case gets through {step} to its work.",
)
def dead_branch(analysis: Analysis) -> Iterator[Hit]:
    """A part of the workflow can never run.

    A join that needs both inputs gets only one, since they are the two sides of a test on a single item, come from two
    triggers, or one is not fed. Or a join has fewer inputs than are wired to it. Or a route for a named case is
    unwired; one with only a number or for a kind of media is a note, and so are several, which are mostly still to be
    built. Or an earlier test of the same field has ruled a route out, or lets a named value through that no route
    matches. Or a route asks for a choice that the form does not offer, or no rule leads to it. Or it ends at a model,
    whose answer is lost. A run that writes nothing and ends at a test is a note that rules out a plain go.
    """
    if analysis.workflow.observed:
        return
    waiting = any(step.join and needs_every_input(step.join) for step in analysis.role("merge"))
    for name, starved in analysis.items.counts.starved.items() if waiting else ():
        yield _starved_hit(analysis, analysis.workflow[name], starved)
    yield from filter(None, (_one_sided_hit(analysis, step) for step in analysis.role("merge")))
    yield from filter(None, (_unread_input_hit(analysis, step) for step in analysis.role("merge")))
    yield from (_decided_hit(analysis, found) for found in routes.decided(analysis))
    for step, output in routes.ruleless(analysis):
        text = f"No rule of {quoted(step.name)} leads to its output {output}, so the steps there never run."
        yield Hit(step.name, "warning", text, variant="ruleless")
    for step, output in kinds.unoffered_choices(analysis):
        text = f"The {quoted(step.routes[output].label)} route of {quoted(step.name)} asks for a value that its form "
        text += "does not offer. No item takes it, and the run ends as a success."
        yield Hit(step.name, "warning", text, variant="unoffered")
    if model := (unused := idle.unused_answers(analysis)).first:
        text = f"Nothing is wired after {quoted(model.name)}. Its answer is lost, and the run ends as a success."
        yield Hit(model.name, "warning", text, confidence="medium", also=unused.names, variant="unused")
    yield from filter(None, (_open_route_hit(analysis, step) for step in analysis.role("branch")))


@rule(
    "miswired-loop",
    needs=["loop"],
    repair="Swap the two outputs of {step}: the work goes on the one for each round, and leads back to it.",
    endless="Take away the connection that leads back to {step} after its last round.",
    stranded="Lead the last output of {step} back to {outer}, and make {step} start afresh for each of its items.",
    reset="Make {step} start afresh whenever new items enter it, or move it into a sub-workflow.",
    done_when="With two groups of three items, the body of {step} runs for all six, and the run ends.",
)
def miswired_loop(analysis: Analysis) -> Iterator[Hit]:
    """A loop over items cannot work as it is wired.

    Its outputs are swapped, so the body never runs. Or its last output leads back into it or its body. Or it is
    entered more than once in a run, as inside another loop, and is not reset: it is then done after the first group,
    and passes later groups on untouched. Or it is inside another, and never leads back to that.
    """
    for name, found in loops.miswired(analysis).items():
        text = MISWIRINGS[found.how].format(loop=quoted(name), other=quoted(found.step.name))
        if found.how == "not reset":
            severity: Severity = "warning" if analysis.flow.route(name, BODY) & analysis.acting else "note"
            yield Hit(name, severity, text, analysis.flow.path(found.step.name, name), variant="reset")
        elif found.how == "stranded":
            path, words = analysis.flow.path(found.step.name, name), {"outer": quoted(found.step.name)}
            yield Hit(name, "warning", text, path, variant="stranded", words=words)
        else:
            yield Hit(name, "error", text, [name, found.step.name], variant="" if found.how == "swapped" else "endless")


def _dead_end(analysis: Analysis, step: Step) -> Hit | None:
    wired = {edge.output for edge in analysis.flow.out[step.name] if edge.kind == "main"}
    for output, route in enumerate(step.routes if wired else ()):
        if route.ignored == UNKNOWN:
            only_joins = len(wired) == 1 and len(analysis.flow.into[step.name]) > 1
            text = f"{quoted(step.name)} has no condition, so every item passes."
            return Hit(step.name, "note" if only_joins else "warning", text)
        if route.ignored:
            text = f"{quoted(step.name)} has conditions in another version's format, so every item passes."
            return Hit(step.name, "warning", text, variant="other_version")
        holds = routes.settled(route.when)
        is_fallback = holds and 0 < output == len(step.routes) - 1
        if holds is not None and not is_fallback and (output in wired or step.routes[-1].when is None):
            why = "is blank or constant"
            if route.when and route.when.op in JOINED and routes.contradicts(route.when):
                why = JOINED[route.when.op]
            text = f"The condition for {quoted(route.label)} in {quoted(step.name)} {why}, so "
            of_one_item = [read for read in step.items.reads if read.scope != "all"]
            only_gates = wired == {output} and all(read == Ref() for read in of_one_item)
            is_idle = holds and step.items.reads and (only_gates or not of_one_item)
            unsure = not is_idle and routes.is_set_by_hand(route.when)
            severity: Severity = "note" if is_idle or unsure else "warning"  # with no item it does not run at all
            text += f"{'every' if holds else 'no'} item meets it."
            return Hit(step.name, severity, text, open_question=unsure and step in unattended(analysis))
    return None


@rule(
    "constant-condition",
    needs=["branch", "filter"],
    repair="Make the condition in {step} test a field of the item, or remove the step.",
    other_version="Replace {step} with a new step of the same kind, and enter its conditions again.",
    counted="Have {step} test for a field that every real row has, such as its id.",
    done_when="Test items leave {step} by each of its routes.",
)
def constant(analysis: Analysis) -> Iterator[Hit]:
    """A condition gives the same answer for every item.

    It is blank, compares fixed values, joins a test with its opposite, or is in a format that this version of the step
    does not read. One route is then dead, and whatever the test should have held back goes on. A bare `true` or
    `false`, or “exists or does not exist”, is a way to open or close a route by hand: that is a note that rules out a
    plain go. A count of a look-up's items is never 0 if that hands on an empty item.
    """
    for lookup, test in misses.counted_blanks(analysis):
        text = f"{quoted(test.name)} counts the items of {quoted(lookup.name)}, which hands on an empty one when it "
        text += "finds nothing. The count is never 0, so no match is taken for a match."
        yield Hit(test.name, "warning", text, (lookup.name, test.name), variant="counted")
    explained = {step.name for step, flaw in analysis.flaws("garbled-value") if flaw.variant == "unevaluated"}
    steps = analysis.role("branch", "filter").where(lambda step: step.name not in explained)
    hits = [hit for step in steps if (hit := _dead_end(analysis, step))]
    for variant in ("", "other_version"):
        if alike := [hit for hit in hits if hit.variant == variant]:
            first = min(alike, key=lambda hit: (hit.severity == "note", hit.step not in unattended(analysis).names))
            yield replace(first, also=[str(hit.step) for hit in alike])
