from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from metis_review.rules.escalation import events
from metis_review.rules.escalation.diagram import mermaid
from metis_review.rules.escalation.events import EVENT, Evidence, Limits, Tally
from metis_review.rules.escalation.findings import Reference, Seen, assess, is_unstable
from metis_review.rules.escalation.machine import replay, step
from metis_review.rules.escalation.state import State
from metis_review.rules.escalation.terms import DEFECTIVE, End, Finding, Hold, Part, Scope
from pipeline.rubric import Field
from pipeline.tags import Severity
from tests.stack import CHECKOUT

FIELD = Field(id="delivered", claim="Notice was delivered.")
LIMITS = Limits(
    repeats=3, family_size=4, family_roots=2, roots_to_widen=2, slice_affected=2, slice_comparison=2
)
SOUND = Tally(findings={Finding.SOUND: 2})
CLEAN = Evidence(basis="a", limits=LIMITS, parts=dict.fromkeys(Part, SOUND), roots=2)
severities = st.sampled_from(Severity)


@st.composite
def evidence(draw):
    """Mostly near complete, since that is where a wrong acceptance would be."""
    parts = dict(CLEAN.parts)
    for part in draw(st.sets(st.sampled_from(Part), max_size=2)):
        findings = draw(st.dictionaries(st.sampled_from(Finding), st.integers(1, 2), max_size=2))
        parts[part] = Tally(findings=findings, unreviewed=findings.get(Finding.UNDECIDED, 0))
    defects = any(tally.count(Finding.DEFECT) for tally in parts.values())
    return Evidence(
        basis=draw(st.sampled_from("aab")),
        limits=LIMITS,
        parts=parts,
        roots=draw(st.sampled_from([2, 2, 1])),
        defect_roots=draw(st.integers(0, 2)) if defects else 0,
        breaks_rule=defects and draw(st.booleans()),
        unstable=draw(st.sampled_from([False, False, False, True])),
        blocks=tuple(draw(st.lists(st.sampled_from(list(Hold)[1:]), max_size=1))),
    )


class AnyOrderOfEvents(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.state, self.history = State(), []
        self.critical_unsigned = self.seen_unstable = False

    def happen(self, event):
        before, self.state = self.state, step(self.state, event)
        self.history.append(event)
        assert self.state.scope >= before.scope
        assert self.state.severity.rank >= before.severity.rank
        if self.state.end == End.ACCEPTED != before.end:
            assert isinstance(event, events.Signed)

    @rule(severity=severities, confirmed=st.booleans(), incident=st.sampled_from([0, 0, 0, 1]))
    def signal(self, severity, confirmed, incident):
        self.critical_unsigned |= severity == Severity.CRITICAL
        self.happen(events.Signalled(severity=severity, confirmed=confirmed, incident=incident))

    @rule()
    def start(self):
        self.happen(events.Started())

    @rule(
        scope=st.integers(0, 2), severity=severities, history=st.booleans(), changed=st.booleans()
    )
    def inherit(self, **floors):
        self.happen(events.Inherited(**floors))
        assert self.state.scope >= max(floors["scope"], Scope.E2 * floors["history"])

    @rule()
    def repair(self):
        self.happen(events.RepairProposed())
        assert self.state.scope == Scope.E3

    @rule(found=st.just(CLEAN) | evidence())
    def observe(self, found):
        self.seen_unstable |= found.unstable
        self.happen(events.Observed(evidence=found))

    @rule(end=st.just(End.ACCEPTED) | st.sampled_from(End))
    def sign(self, end):
        self.happen(events.Signed(end=end))
        if self.state.signed and self.state.end != End.UNRESOLVED:
            self.critical_unsigned = False

    @invariant()
    def a_critical_signal_holds_until_a_person_signs(self):
        if self.critical_unsigned:
            assert self.state.holds[0] == Hold.CRITICAL
        if self.state.critical:
            assert self.state.scope >= Scope.E2
            assert self.state.signed or not self.state.end

    @invariant()
    def no_budget_timeout_or_absence_yields_an_acceptance(self):
        if self.state.end != End.ACCEPTED:
            return
        found = self.state.evidence
        assert not found.blocks
        assert found.parts[Part.LEAD].cases
        assert not found.parts[Part.LEAD].unreviewed
        assert not any(tally.count(Finding.UNANSWERED) for tally in found.parts.values())
        if self.state.scope >= Scope.E2:
            slices = [found.parts[part] for part in (Part.AFFECTED, Part.COMPARISON)]
            assert all(tally.cases >= 2 and not tally.unreviewed for tally in slices)

    @invariant()
    def only_an_answered_and_decided_case_dismisses_a_signal(self):
        if self.state.end == End.INVALID_TEST:
            lead = self.state.evidence.parts[Part.LEAD]
            assert lead.cases
            assert not lead.count(Finding.UNANSWERED, Finding.UNDECIDED)

    @invariant()
    def a_failure_that_came_and_went_is_never_dismissed(self):
        assert self.state.unstable == self.seen_unstable
        if self.seen_unstable:
            assert self.state.scope >= Scope.E1
            assert self.state.end != End.INVALID_TEST

    @invariant()
    def the_controller_confirms_only_a_defect_that_is_in_evidence(self):
        if self.state.end in DEFECTIVE and not self.state.signed:
            assert self.state.has_defect

    def teardown(self):
        stored = [EVENT.validate_json(EVENT.dump_json(event)) for event in self.history]
        assert (
            replay(stored) == self.state == State.model_validate_json(self.state.model_dump_json())
        )


TestAnyOrderOfEvents = AnyOrderOfEvents.TestCase
TestAnyOrderOfEvents.settings = settings(max_examples=200, stateful_step_count=15)


@given(st.permutations(["contradicted", "insufficient", "insufficient"]))
def test_a_failure_that_disappears_on_repeat_is_a_defect_and_instability(labels):
    seen = [Seen(label) for label in labels]

    assert assess(FIELD, "missingness", seen, Reference(["insufficient"])) == Finding.DEFECT
    assert is_unstable(FIELD, "missingness", seen)


def test_a_contract_that_nobody_has_approved_confirms_nothing():
    expected = Reference(["insufficient"], provisional=True)

    assert assess(FIELD, "missingness", [Seen("contradicted")], expected) == Finding.UNDECIDED


def test_a_defect_is_unclassified_only_if_no_tag_names_it():
    guess, silent = [Seen("contradicted")], Reference(["insufficient"])
    party = Field(id="tenant", question="Who is the tenant?", type="party")

    assert assess(FIELD, "unclassified", guess, silent) == Finding.OTHER
    assert assess(party, "unclassified", [Seen("Acme")], Reference(["Brill"])) == Finding.DEFECT


def test_an_unusable_answer_is_never_counted_as_right():
    assert assess(FIELD, "misquote", [Seen("")], Reference(["supported"])) == Finding.UNRESOLVED


def test_one_root_stays_at_the_batch_and_two_or_a_severe_rule_go_to_real_records():
    parts = {Part.LEAD: Tally(findings={Finding.DEFECT: 1}), Part.VARIANT: SOUND}

    def scope(**found):
        seen = CLEAN.model_copy(update={"parts": parts} | found)
        return replay([events.Started(), events.Observed(evidence=seen)]).scope

    assert scope(defect_roots=1) == Scope.E1
    assert scope(defect_roots=2) == scope(defect_roots=1, breaks_rule=True) == Scope.E2


def test_the_diagram_in_the_docs_is_current():
    assert mermaid() in (CHECKOUT / "docs/escalation.md").read_text()
