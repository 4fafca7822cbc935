// Preloaded into Node. Before 22.21 its `fetch` and `https` ignore $https_proxy, so their TLS is tunnelled here.
if (process.env.https_proxy && !process.allowedNodeEnvironmentFlags.has("--use-env-proxy")) {
  const { Duplex, PassThrough } = require("node:stream");
  const tls = require("node:tls");
  const direct = tls.connect;

  tls.connect = (options, ...rest) => {
    const { host, port } = options ?? {};
    const exempt = (process.env.no_proxy ?? "").split(",");
    if (!host || options.socket || exempt.includes(host)) return direct(options, ...rest);
    const { hostname, port: proxyPort } = new URL(process.env.https_proxy);
    const path = `${host.includes(":") ? `[${host}]` : host}:${port}`;
    const [readable, writable] = [new PassThrough(), new PassThrough()];
    const secure = direct({ ...options, socket: Duplex.from({ readable, writable }) }, ...rest);
    const request = require("node:http").request({ hostname, port: proxyPort, method: "CONNECT", path, agent: false });
    const fail = (error) => secure.destroy(error);
    request.on("error", fail).on("connect", ({ statusCode }, tunnel) => {
      secure.on("close", () => tunnel.destroy());
      if (statusCode !== 200) return fail(new Error(`The proxy answered ${statusCode} for ${path}`));
      // An idle connection must not keep the program running.
      Object.assign(secure, { ref: () => (tunnel.ref(), secure), unref: () => (tunnel.unref(), secure) });
      writable.pipe(tunnel.on("error", fail)).pipe(readable);
    });
    request.end();
    return secure.on("close", () => request.destroy());
  };
}
