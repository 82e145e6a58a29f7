import networkx as nx
from builders import analysis, export, node
from hypothesis import given
from hypothesis import strategies as st

from kit.model import Edge, Step, StepSet, Trigger, Workflow
from kit.model.flow import Flow


def flow(wiring, **kinds):
    names = dict.fromkeys(part.split(":")[0].strip() for chain in wiring.split(";") for part in chain.split(">"))
    flags = {"onError": "continueErrorOutput"}
    nodes = [node(name, kinds.get(name, "noOp"), 3, flags if name == "Risky" else None) for name in names]
    return analysis(export(nodes, wiring)).flow


def test_branches_that_exclude_each_other_stay_apart_after_a_merge():
    f = flow("T > A > M; T > B > M:1; M > If > X > End; If:1 > Y > End", T="webhook", M="merge", If="if")
    assert f.may_precede("Y").names == ["T", "A", "B", "M", "If"]
    assert f.exclusive("X", "Y") and not f.exclusive("A", "B")
    assert (f.may_precede("End") - f.must_precede("End")).names == ["X", "Y"]
    assert f.controls["If"].names == ["X", "Y"]


def test_a_failed_step_and_its_success_branch_are_not_done_on_its_error_route():
    f = flow("T > Risky > Next; Risky:1 > Alert", T="webhook")
    assert f.may_precede("Alert").names == ["T"]


def test_a_side_branch_that_runs_first_is_done_by_then():
    f = flow("T > Upper > Deep; T > Lower", T="webhook")
    assert f.must_precede("Lower").names == ["T", "Upper", "Deep"]
    assert f.may_precede("Deep").names == ["T", "Upper"]


def test_two_triggers_never_share_a_run():
    assert flow("T > A; U > B", T="webhook", U="webhook").exclusive("A", "B")


def test_a_helper_that_is_shared_with_a_step_that_never_runs_works_for_the_live_one():
    steps = (Step(name="T", role="trigger", action=Trigger(kind="webhook")), *(Step(name=name) for name in "abm"))
    edges = (Edge("a", "m", "uses"), Edge("b", "m", "uses"), Edge("T", "b"))
    assert Flow(Workflow(platform="n8n", engine="n8n", steps=steps, edges=edges)).host("m") == "b"


def test_a_loop_runs_its_body_first():
    f = flow("T > Loop > After; Loop:1 > Body > Loop", T="webhook", Loop="splitInBatches")
    assert f.order == ["T", "Loop", "Body", "After"]
    assert f.cycles["Loop"].names == ["Loop", "Body"]


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(1, 8)), max_size=20), st.booleans())
def test_order_and_dominators_agree_with_networkx(pairs, breadth_first):
    steps = [Step(name="0", role="trigger", action=Trigger(kind="webhook")), *(Step(name=str(n)) for n in range(1, 9))]
    edges = tuple(Edge(str(a), str(b)) for a, b in dict.fromkeys(pairs))
    workflow = Workflow(platform="sketch", engine="sketch", steps=tuple(steps), edges=edges)
    f = Flow(workflow, breadth_first)
    assert sorted(f.order) == sorted({"0", *nx.descendants(workflow.graph, "0")})
    assert all(f.place[edge.source] < f.place[edge.target] for edge in f.forward(edges))
    if not f.back:
        for step, nearest in nx.immediate_dominators(workflow.graph, "0").items():
            assert step == "0" or f.dominators[step].last.name == nearest
    assert all(f.must_precede(name) <= f.may_precede(name) for name in f.order)


@given(st.sets(st.sampled_from("abcdefgh")), st.sets(st.sampled_from("abcdefgh")))
def test_step_sets_behave_as_sets_in_run_order(one, other):
    every = StepSet.every([Step(name=name) for name in "abcdefgh"])
    first, second = every.having(one), every.having(other)
    assert [(first & second).names, (first | second).names] == [sorted(one & other), sorted(one | other)]
    assert [step.name for step in reversed(first - second)] == sorted(one - other, reverse=True)
    assert (len(first), bool(first), first <= second, first == second) == (
        len(one),
        bool(one),
        one <= other,
        one == other,
    )
    assert first.earlier_than("d").names + first.later_than("d").names == sorted(one - {"d"})
