"""Takes secrets and control characters out of every name and label that the kit may print.

It is done once, as a workflow is read, so that no later stage has to remember it. A name is replaced wherever it
occurs, so that references to it still hold. What the export said stays in `exported_name`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import filterfalse
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

from kit.base.caching import cached_property
from kit.formats.base import Deferred, Part
from kit.formats.labels import hidden, may_hide, without_secrets
from kit.model import Call, Child, Draft, Edge, Note, Step, Workflow
from kit.model.history import Run

T = TypeVar("T")
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")  # the usual id of a step, and no secret by itself
Masks = Mapping[str, str]  # what is shown for each text that must not be


def _replaced(value: T, masks: Masks) -> T:
    """A part of the model, with the masks applied to all the text in it."""
    anything: Any = value
    if not masks:
        return value
    if isinstance(value, str):
        for text, shown in masks.items():
            anything = anything.replace(text, shown)
    elif isinstance(value, Struct):
        anything = replace(value, **_replaced(asdict(value), masks))
    elif isinstance(value, Mapping):
        anything = {_replaced(key, masks): _replaced(item, masks) for key, item in value.items()}
    elif isinstance(value, tuple | list | Deferred):
        anything = tuple(_replaced(item, masks) for item in value)
    elif isinstance(value, frozenset):
        anything = frozenset(_replaced(item, masks) for item in value)
    return anything  # type: ignore[no-any-return]


def _labels(steps: Iterable[Step]) -> set[str]:
    """What people type freely."""
    labels = set()
    for step in steps:
        labels.add(step.name)
        labels.add(step.failure.dead_letter)
        for route in step.routing.routes:
            labels.add(route.label)
        if step.claim:
            labels.add(step.claim.counter or "")
    return labels


def _settings(steps: Sequence[Step]) -> set[str]:
    """Settings that are shown. These often hold a harmless id, so only what is surely a secret is masked."""
    ids = filterfalse(UUID.fullmatch, [str(step.id) for step in steps])
    settings: set[str | None] = {*ids}
    for step in steps:
        operation = step.operation
        settings.update((step.type, step.app, operation.target, operation.resource, operation.name))
        if step.model:
            settings.add(step.model.name)
        if type(step.action) is Child:
            settings.add(step.action.workflow)
        elif type(step.action) is Call:
            settings.add(step.action.host)
    return set(filter(None, settings))


def _masks(steps: tuple[Step, ...]) -> Masks:
    """The longest text comes first, since it may hold another."""
    masks = {text: shown for text in _settings(steps) if (shown := without_secrets(text)) != text}
    labels = _labels(steps)
    if may_hide(" ".join(labels)):
        masks |= {text: shown for text in labels if (shown := hidden(text)) != text}
    return {text: masks[text] for text in sorted(masks, key=lambda text: (-len(text), text))}


def _distinct(masks: Masks, steps: tuple[Step, ...]) -> Masks:
    """Two names that differed only in a line break must still differ."""
    taken, distinct = {step.name for step in steps}, dict(masks)
    for name in sorted(taken & masks.keys()):
        while distinct[name] in taken:
            distinct[name] += " (2)"
        taken.add(distinct[name])
    return distinct


def _masked_step(step: Step, masks: Masks) -> Step:
    shown = _replaced(step, masks)
    return shown if shown.name == step.name else replace(shown, exported_name=step.name)


class Masked(Struct, frozen=True, dict=True):
    """A workflow's steps, edges and notes as they are shown. Those that are built late stay so."""

    source: Workflow
    more_notes: tuple[Note, ...]

    @cached_property
    def _masks(self) -> Masks:
        steps = tuple(self.source.steps)
        return _distinct(_masks(steps), steps)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        steps = self.source.steps
        return tuple(_masked_step(step, self._masks) for step in steps) if self._masks else tuple(steps)

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return _replaced(tuple(self.source.edges), self._masks)

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return tuple(replace(note, text=hidden(note.text)) for note in (*self.source.notes, *self.more_notes))


def masked(workflow: Workflow, more_notes: tuple[Note, ...] = ()) -> Workflow:
    shown = Masked(workflow, more_notes)
    name = hidden(workflow.name)
    draft = workflow.draft and workflow.draft.workflow
    return replace(
        workflow,
        name=name,
        exported_name=workflow.name if name != workflow.name else "",
        id=without_secrets(workflow.id),
        error_workflow=name if workflow.error_workflow == workflow.name else without_secrets(workflow.error_workflow),
        calls=tuple(map(without_secrets, workflow.calls)),
        watches=workflow.watches and tuple(map(without_secrets, workflow.watches)),
        gets_with_body=tuple(map(without_secrets, workflow.gets_with_body)),
        steps=Part(shown, "steps", len(workflow.steps)),
        edges=Part(shown, "edges"),
        notes=Part(shown, "notes"),
        draft=Draft(masked(replace(draft, file=workflow.file, sha256=workflow.sha256))) if draft else workflow.draft,
    )


def masked_run(run: Run) -> Run:
    """A run names its workflow and steps as the export did."""
    names = (run.workflow_name, *(each.step for each in run.steps or ()))
    return _replaced(run, {name: hidden(name) for name in names if hidden(name) != name})
