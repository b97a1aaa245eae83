"""A picture, and a printed position, hold all that the odds count."""

import re

import pytest
from hypothesis import given, settings
from PIL import Image

import pyramid_widget as pw
from tests.helpers import ALL_RULES, FAMILY_RULES, SMALL_RULES, games


@settings(max_examples=60)
@given(games(60, ALL_RULES + FAMILY_RULES + SMALL_RULES))
def test_the_cards_that_it_does_not_show_are_just_the_unseen_ones(game):
    drawn = " ".join(re.findall(r">([^<]*)</text>", game.picture().svg))
    seen = {*game.rules.size.deck} - {*game.view.unseen}
    assert {*map(pw.Card, re.findall(r"(?:10|\w)[♣♦♥♠]", drawn))} == seen
    assert {*re.findall(r"\b[A2-9TJQK][cdhs]\b", str(game))} == seen


def test_it_saves_as_png_and_pdf(tmp_path):
    picture = pw.Game(7).picture(mark="6c")
    for name in ("a.png", "a.PDF", "a.svg"):
        picture.save(tmp_path / name)
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")
    colours = {colour for _, colour in Image.open(tmp_path / "a.png").getcolors(10**6)}
    assert (0xFF, 0xE2, 0x7A, 255) in colours, "the marked card"
    with pytest.raises(ValueError, match=r"as \.svg, \.png or \.pdf"):
        picture.save(tmp_path / "a.docx")
