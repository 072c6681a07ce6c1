// Rewrites parity.json with what Playwright gives: node tests/javascript/record.mjs CHROMIUM

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import flow from './parity.mjs';

const server = spawn(process.execPath, [join(import.meta.dirname, 'server.mjs')]);
const [port] = await once(server.stdout, 'data');
const browser = await chromium.launch({ executablePath: process.argv[2] });
const scratch = await mkdtemp(join(tmpdir(), 'tabwarden-record-'));
process.chdir(scratch);
try {
  const input = { base: `http://127.0.0.1:${Number(port)}` };
  const results = await flow({ browser, context: await browser.newContext(), input });
  await writeFile(join(import.meta.dirname, 'parity.json'), `${JSON.stringify(results)}\n`);
} finally {
  server.kill();
  await browser.close();
  await rm(scratch, { recursive: true });
}
