"""A sheet gives the formatting that changes what its cells mean."""

import csv
import io
import re
from random import Random
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from botharness.engine.files.converters import workbooks
from botharness.engine.files.converters.number_formats import number_format
from tests.engine.files.samples import links, saved, text_of, zipped

EXPENSES = ["rent,02134,€900", "[Struck-out row] cancelled,2135,$500", "[Struck out: fee] tax,[Struck out: 7],15%"]
ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'


def lines_of(content):
    return "".join(workbooks.read(content)).splitlines()[1:]


@pytest.mark.parametrize(
    ("code", "number", "shown"),
    [
        ("00000", 2134, "02134"),
        ("00000", 21.5, "21.5"),
        (r"[<=99999]00000;00000\-0000", 21341234, "02134-1234"),
        (r"[<=9999999]###\-####;\(###\)\ ###\-####", 6175550100, "(617) 555-0100"),
        ('"INV-"0000', 7, "INV-0007"),
        (ACCOUNTING, -1234.567, "-$1234.567"),
        (ACCOUNTING, 0, "$0"),
        (r"#,##0.00\ [$€-407];[Red]\-#,##0.00\ [$€-407]", -5, "-5 €"),
        ('0.00" Cr";0.00" Dr"', -5, "-5 Dr"),
        ("0.0%", 0.07, "7%"),
        ('0"%"', 7, "7%"),
        ('General" kg"', 2.5, "2.5 kg"),
        ('$0.0,,"M"', 2500000, "$2500000"),
        (r'0\.0000"万"', 123456, "12.3456万"),
        (r'0\.0000"万"', 123456.78, "123456.78"),
        ('"Yes";;"No"', 0, "0 (No)"),
        *((code, -2.5, "-2.5") for code in ("#,##0;(#,##0)", "0.00E+00", "# ??/16", r"0\ _€", ";;;", "@", "")),
    ],
)
def test_a_number_keeps_its_digits_and_gains_its_meaning(code, number, shown):
    assert number_format(code).look(number).spell(number) == shown


def test_an_excel_sheet_shows_currencies_zeros_and_what_is_struck_out():
    sheet = openpyxl.Workbook().active
    partly = CellRichText(TextBlock(InlineFont(strike=True), "fee"), " tax")
    for row in (["rent", 2134, 900], ["cancelled", 2135, 500], [partly, 7, 0.15]):
        sheet.append(row)
    for cell, code in {"B1": "00000", "C1": '"€"#,##0', "C2": '"$"#,##0', "C3": "0%"}.items():
        sheet[cell].number_format = code
    for cell in (*sheet[2], sheet["B3"], sheet["C9"]):
        cell.font = Font(strike=True)
    sheet.conditional_formatting.add("A1:A3", FormulaRule(formula=["$C1>600"], font=Font(strike=True)))
    rule = "[Struck out by a rule, and not marked below: A1:A3 if $C1>600]"
    assert text_of("a.xlsx", saved(sheet.parent)).splitlines()[1:] == [rule, *EXPENSES]


def test_excel_strikes_the_start_of_a_text_through_its_cell():
    sheet = openpyxl.Workbook().active
    sheet["A1"], sheet["A1"].font = 1, Font(strike=True)
    with ZipFile(io.BytesIO(saved(sheet.parent))) as file:
        parts = {name: file.read(name).decode() for name in file.namelist()}
    name = "xl/worksheets/sheet1.xml"
    parts[name] = re.sub("<c .*</c>", '<c t="s" s="1" r="A1"><v>0</v></c>', parts[name])
    parts["xl/sharedStrings.xml"] = "<sst><si><r><t>500</t></r><r><rPr><b/></rPr><t>400</t></r></si></sst>"
    related = (("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml"), ("sharedStrings", "sharedStrings.xml"))
    parts["xl/_rels/workbook.xml.rels"] = links(*related).replace('Id="0"', 'Id="rId1"')
    assert lines_of(zipped(parts)) == ["[Struck out: 500]400"]


