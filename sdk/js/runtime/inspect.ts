// Values as text, much as Node's `util.inspect` and `util.format` write them.

import { frames } from './stack.ts';

const LINE_WIDTH = 72;
const MAX_ITEMS = 100;
const CUSTOM = Symbol.for('nodejs.util.inspect.custom');

export function inspect(value: unknown, options?: { depth?: number | null }): string {
  return show(value, options?.depth === null ? Number.POSITIVE_INFINITY : (options?.depth ?? 2), []);
}

function show(value: unknown, depth: number, parents: object[]): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return value.name ? `[Function: ${value.name}]` : '[Function (anonymous)]';
  if (typeof value !== 'object' || value === null) return Object.is(value, -0) ? '-0' : String(value);
  if (parents.includes(value)) return '[Circular]';
  if (CUSTOM in value && typeof value[CUSTOM] === 'function') return String(value[CUSTOM]());
  if (value instanceof Date) return value.toJSON() ?? 'Invalid Date';
  if (value instanceof RegExp) return String(value);
  if (value instanceof Promise) return 'Promise {}';

  const name: string = Object.getPrototypeOf(value)?.constructor?.name ?? 'Object';
  if (depth < 0) return value instanceof Error ? `[${value}]` : `[${name}]`;
  const inner = (item: unknown) => show(item, depth - 1, [...parents, value]);
  if (Array.isArray(value)) return enclose('[', items(value, value.length, inner), ']');
  if (value instanceof Set) return enclose(`Set(${value.size}) {`, items(value, value.size, inner), '}');
  if (value instanceof Map) {
    return enclose(
      `Map(${value.size}) {`,
      items(value, value.size, (entry) => entry.map(inner).join(' => ')),
      '}',
    );
  }
  if (ArrayBuffer.isView(value) && !(value instanceof DataView)) {
    const numbers = value as Uint8Array;
    return enclose(`${name}(${numbers.length}) [`, items(numbers, numbers.length, inner), ']');
  }
  const fields = Object.entries(value).map(
    ([key, item]) => `${/^[a-z_$][\w$]*$/i.test(key) ? key : quote(key)}: ${inner(item)}`,
  );
  if (!(value instanceof Error)) return enclose(name === 'Object' ? '{' : `${name} {`, fields, '}');
  if (value.cause !== undefined) fields.push(`[cause]: ${inner(value.cause)}`);
  return `${value}${frames(value)}${fields.length > 0 ? enclose(' {', fields, '}') : ''}`;
}

function quote(text: string): string {
  const escaped = JSON.stringify(text);
  return text.includes("'") ? escaped : `'${escaped.slice(1, -1).replaceAll('\\"', '"')}'`;
}

function items<Item>(all: Iterable<Item>, count: number, write: (item: Item) => string): string[] {
  const first = Iterator.from(all).take(MAX_ITEMS).toArray();
  const shown = first.map((item) => write(item));
  return count > MAX_ITEMS ? [...shown, `... ${count - MAX_ITEMS} more items`] : shown;
}

function enclose(open: string, parts: string[], close: string): string {
  if (parts.length === 0) return open + close;
  const line = `${open} ${parts.join(', ')} ${close}`;
  if (line.length <= LINE_WIDTH && !line.includes('\n')) return line;
  return `${open}\n  ${parts.join(',\n').replaceAll('\n', '\n  ')}\n${close}`;
}

const plain = (value: unknown) => (typeof value === 'string' ? value : inspect(value));

const DIRECTIVES: Record<string, (value: unknown) => string> = {
  s: plain,
  d: (value) => inspect(typeof value === 'bigint' ? value : Number(value)),
  i: (value) => String(Number.parseInt(String(value), 10)),
  f: (value) => String(Number.parseFloat(String(value))),
  j: (value) => String(JSON.stringify(value)),
  o: inspect,
  O: inspect,
  c: () => '',
};

/** Joins values with spaces. A first that is a string may hold directives such as `%s`. */
export function format(...values: unknown[]): string {
  const [first, ...rest] = values;
  if (typeof first !== 'string' || rest.length === 0) return values.map(plain).join(' ');
  const filled = first.replace(/%([sdifjoOc%])/g, (whole, letter: string) => {
    if (letter === '%') return '%';
    return rest.length > 0 ? DIRECTIVES[letter](rest.shift()) : whole;
  });
  return [filled, ...rest.map(plain)].join(' ');
}
