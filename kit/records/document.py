"""The text of a new record, in the layout of MADR 4."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, get_args
from urllib.parse import quote

from kit.answers.schema import Belongs
from kit.base.words import STARTED_BY, count, duration, names, quoted, sentence, series
from kit.decisions.handoff import owner_of
from kit.decisions.selector import Deployment, Selection
from kit.errors import InputError
from kit.estate.placement import story
from kit.facts.calls import is_running
from kit.facts.design import FORMAT, design, fingerprint
from kit.records import migration
from kit.records.conditions import commitments
from kit.records.folder import REVIEW_AFTER, Commitment, Record, Stamp, comment
from kit.records.frontmatter import in_quotes, spelt
from kit.records.gate import answers_digest, finding_key, open_findings, supplied
from kit.records.lessons import lessons_for
from kit.records.markdown import Raw, escape, mermaid, one_line
from kit.review import Review
from kit.rules import Finding, rules

if TYPE_CHECKING:
    from jinja2 import Template

MOST_IN_FULL = 5  # conditions; the rest are listed by title
MOST_CHANGES = 20
MOST_LESSONS = 3


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined, Undefined

    environment = Environment(
        finalize=lambda value: "" if isinstance(value, Undefined) else escape(value),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    wording = {"raw": Raw, "count": count, "duration": duration, "names": names, "series": series}
    return environment.from_string(Path(__file__).with_name("record.md.j2").read_text("utf-8"), wording)


def link(text: str, file: Path, folder: Path) -> Raw:
    return Raw(f"[{text}]({quote(file.relative_to(folder).as_posix(), errors='surrogateescape')})")


def _clause(text: str) -> str:
    """A sentence of the kit's, made to follow "because" or "if"."""
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text


def _context(review: Review) -> str:
    analysis = review.analysis
    workflow = review.workflow
    starts = dict.fromkeys(STARTED_BY[step.trigger.kind] for step in analysis.flow.triggers if step.trigger)
    systems = series(dict.fromkeys(filter(None, (analysis.effects[step.name].system for step in analysis.writes))))
    unknown = len(analysis.having("unknown"))
    file = Path(workflow.file).name
    parts = [
        f"{quoted(workflow.title)} ({', '.join(filter(None, (analysis.engine.name, file)))})",
        f" is started by {series(starts, 'or')} and" if starts else " has no trigger and",
        f" makes {count(len(analysis.writes), 'write')}" if analysis.writes else " makes no known write",
        f", to {systems}" if systems else "",
        f". What {count(unknown, 'step')} of it may do is unknown" if unknown else "",
        f". Its owner is {analysis.answers.owner}." if owner_of(analysis.answers) else ". No owner is named.",
    ]
    return "".join(parts)


def _hosting(deployment: Deployment) -> str:
    parts = [deployment.reason]
    if deployment.choice == "self-host" and deployment.components:
        parts.append(f"The team patches, scales and backs up: {series(deployment.components, most=10)}.")
    if deployment.choice != "neither":
        parts.append(deployment.allowlist)
    return " ".join(parts)


def _consequences(review: Review, selection: Selection | None) -> list[str]:
    plan = review.compensation
    good = {
        "stay": "it can be built as designed" if review.workflow.declared else "its logic need not be rewritten",
        "audit idempotency first": "writes that are safe to repeat are needed on any platform, so no work is lost",
        "move to code": "each branch and failure can be tested and reviewed before it goes live",
        "back to manual": "a person sees each case before anything is changed",
        "retire": "there is one automation less to look after",
    }
    belongs = review.verdict.final_belongs
    said = [f"Good, because {good[belongs]}."]
    if belongs in ("back to manual", "retire"):
        return [*said, "Bad, because whatever it still does falls to people."]
    if belongs == "move to code":
        said.append("Bad, because it must be rebuilt, and every later change needs an engineer.")
    elif worst := plan.worst:
        done = names((worst.earlier & plan.business).names, most=3)
        said.append(f"Bad, because a failure at {quoted(worst.step.name)} can leave {done} done, and the rest not.")
    if plan.no_return:
        said.append(f"Bad, because there is no way back after {names(plan.no_return, 'or', 3)}.")
    if selection and selection.best and selection.drawbacks and not selection.manual:
        said.append(f"Bad, on {selection.best.platform.in_sentence}: {selection.drawbacks[0]}")
    return said


def _lesser(review: Review, conditions: Sequence[Finding]) -> list[tuple[str, str]]:
    """The conditions past the first few: each title once, with its steps and its "done when"."""
    steps = {finding.key: finding.step for finding in review.findings}
    groups = defaultdict(list)
    for condition in conditions:
        groups[condition.title].append(condition)
    lines = []
    for title, group in groups.items():
        places = names(filter(None, (steps.get(each.key) for each in group)), most=12)
        others = " Likewise for the others." if len({each.done_when for each in group}) > 1 else ""
        lines.append((f"{title}: {places}." if places else f"{title}.", group[0].done_when + others))
    return lines


def _exceptions(review: Review) -> list[str]:
    accepted = {finding.accepted: finding.title for finding in review.findings if finding.accepted}
    return [
        f"Accepted by {each.owner} until {each.expires}: {_clause(title)}"
        f"{f' at {quoted(each.step)}' if each.step else ''}. {sentence(each.reason)}"
        for each, title in accepted.items()
    ]


def _overrule(review: Review) -> str:
    verdict = review.verdict
    if not (rule := verdict.overrule):
        return ""
    return (
        f"The kit's own answer is “{verdict.may_run}; {verdict.belongs}”. "
        f"It is overruled by {rule.owner} until {rule.expires}."
    )


