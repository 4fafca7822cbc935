"""Rich text, as WordPad and TextEdit save it."""

import re

from striprtf.striprtf import rtf_to_text

from botharness.engine.files.converters.parts import Parts, some

_LEFT_OUT = {
    rb"\pict": "pictures",
    rb"\annotation": "comments",
    rb"\footnote": "footnotes",
    rb"{\header": "headers",
    rb"{\footer": "footers",
    rb"\shptxt": "text boxes",
}


def read(content: bytes) -> Parts:
    if left_out := [what for word, what in _LEFT_OUT.items() if word in content]:
        yield f"[Its {some(left_out)} are not read. If they matter, ask for it as .docx.]\n"
    source = content.decode("cp1252", "replace")
    if re.search(r"\\(strike|striked1|v|super)\b", source):
        yield "[It has struck-out, hidden or raised text, which is not marked. If it matters, ask for it as .docx.]\n"
    if re.search(r"\\(deleted|revised)\b", source):
        yield "[It has tracked changes that nobody has accepted yet. Some may not be marked.]\n"
        source = re.sub(r"\{[^{}]*\}", _marked, source)
    text: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    # An emoji is written as the two halves of its UTF-16.
    yield text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip() + "\n"


def _marked(group: re.Match[str]) -> str:
    if change := re.search(r"\\(deleted|revised)\b", group[0]):
        return f"{{[{'Deleted' if change[1] == 'deleted' else 'Inserted'}: {group[0]}]}}"
    return group[0]
