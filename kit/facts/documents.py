"""Steps that search or fetch documents, and do not get the ones that were meant."""

from collections.abc import Iterator

from kit.facts.analysis import Analysis
from kit.facts.stores import place
from kit.knowledge.vocabulary import suggests
from kit.model import Step, StepSet


def passing_indexes(analysis: Analysis) -> StepSet:
    """The searches of an index that a restart empties, in runs that do not fill it first."""
    flow, habits = analysis.flow, analysis.engine.habits
    stores = flow.helping and flow.where(lambda step: habits.get(step.app) == "forgets")
    filling = stores - flow.helping
    if filling & analysis.reached_by("schedule"):
        return flow.none
    return (stores - filling).where(lambda step: not flow.upstream[step.name] & filling)


def _embedded_by(analysis: Analysis, store: Step) -> str:
    """The name of the model that makes a store's vectors, if that is known."""
    helpers = (analysis.workflow[edge.target] for edge in analysis.flow.helpers[store.name])
    return next((each.model.name or "" for each in helpers if each.model and suggests("embeds", each.app)), "")


def unlike_embeddings(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each search of an index, and the step that fills that index with the vectors of another model."""
    stores = analysis.flow.helping and analysis.acting.where(lambda step: analysis.has(step, "search_index"))
    for search in stores - analysis.writes:
        index, own = place(analysis, search), _embedded_by(analysis, search)
        filling = [step for step in stores & analysis.writes if index and place(analysis, step) == index]
        if filling and own and all(_embedded_by(analysis, step) not in (own, "") for step in filling):
            yield search, filling[0]


def ignored_files(analysis: Analysis) -> Iterator[tuple[Step, Step]]:
    """Each trigger for the files of a folder, and the next step if that always fetches one and the same file."""
    for start in analysis.triggers("poll"):
        watches_files = start.trigger and start.operation.target and suggests("file_event", *start.trigger.events)
        if watches_files and not analysis.lineage.users_of(start.name):
            fetches = analysis.having("read").having(edge.target for edge in analysis.flow.out[start.name])
            yield from ((start, step) for step in fetches if step.operation.name == "download" and not step.items.reads)
