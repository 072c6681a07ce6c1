import { isElement } from '../native.ts';
import { allChildrenOf, parentOrHostOf, visitElements } from '../tree.ts';

/** Merges lists in document order, with a host's children before its shadow root's. */
export function merge(lists: Element[][]): Element[] {
  const wanted = new Set(lists.flat());
  if (wanted.size < 2) return [...wanted];

  // For each ancestor of a wanted element, its children that lead to one. The key null holds the topmost.
  const branches = new Map<Element | null, Set<Element>>();
  for (const element of wanted) {
    for (let child: Element | null = element; child; ) {
      const parent = parentOrHostOf(child);
      const known = branches.get(parent);
      branches.set(parent, (known ?? new Set<Element>()).add(child));
      child = known ? null : parent;
    }
  }
  // A lone branch needs no look at its siblings, so a merge inside one row costs nothing for the rest of the table.
  const branchesOf = (parent: Element): Node[] => {
    const children = branches.get(parent) ?? new Set();
    if (children.size < 2) return [...children];
    return allChildrenOf(parent).filter((child) => isElement(child) && children.has(child));
  };

  const merged: Element[] = [];
  const visit = (element: Element) => {
    if (wanted.has(element)) merged.push(element);
    return true;
  };
  for (const top of branches.get(null) ?? []) visitElements(top, visit, branchesOf);
  return merged;
}
