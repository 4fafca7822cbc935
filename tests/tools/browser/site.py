"""A small shop on loopback, with a sign-in."""

from aiohttp import web

from tests.tools.web.site import Site

PASSWORD = "correct horse 电池"

SIGN_IN = """<title>Sign in</title><form method=post action=/session>
<input aria-label=Name name=user style="position:fixed;left:0;top:0;width:50%;height:20%">
<input aria-label=Password name=password type=password style="position:fixed;left:0;top:30%"><button hidden></button>
</form>"""

ORDER = """<title>Order</title><h1>New order</h1><form method=post action=/echo enctype=multipart/form-data>
<p><label>Item <input name=item value=old></label>
<p><label for=size>Size</label><select id=size name=size><option>Small<option>Large</select>
<p><label><input type=checkbox name=gift style="display:none"> Gift wrap</label>
<p><input type=date name=day aria-label=Day> <textarea name=note placeholder=Note></textarea>
<p><input type=password name=pin aria-label=PIN>
<button type=button onclick="pin.type='text'">Show</button>
<p><input type=file name=sketch style="display:none"><button type=button onclick="sketch.click()">Attach</button>
<div style="height:3000px"></div><button>Place order</button></form><a href=/receipt>Receipt</a>"""


class Shop(Site):
    def __init__(self):
        super().__init__()
        self.posted = []
        self.pages |= {"/session": self._session, "/account": self._account, "/echo": self._echo}

    def html(self, path, body):
        return self.page(path, f"<!doctype html>{body}", "text/html; charset=utf-8")

    async def _answer(self, request):
        self.requests.append((request, b""))
        page = self.pages.get(request.path, {"status": 404, "text": "Not here"})
        return await page(request) if callable(page) else web.Response(**page)

    async def _session(self, request):
        form, response = await request.post(), web.Response(status=303, headers={"Location": "/account"})
        if form["password"] == PASSWORD:
            response.set_cookie("user", form["user"], httponly=True)
        return response

    async def _account(self, request):
        user = request.cookies.get("user")
        body = f"<title>Account</title>Welcome, {user}" if user else SIGN_IN
        return web.Response(text=body, content_type="text/html")

    async def _echo(self, request):
        form = await request.post()
        self.posted.append({k: (v.filename, v.file.read()) if hasattr(v, "file") else v for k, v in form.items()})
        return web.Response(text="<title>Done</title>Thank you", content_type="text/html")
