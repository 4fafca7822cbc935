import io
import re

import pytest
import uvloop
from PIL import Image

from botharness.engine.files import documents
from botharness.testing import text
from tests.chat.attachments.support import address, request, share
from tests.engine.files.samples import pdf, saved


def shown(name, content):
    document = uvloop.run(documents.read(name, content, documents.window_for(24_000)))
    return [Image.open(io.BytesIO(each.data)) for each in document.pictures]


def test_a_photo_is_turned_upright_scaled_down_and_stripped():
    exif = Image.Exif()
    exif[0x0112] = 6  # Taken with the camera on its side.
    (picture,) = shown("IMG.jpg", saved(Image.new("L", (4000, 2000)), format="JPEG", exif=exif))
    assert (picture.format, picture.size, dict(picture.getexif())) == ("JPEG", (784, 1568), {})


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "seen"),
    [
        ("RGBA", (0, 0, 0, 0), "PNG", (255, 255, 255)),
        ("I;16", 0x8000, "PNG", (127, 127, 127)),
        ("F", 0.5, "TIFF", (127, 127, 127)),
        ("CMYK", (0, 255, 255, 0), "TIFF", (255, 0, 0)),
    ],
)
def test_a_picture_keeps_its_colours_whatever_its_name(mode, colour, kind, seen):
    (picture,) = shown("download", saved(Image.new(mode, (8, 8), colour), format=kind))
    assert picture.getpixel((0, 0)) == seen


def test_a_scrolling_screenshot_comes_in_pieces_at_its_own_width():
    screenshot = Image.new("RGB", (800, 5000), "white")
    screenshot.putpixel((799, 4999), (0, 0, 255))
    pieces = shown("long.png", saved(screenshot, format="PNG"))
    assert ({each.width for each in pieces}, len(pieces)) == ({800}, 4)
    assert pieces[-1].getpixel((799, pieces[-1].height - 1)) == (0, 0, 255)


def test_a_page_is_shown_for_its_chart_but_not_for_a_rule():
    assert [len(shown("a.pdf", pdf(drawing=shape))) for shape in (b"9 9 50 70 re f", b"9 9 150 1 re f")] == [1, 0]


def test_read_pages_through_every_page_of_a_scan_once(chat, use):
    first, *rest = (Image.new("L", (200, 100), 100) for _ in range(10))
    first.save(chat.memory / "scan.pdf", save_all=True, append_images=rest)
    start = use("read", path="scan.pdf")
    end = use("read", path="scan.pdf", offset=int(re.search(r"Go on with offset=(\d+)", start)[1]))
    assert re.findall(r"Page (\d+) is a scan: picture", start + end) == [str(number) for number in range(1, 11)]


def test_the_host_converts_a_picture_that_browsers_cannot_show(chat, model):
    model.script = lambda _: text("Seen.")

    def preview(name, content):
        return request(chat.host, "GET", "attachment/preview", **address(chat, share(chat, name, content)))

    found = preview("scan.tiff", saved(Image.new("RGB", (40, 30)), format="TIFF"))
    assert (found.headers["Content-Type"], Image.open(io.BytesIO(found.body)).size) == ("image/png", (40, 30))
    assert preview("page.tiff", b"<script>").status == 415
