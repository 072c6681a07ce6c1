import { allChildrenOf, parentOrHostOf, visitElements } from '../tree.ts';

/** Merges lists in document order, with a host's children before its shadow root's. */
export function merge(lists: Element[][]): Element[] {
  const wanted = new Set(lists.flat());
  if (wanted.size < 2) return [...wanted];
  const onTheWay = new Set<Element>();
  let top: Element | undefined;
  for (const element of wanted) {
    for (let at: Element | null = element; at && !onTheWay.has(at); at = parentOrHostOf(at)) {
      onTheWay.add(at);
      if (!parentOrHostOf(at)) top = at;
    }
  }
  const merged: Element[] = [];
  const visit = (element: Element) => {
    if (wanted.has(element)) merged.push(element);
    return onTheWay.has(element);
  };
  if (top) visitElements(top, visit, allChildrenOf);
  return merged;
}
