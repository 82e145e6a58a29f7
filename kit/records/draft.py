"""How a workflow's unpublished draft differs from what runs."""

from msgspec.structs import replace

from kit.base.words import series
from kit.facts.analysis import Analysis
from kit.facts.design import design, fingerprint
from kit.records.changes import changes


def about_draft(analysis: Analysis) -> str:
    """A sentence or two, or nothing if there are no unpublished changes."""
    workflow = analysis.workflow
    if workflow.draft is None:
        return ""
    if (draft := workflow.draft.workflow) is None:
        return "This review is of a draft. The published version, which is what runs, is not in the export."
    lead = "This review is of the published version, which is what runs."
    if fingerprint(draft) == fingerprint(workflow):
        return f"{lead} Its draft differs only in layout or notes."
    said = changes(design(workflow, analysis.effects), replace(analysis, workflow=draft))
    return f"{lead} The draft {series(each.text for each in said) or 'changes the wiring'}."
