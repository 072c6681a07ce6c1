// Both runners read this. Playwright Test is the judge of what the specs should do, and alone gets the variables.
import { defineConfig } from '@playwright/test';

const { BASE_URL, OUTPUT, TABWARDEN_BROWSER } = process.env;
const forPlaywright = OUTPUT && {
  outputDir: `${OUTPUT}/files`,
  reporter: [['junit', { outputFile: `${OUTPUT}/results.xml` }]],
  workers: 1,
  use: { baseURL: BASE_URL, launchOptions: { executablePath: TABWARDEN_BROWSER } },
};

process.env.SHOP = 'open';

export default defineConfig(
  {
    testDir: 'tests',
    timeout: 120_000,
    fullyParallel: true,
    grepInvert: /@never/,
    projects: [
      { name: 'parallel', testIgnore: '**/in-order/**' },
      {
        name: 'in order',
        testMatch: 'in-order/*.@(spec|check).{js,ts}',
        fullyParallel: false,
        retries: 1,
        expect: { timeout: 60_000 },
        use: { drink: 'mate', viewport: { width: 500, height: 400 } },
      },
    ],
  },
  forPlaywright ?? {},
);
