"""A server that takes a firm's notices."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from metis_review.manifests.envelopes import unwrap
from metis_review.manifests.key_store import KeyStore
from metis_review.releases.webhook import PAYLOAD_TYPE


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(body)
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def receiving(firm):
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.received, server.status = [], 204
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        firm.set_policy(webhook_url=f"http://127.0.0.1:{server.server_port}/")
        yield server
        server.shutdown()


def notices(server):
    """What it was sent, once each signature is proved."""
    keys = KeyStore.current().public_keys()
    return [unwrap(body, PAYLOAD_TYPE, keys).content for body in server.received]
