// The script's console. All of it goes to the log, since stdout carries the result alone.

import { now } from 'tabwarden:browser/events@0.1.0';
import { write } from 'tabwarden:browser/log@0.1.0';
import { format, inspect } from './inspect.ts';
import { frames } from './stack.ts';

const counts = new Map<string, number>();
const started = new Map<string, number>();
let indent = '';

function writer(level: string): (...values: unknown[]) => void {
  return (...values) => write(level, indent + format(...values).replaceAll('\n', `\n${indent}`));
}

const [log, warn, error] = ['info', 'warn', 'error'].map(writer);

function group(...label: unknown[]): void {
  if (label.length > 0) log(...label);
  indent += '  ';
}

function timeLog(label = 'default'): void {
  const start = started.get(label);
  if (start === undefined) warn(`No timer is named '${label}'`);
  else log(`${label}: ${(now() - start).toFixed(3)}ms`);
}

function table(rows: unknown, only?: string[]): void {
  const entries = typeof rows === 'object' && rows !== null ? Object.entries(rows) : [];
  const records = entries.map(([, row]) => (typeof row === 'object' && row !== null ? row : { Values: row }));
  const columns = only ?? [...new Set(records.flatMap((record) => Object.keys(record)))];
  const cells = records.map((record, index) => [
    entries[index][0],
    ...columns.map((column) => (column in record ? inspect(record[column], { depth: 0 }) : '')),
  ]);
  const lines = [['(index)', ...columns], ...cells];
  const widths = lines[0].map((_, column) => lines.reduce((width, line) => Math.max(width, line[column].length), 0));
  const text = lines.map((line) => line.map((cell, column) => cell.padEnd(widths[column])).join(' | '));
  log(entries.length > 0 ? text.join('\n') : rows);
}

export const console = {
  log,
  info: log,
  warn,
  error,
  debug: writer('debug'),
  table,
  group,
  groupCollapsed: group,
  timeLog,
  groupEnd(): void {
    indent = indent.slice(2);
  },
  dir(value: unknown, options?: { depth?: number | null }): void {
    log(inspect(value, options));
  },
  trace(...values: unknown[]): void {
    error(`Trace: ${format(...values)}${frames(new Error())}`);
  },
  assert(holds: unknown, ...values: unknown[]): void {
    if (!holds) error(values.length > 0 ? `Assertion failed: ${format(...values)}` : 'Assertion failed');
  },
  count(label = 'default'): void {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    log(`${label}: ${counts.get(label)}`);
  },
  countReset(label = 'default'): void {
    counts.delete(label);
  },
  time(label = 'default'): void {
    started.set(label, now());
  },
  timeEnd(label = 'default'): void {
    timeLog(label);
    started.delete(label);
  },
};
