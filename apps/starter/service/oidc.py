"""Tokens from a company's OpenID Connect provider."""

from typing import Any

import httpx
import jwt
from fastapi import HTTPException

from service.redaction import log
from service.seam import Context
from service.settings import Settings, is_secure

# None with a shared secret: the provider's public key could then be used to sign.
ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
CLOCK_ERROR, PATIENCE = 60, 10  # Seconds.


class Provider:
    """It is first called when a token arrives, so the service starts even if it is down."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.issuer = settings, ""
        self.keys: jwt.PyJWKClient | None = None

    def owner_of(self, token: str) -> Context | None:
        try:
            jwt.get_unverified_header(token)
            key = self._keys().get_signing_key_from_jwt(token).key
            claims = jwt.decode(
                token,
                key,
                [*ALGORITHMS, "EdDSA"],
                audience=self.settings.oidc_audience,
                issuer=self.issuer,
                leeway=CLOCK_ERROR,
                options={"require": ["exp"]},
            )
        except (httpx.HTTPError, jwt.PyJWKClientConnectionError, ValueError, KeyError) as error:
            log.error("AGENT_OIDC_ISSUER did not give its keys: %r", error)
            raise HTTPException(503, "The sign-in service cannot be reached.") from None
        except (jwt.PyJWTError, TypeError) as error:  # TypeError: the algorithm is not the key's.
            log.info("A token was refused: %r", error)
            return None
        return self._caller(claims)

    def _keys(self) -> jwt.PyJWKClient:
        if not self.keys:
            issuer = self.settings.oidc_issuer.rstrip("/")
            reply = httpx.get(f"{issuer}/.well-known/openid-configuration", timeout=PATIENCE)
            about = reply.raise_for_status().json()
            if about["issuer"].rstrip("/") != issuer or not is_secure(about["jwks_uri"]):
                raise ValueError(f"It is {about['issuer']}, with keys at {about['jwks_uri']}")
            self.issuer = about["issuer"]
            self.keys = jwt.PyJWKClient(about["jwks_uri"], timeout=PATIENCE)
        return self.keys

    def _caller(self, claims: dict[str, Any]) -> Context | None:
        name = self.settings.oidc_user_claim
        user, groups = claims.get(name), claims.get(self.settings.oidc_groups_claim) or []
        is_unverified = name == "email" and claims.get("email_verified") in (False, "false")
        if not (user and isinstance(user, str)) or is_unverified:
            log.warning("A token was refused, since its %r is missing or is not verified.", name)
            return None
        return Context(user, [groups] if isinstance(groups, str) else [*map(str, groups)])
