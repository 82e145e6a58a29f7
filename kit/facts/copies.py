"""Which of several copies of one workflow is the workflow, and whether the copies make up a whole backup."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from kit.facts.design import FORMAT, fingerprint
from kit.model import Workflow


class Copies(Struct, frozen=True):
    newer: dict[int, Workflow]  # by the place of each stale copy, the one that replaces it
    clashes: list[list[Workflow]]  # different designs under one id, with no dates to tell which is the newest


def _design(workflow: Workflow) -> object:
    """Copies are alike only if one record would hold for both."""
    return workflow.name, workflow.active, workflow.archived, fingerprint(workflow, FORMAT)


def _contenders(group: Sequence[Workflow]) -> list[Workflow]:
    """The different designs that may be the newest. A copy with no date may always be."""
    latest = max((each.updated for each in group if each.updated), default=None)
    possible = [each for each in group if each.updated in (None, latest)]
    if len({each.name for each in possible}) == len(possible):
        return possible
    designs: dict[object, Workflow] = {}
    for each in possible:
        designs.setdefault(_design(each), each)
    return list(designs.values())


def is_twin(copy: Workflow, kept: Workflow) -> bool:
    """Whether a stale copy is only so for being alike. Were just one of the two changed, they would clash."""
    is_older = copy.updated and kept.updated and copy.updated < kept.updated
    return not is_older and _design(copy) == _design(kept)


def compare(workflows: Sequence[Workflow]) -> Copies:
    """Run histories are left alone, since each tells of other runs."""
    places = defaultdict(list)
    for place, workflow in enumerate(workflows):
        if workflow.id and not workflow.observed:
            places[workflow.platform, workflow.id].append(place)
    newer: dict[int, Workflow] = {}
    clashes = []
    for group in places.values():
        contenders = _contenders([workflows[place] for place in group])
        kept = set(map(id, contenders))
        newer |= {place: contenders[0] for place in group if id(workflows[place]) not in kept}
        if len(contenders) > 1:
            clashes.append(contenders)
    return Copies(newer, clashes)


def backed_up(workflows: Sequence[Workflow]) -> frozenset[str]:
    """The platforms of which these look like a backup: several workflows, most with the date that a server gives."""
    every = Counter(each.platform for each in workflows)
    dated = Counter(each.platform for each in workflows if each.id and each.updated)
    return frozenset(platform for platform, many in dated.items() if many > 1 and 2 * many > every[platform])
