// What `@playwright/test` offers, and what the host asks of config and spec files.

import { Browser } from '../api/browser.ts';
import { modules as apiModules } from '../api/index.ts';
import { path as paths } from '../runtime/node/path.ts';
import { process } from '../runtime/node/process.ts';
import { places } from '../runtime/stack.ts';
import { BUILT_IN, deviceOf } from './built-in.ts';
import { type ConfigRequest, defineConfig, readConfig } from './config/index.ts';
import { createTest, mergeTests } from './declare.ts';
import { expect, mergeExpects } from './expect/index.ts';
import { listTests } from './list.ts';
import { type Project, project } from './project.ts';
import { type RunRequest, runTests } from './run.ts';
import { collect } from './suite.ts';

export { running } from './info.ts';

/** With neither `configure` nor `run`, the host wants a list of the tests. */
type Request = { configure?: ConfigRequest; run?: RunRequest; settings?: Project | null };

const { default: playwright } = apiModules.playwright as { default: object };
const test = createTest([BUILT_IN]);
const testing = { ...playwright, test, expect, mergeExpects, mergeTests, defineConfig };
// Its default export is `test`.
const playwrightTest = Object.assign(test, testing);

/** The built-in modules that scripts may import, by name. */
export const modules: Record<string, object> = {
  ...apiModules,
  '@playwright/test': playwrightTest,
  'playwright/test': playwrightTest,
  tabwarden: { ...apiModules.tabwarden, ...testing, default: testing },
};

/** Playwright Test gives these even to files that use `import`. Which file is asking shows in the stack. */
function defineFileNames(folder: string): void {
  const caller = () => folder + places(new Error())[0].replace(/:\d+$/, '');
  Object.defineProperties(globalThis, {
    __filename: { get: caller, configurable: true },
    __dirname: { get: () => paths.dirname(caller()), configurable: true },
  });
}

/** Answers the host about the file at `path`. `load` evaluates it, and gives its default export. */
export async function answer(request: Request, path: string, folder: string, load: () => Promise<unknown>) {
  defineFileNames(folder);
  if (request.configure) return readConfig(await load(), folder, request.configure);
  Object.assign(project, request.settings);
  Object.assign(process.env, project.env);
  Browser.firstContext = deviceOf(project.use);
  const file = await collect(path.slice(folder.length), load);
  return request.run ? runTests(file, path, request.run) : listTests(file);
}
