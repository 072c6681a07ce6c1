import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

/** The flows in `paths`. Each path is a folder with a `case.json`, or a folder of such folders. */
export function findFlows(paths) {
  return paths.flatMap((path) => {
    const folder = [resolve(path), resolve(import.meta.dirname, '..', path)].find(existsSync);
    if (!folder) throw new Error(`there is no folder ${path}`);
    const flows = [folder, ...readdirSync(folder).map((name) => join(folder, name))].filter(isFlow);
    if (flows.length === 0) throw new Error(`there is no flow in ${path}`);
    return flows.map(readFlow);
  });
}

const isFlow = (folder) => existsSync(join(folder, 'case.json'));

function readFlow(folder) {
  const { title = basename(folder), grants = [], expect } = JSON.parse(readFileSync(join(folder, 'case.json'), 'utf8'));
  const set = basename(dirname(folder));
  return { folder, set, name: `${set}/${basename(folder)}`, title, grants, expect };
}
