export default async ({ page, input }) => {
  await page.goto(input.base);
  const first = page.getByRole('textbox').first();
  await first.click();
  await page.keyboard.type('4071');
  const fromKeyboard = await page.locator('output').innerText();
  await page.getByRole('button', { name: 'Clear' }).click();
  await first.pressSequentially('9265');
  return [fromKeyboard, await page.locator('output').innerText()];
};
