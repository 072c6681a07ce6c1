export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByLabel('Name').fill('Wren');
  await page.getByRole('button', { name: 'Greet' }).click();
  return {
    buttons: await page.locator('x-card button').count(),
    text: await page.locator('x-card .out').innerText(),
    log: await page.locator('#log').textContent(),
  };
};
