#!/usr/bin/env node
// Runs one script many times on one host, and prints what the host and its browser hold along the way (Linux only).
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import { megabytes, processTree } from './harness/memory.mjs';

const { values: options } = parseArgs({
  options: {
    runs: { type: 'string', default: '2000' },
    tabwarden: { type: 'string', default: resolve(import.meta.dirname, '../target/release/tabwarden') },
  },
});
const runs = Number(options.runs);
const marks = [0.05, 0.25, 0.5, 0.75, 0.99].map((share) => Math.ceil(runs * share));

const server = createServer((_, response) =>
  response.setHeader('content-type', 'text/html').end('<input><button onclick="this.append(1)">Go</button>'),
);
await once(server.listen(0, '127.0.0.1'), 'listening');

const folder = mkdtempSync(join(tmpdir(), 'flatness-'));
const temporary = join(folder, 'tmp');
mkdirSync(temporary);
writeFileSync(join(folder, 'rows.jsonl'), '{"name":"tea"}\n'.repeat(runs));
writeFileSync(
  join(folder, 'flow.js'),
  `export default async ({ page, input }) => {
    await page.goto('http://127.0.0.1:${server.address().port}/');
    await page.getByRole('textbox').fill(input.name);
    await page.getByRole('button').click();
    return page.getByRole('button').innerText();
  };`,
);

const host = spawn(resolve(options.tabwarden), 'run flow.js --each rows.jsonl --jobs 2 --allow 127.0.0.1'.split(' '), {
  cwd: folder,
  env: { ...process.env, TMPDIR: temporary },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const exited = once(host, 'exit');

console.log('| after run | host MB | host and browser MB | host descriptors | processes | temporary folders |');
console.log('| --- | --- | --- | --- | --- | --- |');
let done = 0;
for await (const line of createInterface(host.stdout)) {
  if (JSON.parse(line).value !== 'Go1') throw new Error(`a wrong result: ${line}`);
  if (!marks.includes(++done)) continue;
  const tree = await processTree(host.pid);
  const figures = [
    done,
    (await megabytes([host.pid])).toFixed(0),
    (await megabytes(tree)).toFixed(0),
    readdirSync(`/proc/${host.pid}/fd`).length,
    tree.length,
    readdirSync(temporary).length,
  ];
  console.log(`| ${figures.join(' | ')} |`);
}
await exited;
console.log(`\n${done} of ${runs} runs were right, and ${readdirSync(temporary).length} temporary folders were left.`);
server.close();
rmSync(folder, { recursive: true });
