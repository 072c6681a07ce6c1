#!/usr/bin/env node
// Holds many clients on one `tabwarden serve`, and reports errors, mixing and memory. All of it stays on loopback.
// usage: benches/agents/soak.mjs [--tabwarden PATH] [--browser PATH] [--clients N] [--seconds N]
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { median } from '../harness/statistics.mjs';
import { connect, readOptions, setting, table, whole, withTabwarden } from './common.mjs';

/** A client ends its session and starts another after this many rounds. */
const ROUNDS_PER_SESSION = 10;
/** A model or a person thinks between two rounds. */
const THINK_MS = 1000;
const SAMPLE_MS = 1000;
const PERIODS = 5;

/** A context's first visit names it, by cookie. The form's answer says who sent what. */
function site(request, response) {
  const { searchParams: query } = new URL(request.url, 'http://site');
  const [who, note] = ['who', 'note'].map((name) => query.get(name)?.replace(/\W/g, ''));
  const { cookie } = request.headers;
  response.writeHead(200, { 'content-type': 'text/html', ...(who && !cookie && { 'set-cookie': `who=${who}` }) });
  const body = note ? `<p>${cookie} note=${note}</p>` : '<form><input name="note"><button>Send</button></form>';
  response.end(`<!doctype html><link rel="icon" href="data:,">${body}`);
}

async function sendForm(call, url, note) {
  await call('browser_navigate', { url });
  await call('browser_type', { selector: 'input', text: note });
  await call('browser_click', { selector: 'button' });
  return (await call('browser_get_text', { selector: 'p' })).text;
}

const SCRIPT = `export default async ({ page, input }) => {
  await page.goto(input.url);
  await page.fill('input', input.note);
  await page.click('button');
  return page.innerText('p');
}`;

/** The kinds of client. Each starts a session, whose `send` fills in the form and gives the site's answer. */
const KINDS = {
  async 'HTTP commands'({ post }) {
    const { id } = await post('/playwright/command', { method: 'start' });
    const call = (method, params) => post('/playwright/command', { id, method, params });
    return { send: (url, note) => sendForm(call, url, note), close: () => call('close') };
  },
  async MCP({ base }) {
    const transport = new StreamableHTTPClientTransport(new URL(`${base}/mcp`));
    const client = await connect(transport);
    const call = async (name, args) => JSON.parse(await client.call(name, args));
    const close = () => transport.terminateSession().finally(client.close);
    return { send: (url, note) => sendForm(call, url, note), close };
  },
  async '`/run`'({ post }) {
    const send = async (url, note) => (await post('/run', { script: SCRIPT, input: { url, note } })).value;
    return { send, close: async () => {} };
  },
};

async function keepBusy(client, server, origin, tally, end) {
  for (let life = 0; Date.now() < end; life++) {
    const who = `client${client}life${life}`;
    try {
      const session = await KINDS[tally.kind](server);
      try {
        for (let round = 0; round < ROUNDS_PER_SESSION && Date.now() < end; round++) {
          const note = `${who}round${round}`;
          const answer = await session.send(`${origin}/?who=${who}`, note);
          tally.rounds++;
          if (answer !== `who=${who} note=${note}`) tally.mixed.push(`${note} got ${answer}`);
          await sleep(THINK_MS);
        }
      } finally {
        await session.close();
      }
    } catch (error) {
      tally.errors.push(error.message);
      await sleep(THINK_MS);
    }
  }
}

/** The resident megabytes of process `pid`, and of its descendants, in which shared pages count once for each. */
async function memoryOf(pid) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const all = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const below = (parent) => all.filter(([, ppid]) => ppid === parent).flatMap((child) => [child, ...below(child[0])]);
  const megabytes = (processes) => processes.reduce((sum, [, , kibibytes]) => sum + (kibibytes * 1024) / 1e6, 0);
  const browser = below(pid);
  return [megabytes(all.filter(([id]) => id === pid)), megabytes(browser), browser.length];
}

async function watchMemory(pid, seconds) {
  const rows = [];
  const started = Date.now();
  for (let period = 1; period <= PERIODS; period++) {
    const until = (seconds * period) / PERIODS;
    const samples = [];
    do {
      samples.push(await memoryOf(pid));
      await sleep(SAMPLE_MS);
    } while (Date.now() < started + until * 1000);
    const medians = samples[0].map((_, column) => whole(median(samples.map((sample) => sample[column]))));
    rows.push([`to ${whole(until)} s`, ...medians]);
  }
  return rows;
}

const options = readOptions({ clients: 32, seconds: 600 });
const pages = createServer(site).listen(0, '127.0.0.1');
await once(pages, 'listening');
const origin = `http://127.0.0.1:${pages.address().port}`;
const tallies = Object.keys(KINDS).map((kind) => ({ kind, rounds: 0, errors: [], mixed: [] }));
const memory = await withTabwarden(options, async (server) => {
  const end = Date.now() + options.seconds * 1000;
  const clients = Array.from({ length: options.clients }, (_, client) =>
    keepBusy(client, server, origin, tallies[client % tallies.length], end),
  );
  const [rows] = await Promise.all([watchMemory(server.pid, options.seconds), ...clients]);
  await sleep(3 * SAMPLE_MS);
  return [...rows, ['after the clients left', ...(await memoryOf(server.pid)).map(whole)]];
}).finally(() => pages.close());

const counts = tallies.map(({ kind, rounds, errors, mixed }) => [kind, whole(rounds), errors.length, mixed.length]);
console.log(`${options.clients} clients for ${options.seconds} s. ${setting(options.browser)}\n`);
console.log(`${table(['clients', 'forms sent', 'errors', "answers that were another's"], counts)}\n`);
console.log(table(['median resident memory', 'tabwarden, MB', 'browser, MB', 'browser processes'], memory));
for (const fault of [...new Set(tallies.flatMap(({ errors, mixed }) => [...errors, ...mixed]))].slice(0, 10)) {
  console.error(fault);
  process.exitCode = 1;
}
