// `node:url`.

import { URL, URLSearchParams } from '../url.ts';

export function fileURLToPath(given: string | URL): string {
  const { protocol, pathname } = new URL(given);
  if (protocol !== 'file:') throw new TypeError('The URL must be of scheme file');
  return decodeURIComponent(pathname);
}

function pathToFileURL(path: string): URL {
  if (!path.startsWith('/')) throw new TypeError('pathToFileURL takes an absolute path');
  return new URL(`file://${path.replace(/[%?#\\]/g, encodeURIComponent)}`);
}

export const url = { URL, URLSearchParams, fileURLToPath, pathToFileURL };
