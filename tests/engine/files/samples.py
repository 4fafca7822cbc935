"""Small files of the formats that no test dependency writes."""

import io
import struct
import zipfile

import uvloop

from botharness.engine.files import documents


def text_of(name, content):
    return uvloop.run(documents.text_of(name, content))


def saved(thing, **options):
    thing.save(file := io.BytesIO(), **options)
    return file.getvalue()


def pdf(trailer=b"", marks=(), is_form=False, drawing=b""):
    """One page of text and one without."""
    page = b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]%s>>"
    drawing += b" BT /F 12 Tf 20 100 Td (Total: 42) Tj ET"
    listed = b" ".join(b"%d 0 R" % (6 + index) for index in range(len(marks)))
    font = b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%s>>" % (b"/AcroForm<</Fields[%s]>>" % listed * is_form),
        b"<</Type/Pages/Kids[3 0 R 4 0 R]/Count 2>>",
        page % (b"/Contents 5 0 R/Annots[%s]%s" % (listed, font)),
        page % b"",
        b"<</Length %d>>stream\n%s\nendstream" % (len(drawing), drawing),
        *(b"<</Type/Annot/Rect[10 90 190 120]%s>>" % mark for mark in marks),
    ]
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % pair for pair in enumerate(objects, start=1))
    return b"%%PDF-1.4\n%strailer\n<</Root 1 0 R%s>>\n%%%%EOF" % (body, trailer)


def zipped(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return file.getvalue()


def links(*targets):
    each = (f'<Relationship Id="{at}" Type="x/{kind}" Target="{to}"/>' for at, (kind, to) in enumerate(targets))
    return f"<Relationships>{''.join(each)}</Relationships>"


def compound(tree):
    """Office's old container, for up to seven folders and streams of up to 64 bytes each."""
    end, free, entries, small = -2, -1, [], []

    def add(name, content, kind, has_next):
        entries.append(None)
        at, child, start, size = len(entries) - 1, free, 3, 512
        if isinstance(content, dict):
            child = at + 1
            for index, (inner, held) in enumerate(content.items(), 1):
                add(inner, held, 1 if isinstance(held, dict) else 2, index < len(content))
        else:
            start, size = len(small), len(content)
            small.append(content.ljust(64, b"\0"))
        label, following = f"{name}\0".encode("utf-16-le"), len(entries) if has_next else free
        entries[at] = struct.pack("<64sHBBiii36xiQ", label, len(label), kind, 1, free, following, child, start, size)

    def table(*numbers):
        return struct.pack(f"<{len(numbers)}i", *numbers)

    add("Root Entry", tree, 5, False)
    head = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    head += table(1, 1, 0, 4096, 4, 1, end, 0, 0)
    sectors = [head.ljust(512, b"\xff"), table(-3, 2, end, end, end).ljust(512, b"\xff")]
    sectors += [b"".join(entries).ljust(1024, b"\0"), b"".join(small).ljust(512, b"\0")]
    return b"".join([*sectors, table(*[end] * len(small)).ljust(512, b"\xff")])
