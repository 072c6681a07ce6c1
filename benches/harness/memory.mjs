// The memory of a whole process tree. Only Linux tells.
import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const SAMPLE_MS = 250;

/** A process may end at any moment, and then it has nothing. */
const read = (path) => readFile(path, 'utf8').catch(() => '');

export async function processTree(pid) {
  const threads = await readdir(`/proc/${pid}/task`).catch(() => []);
  const lists = await Promise.all(threads.map((thread) => read(`/proc/${pid}/task/${thread}/children`)));
  const children = lists.join(' ').match(/\d+/g) ?? [];
  return [pid, ...(await Promise.all(children.map(processTree))).flat()];
}

async function kibibytes(pid) {
  return Number((await read(`/proc/${pid}/smaps_rollup`)).match(/^Pss:\s*(\d+)/m)?.[1] ?? 0);
}

/** What some processes hold together, as PSS, which counts a shared page once. */
export async function megabytes(pids) {
  const sizes = await Promise.all(pids.map(kibibytes));
  return (sizes.reduce((sum, size) => sum + size) * 1024) / 1e6;
}

/** The most that `child` and its descendants held at once. */
export async function peakMegabytes(child) {
  let peak = 0;
  while (child.exitCode === null && child.signalCode === null) {
    peak = Math.max(peak, await megabytes(await processTree(child.pid)));
    await sleep(SAMPLE_MS);
  }
  return peak;
}
