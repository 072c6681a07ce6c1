// CSS whose combinators cross open shadow roots, with Playwright's pseudo-classes.

import { isVisible } from '../dom.ts';
import { isDocument, matches, member, nextElementOf, previousElementOf } from '../native.ts';
import type { Complex, Compound, Pseudo } from '../step.ts';
import { inherit, parentOrHostOf, type Root, selectUnder, treesUnder } from '../tree.ts';
import { merge } from './order.ts';
import { hasText, isTextMatch } from './text.ts';

export function findByCss(root: Root, list: Complex[], native: string | null): Element[] {
  if (native && isDocument(root) && treesUnder(root).length === 1) return selectUnder(root, native);
  return new Search(root).find(list);
}

const isScope = (compound: Compound) => compound.pseudos.some((pseudo) => pseudo.kind === 'scope');
const isSideways = (compound: Compound) => compound.combinator === '+' || compound.combinator === '~';

/** A search under one root. Every compound must match inside that root, unless the selector mentions `:scope`. */
class Search {
  readonly #root: Root;
  /** For a compound, whether the one before it matches at or beyond each element. This keeps the search linear. */
  readonly #reached = new Map<Compound, Map<Element, boolean>>();
  readonly #nthMatches = new Map<Pseudo, Element | undefined>();

  constructor(root: Root) {
    this.#root = root;
  }

  find(list: Complex[]): Element[] {
    const found = list.map((complex) => this.#candidates(complex).filter((element) => this.#is(element, complex)));
    return found.length > 1 ? merge(found) : found.flat();
  }

  #finds(list: Complex[]): boolean {
    return list.some((complex) => this.#candidates(complex).some((element) => this.#is(element, complex)));
  }

  #scope(): Element {
    return isDocument(this.#root) ? member(this.#root, 'documentElement') : this.#root;
  }

  #candidates(complex: Complex): Element[] {
    const last = complex.at(-1) as Compound;
    if (isScope(last)) return [this.#scope()];
    const scopeAt = complex.findIndex(isScope);
    const afterScope = scopeAt < 0 ? [] : complex.slice(scopeAt + 1);
    const descentAt = afterScope.findIndex((compound) => !isSideways(compound));
    const sideways = descentAt < 0 ? afterScope : afterScope.slice(0, descentAt);
    if (sideways.length === 0) return selectUnder(this.#root, last.css);

    const reach = sideways.every((compound) => compound.combinator === '+') ? sideways.length : Infinity;
    const siblings = [];
    for (let at = nextElementOf(this.#scope()); at && siblings.length < reach; at = nextElementOf(at))
      siblings.push(at);
    return descentAt < 0 ? siblings : siblings.flatMap((sibling) => selectUnder(sibling, last.css));
  }

  /** Whether `element` matches the compound at `index`, and those before it match around it. */
  #is(element: Element, complex: Complex, index = complex.length - 1): boolean {
    const compound = complex[index] as Compound;
    if (compound.css && !matches(element, compound.css)) return false;
    if (!compound.pseudos.every((pseudo) => this.#satisfies(element, pseudo))) return false;
    if (index === 0) return true;

    const limit = complex.some(isScope) ? parentOrHostOf(this.#scope()) : this.#root;
    const step = (from: Element) => {
      const to = isSideways(compound) ? previousElementOf(from) : parentOrHostOf(from);
      return to === limit ? null : to;
    };
    const isPrevious = (other: Element) => this.#is(other, complex, index - 1);
    const nearest = step(element);
    if (compound.combinator === '>' || compound.combinator === '+') return nearest !== null && isPrevious(nearest);
    const known = this.#reached.get(compound) ?? new Map();
    this.#reached.set(compound, known);
    return inherit(nearest, (other) => isPrevious(other) || undefined, step, known);
  }

  #satisfies(element: Element, pseudo: Pseudo): boolean {
    switch (pseudo.kind) {
      case 'scope':
        return element === this.#scope();
      case 'visible':
        return isVisible(element);
      case 'text':
        return isTextMatch(element, pseudo.pattern);
      case 'has-text':
        return hasText(element, pseudo.pattern);
      case 'is':
        return pseudo.list.some((complex) => this.#is(element, complex));
      case 'not':
        return !pseudo.list.some((complex) => this.#is(element, complex));
      case 'has':
        return new Search(element).#finds(pseudo.list);
      case 'nth-match':
        if (!this.#nthMatches.has(pseudo)) this.#nthMatches.set(pseudo, this.find(pseudo.list)[pseudo.position - 1]);
        return element === this.#nthMatches.get(pseudo);
    }
  }
}
