import { summary } from './summary.mjs';

export default async ({ page, input }) => {
  await page.goto(input.base);
  const facts = [];
  for (let number = 1; number <= 25; number++) {
    if (number > 1) await page.getByText('More flats').click();
    await page.getByRole('contentinfo').waitFor();
    facts.push(...(await page.getByRole('listitem').allTextContents()));
  }
  return summary(facts);
};
