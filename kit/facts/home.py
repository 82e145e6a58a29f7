"""Where a workflow runs today. An export names its product, but seldom says whether that is in the vendor's cloud."""

from collections import Counter
from ipaddress import ip_address

from kit.facts import calls
from kit.facts.analysis import Analysis, fact
from kit.facts.library import Library
from kit.knowledge.platforms import current, platform, platforms

PRIVATE_SUFFIXES = (".local", ".localhost", ".internal", ".lan", ".home.arpa")


def is_private(host: str) -> bool:
    """
    >>> [is_private(host) for host in ("10.0.0.5", "localhost", "nas.lan", "api.stripe.com", "8.8.8.8", "{}", "")]
    [True, True, True, False, False, False, False]
    """
    try:
        return not ip_address(host.strip("[]")).is_global
    except ValueError:
        return host == "localhost" or host.endswith(PRIVATE_SUFFIXES)


@fact
def calls_inside(analysis: Analysis) -> bool:
    """Whether a live step calls an address that only the team's own network has."""
    return any(step.call and is_private(step.call.host) for step in analysis.flow.live)


@fact
def _seen_inside(library: Library) -> frozenset[str]:
    """The formats of which some workflow calls inside. A backup is of one installation, so one tells for all."""
    return frozenset(each.workflow.platform for each in library.members if not each.set_aside and calls_inside(each))


def editions(id: str) -> dict[str, str]:
    """The ids of a platform's product, by who hosts it."""
    product = platform(id).product
    return {each.hosting: other for other, each in platforms().items() if each.product == product}


def _unstated_editions(analysis: Analysis) -> dict[str, str]:
    """Both editions, if its product has two and nobody has said which it is on."""
    needs, workflow = analysis.answers.needs, analysis.workflow
    usual = None if needs.platform or needs.edition or workflow.runs_on else current(workflow)
    both = editions(usual) if usual else {}
    return both if len(both) > 1 else {}


def looks_self_hosted(analysis: Analysis) -> bool:
    """Whether that is concluded from the exports, for want of an answer."""
    if not _unstated_editions(analysis):
        return False
    return calls_inside(analysis) or analysis.workflow.platform in _seen_inside(analysis.library)


@fact
def homes(analysis: Analysis) -> tuple[str, ...]:
    """The platform that it runs on; both editions, the cloud first, while that is open; or none, for a design."""
    needs, workflow = analysis.answers.needs, analysis.workflow
    if (usual := current(workflow, needs.platform)) is None:
        return ()
    if both := _unstated_editions(analysis):
        return (both["self_hosted"],) if looks_self_hosted(analysis) else (both["cloud"], both["self_hosted"])
    if needs.edition and not (needs.platform or workflow.runs_on):
        return (editions(usual).get(needs.edition, usual),)
    return (usual,)


@fact
def _tenants(library: Library) -> Counter[tuple[str, ...]]:
    """How many processes run on each platform. An error workflow only serves the others."""
    entries = calls.entry_points(each for each in library.members if not each.set_aside)
    return Counter(homes(each) for each in entries if calls.is_running(each) and calls.own_triggers(each))


def at_hand(idea: Analysis) -> tuple[str, ...]:
    """The platform on which most of the team's processes run; both editions while that is open."""
    tenants = _tenants(idea.beside) if idea.beside and not homes(idea) else Counter()
    return next((ids for ids, _ in tenants.most_common() if ids), ())


def shares_its_plan(analysis: Analysis) -> bool:
    """Whether several of the processes that were read with it run on its platform."""
    return _tenants(analysis.library)[homes(analysis)] > 1
