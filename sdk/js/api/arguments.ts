// Checks what scripts pass before it reaches a typed WIT function.

import { Buffer } from '../runtime/buffer.ts';
import { invalid } from './errors.ts';

function kindOf(value: unknown): string {
  return value === null || Number.isNaN(value) ? String(value) : typeof value;
}

export function string(value: unknown, name: string): string {
  if (typeof value !== 'string') throw invalid(`${name}: expected a string, got ${kindOf(value)}`);
  return value.toWellFormed();
}

export function optionalString(value: unknown, name: string): string | null {
  return value === undefined ? null : string(value, name);
}

export function number(value: unknown, name: string): number {
  if (!Number.isFinite(value)) throw invalid(`${name}: expected a number, got ${kindOf(value)}`);
  return value as number;
}

/** A whole number from 0 to `most`. */
export function natural(value: unknown, name: string, most = 0xffff_ffff): number {
  const checked = number(value, name);
  if (Number.isInteger(checked) && checked >= 0 && checked <= most) return checked;
  throw invalid(`${name}: expected a whole number from 0 to ${most}, got ${checked}`);
}

export function boolean(value: unknown, name: string): boolean {
  if (typeof value !== 'boolean') throw invalid(`${name}: expected a boolean, got ${kindOf(value)}`);
  return value;
}

export function bytes(value: unknown, name: string): Uint8Array {
  return value instanceof Uint8Array ? value : Buffer.from(string(value, name));
}

/** One value or several, as several. */
export function list<Item>(value: Item | readonly Item[]): readonly Item[] {
  return Array.isArray(value) ? value : [value as Item];
}

/** Refuses whatever options are left over, where there is no host to pass them to. */
export function refuseOptions(options: object = {}): void {
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined) throw invalid(`tabwarden does not offer the option \`${name}\` here`);
  }
}

/** Drops the options that ask for what happens anyway. With any other value they reach the host, which refuses them. */
export function withoutDefaults(options: object, defaults: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(options).filter(([name, value]) => value !== defaults[name]));
}
