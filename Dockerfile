ARG BASE=debian:bookworm-slim

FROM $BASE AS system
# Besides Python, what the Host and its Bots' commands use.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git libgomp1 procps python3-venv ripgrep tini \
    && rm -rf /var/lib/apt/lists/*

FROM system AS build
ARG EXTRAS=discord,lark,recall,slack,telegram,voice
COPY . /source
RUN python3 -m venv /opt/botharness && /opt/botharness/bin/pip install --no-cache-dir "/source[$EXTRAS]"

FROM system
COPY --from=build /opt/botharness /opt/botharness
RUN ln -s /opt/botharness/bin/botharness /usr/local/bin/ && useradd --create-home --uid 1000 botharness
USER 1000
WORKDIR /home/botharness
# Holds the Profile, downloaded models, and any folders that you grant.
VOLUME /home/botharness
EXPOSE 7420
HEALTHCHECK --start-period=30s CMD ["curl", "--fail", "--silent", "--noproxy", "*", "http://127.0.0.1:7420/healthz"]
# Podman would hand the Host the capability that compose.yaml adds.
ENTRYPOINT ["setpriv", "--inh-caps=-all", "tini", "--", "botharness"]
CMD ["serve", "--host", "0.0.0.0"]
