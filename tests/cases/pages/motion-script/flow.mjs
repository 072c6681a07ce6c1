export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('button', { name: 'Options' }).click();
  await page.getByText('Sliding').waitFor();
  await page.getByRole('button', { name: 'Apply' }).click();
  return page.locator('#log').textContent();
};
