// `URL`, on the host's parser so that script and policy read a URL alike, and `URLSearchParams`.

import { decodeUtf8, encodeUtf8, parseUrl, setUrlPart, type Url } from 'tabwarden:browser/util@0.1.0';

type Pair = [name: string, value: string];

function parse(text: unknown, base?: unknown): Url | null {
  return parseUrl(String(text), base === undefined ? null : String(base));
}

function parseOrThrow(text: unknown, base?: unknown): Url {
  const parts = parse(text, base);
  if (!parts) throw Object.assign(new TypeError(`Invalid URL: ${text}`), { code: 'ERR_INVALID_URL' });
  return parts;
}

/** Ties parameters to the query of their URL. */
let attach: (params: URLSearchParams, url: URL) => URLSearchParams;

export class URL {
  declare href: string;
  declare readonly origin: string;
  declare protocol: string;
  declare username: string;
  declare password: string;
  declare host: string;
  declare hostname: string;
  declare port: string;
  declare pathname: string;
  declare search: string;
  declare hash: string;
  #parts: Url;
  #params?: URLSearchParams;

  static {
    const settable = [
      'protocol',
      'username',
      'password',
      'host',
      'hostname',
      'port',
      'pathname',
      'search',
      'hash',
    ] as const;
    for (const part of ['href', 'origin', ...settable] as const) {
      Object.defineProperty(URL.prototype, part, {
        get(this: URL) {
          return this.#parts[part];
        },
        set(this: URL, value: unknown) {
          this.#parts =
            part === 'href' ? parseOrThrow(value) : (setUrlPart(this.href, part, String(value)) ?? this.#parts);
        },
      });
    }
  }

  constructor(text: string | URL, base?: string | URL) {
    this.#parts = parseOrThrow(text, base);
  }

  static canParse(text: string | URL, base?: string | URL): boolean {
    return parse(text, base) !== null;
  }

  static parse(text: string | URL, base?: string | URL): URL | null {
    return URL.canParse(text, base) ? new URL(text, base) : null;
  }

  get searchParams(): URLSearchParams {
    this.#params ??= attach(new URLSearchParams(), this);
    return this.#params;
  }

  toString(): string {
    return this.href;
  }

  toJSON(): string {
    return this.href;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `URL { ${this.href} }`;
  }
}

function decode(text: string): string {
  return text
    .replaceAll('+', ' ')
    .replace(/(%[\da-f]{2})+/gi, (run) => decodeUtf8(Uint8Array.fromHex(run.replaceAll('%', ''))));
}

function encode(text: string): string {
  const percent = (run: string) => encodeUtf8(run).toHex().toUpperCase().replace(/../g, '%$&');
  return text.replace(/[^\w*.\- ]+/g, percent).replaceAll(' ', '+');
}

function parseQuery(query: string): Pair[] {
  const fields = query.replace(/^\?/, '').split('&').filter(Boolean);
  return fields.map((field) => {
    const [name, ...value] = field.split('=');
    return [decode(name), decode(value.join('='))];
  });
}

export class URLSearchParams {
  #own: Pair[];
  #url?: URL;

  static {
    attach = (params, url) => {
      params.#url = url;
      return params;
    };
  }

  constructor(init?: string | Iterable<readonly unknown[]> | Record<string, unknown> | null) {
    if (typeof init !== 'object' || init === null) {
      this.#own = parseQuery(String(init ?? ''));
    } else {
      const entries = Symbol.iterator in init ? init : Object.entries(init);
      this.#own = Array.from(entries, ([name, value]) => [String(name), String(value)]);
    }
  }

  get #pairs(): Pair[] {
    return this.#url ? parseQuery(this.#url.search) : this.#own;
  }

  set #pairs(pairs: Pair[]) {
    this.#own = pairs;
    if (this.#url) this.#url.search = serialize(pairs);
  }

  get size(): number {
    return this.#pairs.length;
  }

  append(name: string, value: unknown): void {
    this.#pairs = [...this.#pairs, [String(name), String(value)]];
  }

  set(name: string, value: unknown): void {
    const first = this.#pairs.findIndex(matching(name));
    const others = this.#pairs.filter((pair) => !matching(name)(pair));
    this.#pairs = others.toSpliced(first < 0 ? others.length : first, 0, [String(name), String(value)]);
  }

  delete(name: string, value?: unknown): void {
    this.#pairs = this.#pairs.filter((pair) => !matching(name, value)(pair));
  }

  get(name: string): string | null {
    return this.#pairs.find(matching(name))?.[1] ?? null;
  }

  getAll(name: string): string[] {
    return this.#pairs.filter(matching(name)).map(([, value]) => value);
  }

  has(name: string, value?: unknown): boolean {
    return this.#pairs.some(matching(name, value));
  }

  sort(): void {
    this.#pairs = this.#pairs.toSorted(([a], [b]) => Number(a > b) - Number(a < b));
  }

  forEach(visit: (value: string, name: string, params: this) => void, self?: unknown): void {
    for (const [name, value] of this) visit.call(self, value, name, this);
  }

  entries(): IterableIterator<Pair> {
    return this.#pairs.map((pair): Pair => [...pair]).values();
  }

  keys(): IterableIterator<string> {
    return this.#pairs.map(([name]) => name).values();
  }

  values(): IterableIterator<string> {
    return this.#pairs.map(([, value]) => value).values();
  }

  [Symbol.iterator](): IterableIterator<Pair> {
    return this.entries();
  }

  toString(): string {
    return serialize(this.#pairs);
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return `URLSearchParams { ${this} }`;
  }
}

function matching(name: unknown, value?: unknown): (pair: Pair) => boolean {
  return (pair) => pair[0] === String(name) && (value === undefined || pair[1] === String(value));
}

function serialize(pairs: Pair[]): string {
  return pairs.map(([name, value]) => `${encode(name)}=${encode(value)}`).join('&');
}
