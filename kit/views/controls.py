"""Widgets that show and change answers. A notebook's panels and the meeting are both made of them."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, get_args

import ipywidgets as widgets
import msgspec
from markupsafe import Markup
from traitlets import TraitError

from kit.answers import Key
from kit.answers.typing_in import as_typed, typed_in
from kit.base.caching import cached_property
from kit.base.words import count, quoted
from kit.errors import InputError
from kit.knowledge.people import somebody
from kit.model import EffectName, Kind, Repeat, Undo, Workflow
from kit.rules import Finding
from kit.rules.exceptions import ABOUT_EXCEPTIONS
from kit.views import html
from kit.views.desk import Desk
from kit.views.drafts import About, Refusal, box_name

YES_NO = {"unknown": None, "yes": True, "no": False}
USUAL_TERM = timedelta(days=90)
WATCH_SECONDS = 1.5
MOST_ERRORS = 6
CORRECTIONS = {
    "effect": ("Its effect", EffectName),
    "kind": ("Kind of write", Kind),
    "repeat": ("If it runs twice", Repeat),
    "undo": ("To undo it", Undo),
}
NEW_IDEA = ("new idea",)
OF_A_WRITE = ("kind", "repeat", "undo", "counter")
REFUSED = "wf-refused"  # the class of a box whose text is not the answer
Also = Callable[[Any], Mapping[Key, Any]]  # the other changes that an answer brings


class PartlyDone(InputError):
    """What was done, and why each of the rest was not."""

    def __init__(self, done: str, problems: Sequence[str]) -> None:
        super().__init__(" ".join([done, *problems]))
        self.done, self.problems = done, problems


def labelled(label: str, width: int = 620, field: int = 220) -> dict[str, Any]:
    """The arguments that line a control up with the others. `field` is the part of its width beside the label."""
    room = f"{max(width - field, min(width * 2 // 5, 150))}px"
    return {"description": label, "style": {"description_width": room}, "layout": {"width": f"{width}px"}}


def dropdown(label: str, options: Iterable[Any], value: Any, width: int = 620) -> widgets.Dropdown:
    return widgets.Dropdown(options=list(options), value=value, **labelled(label, width))


def row(*controls: widgets.Widget) -> widgets.Box:
    return widgets.Box(controls, layout={"flex_flow": "row wrap"})


def close(controls: Iterable[widgets.Widget], keep: Iterable[widgets.Widget] = ()) -> None:
    """Let go of widgets that have left the screen, so that a late event from one changes nothing."""
    kept = {id(each) for widget in keep for each in _walk(widget)}
    for widget in [each for control in controls for each in _walk(control) if id(each) not in kept]:
        widget.unobserve_all()
        for part in (getattr(widget, "layout", None), getattr(widget, "style", None), widget):
            if part is not None:
                part.close()


def _walk(widget: widgets.Widget) -> Iterable[widgets.Widget]:
    yield widget
    for child in getattr(widget, "children", ()):
        yield from _walk(child)


def troubles(errors: Sequence[str]) -> Markup:
    shown = [html.para(html.badge("Problem", "bad"), error) for error in errors[:MOST_ERRORS]]
    more = html.folded(count(len(errors) - MOST_ERRORS, "more problem"), html.bullets(errors[MOST_ERRORS:]))
    return html.join([*shown, more])


def explained(error: Exception) -> str:
    return str(error) if isinstance(error, InputError) else f"A fault in the kit: {type(error).__name__}: {error}"


def _without_key(error: InputError, key: Key) -> str:
    """A problem with an answer, which is then named as on screen."""
    return str(error).rpartition(f"{'.'.join(key)}: ")[2]


def watch(look: Callable[[], object], alive: Callable[[], bool] = lambda: True) -> None:
    """Call `look` every so often for as long as a kernel runs. Outside a kernel, do nothing."""

    def tick() -> None:
        if alive():
            loop.call_later(WATCH_SECONDS, tick)
            look()

    with suppress(RuntimeError):
        loop = asyncio.get_running_loop()
        loop.call_later(WATCH_SECONDS, tick)


def in_date(day: date | None, today: date, for_what: str = "") -> date:
    if day is None or day < today:
        raise InputError(f"Choose a date{for_what} that is not before {today}.")
    return day


def acceptable(finding: Finding) -> bool:
    """A condition of the verdict, or one until it was accepted. A lapsed exception is renewed, not itself accepted."""
    return (finding.is_condition or bool(finding.accepted)) and finding.rule not in ABOUT_EXCEPTIONS


def acceptance(finding: Finding, reason: str, owner: str, until: date | None, today: date) -> dict[Key, Any]:
    """The change that accepts a finding."""
    asked = {"why it can be lived with": reason, "who accepts it": owner}
    if missing := [what for what, given in asked.items() if not given.strip()]:
        raise InputError(f"Say {', and '.join(missing)}.")
    terms = {"reason": reason.strip(), "owner": somebody(owner), "expires": in_date(until, today)}
    return {("exceptions", finding.rule, finding.step or ""): terms}


def withdrawal(finding: Finding, desk: Desk) -> dict[Key, Any]:
    """The change that takes an acceptance back."""
    if (accepted := finding.accepted) is None:
        return {}
    if any((each.rule, each.step) == (accepted.rule, accepted.step) for each in desk.answers_file.shared.exceptions):
        raise InputError("It is accepted for every workflow, under defaults in review.yaml. Withdraw it there.")
    return {("exceptions", finding.rule, (accepted.step and finding.step) or ""): None}


class Form:
    """Makes controls for the workflow on a desk, and shows how each action went in `status`."""

    def __init__(self, desk: Desk, status: widgets.HTML | None = None) -> None:
        self.desk, self._status = desk, status
        self._shown: list[Callable[[], None]] = []
        self._before_save: list[Callable[[], None]] = []
        self._before_discard: list[Callable[[], None]] = []
        self._syncing = False

    @property
    def workflow(self) -> Workflow | None:
        """Whose answers it shows. None is for the defaults."""
        return self.desk.review.workflow

    @cached_property
    def status(self) -> widgets.HTML:
        return self._status or widgets.HTML()

    def refresh(self, anew: bool = False) -> None:
        """Show the answers as they stand, whichever control changed them."""
        self._syncing = True
        try:
            for show in self._shown:
                show()
        finally:
            self._syncing = False

    def forget(self) -> None:
        """Before the controls are made afresh."""
        self._shown, self._before_save, self._before_discard = [], [], []

    def follow(self, show: Callable[[], None]) -> None:
        """Call `show` after each change, until the controls are made afresh."""
        self._shown.append(show)

    def drafted(self, about: About, *fields: widgets.Widget) -> None:
        """Give some fields back what was last typed into them, so that neither a redraw nor a reload loses it."""
        typed, earlier = self.desk.typed, self.desk.typed.of(about)
        for field in fields:
            if field.description in earlier:
                kind: Any = date | None if isinstance(field, widgets.DatePicker) else Any
                with suppress(TraitError, msgspec.ValidationError):  # it is no longer one of the choices
                    field.value = msgspec.convert(earlier[field.description], kind)
            field.observe(lambda change: typed.keep(about, change.owner.description, change.new), "value")

    def attempt(self, action: Callable[[], str | None]) -> None:
        """Do something for the user, and show its message or its error. Jupyter would hide a widget's traceback."""
        self.status.value = ""
        try:
            with self.desk.waited_for():
                self.status.value = str(html.page(html.muted(action())))
        except Exception as error:
            self.say_failed(error)

    def say_failed(self, error: Exception) -> None:
        if isinstance(error, PartlyDone):
            page = html.page(html.badge("Partly done", "warn"), " ", error.done, html.bullets(error.problems))
        else:
            page = html.page(html.badge("Not done", "bad"), " ", explained(error))
        self.status.value = str(page)

    def value(self, key: Key) -> Any:
        return self.desk.session.value(self.workflow, key)

    def change(self, changes: Mapping[Key, Any]) -> None:
        self.desk.change_all(changes, first=self.refresh)

    def saves_too(self, hand_in: Callable[[], None], drop: Callable[[], None]) -> None:
        """For fields that have a button of their own: saving hands in what they hold, and discarding drops it."""
        self._before_save.append(hand_in)
        self._before_discard.append(drop)

    def discard(self) -> None:
        for drop in self._before_discard:
            drop()
        self.desk.refusals.clear()
        self.desk.session.discard()

    def save(self) -> str:
        """Save the answers, and say so if there were any. Then raise InputError for any text that is left out."""
        left_out = []
        for hand_in in tuple(self._before_save):
            try:
                hand_in()
            except InputError as error:
                left_out.append(str(error))
        saved = f"Saved in {self.desk.save()}." if self.desk.dirty else ""
        left_out += [each.problem for each in self.desk.refusals.standing().values()]
        if left_out:
            raise PartlyDone(saved, left_out) if saved else InputError(" ".join(left_out))
        return saved

    def button(self, label: str, action: Callable[[], str | None], style: str = "primary") -> widgets.Button:
        button = widgets.Button(description=label, button_style=style, layout={"width": "max-content"})
        button.on_click(lambda _: self.attempt(action))
        return button

    def idea_namer(self, name_it: Callable[[str], None]) -> list[widgets.Widget]:
        name = widgets.Text(placeholder="it then gets a report and a record", **labelled("Name of the idea", 430))
        self.drafted(NEW_IDEA, name)

        def named() -> None:
            name_it(name.value)
            self.desk.typed.drop(NEW_IDEA)

        return [name, self.button("Name it", named)]

    def uploader(self, label: str, keep: Callable[[str, bytes], str]) -> widgets.FileUpload:
        """A button for several files. One that is refused does not stop the others."""
        button = widgets.FileUpload(
            description=label, tooltip=label, multiple=True, icon="", layout={"width": "max-content"}
        )

        def keep_all() -> str:
            files, button.value = button.value, ()
            said, refused = list[str](), list[str]()
            for file in files:
                try:
                    said.append(keep(file.name, bytes(file.content)))
                except PartlyDone as partly:
                    said.append(partly.done)
                    refused += partly.problems
                except InputError as error:
                    refused.append(str(error))
            summary = " ".join(said) if len(said) < 4 else f"Kept {len(said)} files."
            if refused:
                raise PartlyDone(summary, refused) if said else InputError(" ".join(refused))
            return summary

        button.observe(lambda change: self.attempt(keep_all) if change.new else None, "value")
        return button

    def _give(self, key: Key, value: Any, also: Also) -> None:
        self.change({**also(value), key: value})

    def _when_used(self, widget: widgets.Widget, action: Callable[[], None]) -> None:
        widget.observe(lambda _: None if self._syncing else self.attempt(action), "value")

    def bind(
        self,
        widget: widgets.Widget,
        key: Key,
        read: Callable[[Any], Any] = lambda value: value,
        show: Callable[[Any], None] | None = None,
        also: Also = lambda _: {},
    ) -> widgets.Widget:
        """Make a widget's value, through `read`, the answer at `key`.

        `show` puts an answer back into the widget.
        """

        def give() -> None:
            try:
                self._give(key, read(widget.value), also)
            except InputError as error:
                problem = _without_key(error, key)
                raise InputError(
                    f"{quoted(widget.description)}: {problem}" if widget.description else problem
                ) from None

        self._when_used(widget, give)
        if show:
            self.follow(lambda: show(self.value(key)) if widget.comm else None)
        return widget

    def choice(
        self,
        key: Key,
        label: str,
        options: Mapping[str, Any] = YES_NO,
        width: int = 620,
        make: Any = widgets.Dropdown,
        **more: Any,
    ) -> widgets.Widget:
        """A drop-down for an answer; `options` maps what is shown to what is stored."""
        value = self.value(key)
        known = dict(options) if value in options.values() else {**options, str(value or "unknown"): value}
        texts = {stored: text for text, stored in reversed(known.items())}
        box = make(options=list(known), value=texts[value], **labelled(label, width))
        return self.bind(box, key, known.get, lambda now: setattr(box, "value", texts.get(now, box.value)), **more)

    def entry(
        self, key: Key, label: str, placeholder: str = "unknown", width: int = 620, also: Also = lambda _: {}
    ) -> widgets.Widget:
        """A box for a number or a text. It holds the workflow's own answer; while it is empty, a default holds.

        Text that is refused stays in it, marked, until it is corrected or the answer changes in another way.
        """
        box = widgets.Text(continuous_update=False, **labelled(label, width))
        session, refusals, workflow = self.desk.session, self.desk.refusals, self.workflow
        name, whose = box_name(workflow, key), quoted(workflow.title) if workflow else "the estate"

        def answer() -> str:
            return as_typed(key, session.own_value(self.workflow, key))

        def show(and_say_why: bool = False) -> None:
            default = as_typed(key, session.own_value(None, key)) if workflow else ""
            box.placeholder = f"{default} (as for the estate)" if default else placeholder
            refusal = refusals.standing().get(name)
            if refusal and refusal.over == answer():
                box.value = refusal.text
                box.add_class(REFUSED)
                if and_say_why:
                    self.say_failed(InputError(refusal.problem))
            else:
                refusals.drop(name)
                box.value = answer()
                box.remove_class(REFUSED)

        def give() -> None:
            text, over = box.value, answer()
            refusals.drop(name)
            try:
                self._give(key, typed_in(key, text, self.value(("prices", "currency"))), also)
            except InputError as error:
                why = _without_key(error, key)
                refusals.keep(name, Refusal(text, f"{quoted(label)} is not saved for {whose}: {why}", over))
                box.add_class(REFUSED)
                raise InputError(f"{quoted(label)}: {why}") from None

        def try_again() -> None:
            """What stood in its way may have been another answer, or a fault in the file."""
            if box.comm and name in refusals.standing():
                with suppress(InputError):
                    give()

        show(and_say_why=True)  # a refusal may stand from before a reload, or from when this workflow was last shown
        self._when_used(box, give)
        self.follow(lambda: show() if box.comm else None)
        self._before_save.append(try_again)
        return box

    def corrections(self, step: str, width: int = 350) -> list[widgets.Widget]:
        """The controls that correct one step's classification. Saying that it does not write withdraws the rest."""

        def consistent(field: str) -> Callable[[Any], dict[Key, Any]]:
            def others(value: Any) -> dict[Key, Any]:
                if field == "effect":
                    return {("steps", step, name): None for name in OF_A_WRITE} if value not in (None, "write") else {}
                stated = self.value(("steps", step, "effect"))
                return {("steps", step, "effect"): "write"} if value and stated else {}

            return others

        def choice(field: str, label: str, values: Any) -> widgets.Widget:
            options = {"as judged": None} | {value: value for value in get_args(values)}
            return self.choice(("steps", step, field), label, options, width, also=consistent(field))

        because = self.entry(("steps", step, "reason"), "Because", "what the export does not show", 2 * width)
        return [*(choice(field, *described) for field, described in CORRECTIONS.items()), because]
