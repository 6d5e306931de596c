# Build from the root of the checkout: `make image`.
ARG BASE=docker.io/library/debian:bookworm-slim
FROM ${BASE}

COPY containers/install.sh containers/install_python.py /src/containers/
COPY requirements/rattler.txt /src/requirements/
COPY .python-version /src/
RUN --mount=type=secret,id=ca sh /src/containers/install.sh system

COPY requirements/uv.txt requirements/image.txt /src/requirements/
RUN --mount=type=secret,id=ca sh /src/containers/install.sh dependencies

ENV PATH=/opt/methylfill/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8
LABEL org.opencontainers.image.title=methylfill org.opencontainers.image.version=0.2.0 org.opencontainers.image.licenses=MIT
CMD ["methylfill", "--help"]

COPY . /src
RUN sh /src/containers/install.sh package && rm -rf /src
