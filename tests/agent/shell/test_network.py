"""Sites, secrets, the lasting home and servers, with real clients against servers on loopback."""

import base64
import http.client
import json
import os
import random
import shutil
import socket
import ssl
import subprocess
import tarfile
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import pytest
from aiohttp import web

from benchmarks.tasks.interruptions import wheel
from botharness.core.background import in_background
from botharness.testing import call, wait_for
from botharness.tools.network.swapping import Swap
from botharness.tools.web.fetching import Fetcher
from tests.agent.shell.conftest import Bot, git
from tests.support import lay_out, readable
from tests.tools.web.site import Site

VALUE = "made-up-4f81c07d2be9"
CURL = 'curl -sS --noproxy ""'
WEBSOCKET_CLIENT = r"""
import os, socket, sys
link = socket.create_connection(("127.0.0.1", int(os.environ["http_proxy"].rpartition(":")[2])), timeout=20)
link.sendall(f"GET {sys.argv[1]}/ HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Extensions: permessage-deflate\r\n"
    f"Authorization: {os.environ['TOKEN']}\r\n\r\n".encode())
def hear(ending, heard=b""):
    return heard if heard.endswith(ending) else hear(ending, heard + link.recv(9999))
first = hear(b" m")
link.sendall(b"\x81\x80\0\0\0\0")
print((first + hear(b"bye"))[::-1])
"""


class Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.server.seen.append(login := self.headers["Authorization"])
        if self.path.startswith("/api/v3/"):
            return self.answer(200, b'{"login": "ada"}', {"Content-Type": "application/json"})
        if login and "receive-pack" in self.path:
            return self.run_git(b"")
        if self.path == "/last":
            self.close_connection = True
            return self.answer(200, b"bye")
        if self.path.startswith("/private") and not login:
            return self.answer(401, b"", {"WWW-Authenticate": "Basic"})
        return self.answer(200, f"menu {login}".encode()) if self.path == "/" else super().do_GET()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        return self.run_git(body) if "receive-pack" in self.path else self.answer(200, b"got %d" % len(body))

    def run_git(self, body):
        path, _, query = self.path.partition("?")
        variables = {"GIT_PROJECT_ROOT": self.directory, "GIT_HTTP_EXPORT_ALL": "1", "REMOTE_USER": "ada"}
        variables |= {"REQUEST_METHOD": self.command, "PATH_INFO": path, "QUERY_STRING": query}
        variables |= {"CONTENT_TYPE": self.headers["Content-Type"] or "", "PATH": os.environ["PATH"]}
        head, _, body = subprocess.check_output(["git", "http-backend"], input=body, env=variables).partition(
            b"\r\n\r\n"
        )
        self.answer(200, body, [line.split(": ", 1) for line in head.decode().splitlines()])

    def answer(self, status, body, headers=()):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    """With its key in the same file."""
    file = tmp_path_factory.mktemp("tls") / "office.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=office -addext"
    names = "subjectAltName=IP:127.0.0.1,DNS:localhost,DNS:menu.test"
    subprocess.run([*make.split(), names, "-keyout", file, "-out", file], capture_output=True)
    return file


@pytest.fixture
def environment(environment, certificate):
    return {**environment, "SSL_CERT_FILE": str(certificate)}


@pytest.fixture
def site(host, certificate, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), lambda *given: Handler(*given, directory=tmp_path))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    server.seen, server.name = [], f"127.0.0.1:{server.server_port}"
    server.url = f"https://{server.name}/"
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    host.call("webPrivateHostsSet", hosts=[server.name])
    yield server
    server.shutdown()
    server.server_close()


def test_a_new_site_asks_once_and_its_command_goes_on(confined, bot, host, site):
    assert "pending" in bot.bash(f"echo once >> count; {CURL} {site.url}")
    assert site.name in bot.cards()[0]["body"]
    assert not site.seen
    bot.decide("allowed-always-all")
    assert "menu None" in bot.hears("The Human allowed it")
    assert (bot.memory / "count").read_text() == "once\n"
    assert "menu" in bot.bash(f"{CURL} {site.url}")
    assert len(bot.cards()) == 1
    (listed,) = host.call("sites", slug=bot.slug)["sites"]
    assert (listed["site"], listed["allowed"], listed["connections"]) == (site.name, True, 2)
    host.call("siteRevoke", slug=bot.slug, site=site.url)
    assert "pending" in bot.bash(f"{CURL} {site.url}")


