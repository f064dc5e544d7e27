// An official TypeScript MCP client runs `teak mcp` with no token, saves a card, and prints its id.
// The key stands in for the person who approves the device; the client never sees it.
// Arguments: v1|v2-auto SERVER_JSON ACCOUNT_KEY CONTENT

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

const [variant, serverJson, key, content] = process.argv.slice(2);
const server = JSON.parse(serverJson);
const teak = server.env.TEAK_API_URL;

const isV1 = variant === "v1";
const { Client } = await import(isV1 ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
const { StdioClientTransport } = await import(`@modelcontextprotocol/${isV1 ? "sdk/client/stdio.js" : "client/stdio"}`);

const faults = [];

async function start() {
  const client = new Client({ name: "teak-tests", version: "1" }, isV1 ? {} : { versionNegotiation: { mode: "auto" } });
  // Anything on stdout that is not a message ends up here.
  client.onerror = (fault) => faults.push(fault);
  await client.connect(new StdioClientTransport(server));
  // A client that cannot speak the modern revision to us falls back without a word.
  assert(isV1 || client.getNegotiatedProtocolVersion() === "2026-07-28");
  assert((await client.listTools()).tools.some((tool) => tool.name === "teak_v1_create_card"));
  return client;
}

const client = await start();
const save = () => client.callTool({ name: "teak_v1_create_card", arguments: { content } });

let result = await save();
const message = result.content[0].text;
const code = message.match(/code (\w{4}-\w{4})/)?.[1];
assert(result.isError);
assert.equal(
  message,
  `authentication required — open ${teak}/device and enter code ${code} to connect Teak, then retry.`,
);

const approval = await fetch(`${teak}/auth/device/approve`, {
  method: "POST",
  headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
  body: JSON.stringify({ user_code: code }),
});
assert.equal(approval.status, 200, await approval.text());

// Until its next poll, every call gets the same code.
for (let tries = 0; result.isError; tries++) {
  assert.equal(result.content[0].text, message);
  assert(tries < 600, "the approval was never picked up");
  await sleep(250);
  result = await save();
}
const { cardId } = result.structuredContent;
await client.close();

const restarted = await start();
const found = await restarted.callTool({ name: "teak_v1_get_card", arguments: { cardId } });
assert(!found.isError, JSON.stringify(found));
await restarted.close();

assert.deepEqual(faults, []);
console.log(JSON.stringify({ cardId }));
