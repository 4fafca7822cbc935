from botharness.testing import call, send
from tests.support import approvals

APP = """<title>Menu</title><script>
fetch("/dishes").then((got) => got.text()).then((text) => document.body.append(text))</script><body></body>"""


def test_a_typed_page_that_needs_javascript_is_read_signed_out_and_with_no_card(bot, shop, model):
    bot.first("open", url=shop.html("/sign-in", "<script>document.cookie = 'who=ada'</script>"))
    shop.page("/dishes", "Leek soup. " * 30, "text/plain")
    url, cards = shop.html("/menu", APP), len(approvals(bot))
    model.play(call("web_fetch", url=url), send("Soup."))
    bot.ask(f"What is on {url}?")
    [result] = model.requests[-1].results
    assert ("Leek soup" in result, "JavaScript" in result, len(approvals(bot))) == (True, False, cards)
    assert [dict(request.cookies) for request, _ in shop.requests if request.path == "/dishes"] == [{}]
    assert bot.hand("handAudit")["entries"][0]["action"] == "web_fetch"
