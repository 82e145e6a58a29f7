"""What has changed between two designs, in words. The gate, new records and `wfkit diff` all say it this way."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from kit.base.words import count, names, quoted, series
from kit.facts.analysis import Analysis
from kit.facts.design import Design, DesignStep, Link, design
from kit.model.flow import HELPER, Flow

ON_ERROR = {"stop": "stop the run", "continue": "carry on", "route": "take an error route"}
MOST_SETTINGS = 8


class Change(Struct, frozen=True):
    text: str  # completes "The new design…"
    step: str | None = None  # in the new design


def _meaning(part: DesignStep) -> Hashable:
    """What a step's settings say, whatever the steps that they name are called. None if that was not kept."""
    return None if part.settings is None else tuple(part.settings.items())


def _contents(whole: Design) -> list[Counter[Hashable]]:
    """Its steps, as told by their exact settings and by their meaning."""
    parts = whole.steps.values()
    return [
        Counter((part.type, part.digest) for part in parts),
        Counter((part.type, _meaning(part) or part.digest) for part in parts),
    ]


def paired(gone: Mapping[str, Design], come: Mapping[str, Design]) -> dict[str, str]:
    """New key to old, for renamed workflows: two that share most of their steps, and more than either does with a
    third."""
    after = {key: _contents(whole) for key, whole in come.items()}
    likeness = {}
    for old, whole in gone.items():
        before = _contents(whole)
        for new, now in after.items():
            shared = max((one & other).total() for one, other in zip(before, now, strict=True))
            if (share := shared / max(len(whole.steps), len(come[new].steps), 1)) > 0.5:
                likeness[new, old] = share
    rivals = defaultdict(list)
    for (new, old), share in likeness.items():
        rivals["new", new].append(share)
        rivals["old", old].append(share)
    best = {side: max(shares) for side, shares in rivals.items() if shares.count(max(shares)) == 1}
    return {
        new: old for (new, old), share in likeness.items() if best.get(("new", new)) == share == best.get(("old", old))
    }


def bridged(first: Sequence[Link], onward: Callable[[str], Sequence[Link]], kept: Collection[str]) -> list[Link]:
    """Where some links lead among the kept steps, looking through all the others."""
    found = []
    seen = set[tuple[str, str, int]]()
    pending = list(reversed(first))
    while pending:
        target, kind, output, _ = link = pending.pop()
        if target in kept:
            found.append(link)
        elif (target, kind, output) not in seen:
            seen.add((target, kind, output))
            pending += [(t, kind if k == "main" else k, output, i) for t, k, _, i in reversed(onward(target))]
    return list(dict.fromkeys(found))


def _called(name: str, part: DesignStep) -> str:
    return f"the {part.noun} {quoted(name)}" if part.noun else quoted(name)


def step_renames(old: Design, new: Design) -> dict[str, str]:
    """Old name to new, where one step has gone and one of its type has come with the same settings, or else id."""
    found: dict[str, str] = {}
    traits: list[Callable[[DesignStep], Hashable]] = [lambda part: part.digest, _meaning, lambda part: part.id or None]
    for trait in traits:
        alike: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        matched = ({*found, *new.steps}, {*found.values(), *old.steps})
        for side, whole in enumerate((old, new)):
            for name in whole.steps.keys() - matched[side]:
                if (value := trait(whole.steps[name])) is not None:
                    alike[whole.steps[name].type, value][side].append(name)
        found |= {gone[0]: come[0] for gone, come in alike.values() if len(gone) == len(come) == 1}
    return found


def _added(name: str, source: tuple[str, str] | None, new: Design) -> str:
    noun = new.steps[name].noun
    own = quoted(name)
    if source is None:
        return f"adds a {noun} ({own})" if noun else f"adds {own}"
    before, kind = source
    joiner = "for" if kind in HELPER else "on a failure of" if kind == "error" else "after"
    if noun and joiner == "after" and (earlier := new.steps[before].noun):
        return f"adds a {noun} {joiner} the {earlier} ({own}, {joiner} {quoted(before)})"
    return f"adds {f'a {noun} ({own})' if noun else own} {joiner} {_called(before, new.steps[before])}"


def _tries(part: DesignStep) -> str:
    tries = part.retry[0] if part.retry else 1
    return "unlimited tries" if tries is None else count(tries, "try", "tries")


