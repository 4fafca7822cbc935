"""The child process of `documents`: a file on standard input, and its text or a smaller picture on standard output."""

import io
import resource
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import urljoin

MAX_SECONDS = 30
#: The exit status when standard output holds the rest of a sentence that begins with the file's name.
REFUSED = 3

_MAX_MEMORY_BYTES = 2 * 1024**3
_MAX_CHARACTERS = 16_000_000
#: Providers scale anything larger down to about this.
_LONGEST_SIDE = 1568
_LARGEST_PNG_BYTES = 400_000

_MAIN = ":is(main, [role=main]):not(:is(main, [role=main]) *)"
_SURROUNDINGS = (
    "head, script, style, noscript, template, svg, nav, dialog, select, [hidden]:not([hidden=until-found], div[id]),"
    " [role=navigation], [role=banner], [role=contentinfo], :is(footer, aside):not(:is(main, article, section) *)"
)

_ENCRYPTED = "is protected by a password. Ask for a copy without one."
#: Office wraps an encrypted file in a container that holds a stream of this name.
_OFFICE_ENCRYPTION = "EncryptedPackage".encode("utf-16-le")


class _Unreadable(Exception):
    pass


def _pdf(content: bytes) -> Iterator[str]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise _Unreadable(_ENCRYPTED) from error
        raise
    for number, page in enumerate(document, start=1):
        text = page.get_textpage().get_text_bounded().replace("\r\n", "\n").strip()
        page.close()
        yield f"[Page {number}]\n{text or '[No text: the page is blank, or a scan.]'}\n"


def _word(content: bytes) -> Iterator[str]:
    from docx2python import docx2python

    with docx2python(io.BytesIO(content), duplicate_merged_cells=False) as document:
        # The library gives everything as tables: running text is a row of one cell.
        for table in document.document:
            for row in table:
                cells = [("\n" if len(row) == 1 else " ").join(cell) for cell in row]
                yield " | ".join(cells) + "\n"


def _workbook(content: bytes) -> Iterator[str]:
    import csv

    from python_calamine import CalamineWorkbook, PasswordError

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except PasswordError as error:
        raise _Unreadable(_ENCRYPTED) from error
    for name in workbook.sheet_names:
        table = io.StringIO()
        # Empty leading rows and columns are kept, so that a cell's address can be counted off.
        rows = workbook.get_sheet_by_name(name).to_python(skip_empty_area=False)
        csv.writer(table, lineterminator="\n").writerows(map(_cell, row) for row in rows)
        yield f"[Sheet {name}]\n{table.getvalue()}"


def _cell(value: object) -> object:
    """Every number is stored as a float, of which a spreadsheet shows 15 digits. A whole one may be a long id."""
    if not isinstance(value, float):
        return value
    return int(value) if value.is_integer() and abs(value) <= 2**53 else f"{value:.15g}"


def _page(content: bytes) -> Iterator[str]:
    """The first line is its URL, against which its links are resolved."""
    from turbohtml import Markdown, parse

    url, _, html = content.decode().partition("\n")
    page = parse(html, positions=False)
    title = " ".join(found.text.split()) if (found := page.select_one("head > title")) else ""
    base = _resolved(page.xpath("string(//base/@href)"), url) or url  # type: ignore[arg-type]
    page.rewrite_links(lambda link: link if link.startswith("#") else _resolved(link, base))
    # Only what the page itself marks as surroundings is dropped. Scoring for an article loses most of a reference page.
    page.remove(_SURROUNDINGS)
    for table in page.select("table:has(table, h1, h2, h3, pre)"):  # It lays the page out, and holds no data.
        for part in reversed(table.select(":scope > *, :scope > * > tr, :scope > * > tr > *")):
            part.unwrap()
        table.unwrap()
    style = Markdown(
        links=Markdown.Links(skip_internal=True),
        images=Markdown.Images(mode="alt"),
        escaping=Markdown.Escaping(mode="none", asterisks=False, underscores=False),
    )
    text = "\n\n".join(main.to_markdown(style) for main in page.select(_MAIN)).strip() or page.to_markdown(style)
    yield f"Title: {title}\n\n{text}" if title and text else text


def _resolved(link: str, base: str) -> str | None:
    try:
        return urljoin(base, link)
    except ValueError:
        return None


def _picture(content: bytes) -> bytes:
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        original = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF", "AVIF"))
    except UnidentifiedImageError as error:
        raise _Unreadable("is not a PNG, JPEG, GIF, WebP, BMP, TIFF or AVIF picture.") from error
    except Image.DecompressionBombError as error:
        raise MemoryError from error
    original.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
    upright = ImageOps.exif_transpose(original)
    if upright.mode == "I;16":  # Converting would clip it to white.
        upright = upright.point(lambda level: level / 256)
    upright = upright.convert("RGBA")
    upright.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    # Dark lines on a transparent ground would otherwise be black on black.
    flat = Image.new("RGB", upright.size, "white")
    flat.paste(upright, mask=upright)
    if original.format != "JPEG":
        flat.save(lossless := io.BytesIO(), "PNG")
        if lossless.tell() <= _LARGEST_PNG_BYTES:
            return lossless.getvalue()
    flat.save(lossy := io.BytesIO(), "JPEG", quality=85)
    return lossy.getvalue()


def _joined(parts: Iterable[str]) -> bytes:
    text = io.StringIO()
    for part in parts:
        text.write(part)
        if text.tell() > _MAX_CHARACTERS:
            raise _Unreadable(f"holds over {_MAX_CHARACTERS:,} characters. Process it with a program instead.")
    return text.getvalue().encode(errors="replace")


def _convert(kind: str, content: bytes) -> bytes:
    try:
        if kind == "picture":
            return _picture(content)
        return _joined({"pdf": _pdf, "word": _word, "workbook": _workbook, "page": _page}[kind](content))
    except _Unreadable:
        raise
    except ImportError as error:
        raise _Unreadable(f"cannot be read, because {error.name} is not installed. Reinstall BotHarness.") from error
    except MemoryError as error:
        raise _Unreadable("is too large to read once unpacked.") from error
    except Exception as error:  # The parsers' errors share no base class.
        damaged = f"is damaged, too large, or not what its name says: {str(error)[:200].rstrip('.')}."
        raise _Unreadable(_ENCRYPTED if _OFFICE_ENCRYPTION in content else damaged) from error


def _main(kind: str) -> int:
    # The limit on processor time holds even if the Host dies first.
    limits = {resource.RLIMIT_AS: _MAX_MEMORY_BYTES, resource.RLIMIT_CPU: MAX_SECONDS + 1, resource.RLIMIT_CORE: 0}
    for limit, most in limits.items():
        with suppress(ValueError, OSError):  # macOS refuses a limit on address space.
            resource.setrlimit(limit, (most, most))
    try:
        sys.stdout.buffer.write(_convert(kind, sys.stdin.buffer.read()))
    except _Unreadable as cause:
        sys.stdout.buffer.write(str(cause).encode(errors="replace"))
        return REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(_main(sys.argv[1]))
