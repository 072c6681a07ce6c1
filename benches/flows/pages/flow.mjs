import { summary } from './summary.mjs';

export default async ({ page, input }) => {
  await page.goto(input.base);
  const cells = [];
  for (let number = 1; number <= 25; number++) {
    if (number > 1) await page.getByRole('link', { name: 'Next' }).click();
    await page.waitForLoadState('domcontentloaded');
    cells.push(...(await page.locator('td').allInnerTexts()));
  }
  return summary(cells);
};
