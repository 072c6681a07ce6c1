// Lists a file's tests for the host, and says which of them must share an instance.

import { isBuiltIn, SESSION } from './built-in.ts';
import type { Fixture } from './fixtures.ts';
import { type Pattern, project } from './project.ts';
import { report } from './report.ts';
import type { Group, Test } from './suite.ts';

function isSkipped(test: Test): boolean {
  return test.inherited('annotations').some(({ type }) => type === 'skip' || type === 'fixme');
}

/** The fixtures that the test, its hooks and its conditions set up. */
function usedBy(test: Test): Fixture[] {
  const around = test.groups.flatMap(({ hooks, conditions }) => [
    ...Object.values(hooks).flat(),
    ...conditions.map(({ condition }) => condition),
  ]);
  try {
    return isSkipped(test) ? [] : test.fixtures().usedBy([...around, test.body]);
  } catch (error) {
    throw report(`${(error as Error).message}\n  at ${test.place}`);
  }
}

function outlivesItsTest(fixture: Fixture): boolean {
  return fixture.scope === 'worker' && typeof fixture.source === 'function' && !isBuiltIn(fixture);
}

/** The outermost group whose tests may count on what an earlier one did. */
function sharingGroup(test: Test): Group | undefined {
  if (!project.fullyParallel && !test.groups.some((group) => group.configuration.mode === 'parallel')) {
    return test.groups[0];
  }
  return test.groups.find(
    ({ configuration: { mode }, hooks }) =>
      mode === 'serial' || mode === 'default' || hooks.beforeAll.length + hooks.afterAll.length > 0,
  );
}

/** Applies the config file's `grep` and `grepInvert`. */
function isWanted(test: Test): boolean {
  const title = () => [project.name, ...test.titlePath, ...test.inherited('tags')].join(' ');
  const matches = (pattern: Pattern) => new RegExp(...pattern).test(title());
  return (project.grep.length === 0 || project.grep.some(matches)) && !project.grepInvert.some(matches);
}

/** Gives the host's `TestCase` for each test. */
export function listTests(file: Group): object[] {
  const focused = new Set(file.focused());
  const names = new Set<string>();
  return file
    .tests()
    .filter(isWanted)
    .map((test) => {
      const { name } = test;
      if (names.has(name)) throw report(`two tests are called "${name}"\n  at ${test.place}`);
      names.add(name);
      const fixtures = usedBy(test);
      return {
        name,
        tags: test.inherited('tags').map(String),
        skip: isSkipped(test),
        only: focused.has(test),
        usesBrowser: fixtures.some((fixture) => fixture.name === SESSION),
        usesWorkerFixture: fixtures.some(outlivesItsTest),
        retries: test.configured('retries'),
        group: sharingGroup(test)?.id,
        series: test.groups.find((group) => group.configuration.mode === 'serial')?.id,
      };
    });
}
