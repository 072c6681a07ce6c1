// What a config file says of the tests in this instance. It is plain data, which the host carries here.

import type { Pace } from './expect/retry.ts';
import type { Layer } from './fixtures.ts';

export type Pattern = [source: string, flags: string];

export type Project = {
  name: string;
  metadata: object;
  /** Values for the fixtures that are options. */
  use: Layer;
  expect: { timeout?: number; toPass?: Partial<Pace> };
  /** Whether the tests of a file are independent, unless it says otherwise. */
  fullyParallel: boolean;
  grep: Pattern[];
  grepInvert: Pattern[];
  /** What the config file put into `process.env`. */
  env: object;
};

export const project: Project = {
  name: '',
  metadata: {},
  use: {},
  expect: {},
  fullyParallel: true,
  grep: [],
  grepInvert: [],
  env: {},
};
