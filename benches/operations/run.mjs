#!/usr/bin/env node
// Times each operation through each interface, beside Playwright, on a small page and a large one.
// usage: benches/operations/run.mjs [--tabwarden PATH] [--browser PATH] [--rounds N]
// OPERATIONS and INTERFACES in the environment narrow it, as in OPERATIONS=role,text INTERFACES=MCP.
import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readOptions, setting, table, whole } from '../agents/common.mjs';
import { median } from '../harness/statistics.mjs';
import { INTERFACES } from './interfaces.mjs';
import { EXPORT_BYTES_PER_ROW, startSite } from './site.mjs';

const SIZES = [50, 5000];

const hasEveryMemo = (value, { rows }) => assert.equal(new Set(value.match(/Memo \d+/g)).size, rows);

/** Each operation's title, and the check of what it gave in its last round, which is about the last row. */
const OPERATIONS = {
  role: ['click a button by role', (value, { rows }) => assert.equal(value, `Void ${rows - 1}`)],
  text: ['read a cell by its text', (value, { rows }) => assert.equal(value, `Memo ${rows - 1}.`)],
  loop: [
    'read 20 of `all()`',
    (value, { rows }) => assert.deepEqual([value.length, value[19]], [20, `Entry ${rows - 1}`]),
  ],
  fill: ['fill a field by label', (value, { rows }) => assert.equal(value, `Paid ${rows - 1}`)],
  keys: ['press 10 keys', (value, { rounds }) => assert.equal(value, 'Paid late.'.repeat(rounds + 1))],
  snapshot: ['snapshot', hasEveryMemo],
  markdown: ['Markdown', hasEveryMemo],
  screenshot: ['screenshot', (value) => assert.equal(value, 'PNG')],
  results: ["every cell's text", hasEveryMemo],
  download: [
    'download',
    (path, { rows, folder }) => assert.equal(statSync(resolve(folder, path)).size, rows * EXPORT_BYTES_PER_ROW),
  ],
};

const chosen = (all, variable) => Object.keys(all).filter((name) => process.env[variable]?.includes(name) ?? true);

/** The median milliseconds of each operation. Round 0 only warms up. A wrong value ends the benchmark. */
async function measure(name, input, options) {
  const folder = await mkdtemp(join(tmpdir(), 'bench-'));
  try {
    const results = Object.entries(await INTERFACES[name](input, { ...options, folder }));
    for (const [operation, { value }] of results) OPERATIONS[operation][1](value, { ...input, folder });
    return Object.fromEntries(results.map(([operation, { times }]) => [operation, median(times.slice(1))]));
  } finally {
    await rm(folder, { recursive: true });
  }
}

const milliseconds = (ms) => (ms < 10 ? ms.toFixed(1) : whole(ms));

const options = readOptions({ rounds: 11 });
const [names, ours] = [
  chosen(OPERATIONS, 'OPERATIONS'),
  chosen(INTERFACES, 'INTERFACES').filter((name) => name !== 'Playwright'),
];
console.log(`Milliseconds, the median of ${options.rounds}, and the ratio to Playwright. ${setting(options.browser)}`);
for (const rows of SIZES) {
  const site = await startSite(rows);
  const input = { url: site.url, rows, rounds: options.rounds, names };
  const columns = [];
  for (const name of ['Playwright', ...ours]) columns.push(await measure(name, input, options));
  site.stop();
  const [peer, ...others] = columns;
  const cell = (name, ms) => (ms === undefined ? '' : `${milliseconds(ms)} (${(peer[name] / ms).toFixed(1)}×)`);
  const line = (name) => [
    OPERATIONS[name][0],
    milliseconds(peer[name]),
    ...others.map((each) => cell(name, each[name])),
  ];
  console.log(`\n${table([`${whole(rows * 10)} elements`, 'Playwright', ...ours], names.map(line))}`);
}
