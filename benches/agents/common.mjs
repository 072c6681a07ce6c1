// What the agent benchmarks share: options, a running `tabwarden serve`, MCP clients, and Markdown.
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { availableParallelism, cpus, machine, type } from 'node:os';
import { basename, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { findBrowser } from '../harness/browser.mjs';
import { median } from '../harness/statistics.mjs';

const CALL_MS = 120_000;

/** Reads `--tabwarden PATH`, `--browser PATH`, and a whole number for each key of `counts`, which has their defaults. */
export function readOptions(counts) {
  const tabwarden = resolve(import.meta.dirname, '../../target/release/tabwarden');
  const defaults = Object.entries({ tabwarden, browser: '', ...counts });
  const { values } = parseArgs({
    options: Object.fromEntries(defaults.map(([name, value]) => [name, { type: 'string', default: String(value) }])),
  });
  const options = { tabwarden: resolve(values.tabwarden), browser: values.browser || findBrowser() };
  for (const name of Object.keys(counts)) {
    if (!/^[1-9]\d*$/.test(values[name])) throw new Error(`--${name} takes a whole number, not ${values[name]}`);
    options[name] = Number(values[name]);
  }
  return options;
}

/** Keeps `tabwarden serve` up, with loopback and any `folder` granted, for as long as `use({ base, pid, post })` takes. */
export async function withTabwarden({ tabwarden, browser, folder }, use) {
  const token = randomUUID();
  const grants = ['--allow', '127.0.0.1', ...(folder ? ['--out', folder] : [])];
  const server = spawn(tabwarden, ['serve', '--listen', '127.0.0.1:0', '--browser', browser, ...grants], {
    env: { ...process.env, TABWARDEN_TOKEN: token },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'close');
  try {
    const [line] = await Promise.race([once(createInterface(server.stderr), 'line'), exited]);
    if (!String(line).startsWith('listening on ')) throw new Error(`tabwarden serve did not start: ${line}`);
    const base = `${line.split(' ').at(-1)}/${token}`;
    const post = async (path, body) => {
      // Node's `fetch` takes longer over a request than a quick operation does.
      const sent = request(base + path, { method: 'POST', signal: AbortSignal.timeout(CALL_MS) });
      const [response] = await once(sent.end(JSON.stringify(body)), 'response');
      const { ok, msg, data } = await json(response);
      if (!ok) throw new Error(msg);
      return data;
    };
    return await use({ base, pid: server.pid, post });
  } finally {
    server.kill();
    await exited;
  }
}

/** An MCP client whose `call` gives the text of a result, and throws if that is an error. */
export async function connect(transport) {
  const client = new Client({ name: 'benchmark', version: '0' });
  await client.connect(transport);
  const call = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args }, undefined, { timeout: CALL_MS });
    const text = content.map((part) => part.text ?? '').join('');
    if (isError) throw new Error(text);
    return text;
  };
  return { call, close: () => client.close() };
}

export async function timed(work) {
  const started = performance.now();
  const value = await work();
  return { ms: performance.now() - started, value };
}

export const whole = (number) => Math.round(number).toLocaleString('en-US');

/** The median, with the least and the most. */
export const spread = (times) => `${whole(median(times))} (${whole(Math.min(...times))}–${whole(Math.max(...times))})`;

export function table(header, rows) {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function setting(browser) {
  const version = execFileSync(browser, ['--version'], { encoding: 'utf8', stdio: 'pipe' }).match(/[\d.]{5,}/);
  return `${type()} on ${machine()}, ${availableParallelism()} cores (${cpus()[0].model}); ${basename(browser)} ${version}.`;
}
