import { moves } from './moves.mjs';

export default async ({ page, input }) => {
  await page.goto(input.base);
  for (let n = 1; n <= 80; n++) {
    await page.getByLabel('New ticket').fill(`Fault ${n}`);
    await page.keyboard.press('Enter');
  }
  for (const n of moves) await page.getByRole('button', { name: `Advance Fault ${n}`, exact: true }).click();
  return {
    counts: await page.getByRole('heading').allInnerTexts(),
    closed: await page.getByRole('region', { name: 'Closed' }).locator('span').allInnerTexts(),
  };
};
