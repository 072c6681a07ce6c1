export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('link').click();
  await page.getByLabel('Name').pressSequentially('Ada');
  await page.getByRole('button', { name: 'Save' }).click();
  return page.locator('pre').textContent();
};