def test_a_rejected_site_is_refused_without_another_card(bot, site):
    bot.bash(f"{CURL} {site.url}")
    bot.decide("rejected")
    bot.hears("rejected")
    assert "did not allow" in bot.bash(f"{CURL} {site.url}")
    assert (len(bot.cards()), site.seen) == (1, [])


def test_a_command_that_gave_up_is_not_run_again(bot, site):
    bot.bash(f"{CURL} {site.url} & until [ -e go ]; do sleep .02; done; echo once >> count")
    (bot.memory / "go").touch()
    wait_for((bot.memory / "count").exists)
    bot.decide()
    bot.hears("The Human allowed it")
    assert (bot.memory / "count").read_text() == "once\n"


def test_a_job_asks_for_a_site_and_goes_on(bot, site):
    bot.use("job_start", command=f"{CURL} {site.url}")
    wait_for(bot.cards)
    bot.decide()
    bot.hears("menu None")


def test_a_schedules_check_asks_for_a_site_once_and_bash_shares_the_answer(bot, site):
    check = f"{CURL} {site.url}"
    bot.use("bot_schedule_watch", title="Menu", prompt="Tell me", command=check, every_minutes=60)
    assert site.name in wait_for(bot.cards)[0]["body"]
    assert not site.seen
    bot.decide("allowed-always-all")
    wait_for(lambda: site.seen)
    bot.wait_until_idle()
    assert "menu None" in bot.bash(check)
    assert len(bot.cards()) == 1


def test_an_assignment_waits_for_a_site(bot, site):
    results = bot.assign(call("bash", command=f"{CURL} {site.url}"))
    wait_for(bot.cards)
    bot.decide()
    assert "menu None" in wait_for(lambda: results)[0]


def test_a_private_address_is_refused_though_its_site_is_allowed(bot, host, site):
    host.call("siteAllow", slug=bot.slug, site=site.name)
    host.call("webPrivateHostsSet", hosts=[])
    assert "not on the public internet" in bot.bash(f"{CURL} {site.url}")
    assert not site.seen


def test_a_secret_reaches_its_site_and_never_the_command(confined, bot, host, site, tmp_path):
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=f"{VALUE}\n", sites=[site.url])
    result = bot.bash(
        f'({CURL} -H "Authorization: Bearer $TOKEN" {site.url} {site.url};'
        f'{CURL} -u "me:$TOKEN" {site.url}; env) | rev;'
        f"head -c 3000000 /dev/zero | {CURL} --data-binary @- {site.url}; grep -c PRIVATE $SSL_CERT_FILE"
    )
    login = base64.b64encode(f"me:{VALUE}".encode()).decode()
    assert site.seen == [f"Bearer {VALUE}", f"Bearer {VALUE}", f"Basic {login}"]
    assert VALUE not in result[::-1]
    assert login not in result[::-1]
    assert "got 30000000\n" in result
    assert not bot.cards()


def test_another_site_gets_only_the_stand_in(bot, host, site):
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=["api.example.invalid"])
    host.call("siteAllow", slug=bot.slug, site=site.name)
    assert "menu standin" in bot.bash(f'{CURL} -H "Authorization: $TOKEN" {site.url}')


def test_git_and_python_sign_in_with_a_secret(bot, host, site, project, tmp_path):
    git(tmp_path, "clone", "-q", "--bare", project, "private")
    git(tmp_path / "private", "update-server-info")
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[site.name])
    fetch = f"import urllib.request as u; print(u.urlopen('{site.url}').read())"
    result = bot.bash(
        f'unset no_proxy NO_PROXY; cd; git clone -q {site.url}private && git -C private log; python3 -c "{fetch}"'
    )
    assert "Start" in result
    assert "b'menu None'" in result
    assert f"Basic {base64.b64encode(f'x-access-token:{VALUE}'.encode()).decode()}" in site.seen


def test_git_pushes_with_a_secret(bot, host, site, writable, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "private")
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[site.name])
    bot.bash(f"unset no_proxy NO_PROXY; git push {site.url}private HEAD:refs/heads/fix", workdir=str(writable))
    assert "Start" in git(tmp_path / "private", "log", "fix")
    assert site.seen[-1] == f"Basic {base64.b64encode(f'x-access-token:{VALUE}'.encode()).decode()}"


