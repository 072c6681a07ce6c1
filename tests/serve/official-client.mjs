// Drives both MCP transports with the official TypeScript client. Every site is under `--ask`.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const [tabwarden, site, endpoint, token] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${token}` };

async function connect(transport) {
  const client = new Client({ name: 'tests', version: '0' }, { capabilities: { elicitation: { form: {} } } });
  const questions = [];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    questions.push(params.message);
    return { action: params.message.includes('Skip') ? 'decline' : 'accept', content: { always: false } };
  });
  await client.connect(transport);
  const result = (tool, args = {}, options = {}) =>
    client.callTool({ name: `browser_${tool}`, arguments: args }, undefined, { timeout: 180_000, ...options });
  const call = async (...args) => JSON.parse((await result(...args)).content[0].text);
  return { client, questions, result, call };
}

async function order({ client, questions, result, call }, name) {
  assert.equal((await client.listTools()).tools.length, 29);
  assert.match(client.getInstructions(), /untrusted/);
  assert.equal((await call('navigate', { url: `${site}/form.html` })).title, 'Order');
  const [, ref] = (await call('snapshot')).snapshot.match(/"Name".*\[ref=(e\d+)\]/);
  assert.equal((await call('type', { ref, text: name })).success, true);
  assert.equal((await result('click', { selector: 'a' })).isError, true);
  assert.equal((await result('screenshot')).content[1].type, 'image');
  await assert.rejects(call('wait_for', { selector: 'video' }, { signal: AbortSignal.timeout(100) }));
  assert.equal((await call('click', { selector: 'button' })).title, 'Done');
  assert.match(questions.at(-1), /click button "Send"/);
}

const args = ['mcp', '--proxy', '', '--ask', new URL(site).host];
const local = await connect(new StdioClientTransport({ command: tabwarden, args, env: process.env }));
await order(local, 'stdio');
await local.client.close();

const transports = [
  new StreamableHTTPClientTransport(new URL(endpoint), { requestInit: { headers } }),
  new StreamableHTTPClientTransport(new URL(`/${token}/mcp`, endpoint)),
];
const [first, second] = await Promise.all(transports.map(connect));
await order(first, 'http');
assert.deepEqual(
  (await second.call('tabs')).tabs.map(({ url }) => url),
  ['about:blank'],
);
assert.deepEqual(second.questions, []);

// Ending a session gives its place back.
const tasks = async () => (await (await fetch(new URL('/health', endpoint), { headers })).json()).data.tasks;
assert.equal(await tasks(), 2);
await Promise.all(transports.map((transport) => transport.terminateSession()));
for (let tries = 0; (await tasks()) > 0; tries++) {
  assert.ok(tries < 1200, 'the sessions were kept');
  await sleep(50);
}
await Promise.all([first, second].map(({ client }) => client.close()));
