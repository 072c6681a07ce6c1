// The three tools as an agent uses them, with their default settings. `snapshot` gives all the text that the model is sent.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { connect } from './common.mjs';

const MODULES = join(import.meta.dirname, '../node_modules');

const overStdio = (command, args, cwd) => connect(new StdioClientTransport({ command, args, cwd, env: process.env }));

async function tabwarden({ tabwarden, browser }, folder) {
  const { call, close } = await overStdio(tabwarden, ['mcp', '--allow', '127.0.0.1', '--browser', browser], folder);
  return {
    open: (url) => call('browser_navigate', { url }),
    fill: (selector, text) => call('browser_type', { selector, text }),
    click: (selector) => call('browser_click', { selector }),
    clickRef: (ref) => call('browser_click', { ref }),
    async snapshot() {
      const parts = [];
      for (let offset = 0; offset !== undefined; offset = JSON.parse(parts.at(-1)).nextOffset) {
        parts.push(await call('browser_snapshot', { offset }));
      }
      return parts.join('');
    },
    close,
  };
}

async function playwright({ browser }, folder) {
  const args = ['--headless', '--isolated', '--no-sandbox', '--executable-path', browser];
  const { call, close } = await overStdio(process.execPath, [join(MODULES, '@playwright/mcp/cli.js'), ...args], folder);
  const click = (target) => call('browser_click', { target });
  return {
    open: (url) => call('browser_navigate', { url }),
    fill: (target, text) => call('browser_type', { target, text }),
    click,
    clickRef: click,
    snapshot: () => call('browser_snapshot'),
    close,
  };
}

/** Its native program is started for each command, and talks to a daemon that keeps the browser. */
async function agentBrowser({ browser }, folder) {
  const program = join(MODULES, `agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);
  const env = {
    ...process.env,
    AGENT_BROWSER_SOCKET_DIR: folder,
    AGENT_BROWSER_SESSION: `benchmark-${process.pid}`,
    AGENT_BROWSER_EXECUTABLE_PATH: browser,
  };
  const run = async (...args) =>
    (await promisify(execFile)(program, args, { env, cwd: folder, maxBuffer: 1e8 })).stdout;
  return {
    open: (url) => run('open', url),
    fill: (selector, text) => run('fill', selector, text),
    click: (selector) => run('click', selector),
    clickRef: (ref) => run('click', `@${ref}`),
    snapshot: () => run('snapshot'),
    close: () => run('close'),
  };
}

/** By package name, each peer's way to start. */
export const PEERS = { tabwarden, '@playwright/mcp': playwright, 'agent-browser': agentBrowser };
