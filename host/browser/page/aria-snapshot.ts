// The accessibility tree in the YAML of Playwright's `ariaSnapshot`.

import { generatedAround } from './aria/generated.ts';
import { ariaChildrenOf, breaksText, nameOf } from './aria/name.ts';
import { isPresentational, roleOf } from './aria/role.ts';
import { type AriaState, isHiddenFromAria, stateMarks } from './aria/state.ts';
import { isTextField, isToggle, shownValueOf } from './fields.ts';
import { attribute, isElement, isText } from './native.ts';
import { inOnePass } from './pass.ts';
import { harmless } from './placeholders.ts';
import { fold } from './strings.ts';
import { contentOf, type Root, type Visit, visitNodes } from './tree.ts';
import { isFrame } from './visible.ts';

const STATES: AriaState[] = ['checked', 'disabled', 'expanded', 'invalid', 'level', 'pressed', 'required', 'selected'];
/** A longer name is left out, since a YAML key has a limit. */
const MAX_NAME = 900;

/** A node whose children are still being written. */
interface Parent {
  readonly role: string;
  readonly childIndent: string;
  /** The text since the last child node. */
  text: string;
  hasChildNodes: boolean;
}

/** It stops early once it has written more than `enough` characters. */
export function ariaSnapshot(root: Root, enough: number): string {
  let written = 0;
  const lines: string[] = [];
  const visited = new Set<Node>();
  let parent: Parent = { role: '', childIndent: '', text: '', hasChildNodes: false };

  const writeText = () => {
    const text = fold(parent.text);
    if (text) lines.push(`${parent.childIndent}- text: ${yamlValue(text)}`);
    parent.text = '';
  };

  /** Starts the element's node, and gives what ends it. */
  const open = (element: Element, role: string) => {
    writeText();
    const outer = parent;
    outer.hasChildNodes = true;
    const name = role === 'iframe' ? '' : nameOf(element);
    const quotedName = name && name.length <= MAX_NAME ? ` ${JSON.stringify(name)}` : '';
    const head = `${outer.childIndent}- ${yamlKey(role + quotedName + stateMarks(element, STATES))}`;
    const headAt = lines.push(head) - 1;
    written += head.length;
    const hasValue = isTextField(element) && !isToggle(element) && element.type !== 'file';
    const text = hasValue ? shownValueOf(element) : '';
    parent = { role, childIndent: `${outer.childIndent}  `, text, hasChildNodes: false };
    const property = propertyOf(element, role, name);
    if (property) lines.push(`${parent.childIndent}- ${property}`);
    return () => {
      if (!parent.hasChildNodes && fold(parent.text) === name) parent.text = '';
      if (property || parent.hasChildNodes) {
        writeText();
        lines[headAt] += ':';
      } else if (fold(parent.text)) lines[headAt] += `: ${yamlValue(fold(parent.text))}`;
      parent = outer;
    };
  };

  const visit = (node: Node): Visit => {
    if (written > enough) return false;
    if (isText(node) && parent.role !== 'textbox') parent.text += node.data;
    // Through `aria-owns` an element can be reached twice.
    if (!isElement(node) || visited.has(node) || isHiddenFromAria(node)) return false;
    visited.add(node);
    const role = isFrame(node) ? 'iframe' : roleOf(node);
    const close = role && role !== 'generic' && !isPresentational(role) ? open(node, role) : undefined;
    const gap = breaksText(node) ? ' ' : '';
    const { before, after } = generatedAround(node);
    parent.text += gap + before;
    return () => {
      parent.text += after + gap;
      close?.();
    };
  };

  inOnePass(() => visitNodes(contentOf(root), visit, ariaChildrenOf));
  writeText();
  return harmless(lines.join('\n'));
}

function propertyOf(element: Element, role: string, name: string): string | undefined {
  const url = role === 'link' ? attribute(element, 'href') : null;
  if (url !== null) return `/url: ${propertyValue(url.replace(/^(data:[^,]*,).*/s, '$1…'))}`;
  const placeholder = role === 'textbox' ? attribute(element, 'placeholder') : null;
  return placeholder === null || placeholder === name ? undefined : `/placeholder: ${propertyValue(placeholder)}`;
}

/** A bare value between slashes would be taken for a regular expression. */
const propertyValue = (text: string) => (/^\/.*\/$/s.test(text) ? JSON.stringify(text) : yamlValue(text));

/** Whether YAML would read the text, left bare, as something else. */
function needsQuotes(text: string): boolean {
  const isSyntax = /^[-\s&*[\],?!>|@"'#%]|\s$|:(\s|$)|\s#|[{}`]|[^\P{Cc}\t]/u.test(text);
  return (
    isSyntax || /^(y|n|yes|no|true|false|on|off|null|~|\+?\.(inf|nan))$/i.test(text) || !Number.isNaN(Number(text))
  );
}

const yamlKey = (text: string) => (needsQuotes(text) ? `'${text.replaceAll("'", "''")}'` : text);

function yamlValue(text: string): string {
  if (!needsQuotes(text)) return text;
  return `"${text.replace(/["\\\p{Cc}]/gu, (character) => {
    const json = JSON.stringify(character).slice(1, -1);
    return json.length === 2 ? json : `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  })}"`;
}
