// Runs the script's code among the page's own globals. The page may have replaced them, so this leans on few.

import { mapped, tagDate, tagFields, tagPrimitive, untag } from '../../../sdk/js/api/tagged.ts';

type Plan = {
  /** The event by which the isolated world hands over `count` elements. The last `targets` of them are the target's. */
  channel: string;
  count: number;
  targets: number | null;
  all: boolean;
  untilTruthy: boolean;
  polling: number | null;
};

/** `again` is true while a wait goes on, and false if an element was gone before the code could run. */
type Answer = { value: unknown } | { again: boolean };

/** A wait returns this often, so that it does not outlive the host's deadline by much. */
const TURN_MS = 500;
const DEEPEST = 100;

// biome-ignore lint/suspicious/noThenProperty: the page may have replaced Promise
const when = (start: (resume: () => void) => void): unknown => ({ then: start });

function encodeObject(value: object, ancestors: object[]): unknown {
  switch (Object.prototype.toString.call(value).slice(8, -1)) {
    case 'Window':
      return 'ref: <Window>';
    case 'HTMLDocument':
      return 'ref: <Document>';
    case 'Date':
      return tagDate(value as Date);
    case 'RegExp':
      return { $type: 'regexp', value: `${value}` };
    case 'URL':
      return { $type: 'url', value: `${value}` };
    case 'Error':
      return { $type: 'error', value: (value as Error).message };
  }
  if (value instanceof Node) return 'ref: <Node>';
  if (ancestors.indexOf(value) >= 0) throw new TypeError('the result refers to itself');
  if (ancestors.length >= DEEPEST) throw new TypeError(`the result is nested more than ${DEEPEST} deep`);
  ancestors.push(value);
  // A DOMRect, for one, has no keys of its own.
  const { toJSON } = value as { toJSON?: () => unknown };
  const isOpaque = typeof toJSON === 'function' && !Array.isArray(value) && Object.keys(value).length === 0;
  const plain = isOpaque ? Object(toJSON.call(value)) : ArrayBuffer.isView(value) ? Object.values(value) : value;
  const copy = mapped(plain, (inner) => encode(inner, ancestors));
  ancestors.pop();
  return tagFields(copy);
}

function encode(value: unknown, ancestors: object[]): unknown {
  return typeof value === 'object' && value !== null ? encodeObject(value, ancestors) : tagPrimitive(value);
}

function receive(channel: string, elements: EventTarget[]): unknown {
  return when((resume) => {
    const collect = (event: Event): void => {
      const [element] = event.composedPath();
      if (element && element !== window) {
        elements.push(element);
      } else {
        removeEventListener(channel, collect, true);
        resume();
      }
    };
    addEventListener(channel, collect, true);
  });
}

export async function evaluate(produce: () => unknown, argument: unknown, plan: Plan): Promise<Answer> {
  const { count, targets, polling } = plan;
  const elements: EventTarget[] = [];
  if (count > 0) await receive(plan.channel, elements);
  if (elements.length !== count) return { again: false };

  const decoded = untag(argument, { url: (href) => new URL(href), element: (index) => elements[Number(index)] });
  const target = plan.all ? elements.slice(count - (targets ?? 0)) : elements[count - 1];
  const started = plan.untilTruthy ? performance.now() : 0;
  for (;;) {
    const made = produce();
    const value = await (typeof made !== 'function' ? made : targets === null ? made(decoded) : made(target, decoded));
    if (value || !plan.untilTruthy) return { value: encode(value, []) };
    await when((resume) => (polling === null ? requestAnimationFrame(() => resume()) : setTimeout(resume, polling)));
    if (performance.now() - started > TURN_MS) return { again: true };
  }
}
