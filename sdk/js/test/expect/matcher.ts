// What every matcher is given and gives, and the one form of their messages.

import { inspect } from '../../runtime/inspect.ts';

export type Result = { pass: boolean; message(): string };
/** The `this` of a matcher, built in or added with `expect.extend`. */
export type Context = { isNot: boolean; promise: string; timeout: number; name: string };
export type Matcher = (this: Context, received: never, ...expected: never[]) => Result | Promise<Result>;

const MAX_SHOWN_CHARS = 4000;

/** A value as it appears in a failure. */
export function show(value: unknown): string {
  const text = typeof value === 'string' ? JSON.stringify(value) : inspect(value, { depth: 8 });
  return text.length > MAX_SHOWN_CHARS ? `${text.slice(0, MAX_SHOWN_CHARS)}…` : text;
}

/** Text that a failure shows as it is, with no quotes. */
export function words(text: string): object {
  return { [Symbol.for('nodejs.util.inspect.custom')]: () => text };
}

type Evidence = { expected: unknown; received: unknown; relation?: string; subject?: string; notes?: string[] };

/** A result whose message shows what was expected and what was there. */
export function verdict(context: Context, pass: boolean, evidence: Evidence): Result {
  const { expected, received, relation, subject = 'received', notes = [] } = evidence;
  const not = context.isNot && 'not';
  const message = () =>
    [
      `${[`expect(${subject})`, context.promise, not, context.name].filter(Boolean).join('.')}() failed`,
      `Expected: ${[not, relation, show(expected)].filter(Boolean).join(' ')}`,
      `Received: ${show(received)}`,
      ...notes,
    ]
      .join('\n')
      .replaceAll('\n', '\n  ');
  return { pass, message };
}

/** For a matcher that was given the wrong kind of value, which fails with `not` as well. */
export function misuse(context: Context, wanted: string, received: unknown): TypeError {
  return new TypeError(`${context.name}() needs ${wanted}, but got ${show(received)}`);
}
