// One row: fill in a short form, submit it, and read the receipt.
export default async ({ page, input: { site, id, name, size } }) => {
  await page.goto(site);
  await page.getByLabel('Order').fill(id);
  await page.getByLabel('Name').fill(name);
  await page.getByLabel('Size').selectOption(size);
  await page.getByRole('button', { name: 'Send' }).click();
  return page.getByRole('status').textContent();
};
