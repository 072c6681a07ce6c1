export default async ({ page, input }) => {
  await page.goto(input.base);
  const keypad = page.frameLocator('iframe');
  for (const name of ['1', '9', '6']) await keypad.getByRole('button', { name }).click();
  return keypad.locator('#log').textContent();
};