def _differing(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return [name for name in {**old, **new} if old.get(name) != new.get(name)]


def _listed(settings: Sequence[str]) -> str:
    """
    >>> _listed(["url", "options.timeout", "columns.value.a", "columns.value.b"])
    'url, options.timeout and columns.value (a, b)'
    """
    groups = defaultdict(list)
    for name in settings:
        groups[name.rpartition(".")[0] or name].append(name)
    parts = (
        f"{parent} ({', '.join(name.rpartition('.')[2] for name in group)})" if group[1:] else group[0]
        for parent, group in groups.items()
    )
    return series(parts, most=MOST_SETTINGS)


def _resettings(step: str, old: DesignStep, new: DesignStep) -> str:
    """Which of a step's settings differ: by name, or else by kind. Empty if none does in meaning."""
    if old.settings is None or new.settings is None:
        return f"the {' and '.join(_differing(old.marks, new.marks)) or 'settings'} of {step}"
    if settings := _differing(old.settings, new.settings):
        return f"the setting{'s' if settings[1:] else ''} {_listed(settings)} of {step}"
    return "" if old.reads == new.reads else f"the steps that {step} reads from"


def _reconfigured(name: str, old: DesignStep, new: DesignStep) -> Iterator[str]:
    """How what a step does has changed."""
    step = _called(name, new)
    if old.type != new.type:
        yield f"turns {_called(name, old)} into {f'a {new.noun}' if new.noun else 'another kind of step'}"
        return
    if old.digest != new.digest and (what := _resettings(step, old, new)):
        yield f"changes {what}"
        if new.noun not in ("", "call", old.noun):
            yield f"turns {_called(name, old)} into a {new.noun}"
    if old.version != new.version:
        yield f"moves {step} to another version"


def _edited(name: str, old: DesignStep, new: DesignStep) -> Iterator[str]:
    yield from _reconfigured(name, old, new)
    step = _called(name, new)
    if old.disabled != new.disabled:
        yield f"switches {'off' if new.disabled else 'on'} {step}"
    if _tries(old) != _tries(new):
        yield f"changes the retry of {step} from {_tries(old)} to {_tries(new)}"
    elif old.retry != new.retry:
        yield f"changes the wait before a retry of {step}"
    if old.on_error != new.on_error:
        yield f"makes a failure of {step} {ON_ERROR.get(new.on_error, 'end in a way that is not known')}"
    if old.once != new.once:
        yield f"runs {step} for {'the first item only' if new.once else 'every item'}"
    if old.always_output != new.always_output:
        yield f"{'carries on' if new.always_output else 'stops'} when {step} finds nothing"


def _rewired(name: str, before: list[Link], after: list[Link]) -> Iterator[str]:
    was, now = ({link[0] for link in links} for links in (before, after))
    if name in was ^ now:
        yield f"{'adds a' if name in now else 'removes the'} loop through {quoted(name)}"
    if come := sorted(now - was - {name}):
        yield f"connects {quoted(name)} to {names(come)}"
    if gone := sorted(was - now - {name}):
        yield f"disconnects {quoted(name)} from {names(gone)}"
    if moved := sorted({link[0] for link in {*before} ^ {*after}} & was & now):
        yield f"changes which branch of {quoted(name)} leads to {names(moved)}"
    elif was == now:
        swaps = ((a[0], b[0]) for a, b in zip(after, before, strict=True) if a[0] != b[0] and a[1] not in HELPER)
        if swap := next(swaps, None):
            yield f"changes the run order after {quoted(name)}: {quoted(swap[0])} now runs before {quoted(swap[1])}"


def _sources(new: Design, flow: Flow) -> dict[str, tuple[str, str]]:
    """For each step, one that leads to it and the kind of their edge; a live one if there is one."""
    sources = {link[0]: (name, link[1]) for name, part in new.steps.items() for link in part.to}
    return sources | {e.target: (e.source, e.kind) for into in flow.into.values() for e in flow.forward(into)}


def _onward(links: Sequence[Link]) -> list[Link]:
    """A step that came or went passes items on, and not its model or its tools."""
    return [link for link in links if link[1] not in HELPER]


def _step_changes(old: Design, new: Design, renames: dict[str, str], flow: Flow) -> Iterator[tuple[DesignStep, Change]]:
    was = {
        renames.get(name, name): replace(part, reads=tuple(renames.get(read, read) for read in part.reads))
        for name, part in old.steps.items()
    }
    old_links = {name: [(renames.get(t, t), k, o, i) for t, k, o, i in part.to] for name, part in was.items()}
    sources = _sources(new, flow)
    kept = was.keys() & new.steps.keys()
    for name in dict.fromkeys([*flow.order, *new.steps]):
        part = new.steps[name]
        if name in kept:
            before = bridged(old_links[name], lambda step: _onward(old_links.get(step, ())), kept)
            after = bridged(part.to, lambda step: _onward(new.steps[step].to), kept)
            for phrase in (*_edited(name, was[name], part), *_rewired(name, before, after)):
                yield part, Change(phrase, name)
        else:
            yield part, Change(_added(name, sources.get(name), new), name)
    for name, part in was.items():
        if name not in kept:
            yield part, Change(f"removes {_called(name, part)}")


def _setting_changes(old: Design, new: Design) -> Iterator[str]:
    if old.engine != new.engine:
        yield "changes the run order of the whole workflow"
    if old.error_workflow != new.error_workflow:
        yield "changes what runs or who is told when a run fails"
    if old.timeout != new.timeout:
        yield "changes the time limit of a run"
    if old.serial != new.serial:
        yield "stops runs from overlapping" if new.serial else "lets runs overlap"
    if old.options is not None and (options := _differing(old.options, new.options or {})):
        yield f"changes the workflow's {series(options, most=MOST_SETTINGS)}"


def changes(old: Design, analysis: Analysis) -> list[Change]:
    """Those about writes come first."""
    new = design(analysis.workflow, analysis.effects)
    renames = step_renames(old, new)
    writes_first = sorted(_step_changes(old, new, renames, analysis.flow), key=lambda each: not each[0].noun)
    return [
        *(change for _, change in writes_first),
        *map(Change, _setting_changes(old, new)),
        *(Change(f"renames {quoted(before)} to {quoted(after)}", after) for before, after in sorted(renames.items())),
    ]
