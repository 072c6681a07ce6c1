export default async ({ page, input }) => {
  await page.goto(input.base);
  for (let n = 500; n < 5000; n += 1000) await page.getByRole('button', { name: `Void ${n}`, exact: true }).click();
  return page.locator('output').textContent();
};
