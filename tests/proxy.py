"""A mirror on loopback that only a proxy reaches, and only a certificate of one's own vouches for."""

import contextlib
import functools
import select
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

from support import shared

HOST = "mirror.invalid"  # No resolver knows it.


def small_mirror(folder):
    """The shared mirror with only one of its R files, which are slow to parse."""
    (folder / "resources").mkdir(parents=True)
    for name in ("zhou", "cpg_islands.hg38.bed.gz", "resources/GoldenStandard_Saliva_Adults_Mean_v3.Rds"):
        (folder / name).symlink_to(shared(f"data/annotation/{name}"))
    return folder


class Tunnel(BaseHTTPRequestHandler):
    """Whatever is asked for, it connects to the mirror."""

    def do_CONNECT(self):
        with socket.create_connection(self.server.mirror) as mirror, contextlib.suppress(ConnectionError):
            self.send_response(200)
            self.end_headers()
            other = {mirror: self.connection, self.connection: mirror}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)


@contextlib.contextmanager
def _serving(server):
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()


@contextlib.contextmanager
def mirror_behind_proxy(files, folder):
    """The address of a mirror of `files`, and the environment that reaches it."""
    key, certificate = folder / "key.pem", folder / "company certificate.pem"
    request = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -addext subjectAltName=DNS:{HOST}"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    mirror = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=files))
    mirror.socket = context.wrap_socket(mirror.socket, server_side=True)
    proxy = ThreadingHTTPServer(("127.0.0.1", 0), Tunnel)
    proxy.mirror = mirror.server_address
    address = f"http://zoe:secret-word@127.0.0.1:{proxy.server_port}"
    environment = {"https_proxy": address, "HTTPS_PROXY": address, "SSL_CERT_FILE": str(certificate)}
    with _serving(mirror), _serving(proxy):
        yield f"https://{HOST}", environment | {"REQUESTS_CA_BUNDLE": "", "CURL_CA_BUNDLE": ""}
