import asyncio
import datetime
import os
import re
import struct
import subprocess
import sys
from email.message import EmailMessage

import docx
import openpyxl
import psutil
import pytest
import uvloop
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from botharness.core.errors import Refusal
from botharness.engine.files import converters, documents
from botharness.engine.files.converters import protocol
from botharness.testing import wait_for
from tests.engine.files.samples import compound, links, pdf, saved, text_of, zipped

LOCK = b"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>" % (b"11" * 32, b"22" * 32)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.pdf", pdf()[:40], "damaged"),
        ("locked.pdf", pdf(LOCK), "password"),
        ("locked.docx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("empty.xlsx", b"", "empty"),
        ("old.doc", b"\xd0\xcf\x11\xe0", "damaged"),
        ("locked.doc", compound({"WordDocument": bytes(11) + b"\1"}), "password"),
        ("login.pdf", b"<html>Sign in</html>", "a web page"),
        ("store", b"SQLite format 3\0" + bytes(90), "SQLite database"),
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
    monkeypatch.setattr(protocol, "MAX_SECONDS", 0.001)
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


def test_a_pdf_is_read_by_page_and_a_page_without_text_says_so():
    assert text_of("Q3.PDF", pdf()) == "[Page 1]\nTotal: 42\n[Page 2]\n[Page 2 has no text: not shown.]\n"


@pytest.mark.parametrize("has_list_of_fields", [True, False])
def test_a_pdf_gives_its_answers_and_comments(has_list_of_fields):
    marks = [
        b"/Subtype/Widget/FT/Tx/T(amount)/V(4817.25)",
        b"/Subtype/Widget/FT/Tx/T(bank)",
        b"/Subtype/StrikeOut/T(Ann)/Contents(Too low)",
    ]
    assert text_of("claim", pdf(marks=marks, is_form=has_list_of_fields)).splitlines()[2:6] == [
        "[Field amount: 4817.25]",
        "[Field bank: (empty)]",
        "[Struck out by Ann: Total: 42]",
        "[Comment by Ann: Too low]",
    ]


@pytest.mark.parametrize(
    ("line", "is_struck"),
    [(b"53 103 14 .6", True), (b"20 98 47 .6", False), (b"5 103 190 .6", False)],
    ids=["through", "underline", "rule"],
)
def test_a_line_drawn_through_the_words_of_a_pdf_is_marked(line, is_struck):
    said = re.findall(r"Struck out above: (.*)]", text_of("a.pdf", pdf(drawing=line + b" re f")))
    assert said == ["42"] * is_struck


@pytest.mark.parametrize(
    ("drawn", "read"),
    [
        (b"(10) Tj /F 8 Tf 4 Ts (-2) Tj /F 12 Tf 0 Ts (kg) Tj", "10^(-2)kg"),
        (b"0 1 -1 0 150 20 Tm (10) Tj 4 Ts (6) Tj", "10^(6)"),
        (b"/F 8 Tf 4 Ts (1) Tj /F 12 Tf 0 Ts (25 people) Tj", "^(1)25 people"),
        (b"(10) Tj /F 8 Tf -3 Ts (2) Tj /F 12 Tf 0 Ts (5) Tj", "1025"),
        (b"(Sum) Tj /F 8 Tf 60 4 Td (7) Tj", "Sum 7"),
        (b"(10) Tj 4 Ts (6) Tj 0 Ts 400 0 Td (cropped) Tj", "10^(6)"),
    ],
    ids=["exponent", "turned", "footnote", "lowered", "next cell", "beyond the edge"],
)
def test_raised_digits_in_a_pdf_are_marked(drawn, read):
    text = text_of("a.pdf", pdf(drawing=b"q BT /F 12 Tf 20 150 Td %b ET Q" % drawn))
    assert read in map(str.strip, text.splitlines())


def test_formatting_that_changes_the_meaning_is_marked():
    paragraph = (document := docx.Document()).add_paragraph("10")
    paragraph.add_run("6").font.superscript = paragraph.add_run(" old").font.strike = True
    (row,) = document.add_table(1, 1).rows
    row.cells[0].text = "Fee"
    row._tr.get_or_add_trPr().append(parse_xml(f'<w:del {nsdecls("w")} w:author="A"/>'))
    assert text_of("a.docx", saved(document)).splitlines()[1:] == ["10^(6)[Struck out: old]", "[Deleted by A: Fee]"]

    content = """<document><style name="a"><text text-position="super 58%"/></style>
        <style name="b"><text text-line-through-style="solid"/></style>
        <style name="c"><page visibility="hidden"/></style>
        <body><presentation><page style-name="c"><p>10<span style-name="a">6</span><span style-name="b">old</span></p>
        </page></presentation></body></document>"""
    file = zipped({"mimetype": "application/vnd.oasis.opendocument.presentation", "content.xml": content})
    assert text_of("a.odp", file) == "[Slide 1, hidden]\n10^(6)[Struck out: old]\n"


def test_a_word_file_keeps_its_order_numbers_and_margins():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.add_heading("季度报告")
    table = document.add_table(1, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "上海"
    table.cell(0, 2).text = "5"
    for text in ("Pay", "Leave"):
        document.add_paragraph(text, style="List Number")
    assert text_of("报告.docx", saved(document)) == "[Header: Draft]\n季度报告\n上海 |  | 5\n1. Pay\n2. Leave\n"


def test_a_word_files_changes_comments_and_text_boxes_are_marked_where_they_stand():
    document = docx.Document()
    paragraph = document.add_paragraph("Pay in ")
    box = "<w:txbxContent><w:p><w:r><w:t>Net</w:t></w:r></w:p></w:txbxContent>"
    added = f"""<w:p {nsdecls("w")} xmlns:mc="mc"><w:del w:author="A"><w:r><w:delText>30</w:delText></w:r></w:del>
        <w:ins w:author="A"><w:r><w:t>90</w:t></w:r></w:ins>
        <mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:p>"""
    paragraph._p.extend(parse_xml(added))
    document.add_comment(paragraph.add_run(" days."), text="No", author="B")
    notice, line = text_of("terms.docx", saved(document)).splitlines()
    assert "tracked changes" in notice
    assert line == "Pay in [Deleted by A: 30][Inserted by A: 90][Text box: Net] days.[Comment by B: No]"


def test_a_workbook_is_csv_by_sheet_with_cells_where_they_were():
    workbook = openpyxl.Workbook()
    for row in ([], ["007", "a, b", "日期"], [12, 0.1 + 0.2, datetime.date(2026, 2, 1)], [6222021234567891, 1e30]):
        workbook.active.append(row)
    workbook.create_sheet("空").sheet_state = "hidden"
    rows = ',,\n007,"a, b",日期\n12,0.3,2026-02-01\n6222021234567891,1e+30,\n'
    assert text_of("a.xlsx", saved(workbook)) == f"[Sheet Sheet]\n{rows}[Sheet 空, hidden]\n"


def test_a_sheet_says_what_its_values_do_not():
    sheet = openpyxl.Workbook().active
    for row in ([1, "#DIV/0!"], [2], ["=SUM(A1:A2)", '=IF(A1<2,"a")']):
        sheet.append(row)
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True
    sheet.merge_cells("A2:B2")
    sheet.oddHeader.center.text = "In thousands"
    sheet["A1"].comment = openpyxl.comments.Comment("Check", "C")
    _, notice, *lines = text_of("a.xlsx", saved(sheet.parent)).splitlines()
    assert "not been calculated" in notice
    assert lines == [
        "[Hidden rows, included below: 2]",
        "[Hidden columns, included below: B]",
        "[Merged, with the value in the first cell: A2:B2]",
        "[Header: In thousands]",
        "[Comment on A1 by C: Check]",
        *("1,#DIV/0!", "2,", '=SUM(A1:A2),"=IF(A1<2,""a"")"'),
    ]


def test_slides_come_in_their_shown_order_with_their_notes():
    def slide(text, more="", style=""):
        return f'<sld {more} xmlns:r="x/relationships"><sp><p><r>{style}<t>{text}</t></r></p></sp></sld>'

    order = '<sldId id="9" r:id="1"/><sldId id="8" r:id="0"/>'
    deck = {
        "[Content_Types].xml": "",
        "_rels/.rels": links(("officeDocument", "ppt/p.xml")),
        "ppt/p.xml": f'<p xmlns:r="x/relationships"><sldIdLst>{order}</sldIdLst></p>',
        "ppt/_rels/p.xml.rels": links(("slide", "a.xml"), ("slide", "/ppt/b.xml")),
        "ppt/_rels/b.xml.rels": links(
            ("notesSlide", "n.xml"), ("hyperlink", 'https://example.com" TargetMode="External')
        ),
        "ppt/a.xml": slide("Costs", 'show="0"', '<rPr strike="sngStrike"/>'),
        "ppt/b.xml": slide("Plan", style='<rPr><hlinkClick r:id="1"/></rPr>'),
        "ppt/n.xml": slide("Slowly"),
    }
    assert text_of("a.pptx", zipped(deck)) == (
        "[Slide 1]\n[Plan](https://example.com)\n[Notes]\nSlowly\n[Slide 2, hidden]\n[Struck out: Costs]\n"
    )


def test_an_open_document_text_keeps_its_changes_and_notes():
    content = """<document><body><text><tracked-changes><changed-region id="1"><deletion>
        <change-info><creator>A</creator></change-info><p>30</p></deletion></changed-region></tracked-changes>
        <p>In<s/><change change-id="1"/> days<annotation><creator>B</creator><date>2026</date><p>No</p></annotation></p>
        </text></body></document>"""
    file = zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
    assert text_of("a.odt", file).splitlines()[1:] == ["In [Deleted by A: 30] days[Comment by B: No]"]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("bank.xls", "<table><tr><td>Café</td><td>3</td></tr></table>".encode("cp1252"), "| Café | 3 |"),
        ("bank.xls", "日期\t金额\r\n".encode("utf-16"), "日期\t金额\n"),
        ("a.doc", rb"{\rtf1\ansi Caf\'e9 {\deleted 30}{\revised 90}}", "Café [Deleted: 30][Inserted: 90]"),
        (
            "a.zip",
            zipped({"1234567890.txt": "abc"}).replace(b"1234567890", "合同的附件".encode("gbk")),
            "合同的附件.txt (3",
        ),
    ],
    ids=["html", "tabs", "rtf", "zip"],
)
def test_a_file_is_read_as_what_it_holds(name, content, said):
    assert said in text_of(name, content)


