"""Saves and finds a card with the official Python MCP client, and prints its id and the revision spoken.

Arguments: default|legacy MCP_URL API_KEY CONTENT QUERY
"""

import asyncio
import json
import sys

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client


async def save_and_find(client, content, q):
    # A client checks results against a tool's schema only once it has listed the tool.
    listed = {tool.name for tool in (await client.list_tools()).tools}

    async def call(name, arguments, *, fails=False):
        assert name in listed, f"{name} is not listed"
        result = await client.call_tool(name, arguments)
        assert result.is_error == fails, result
        return result.structured_content

    card_id = (await call("teak_v1_create_card", {"content": content}))["cardId"]

    found = await call("teak_v1_search_cards", {"q": q})
    assert [card["id"] for card in found["items"]] == [card_id], found

    refusal = await call("teak_v1_get_card", {"cardId": "0" * 32}, fails=True)
    assert refusal["code"] == "NOT_FOUND", refusal
    return card_id


async def main(variant, url, key, content, q):
    options = {"default": {}, "legacy": {"mode": "legacy"}}[variant]
    async with (
        # trust_env would send loopback requests through any proxy that the environment names.
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        card_id = await save_and_find(client, content, q)
        print(json.dumps({"cardId": card_id, "revision": client.protocol_version}))


asyncio.run(main(*sys.argv[1:]))
