// Runs suite/ under Playwright Test, which is the judge of what its specs should do.
import { join } from 'node:path';

const { BASE_URL, OUTPUT, TABWARDEN_BROWSER } = process.env;

export default {
  testDir: 'suite',
  outputDir: join(OUTPUT, 'files'),
  reporter: [['junit', { outputFile: join(OUTPUT, 'results.xml') }]],
  workers: 1,
  use: { baseURL: BASE_URL, launchOptions: { executablePath: TABWARDEN_BROWSER } },
};
