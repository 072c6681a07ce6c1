// What `@playwright/test` offers, and the two things that the host asks of a spec file.

import { modules as apiModules } from '../api/index.ts';
import { BUILT_IN } from './built-in.ts';
import { createTest, mergeTests } from './declare.ts';
import { expect, mergeExpects } from './expect/index.ts';
import { type Attempt, listTests, runTest } from './run.ts';
import { collect } from './suite.ts';

const { default: playwright } = apiModules.playwright as { default: object };
const test = createTest([BUILT_IN]);
const testing = { ...playwright, test, expect, mergeExpects, mergeTests, defineConfig: (config: object) => config };
// Its default export is `test`.
const playwrightTest = Object.assign(test, testing);

/** The built-in modules that scripts may import, by name. */
export const modules: Record<string, object> = {
  ...apiModules,
  '@playwright/test': playwrightTest,
  'playwright/test': playwrightTest,
  tabwarden: { ...apiModules.tabwarden, ...testing, default: testing },
};

/** Loads the spec file at `path`, then runs one test or, with no `attempt`, lists them all. */
export async function runSpec(path: string, folder: string, load: () => Promise<unknown>, attempt: Attempt | null) {
  const tests = await collect(path.slice(folder.length), load);
  return attempt ? runTest(tests, path, attempt) : listTests(tests);
}
