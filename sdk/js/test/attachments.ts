// The files that a test keeps, which are written as any others are: in the output folder, if one is granted.

import { write as log } from 'tabwarden:browser/log@0.1.0';
import { bytes, string } from '../api/arguments.ts';
import { invalid, recover } from '../api/errors.ts';
import { keep, readFile } from '../api/files.ts';
import { path } from '../runtime/node/path.ts';

export type Content = { body?: string | Uint8Array; path?: string; contentType?: string };

const EXTENSIONS: Record<string, string> = { plain: 'txt', 'octet-stream': 'bin' };

/** A path in a test's own folder. */
export function pathIn(folder: string, parts: string[]): string {
  const inside = path.join(folder, ...parts);
  if (!`${inside}/`.startsWith(path.join(folder, '/'))) throw invalid(`${inside} is outside the test's output folder`);
  return inside;
}

function extensionOf({ body, path: source, contentType }: Content): string {
  if (source !== undefined) return path.extname(source);
  const kind = contentType?.match(/\/([\w-]+)/)?.[1] ?? (typeof body === 'string' ? 'plain' : 'octet-stream');
  return `.${EXTENSIONS[kind] ?? kind}`;
}

/** Keeps the test's `number`th attachment, and logs where. Lacking a grant for that is no failure of the test's. */
export async function attach(folder: string, number: number, name: string, content: Content): Promise<void> {
  if ((content.body === undefined) === (content.path === undefined)) throw invalid('give one of `body` and `path`');
  const stem = string(name, 'name').replace(/[^\p{L}\p{N}]+/gu, '-');
  const file = path.join(folder, `${number}-${stem.slice(0, 50)}${extensionOf(content)}`);
  const reading = content.path === undefined ? Promise.resolve(bytes(content.body, 'body')) : readFile(content.path);
  const kept = await keep(reading, file).catch(recover(['denied'], undefined));
  log('info', `attachment: ${kept ? file : `${name} is not kept: that needs --out, and --dir for another's file`}`);
}
