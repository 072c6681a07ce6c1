#!/usr/bin/env node
// Times one suite of 100 tests under `tabwarden test` and Playwright Test, and prints the results as Markdown.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { findBrowser } from '../harness/browser.mjs';
import { median } from '../harness/statistics.mjs';

const USAGE = `usage: benches/specs/run.mjs [OPTIONS]

  --tabwarden PATH  the program to time (default: target/release/tabwarden)
  --browser PATH    the browser for both (default: $TABWARDEN_BROWSER, else an installed one)
  --workers N       tests at once, for both (default: the number of processors)
  --rounds N        timed runs of each, after one that fills their caches (default: 3)
  --grep PATTERN    time only the tests that match`;

const HERE = import.meta.dirname;
/** A browser goes on exiting after its driver has, and the next run must not pay for that. */
const SETTLE_MS = 500;

/** One server for both runners, so that neither is timed serving pages. */
async function serveSite() {
  const folder = join(HERE, 'site');
  const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(join(folder, name))]));
  const server = createServer(({ url }, response) => {
    const type = url.endsWith('.json') ? 'application/json' : 'text/html; charset=utf-8';
    response.writeHead(files.has(url) ? 200 : 404, { 'content-type': type }).end(files.get(url));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Times a whole process. One whose tests do not all pass ends the benchmark. */
async function time([program, ...args], env) {
  await sleep(SETTLE_MS);
  const started = performance.now();
  const { stdout } = await promisify(execFile)(program, args, { cwd: HERE, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return { seconds: (performance.now() - started) / 1000, passed: Number(stdout.match(/(\d+) passed/)[1]) };
}

async function main() {
  const { values: options } = parseArgs({
    options: {
      tabwarden: { type: 'string', default: resolve(HERE, '../../target/release/tabwarden') },
      browser: { type: 'string' },
      workers: { type: 'string', default: String(availableParallelism()) },
      rounds: { type: 'string', default: '3' },
      grep: { type: 'string', default: '.' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (options.help) return console.log(USAGE);
  if (!/^[1-9]\d*$/.test(options.rounds)) throw new Error(`--rounds takes a number from 1, not ${options.rounds}`);

  const base = await serveSite();
  const env = { ...process.env, BASE_URL: base, TABWARDEN_BROWSER: options.browser ?? findBrowser() };
  const test = ['test', 'suite', '--workers', options.workers];
  const runners = [
    { name: 'tabwarden test', command: [resolve(options.tabwarden), ...test, '--base-url', base, '--allow', base] },
    { name: 'Playwright Test', command: [resolve(HERE, '../../node_modules/.bin/playwright'), ...test] },
  ].map((runner) => ({ ...runner, runs: [] }));

  for (const { command } of runners) await time([...command, '--grep', 'Assam is listed'], env);
  for (let round = 0; round < Number(options.rounds); round++) {
    for (const { command, runs } of runners) runs.push(await time([...command, '--grep', options.grep], env));
  }

  const secondsOf = ({ runs }) => runs.map(({ seconds }) => seconds);
  console.log(`Whole-process seconds with ${options.workers} workers, over ${options.rounds} rounds.\n`);
  console.log('| runner | passed | median | range | times as long |\n| --- | --- | --- | --- | --- |');
  for (const runner of runners) {
    const seconds = secondsOf(runner);
    const range = `${Math.min(...seconds).toFixed(1)} to ${Math.max(...seconds).toFixed(1)}`;
    const ratio = (median(seconds) / median(secondsOf(runners[0]))).toFixed(2);
    console.log(`| ${runner.name} | ${runner.runs[0].passed} | ${median(seconds).toFixed(1)} | ${range} | ${ratio} |`);
  }
}

await main();
