"""A web page as Markdown, without the site around it."""

from urllib.parse import urljoin

from turbohtml import Markdown, parse

_MAIN = ":is(main, [role=main]):not(:is(main, [role=main]) *)"
_SURROUNDINGS = (
    "head, script, style, noscript, template, svg, nav, dialog, select, [hidden]:not([hidden=until-found], div[id]),"
    " [role=navigation], [role=banner], [role=contentinfo], :is(footer, aside):not(:is(main, article, section) *)"
)


def markdown(html: str, url: str = "") -> str:
    """Its links are resolved against `url`."""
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
    return f"Title: {title}\n\n{text}" if title and text else text


def _resolved(link: str, base: str) -> str | None:
    try:
        return urljoin(base, link)
    except ValueError:
        return None
