// Follows the steps of a selector through one document.

import { isVisible } from './dom.ts';
import { Failure } from './failure.ts';
import { isDocument, isElement, member } from './native.ts';
import { inOnePass } from './pass.ts';
import { findByCss } from './select/css.ts';
import { merge } from './select/order.ts';
import { findByRole } from './select/role.ts';
import { findByAttribute, findByLabel, findByText, hasText } from './select/text.ts';
import type { Step } from './step.ts';
import type { Root } from './tree.ts';

export type { Step };

/**
 * The matches, each once. They are in document order, but as in Playwright those in a shadow root follow those of the
 * tree around it. With no steps, the match is the root's own element.
 */
export function query(steps: Step[], root: Root): Element[] {
  try {
    return inOnePass(() => follow(steps, root));
  } catch (error) {
    // The browser alone can judge plain CSS, XPath and regular expressions.
    const isMalformed = error instanceof Error && ['SyntaxError', 'NamespaceError'].includes(error.name);
    if (!isMalformed) throw error;
    throw new Failure('invalid', `invalid selector: ${error.message.replace(/^Failed to execute .*?: /, '')}`);
  }
}

function follow(steps: Step[], root: Root): Element[] {
  let found: Root[] = [root];
  for (const step of steps) found = take(step, found, root);
  return elementsOf(found);
}

function elementsOf(roots: Root[]): Element[] {
  const [first] = roots;
  return first && isDocument(first) ? [...member(first, 'children')] : (roots as Element[]);
}

function take(step: Step, found: Root[], root: Root): Element[] {
  const underEach = (find: (scope: Root) => Element[]) =>
    found.length === 1 ? find(found[0] as Root) : [...new Set(found.flatMap(find))];
  switch (step.kind) {
    case 'css':
      return underEach((scope) => findByCss(scope, step.list, step.native));
    case 'xpath':
      return underEach((scope) => findByXPath(scope, step.path));
    case 'text':
      return underEach((scope) => findByText(scope, step.pattern));
    case 'label':
      return underEach((scope) => findByLabel(scope, step.pattern));
    case 'attribute':
      return underEach((scope) => findByAttribute(scope, step.name, step.pattern));
    case 'role':
      return underEach((scope) => findByRole(scope, step));
    case 'nth': {
      const element = elementsOf(found).at(step.index);
      return element ? [element] : [];
    }
    case 'visible':
      return elementsOf(found).filter((element) => isVisible(element) === step.wanted);
    case 'has-text':
      return elementsOf(found).filter((element) => hasText(element, step.pattern) === step.wanted);
    case 'has':
      return elementsOf(found).filter((element) => follow(step.steps, element).length > 0 === step.wanted);
    case 'and': {
      const soFar = new Set(elementsOf(found));
      return follow(step.steps, root).filter((element) => soFar.has(element));
    }
    case 'or':
      return merge([elementsOf(found), follow(step.steps, root)]);
  }
}

function findByXPath(scope: Root, path: string): Element[] {
  const relative = path.startsWith('/') && isElement(scope) ? `.${path}` : path;
  const result = new XPathEvaluator().evaluate(relative, scope);
  if (result.resultType !== XPathResult.UNORDERED_NODE_ITERATOR_TYPE) {
    throw new Failure('invalid', `invalid selector: the XPath ${path} gives a value, not elements`);
  }
  const found = [];
  for (let node = result.iterateNext(); node; node = result.iterateNext()) if (isElement(node)) found.push(node);
  return merge([found]);
}
