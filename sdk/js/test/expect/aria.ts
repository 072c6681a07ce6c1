// Matches an ARIA snapshot against a template that gives some of it, in the same YAML.

import { inOrder, normalized } from './text.ts';

type Node = { role: string; name?: string; states: Map<string, string>; text?: string; children: Node[] };

const QUOTED = `"(?:\\\\.|[^"\\\\])*"`;
const KEY = new RegExp(`^(/?[a-z]+)(?:\\s+(${QUOTED}|/.*/))?((?:\\s*\\[[^\\]]+\\])*)$`);
const ENTRY = new RegExp(`^('(?:''|[^'])*'|(?:${QUOTED}|[^":]|:(?=\\S))*?)\\s*(?::(?:\\s+(.*))?)?$`);

function unquote(text: string): string {
  if (text.startsWith("'")) return text.slice(1, -1).replaceAll("''", "'");
  return text.startsWith('"') ? JSON.parse(text.replace(/(?<!\\)\\x/g, '\\u00')) : text;
}

function nodeOf(entry: string): Node {
  const [, key = '', value] = ENTRY.exec(entry) ?? [];
  const [, role, name, states] = KEY.exec(key.startsWith("'") ? unquote(key) : key) ?? [];
  if (!role || value === '|' || value === '>')
    throw new SyntaxError(`cannot read this line of an ARIA snapshot: ${entry}`);
  const pairs = states.matchAll(/\[([^\]=]+)=?([^\]]*)\]/g).map(([, state, is]) => [state, is || 'true'] as const);
  const node: Node = { role, name: name && unquote(name), states: new Map(pairs), children: [] };
  if (value === undefined) return node;
  const text = unquote(value);
  if (role === 'text' || role.startsWith('/')) return { ...node, text };
  return { ...node, children: [{ role: 'text', states: new Map(), text, children: [] }] };
}

function parse(outline: string): Node {
  const root: Node = { role: '', states: new Map(), children: [] };
  const open = [{ depth: -1, node: root }];
  for (const line of outline.split('\n').filter((line) => line.trim())) {
    const depth = line.search(/\S/);
    const node = nodeOf(line.trim().replace(/^-\s+/, ''));
    while (open[open.length - 1].depth >= depth) open.pop();
    open[open.length - 1].node.children.push(node);
    open.push({ depth, node });
  }
  return root;
}

function hasText(text = '', wanted?: string): boolean {
  if (!wanted || normalized(text) === normalized(wanted)) return true;
  return /^\/.+\/$/.test(wanted) && new RegExp(wanted.slice(1, -1)).test(text);
}

/** `inherited` is how children are compared, unless the template has a `/children` entry of its own. */
function hasChildren(node: Node, template: Node, inherited: string): boolean {
  const mode = template.children.find(({ role }) => role === '/children')?.text ?? inherited;
  const inner = mode === 'deep-equal' ? mode : 'contain';
  const isProperty = ({ role }: Node) => role.startsWith('/');
  const [children, wanted] = [node, template].map((parent) => parent.children.filter((child) => !isProperty(child)));
  const properties = template.children.filter((child) => isProperty(child) && child.role !== '/children');
  const tests = wanted.map((each) => (child: Node) => matches(child, each, inner));
  return (
    properties.every((property) => node.children.some((child) => matches(child, property, inner))) &&
    (mode === 'contain' || children.length === wanted.length) &&
    inOrder(children, tests)
  );
}

function matches(node: Node, template: Node, mode: string): boolean {
  return (
    node.role === template.role &&
    hasText(node.name, template.name) &&
    hasText(node.text, template.text) &&
    template.states.entries().every(([state, value]) => (node.states.get(state) ?? 'false') === value) &&
    hasChildren(node, template, mode)
  );
}

/** Tests whether the template's entries are among the children of any one node of an outline. */
export function outlineTest(template: string): (outline: string) => boolean {
  const wanted = parse(template);
  const holds = (node: Node): boolean => hasChildren(node, wanted, 'contain') || node.children.some(holds);
  return (outline) => holds(parse(outline));
}
