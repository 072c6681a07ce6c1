export default async ({ page, input }) => {
  await page.goto(input.base);
  const keypad = page.frameLocator('iframe').frameLocator('iframe');
  for (const name of ['3', '7']) await keypad.getByRole('button', { name }).click();
  return keypad.locator('#log').textContent();
};
