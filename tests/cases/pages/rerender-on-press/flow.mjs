export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('listitem').getByText('Pear').click();
  await page.getByRole('option', { name: 'Oslo' }).click();
  return page.locator('pre').textContent();
};
