// The parts of Node's `Buffer` that scripts use.

import { decodeUtf8, encodeUtf8 } from 'tabwarden:browser/util@0.1.0';

interface Codec {
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
}

const CHUNK = 8192;

function fromCodes(codes: Uint8Array | Uint16Array): string {
  let text = '';
  for (let at = 0; at < codes.length; at += CHUNK) text += String.fromCharCode(...codes.subarray(at, at + CHUNK));
  return text;
}

const codes = (text: string) => Uint16Array.from({ length: text.length }, (_, at) => text.charCodeAt(at));

/** As in Node, either alphabet will do, and what is in neither is skipped. */
function fromBase64(text: string): Uint8Array {
  const digits = text
    .split('=', 1)[0]
    .replaceAll('-', '+')
    .replaceAll('_', '/')
    .replace(/[^a-z\d+/]/gi, '');
  return Uint8Array.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
}

const utf8: Codec = { encode: encodeUtf8, decode: decodeUtf8 };
const latin1: Codec = { encode: (text) => new Uint8Array(codes(text)), decode: fromCodes };
const utf16le: Codec = {
  encode: (text) => new Uint8Array(codes(text).buffer),
  decode: (bytes) => fromCodes(new Uint16Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 1)),
};

const CODECS = new Map<string, Codec>(
  Object.entries({
    utf8,
    latin1,
    utf16le,
    binary: latin1,
    ucs2: utf16le,
    ascii: { encode: latin1.encode, decode: (bytes) => fromCodes(bytes.map((byte) => byte & 0x7f)) },
    base64: { encode: fromBase64, decode: (bytes) => bytes.toBase64() },
    base64url: { encode: fromBase64, decode: (bytes) => bytes.toBase64({ alphabet: 'base64url', omitPadding: true }) },
    hex: {
      encode: (text) => Uint8Array.fromHex(text.slice(0, `${text} `.search(/[^\da-f]/i) & ~1)),
      decode: (bytes) => bytes.toHex(),
    },
  } satisfies Record<string, Codec>),
);

function codec(encoding = 'utf8'): Codec {
  const found = CODECS.get(encoding.toLowerCase().replace('-', ''));
  if (!found) throw new TypeError(`Unknown encoding: ${encoding}`);
  return found;
}

type Source = string | ArrayBuffer | ArrayLike<number> | Iterable<number> | { type: 'Buffer'; data: number[] };

// Node's `from` differs from the one that it inherits, so the base class is typed without its static side.
const Bytes: new (source: ArrayBuffer, offset?: number, length?: number) => Uint8Array<ArrayBuffer> = Uint8Array;

export class Buffer extends Bytes {
  static from(source: Source, encodingOrOffset?: string | number, length?: number): Buffer {
    if (source instanceof ArrayBuffer) return new Buffer(source, encodingOrOffset as number | undefined, length);
    if (typeof source === 'string')
      return new Buffer(codec(encodingOrOffset as string).encode(source).buffer as ArrayBuffer);
    if (typeof source !== 'object' || source === null)
      throw new TypeError('Buffer.from takes a string, an array or bytes');
    return new Buffer(new Uint8Array(('data' in source ? source.data : source) as ArrayLike<number>).buffer);
  }

  static alloc(size: number, fill: number | string = 0, encoding?: string): Buffer {
    const buffer = new Buffer(new ArrayBuffer(size));
    if (typeof fill === 'number') return buffer.fill(fill);
    const pattern = Buffer.from(fill, encoding);
    return buffer.map((_, at) => pattern[at % pattern.length]) as Buffer;
  }

  static allocUnsafe(size: number): Buffer {
    return Buffer.alloc(size);
  }

  static concat(parts: readonly Uint8Array[], length = parts.reduce((sum, part) => sum + part.length, 0)): Buffer {
    const joined = Buffer.alloc(length);
    let at = 0;
    for (const part of parts) at += Buffer.prototype.copy.call(part, joined, at);
    return joined;
  }

  static isBuffer(value: unknown): value is Buffer {
    return value instanceof Buffer;
  }

  static byteLength(value: string | ArrayBuffer | ArrayBufferView, encoding?: string): number {
    return (typeof value === 'string' ? codec(encoding).encode(value) : value).byteLength;
  }

  static compare(a: Uint8Array, b: Uint8Array): number {
    const at = a.findIndex((byte, index) => byte !== b[index]);
    return Math.sign(at < 0 || at >= b.length ? a.length - b.length : a[at] - b[at]);
  }

  override toString(encoding?: string, start?: number, end?: number): string {
    return codec(encoding).decode(this.subarray(start, end));
  }

  toJSON(): { type: 'Buffer'; data: number[] } {
    return { type: 'Buffer', data: [...this] };
  }

  /** Shares memory, as Node's does. */
  override slice(start?: number, end?: number): Buffer {
    return this.subarray(start, end) as Buffer;
  }

  override indexOf(value: number | string | Uint8Array, from = 0): number {
    if (typeof value === 'number') return super.indexOf(value, from);
    return fromCodes(this).indexOf(fromCodes(Buffer.from(value)), from < 0 ? this.length + from : from);
  }

  override includes(value: number | string | Uint8Array, from = 0): boolean {
    return this.indexOf(value, from) >= 0;
  }

  equals(other: Uint8Array): boolean {
    return this.compare(other) === 0;
  }

  compare(other: Uint8Array): number {
    return Buffer.compare(this, other);
  }

  copy(target: Uint8Array, at = 0, start = 0, end = this.length): number {
    const part = this.subarray(start, Math.min(end, start + target.length - at));
    target.set(part, at);
    return part.length;
  }

  write(text: string, at = 0, encoding?: string): number {
    return Buffer.from(text, encoding).copy(this, at);
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    const more = this.length > 50 ? ` ... ${this.length - 50} more bytes` : '';
    return `<Buffer${this.toString('hex', 0, 50).replace(/../g, ' $&')}${more}>`;
  }
}

// `readUInt32BE`, `writeDoubleLE` and their kin.
const NUMBERS = { Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Float32: 4, Float64: 8 } as const;
for (const type of Object.keys(NUMBERS) as (keyof typeof NUMBERS)[]) {
  const stem = type.replace('Uint', 'UInt').replace('Float32', 'Float').replace('Float64', 'Double');
  const view = (buffer: Buffer) => new DataView(buffer.buffer, buffer.byteOffset, buffer.length);
  for (const order of NUMBERS[type] === 1 ? [''] : ['BE', 'LE']) {
    Object.defineProperty(Buffer.prototype, `read${stem}${order}`, {
      value(this: Buffer, at = 0) {
        return view(this)[`get${type}`](at, order === 'LE');
      },
    });
    Object.defineProperty(Buffer.prototype, `write${stem}${order}`, {
      value(this: Buffer, value: number, at = 0) {
        view(this)[`set${type}`](at, value, order === 'LE');
        return at + NUMBERS[type];
      },
    });
  }
}
