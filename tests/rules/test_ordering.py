from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metis_review.rules.clues import Clues
from metis_review.rules.explaining import explain
from metis_review.rules.failure_tags import DEFAULT_TAGS
from metis_review.rules.inputs import Input
from metis_review.rules.lessons import Lesson
from metis_review.rules.ordering import Ordering
from metis_review.rules.policy import Policy
from metis_review.rules.shares import Budget, Share

NOW = datetime(2030, 1, 1, tzinfo=UTC)
REJECTED = [("rejected", "judge")]


def case(field="rent", **clues):
    return Clues(**{"field": field, "label": "yes", "cited": ["lease"]} | clues)


def lessons(clues, count, *tags, at=NOW):
    return [Lesson(clues, (clues, tags, matter), tags, at) for matter in range(count)]


def taught(waiting, *some, policy=None, **options):
    ordering = Ordering(waiting, NOW, policy or Policy(), **options)
    ordering.learn([lesson for each in some for lesson in each])
    return ordering


def first(ordering, count, drawn=()):
    return list(islice(ordering.take(Budget.under(Policy()), drawn), count))


@pytest.mark.parametrize(
    ("like", "unlike"),
    [
        (case("rent"), case("term")),
        (case(label="yes"), case(label="no")),
        (case(cited=["couriers"]), case(cited=["receipt"])),
        (case(reason=["implied"]), case(reason=["stated"])),
        (case(signals=[("rejected", "keen")]), case(signals=[("rejected", "noisy")])),
        (case(signals=[("candidate", "good")]), case(signals=[("candidate", "poor")])),
    ],
)
def test_an_answer_like_confirmed_errors_overtakes_one_like_right_answers(like, unlike):
    assert first(taught([unlike, like]), 1)[0].case == 0

    ordering = taught([unlike, like], lessons(like, 3, "chronology"), lessons(unlike, 3))

    assert first(ordering, 1)[0].case == 1


def test_a_judges_acceptance_lowers_priority_only_where_labels_show_that_it_should():
    accepted, unrated = case(accepted_by=["judge"]), case()

    def points(*some):
        return taught([], *some).points(accepted)[Input.JUDGES]

    assert points() == 0
    assert points(lessons(accepted, 5), lessons(unrated, 5, "negation")) < 0
    assert points(lessons(accepted, 5, "negation"), lessons(unrated, 5)) > 0


def test_errors_within_one_matter_count_once_and_those_of_several_recur():
    clues = case(tags=["chronology"])
    one = taught([clues], lessons(clues, 1, "chronology"))
    siblings = taught([clues], lessons(clues, 1, "chronology") * 9)
    roots = taught([clues], lessons(clues, 9, "chronology"))

    alone, together, apart = (o.points(clues)[Input.RECURRENCE] for o in (one, siblings, roots))

    assert alone == pytest.approx(together, abs=1e-3)
    assert apart > together
    assert [o.experience.has_history(clues) for o in (siblings, roots)] == [False, True]


def test_one_error_makes_a_history_only_if_the_projects_own_tag_is_severe():
    clues = case(tags=["chronology"])
    tags = [line.replace("chronology | medium", "chronology | high") for line in DEFAULT_TAGS]
    policies = Policy(), Policy(failure_tags=tags)

    orderings = [taught([clues], lessons(clues, 1, "chronology"), policy=p) for p in policies]

    assert [each.experience.has_history(clues) for each in orderings] == [False, True]


def test_a_field_rises_with_the_time_since_an_expert_looked():
    old, new = case("old"), case("new")
    ordering = taught([new, old], lessons(new, 2), lessons(old, 2, at=NOW - timedelta(days=45)))

    assert first(ordering, 1)[0].case == 1


def test_a_flood_of_likely_errors_leaves_each_reserved_share_its_part():
    flood, known = case(signals=REJECTED), case("term", tags=["negation"])
    waiting = [flood] * 200 + [known] * 50 + [case("new")] * 50 + [case("dull")] * 50
    past = lessons(flood, 20, "chronology"), lessons(known, 20), lessons(case("dull"), 20)
    ordering = taught(waiting, *past, floors=[("term", "negation")])

    picks = first(ordering, 100, drawn=range(300, 350))

    assert Counter(waiting[p.case].field for p in picks) == {
        "rent": 60,
        "term": 20,
        "new": 10,
        "dull": 10,
    }
    assert [p.case for p in picks if p.because == Share.AUDIT] == list(range(300, 310))


def test_a_critical_case_goes_before_any_share_whatever_has_been_learned():
    critical = case(signals=[("check", "access")], severity="critical")
    ordering = taught([case("term"), critical], lessons(critical, 50))
    budget = Budget.under(Policy())
    budget.spend([], 100)

    assert next(ordering.take(budget, [0])).case == 1


WORDS = st.lists(st.sampled_from(["notice", "notices", "rent", "oral"]), unique=True)
CASES = st.builds(
    case,
    st.sampled_from(["rent", "term"]),
    cited=WORDS,
    reason=WORDS,
    signals=st.sets(st.sampled_from([*REJECTED, ("candidate", "old"), ("check", "quotation")])),
    accepted_by=st.sets(st.just("other")),
    abstains=st.booleans(),
    overlap=st.none() | st.floats(0, 1),
)


@settings(max_examples=40)
@given(st.lists(CASES, min_size=1, max_size=6), st.lists(st.tuples(CASES, st.booleans())))
def test_the_reasons_shown_add_up_to_the_index_and_every_case_is_offered_once(waiting, past):
    some = [lessons(clues, 1, *["negation"] * wrong) for clues, wrong in past]
    ordering = taught(waiting, *some)

    assert ordering.indexes() == pytest.approx(taught(waiting, *some[::-1]).indexes(), abs=0.01)
    for clues, index in zip(waiting, ordering.indexes(), strict=True):
        points, shown = ordering.points(clues), explain(ordering, clues, NOW)
        assert sum(points[reason.input] for reason in shown) == pytest.approx(index)
    picks = first(ordering, 99, drawn=range(len(waiting)))
    assert sorted(pick.case for pick in picks) == list(range(len(waiting)))