@pytest.mark.skipif(not os.path.exists("/usr/bin/node"), reason="It needs Node")  # noqa: PTH110
def test_nodes_own_clients_use_the_proxy(bot, host, site):
    host.call("siteAllow", slug=bot.slug, site=site.name)
    script = f"fetch('{site.url}').then(r => r.text()).then(console.log);"
    script += f"https.get('{site.url}', r => r.pipe(process.stdout))"
    assert bot.bash(f'unset no_proxy NO_PROXY; node -e "{script}"').count("menu None") == 2


@pytest.fixture
def company_proxy(environment, monkeypatch):
    """Only it knows the names under `.test`."""

    class Tunnel(StreamRequestHandler):
        def handle(self):
            server.seen.append(head := b"".join(iter(self.rfile.readline, b"\r\n")).decode())
            with socket.create_connection(("127.0.0.1", int(head.split()[1].rpartition(":")[2]))) as far:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {far: self.connection, self.connection: far}
                while data := (source := readable(other)[0]).recv(65536):
                    other[source].sendall(data)

    async def unknown(*_):
        raise socket.gaierror

    monkeypatch.setattr(Fetcher, "resolve", unknown)
    with ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as server:
        server.seen, server.daemon_threads = [], True
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        environment["HTTPS_PROXY"] = f"http://me:pass@127.0.0.1:{server.server_address[1]}"
        yield server
        server.shutdown()


def test_a_secret_goes_through_a_companys_proxy(company_proxy, bot, host, site):
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[name := f"menu.test:{site.server_port}"])
    assert "menu ***" in bot.bash(f'curl -sS -H "Authorization: $TOKEN" https://{name}/')
    assert site.seen == [VALUE]
    assert "Proxy-Authorization: Basic bWU6cGFzcw==" in company_proxy.seen[0]


@pytest.mark.skipif(not shutil.which("gh", path="/usr/bin"), reason="It needs gh")
def test_gh_signs_in_with_a_stand_in(company_proxy, bot, host, site):
    name = f"menu.test:{site.server_port}"
    host.call("secretSet", slug=bot.slug, name="GH_ENTERPRISE_TOKEN", value=VALUE, sites=[name])
    result = bot.bash(f"export GH_HOST={name}; gh api user --jq .login; echo $GH_ENTERPRISE_TOKEN")
    assert result.startswith("ada\nstandin")
    assert (site.seen, bot.cards()) == ([f"token {VALUE}"], [])


@pytest.mark.skipif(not shutil.which("npm", path="/usr/bin"), reason="It needs npm")
@pytest.mark.parametrize("has_secret", [False, True])
def test_npm_installs_a_program_that_later_commands_find(company_proxy, bot, host, site, tmp_path, has_secret):
    name, package = f"menu.test:{site.server_port}", tmp_path / "package"
    about = {"name": "tides", "version": "1.0.0", "bin": {"tides": "cli.js"}}
    lay_out(package, {"package.json": json.dumps(about), "cli.js": "#!/usr/bin/env node\nconsole.log('high water')"})
    with tarfile.open(tmp_path / "tides.tgz", "w:gz") as archive:
        archive.add(package, "package")
    versions = {"1.0.0": about | {"dist": {"tarball": f"https://{name}/tides.tgz"}}}
    (tmp_path / "tides").write_text(json.dumps({"name": "tides", "versions": versions}))
    host.call("siteAllow", slug=bot.slug, site=name)
    if has_secret:
        host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[name])
    login = f"--//{name}/:_authToken=$TOKEN" * has_secret
    assert "added 1 package" in bot.bash(f"npm install -g --no-update-notifier --registry https://{name} {login} tides")
    assert bot.bash("tides").startswith("high water")
    assert (set(site.seen), bot.cards()) == ({f"Bearer {VALUE}" if has_secret else None}, [])


