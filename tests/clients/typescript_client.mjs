// Saves and finds a card with an official TypeScript MCP client, and prints its id and the revision spoken.
// Arguments: v1|v2|v2-auto MCP_URL API_KEY CONTENT QUERY

import assert from "node:assert/strict";

const [variant, url, key, content, q] = process.argv.slice(2);

const { Client, StreamableHTTPClientTransport } =
  variant === "v1"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      }
    : await import("@modelcontextprotocol/client");

const options = variant === "v2-auto" ? { versionNegotiation: { mode: "auto" } } : {};
const client = new Client({ name: "teak-tests", version: "1" }, options);
const transport = new StreamableHTTPClientTransport(new URL(url), {
  requestInit: { headers: { Authorization: `Bearer ${key}` } },
});
await client.connect(transport);

// A client checks results against a tool's schema only once it has listed the tool.
const { tools } = await client.listTools();

async function call(name, input, { fails = false } = {}) {
  assert(
    tools.some((tool) => tool.name === name),
    `${name} is not listed`,
  );
  const result = await client.callTool({ name, arguments: input });
  assert.equal(result.isError ?? false, fails, JSON.stringify(result));
  return result.structuredContent;
}

const { cardId } = await call("teak_v1_create_card", { content });

const { items } = await call("teak_v1_search_cards", { q });
const found = items.map((card) => card.id);
assert.deepEqual(found, [cardId]);

const refusal = await call("teak_v1_get_card", { cardId: "0".repeat(32) }, { fails: true });
assert.equal(refusal.code, "NOT_FOUND");

console.log(JSON.stringify({ cardId, revision: transport.protocolVersion }));
await client.close();
