// Finds the element that an operation is about.

import { inWords, markup } from '../describe.ts';
import { controlOf, isVisible } from '../dom.ts';
import { Failure } from '../failure.ts';
import { isPassword } from '../fields.ts';
import { query, type Step } from '../query.ts';
import { elementOf, idOf } from '../registry.ts';
import { isIn } from '../states.ts';

/** The page is not ready for the operation. The host tries again when it changes. */
export class NotYet extends Error {
  readonly absent: boolean;
  /** Another moment at which to try again, if one is known. */
  readonly until: Promise<unknown> | undefined;

  constructor(reason: string, { absent = false, until }: { absent?: boolean; until?: Promise<unknown> } = {}) {
    super(reason);
    this.absent = absent;
    this.until = until;
  }
}

/** An element as the user was shown it. */
export type Subject = { id: number; words: string; secret: boolean };

export type Spec = {
  steps: Step[];
  /** The element of a ref. */
  root: number | null;
  /** What the user approved, which is all that may be touched. */
  approved: Subject | null;
};

const SHOWN_MATCHES = 5;

export function known(id: number): Element {
  const element = elementOf(id);
  if (!element) throw new NotYet('the element was removed');
  return element;
}

export function matches(spec: Spec): Element[] {
  const root = spec.root === null ? document : elementOf(spec.root);
  if (!root) throw new Failure('stale', 'the element of that ref is gone');
  return query(spec.steps, root);
}

export function theOne(spec: Spec, { mayBeGone = false } = {}): Element | undefined {
  if (mayBeGone && spec.root !== null && !elementOf(spec.root)) return undefined;
  const all = matches(spec);
  if (all.length <= 1) return all[0];
  const shown = all.slice(0, SHOWN_MATCHES).map((element, index) => `\n  ${index + 1}) ${markup(element)}`);
  const more = all.length > SHOWN_MATCHES ? `\n  and ${all.length - SHOWN_MATCHES} more` : '';
  throw new Failure('ambiguous', `strict mode violation: ${all.length} elements match${shown.join('')}${more}`);
}

export function one(spec: Spec): Element {
  const element = theOne(spec);
  if (!element) throw new NotYet('no element matches', { absent: true });
  if (spec.approved && (spec.approved.id !== idOf(element) || spec.approved.words !== inWords(element))) {
    throw new NotYet('the element changed after it was approved');
  }
  return element;
}

export function rootOf(spec: Spec): Element | Document {
  return spec.steps.length === 0 && spec.root === null ? document : one(spec);
}

export const isSecret = (element: Element | null): boolean => element !== null && isPassword(element);

export const mayHoldFrame = (element: Element | null): element is Element =>
  element !== null && ['iframe', 'frame', 'object', 'embed'].includes(element.localName);

export function subjectOf(spec: Spec): Subject {
  const element = one(spec);
  return { id: idOf(element), words: inWords(element), secret: isSecret(controlOf(element)) };
}

export function requireVisible(element: Element): void {
  if (!isVisible(element)) throw new NotYet(`${markup(element)} is not visible`);
}

export function requireEnabled(element: Element): void {
  if (!isIn(element, 'enabled')) throw new NotYet(`${markup(element)} is disabled`);
}
