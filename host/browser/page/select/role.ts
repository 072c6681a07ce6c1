// Finds elements by role, state and accessible name.

import { descriptionOf, nameOf } from '../aria/name.ts';
import { candidatesFor, roleOf } from '../aria/role.ts';
import { type AriaState, isHiddenFromAria, ROLES_WITH, stateOf, supports } from '../aria/state.ts';
import { Failure } from '../failure.ts';
import type { Comparison, Operator, RoleQuery } from '../step.ts';
import { fold } from '../strings.ts';
import { type Root, selectUnder } from '../tree.ts';
import { regexTest } from './text.ts';

export function findByRole(root: Root, query: RoleQuery): Element[] {
  const { role, includeHidden } = query;
  const states = Object.keys(query.states) as AriaState[];
  const unsupported = states.find((state) => state !== 'disabled' && !supports(role, state));
  if (unsupported) {
    const roles = ROLES_WITH[unsupported].split(/\s+/).join(', ');
    throw new Failure('invalid', `the role ${role} has no "${unsupported}" state; these do: ${roles}`);
  }
  const isName = query.name && testFor(query.name);
  const isDescription = query.description && testFor(query.description);
  return selectUnder(root, candidatesFor(role)).filter(
    (element) =>
      roleOf(element) === role &&
      states.every((state) => stateOf(element, state) === query.states[state]) &&
      (includeHidden || !isHiddenFromAria(element)) &&
      (!isName || isName(nameOf(element, includeHidden))) &&
      (!isDescription || isDescription(descriptionOf(element, includeHidden))),
  );
}

function testFor(comparison: Comparison): (text: string) => boolean {
  if (comparison.kind === 'regex') return regexTest(comparison);
  const cased = (text: string) => (comparison.ignoreCase ? text.toUpperCase() : text);
  const wanted = cased(fold(comparison.text));
  return (text) => compare(cased(text), comparison.operator, wanted);
}

function compare(text: string, operator: Operator, wanted: string): boolean {
  switch (operator) {
    case '=':
      return text === wanted;
    case '*=':
      return text.includes(wanted);
    case '^=':
      return text.startsWith(wanted);
    case '$=':
      return text.endsWith(wanted);
    case '|=':
      return text === wanted || text.startsWith(`${wanted}-`);
    case '~=':
      return text.split(' ').includes(wanted);
  }
}
