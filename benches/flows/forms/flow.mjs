import { customers, TEXT_FIELDS } from './customers.mjs';

export default async ({ page, input }) => {
  await page.goto(input.base);
  const saved = [];
  for (const customer of customers) {
    for (const [name, label] of Object.entries(TEXT_FIELDS)) await page.getByLabel(label).fill(customer[name]);
    await page.getByLabel('Country').selectOption(customer.country);
    await page.getByLabel('Accepts the terms').check();
    await page.getByRole('button', { name: 'Save customer' }).click();
    saved.push(await page.getByRole('status').innerText());
  }
  return saved;
};
