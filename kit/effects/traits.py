"""The traits that data/effects/traits.yaml gives."""

import re
from collections.abc import Callable, Mapping
from fnmatch import translate
from functools import cache, lru_cache
from typing import Literal, get_args

from msgspec import Struct

from kit.knowledge import table
from kit.model import Call, Code, Step
from kit.model.effect import Effect, Kind, Trait

Judged = Literal["profile", "kind", "verb", "thing", "service"]
OfStep = Literal["app", "resource", "operation", "place", "kind", "path", "body", "command"]
OF_STEP = get_args(OfStep)
Test = Callable[[str], object]


class Traits(Struct, frozen=True, forbid_unknown_fields=True):
    """For each trait, the conditions of which one must hold."""

    judged: dict[Trait, list[dict[Judged, str]]]
    steps: dict[Trait, list[dict[OfStep, str]]]


def _test(field: str, wanted: str) -> Test:
    """A body is searched with a regular expression. Other fields are matched whole, by alternatives with wildcards."""
    if field == "body":
        return re.compile(wanted, re.I).search
    return lru_cache(maxsize=1024)(re.compile("|".join(map(translate, wanted.split())), re.I).match)


@cache
def _conditions(section: str) -> list[tuple[Trait, list[tuple[str, Test]]]]:
    lines = getattr(table("effects/traits.yaml", Traits), section)
    return [
        (trait, [(field, _test(field, wanted)) for field, wanted in condition.items()])
        for trait, conditions in lines.items()
        for condition in conditions
    ]


def _given(section: str, values: Mapping[str, str | None]) -> frozenset[Trait]:
    found = []
    for trait, tests in _conditions(section):
        for field, test in tests:
            if not (value := values[field]) or not test(value):
                break
        else:
            found.append(trait)
    return frozenset(found)


def of_judgement(profile: str, kind: Kind | None, verb: str, thing: str, service: str) -> frozenset[Trait]:
    return _given("judged", {"profile": profile, "kind": kind, "verb": verb, "thing": thing, "service": service})


@lru_cache(maxsize=4096)
def _of_settings(*values: str | None) -> frozenset[Trait]:
    return _given("steps", dict(zip(OF_STEP, values, strict=True)))


def of_step(step: Step, effect: Effect) -> frozenset[Trait]:
    """A statement names its table only in its text, so that comes from its effect."""
    operation, action, kind = step.operation, step.action, effect.kind
    place = (effect.target if step.sql else operation.place) if kind else None
    path, body = (action.path, action.body) if type(action) is Call else (None, None)
    command = action.text.strip() if type(action) is Code and action.language == "shell" else None
    return _of_settings(step.app, operation.resource, operation.name, place, kind, path, body, command)
