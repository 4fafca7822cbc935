"""A PowerPoint file by slide, with its tables, charts, notes and comments."""

from collections.abc import Iterator

from botharness.engine.files.converters.packages import Link, Node, Package, words
from botharness.engine.files.converters.parts import Parts, link, remark, row, styled


def read(content: bytes) -> Parts:
    package = Package(content)
    main = package.main()
    links = package.links(main)
    people = (*package.first(main, "commentAuthors"), *package.first(main, "authors"))
    authors = {person.get("id"): person.get("name") for person in people}
    for number, entry in enumerate(package.xml(main).iterfind("sldIdLst/sldId"), 1):
        slide = package.xml(name := links[entry.get("rid", "")].target)
        yield f"[Slide {number}{', hidden' * (slide.get('show') in ('0', 'false'))}]\n"
        yield from _lines(slide, package.links(name))
        yield from package.graphics(slide, package.links(name))
        for part in package.linked(name, "notesSlide"):
            if notes := "".join(_lines(package.xml(part), package.links(part))):
                yield f"[Notes]\n{notes}"
        for comment in package.first(name, "comments").iter():
            if comment.tag in ("cm", "reply"):
                said = comment.findtext("text") or " ".join(map(words, comment.iterfind("txBody/p")))
                yield remark("Comment", authors.get(comment.get("authorId")), said) + "\n"


def _lines(node: Node, links: dict[str, Link]) -> Iterator[str]:
    if node.tag == "tr":
        yield row("".join(_lines(cell, links)) for cell in node.iter("tc"))
    elif node.tag == "p":
        if (text := "".join(_run(each, links) for each in node)).strip():
            yield f"{text}\n"
    elif node.find("nvSpPr/nvPr/ph[@type='sldNum']") is None:
        for child in node:
            yield from _lines(child, links)


def _run(run: Node, links: dict[str, Link]) -> str:
    if (style := run.find("rPr")) is None:
        return words(run)
    is_raised, is_struck = style.get("baseline", "0")[0] not in "0-", style.get("strike", "noStrike") != "noStrike"
    text = styled(words(run), is_raised=is_raised, is_struck=is_struck)
    targets = (links.get(each.get("rid", "")) for each in style.iter("hlinkClick"))
    return next((link(text, each.target) for each in targets if each and each.kind == "hyperlink"), text)
