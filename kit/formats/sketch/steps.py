"""One entry of a sketch as a Step."""

from typing import Any

import msgspec

from kit.base.words import MONTH_SECONDS, quoted
from kit.errors import InputError
from kit.formats.base import canonical
from kit.formats.cron import cron_rate
from kit.formats.shape import Shape
from kit.formats.sketch import values
from kit.formats.sketch.schema import StepSpec, TriggerSpec
from kit.model import (
    Batch,
    Call,
    Child,
    Claim,
    FailurePolicy,
    ItemUse,
    Key,
    ModelUse,
    Operation,
    Origin,
    Retry,
    Role,
    Route,
    Routing,
    Sql,
    Step,
    Trigger,
    Wait,
)
from kit.model.expr import Expr, Ref, lit, refs
from kit.syntax.templates import blanked
from kit.syntax.urls import request

EFFECTS = {"local": "none", "read": "read", "model": "metered", "paid": "metered"}
STRUCTURE = ("then", "else", "steps", "rejected", "timed_out", "on_error", "cases", "parallel", "name", "id")


def _settings(spec: TriggerSpec | StepSpec) -> bytes:
    """What is stated and not a default, so that a new key in the format voids no record."""
    return canonical({key: value for key, value in msgspec.to_builtins(spec).items() if key not in STRUCTURE})


def trigger(spec: TriggerSpec, origin: Origin) -> Step:
    every = values.seconds(spec.every)
    rate = cron_rate(spec.cron) if spec.cron else (MONTH_SECONDS / every, every) if every else (None, None)
    if rate is None:
        raise InputError(f"trigger.cron: {spec.cron!r} is no cron expression. Write five fields, as in '0 9 * * *'.")
    kind = "schedule" if spec.type == "unknown" and rate[0] else spec.type
    authenticated = bool(spec.auth) and spec.auth != "none" if kind in ("webhook", "form", "chat") else None
    return Step(
        name=spec.id or kind.capitalize().replace("Unknown", "Start"),
        type=kind,
        role="trigger",
        app=spec.app,
        origin=origin,
        operation=Operation(target=spec.target),
        action=Trigger(
            kind=kind, authenticated=authenticated, reply=spec.reply, per_month=rate[0], every_seconds=rate[1]
        ),
        settings=_settings(spec),
    )


def _claim(spec: StepSpec) -> Claim | None:
    does: Any = spec.does or {"read": "read", "write": "update", "claim": "create"}.get(spec.memory or "")
    does = does or ("model" if spec.model else "notify" if spec.approval else None)
    effect: Any = does and EFFECTS.get(does, "write")
    repeat = spec.repeat or ("safe" if spec.memory in ("write", "claim") else None)
    claim = Claim(
        effect=effect, kind=does if effect == "write" else None, repeat=repeat, undo=spec.undo, counter=spec.counter
    )
    return claim if claim != Claim() else None


def _control(spec: StepSpec) -> Shape | None:
    """A step that steers the run."""
    if spec.if_:
        return Shape("branch", routing=Routing((Route("yes", values.condition(spec.if_)), Route("no", None))))
    if spec.switch:
        subject = values.field(spec.switch)
        cases = (Route(label, Expr("eq", (subject, lit(label)))) for label in spec.cases if label != "else")
        return Shape("branch", routing=Routing((*cases, Route("else", None))))
    if spec.for_each:
        return Shape("loop", batch=Batch(size=1, most=spec.limit))
    if spec.approval:
        limit = values.seconds(spec.timeout)
        return Shape("approval", Wait(seconds=limit, limited=spec.timeout is not None, asks="decision"))
    if spec.wait is not None:
        return Shape("wait", Wait(seconds=values.seconds(spec.wait)))
    return Shape("call", Child(workflow=spec.call)) if spec.call else None


def _role(spec: StepSpec) -> Role:
    if spec.memory == "claim":
        return "dedupe"
    if spec.respond:
        return "respond"
    if spec.end == "error":
        return "stop"
    acts = spec.does or spec.method or spec.sql or spec.model or spec.memory
    only_holds_others = not acts and (spec.parallel or spec.steps or spec.end)
    return "transform" if spec.does == "local" or only_holds_others else "action"


def _action(spec: StepSpec) -> Call | Sql | None:
    if spec.method or spec.url:
        return request(spec.method or "GET", blanked(spec.url))
    return Sql("sql", spec.sql) if spec.sql else None


def _model(spec: StepSpec) -> ModelUse | None:
    if spec.does != "model" and not spec.model:
        return None
    return ModelUse(
        name=spec.model or None, named=bool(spec.model), max_tokens=spec.max_tokens, validated=spec.validated
    )


def _failure(spec: StepSpec) -> FailurePolicy:
    retry = None
    if given := spec.retry:
        retry = Retry(tries=given.attempts, wait_seconds=values.seconds(given.wait) or 0, backoff=bool(given.backoff))
    return FailurePolicy(
        retry=retry,
        on_error="stop" if spec.on_error == "stop" else "continue" if spec.on_error == "continue" else "route",
        timeout_seconds=None if spec.approval else values.seconds(spec.timeout),
        dead_letter=spec.dlq,
        compensates=spec.compensates,
    )


def _type(spec: StepSpec, role: Role) -> str:
    if spec.does or spec.memory:
        return spec.does or "memory"
    return (spec.app or "step") if role == "action" else role


def _name(spec: StepSpec, place: int) -> str:
    described = {"If {}": spec.if_, "By {}": spec.switch, "For each {}": spec.for_each, "Wait {}": spec.wait}
    described |= {"Approval by {}": spec.approval, "Run {}": spec.call}
    made_up = next((form.format(value) for form, value in described.items() if value), f"Step {place}")
    return spec.name or (made_up if spec.id in (None, "") else str(spec.id))


def _check_one_job(spec: StepSpec, place: int) -> None:
    """Of two jobs, one would be lost."""
    jobs = {"if": spec.if_, "switch": spec.switch, "for_each": spec.for_each, "approval": spec.approval}
    jobs |= {"call": spec.call, "method": spec.method or spec.url, "sql": spec.sql}
    given = [key for key, value in jobs.items() if value] + ([] if spec.wait is None else ["wait"])
    if len(given) > 1:
        raise InputError(f"step {quoted(_name(spec, place))} has both {given[0]!r} and {given[1]!r}. Make two steps.")


def step(spec: StepSpec, place: int, origin: Origin) -> Step:
    _check_one_job(spec, place)
    shape = _control(spec) or Shape(_role(spec))
    key = values.key(spec.key)
    used = filter(None, (key, *(route.when for route in shape.routing.routes)))
    return Step(
        name=_name(spec, place),
        id=spec.id,
        type=_type(spec, shape.role),
        app=spec.app,
        role=shape.role,
        origin=origin,
        settings=_settings(spec),
        action=shape.action or _action(spec),
        operation=Operation(
            target=spec.target,
            choices={"memory": spec.memory} if spec.memory else {},
            ttl_seconds=(values.seconds(spec.ttl) or None) if spec.memory else None,
        ),
        routing=shape.routing,
        model=_model(spec),
        items=ItemUse(
            reads=(Ref(), *(Ref(step=name) for name in spec.uses), *(read for value in used for read in refs(value))),
            computed={"key": key} if key and key.op != "lit" else {},
            batch=shape.batch,
            many=spec.many or None,
        ),
        failure=_failure(spec),
        key=Key(key, "key") if key else None,
        claim=_claim(spec),
    )
