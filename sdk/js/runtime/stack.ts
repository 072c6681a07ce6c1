// Stacks as Node writes them, with the script's own files and lines and none of the runner's.

import { partitionPoint } from './search.ts';

/** From this line and column of the linked code on, it is that file's line. All count from 0. */
type Origin = [line: number, column: number, file: number, sourceLine: number];

interface CallSite {
  getFileName(): string | null;
  getLineNumber(): number;
  getColumnNumber(): number;
}

/** What QuickJS calls evaluated code. */
const SCRIPT_FILE = '<input>';
const FRAME = '\n    at ';

let names: string[] = [];
let origins: Origin[] = [];

/** Takes the host's table of where the linked code came from. */
export function setOrigins(json: string): void {
  [names, origins] = JSON.parse(json);
}

function placeOf(site: CallSite): string | undefined {
  const [line, column] = [site.getLineNumber() - 1, site.getColumnNumber() - 1];
  const after = partitionPoint(origins, (origin) => (origin[0] - line || origin[1] - column) <= 0);
  const origin = [origins[after - 1], origins[after]].find((near) => near?.[0] === line);
  return origin && `${names[origin[2]]}:${origin[3] + 1}`;
}

export function prepareStackTrace(error: unknown, sites: CallSite[]): string {
  let stack = Error.prototype.toString.call(error);
  let last: string | undefined;
  for (const site of sites) {
    const place = site.getFileName() === SCRIPT_FILE && placeOf(site);
    if (!place || place === last) continue;
    // With no columns or function names, two calls on one line would only repeat it.
    stack += FRAME + place;
    last = place;
  }
  return stack;
}

/** The `file:line` of each call that led to `error`, innermost first. */
export function places(error: Error): string[] {
  const stack = String(error.stack ?? '');
  // A message from a page may hold a stack of its own.
  const afterMessage = stack.slice(stack.indexOf(error.message) + String(error.message).length);
  return (stack.includes(error.message) ? afterMessage : stack).split(FRAME).slice(1);
}

/** The part of an error's stack that follows its message. */
export function frames(error: Error): string {
  return ['', ...places(error)].join(FRAME);
}
