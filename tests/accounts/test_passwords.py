import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from metis_review.accounts.actions import enrol
from metis_review.accounts.models import User
from metis_review.accounts.passwords import ContextWordsValidator
from metis_review.errors import BadInputError
from metis_review.home import Home
from metis_review.rules.authority import Role
from tests.accounts.signing_in import sign_in
from tests.firm import PASSWORD
from tests.stack import metis


@pytest.fixture(autouse=True)
def _a_firms_server(settings):
    settings.BEYOND_LOOPBACK = True
    settings.ALLOWED_HOSTS = ["testserver", "metis.quillfeather.example"]
    settings.FIRM_WORDS = ["Larkspur & Vane"]


def add(firm, password):
    return enrol(firm.operator, "j.thistle", [Role.AUDITOR], password, "jt@wrenlaw.example")


@pytest.mark.parametrize(
    "password",
    [
        *("MetisReview2027!", "M3t1s-R3v13w-2027", "Quillfeather123", "larkspur&vane#1"),
        *("Thistle.thistle1", "wrenlaw-attorney", "Paralegal-12345", "metisiloveyou1"),
    ],
)
def test_a_password_that_leans_on_words_from_its_context_is_refused(firm, password):
    with pytest.raises(BadInputError, match="leans on"):
        add(firm, password)


@pytest.mark.parametrize("password", [PASSWORD, "a review of nine purple herons", "x7#Qv9-bb2Lp"])
def test_a_password_that_is_strong_without_them_is_taken(firm, password):
    assert add(firm, password).user.check_password(password)


def test_the_form_says_which_word_it_was(firm):
    client, _ = sign_in(add(firm, PASSWORD).user.username)
    new = dict.fromkeys(("password1", "password2"), "Larkspur2027!")

    page = client.post(reverse("account_change_password"), new | {"oldpassword": PASSWORD})

    assert "leans on “larkspur”" in page.text


def test_a_firms_own_list_of_breached_passwords_is_refused_too(
    committed, firm, tmp_path, monkeypatch
):
    (tmp_path / "breached.txt").write_text(f"another\n{PASSWORD}\n")
    monkeypatch.setenv("METIS_BREACHED_PASSWORDS", str(tmp_path / "breached.txt"))
    adding = ("user", "add", firm.username("new"), "--project", firm.slug, "--role", "auditor")

    done = metis(Home.current(), *adding, "--password-stdin", input=PASSWORD.title())

    assert (done.returncode, "too common" in done.stderr) == (2, True)


@given(name=st.text(max_size=12), around=st.text(max_size=12))
def test_no_name_or_addition_makes_a_strong_password_weak(name, around):
    strong = "9 2 6 8 2 9 6 8 2 6"

    assert ContextWordsValidator().validate(around + strong + name, User(username=name)) is None
