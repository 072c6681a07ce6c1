#!/usr/bin/env node
// Snapshot size, and the time of a snapshot and of a click, beside Playwright MCP and agent-browser.
// usage: benches/agents/snapshots.mjs [--tabwarden PATH] [--browser PATH] [--rounds N]
import assert from 'node:assert/strict';
import { mkdtemp, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withServer } from '../harness/servers.mjs';
import { median } from '../harness/statistics.mjs';
import { readOptions, setting, spread, table, timed, whole } from './common.mjs';
import { PEERS } from './peers.mjs';

/** Not every peer waits for the page that a click opens. */
const LOGIN_MS = 2000;

const PAGES = [
  {
    title: 'Django admin, a list of 50 books',
    folder: '../apps/django-admin',
    async open(peer, base) {
      await peer.open(`${base}/admin/login/`);
      await peer.fill('#id_username', 'admin');
      await peer.fill('#id_password', 'admin');
      await peer.click('input[type=submit]');
      await sleep(LOGIN_MS);
      await peer.open(`${base}/admin/library/book/`);
    },
    control: /checkbox \\?"Select all objects.*?ref=(\w+)/,
    textAfter: (clicks) => (clicks % 2 ? /\b50 of 50 selected/ : /\b0 of 50 selected/),
  },
  {
    title: 'A table of 500 orders',
    folder: '../flows/snapshot',
    open: (peer, base) => peer.open(base),
    control: /button \\?"Refresh.*?ref=(\w+)/,
    textAfter: (clicks) => new RegExp(`Refreshed ${clicks} times`),
  },
];

/** Takes a snapshot and clicks one of its refs, round after round. Each snapshot must show the clicks so far. */
async function measure(peer, page, base, rounds) {
  await page.open(peer, base);
  const result = { snapshots: [], clicks: [] };
  for (let round = 0; round <= rounds; round++) {
    const snapshot = await timed(peer.snapshot);
    assert.match(snapshot.value, page.textAfter(round));
    const click = await timed(() => peer.clickRef(snapshot.value.match(page.control)[1]));
    // Round 0 warms caches, and gives the size.
    result.size ??= snapshot.value.length;
    if (round === 0) continue;
    result.snapshots.push(snapshot.ms);
    result.clicks.push(click.ms);
  }
  return result;
}

async function compare(page, base, options) {
  const results = [];
  for (const [name, start] of Object.entries(PEERS)) {
    const folder = await mkdtemp(join(tmpdir(), 'bench-'));
    const peer = await start(options, folder);
    try {
      results.push({ name, ...(await measure(peer, page, base, options.rounds)) });
    } finally {
      await peer.close();
      await rm(folder, { recursive: true });
    }
  }
  return results;
}

function report(page, results) {
  const { devDependencies: versions } = createRequire(import.meta.url)('../package.json');
  const [ours, ...peers] = results;
  const share = (figure) => `${whole((100 * figure(ours)) / Math.min(...peers.map(figure)))}%`;
  const shares = [({ size }) => size, ({ snapshots }) => median(snapshots), ({ clicks }) => median(clicks)].map(share);
  const rows = results.map(({ name, size, snapshots, clicks }) => [
    `${name} ${versions[name] ?? ''}`.trim(),
    whole(size),
    spread(snapshots),
    spread(clicks),
  ]);
  const header = [page.title, 'snapshot, characters', 'snapshot, ms', 'click, ms'];
  return table(header, [...rows, ['tabwarden as a share of the better peer', ...shares]]);
}

const options = readOptions({ rounds: 15 });
console.log(`The median of ${options.rounds}, with the least and the most. ${setting(options.browser)}`);
for (const page of PAGES) {
  const folder = join(import.meta.dirname, page.folder);
  console.log(`\n${report(page, await withServer({ folder }, ({ base }) => compare(page, base, options)))}`);
}
