export default async ({ page, input }) => {
  await page.goto(input.base);
  const form = page.frameLocator('iframe');
  await form.getByRole('button', { name: 'Pay' }).waitFor();
  await page.getByRole('button', { name: 'Refresh' }).click();
  await form.getByRole('button', { name: 'Pay' }).click();
  return form.locator('#log').textContent();
};
