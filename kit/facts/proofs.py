"""Which steps lie behind a check of who the caller is, that the workflow makes itself."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from kit.facts.analysis import Analysis, fact
from kit.facts.guards import dropping_code
from kit.facts.items import matched_columns
from kit.facts.lineage import Source, fields_set, reads_of
from kit.knowledge.providers import providers
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet
from kit.model.expr import Expr, Ref, refs, walk

PRESENCE = frozenset(("ref", "typed", "not", "empty", "exists", "and"))
TOKEN_PARTS = re.compile(r"""\.split\(['"]\.['"]\)\[1\]""")


def has_random_path(door: Step) -> bool:
    """Whether a trigger's address cannot be guessed, so that to know it is a weak proof in itself."""
    return door.trigger is not None and suggests("random_path", door.trigger.path)


def tests_in(step: Step) -> list[Expr]:
    """Every part of the conditions by which a branch or a program holds items back."""
    conditions = step.code.program.tests if step.code else [route.when for route in step.routes if route.when]
    return [node for condition in conditions for node in walk(condition)]


@cache
def _signature_headers() -> frozenset[str]:
    return frozenset(each.webhook.signature_header.lower() for each in providers().values()) - {""}


def names_proof(fields: Sequence[str]) -> bool:
    return suggests("proof", *fields) or not _signature_headers().isdisjoint(map(str.lower, fields))


def _fields(reads: Iterable[Ref]) -> list[str]:
    return [field for read in reads for field in read.path]


def _is_secret(value: Expr) -> bool:
    """Whether a value that is no part of the request is a stored one, or too long to guess."""
    if refs(value):
        return False
    long = any(node.op == "lit" and suggests("secret_like", str(node.value)) for node in walk(value))
    return long or any(node.op in ("secret", "opaque") for node in walk(value))


def _matches_secret(analysis: Analysis, test: Expr) -> bool:
    """Whether a header or a query parameter is compared with a secret."""
    if test.op not in ("eq", "ne"):
        return False
    parts = (analysis.engine.header_field, analysis.engine.query_field)
    sent = [read for read in refs(test) if read.path and read.path[0] in parts]
    return bool(sent) and not suggests("handshake", *_fields(sent)) and any(map(_is_secret, test.args))


def _compares_secret(analysis: Analysis, step: Step) -> bool:
    header, query = analysis.engine.header_field, analysis.engine.query_field
    sent = [read for read in reads_of(step) if header in read.path or query in read.path]
    return bool(sent) and any(_matches_secret(analysis, test) for test in tests_in(step))


def _only_decodes(step: Step) -> bool:
    """Whether a program reads what a signed token says, and never checks the signature."""
    if not step.code or not TOKEN_PARTS.search(step.code.text):
        return False
    return not suggests("checks_token", *step.code.program.names)


def _asks_only_if_sent(analysis: Analysis, gate: Step) -> bool:
    """Whether a branch lets any request through that has some header, whatever is in it."""
    if not gate.routes or any(node.op not in PRESENCE for node in tests_in(gate)):
        return False
    return all(read.path[:1] == (analysis.engine.header_field,) for read in reads_of(gate))


def _topics(analysis: Analysis, name: str, reads: Sequence[Ref], computed: dict[Source, set[str]]) -> set[str]:
    """Whether some reads hold a proof, or a sender's handshake, which proves nothing about an event."""
    fields = _fields(reads)
    found = {"proof"} if names_proof(fields) else set()
    if suggests("handshake", *fields):
        found.add("handshake")
    for source in (source for read in reads for source in analysis.lineage.sources(name, read)):
        if source.value and source not in computed and not _only_decodes(source.step):
            computed[source] = set()  # a field may be made from its own value in an earlier round
            computed[source] = _topics(analysis, source.step.name, refs(source.value), computed)
        found |= computed.get(source, set())
    return found


@fact
def _testing_proof(analysis: Analysis) -> StepSet:
    """The gates that look at a signature or a token, or at a field that is computed from one."""
    flow = analysis.flow
    if not (gates := flow.set_of(analysis.lineage.gates)):
        return gates
    computed: dict[Source, set[str]] = {}  # filled in run order, so that no field is followed more than a step back
    proving = []
    steps = flow.every.earlier_than(gates.last.name) | gates if gates.last else gates
    any_proof = names_proof([*{field for each in steps for read in reads_of(each) for field in read.path}])
    for step in steps if any_proof else ():
        for value in fields_set(step).values():
            _topics(analysis, step.name, refs(value), computed)
        is_test = step in gates and not _asks_only_if_sent(analysis, step)
        if is_test and _topics(analysis, step.name, reads_of(step), computed) == {"proof"}:
            proving.append(step.name)
    comparing = gates.where(lambda gate: _compares_secret(analysis, gate))
    return flow.set_of(proving) | comparing


def _verifies(analysis: Analysis, step: Step) -> bool:
    """Whether a step checks a signature or a token itself, or hands it to a service that does."""
    code, field = step.code, analysis.engine.header_field
    reads = code.program.reads if code else step.items.reads
    headers = reads and [read for read in reads if field in read.path]
    if headers and names_proof(_fields(headers)):
        return not _only_decodes(step)
    if code:
        return _compares_secret(analysis, step) or suggests("verifying", *code.program.names)
    return analysis.has(step, "verifies") or _signs_in(analysis, step)


def _signs_in(analysis: Analysis, step: Step) -> bool:
    """Whether a step looks for the row with a session's token, a key or the hash of a code that it was sent."""
    if analysis.effects[step.name].effect != "read" or not step.items.reads:
        return False
    return suggests("login_column", *matched_columns(step))


def stops_impostors(analysis: Analysis, step: Step) -> bool:
    """Whether a check needs no test after it, since it fails or drops the item."""
    if step.code:
        return step.code.program.throws or step.code.program.drops
    finds_nobody = _signs_in(analysis, step) and not step.items.always_output
    return step.call is not None or analysis.has(step, "verifies") or finds_nobody


def _vouched_for(analysis: Analysis, call: Step) -> StepSet:
    """What runs only on the word of a sub-workflow that is handed the caller's token or signature."""
    flow, lineage = analysis.flow, analysis.lineage
    picks_fields = any(read.path for read in call.items.reads)
    preparing = [call] if picks_fields else lineage.given(call.name) & analysis.role("transform", "code")
    proofs = ((step, read) for step in preparing for read in step.items.reads if names_proof(read.path))
    if not any(lineage.behind_read(step.name, read) & analysis.triggers("webhook") for step, read in proofs):
        return flow.none
    refusing = lineage.users_of(call.name) & dropping_code(analysis)
    return lineage.behind(call.name).union(flow.later(step.name) for step in refusing)


@fact
def verified(analysis: Analysis) -> StepSet:
    """The steps behind a check of a signature or token that the workflow makes itself, and those checks."""
    flow, lineage = analysis.flow, analysis.lineage
    gates = _testing_proof(analysis)
    plain = analysis.enabled - analysis.role("branch", "filter", "trigger", "merge", "loop")
    checks = plain.of([step for step in plain if not step.model and _verifies(analysis, step)])
    if not (gates or checks or analysis.role("call")):
        return checks
    behind = [lineage.gates[gate.name] for gate in gates] + [lineage.behind(check.name) for check in checks]
    behind += [_vouched_for(analysis, call) for call in analysis.role("call")]
    behind += [flow.later(check.name) for check in checks if stops_impostors(analysis, check)]
    return checks.where(lambda check: not _signs_in(analysis, check)).union(behind)  # anyone's text gets into a look-up


def feigned_check(analysis: Analysis, reach: StepSet) -> Step | None:
    """The step that looks like a check of the caller, and is none."""
    return reach.where(lambda step: _only_decodes(step) or (reads_of(step) and _asks_only_if_sent(analysis, step))).last
