export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.locator('form').focus();
  await page.locator('form').click();
  return page.locator('p').textContent();
};
