// What the Node peers share. Each is started as `node PEER.mjs FLOW INPUT`, and prints the flow's result as JSON.
import { pathToFileURL } from 'node:url';

const [file, json] = process.argv.slice(2);

export const { default: flow } = await import(pathToFileURL(file));
export const input = JSON.parse(json);