def test_an_email_gives_its_forwarded_messages_and_attachments():
    inner, outer = EmailMessage(), EmailMessage()
    inner["Subject"] = "发票"
    inner.set_content("请付款", charset="gb2312")
    inner.add_attachment(pdf(), "application", "octet-stream", filename="bill.pdf")
    outer.set_content("View this in a browser")
    outer.add_alternative("<p>See below</p>", subtype="html")
    outer.add_attachment(inner)
    outer.add_attachment(b"%PDF-cut", "application", "pdf", filename="cut.pdf")
    text = text_of("a.eml", "From: 张三的公司 <a@example.com>\n".encode("gbk") + outer.as_bytes())
    assert re.match(
        "(?s)From: 张三的公司 <a@example.com>\n\nSee below.*发票\n\n请付款.*Total: 42.*cut.pdf.*damaged", text
    )


def test_an_outlook_message_reads_as_an_email_does():
    def text(number, value):
        return {f"__substg1.0_{number}001F": value.encode("utf-16-le")}

    attached = text("3707", "a.txt") | {"__substg1.0_37010102": b"Inside"}
    properties = {"__properties_version1.0": bytes(32) + struct.pack("<IIQ", 0x00390040, 0, 116444736000000000)}
    file = compound(properties | text("0037", "发票") | text("1000", "Hello") | {"__attach_version1.0_#0": attached})
    assert text_of("a.msg", file) == (
        "Date: 1970-01-01 00:00:00+00:00\nSubject: 发票\n\nHello\n[Attachment a.txt, 6 bytes]\nInside\n[End of a.txt]\n"
    )
