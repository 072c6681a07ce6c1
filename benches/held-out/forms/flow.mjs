import { claims, TEXT_FIELDS } from './claims.mjs';

export default async ({ page, input }) => {
  await page.goto(input.base);
  const sent = [];
  for (const claim of claims) {
    for (const [key, name] of Object.entries(TEXT_FIELDS)) await page.getByRole('textbox', { name }).fill(claim[key]);
    await page.getByRole('combobox', { name: 'Category' }).selectOption(claim.category);
    await page.getByRole('radio', { name: claim.currency }).check();
    await page.getByRole('checkbox').check();
    await page.getByText('Send claim').click();
    sent.push(await page.locator('output').innerText());
  }
  return sent;
};
