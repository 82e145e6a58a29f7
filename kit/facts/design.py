"""A workflow's design as a record keeps it, and its fingerprint.

The fingerprint is a stored format. It takes only what the export says, never the kit's opinion of it, and its recipe
must not change without a new format version.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from kit.model import Effect, Step, Workflow
from kit.model.expr import UNKNOWN, Expr
from kit.model.flow import HELPER

FORMAT = 2
Link = tuple[str, str, int, int]  # target, kind, output, input
NOUNS = {"bill": "billing step", "send": "message", "notify": "notification", "delete": "deletion"}
MARKED_AS_OPAQUE = {"opaque", "list", "if", "number", "encoded", "executed", "chosen", "invalid"}
SETTING_NAME = re.compile(r"[^\W\d](?:[^\W\d]|[ -]){0,39}\d{0,2}")  # any other key may be an address, an id or a token
OTHER_SETTINGS = "other settings"


class DesignStep(Struct, frozen=True, kw_only=True, omit_defaults=True):
    type: str
    version: float | None = None
    digest: str
    disabled: bool = False
    retry: tuple[int | None, float, bool] | None = None  # tries, wait, back-off
    on_error: str = "stop"
    once: bool = False
    always_output: bool = False
    to: tuple[Link, ...] = ()  # in the order that they are followed
    # For wording only, and no part of the fingerprint:
    noun: str = ""  # such as "charge"
    marks: Mapping[str, str] = {}  # a short digest of its prompt, condition, code and so on
    id: str = ""  # a digest of the platform's own
    settings: Mapping[str, str] | None = None  # a short digest of each, by name; None if they have no names
    reads: tuple[str, ...] = ()  # the steps that they name, which the digests leave out so as to outlast a renaming


class Design(Struct, frozen=True, kw_only=True, omit_defaults=True):
    engine: str
    error_workflow: str = ""  # a digest
    timeout: float | None = None
    serial: bool = False
    options: Mapping[str, str] | None = None  # None in format 1
    steps: Mapping[str, DesignStep]


def digest(value: object, length: int) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:length]


def _noun(step: Step, effect: Effect) -> str:
    if effect.effect != "write":
        return ""
    if step.child:
        return "call"
    if effect.kind == "bill" and effect.thing in ("refund", "charge"):
        return effect.thing
    if effect.kind in ("send", "notify") and effect.thing in ("mail", "email"):
        return "mail"
    return NOUNS.get(effect.kind or "", "write")


class _Spelt(str):
    def __repr__(self) -> str:
        return str(self)


def _spelt(expr: Expr | None) -> _Spelt | None:
    """An expression as a mark takes it. Records hold marks, so this spelling stays as it is when Expr grows."""
    if expr is None:
        return None
    if expr.op == "encoded" and expr.value == "json":
        return _spelt(expr.args[0])
    if expr.op == "secret":
        return _spelt(reduce(lambda inner, _: Expr("opaque", (inner,)), expr.value.split("."), UNKNOWN))
    if expr.op == "opaque" and "." in str(expr.value):  # a built-in object's function; the object counts as a part
        expr = Expr("opaque", (UNKNOWN, *expr.args))
    if expr.op in MARKED_AS_OPAQUE:
        expr = Expr("opaque", expr.args)
    value = expr.value
    if expr.op == "ref":
        value = _Spelt(f"Ref(path={value.path!r}, step={value.step!r}, scope={value.scope!r})")
    return _Spelt(f"Expr(op={expr.op!r}, args={tuple(map(_spelt, expr.args))!r}, value={value!r})")


def _marks(step: Step) -> dict[str, str]:
    aspects = {
        "prompt": step.model and step.model.prompt,
        "model": step.model and step.model.named and step.model.name,
        "condition": [_spelt(route.ignored or route.when) for route in step.routes],
        "code": step.code and step.code.text,
        "query": step.sql and step.sql.text,
        "idempotency key": step.key and _spelt(step.key.value),
        "target": step.operation.target or (step.call and (step.call.host, step.call.path)),
    }
    return {aspect: digest(repr(value), 3) for aspect, value in aspects.items() if value}


def _by_name(settings: dict[str, object], depth: int = 3) -> Iterator[tuple[str, object]]:
    """Each setting that is not empty, under its dotted name."""
    for key, value in settings.items():
        if not SETTING_NAME.fullmatch(key):
            yield OTHER_SETTINGS, (key, value)
        elif depth > 1 and isinstance(value, dict) and all(map(SETTING_NAME.fullmatch, value)):
            yield from ((f"{key}.{name}", inner) for name, inner in _by_name(value, depth - 1))
        else:
            yield key, value


def _described(part: DesignStep, step: Step, effect: Effect) -> DesignStep:
    """With what is needed to word a later change."""
    part = replace(part, noun=_noun(step, effect), marks=_marks(step), id="" if step.id is None else digest(step.id, 6))
    if not step.settings:
        return part
    reads = tuple(dict.fromkeys(read.step for read in step.items.reads if read.step))
    text = step.settings.decode()
    for name in reads:
        spelt = re.escape(json.dumps(name, ensure_ascii=False)[1:-1])
        text = re.sub(rf"""(?<!:")(?<=['"]){spelt}(?='|\\")""", "", text)
    values = defaultdict(list)
    for name, value in _by_name(json.loads(text)):
        values[name].append(value)
    return replace(part, reads=reads, settings={name: digest(value, 5) for name, value in values.items()})


def _part(step: Step, links: Sequence[Link]) -> DesignStep:
    retry = step.failure.retry
    return DesignStep(
        type=step.type,
        version=_float(step.version),
        digest=step.digest,
        disabled=step.disabled,
        retry=(retry.tries, float(retry.wait_seconds), retry.backoff) if retry else None,
        on_error=step.failure.on_error,
        once=step.items.once and not step.items.once_unasked,  # that follows from the digest
        always_output=step.items.always_output,
        to=tuple(links),
    )


def _float(value: float | None) -> float | None:
    return None if value is None else float(value)


def design(workflow: Workflow, effects: Mapping[str, Effect] | None = None) -> Design:
    """With `effects`, it also holds what is needed to word a later change."""
    links = defaultdict(list)
    # Where a model or a tool lies on the canvas means nothing, so only the other edges keep their order.
    for edge in sorted(workflow.edges, key=lambda e: (e.kind, e.target, e.input) if e.kind in HELPER else ()):
        links[edge.source].append((edge.target, edge.kind, edge.output, edge.input))
    parts = {step.name: _part(step, links[step.name]) for step in sorted(workflow.steps, key=lambda step: step.name)}
    if effects:
        parts = {name: _described(part, workflow[name], effects[name]) for name, part in parts.items()}
    backstop = "." if workflow.error_workflow in (workflow.key, ".") else workflow.error_workflow
    return Design(
        engine=workflow.engine,
        error_workflow=digest(backstop, 8) if backstop else "",
        timeout=_float(workflow.timeout_seconds),
        serial=workflow.serial,
        options=dict(sorted(workflow.options.items())),
        steps=parts,
    )


def fingerprint(workflow: Workflow, format: int = 1) -> str:
    """Format 1 covers the steps, the wiring and the failure settings. Format 2 adds `Workflow.options`."""
    whole = design(workflow.as_exported())
    steps = [
        (name, p.type, p.version, p.digest, p.disabled, p.retry, p.on_error, p.once, p.always_output, p.to)
        for name, p in whole.steps.items()
    ]
    covered = (whole.engine, whole.error_workflow, whole.timeout, whole.serial, steps)
    return digest(covered if format == 1 else (*covered, whole.options), 16)
