from metis_review.jobs import pacing


def test_a_pass_rests_forty_times_as_long_as_it_took_but_never_for_long(monkeypatch):
    clock, owed = [0], []
    monkeypatch.setattr(pacing, "_rested_at", {})
    monkeypatch.setattr(pacing.time, "monotonic", lambda: clock[0])

    def take(project_id, seconds):
        clock[0] += seconds

    def chore_at(moment):
        clock[0] = moment
        pacing.when_rested("pass", lambda: owed.append(moment))

    pacing.timed("pass", take)(1, seconds=0.5)
    for moment in (20.4, 21):
        chore_at(moment)
    pacing.timed("pass", take)(1, seconds=100)
    for moment in (150, 151):
        chore_at(moment)

    assert owed == [21, 151]
