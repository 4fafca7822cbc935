"""Which files go to a converter, and what to say of one that nothing here can read."""

from pathlib import PurePath

PICTURES = frozenset(
    ".png .jpg .jpeg .jpe .jfif .gif .webp .bmp .tif .tiff .avif .heic .heif .hif .ico .jp2 .psd".split()  # noqa: SIM905
)
MAIL = frozenset((".eml", ".mht", ".mhtml"))
TARS = frozenset((".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz"))
_OFFICE = """
    .docx .docm .dotx .doc .rtf .odt .ott  .pptx .pptm .ppsx .potx .ppt .pps .odp
    .xlsx .xlsm .xltx .xlsb .xls .ods  .msg
""".split()  # noqa: SIM905
CONVERTED = PICTURES | MAIL | TARS | {".pdf", ".zip", *_OFFICE}
#: These can be all ASCII, and so pass for text.
SIGNATURES = (b"%PDF-", rb"{\rtf")
SIGNATURE_BYTES = 4096

_ARCHIVE = "a compressed archive", "Unpack it with bash."
#: By a piece of the media type: what it is, and what can be done.
_KINDS = {
    "audio/": ("an audio recording", "One that a person sends in a message is transcribed there."),
    "video/": ("a video", "Ask for screenshots, or take frames from it with bash."),
    "image/": ("a picture that is damaged, or in a rare format", "Ask for it as PNG or JPEG."),
    "font/": ("a font", "It holds no text."),
    "sqlite": ("an SQLite database", "Query it with bash."),
    "parquet": ("a table of data", "Load it with a program in bash."),
    **dict.fromkeys(("zip", "rar", "7z", "x-xz", "zstd"), _ARCHIVE),
    **dict.fromkeys(("executable", "x-elf", "mach-binary", "wasm"), ("a program", "It holds no text.")),
}
#: Neither the detector nor Python's table knows all of these.
_TYPES = {".amr": "audio/amr", ".silk": "audio/silk", ".m4a": "audio/mp4", ".wma": "audio/x-ms-wma"}


def suffix_of(name: str) -> str:
    path = PurePath(name.lower())
    return both if (both := "".join(path.suffixes[-2:])) in TARS else path.suffix


def is_picture(name: str) -> bool:
    return suffix_of(name) in PICTURES


def is_converted(name: str) -> bool:
    return suffix_of(name) in CONVERTED


def media_type_of(content: bytes) -> str | None:
    """By the first bytes of a binary file. Blocks."""
    import chardet

    found = chardet.detect(content[:SIGNATURE_BYTES])["mime_type"]
    return None if found in ("application/octet-stream", "text/plain") else found


def described(suffix: str, content: bytes) -> str:
    """The rest of a sentence that begins with the name of a binary file. Blocks."""
    import mimetypes

    media_type = _TYPES.get(suffix) or media_type_of(content) or mimetypes.types_map.get(suffix) or ""
    unknown = "a binary file", "Ask for it as PDF or text, or open it with a program in bash."
    what, advice = next((kind for piece, kind in _KINDS.items() if piece in media_type), unknown)
    return f"is {what}{f' ({media_type})' * bool(media_type)}, which read cannot open. {advice}"
