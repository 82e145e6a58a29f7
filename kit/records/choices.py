"""Records of a choice of platform that has no export of its own: an idea's, or the whole estate's.

They are numbered, listed and signed like a workflow's, but the gate asks for none and fails on none.
"""

from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path

from msgspec import Struct

from kit.base.files import write_atomically
from kit.base.words import names, quoted, sentence, series
from kit.decisions.handoff import owner_of
from kit.errors import InputError
from kit.estate.placement import Outlook, Placement, story
from kit.estate.placement.ledger import PlatformBill
from kit.estate.placement.split import GroupMove
from kit.facts.design import FORMAT, digest
from kit.knowledge.platforms import platform
from kit.records import index
from kit.records.document import link
from kit.records.folder import CHOICE, REVIEW_AFTER, RecordFolder, Stamp, comment, default_folder, locked, read
from kit.records.frontmatter import in_quotes
from kit.records.markdown import escape, one_line
from kit.records.standing import in_force
from kit.records.writing import file_name
from kit.review import Review

ESTATE = f"{CHOICE}estate"
MOST_SAVINGS = 10


class Choice(Struct, frozen=True, kw_only=True):
    key: str
    title: str
    chosen: str  # in a few words
    substance: object  # as plain data. A record holds while this is the same, whatever the figures do
    as_of: date
    context: str
    sections: dict[str, Sequence[str]]  # the lines under each further heading

    @property
    def fingerprint(self) -> str:
        return digest(self.substance, 16)


def of_idea(review: Review) -> Choice:
    """Raises InputError for answers that cannot be used."""
    analysis, selection = review.analysis, review.selection
    answers = analysis.answers
    if analysis.bad_answers:
        raise InputError(analysis.bad_answers[0].text)
    purpose = sentence(answers.idea) if isinstance(answers.idea, str) else ""
    owner = f"Its owner is {answers.owner}." if owner_of(answers) else "No owner is named."
    hosting = [] if selection.deployment is None else [f"Cloud or self-host? {selection.deployment.reason}"]
    checks = [test.text for test in selection.best.checks] if selection.best else []
    return Choice(
        key=f"{CHOICE}idea:{review.workflow.key}",
        title=f"{review.workflow.title} (an idea)",
        chosen=platform(selection.winner).name if selection.winner else "no platform fits",
        substance=selection.winner,
        as_of=analysis.as_of,
        context=f"{purpose} It is not built yet. {owner} Should it be automated, and on which platform?",
        sections={
            "Considered Options": [
                *(f"{option.name}: {selection.standing(option)}." for option in selection.ranking[:4]),
                *(f"{option.name}: ruled out. {option.failures[0].text}" for option in selection.excluded),
            ],
            "Decision Outcome": [selection.headline, review.cost.headline, *hosting],
            "Consequences": selection.drawbacks,
            "Confirmation": [*checks, "Review its export before it goes live. This record does not say that it may."],
            "More Information": [selection.reversal],
        },
    )


def _about_plan(placement: Placement, plan: PlatformBill) -> str:
    name = ", ".join(filter(None, (plan.quote.name, plan.quote.plan)))
    return f"{name}: {story.figure(placement, plan.quote.own)} a month. {story.about_plan(placement, plan)}"


def _about_savings(placement: Placement) -> Iterator[str]:
    for saving in placement.savings[:MOST_SAVINGS]:
        where = names(each.workflow.title for each in saving.workflows)
        yield f"In {where}: {saving.advice} Up to {story.saved(placement, saving)} a month."


