// `TextEncoder` and `TextDecoder`, for UTF-8.

import { decodeUtf8, encodeUtf8 } from 'tabwarden:browser/util@0.1.0';

/** Views any binary value as bytes, with no copy. */
export function bytesOf(source: ArrayBufferLike | ArrayBufferView): Uint8Array {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  throw new TypeError('expected a string, a Buffer, a typed array or an ArrayBuffer');
}

export class TextEncoder {
  readonly encoding = 'utf-8';

  encode(text = ''): Uint8Array {
    return encodeUtf8(String(text));
  }
}

/** How many bytes at the end begin a character without finishing it. */
function unfinished(bytes: Uint8Array): number {
  for (let count = 1; count <= Math.min(3, bytes.length); count++) {
    const leadingOnes = Math.clz32(~bytes[bytes.length - count] << 24);
    if (leadingOnes !== 1) return leadingOnes > count ? count : 0;
  }
  return 0;
}

export class TextDecoder {
  readonly encoding = 'utf-8';
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  #held = new Uint8Array();
  #atStart = true;

  constructor(label = 'utf-8', { fatal = false, ignoreBOM = false } = {}) {
    if (!/^utf-?8$/i.test(label)) throw new RangeError(`TextDecoder reads UTF-8 only, not ${label}`);
    this.fatal = fatal;
    this.ignoreBOM = ignoreBOM;
  }

  decode(source: ArrayBufferLike | ArrayBufferView = new Uint8Array(), { stream = false } = {}): string {
    const all = new Uint8Array(this.#held.length + source.byteLength);
    all.set(this.#held);
    all.set(bytesOf(source), this.#held.length);
    const whole = all.subarray(0, all.length - (stream ? unfinished(all) : 0));
    this.#held = all.slice(whole.length);
    const text = decodeUtf8(whole);
    if (this.fatal && text.includes('\ufffd') && encodeUtf8(text).toHex() !== whole.toHex()) {
      throw new TypeError('the data is not valid UTF-8');
    }
    const dropsMark = this.#atStart && !this.ignoreBOM && text.startsWith('\ufeff');
    this.#atStart = !stream || (this.#atStart && text === '');
    return dropsMark ? text.slice(1) : text;
  }
}
