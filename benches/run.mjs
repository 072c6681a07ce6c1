#!/usr/bin/env node
// Times whole processes as they run the same flows on the same browser, and prints the results as Markdown.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { findBrowser } from './harness/browser.mjs';
import { chart } from './harness/chart.mjs';
import { findFlows } from './harness/flows.mjs';
import { measure } from './harness/measure.mjs';
import { pickPeers } from './harness/peers.mjs';
import { report } from './harness/report.mjs';
import { withServer } from './harness/servers.mjs';

const USAGE = `usage: benches/run.mjs [OPTIONS] [FOLDER...]

A FOLDER is a flow or a set of flows, from here or from benches/: flows, held-out, operations, apps, flows/forms.
The default is flows and held-out.

  --peers LIST      any of tabwarden,playwright,puppeteer,floor (default: all)
  --rounds N        timed runs of each flow under each peer (default: 5); 0 only checks the results
  --tabwarden PATH  the program to time (default: target/release/tabwarden)
  --browser PATH    the browser for every peer (default: $TABWARDEN_BROWSER, else an installed one)
  --cold            give tabwarden an empty compile cache each time, as on its very first run
  --chart FILE      also draw the times as SVG`;

/** A browser goes on exiting after its driver has, and the next run must not pay for that. */
const SETTLE_MS = 300;

async function main() {
  const { values: options, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      peers: { type: 'string', default: 'tabwarden,playwright,puppeteer,floor' },
      rounds: { type: 'string', default: '5' },
      tabwarden: { type: 'string', default: resolve(import.meta.dirname, '../target/release/tabwarden') },
      browser: { type: 'string' },
      cold: { type: 'boolean' },
      chart: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (options.help) return console.log(USAGE);
  if (!/^\d+$/.test(options.rounds)) throw new Error(`--rounds takes a whole number, not ${options.rounds}`);

  const rounds = Number(options.rounds);
  const browser = options.browser ?? findBrowser();
  const peers = pickPeers(options.peers.split(','), resolve(options.tabwarden));
  const results = [];
  for (const flow of findFlows(positionals.length ? positionals : ['flows', 'held-out'])) {
    const result = await compare(flow, peers, { browser, rounds, cold: options.cold });
    results.push(result);
    if (Object.values(result.peers).some(({ fault }) => fault)) process.exitCode = 1;
  }
  if (rounds === 0) return;
  console.log(report(results, { browser, rounds }));
  if (options.chart) writeFileSync(options.chart, chart(results));
}

/** Runs `flow` under each peer in turn, round after round. Round 0 is not timed: it warms caches and finds memory. */
async function compare(flow, allPeers, { browser, rounds, cold }) {
  const peers = allPeers.filter((peer) => peer.canRun(flow));
  const results = Object.fromEntries(peers.map(({ name }) => [name, { times: [] }]));
  for (let round = 0; round <= rounds; round++) {
    // Each round starts with another peer, so that none always follows the same one.
    for (const peer of peers.map((_, turn) => peers[(round + turn) % peers.length])) {
      const result = results[peer.name];
      if (result.fault) continue;
      const { ms, megabytes, fault } = await withServer(flow, async (input) => {
        await sleep(SETTLE_MS);
        return measure(peer.command(flow, input), { browser, cold, expect: flow.expect, watchMemory: round === 0 });
      });
      console.error(`${flow.name}, ${peer.name}, round ${round}: ${fault ? `WRONG\n${fault}` : `${ms.toFixed(0)} ms`}`);
      if (fault) result.fault = fault;
      else if (round === 0) result.megabytes = megabytes;
      else result.times.push(ms);
    }
  }
  return { flow, peers: results };
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 2;
});