def of_estate(placement: Placement) -> Choice:
    """It holds until a workflow has to move that did not, or the estate's platforms or their editions change."""
    if not placement.billed:
        raise InputError("nothing that runs can be priced, so there is no decision to record.")
    outlooks = placement.outlooks
    moves = [
        (outlook, move) for outlook in outlooks[: 2 if placement.hosting_matters else 1] for move in outlook.split.moves
    ]

    def about(outlook: Outlook, move: GroupMove) -> str:
        supposing = f" (on {story.supposed(outlook)})" if outlook.supposing else ""
        titles = names((each.workflow.title for each in move.workflows), most=len(move.workflows))
        return f"{story.action(move)}: {titles}. {move.why} That {story.gain(placement, move)}{supposing}."

    return Choice(
        key=ESTATE,
        title="Platform and plan for the estate",
        chosen=story.decision(placement).rstrip("."),
        substance=[
            sorted({id for outlook in outlooks for id in outlook.today.values()}),
            sorted((each.workflow.key, move.to or "") for _, move in moves for each in move.workflows),
        ],
        as_of=placement.analyses[0].as_of,
        context=f"{story.bill(placement)} {story.basis(placement)} Which platforms and plans should it have?",
        sections={
            "Decision Drivers": [_about_plan(placement, plan) for plan in placement.plans],
            "Considered Options": [*story.hosting(placement), *story.about_splits(placement)],
            "Decision Outcome": [
                story.decision(placement),
                *(about(*pair) for pair in moves),
                *story.first_if(placement),
            ],
            "Savings That Need No Move": [*_about_savings(placement), *story.about_savings(placement)],
            "More Information": [
                *story.questions(placement),
                *(f"Left out: {quoted(each.workflow.title)}. {why}" for each, why in placement.left_out.items()),
                "Reopen this decision when a plan is outgrown, a price changes or a hard requirement is added.",
            ],
        },
    )


def staleness(choice: Choice, recorded: RecordFolder) -> str:
    """Why the record in force no longer speaks for a choice, if there is one and it does not."""
    for record in in_force(recorded, choice.key)[-1:]:
        if record.fingerprint != choice.fingerprint:
            return f"The choice is no longer the one in {record.label}. It is now: {choice.chosen}."
        if record.review_by < choice.as_of:
            return f"{record.label.capitalize()} was due for review on {record.review_by}."
    return ""


def _standing_record(choice: Choice, recorded: RecordFolder, renew: bool) -> Path | None:
    """The record that makes a new one needless. A rejected or overdue one does, unless asked to renew."""
    records = recorded.by_workflow.get(choice.key, [])
    latest = [*in_force(recorded, choice.key)[-1:], *(each for each in records[-1:] if each.status == "rejected")]
    for record in latest:
        lapsed = record.status == "rejected" or record.review_by < choice.as_of
        if record.fingerprint == choice.fingerprint and not (renew and lapsed):
            return record.path
    return None


def _document(choice: Choice, number: int, recorded: RecordFolder) -> str:
    earlier = in_force(recorded, choice.key)
    stamp = Stamp(
        number=number,
        workflow=choice.key,
        fingerprint=choice.fingerprint,
        title=one_line(choice.title),
        belongs=choice.chosen,
        supersedes=tuple(record.number for record in earlier),
    )
    front = [
        *("---", "status: proposed", f"date: {choice.as_of}", "decision-makers:"),
        *(f"review-by: {choice.as_of + REVIEW_AFTER}", f"workflow: {in_quotes(choice.key)}"),
        *(f'fingerprint: "{choice.fingerprint}"', f"format: {FORMAT}", "---"),
    ]
    blocks = ["\n".join(front), comment("record", stamp), f"# {escape(choice.title)}: {escape(choice.chosen)}"]
    blocks += ["## Context and Problem Statement", escape(choice.context)]
    if earlier:
        blocks.append(f"This record supersedes {series(link(r.label, r.path, recorded.folder) for r in earlier)}.")
    for heading, lines in choice.sections.items():
        if listed := "\n".join(f"- {escape(line)}" for line in lines if line):
            blocks += [f"## {heading}", listed]
    return "\n\n".join(blocks) + "\n"


def write(choice: Choice, folder: str | Path | None = None, renew: bool = False) -> tuple[Path, bool]:
    """The record of a choice, and whether it had to be written. Raises InputError."""
    folder = Path(folder or default_folder())
    with locked(folder):
        recorded = read(folder)
        if recorded.problems:  # a record that cannot be read may be the one to supersede
            raise InputError(recorded.problems[0])
        if path := _standing_record(choice, recorded, renew):
            return path, False
        index.existing(folder)
        number = recorded.highest + 1
        write_atomically(path := folder / file_name(number, choice.title), _document(choice, number, recorded))
        recorded = read(folder)
        index.refresh(recorded, only=recorded.by_workflow[choice.key][-1])
    return path, True
