// The results as Markdown: a table of times for each set of flows, then one of memory.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { availableParallelism, cpus, machine, type } from 'node:os';
import { basename } from 'node:path';
import { LABELS, peersIn } from './peers.mjs';
import { geometricMean, medianTime } from './statistics.mjs';

const RIVALS = ['playwright', 'puppeteer'];

export function report(results, setting) {
  const sets = [...new Set(results.map(({ flow }) => flow.set))];
  const times = sets.map((set) =>
    timeTable(
      set,
      results.filter(({ flow }) => flow.set === set),
    ),
  );
  return [describe(setting), ...times, memoryTable(results)].join('\n\n');
}

function describe({ browser, rounds }) {
  const version = execFileSync(browser, ['--version'], { encoding: 'utf8', stdio: 'pipe' }).match(/[\d.]{5,}/);
  const { devDependencies: versions } = createRequire(import.meta.url)('../package.json');
  return [
    `Whole-process milliseconds: the median of ${rounds}, with the least and the most.`,
    `${type()} on ${machine()}, ${availableParallelism()} cores (${cpus()[0].model}); ${basename(browser)} ${version};`,
    `Playwright ${versions['playwright-core']} and Puppeteer ${versions['puppeteer-core']} on Node ${process.versions.node}.`,
  ].join('\n');
}

function timeTable(set, results) {
  const names = peersIn(results);
  const rivals = names.includes('tabwarden') ? RIVALS.filter((name) => names.includes(name)) : [];
  const speedUp = ({ peers }, rival) => medianTime(peers[rival]) / medianTime(peers.tabwarden);
  const rows = results.map((result) => [
    result.flow.title,
    ...names.map((name) => timeCell(result.peers[name])),
    ...rivals.map((rival) => ratioCell(speedUp(result, rival))),
  ]);
  if (rivals.length > 0) {
    const means = rivals.map((rival) => geometricMean(results.map((result) => speedUp(result, rival))));
    rows.push(['**geometric mean**', ...names.map(() => ''), ...means.map((mean) => `**${ratioCell(mean)}**`)]);
  }
  const header = [
    `\`${set}\``,
    ...names.map((name) => LABELS[name]),
    ...rivals.map((name) => `against ${LABELS[name]}`),
  ];
  return table(header, rows);
}

function memoryTable(results) {
  const names = peersIn(results).filter((name) => name !== 'floor');
  const rows = results.map(({ flow, peers }) => [flow.name, ...names.map((name) => whole(peers[name]?.megabytes))]);
  return table(['peak MB, without the browser', ...names.map((name) => LABELS[name])], rows);
}

function timeCell(result) {
  if (!result) return '–';
  if (result.fault) return 'wrong';
  return `${whole(medianTime(result))} (${whole(Math.min(...result.times))}–${whole(Math.max(...result.times))})`;
}

const ratioCell = (ratio) => (Number.isNaN(ratio) ? '–' : `${ratio.toFixed(2)}×`);

const whole = (number) => (number === undefined ? '–' : Math.round(number).toLocaleString('en'));

function table(header, rows) {
  const rule = header.map((_, column) => (column === 0 ? '---' : '---:'));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
