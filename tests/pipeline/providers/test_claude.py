from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal

import pytest

from pipeline.budget import Budget
from pipeline.candidates import parse_config
from pipeline.errors import BudgetSpentError, UnavailableError
from pipeline.providers.model import Prompt
from tests.stand_in import KEY_VARIABLE, Response, StandIn, error, message

HELLO = Prompt("Hello.")


@pytest.fixture
def model(server, environment):
    return lambda **settings: parse_config(server.config(**settings)).open_model(environment)


def test_only_the_named_key_is_sent(model, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "another key")
    assert model().complete(HELLO).text == "Noted."
    assert server.keys == {"Bearer stand-in key"}


def test_a_missing_key_holds_the_run(model, monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE)
    with pytest.raises(UnavailableError, match=f"Set {KEY_VARIABLE}"):
        model()


def test_cached_tokens_are_priced_apart(model, server):
    server.script = [message("", cache_creation_input_tokens=4000, cache_read_input_tokens=10_000)]
    completion = model().complete(HELLO)
    assert (completion.tokens, completion.cost) == (15_100, Decimal("0.0225"))


def test_passing_trouble_is_retried_for_free(model, server, environment):
    server.script = [error(529), error(429), error(500)]
    assert model().complete(HELLO).cost == environment.budget.spent == Decimal("0.0045")


@pytest.mark.parametrize(
    ("response", "raised", "calls"),
    [
        (error(402), BudgetSpentError, 1),
        (error(429, "enforced_spend_limit_reached"), BudgetSpentError, 1),
        (error(401), UnavailableError, 1),
        (error(404), UnavailableError, 1),
        (error(529), UnavailableError, 4),
    ],
)
def test_trouble_that_any_call_would_meet_holds_the_run(model, server, response, raised, calls):
    server.respond = lambda _: response
    with pytest.raises(UnavailableError) as hold:
        model().complete(HELLO)
    assert (hold.type, len(server.requests)) == (raised, calls)


def test_a_server_that_hangs_up_holds_the_run(model, server):
    server.RequestHandlerClass = lambda connection, *_: connection.close()
    with pytest.raises(UnavailableError, match="cannot be reached"):
        model(retries=0).complete(HELLO)


def test_a_redirect_is_not_followed(model, server):
    with StandIn() as elsewhere:
        server.script = [error(307, location=f"{elsewhere.url}/v1/messages")]
        with pytest.raises(UnavailableError, match="307"):
            model().complete(HELLO)
        assert elsewhere.requests == []


@pytest.mark.parametrize("response", [error(400), error(413), error(500), Response("Welcome")])
def test_trouble_with_one_call_is_an_outcome(model, server, response):
    server.respond = lambda _: response
    assert model().complete(HELLO).outcome == "failed"


def test_a_call_that_times_out_is_charged_its_worst_case_once(model, server, environment):
    server.delay = 0.5
    completion = model(timeout=0.1).complete(HELLO)
    assert completion.outcome == "timed_out"
    assert completion.cost == environment.budget.spent > Decimal("0.12")


def test_calls_overlap_up_to_the_concurrency_and_no_further(model, server):
    server.delay = 0.2
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(model(concurrency=4).complete, [HELLO] * 8))
    assert server.most_in_flight == 4


def test_many_threads_never_overspend(server, environment):
    budget = Budget(Decimal("0.05"))
    config = parse_config(server.config(max_tokens=100))
    model = config.open_model(replace(environment, budget=budget))
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(model.complete, HELLO) for _ in range(20)]
    assert sum(isinstance(call.exception(), BudgetSpentError) for call in calls) == 10
    assert (len(server.requests), budget.spent) == (10, Decimal("0.045"))
