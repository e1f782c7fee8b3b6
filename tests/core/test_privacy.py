import pytest

from site_builder.core.privacy import stand_in, without_emails


@pytest.mark.parametrize(
    "text", ["a.b+c@example.org", "(Ünï@mail.example.co.uk).", "<x@example.org>", "x@example.org2"]
)
def test_an_address_is_replaced(text):
    assert "example" not in without_emails(text)


@pytest.mark.parametrize(
    "text", ["q086@no-context", "model@20240620", "plot@2x.png", "@media print", "f1@0.5"]
)
def test_other_text_with_an_at_sign_stays(text):
    assert without_emails(text) == text


def test_two_addresses_stay_two_names():
    first, second, again = without_emails("a@example.org b@example.org a@example.org").split()
    assert first == again != second


def test_a_stand_in_depends_on_the_salt():
    assert stand_in("rater-1", "salt") == stand_in("rater-1", "salt") != stand_in("rater-1", "pepper")
