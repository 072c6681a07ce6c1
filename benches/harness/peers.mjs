import { existsSync } from 'node:fs';
import { join } from 'node:path';

export const LABELS = { tabwarden: 'tabwarden', playwright: 'Playwright', puppeteer: 'Puppeteer', floor: 'floor' };

/** The names of the peers that ran any of these flows. */
export const peersIn = (results) => Object.keys(LABELS).filter((name) => results.some(({ peers }) => peers[name]));

/** The peers called `names`. Each can say whether it can run a flow, and with what command line. */
export function pickPeers(names, tabwarden) {
  const peers = [
    {
      name: 'tabwarden',
      canRun: () => true,
      command: ({ folder, grants }, input) => [
        tabwarden,
        ...['run', join(folder, 'flow.mjs'), '--input', JSON.stringify(input), '--allow', '127.0.0.1', ...grants],
      ],
    },
    nodePeer('playwright', 'flow.mjs'),
    nodePeer('puppeteer', 'direct.mjs'),
    nodePeer('floor', 'direct.mjs'),
  ];
  const unknown = names.find((name) => !peers.some((peer) => peer.name === name));
  if (unknown !== undefined) throw new Error(`there is no peer "${unknown}"`);
  if (names.includes('tabwarden') && !existsSync(tabwarden)) throw new Error(`${tabwarden} is not built`);
  return peers.filter(({ name }) => names.includes(name));
}

function nodePeer(name, file) {
  const runner = join(import.meta.dirname, `../peers/${name}.mjs`);
  return {
    name,
    canRun: ({ folder }) => existsSync(join(folder, file)),
    command: ({ folder }, input) => [process.execPath, runner, join(folder, file), JSON.stringify(input)],
  };
}
