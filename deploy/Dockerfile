# From the project's root: docker build -f deploy/Dockerfile -t gamenet .

FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY gamenet gamenet
COPY checkers checkers
COPY clients clients
RUN python -m venv /opt/gamenet && /opt/gamenet/bin/pip install --no-cache-dir '.[etcd]'

FROM python:3.11-slim
COPY --from=build /opt/gamenet /opt/gamenet
RUN useradd --uid 7700 --no-create-home gamenet && install -d -o gamenet -g gamenet -m 700 /var/lib/gamenet
USER 7700
ENV PATH=/opt/gamenet/bin:$PATH \
    GAMENET_HOME=/var/lib/gamenet \
    GAMENET_NAME=A \
    GAMENET_LISTEN=0.0.0.0:7700 \
    GAMENET_METRICS=0.0.0.0:9770
VOLUME /var/lib/gamenet
EXPOSE 7700 9770
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:9770/health')"]
ENTRYPOINT ["gamenet"]
CMD ["serve"]