def _reopen(review: Review, selection: Selection | None, deployment: Deployment | None) -> list[str]:
    handoff = review.handoff
    reasons = ["a write, a branch, a prompt, a retry or the run order changes, or the review date passes"]
    ahead = handoff.rows[: handoff.rows.index(handoff.deciding)] if handoff.deciding else handoff.rows
    moves = [row for row in ahead if row.rule.then == "move to code"]
    if moves and review.analysis.engine.visual and handoff.belongs in ("stay", "audit idempotency first"):
        reasons.append(f"{'; or '.join(_clause(row.rule.signal) for row in moves)}: then move to code")
    if handoff.deciding and handoff.belongs == review.verdict.final_belongs:
        reasons.append(f"the deciding signal no longer holds ({_clause(handoff.deciding.rule.signal)})")
    if selection and selection.reversals:
        reasons.append(f"the ranking of platforms turns: {selection.reversal.rstrip('.')}")
    if deployment and deployment.choice == "cloud" and deployment.unasked:
        reasons.append(f"{series(deployment.unasked, 'or')} turns out to be required: then weigh self-hosting again")
    return reasons


def _first_changes(changes: Sequence[str]) -> Sequence[str]:
    unlisted = len(changes) - MOST_CHANGES
    return [*changes[:MOST_CHANGES], f"and {count(unlisted, 'more change')}"] if unlisted > 0 else changes


def _platforms(selection: Selection) -> str:
    considered = ", ".join(option.name for option in selection.ranking[:4])
    ruled_out = series((option.name for option in selection.excluded), most=3)
    return f"{considered}; ruled out: {ruled_out}" if considered and ruled_out else considered


def _because(review: Review) -> str:
    if (rule := review.verdict.overrule) and rule.belongs:
        return f"the people deciding say: {sentence(rule.reason)}"
    return _clause(review.handoff.reason)


def _front_matter(review: Review, stamp: Stamp, promised: Mapping[str, Commitment]) -> str:
    as_of = review.analysis.as_of
    lines = ["status: proposed", f"date: {as_of}", "decision-makers:", f"review-by: {as_of + REVIEW_AFTER}"]
    if promised:
        lines.append("conditions:")
    for rule, each in promised.items():
        owner = f" {spelt(each.owner)}" if each.owner else ""
        lines += [f"  {rule}:  # {rules()[rule].title}", f"    owner:{owner}", f"    due: {each.due}"]
    lines += [f"workflow: {in_quotes(stamp.workflow)}", f'fingerprint: "{stamp.fingerprint}"', f"format: {FORMAT}"]
    return "\n".join(["---", *lines, "---"])


def _stamp(review: Review, number: int, earlier: Sequence[Record], promised: Mapping[str, Commitment]) -> Stamp:
    workflow = review.workflow
    return Stamp(
        number=number,
        workflow=workflow.key,
        fingerprint=fingerprint(workflow, FORMAT),
        title=one_line(workflow.title),
        may_run=review.verdict.final_may_run,
        belongs=review.verdict.final_belongs,
        supersedes=tuple(record.number for record in earlier),
        findings={finding_key(finding): finding.severity for finding in open_findings(review)},
        formerly=next((record.workflow for record in earlier[-1:] if record.workflow != workflow.key), ""),
        running=is_running(review.analysis),
        answers=answers_digest(review.analysis),
        supplied=supplied(review.analysis),
        due={rule: each.due for rule, each in promised.items() if each.due},
    )


def document(review: Review, number: int, folder: Path, earlier: Sequence[Record], changes: Sequence[str]) -> str:
    """A proposed record. `earlier` are those that it supersedes, and `changes` how its design differs from theirs."""
    analysis = review.analysis
    verdict = review.verdict
    if review.unplaceable:
        raise InputError(review.unplaceable)
    promised = commitments(review, earlier)
    stamp = _stamp(review, number, earlier, promised)
    rule = verdict.overrule
    diagram, left_out = mermaid(analysis, {each.step or "" for each in verdict.conditions})
    in_estate, settled = story.line(analysis), story.is_settled(analysis)
    selection = None if settled else review.selection  # the estate's decision leaves it nothing to choose
    deployment = selection.deployment if selection and stamp.belongs not in ("back to manual", "retire") else None
    lessons = lessons_for(analysis, folder)
    body = _template().render(
        title=stamp.title,
        may_run=stamp.may_run,
        belongs=stamp.belongs,
        context=_context(review),
        earlier=Raw(series(link(record.label, record.path, folder) for record in earlier)),
        changes=_first_changes(changes),
        closed=series((rule for record in earlier[-1:] for rule in record.conditions if rule not in promised), most=20),
        diagram=diagram,
        left_out=left_out,
        handoff=review.handoff,
        cost="" if in_estate else review.cost.headline,
        in_estate=in_estate,
        settled=settled,
        lessons=lessons[:MOST_LESSONS],
        more_lessons=max(len(lessons) - MOST_LESSONS, 0),
        places=series((place for place in get_args(Belongs) if place != "retire" or place == stamp.belongs), "or"),
        platforms=_platforms(selection) if selection else "",
        because=_because(review),
        why=sentence(rule.reason) if rule and rule.may_run else verdict.why,
        overrule=_overrule(review),
        selection=selection,
        deployment=deployment,
        hosting=deployment and _hosting(deployment),
        consequences=_consequences(review, selection),
        conditions=verdict.conditions[:MOST_IN_FULL],
        lesser=_lesser(review, verdict.conditions[MOST_IN_FULL:]),
        exceptions=_exceptions(review),
        plan=migration.plan(review) if stamp.belongs == "move to code" else None,
        reopen=_reopen(review, selection, deployment),
    )
    kept = comment("design", design(review.workflow, analysis.effects))
    return f"{_front_matter(review, stamp, promised)}\n\n{comment('record', stamp)}\n\n{body}\n{kept}\n"
