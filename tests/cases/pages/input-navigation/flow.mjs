export default async ({ page, input }) => {
  await page.goto(input.base);
  const seen = [];
  const heading = page.getByRole('heading');
  await page.getByLabel('Search').fill('kelp');
  await page.getByLabel('Search').press('Enter');
  seen.push(await heading.innerText());
  await page.getByLabel('Sort').selectOption('price');
  seen.push(await heading.innerText());
  await page.getByLabel('In stock').click();
  seen.push(await heading.innerText());
  return seen;
};
