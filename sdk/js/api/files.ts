import * as host from 'tabwarden:browser/files@0.1.0';
import { Buffer } from '../runtime/buffer.ts';
import { settle } from '../runtime/loop.ts';
import { string } from './arguments.ts';

/** Views the host's bytes as a `Buffer`, with no copy. */
export function buffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer as ArrayBuffer, bytes.byteOffset, bytes.length);
}

export async function readFile(path: string): Promise<Buffer> {
  return buffer(await settle(host.readFile(string(path, 'path'))));
}

/** Awaits `content`, and writes it to `path` if there is one. */
export async function keep(content: Promise<Uint8Array>, path: string | undefined): Promise<Buffer> {
  const caller = new Error();
  const bytes = await content;
  if (path !== undefined) await settle(host.writeFile(string(path, 'path'), bytes, []), caller);
  return buffer(bytes);
}
