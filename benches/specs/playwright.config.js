// Playwright Test at its quickest: every test in parallel, and no traces, videos or report files.
import { resolve } from 'node:path';

export default {
  testDir: 'suite',
  outputDir: resolve(import.meta.dirname, '../../target/bench-specs'),
  fullyParallel: true,
  reporter: 'dot',
  use: { baseURL: process.env.BASE_URL, launchOptions: { executablePath: process.env.TABWARDEN_BROWSER } },
};
