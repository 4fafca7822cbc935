"""A workbook as CSV by sheet. What CSV cannot hold is said above each sheet's rows."""

import csv
import io
from collections.abc import Iterator
from datetime import timedelta

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from botharness.engine.files.converters import open_document
from botharness.engine.files.converters.cells import Rows, written
from botharness.engine.files.converters.packages import Package
from botharness.engine.files.converters.parts import ENCRYPTED, Parts, Unreadable, some
from botharness.engine.files.converters.sheet_notes import ExcelNotes, OpenDocumentNotes

#: Past this, the next sheet's name may not be on the first page that a model reads.
_MANY_ROWS = 50
_OLD_FORMAT = (
    "[Not read from this format: comments, charts, formulas, number formats, striking out,"
    " and which rows are hidden.]\n"
)
_REWRITTEN = frozenset((float, CellError, timedelta))


def read(content: bytes) -> Parts:
    notes = _notes(content)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError as error:
        raise Unreadable(ENCRYPTED) from error
    if notes:
        yield from notes.left_out()
    else:
        yield _OLD_FORMAT
    for index, about in enumerate(workbook.sheets_metadata):
        yield f"[Sheet {about.name}{', hidden' * (about.visible != SheetVisibleEnum.Visible)}]\n"
        rows: Rows = []
        if about.typ == SheetTypeEnum.WorkSheet:
            # Empty leading rows and columns are kept, so that a cell's address can be counted off.
            sheet = workbook.get_sheet_by_index(index, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        if len(rows) > _MANY_ROWS and (later := workbook.sheet_names[index + 1 :]):
            yield f"[{len(rows)} rows. The sheets after it: {some(later)}]\n"
        if notes:
            yield from notes.of(about.name, rows)
        yield from _table(rows)


def _notes(content: bytes) -> ExcelNotes | OpenDocumentNotes | None:
    if not content.startswith(b"PK"):
        return None
    if "content.xml" in (package := Package(content)).names:
        open_document.require_open(package)
        return OpenDocumentNotes(package)
    return ExcelNotes(package) if package.main().endswith(".xml") else None


def _table(rows: Rows) -> Iterator[str]:
    for start in range(0, len(rows), 10_000):
        table = io.StringIO()
        cells = (
            [written(each) if type(each) in _REWRITTEN else each for each in row]
            for row in rows[start : start + 10_000]
        )
        csv.writer(table, lineterminator="\n").writerows(cells)
        yield table.getvalue()
