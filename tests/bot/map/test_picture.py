from io import BytesIO

import pytest
from PIL import Image

from bot.map.picture import HEIGHT, WIDTH, week_picture


@pytest.fixture
def no_system_fonts(monkeypatch, tmp_path):
    for name in ("XDG_DATA_HOME", "XDG_DATA_DIRS"):
        monkeypatch.setenv(name, str(tmp_path))


def test_circles_have_areas_in_proportion_to_their_discussions():
    image = Image.open(BytesIO(week_picture([("", 8), ("", 2)])))
    assert (image.format, image.size) == ("PNG", (WIDTH, HEIGHT))
    paper = image.getpixel((0, 0))
    large, small, *_ = sorted((count for count, colour in image.getcolors(10**6) if colour != paper), reverse=True)
    assert large / small == pytest.approx(4, rel=0.1)


def test_titles_are_written_in_their_circles_with_no_font_installed(no_system_fonts):
    assert week_picture([("Upgrade", 3)]) != week_picture([("Billing", 3)]) != week_picture([("", 3)])


@pytest.mark.skipif("sys.platform != 'linux'", reason="only there can the system's fonts be hidden")
def test_a_title_that_no_font_can_write_leaves_just_the_number(no_system_fonts):
    assert week_picture([("プラグインの設定", 3)]) == week_picture([("", 3)])


@pytest.mark.parametrize("topics", [[], [("x" * 3000, 1), ("two\nlines", 0)], [("Big", 10**6), *[("Tiny", 1)] * 11]])
def test_odd_input_still_makes_a_picture(topics):
    assert Image.open(BytesIO(week_picture(topics))).size == (WIDTH, HEIGHT)
