export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByLabel('Search').fill('tide tables');
  return page.locator('output').innerText();
};