def test_an_open_document_sheet_shows_the_same():
    def cell(value, style="", more='office:value-type="float"'):
        style = style and f'table:style-name="{style}"'
        if isinstance(value, str):
            return f'<table:table-cell {style} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell {more} office:value="{value}" {style}/>'

    def row(*cells, repeats=1):
        return f'<table:table-row table:number-rows-repeated="{repeats}">{"".join(cells)}</table:table-row>'

    styles = """
        <number:number-style style:name="N1"><number:number number:min-integer-digits="5"/></number:number-style>
        <number:currency-style style:name="N2P0"><number:currency-symbol>€</number:currency-symbol><number:number/>
        </number:currency-style>
        <number:text-style style:name="N2"><style:map style:condition="value()&gt;0" style:apply-style-name="N2P0"/>
        </number:text-style>
        <number:number-style style:name="N3"><number:text>$</number:text><number:number/></number:number-style>
        <style:style style:name="zip" style:family="table-cell" style:data-style-name="N1"/>
        <style:style style:name="euro" style:family="table-cell" style:data-style-name="N2"/>
        <style:style style:name="gone" style:family="table-cell">
        <style:text-properties style:text-line-through-style="solid"/></style:style>
        <style:style style:name="both" style:family="table-cell" style:parent-style-name="gone"
        style:data-style-name="N3"/>
        <style:style style:name="T" style:family="text"><style:text-properties style:text-line-through-type="single"/>
        </style:style>"""
    partly = '<text:span text:style-name="T">fee</text:span><text:s/>tax'
    table = [
        '<table:table-column/><table:table-column table:default-cell-style-name="zip"/>',
        row(cell("rent"), cell(2134), cell(900, "euro"), repeats=2),
        row(cell("cancelled", "gone"), cell(2135, "gone"), cell(500, "both")),
        row(cell(partly), cell(7, "gone"), cell(0.15, more='office:value-type="percentage"')),
        row(cell(3, more='office:value-type="currency" office:currency="CHF" table:number-columns-repeated="3"')),
        row('<table:table-cell table:style-name="gone" table:number-columns-repeated="16384"/>', repeats=1_000_000),
    ]
    names = " ".join(f'xmlns:{each}="{each}"' for each in ("office", "style", "number", "table", "text"))
    content = (
        f"<office:document-content {names}><office:automatic-styles>{styles}</office:automatic-styles><office:body>"
        f'<office:spreadsheet><table:table table:name="R&amp;D">{"".join(table)}</table:table></office:spreadsheet>'
        "</office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    file = zipped({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})
    assert text_of("a.ods", file).splitlines() == ["[Sheet R&D]", EXPENSES[0], *EXPENSES, "CHF 3,00003,CHF 3"]


def test_each_currency_is_given_once_by_a_range_or_else_in_its_cell():
    for seed in range(20):
        random, sheet = Random(seed), openpyxl.Workbook().active
        columns = [random.choices(["€", "$", ""], [20, *random.choices([0, 1], k=2)], k=15) for _ in "ABC"]
        for column, signs in enumerate(columns, start=1):
            for row, sign in enumerate(signs, start=1):
                sheet.cell(row, column, row).number_format = f'"{sign}"0'
        lines = lines_of(saved(sheet.parent))
        rows = list(csv.reader(lines[-15:]))
        ranges = re.findall(r"(\w)(\d+):\w(\d+)", "".join(each for each in lines if each.startswith("[In €")))
        for letter, first, last in ranges:
            for row in rows[int(first) - 1 : int(last)]:
                row["ABC".index(letter)] = "€" + row["ABC".index(letter)]
        assert rows == [[f"{signs[at]}{at + 1}" for signs in columns] for at in range(15)], seed
        assert len(ranges) >= sum(set(signs) == {"€"} for signs in columns)