@pytest.mark.skipif(not shutil.which("uv", path="/usr/local/bin:/usr/bin"), reason="It needs uv in a system folder")
def test_uv_installs_from_an_index_that_gets_a_secret(company_proxy, bot, host, site, tmp_path):
    name, file = f"menu.test:{site.server_port}", "tides-1.0-py3-none-any.whl"
    (tmp_path / file).write_bytes(wheel("tides"))
    lay_out(tmp_path, {"simple/tides/index.html": f'<a href="/{file}">{file}</a>'})
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[name])
    install = f"uv pip install -q --python /usr/bin/python3 --target ~/vendor -i https://me:$TOKEN@{name}/simple tides"
    assert "tides.py" in bot.bash(f"PATH=$PATH:/usr/local/bin; {install} && ls ~/vendor")
    assert site.seen[-1] == f"Basic {base64.b64encode(f'me:{VALUE}'.encode()).decode()}"


def test_a_skill_says_what_it_lacks_and_a_card_asks_for_it(bot, host):
    (skill := bot.memory / "skills/tides").mkdir(parents=True)
    needs = 'metadata: {"openclaw": {"requires": {"env": ["TIDES"]}}}'
    (skill / "SKILL.md").write_text(f"---\ndescription: Tides.\n{needs}\n---\n")
    assert host.call("skills", slug=bot.slug)["skills"][0]["lacks"] == ["TIDES"]
    assert "pending" in bot.use("secret_request", name="TIDES", sites=[], reason="For the tides")
    assert host.call("humanAttention")
    host.call("secretSet", slug=bot.slug, name="TIDES", value=VALUE, sites=[])
    bot.hears("The Human saved it")
    assert not host.call("skills", slug=bot.slug)["skills"][0].get("lacks")
    assert VALUE not in json.dumps(bot.messages())
    assert bot.bash("echo ${#TIDES}").startswith("0")
    assert "pending" in bot.bash("echo length ${#TIDES}", reveal=["TIDES"])
    bot.decide()
    assert f"length {len(VALUE)}" in bot.hears("The Human allowed it")


