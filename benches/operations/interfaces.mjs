// Each way in. It takes `{ url, rows, rounds, names }`, and gives each named operation's `times` and last `value`.
import { execFile, execFileSync } from 'node:child_process';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { connect, withTabwarden } from '../agents/common.mjs';
import { timeAll } from './rounds.mjs';
import { operationsOver } from './tools.mjs';

const here = (name) => resolve(import.meta.dirname, name);

async function resultOf([program, ...args], input, { browser, folder }) {
  const settings = { cwd: folder, env: { ...process.env, TABWARDEN_BROWSER: browser }, maxBuffer: 1e9 };
  return JSON.parse((await promisify(execFile)(program, [...args, JSON.stringify(input)], settings)).stdout);
}

const run = (script, input, options) =>
  resultOf([options.tabwarden, 'run', script, '--allow', '127.0.0.1', '--out', '.', '--input'], input, options);

const buildGuest = () => execFileSync(here('../../guest-examples/rust/build.sh'), ['operations'], { encoding: 'utf8' });

export const INTERFACES = {
  Playwright: (input, options) =>
    resultOf([process.execPath, here('../peers/playwright.mjs'), here('playwright.mjs')], input, options),
  JavaScript: (input, options) => run(here('script.mjs'), input, options),
  'Rust guest': (input, options) => run(buildGuest().trim(), input, options),
  library: (input, options) => resultOf([join(dirname(options.tabwarden), 'examples/operations')], input, options),
  async MCP(input, { tabwarden, browser, folder }) {
    const args = ['mcp', '--allow', '127.0.0.1', '--browser', browser, '--out', folder];
    const { call, close } = await connect(new StdioClientTransport({ command: tabwarden, args, env: process.env }));
    const operations = operationsOver(async (tool, parameters) => JSON.parse(await call(tool, parameters)));
    return timeAll(operations, input).finally(close);
  },
  HTTP: (input, options) =>
    withTabwarden(options, async ({ post }) => {
      const { id } = await post('/playwright/command', { method: 'start' });
      const operations = operationsOver((method, params) => post('/playwright/command', { id, method, params }));
      return timeAll(operations, input);
    }),
};
