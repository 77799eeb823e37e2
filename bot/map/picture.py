"""The picture of the week: a numbered circle for each topic, sized by its discussions."""

import colorsys
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import BytesIO
from typing import cast

from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

from analysis.maps.packing import Circle, pack_into

WIDTH, HEIGHT, MARGIN = 1200, 860, 28
# Pillow does not smooth the edges of shapes, so draw large and shrink.
_OVERSAMPLING = 2
# Slack shows the picture at about half size, where smaller type cannot be read.
_TYPE_SIZES = range(40, 13, -2)
_MAX_LINES = 4
_PAPER, _INK = "#fbfaf7", "#1d2127"
# The usual fonts of Linux, macOS and Windows, European before Japanese. Pillow looks in the system's font folders.
_SYSTEM_FONTS = (
    *("DejaVuSans-Bold.ttf", "NotoSans-Bold.ttf", "LiberationSans-Bold.ttf", "Arial Bold.ttf", "arialbd.ttf"),
    *("NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc", "Hiragino Sans GB.ttc", "YuGothB.ttc"),
)
_NO_SUCH_CHARACTER = "\U0010ffff"


def week_picture(topics: Sequence[tuple[str, int]]) -> bytes:
    """A PNG of (title, discussions) pairs, numbered from 1 in the order given.

    A title that does not fit, or that no font can write, is left to the numbered list beside the picture.
    """
    image = Image.new("RGB", (WIDTH * _OVERSAMPLING, HEIGHT * _OVERSAMPLING), _PAPER)
    draw, fonts = ImageDraw.Draw(image), list(_fonts())
    circles = pack_into([max(size, 1) for _, size in topics], WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN)
    for number, ((title, size), (centre, radius)) in enumerate(zip(topics, circles, strict=True), start=1):
        circle = Circle((centre + complex(WIDTH, HEIGHT) / 2) * _OVERSAMPLING, radius * _OVERSAMPLING)
        x, y, r = circle.centre.real, circle.centre.imag, circle.radius
        draw.ellipse((x - r, y - r, x + r, y + r), _colour(number, 0.87))
        _label(draw, fonts, circle, number, " ".join(title.split()), size)
    png = BytesIO()
    image.reduce(_OVERSAMPLING).save(png, "PNG")
    return png.getvalue()


def _label(
    draw: ImageDraw.ImageDraw, fonts: list[FreeTypeFont], circle: Circle, number: int, title: str, size: int
) -> None:
    x, y, accent = circle.centre.real, circle.centre.imag, _colour(number, 0.3)
    font = next((font for font in fonts if can_write(font, title)), None)
    fitting = font and _wrapped(title, font, circle.radius)
    if not fitting:
        draw.text((x, y), str(number), accent, fonts[0].font_variant(size=max(circle.radius * 0.7, 1)), "mm")
        return
    lines, font = fitting
    leading = font.size * 1.2
    small = fonts[0].font_variant(size=min(font.size * 0.72, circle.radius * 0.14))
    top = y - leading * (len(lines) - 1) / 2
    draw.text((x, top - leading * 1.05), str(number), accent, fonts[0].font_variant(size=font.size * 0.85), "mm")
    for row, line in enumerate(lines):
        draw.text((x, top + row * leading), line, _INK, font, "mm")
    draw.text((x, top + len(lines) * leading), f"{size:,} discussion{'s' * (size != 1)}", accent, small, "mm")


def _wrapped(title: str, font: FreeTypeFont, radius: float) -> tuple[list[str], FreeTypeFont] | None:
    """The largest setting of the title that leaves room in the circle for a line above and a line below."""
    # Japanese may break anywhere; other text only between words.
    anywhere = any(unicodedata.east_asian_width(character) == "W" for character in title)
    wrappings = [textwrap.wrap(title, width, break_long_words=anywhere) for width in range(30, 2, -1)]
    for size in _TYPE_SIZES:
        sized = font.font_variant(size=size * _OVERSAMPLING)
        for lines in wrappings:
            if 0 < len(lines) <= _MAX_LINES:
                corner = complex(max(map(sized.getlength, lines)), len(lines) * sized.size * 1.2) / 2
                if abs(corner) < radius * 0.88 and corner.imag + sized.size * 1.2 < radius * 0.8:
                    return lines, sized
    return None


def can_write(font: FreeTypeFont, text: str) -> bool:
    """False if a character would come out as a box, or runs right to left, which not every Pillow can set."""
    box = bytes(font.getmask(_NO_SUCH_CHARACTER))
    return not any(
        unicodedata.bidirectional(character) in ("R", "AL") or bytes(font.getmask(character)) == box
        for character in set(text) - {" "}
    )


def _fonts() -> Iterator[FreeTypeFont]:
    for name in _SYSTEM_FONTS:
        with suppress(OSError):
            yield ImageFont.truetype(name, 24)
    yield cast(FreeTypeFont, ImageFont.load_default(24))  # Pillow's own, which is enough for English


def _colour(number: int, lightness: float) -> tuple[int, ...]:
    # Steps of the golden angle keep any run of hues apart.
    hue = (0.2 + number * 0.382) % 1
    return tuple(round(255 * part) for part in colorsys.hls_to_rgb(hue, lightness, 0.58))
