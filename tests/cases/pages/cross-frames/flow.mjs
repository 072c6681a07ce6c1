export default async ({ page, input }) => {
  await page.goto(input.base);
  const form = page.frameLocator('iframe');
  await form.getByLabel('Holder').fill('A. Finch');
  await form.getByLabel('Reference').pressSequentially('7731');
  await form.getByRole('button', { name: 'Pay' }).click();
  return {
    status: await page.locator('output b').innerText(),
    outer: await page.locator('#log').textContent(),
    inner: await form.locator('#log').textContent(),
  };
};
