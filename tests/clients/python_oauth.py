"""The official Python MCP client, given only the URL, signs in, saves a card, refreshes, and is cut off.

The key stands in for the person who approves and revokes; the client never sees it.
Arguments: default|legacy MCP_URL ACCOUNT_KEY CONTENT
"""

import asyncio
import json
import ssl
import sys

import httpx2
from mcp import Client
from mcp.client.auth import AuthorizationCodeResult, OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import OAuthClientMetadata

secrets = []


class Storage:
    tokens = client_info = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens
        secrets.extend([tokens.access_token, tokens.refresh_token])

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, client_info):
        self.client_info = client_info


class AskedAgain(Exception):
    """The client wants a second sign-in."""


class Person:
    def __init__(self, http):
        self.http, self.answer, self.has_revoked = http, None, False

    async def approve(self, page):
        if self.answer:
            raise AskedAgain
        consent = await self.http.get(page)
        assert consent.status_code == 302, consent.text
        request = {"requestId": httpx2.URL(consent.headers["location"]).params["req"]}
        approved = (await self.http.post("/oauth/authorize/approve", json=request)).raise_for_status()
        self.answer = AuthorizationCodeResult(**httpx2.URL(approved.json()["redirect"]).params)
        secrets.append(self.answer.code)

    async def come_back(self):
        return self.answer

    async def revoke(self):
        [grant] = (await self.http.get("/me/oauth/grants")).json()["items"]
        assert grant["clientName"] == "Python client", grant
        (await self.http.delete(f"/me/oauth/grants/{grant['id']}")).raise_for_status()
        self.has_revoked = True


def http_client(**settings):
    # trust_env would use any proxy that the environment names. The default context still reads SSL_CERT_FILE.
    return httpx2.AsyncClient(timeout=60, trust_env=False, verify=ssl.create_default_context(), **settings)


async def call(client, name, arguments):
    result = await client.call_tool(name, arguments)
    assert not result.is_error, result
    return result.structured_content


async def main(variant, url, key, content):
    options = {"default": {}, "legacy": {"mode": "legacy"}}[variant]
    storage = Storage()
    person = Person(http_client(base_url=url.removesuffix("/mcp"), headers={"Authorization": f"Bearer {key}"}))
    # Nothing listens at the callback: the answer is read from the redirect.
    metadata = OAuthClientMetadata(client_name="Python client", redirect_uris=["http://127.0.0.1/callback"])
    auth = OAuthClientProvider(url, metadata, storage, person.approve, person.come_back)
    try:
        async with (
            person.http,
            http_client(auth=auth) as http,
            Client(streamable_http_client(url, http_client=http), **options) as client,
        ):
            await client.list_tools()
            card_id = (await call(client, "teak_v1_create_card", {"content": content}))["cardId"]

            # Teak answers an unknown access token as it does an expired one.
            first_refresh_token = storage.tokens.refresh_token
            storage.tokens.access_token = "tso_" + "A" * 43
            await call(client, "teak_v1_get_card", {"cardId": card_id})
            assert storage.tokens.refresh_token != first_refresh_token

            await person.revoke()
            await call(client, "teak_v1_create_card", {"content": "Too late"})
            raise AssertionError("a revoked client saved a card")
    except* AskedAgain:
        assert person.has_revoked, "the client signed in again where it should have refreshed"
    print(json.dumps({"cardId": card_id, "secrets": secrets}))


asyncio.run(main(*sys.argv[1:]))
