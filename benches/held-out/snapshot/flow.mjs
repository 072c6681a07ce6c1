import { summary } from './summary.mjs';

export default async ({ page, input }) => {
  await page.goto(input.base);
  const seen = [];
  for (let round = 0; round < 5; round++) {
    if (round > 0) await page.locator('#like').click();
    seen.push(summary(await page.locator('body').ariaSnapshot()));
  }
  return seen;
};
