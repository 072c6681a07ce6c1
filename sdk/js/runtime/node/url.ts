// `node:url`.

import { URL, URLSearchParams } from '../url.ts';

export function fileURLToPath(given: string | URL): string {
  const { protocol, pathname } = new URL(given);
  if (protocol !== 'file:') throw new TypeError('The URL must be of scheme file');
  return decodeURIComponent(pathname);
}

export const url = { URL, URLSearchParams, fileURLToPath };