@pytest.mark.parametrize(
    ("value", "text", "masked"),
    [
        (VALUE, f"made {VALUE}{VALUE} made-up", f"made {'*' * 40} made-up"),
        ("tea", "tea steam teas 'tea' tea,tea te tea", "*** steam teas '***' ***,*** te ***"),
    ],
)
def test_a_secret_is_masked_however_the_response_is_cut(value, text, masked):
    seeded, text = random.Random(1), text.encode()
    for _ in range(200):
        swap, cuts = Swap({"standin": value}), sorted(seeded.sample(range(len(text)), 8))
        swap.fill(b"Bearer standin")
        pieces = [text[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        got = [swap.mask_piece(piece, is_text=True, is_last=number == 8) for number, piece in enumerate(pieces)]
        assert b"".join(got).decode() == masked


def test_a_short_secret_is_masked_in_an_echo_and_not_in_a_download(bot, host, site, tmp_path):
    (tmp_path / "a.bin").write_text("in 4711 bytes")
    host.call("secretSet", slug=bot.slug, name="PIN", value="4711", sites=[site.name])
    result = bot.bash(f'{CURL} -H "Authorization: $PIN" {site.url} {site.url}a.bin')
    assert ("menu ****in 4711 bytes" in result, "A short secret was replaced" in result) == (True, True)


def test_a_secret_is_masked_on_a_websocket(bot, host):
    async def echo(request):
        await (channel := web.WebSocketResponse()).prepare(request)
        login = request.headers["Authorization"]
        await channel.send_str(f"{login} m")  # It ends as the secret begins.
        await channel.receive()
        await channel.send_bytes(login.encode())
        await channel.close(message=f"{login} bye".encode())
        return channel

    with in_background(Site().serving()) as site:
        site.pages["/"] = echo
        host.call("webPrivateHostsSet", hosts=[site.address])
        host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[site.address])
        (bot.memory / "talk.py").write_text(WEBSOCKET_CLIENT)
        result = bot.bash(f"python3 talk.py {site.url}")
    assert result.count("*" * len(VALUE)) == 3


def test_a_bot_keeps_its_home_to_itself(confined, bot, host, model):
    bot.bash("mkdir -p ~/.local/bin; echo 'echo high water' > ~/.local/bin/tide; chmod +x ~/.local/bin/tide")
    results = bot.assign(call("bash", command="tide"))
    assert "high water" in wait_for(lambda: results)[0]
    bot.wait_until_idle()
    assert "high water" not in Bot(host, model, bot.sandbox).bash("tide")


def test_a_module_from_the_humans_pip_install_user_is_found(user_home, request):
    ask = ["/usr/bin/python3", "-c", "import site; print(site.getusersitepackages())"]
    packages = user_home / subprocess.check_output(ask, env={"HOME": str(user_home)}, text=True).strip()
    packages.mkdir(parents=True)
    (packages / "tides.py").write_text("print('high water')")
    assert "high water" in request.getfixturevalue("bot").bash("python3 -m tides")


def test_a_program_from_the_humans_npm_prefix_runs(environment, user_home, request):
    prefix = user_home / ".npm-global"
    lay_out(prefix, {"lib/node_modules/tides/cli": "#!/bin/sh\necho high water", "bin/.keep": ""})
    (prefix / "lib/node_modules/tides/cli").chmod(0o755)
    (prefix / "bin/tides").symlink_to("../lib/node_modules/tides/cli")
    environment["PATH"] += f":{prefix}/bin"
    assert "high water" in request.getfixturevalue("bot").bash("tides")


def test_a_server_outlives_its_assignment_and_has_a_link(bot, host, model):
    bot.assign(call("job_start", command="echo hello > a; python3 -m http.server -b 127.0.0.1 8123", port=8123))
    bot.wait_for_reply("Reported")
    bot.wait_until_idle()
    assert bot.bash("until curl -s localhost:8123/a; do sleep .05; done").startswith("hello")
    (server,) = host.call("servers", slug=bot.slug)["servers"]
    link = urlsplit(server["link"])

    def status(name):
        connection = http.client.HTTPConnection("127.0.0.1", link.port)
        connection.request("GET", "/a", headers={"Host": name})
        with connection.getresponse() as response:
            return response.status

    assert (status(link.netloc), status("localhost")) == (200, 502)
    assert "Directory listing" in bot.use("web_fetch", url="http://localhost:8123/")
    for url in ("http://localhost:8123/", server["link"]):
        assert "private-address" in Bot(host, model, bot.sandbox).use("web_fetch", url=url)
    assert "hello" not in Bot(host, model, bot.sandbox).bash("curl -s localhost:8123/a")
    host.call("serverStop", slug=bot.slug, jobId=server["jobId"])
    assert status(link.netloc) == 502
    assert not bot.cards()


def test_a_linked_worktree_can_be_committed_in(confined, bot, project, tmp_path):
    git(project, "worktree", "add", "-q", "-b", "fix", tree := tmp_path / "tree")
    bot.grant(tree)
    bot.bash("touch a; git add a; git commit -qm Fixed; git config core.fsmonitor planted", workdir=str(tree))
    assert "Fixed" in git(project, "log", "fix")
    assert "planted" not in (project / ".git/config").read_text()


def test_plain_http_carries_a_secret_to_a_private_host_and_port(bot, host):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, name = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        host.call("webPrivateHostsSet", hosts=[name])
        host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[name])
        result = bot.bash(f'{CURL} -H "Authorization: $TOKEN" http://{name}/ http://{name}/')
        server.shutdown()
    assert (result.count("menu ***"), server.seen) == (2, [VALUE, VALUE])


def test_git_saves_no_stand_in_with_another_credential_helper(bot, host, site, project, tmp_path):
    git(tmp_path, "clone", "-q", "--bare", project, "private")
    git(tmp_path / "private", "update-server-info")
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[site.name])
    result = bot.bash(
        "unset no_proxy NO_PROXY; cd; git config --global credential.helper store;"
        f"git clone -q {site.url}private && git -C private log; cat .git-credentials"
    )
    assert "Start" in result
    assert "standin" not in result


def test_a_client_learns_that_a_site_with_a_secret_closed_an_idle_connection(bot, host, site):
    host.call("secretSet", slug=bot.slug, name="TOKEN", value=VALUE, sites=[site.name])
    script = (
        "import http.client, os;"
        "c = http.client.HTTPSConnection(os.environ['https_proxy'].removeprefix('http://'), timeout=20);"
        f"c.set_tunnel('{site.name}'); c.request('GET', '/last'); print(c.getresponse().read(), c.sock.recv(1))"
    )
    assert "b'bye' b''" in bot.bash(f'python3 -c "{script}"')
