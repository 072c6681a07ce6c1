#!/usr/bin/env node
// A small script on `POST /run` with the browser warm, beside a whole `tabwarden run` of the same script.
// usage: benches/agents/warm-run.mjs [--tabwarden PATH] [--browser PATH] [--rounds N]
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findFlows } from '../harness/flows.mjs';
import { measure } from '../harness/measure.mjs';
import { pickPeers } from '../harness/peers.mjs';
import { withServer } from '../harness/servers.mjs';
import { median } from '../harness/statistics.mjs';
import { readOptions, setting, spread, table, timed, whole, withTabwarden } from './common.mjs';

/** Time for a browser to finish exiting, or for the server to open its spare tab. */
const PAUSE_MS = 500;

const options = readOptions({ rounds: 15 });
const [flow] = findFlows(['flows/start']);
const script = readFileSync(join(flow.folder, 'flow.mjs'), 'utf8');

/** The milliseconds that `run` gives in each round but the first, which warms caches. */
async function repeat(pause, run) {
  const times = [];
  for (let round = 0; round <= options.rounds; round++) {
    await sleep(pause);
    times.push(await run());
  }
  return times.slice(1);
}

const rows = await withServer(flow, async (input) => {
  const command = pickPeers(['tabwarden'], options.tabwarden)[0].command(flow, input);
  const cold = await repeat(PAUSE_MS, async () => {
    const { ms, fault } = await measure(command, { browser: options.browser, expect: flow.expect });
    assert.ifError(fault);
    return ms;
  });
  const row = (name, times) => [name, spread(times), `${whole((100 * median(times)) / median(cold))}%`];
  return withTabwarden(options, async ({ post }) => {
    const run = async () => {
      const { ms, value: data } = await timed(() => post('/run', { script, input }));
      assert.equal(data.value, flow.expect);
      return ms;
    };
    return [
      row('`tabwarden run`', cold),
      row(`\`POST /run\`, ${PAUSE_MS} ms apart`, await repeat(PAUSE_MS, run)),
      row('`POST /run`, back to back', await repeat(0, run)),
    ];
  });
});
console.log(`The median of ${options.rounds}, with the least and the most. ${setting(options.browser)}\n`);
console.log(table(['open a page and read its heading', 'ms', 'share of a cold run'], rows));
