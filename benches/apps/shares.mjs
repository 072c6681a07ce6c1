#!/usr/bin/env node
// Says whose the time is in each real application, from a profile of its tab's main thread under tabwarden.
// usage: benches/apps/shares.mjs [--tabwarden PATH] [--browser PATH] [--rounds N]
import { deepStrictEqual } from 'node:assert';
import { execFile } from 'node:child_process';
import { copyFile, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { readOptions, setting, table, whole } from '../agents/common.mjs';
import { findFlows } from '../harness/flows.mjs';
import { pickPeers } from '../harness/peers.mjs';
import { withServer } from '../harness/servers.mjs';
import { median } from '../harness/statistics.mjs';

const END = 'end-of-the-profile';
const WRAPPER = `import flow from './app.mjs';
export default async (given) => {
  const result = await flow(given);
  await given.page.locator('#${END}').count();
  return result;
};`;

const COLUMNS = {
  page: "the page's scripts",
  browser: 'parsing, layout and painting',
  idle: 'waiting for its server, workers and animations',
  ours: "tabwarden's page code",
  host: 'waiting for the host and the script',
};

/** Milliseconds for each column. The page's scripts have URLs, and tabwarden's has none. */
function shares({ nodes, samples, timeDeltas, hostMs }) {
  const owners = new Map();
  // A node comes before its children, which are the page's if it is.
  for (const { id, callFrame, children = [] } of nodes) {
    const special = { '(idle)': 'idle', '(program)': 'browser', '(garbage collector)': 'browser' }[
      callFrame.functionName
    ];
    const owner = owners.get(id) ?? special ?? (callFrame.url ? 'page' : 'ours');
    owners.set(id, owner);
    if (owner === 'page') for (const child of children) owners.set(child, owner);
  }
  const totals = { page: 0, browser: 0, idle: 0, ours: 0 };
  for (const [index, id] of samples.entries()) totals[owners.get(id)] += (timeDeltas[index + 1] ?? 0) / 1000;
  return { ...totals, idle: Math.max(totals.idle - hostMs, 0), host: hostMs };
}

async function profile(flow, input, { tabwarden, browser }) {
  const folder = await mkdtemp(join(tmpdir(), 'bench-'));
  try {
    await copyFile(join(flow.folder, 'flow.mjs'), join(folder, 'app.mjs'));
    await writeFile(join(folder, 'flow.mjs'), WRAPPER);
    const [program, ...args] = pickPeers(['tabwarden'], tabwarden)[0].command({ ...flow, folder }, input);
    const file = join(folder, 'profile.json');
    const profiler = join(import.meta.dirname, 'profiler.mjs');
    const env = {
      ...process.env,
      TABWARDEN_BROWSER: profiler,
      PROFILE_BROWSER: browser,
      PROFILE_END: END,
      PROFILE_FILE: file,
    };
    const { stdout } = await promisify(execFile)(program, args, { cwd: folder, env });
    deepStrictEqual(JSON.parse(stdout), flow.expect);
    return shares(JSON.parse(await readFile(file, 'utf8')));
  } finally {
    await rm(folder, { recursive: true });
  }
}

const options = readOptions({ rounds: 3 });
const rows = [];
for (const flow of findFlows(['apps'])) {
  const runs = [];
  while (runs.length < options.rounds) runs.push(await withServer(flow, (input) => profile(flow, input, options)));
  const times = Object.keys(COLUMNS).map((owner) => median(runs.map((run) => run[owner])));
  const total = times.reduce((sum, ms) => sum + ms);
  rows.push([flow.title, ...times.map((ms) => `${whole(ms)} (${whole((100 * ms) / total)}%)`)]);
}
console.log(`Milliseconds of the tab's main thread, the median of ${options.rounds}. ${setting(options.browser)}\n`);
console.log(table(['application', ...Object.values(COLUMNS)], rows));
