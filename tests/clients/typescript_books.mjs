// Studies two chapters with the official TypeScript MCP client, answers a due question, and prints what it made.
// It starts with no id: each comes from an earlier answer.
// Arguments: MCP_URL REST_URL API_KEY

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [mcpUrl, restUrl, key] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${key}` };

const client = new Client({ name: "teak-tests", version: "1" });
await client.connect(new StreamableHTTPClientTransport(new URL(mcpUrl), { requestInit: { headers } }));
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

async function rest(path, body) {
  const post = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(restUrl + path, {
    ...post,
    headers: { ...headers, "Content-Type": "application/json" },
  });
  const text = await response.text();
  assert.equal(response.status, 200, text);
  return JSON.parse(text);
}

const [{ bookId }] = (await call("get_my_reading", {})).allBooks;
assert.deepEqual((await call("get_my_insights", { bookId })).insights, []);
const { chapters } = await call("get_my_book", { bookId });

const insightIds = [];
let opened = [];
for (const { slug: chapterSlug, title } of chapters.slice(0, 2)) {
  const { chapterId, text } = await call("get_my_chapter", { bookId, chapterSlug });
  const selectedText = text.split(" ").slice(-4).join(" ");
  const highlight = await call("save_my_highlight", { bookId, chapterId, selectedText });
  await call("set_book_progress", { bookId, chapterSlug });

  const brief = await call("get_chapter_review", { bookId, chapterSlug });
  assert.deepEqual(brief.highlights, [{ id: highlight.id, text: selectedText, note: null }]);
  const closedThreadIds = brief.openThreads.map((thread) => thread.id);
  assert.deepEqual(closedThreadIds, opened);
  const blocks = [1, 2, 3].map((number) => ({
    title: `Idea ${number}`,
    problem: "The road was under water.",
    rootCause: "Nobody read the table.",
    rule: "Read the table first.",
    highlightIds: [highlight.id],
    question: { prompt: `What is idea ${number} of ${title}?`, answer: "To read the table first." },
  }));
  const openThreads = [{ text: `What follows ${title}?` }];
  const review = { blocks, applications: ["Keep a table by the door"], openThreads, closedThreadIds };
  const saved = await call(brief.saveWith, { bookId, chapterSlug, review });
  insightIds.push(saved.insightId);
  opened = saved.openThreads.map((thread) => thread.id);
}

const [{ chapterSlug, progressPercent }] = (await call("get_my_reading", {})).reading;
assert.deepEqual([chapterSlug, progressPercent], [chapters[2].slug, 2 / chapters.length]);
const spoiler = await call("get_chapter_review", { bookId, chapterSlug: chapters[3].slug }, { fails: true });
assert.equal(spoiler.code, "chapter_not_reached");

const { totalDue, items } = await rest("/me/review-questions/due");
assert.deepEqual([totalDue, items[0].chapterSlug], [6, chapters[0].slug]);
const { stage } = await rest(`/me/review-questions/${items[0].id}/answer`, { selfAssessment: "knew" });
assert.equal(stage, 1);

console.log(JSON.stringify({ insightIds }));
await client.close();
