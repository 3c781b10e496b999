import threading
from concurrent.futures import ThreadPoolExecutor

from metis_review.servers.turns import TakingTurns

LOCK = {"PATH_INFO": "/p/firm/review/1/lock/"}


def test_answers_share_one_thread_and_other_pages_keep_their_own():
    serve = TakingTurns(lambda environ, start_response: threading.get_ident(), patience=60)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(serve, [LOCK] * 40, [None] * 40))) == 1
    assert serve({"PATH_INFO": "/p/firm/exports/"}, None) == threading.get_ident()


def test_an_answer_that_is_held_up_lets_the_next_one_past_and_each_is_served_once():
    both_inside = threading.Barrier(2, timeout=30)
    serve = TakingTurns(lambda environ, start_response: both_inside.wait(), patience=0.01)

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(serve, [LOCK, LOCK], [None, None])) == [0, 1]
    assert both_inside.n_waiting == 0
