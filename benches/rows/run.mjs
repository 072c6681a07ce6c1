#!/usr/bin/env node
// Runs one flow over many rows, under tabwarden, Playwright and the bare protocol, and prints rates and memory as Markdown.
import { deepStrictEqual } from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { findBrowser } from '../harness/browser.mjs';
import { peakMegabytes } from '../harness/memory.mjs';
import { LABELS } from '../harness/peers.mjs';
import { median } from '../harness/statistics.mjs';
import { receipt, startSite } from './site.mjs';

const USAGE = `usage: benches/rows/run.mjs [OPTIONS]

  --rows LIST       sizes of batch (default: 100,1000)
  --jobs N          rows at once, under each peer (default: 4)
  --rounds N        timed runs of each size under each peer (default: 3); one more run finds the memory
  --tabwarden PATH  the program to time (default: target/release/tabwarden)
  --browser PATH    the browser for both (default: $TABWARDEN_BROWSER, else an installed one)`;

const here = (name) => resolve(import.meta.dirname, name);

/** tabwarden keeps its journal, and so pays for each row's wait on the disk. Playwright keeps none. */
const PEERS = {
  tabwarden: ({ tabwarden, jobs }) => ({
    program: resolve(tabwarden),
    args: ['run', here('flow.mjs'), '--each', 'rows.jsonl', '-j', jobs, '--allow', '127.0.0.1', '--results', 'results'],
    resultsFile: 'results',
  }),
  playwright: ({ jobs }) => ({ program: process.execPath, args: [here('playwright.mjs'), 'rows.jsonl', jobs] }),
  floor: ({ jobs }) => ({ program: process.execPath, args: [here('floor.mjs'), 'rows.jsonl', jobs] }),
};

async function main() {
  const { values: options } = parseArgs({
    options: {
      rows: { type: 'string', default: '100,1000' },
      jobs: { type: 'string', default: '4' },
      rounds: { type: 'string', default: '3' },
      tabwarden: { type: 'string', default: here('../../target/release/tabwarden') },
      browser: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (options.help) return console.log(USAGE);
  const sizes = options.rows.split(',');
  const bad = [...sizes, options.jobs, options.rounds].find((number) => !/^[1-9]\d*$/.test(number));
  if (bad !== undefined) throw new Error(`"${bad}" is no whole number above zero`);
  options.browser ??= findBrowser();

  const lines = [];
  for (const size of sizes) lines.push(...(await compare(Number(size), options)));
  console.log('| rows | peer | rows/s | against Playwright | MB |');
  console.log(`|${' ---: |'.repeat(5)}\n${lines.join('\n')}\n`);
  console.log(`${options.jobs} rows at once on ${basename(options.browser)}, ${availableParallelism()} cores.`);
  console.log(`Rates are of the whole process, median of ${options.rounds}. Memory is the process tree's peak PSS.`);
}

/** The table's lines for one size. Round 0 is not timed, since watching memory slows a run. */
async function compare(size, options) {
  const [rates, megabytes] = [{ tabwarden: [], playwright: [], floor: [] }, {}];
  for (let round = 0; round <= options.rounds; round++) {
    const names = Object.keys(PEERS);
    for (const name of round % 2 ? names.toReversed() : names) {
      const { rate, peak } = await measure(PEERS[name](options), size, options.browser, round === 0);
      console.error(`${size} rows, ${name}, round ${round}: ${rate.toFixed(1)} rows/s`);
      if (round === 0) megabytes[name] = Math.round(peak);
      else rates[name].push(rate);
    }
  }
  return Object.keys(PEERS).map((name) => {
    const rate = median(rates[name]);
    const ratio = `${(rate / median(rates.playwright)).toFixed(2)}×`;
    return `| ${[size, LABELS[name], rate.toFixed(1), ratio, megabytes[name]].join(' | ')} |`;
  });
}

/** Runs one batch. It throws unless each row has its right result, and the site has each order once. */
async function measure({ program, args, resultsFile }, size, browser, watchMemory) {
  const [site, cwd] = [await startSite(), await mkdtemp(join(tmpdir(), 'bench-'))];
  try {
    const row = (_, index) => ({ site: site.url, id: `A${index}`, name: `Customer ${index}`, size: 'SML'[index % 3] });
    const rows = Array.from({ length: size }, row);
    await writeFile(join(cwd, 'rows.jsonl'), rows.map((input) => `${JSON.stringify(input)}\n`).join(''));
    const env = { ...process.env, TABWARDEN_BROWSER: browser };
    const started = performance.now();
    const running = promisify(execFile)(program, args, { cwd, env, maxBuffer: Number.POSITIVE_INFINITY });
    const peak = watchMemory ? peakMegabytes(running.child) : undefined;
    const { stdout } = await running;
    const rate = size / ((performance.now() - started) / 1000);

    const output = resultsFile ? await readFile(join(cwd, resultsFile), 'utf8') : stdout;
    const lines = output.trim().split('\n');
    deepStrictEqual(
      lines.map((line) => JSON.parse(line)).sort((a, b) => a.row - b.row),
      rows.map((input, index) => ({ row: index + 1, status: 'done', value: receipt(input) })),
    );
    deepStrictEqual(site.orders.toSorted(), rows.map(receipt).sort());
    return { rate, peak: await peak };
  } finally {
    site.stop();
    await rm(cwd, { recursive: true });
  }
}

await main().catch((error) => {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
