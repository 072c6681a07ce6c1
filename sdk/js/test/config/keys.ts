// Sorts a config file's keys into those that are honoured, those that only merit a warning, and errors.

import { invalid } from '../../api/errors.ts';
import { names } from '../../runtime/refusal.ts';

type Keys = { honoured: string[]; idle: string[] };

const OF_BOTH: Keys = {
  honoured: names(`expect fullyParallel grep grepInvert metadata name retries testDir testIgnore testMatch timeout use
    webServer workers`),
  idle: names('ignoreSnapshots outputDir respectGitIgnore snapshotDir snapshotPathTemplate'),
};

export const CONFIG_KEYS: Keys = {
  honoured: [...OF_BOTH.honoured, 'forbidOnly', 'projects'],
  idle: [
    ...OF_BOTH.idle,
    ...names(`build captureGitInfo globalTimeout maxFailures preserveOutput quiet reporter reportSlowTests
      retryStrategy tsconfig updateSnapshots updateSourceMethod`),
  ],
};
export const PROJECT_KEYS: Keys = { honoured: [...OF_BOTH.honoured, 'default', 'dependencies'], idle: OF_BOTH.idle };
export const EXPECT_KEYS: Keys = {
  honoured: ['timeout', 'toPass'],
  idle: ['toHaveScreenshot', 'toMatchSnapshot'],
};

function asksForNothing(key: string, value: unknown): boolean {
  return !value || (Array.isArray(value) && value.length === 0) || (key === 'repeatEach' && value === 1);
}

/** Gives the keys of `given` that have no effect, and throws for one that would change results. */
export function idleKeys(given: object, { honoured, idle }: Keys, prefix = ''): string[] {
  const others = Object.entries(given).filter(([key, value]) => !honoured.includes(key) && !asksForNothing(key, value));
  const refused = others.filter(([key]) => !idle.includes(key)).map(([key]) => prefix + key);
  if (refused.length > 0) throw invalid(`tabwarden does not offer ${refused.join(', ')}`);
  return others.map(([key]) => prefix + key);
}
