// Reads one property of an element or of the document.

import { descriptionOf, nameOf } from './aria/name.ts';
import { roleOf } from './aria/role.ts';
import { markup } from './describe.ts';
import { controlOf } from './dom.ts';
import { Failure } from './failure.ts';
import { isTextField } from './fields.ts';
import { attribute, isDocument, member, textContentOf } from './native.ts';
import { inOnePass } from './pass.ts';
import { textOf } from './select/text.ts';
import { contentOf, type Root } from './tree.ts';

export type Property =
  | 'innerText'
  | 'textContent'
  | 'fullText'
  | 'innerHtml'
  | 'outerHtml'
  | 'value'
  | 'role'
  | 'accessibleName'
  | 'accessibleDescription'
  | 'title'
  | { attribute: string }
  | { css: string };

/** Null for an attribute or role that is absent. Half a surrogate pair, which the host cannot hold, becomes U+FFFD. */
export function read(node: Root, property: Property): string | null {
  return readRaw(node, property)?.toWellFormed() ?? null;
}

function readRaw(node: Root, property: Property): string | null {
  if (property === 'title') return member(document, 'title');
  if (property === 'outerHtml') return isDocument(node) ? sourceOf(node) : member(node, 'outerHTML');
  const element = contentOf(node);
  if (typeof property === 'object') {
    if ('attribute' in property) return attribute(element, property.attribute);
    return getComputedStyle(element).getPropertyValue(property.css);
  }
  switch (property) {
    case 'innerText':
      if (element instanceof HTMLElement) return member(element, 'innerText');
      throw new Failure('invalid', `${markup(element)} is not an HTML element, so it has no inner text`);
    case 'textContent':
      return textContentOf(element);
    case 'fullText':
      return inOnePass(() => textOf(element));
    case 'innerHtml':
      return member(element, 'innerHTML');
    case 'value': {
      const control = controlOf(element);
      if (isTextField(control) || control instanceof HTMLSelectElement) return control.value;
      throw new Failure('invalid', `${markup(element)} is not an <input>, <textarea> or <select>`);
    }
    case 'role':
      return roleOf(element) || null;
    case 'accessibleName':
      return nameOf(element);
    case 'accessibleDescription':
      return descriptionOf(element);
  }
}

function sourceOf(page: Document): string {
  const doctype = member(page, 'doctype');
  const root = member(page, 'documentElement');
  return (doctype ? new XMLSerializer().serializeToString(doctype) : '') + (root ? member(root, 'outerHTML') : '');
}
