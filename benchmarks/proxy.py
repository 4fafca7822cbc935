"""Times the proxy through which commands reach sites: `uv run python -m benchmarks.proxy`. It needs curl and nginx.

The same curl command runs as a Bot's `bash` call and then directly, against nginx on loopback. What a request adds is
the difference of the medians. The Host's CPU time stands beside each figure, since a busy machine hardly changes it.
"""

import shutil
import subprocess
from contextlib import contextmanager

import psutil

from benchmarks.kit import Times, figure, ms, scratch, table, tool_seconds
from botharness.engine.sandbox import trust
from botharness.testing import Chat, ScriptedModel, call, wait_for
from tests.hosts import HostProcess
from tests.support import certify
from tests.tools.accounts.servers import free_port, is_listening

REQUESTS, MEGABYTES = 200, 1000

_NGINX = """
daemon off; master_process off; pid {folder}/pid; events {{}}
http {{
  access_log off; keepalive_requests 100000; root {folder};
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {{
    listen 127.0.0.1:{plain}; listen 127.0.0.1:{tls} ssl;
    ssl_certificate {folder}/bots.crt; ssl_certificate_key {folder}/bots.key; ssl_protocols TLSv1.3;
  }}
}}
"""


@contextmanager
def site(folder):
    """Yields its plain and its HTTPS address."""
    certify(folder, "site")
    (folder / "small").write_text("x" * 1000)
    with (folder / "large").open("wb") as file:
        file.truncate(MEGABYTES * 10**6)
    plain, tls = free_port(), free_port()
    (folder / "nginx.conf").write_text(_NGINX.format(folder=folder, plain=plain, tls=tls))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-e", "stderr", "-c", folder / "nginx.conf"]) as nginx:
        try:
            wait_for(lambda: is_listening(tls))
            yield f"http://127.0.0.1:{plain}", f"https://127.0.0.1:{tls}"
        finally:
            nginx.terminate()


class Runs:
    def __init__(self, host, model, authorities):
        self._chat, self._model, self._process = Chat(host), model, psutil.Process(host.process.pid)
        self._variables = {"PATH": "/usr/bin:/bin", "CURL_CA_BUNDLE": str(authorities)}
        self.slug = self._chat.slug

    def through_proxy(self, command):
        """The median time of its transfers, and the Host's CPU time beyond that of a call which does nothing."""
        idle, busy = self._cpu("true"), self._cpu(f"{command} > times")
        return _median((self._chat.memory / "times").read_text()), busy - idle

    def directly(self, command):
        return _median(subprocess.check_output(command, shell=True, env=self._variables, text=True))

    def _cpu(self, command):
        before = sum(self._process.cpu_times()[:2])
        _, results = tool_seconds(self._chat, self._model, call("bash", command=command))
        assert results == ["[Exit code 0.]"], results
        return sum(self._process.cpu_times()[:2]) - before


def _median(output):
    return Times(map(float, output.split())).median


def row(runs, name, url):
    curl = "curl -sSf --noproxy '' -H \"Authorization: Bearer $TOKEN\" -o /dev/null -w '%{time_total}\\n'"
    cells = [name]
    for closing in ("", "-H 'Connection: close'"):
        command = f"{curl} {closing} '{url}/small?[1-{REQUESTS}]'"
        taken, cpu = runs.through_proxy(command)
        cells.append(f"{ms(taken - runs.directly(command))} (CPU {ms(cpu / REQUESTS)})")
    taken, cpu = runs.through_proxy(f"{curl} {url}/large")
    return [*cells, f"{figure(MEGABYTES / taken, 'MB/s')} ({figure(MEGABYTES / cpu)} MB a CPU second)"]


def measure(folder, model):
    environment = model.environment | {"SSL_CERT_FILE": str(folder / "bots.crt")}
    with site(folder) as (plain, tls), HostProcess(folder / "profile", environment) as host:
        # Reading these is most of what a new connection costs curl, so it gets the same ones on both sides.
        (authorities := folder / "authorities.pem").write_bytes(trust.bundle(environment))
        runs = Runs(host, model, authorities)
        host.call("webPrivateHostsSet", hosts=[url.partition("//")[2] for url in (plain, tls)])
        for name, url in (("HTTP", plain), ("HTTPS", tls)):
            host.call("siteAllow", slug=runs.slug, site=url)
            yield row(runs, name, url)
        host.call("secretSet", slug=runs.slug, name="TOKEN", value="made-up-4f81c07d2be9", sites=[tls])
        yield row(runs, "HTTPS, with a secret", tls)
    yield "Target", "5 ms", "5 ms", "100 MB/s"


if __name__ == "__main__":
    with scratch() as folder, ScriptedModel() as model:
        table(["Site", "Added to a request", "With a new connection", "A download"], measure(folder, model))
