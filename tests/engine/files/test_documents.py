import asyncio
import datetime
import io
import os
import random
import subprocess
import sys

import docx
import openpyxl
import psutil
import pytest
import uvloop
from PIL import Image

from botharness.core.errors import Refusal
from botharness.engine.files import converters, documents
from botharness.testing import wait_for


def text_of(name, content):
    return uvloop.run(documents.text_of(name, content))


def picture_of(name, content):
    return uvloop.run(documents.picture_of(name, content))


def saved(thing, **options):
    thing.save(file := io.BytesIO(), **options)
    return file.getvalue()


def pdf(trailer=b""):
    """One page of text and one without."""
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]%s>>"
    drawing = b"BT /F 12 Tf 20 100 Td (Total: 42) Tj ET"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>",
        page % b"/Contents 5 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>",
        page % b"",
        b"<</Length %d>>stream\n%s\nendstream" % (len(drawing), drawing),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, start=1))
    return b"%%PDF-1.4\n%strailer\n<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def test_a_pdf_is_read_by_page_and_a_page_without_text_says_so():
    assert text_of("Q3.PDF", pdf()) == "[Page 1]\nTotal: 42\n[Page 2]\n[No text: the page is blank, or a scan.]\n"


def test_a_word_file_keeps_its_paragraphs_and_tables_in_order():
    document = docx.Document()
    document.add_heading("季度报告")
    for row, texts in zip(document.add_table(2, 2).rows, [("City", "Sales"), ("上海", "12")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    document.add_paragraph("The end.")
    assert text_of("报告.docx", saved(document)) == "季度报告\nCity | Sales\n上海 | 12\nThe end.\n"


def test_a_workbook_is_csv_by_sheet_with_cells_where_they_were():
    workbook = openpyxl.Workbook()
    for row in ([], ["007", "a, b", "日期"], [12, 0.1 + 0.2, datetime.date(2026, 2, 1)]):
        workbook.active.append(row)
    workbook.create_sheet("空")
    expected = '[Sheet Sheet]\n,,\n007,"a, b",日期\n12,0.3,2026-02-01\n[Sheet 空]\n'
    assert text_of("a.xlsx", saved(workbook)) == expected


def test_other_files_are_not_documents():
    assert text_of("notes.txt", b"%PDF") is None


LOCK = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.pdf", pdf()[:40], "damaged"),
        ("locked.pdf", pdf(LOCK), "password"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("empty.xlsx", b"", "damaged"),
        ("old.doc", b"\xd0\xcf\x11\xe0", ".docx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_names_the_cause(name, content, cause):
    with pytest.raises(Refusal, match=f"^{name} .*{cause}"):
        text_of(name, content)


@pytest.mark.skipif(sys.platform != "linux", reason="macOS has no limit on address space")
def test_a_small_file_that_unpacks_to_gigabytes_is_refused():
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["ZZ1000000"] = 1
    with pytest.raises(Refusal, match="too large"):
        text_of("corners.xlsx", saved(workbook))


def test_a_parser_that_takes_too_long_is_ended(monkeypatch):
    monkeypatch.setattr(converters, "MAX_SECONDS", 0.001)
    with pytest.raises(Refusal, match="took over"):
        text_of("slow.pdf", pdf())


def test_a_parser_is_ended_with_the_call_that_started_it():
    def is_parser(cmdline, ppid):
        return ppid == os.getpid() and converters.__name__ in (cmdline or ())

    def parsers():
        return [each for each in psutil.process_iter(["cmdline", "ppid"]) if is_parser(**each.info)]

    async def start_and_stop():
        page = '<a href="x">word</a>' * 1_000_000
        reading = asyncio.create_task(documents.markdown_of("https://example.com/", page))
        await asyncio.to_thread(wait_for, parsers)
        reading.cancel()
        await asyncio.wait([reading])
        return reading.cancelled()

    assert uvloop.run(start_and_stop())
    wait_for(lambda: not parsers(), seconds=1)


def test_no_parser_is_loaded_into_the_host():
    program = (
        "import asyncio, sys; from botharness.engine.files.documents import text_of;"
        "asyncio.run(text_of('a.pdf', sys.stdin.buffer.read())); assert 'pypdfium2' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], input=pdf(), check=True)


def test_a_photo_is_turned_upright_scaled_down_and_stripped():
    photo = Image.frombytes("L", (400, 200), random.Random(1).randbytes(80_000)).resize((4000, 2000))
    exif = Image.Exif()
    exif[0x0112] = 6  # Taken with the camera on its side.
    picture = picture_of("IMG.jpg", saved(photo, format="JPEG", exif=exif))
    shown = Image.open(io.BytesIO(picture.data))
    assert (picture.media_type, shown.size, dict(shown.getexif())) == ("image/jpeg", (784, 1568), {})


def test_a_transparent_picture_is_shown_on_white():
    picture = picture_of("logo", saved(Image.new("RGBA", (8, 8)), format="PNG"))
    assert picture.media_type == "image/png"
    assert Image.open(io.BytesIO(picture.data)).getpixel((0, 0)) == (255, 255, 255)


def test_a_merged_cell_gives_its_text_once():
    document = docx.Document()
    table = document.add_table(1, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "100"
    table.cell(0, 2).text = "5"
    assert text_of("a.docx", saved(document)) == "100 |  | 5\n"


def test_a_long_whole_number_keeps_every_digit():
    workbook = openpyxl.Workbook()
    workbook.active.append([6222021234567891, 1e30])
    assert text_of("a.xlsx", saved(workbook)) == "[Sheet Sheet]\n6222021234567891,1e+30\n"


def test_a_16_bit_picture_keeps_its_greys():
    picture = picture_of("scan.png", saved(Image.new("I;16", (8, 8), 0x8000), format="PNG"))
    assert Image.open(io.BytesIO(picture.data)).getpixel((0, 0)) == (128, 128, 128)
