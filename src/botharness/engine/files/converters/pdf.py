"""A PDF by page: its text, the answers in its form, its comments, and a picture of what is not text."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import pypdfium2
from pypdfium2 import raw

from botharness.engine.files.converters import pdf_text
from botharness.engine.files.converters.parts import ENCRYPTED, Figure, Parts, Unreadable, remark, some

if TYPE_CHECKING:
    from PIL.Image import Image

_MARKS = {
    raw.FPDF_ANNOT_HIGHLIGHT: "Highlighted",
    raw.FPDF_ANNOT_UNDERLINE: "Underlined",
    raw.FPDF_ANNOT_SQUIGGLY: "Underlined",
    raw.FPDF_ANNOT_STRIKEOUT: "Struck out",
    raw.FPDF_ANNOT_REDACT: "Marked for redaction",
}
_WRITTEN = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_LINK)
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
#: In points. Anything thinner is a rule or an underline.
_THINNEST_SHAPE = 4
#: A page with more lines and shapes is a drawing or a large table.
_MOST_LINES = 200
#: Of a page's area. Less is a logo.
_SMALLEST_FIGURE = 0.03
#: A scan may carry a page number or a scanner's watermark as text.
_FEW_CHARACTERS = 100


def read(content: bytes) -> Parts:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(ENCRYPTED) from error
        raise
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        yield "[This is an XFA form, whose fields and answers are not read. Ask for it printed to PDF.]\n"
    else:
        document.init_forms()
    if count := document.count_attachments():
        yield f"[Attached files, not read: {some(document.get_attachment(i).get_name() for i in range(count))}]\n"
    for index, page in enumerate(document):
        yield f"[Page {index + 1}]\n"
        yield from _page(document, index, page)
        page.close()


def _page(document: Any, index: int, page: Any) -> Parts:
    letters = page.get_textpage()
    if text := pdf_text.text_of(page, letters):
        yield f"{text}\n"
        yield from _struck_out(page, letters)
    is_marked = False
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, number)
        kind = raw.FPDFAnnot_GetSubtype(annotation)
        if kind == raw.FPDF_ANNOT_WIDGET:
            yield from _field(document.formenv, annotation)
        elif kind == raw.FPDF_ANNOT_LINK:
            yield from _link(document, annotation, text)
        elif kind != raw.FPDF_ANNOT_POPUP:
            yield from _comment(annotation, kind, letters)
            is_marked |= kind not in _WRITTEN and kind not in _MARKS
        raw.FPDFPage_CloseAnnot(annotation)
    width, height = page.get_size()
    covered = _covered(page, width * height)
    draw = partial(_drawn, document, index)
    if (covered > 0.5 and len(text) < _FEW_CHARACTERS) or (not text and (covered or is_marked)) or _is_garbled(text):
        yield from _scan(draw, index, width, height)
    elif is_marked:
        yield Figure(f"Page {index + 1} has a stamp, signature or drawing", draw)
    elif covered:
        shown: Any = "if there is room" if covered >= _SMALLEST_FIGURE else "if asked for"
        yield Figure(f"Page {index + 1} has graphics", draw, shown)
    elif not text:
        yield Figure(f"Page {index + 1} has no text", draw, "if asked for")


def _struck_out(page: Any, letters: Any) -> Iterator[str]:
    """A word processor exports deleted text as any other, and draws a line through it."""
    left, bottom, right, top = corners = [ctypes.c_float() for _ in range(4)]
    items = (raw.FPDFPage_GetObject(page.raw, number) for number in range(raw.FPDFPage_CountObjects(page.raw)))
    for item in islice((each for each in items if raw.FPDFPageObj_GetType(each) == raw.FPDF_PAGEOBJ_PATH), _MOST_LINES):
        raw.FPDFPageObj_GetBounds(item, *corners)
        start, end, height = left.value + 2, right.value - 2, (top.value + bottom.value) / 2
        is_line = top.value - bottom.value < _THINNEST_SHAPE and start < end
        if is_line and _crosses(letters, start, height) and _crosses(letters, end, height):
            struck = letters.get_text_bounded(start, height, end, height + 0.1).strip()
            yield f"{remark('Struck out above', None, struck)}\n" * bool(struck)


def _crosses(letters: Any, x: float, y: float) -> bool:
    """Whether the point is in a character, and higher than an underline would be."""
    if (index := raw.FPDFText_GetCharIndexAtPos(letters, x, y, 8, 0)) < 0:
        return False
    raw.FPDFText_GetCharOrigin(letters, index, ctypes.c_double(), baseline := ctypes.c_double())
    return y > baseline.value + 1


def _scan(draw: Callable[..., "Image"], index: int, width: float, height: float) -> Parts:
    from botharness.engine.files.converters import pictures

    scale = 1000 / min(width, height)
    if not pictures.is_long(width * scale, height * scale):
        yield Figure(f"Page {index + 1} is a scan", draw, "always")
        return
    for label, (left, top, right, bottom) in pictures.pieces(int(width * scale), int(height * scale)):
        margins = (left / scale, height - bottom / scale, width - right / scale, top / scale)
        yield Figure(f"Page {index + 1} is a scan, {label}", partial(draw, scale, margins), "always")


def _drawn(document: Any, index: int, scale: float = 0, margins: tuple[float, ...] = (0, 0, 0, 0)) -> "Image":
    from botharness.engine.files.converters.pictures import LONGEST_SIDE

    page = document[index]
    picture: Image = page.render(scale or (LONGEST_SIDE - 1) / max(page.get_size()), crop=margins).to_pil()
    return picture


def _is_garbled(text: str) -> bool:
    """A font without a table of its characters gives control codes, or codes for private use."""
    sample = "".join(text[:400].split())
    return sum(not character.isprintable() or character == "\ufffd" for character in sample) * 3 > len(sample)


def _covered(page: Any, area: float) -> float:
    """The share of the page under pictures and shapes."""
    left, bottom, right, top = corners = [ctypes.c_float() for _ in range(4)]
    covered, handle = 0.0, page.raw
    for number in range(raw.FPDFPage_CountObjects(handle)):
        item = raw.FPDFPage_GetObject(handle, number)
        if (kind := raw.FPDFPageObj_GetType(item)) == raw.FPDF_PAGEOBJ_TEXT or not _is_graphic(item, kind):
            continue
        raw.FPDFPageObj_GetBounds(item, *corners)
        width, height = right.value - left.value, top.value - bottom.value
        is_background = kind == raw.FPDF_PAGEOBJ_PATH and width * height > 0.9 * area
        if min(width, height) > _THINNEST_SHAPE and not is_background:
            covered += width * height / area
        if covered > 0.5:
            break
    return covered


def _is_graphic(item: Any, kind: int) -> bool:
    if kind != raw.FPDF_PAGEOBJ_FORM:
        return bool(kind != raw.FPDF_PAGEOBJ_TEXT)
    inside = (raw.FPDFFormObj_GetObject(item, number) for number in range(raw.FPDFFormObj_CountObjects(item)))
    return any(_is_graphic(each, raw.FPDFPageObj_GetType(each)) for each in inside)


def _field(form: Any, annotation: Any) -> Iterator[str]:
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation) if form else -1
    if kind == raw.FPDF_FORMFIELD_PUSHBUTTON:
        return
    if kind < 0:  # Merging or splitting PDFs often loses the list of fields, and leaves them on the page.
        name, value = (_string(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"T", b"V"))
    else:
        name = _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
        value = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
        if (label := _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)) not in ("", name):
            name = f"{name} ({label})"
    if kind in _TICKED:
        option = _string(raw.FPDFAnnot_GetFormFieldExportValue, form, annotation)
        state = "ticked" if raw.FPDFAnnot_IsChecked(form, annotation) else "not ticked"
        value = state if option in ("", "Yes", "On") else f"{option}, {state}"
    elif kind == raw.FPDF_FORMFIELD_SIGNATURE:
        value = "signed" if raw.FPDFAnnot_HasKey(annotation, b"V") else "not signed"
    elif kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = (each for each in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, each))
        value = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, each) for each in chosen) or value
    yield remark(f"Field {name}", None, value or "(empty)") + "\n"


def _comment(annotation: Any, kind: int, letters: Any) -> Iterator[str]:
    author, said = (_string(raw.FPDFAnnot_GetStringValue, annotation, key) for key in (b"T", b"Contents"))
    if kind in _MARKS:
        raw.FPDFAnnot_GetRect(annotation, box := raw.FS_RECTF())
        yield remark(_MARKS[kind], author, letters.get_text_bounded(box.left, box.bottom, box.right, box.top)) + "\n"
    if said:
        yield remark("Typed on the page" if kind == raw.FPDF_ANNOT_FREETEXT else "Comment", author, said) + "\n"


def _link(document: Any, annotation: Any, text: str) -> Iterator[str]:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
    if action and (size := raw.FPDFAction_GetURIPath(document, action, None, 0)):
        raw.FPDFAction_GetURIPath(document, action, buffer := ctypes.create_string_buffer(size), size)
        if (address := buffer.value.decode(errors="replace")) not in text:
            yield remark("Link", None, address) + "\n"


def _string(getter: Any, *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "replace")
