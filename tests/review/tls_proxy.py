"""A TLS proxy on loopback, which passes `Host` on and says that the client spoke HTTPS."""

import http.client
import ssl
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from tests.services import make_certificate

_PER_HOP = ("connection", "transfer-encoding", "content-length")


@contextmanager
def tls_proxy(folder, port):
    """Gives the proxy's origin."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*make_certificate(folder))

    class Handler(BaseHTTPRequestHandler):
        def forward(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = dict(self.headers) | {"X-Forwarded-Proto": "https"}
            with closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
                connection.request(self.command, self.path, body, headers)
                reply = connection.getresponse()
                content = reply.read()
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() not in _PER_HOP:
                    self.send_header(name, value)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = forward

    class Proxy(ThreadingTCPServer):
        daemon_threads = True

        def finish_request(self, request, address):
            # A browser drops the connection on which it first sees the certificate.
            with suppress(OSError), context.wrap_socket(request, server_side=True) as secure:
                Handler(secure, address, self)

    with Proxy(("127.0.0.1", 0), Handler) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"https://127.0.0.1:{proxy.server_address[1]}"
        finally:
            proxy.shutdown()
