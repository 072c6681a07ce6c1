// Numbers this document's elements for the host, without keeping any of them alive.

import { documentOf, isConnected } from './native.ts';

const ids = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();
let lastId = 0;
let sweepAt = 1024;

/** The element's number, from 1. It never changes, and no other element gets it. */
export function idOf(element: Element): number {
  const known = ids.get(element);
  if (known !== undefined) return known;
  if (elements.size >= sweepAt) sweep();
  ids.set(element, ++lastId);
  elements.set(lastId, new WeakRef(element));
  return lastId;
}

/** The element with this number, while it is in this document. */
export function elementOf(id: number): Element | undefined {
  const element = elements.get(id)?.deref();
  return element && isConnected(element) && documentOf(element) === document ? element : undefined;
}

function sweep(): void {
  for (const [id, element] of elements) if (!element.deref()) elements.delete(id);
  sweepAt = Math.max(sweepAt, elements.size * 2);
}
