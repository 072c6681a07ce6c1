export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByLabel('Size').click();
  await page.waitForTimeout(200);
  await page.getByLabel('Size').selectOption('Large');
  await page.getByRole('button').click();
  return page.locator('p').textContent();
};
