"""One process: its findings, questions and steps, an overruling, and the signing."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, get_args

import ipywidgets as widgets
from markupsafe import Markup

from kit.answers.schema import Belongs, MayRun
from kit.decisions.handoff import owner_of
from kit.errors import InputError
from kit.estate import questions
from kit.estate.processes import Process
from kit.knowledge.people import somebody
from kit.model import Workflow
from kit.records.conditions import OpenCondition
from kit.review import Review
from kit.rules import Finding
from kit.views import effects, handoff, history, html, report, verdict
from kit.views.controls import USUAL_TERM, acceptable, acceptance, in_date, withdrawal
from kit.views.html import render
from kit.views.meeting.parts import MeetingPage, box, day, field, fill, required, show, styled, text

if TYPE_CHECKING:
    from kit.views.meeting.screen import Meeting

AT_FIRST = 10  # findings, or questions, before "Show more"
AS_JUDGED = "as the kit says"
Widgets = Iterator[widgets.Widget]


class ProcessPage(MeetingPage):
    def __init__(self, meeting: "Meeting", entry: Workflow, tab: str = "Findings") -> None:
        super().__init__(meeting)
        self.entry = self.member = entry
        self.title = self.business.label[id(entry)]
        self._tabs: dict[str, tuple[Callable[[], Widgets], Callable[[], object]]] = {
            "Findings": (self._findings, self._findings_shown),
            "Questions": (self._questions, self._questions_shown),
            "Steps": (self._steps, tuple),
            "Overrule": (self._overrule, lambda: self._review.analysis.answers.overrule),
            "Sign": (self._sign, self._signing_shown),
            "Report": (self._report, tuple),
        }
        self._asked: dict[tuple[int, tuple[str, ...]], questions.Ask] = {}
        self._most, self._every_question = AT_FIRST, False
        self._shown = object()  # like nothing, until a tab is drawn
        self._live: list[Callable[[], None]] = []  # what else follows an answer on this tab
        self._head, self._body = widgets.HTML(), box("tab")
        self.tab = styled(widgets.ToggleButtons(options=list(self._tabs), value=tab), "tabs")
        self.tab.observe(lambda _: meeting.attempt(self._draw), "value")
        self.tab.observe(lambda _: meeting.keep_place(), "value")
        self.widget.children = (self._head, self.tab, self._body)

    @property
    def process(self) -> Process:
        return self.business.process(self.entry)

    @property
    def _review(self) -> Review:
        return self.business.review(self.member)

    def side(self) -> Markup:
        process = self.process
        statuses = [self.business.status(member) for member in process.members]
        return render("meeting.verdict", verdict.cards(process.entry), statuses, self.business.is_signed(process))

    def document(self) -> Markup:
        parts = (report.decision, report.failure, report.placement, report.appendices)
        return html.join(part(member) for member in self.process.members for part in parts)

    def update(self) -> None:
        if self._tabs[self.tab.value][1]() != self._shown:
            self._draw()
        else:
            super().update()
            self._follow()

    def _follow(self) -> None:
        show(self._head, render("meeting.heading", self.process, self.title, verdict.does(self.process.entry.analysis)))
        for follow in self._live:
            follow()

    def _draw(self) -> None:
        make, shown = self._tabs[self.tab.value]
        self.forms, self._live, self._shown = [], [], shown()
        fill(self._body, *make())
        self._follow()

    def _following(self, draw: Callable[[], Markup]) -> widgets.HTML:
        widget = widgets.HTML()
        self._live.append(lambda: show(widget, draw()))
        return widget

    def _more(self, left: int) -> Widgets:
        def more() -> None:
            self._most += 2 * AT_FIRST
            self._draw()

        if left > 0:
            yield self.button(f"Show more ({left} left)", more)

    def _members(self) -> Widgets:
        """Choose among the workflows of a process that has several."""

        def choose(place: int) -> None:
            self.member = workflows[place]
            self._draw()

        workflows = [member.workflow for member in self.process.members]
        if workflows[1:]:
            options = [(self.business.label[id(each)], place) for place, each in enumerate(workflows)]
            chosen = next(place for place, each in enumerate(workflows) if each is self.member)
            chooser = widgets.Dropdown(options=options, value=chosen, description="Workflow")
            chooser.observe(lambda change: self.meeting.attempt(lambda: choose(change.new)), "value")
            yield box("fields", chooser)

    def _within(self, workflow: Workflow) -> str:
        return "" if workflow is self.entry else self.business.label[id(workflow)]

    # Findings

    def _findings_shown(self) -> list[tuple[Workflow, Finding]]:
        """The conditions, worst first, and then what has been accepted."""
        every = [(member, finding) for member in self.process.members for finding in member.findings]
        accepted = [pair for pair in every if pair[1].accepted]
        return [(member.workflow, finding) for member, finding in (*self.process.findings, *accepted)]

    def _findings(self) -> Widgets:
        found = self._findings_shown()
        still_open = [pair for pair in found if not pair[1].accepted]
        if not still_open:
            yield text(render("meeting.nothing", "No open finding stands in its way."))
        yield from (self._finding(*pair) for pair in still_open[: self._most])
        yield from self._more(len(still_open) - self._most)
        if accepted := found[len(still_open) :]:
            yield text(html.tag("h2", "Accepted risks"))
            yield from (self._finding(*pair) for pair in accepted)

    def _finding(self, workflow: Workflow, finding: Finding) -> widgets.Widget:
        form, said = self.form(workflow), text(render("meeting.finding", finding, self._within(workflow)))
        card = styled(
            widgets.Box([said]), "finding", "plain" if finding.accepted else html.TONES.get(finding.severity, "warn")
        )

        about = (workflow.key, finding.key)

        def withdraw() -> str:
            form.change(withdrawal(finding, self.meeting.desk))
            return "The acceptance is withdrawn."

        def cancel() -> None:
            self.meeting.typed.drop(about)
            offer()

        def offer() -> None:
            if finding.accepted:
                fill(card, said, self.button("Withdraw", withdraw))
            elif self.meeting.typed.of(about):
                ask()
            elif acceptable(finding):
                fill(card, said, self.button("Accept…", ask))

        def ask() -> None:
            reason = field("Why it can be lived with")
            owner = field("Who accepts it", owner_of(self.business.review(workflow).analysis.answers))
            until = day("Until", self.meeting.today + USUAL_TERM)
            self.meeting.drafted(about, reason, owner, until)

            def accept() -> str:
                form.change(acceptance(finding, reason.value, owner.value, until.value, self.meeting.today))
                self.meeting.typed.drop(about)
                return "The risk is accepted."

            buttons = box("buttons", self.button("Accept the risk", accept, main=True), self.button("Cancel", cancel))
            fill(card, said, box("fields", styled(reason, "wide"), owner, until, buttons))

        offer()
        return card

    # Questions

    def _questions_shown(self) -> int:
        """A question stays on screen once it is answered, so that the answer can be changed."""
        for member in self.process.members:
            asks = questions.of_workflow(member, member.workflow is self.entry)
            if self._every_question and member.workflow is self.member:
                asks += questions.every_question(member.analysis)
            for ask in (*asks, *questions.answered(member.analysis)):
                self._asked.setdefault((id(member.workflow), ask.key), ask)
        return len(self._asked)

    def _questions(self) -> Widgets:
        def all_of_them() -> None:
            self._every_question, self._most = True, len(self._asked) + 2 * AT_FIRST
            self._draw()

        places = {id(member.workflow): place for place, member in enumerate(self.process.members)}
        asks = sorted(self._asked.values(), key=lambda ask: places.get(id(ask.about[0].workflow), 0))
        if not asks:
            yield text(render("meeting.nothing", "No open question could change its verdict."))
        last = self.entry
        for ask in asks[: self._most]:
            if (workflow := ask.about[0].workflow) is not last:
                yield text(html.tag("h2", f"In {self._within(last := workflow)}"))
            yield self.question(ask)
        yield from self._more(len(asks) - self._most)
        if not self._every_question:
            yield self.button("Show the other questions", all_of_them)

    # Steps

    def _steps(self) -> Widgets:
        yield from self._members()
        analysis, form, controls = self._review.analysis, self.form(self.member), box("fields")
        first = (*analysis.having("unknown"), *analysis.writes)
        steps = list(dict.fromkeys([*analysis.answers.steps, *(step.name for step in first), *self.member.by_name]))

        def choose(step: str) -> None:
            *choices, because = form.corrections(step)
            fill(controls, *choices, styled(because, "wide"))
            self._follow()

        def judged() -> Markup:
            return render("meeting.step", self._review.analysis.effects[chooser.value])

        if steps:
            chooser = styled(widgets.Dropdown(options=steps, value=steps[0], description="Correct a step"), "wide")
            chooser.observe(lambda change: self.meeting.attempt(lambda: choose(change.new)), "value")
            yield box("sheet", box("fields", chooser), self._following(judged), controls)
            choose(steps[0])
        yield self._following(lambda: effects.writes_section(self._review))

    # Overruling

    def _overrule(self) -> Widgets:
        yield from self._members()
        form, ruled = self.form(self.member), self._review.analysis.answers.overrule

        def choice(label: str, values: Any, value: str | None) -> widgets.Dropdown:
            offered = [each for each in get_args(values) if each != "not reviewed" or each == value]
            return widgets.Dropdown(options=[AS_JUDGED, *offered], value=value or AS_JUDGED, description=label)

        verdicts = {
            "may_run": choice("May it run?", MayRun, ruled.may_run if ruled else None),
            "belongs": choice("Where does it belong?", Belongs, ruled.belongs if ruled else None),
        }
        reason = styled(field("Why", ruled.reason if ruled else ""), "wide")
        owner = field("Who rules so", ruled.owner if ruled else self.meeting.signers)
        until = day("Until", ruled.expires if ruled else self.meeting.today + USUAL_TERM)
        about = (self.member.key, "overrule", ruled)  # a draft gives way to a ruling that was made since
        self.meeting.drafted(about, *verdicts.values(), reason, owner, until)

        def overrule() -> str:
            if not (chosen := {key: each.value for key, each in verdicts.items() if each.value != AS_JUDGED}):
                raise InputError("Choose a verdict to stand in place of the kit's.")
            why, who = required(reason, owner)
            terms = {"reason": why, "owner": somebody(who)}
            form.change({("overrule",): {**chosen, **terms, "expires": in_date(until.value, self.meeting.today)}})
            self.meeting.typed.drop(about)
            return "Overruled."

        def withdraw() -> str:
            form.change({("overrule",): None})
            self.meeting.typed.drop(about)
            return "The ruling is withdrawn."

        buttons = [self.button("Rule so", overrule, main=True)]
        buttons += [self.button("Withdraw the ruling", withdraw)] if ruled else []
        lead = "The meeting's verdict stands in place of the kit's until it expires. Reports show both."
        yield box(
            "sheet",
            text(html.para(lead)),
            box("fields", *verdicts.values(), reason, owner, until, box("buttons", *buttons)),
        )

    # Signing

    def _conditions(self) -> list[OpenCondition]:
        return [each for member in self.process.members for each in self.business.status(member).conditions]

    def _signing_shown(self) -> object:
        listed = [(id(each.review.workflow), each.rule, each.owner, each.due) for each in self._conditions()]
        return listed, self.business.is_signed(self.process), self.process.verdict

    def _commitment(self, condition: OpenCondition) -> widgets.Widget:
        said = text(render("meeting.condition", condition, self._within(condition.review.workflow)))
        return box("condition", said, *self.meeting.commitment_fields(condition))

    def _sign(self) -> Widgets:
        process, conditions = self.process, self._conditions()
        signed = self.business.is_signed(process)
        moves = process.entry.verdict.final_belongs == "move to code" and not process.entry.unplaceable
        doubt = process.entry.selection.against_handoff if moves else ""
        yield text(render("meeting.to_sign", process, len(conditions), signed, doubt))
        yield from map(self._commitment, conditions)
        buttons = []
        if not signed:
            buttons.append(self.button(f"Sign: {process.verdict.final_may_run}", self._signed, main=True))
        if conditions:
            label = "Save the owners and dates" if signed else "Save without signing"
            buttons.append(self.button(label, partial(self._signed, accept=False)))
        if buttons:
            yield box("signing", *([] if signed else [box("fields", self.meeting.signers_field())]), *buttons)

    def _signed(self, accept: bool = True) -> str:
        return self.meeting.sign([self.process], accept)

    # The rest of the report

    def _report(self) -> Widgets:
        def parts() -> Markup:
            review = self._review
            sections = verdict.in_brief, effects.diagram_section, history.section, handoff.questions_section
            return html.join(section(review) for section in sections)

        yield from self._members()
        yield self._following(parts)
        yield text(
            html.para("“Download” gives the whole report, with the rehearsal, the cost and the runbook.", cls="muted")
        )
