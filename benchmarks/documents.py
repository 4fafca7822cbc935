"""Processor time to read large documents, with the child process's start: `uv run python -m benchmarks.documents`."""

import asyncio
import datetime
import io
import os

import openpyxl
import pypdfium2

from benchmarks.kit import table
from botharness.engine.files import documents
from tests.engine.files.samples import pdf, saved


def long_pdf():
    lines = (b"BT /F 2 Tf 5 %d Td (%s) Tj ET " % (4 * line, b"The tide turns at noon. " * 4) for line in range(50))
    book = pypdfium2.PdfDocument.new()
    book.import_pages(pypdfium2.PdfDocument(pdf(drawing=b"".join(lines))), [0] * 200)
    book.save(file := io.BytesIO())
    return file.getvalue()


def long_sheet(*, in_euros=False):
    sheet = (workbook := openpyxl.Workbook(write_only=True)).create_sheet()
    for number in range(100_000):
        amount = openpyxl.cell.WriteOnlyCell(sheet, number / 7)
        amount.number_format = '"€"#,##0.00' if in_euros else "General"
        sheet.append([number, f"Customer {number % 5000}", datetime.date(2026, 1, 1 + number % 28), amount, "paid"])
    return saved(workbook)


def row(title, name, content):
    before = sum(os.times()[:4])
    asyncio.run(documents.read(name, content, documents.window_for(24_000)))
    return title, f"{sum(os.times()[:4]) - before:.2f} s", "2 s"


if __name__ == "__main__":
    files = [("A PDF of 200 pages", "a.pdf", long_pdf()), ("A sheet of 100,000 rows by 5", "a.xlsx", long_sheet())]
    files.append(("The same, with a column in euros", "a.xlsx", long_sheet(in_euros=True)))
    table(["Measure", "BotHarness", "Target"], (row(*each) for each in files))
