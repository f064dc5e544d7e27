// In Chromium, a newcomer signs in at an OpenID provider and approves an app and a device. Then someone who was
// invited signs in by link and by password. Prints the secrets that were issued.
// Argument: the settings as JSON, from tests/suite/clients/browser.rs

import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";
import { chromium } from "playwright-core";

const { teak, issuer, clientSecret, invited, screenshots, ...settings } = JSON.parse(process.argv[2]);
const newcomer = "newcomer@example.com";
const [secrets, faults] = [[], []];

// The provider writes notices to stdout.
console.info = console.warn;
// As the standard has it, the e-mail address is at the userinfo endpoint and not in the ID token.
const provider = new Provider(issuer, {
  clients: [{ client_id: "teak", client_secret: clientSecret, redirect_uris: [`${teak}/auth/oidc/callback`] }],
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  pkce: { required: () => true },
  findAccount: (_, sub) => ({
    accountId: sub,
    claims: () => ({ sub, email: newcomer, email_verified: true, name: "New Reader" }),
  }),
});
await once(provider.listen(new URL(issuer).port, "127.0.0.1").unref(), "listening");

const app = createServer((_, response) => response.setHeader("Content-Type", "text/plain").end("Connected"));
await once(app.listen(0, "127.0.0.1").unref(), "listening");
const callback = `http://127.0.0.1:${app.address().port}/callback`;

const browser = await chromium.launch({
  executablePath: settings.chromium,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    // Routes see neither redirects nor the browser's own requests.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
  ],
});
const page = await browser.newPage({ locale: "en-US" });
page.setDefaultTimeout(60_000);
// The provider's forms ask for a font from the internet.
await page.route(
  (url) => !["127.0.0.1", "localhost"].includes(url.hostname),
  (route) => {
    if (!route.request().frame().url().startsWith(issuer)) faults.push(`a request for ${route.request().url()}`);
    return route.fulfill({ contentType: "text/css", body: "" });
  },
);
// Chromium reports a violation of the content security policy as a console error.
page.on("console", (message) => {
  const { url } = message.location();
  if (message.type() === "error" && !url.startsWith(issuer)) faults.push(`${url}: ${message.text()}`);
});
page.on("pageerror", (error) => faults.push(`${page.url()}: ${error}`));
page.on("response", (response) => {
  const isPage = response.ok() && response.request().isNavigationRequest() && response.url().startsWith(`${teak}/`);
  if (isPage && !response.headers()["content-security-policy"]) faults.push(`${response.url()} has no policy`);
});
page.on("dialog", (dialog) => dialog.accept());

const button = (name) => page.getByRole("button", { name, exact: true }).first();
const fill = (label, value) => page.getByLabel(label, { exact: true }).fill(value);
const press = (name) => Promise.all([page.waitForEvent("load"), button(name).click()]);

// Waits for one of Teak's pages, checks its words, and takes its picture.
async function see(name, path, ...phrases) {
  await page.waitForURL((url) => url.origin === teak && url.pathname === path);
  const html = await page.content();
  for (const phrase of phrases) assert(html.includes(phrase), `the ${name} page lacks ${phrase}`);
  // Hiding the caret would put a style of Playwright's on the page.
  if (screenshots) await page.screenshot({ path: `${screenshots}/${name}.png`, fullPage: true, caret: "initial" });
}

async function signOut() {
  const session = async () => (await page.context().cookies(teak)).find((cookie) => cookie.name === "teak_session");
  secrets.push((await session()).value);
  await page.goto(`${teak}/settings`);
  await press("Sign out");
  assert.equal(await session(), undefined);
}

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${teak}${path}`, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await response.json();
  assert(response.ok, `${path}: ${JSON.stringify(answer)}`);
  secrets.push(...[answer.device_code, answer.access_token, answer.refresh_token].filter(Boolean));
  return answer;
}

// Whose tokens these are, or the status that refuses them.
async function holder(tokens) {
  const response = await fetch(`${teak}/v1/me`, { headers: { Authorization: `Bearer ${tokens.access_token}` } });
  return response.ok ? (await response.json()).data.email : response.status;
}

async function signInAndApproveAnApp() {
  const { client_id } = await post("/oauth/register", { client_name: "Garden Planner", redirect_uris: [callback] });
  const code_verifier = randomBytes(32).toString("base64url");
  const request = new URLSearchParams({
    response_type: "code",
    client_id,
    redirect_uri: callback,
    state: "seedlings",
    code_challenge: createHash("sha256").update(code_verifier).digest("base64url"),
    code_challenge_method: "S256",
  });
  await page.goto(`${teak}/oauth/authorize?${request}`);
  await see("sign-in", "/sign-in");
  await press("Sign in with single sign-on");

  await page.getByPlaceholder("Enter any login").fill("newcomer");
  await page.getByPlaceholder("and password").fill("any");
  await press("Sign-in");
  await press("Continue");

  await see("consent", "/en/oauth/consent", "Garden Planner", "127.0.0.1");
  await press("Approve");
  await page.waitForURL((url) => url.href.startsWith(callback));
  const { code, ...answer } = Object.fromEntries(new URL(page.url()).searchParams);
  assert.deepEqual(answer, { state: "seedlings", iss: teak });
  secrets.push(code);
  const grant = { grant_type: "authorization_code", client_id, code, code_verifier, redirect_uri: callback };
  const tokens = await post("/oauth/token", grant);
  assert.equal(await holder(tokens), newcomer);

  await page.goto(`${teak}/settings`);
  await see("settings", "/settings", newcomer, "Garden Planner");
  await press("Disconnect");
  assert.equal(await holder(tokens), 401);
}

async function approveADevice() {
  const { device_code, user_code, verification_uri } = await post("/auth/device/code", { client_name: "Shed laptop" });
  await page.goto(verification_uri);
  await see("device-code", "/device");
  await fill("Code", user_code.toLowerCase());
  await press("Continue");
  await see("device-approval", "/device", "Shed laptop", user_code);
  await press("Approve");
  await see("device-approved", new URL(page.url()).pathname);
  const grant_type = "urn:ietf:params:oauth:grant-type:device_code";
  assert.equal(await holder(await post("/auth/device/token", { grant_type, device_code })), newcomer);
}

async function signInByLinkAndByPassword() {
  secrets.push(new URL(invited.link).searchParams.get("token"));
  await page.goto(invited.link);
  await see("link", "/sign-in/link", invited.email);
  await press("Continue");
  await see("settings-after-link", "/settings", invited.email);
  await signOut();

  await page.goto(`${teak}/sign-in?next=/en/mcp`);
  await fill("Email", invited.email);
  await fill("Password", invited.password);
  await press("Sign in");
  await see("connect-signed-in", "/en/mcp", `${teak}/mcp`);
  await signOut();
}

try {
  await page.goto(`${teak}/en/mcp`);
  await see("connect", "/en/mcp", `${teak}/mcp`);
  await signInAndApproveAnApp();
  await approveADevice();
  await signOut();
  await signInByLinkAndByPassword();
  assert.deepEqual(faults, []);
  console.log(JSON.stringify({ secrets }));
} catch (error) {
  console.error(`At ${page.url()}:`, await page.innerText("body").catch(String), faults);
  throw error;
} finally {
  await browser.close();
}
