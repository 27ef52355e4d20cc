"""An OpenID Connect provider on loopback."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

AUDIENCE = "help-desk"


def new_key():
    return rsa.generate_private_key(65537, 2048)


class Identity(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.key = f"http://127.0.0.1:{self.server_port}", new_key()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def token(self, key=None, algorithm="RS256", **claims):
        usual = {"iss": self.url, "aud": AUDIENCE, "sub": "ana", "exp": time.time() + 3600}
        claims = {name: value for name, value in (usual | claims).items() if value is not None}
        key = None if algorithm == "none" else key or self.key
        return jwt.encode(claims, key, algorithm, {"kid": "1"})

    def server_close(self):
        self.shutdown()
        super().server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, public = self.server.url, self.server.key.public_key()
        key = jwt.algorithms.RSAAlgorithm.to_jwk(public, as_dict=True) | {"kid": "1", "use": "sig"}
        pages = {"/.well-known/openid-configuration": {"issuer": url, "jwks_uri": f"{url}/keys"}}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(pages.get(self.path, {"keys": [key]})).encode())

    def log_message(self, *arguments):
        pass
