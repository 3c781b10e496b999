from contextlib import suppress
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.values import one_of, parse_amount, parse_date

quick = settings(derandomize=True, deadline=None, database=None)


def test_a_label_is_found_whatever_its_case_and_spacing():
    assert one_of("  IN  force ", ["lapsed", "In\u00a0force"]) == "In\u00a0force"


def test_an_unknown_label_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="“maybe” is not one of yes, no"):
        one_of("maybe", ["yes", "no"])


@quick
@given(
    st.dates(min_value=date(1000, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%A, %B %d, %Y"]),
)
def test_a_date_written_in_full_is_read(day, form):
    assert parse_date(day.strftime(form)) == day


@pytest.mark.parametrize(
    "written",
    ["31.03.2024", "3/31/2024", "the 31st day of March, 2024", "2024-03-31T23:00:00-05:00"],
)
def test_dates_are_read_as_documents_write_them(written):
    assert parse_date(written) == date(2024, 3, 31)


@pytest.mark.parametrize(
    "written",
    ["3/4/2024", "March 2024", "31 March", "Monday March 2024", "13/01/02", "3/3/24", "240331"],
)
def test_an_ambiguous_or_partial_date_is_refused(written):
    with pytest.raises(ValueError, match="more than one date"):
        parse_date(written)


@pytest.mark.parametrize(
    "written", ["soon", "2023-02-29", "2024-31-03", "2024-03-04 10:" + "9" * 40, "1 " * 10_000]
)
def test_what_is_no_date_is_refused_with_the_form_to_use(written):
    with pytest.raises(ValueError, match="a date; write it as 2024-03-31"):
        parse_date(written)


@pytest.mark.parametrize(
    ("written", "stored"),
    [
        ("$1,250.00", "1250 USD"),
        ("$1,250 USD", "1250 USD"),
        ("1250.50 eur", "1250.5 EUR"),
        ("CHF 1000", "1000 CHF"),
        ("-£5", "-5 GBP"),
        ("£-5", "-5 GBP"),
        ("-0.00", "0"),
        ("1" * 40, "1" * 40),
    ],
)
def test_an_amount_has_one_stored_form(written, stored):
    assert parse_amount(written) == stored


@pytest.mark.parametrize(
    "written", ["", "1,25", "0,125", "1.250,00", "5 mil", "$5 EUR", "--5", "-$-5", "1e3", "NaN"]
)
def test_a_doubtful_amount_is_refused(written):
    with pytest.raises(ValueError, match="is not an amount"):
        parse_amount(written)


@quick
@given(st.integers(-(10**40), 10**40))
def test_an_amount_keeps_its_value_and_its_stored_form_reads_back(cents):
    amount = Decimal(f"{cents}e-2")
    stored = parse_amount(f"${amount:,f}")
    assert Decimal(stored.removesuffix(" USD")) == amount
    assert parse_amount(stored) == stored


@quick
@given(st.text("0123456789-/.,: $TZMarch", max_size=30))
def test_any_text_is_either_refused_or_stored_in_a_form_that_reads_back(written):
    for parse in (parse_date, parse_amount):
        value = None
        with suppress(ValueError):
            value = parse(written)
        assert value is None or parse(str(value)) == value
