// An official TypeScript MCP client, given only the URL, signs in, saves a card, refreshes, and is cut off.
// The key stands in for the person who approves and revokes; the client never sees it.
// Arguments: v1|v2|v2-auto MCP_URL ACCOUNT_KEY CONTENT

import assert from "node:assert/strict";

const [variant, url, key, content] = process.argv.slice(2);

const { Client, StreamableHTTPClientTransport, UnauthorizedError } =
  variant === "v1"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/auth.js")),
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      }
    : await import("@modelcontextprotocol/client");

async function asPerson(method, path, body) {
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
  const response = await fetch(new URL(path, url), { method, headers, body: JSON.stringify(body) });
  const text = await response.text();
  assert(response.ok, `${method} ${path}: ${response.status} ${text}`);
  return text && JSON.parse(text);
}

// Nothing listens here: the answer is read from the redirect.
const redirectUrl = "http://127.0.0.1/callback";
const state = crypto.randomUUID();
const [saved, signInPages, secrets] = [{}, [], []];
const authProvider = {
  redirectUrl,
  clientMetadata: {
    client_name: "TypeScript client",
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
  },
  state: () => state,
  clientInformation: () => saved.client,
  saveClientInformation: (client) => Object.assign(saved, { client }),
  discoveryState: () => saved.discovery,
  saveDiscoveryState: (discovery) => Object.assign(saved, { discovery }),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => Object.assign(saved, { verifier }),
  tokens: () => saved.tokens,
  saveTokens(tokens) {
    saved.tokens = tokens;
    secrets.push(tokens.access_token, tokens.refresh_token);
  },
  invalidateCredentials: (what) => delete saved[what],
  redirectToAuthorization: (page) => signInPages.push(page),
};

const options = variant === "v2-auto" ? { versionNegotiation: { mode: "auto" } } : {};
const newClient = () => new Client({ name: "teak-tests", version: "1" }, options);
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });

const refused = newTransport();
await assert.rejects(newClient().connect(refused), UnauthorizedError);
const consent = await fetch(signInPages[0], { redirect: "manual" });
assert.equal(consent.status, 302, await consent.text());
const requestId = new URL(consent.headers.get("location")).searchParams.get("req");
const answer = new URL((await asPerson("POST", "/oauth/authorize/approve", { requestId })).redirect).searchParams;
assert.equal(answer.get("state"), state);
secrets.push(answer.get("code"));
// Given all the parameters, v2 also checks `iss`.
await refused.finishAuth(variant === "v1" ? answer.get("code") : answer);

const client = newClient();
await client.connect(newTransport());
await client.listTools();

async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  assert(!result.isError, JSON.stringify(result));
  return result.structuredContent;
}

const { cardId } = await call("teak_v1_create_card", { content });

// Teak answers an unknown access token as it does an expired one.
const firstRefreshToken = saved.tokens.refresh_token;
saved.tokens.access_token = `tso_${"A".repeat(43)}`;
await call("teak_v1_get_card", { cardId });
assert.notEqual(saved.tokens.refresh_token, firstRefreshToken);
assert.equal(signInPages.length, 1);

const [grant] = (await asPerson("GET", "/me/oauth/grants")).items;
assert.equal(grant.clientName, "TypeScript client");
await asPerson("DELETE", `/me/oauth/grants/${grant.id}`);
await assert.rejects(call("teak_v1_create_card", { content: "Too late" }), UnauthorizedError);
assert.equal(saved.tokens, undefined, "the client must learn that its refresh token is dead");
assert.equal(signInPages.length, 2);

console.log(JSON.stringify({ cardId, secrets }));
await client.close();
