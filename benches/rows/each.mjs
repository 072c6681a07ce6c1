// What the Node peers share. Each is started as `node PEER.mjs ROWS JOBS`.
import { readFileSync } from 'node:fs';

/** Calls `run` on each row, JOBS at once, and prints the results as tabwarden does. */
export function eachRow(run) {
  const [file, jobs] = process.argv.slice(2);
  const rows = readFileSync(file, 'utf8').trim().split('\n').entries();
  async function work() {
    for (const [index, line] of rows) {
      console.log(JSON.stringify({ row: index + 1, status: 'done', value: await run(JSON.parse(line)) }));
    }
  }
  return Promise.all(Array.from({ length: Number(jobs) }, work));
}
