// Randomness, from the host. The runner is a snapshot, so its own seed would be the same in every run.

import { randomBytes } from 'tabwarden:browser/util@0.1.0';

const MAX_RANDOM_BYTES = 65_536;
const state = new Uint32Array(4);

export function seedRandom(): void {
  crypto.getRandomValues(state);
}

/** Chris Doty-Humphrey's small fast counting generator. */
function next32(): number {
  const result = (state[0] + state[1] + state[3]++) >>> 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
  return result;
}

export function random(): number {
  return ((next32() >>> 11) * 2 ** 32 + next32()) / 2 ** 53;
}

export const crypto = {
  getRandomValues<View extends ArrayBufferView>(view: View): View {
    if (view.byteLength > MAX_RANDOM_BYTES) throw new RangeError(`at most ${MAX_RANDOM_BYTES} bytes can be filled`);
    const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
    const half = bytes.length >> 1;
    bytes.set(randomBytes(half));
    bytes.set(randomBytes(bytes.length - half), half);
    return view;
  },

  randomUUID(): string {
    const bytes = randomBytes(16);
    bytes[6] = (bytes[6] & 0x0f) | 0x40;
    bytes[8] = (bytes[8] & 0x3f) | 0x80;
    return bytes.toHex().replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  },
};
