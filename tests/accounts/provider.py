"""A small OpenID Connect provider on loopback, at which one subject is always signed in."""

import hashlib
import json
import threading
import time
from base64 import urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT, SECRET = "metis", "a client secret that only the tests know"


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims = {"sub": "s-1", "preferred_username": "newcomer@firm.example"}
        self.audience, self.challenge = CLIENT, None
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, provider = urlsplit(self.path), self.server
        if address.path == "/authorization":
            asked = dict(parse_qsl(address.query))
            provider.challenge = asked["code_challenge"]
            back = urlencode({"code": "granted", "state": asked["state"]})
            self._send({}, 302, Location=f"{asked['redirect_uri']}?{back}")
        elif address.path == "/userinfo":
            self._send(provider.claims)
        else:
            names = ("authorization", "token", "userinfo")
            endpoints = {f"{name}_endpoint": f"{provider.url}/{name}" for name in names}
            self._send(endpoints | {"issuer": provider.url, "jwks_uri": f"{provider.url}/keys"})

    def do_POST(self):
        provider = self.server
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = urlsafe_b64encode(hashlib.sha256(sent["code_verifier"].encode()).digest())
        if (sent["client_secret"], proof.decode().rstrip("=")) != (SECRET, provider.challenge):
            return self._send({"error": "invalid_grant"}, 400)
        now = int(time.time())
        about = {"iss": provider.url, "aud": provider.audience, "iat": now, "exp": now + 60}
        key = jwt.PyJWK({"kty": "oct", "k": urlsafe_b64encode(SECRET.encode()).decode()})
        token = jwt.encode(provider.claims | about, key)
        return self._send({"access_token": "access", "token_type": "Bearer", "id_token": token})

    def _send(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass
