"""The workflows that were given together, as they find each other."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from msgspec import Struct

from kit.base.caching import cached_property
from kit.model import Effect, Workflow

if TYPE_CHECKING:
    from kit.facts.analysis import Analysis

T = TypeVar("T")


def flood(sources: Iterable[T], onward: Callable[[T], Iterable[T]]) -> list[T]:
    """Some things, such as workflows, and all that they lead to, each once, nearest first."""
    seen = dict.fromkeys(sources)
    pending = deque(seen)
    while pending:
        for other in onward(pending.popleft()):
            if other not in seen:
                seen[other] = None
                pending.append(other)
    return list(seen)


def deepest_first(root: "Analysis", onward: Callable[["Analysis"], Iterable["Analysis"]]) -> list["Analysis"]:
    """A workflow and all that it leads to. Outside a cycle, each comes after those that it leads to."""
    order, seen, path = [], {root}, [(root, iter(onward(root)))]
    while path:
        if other := next((each for each in path[-1][1] if each not in seen), None):
            seen.add(other)
            path.append((other, iter(onward(other))))
        else:
            order.append(path.pop()[0])
    return order


def _grouped(pairs: Iterable[tuple[str, "Analysis"]]) -> dict[str, list["Analysis"]]:
    groups = defaultdict(list)
    for alias, analysis in pairs:
        if alias:
            groups[alias].append(analysis)
    return dict(groups)


class Library(Struct, frozen=True, dict=True, eq=False):
    members: list["Analysis"] = []  # no stale copy is among them
    whole: frozenset[str] = frozenset()  # the platforms of which it is a backup, so that what it lacks is missing
    inside: dict["Analysis", list[Effect]] = {}  # the effects of calling each, as far as they have been worked out

    @cached_property
    def remembered(self) -> dict[object, Any]:
        """What `fact` keeps."""
        return {}

    @cached_property
    def _by_alias(self) -> dict[str, list["Analysis"]]:
        by_name = _grouped((each.workflow.name, each) for each in self.members)
        return by_name | _grouped((each.workflow.id, each) for each in self.members)

    @cached_property
    def _by_called(self) -> dict[str, list["Analysis"]]:
        return _grouped((alias, each) for each in self.members for alias in each.workflow.calls)

    def __contains__(self, alias: str) -> bool:
        return alias in self._by_alias

    def get(self, alias: str) -> "Analysis | None":
        """The workflow with this id, or else this name, unless several have it."""
        found = self._by_alias.get(alias, ())
        return found[0] if len(found) == 1 else None

    def naming(self, workflow: Workflow) -> list["Analysis"]:
        """The members with a step that calls this id or name."""
        aliases = (workflow.id, workflow.name)
        return list(dict.fromkeys(each for alias in aliases for each in self._by_called.get(alias, ())))
