// Prints the members of Playwright's interfaces as JSON, read from its own type declarations.

import { readFile } from 'node:fs/promises';

const types = await readFile(new URL('types/types.d.ts', import.meta.resolve('playwright-core')), 'utf8');
const interfaces = [...types.matchAll(/^export interface (\w+).*\{\n([\s\S]*?)^\}/gm)].map(([, name, body]) => {
  const members = [...body.matchAll(/^ {2}([\w$]+)[(<:]/gm)].map(([, member]) => member);
  return [name, [...new Set(members)]];
});
console.log(JSON.stringify(Object.fromEntries(interfaces)));
