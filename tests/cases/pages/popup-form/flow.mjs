export default async ({ page, input }) => {
  await page.goto(input.base);
  for (const name of ['A', 'B', 'C']) {
    const [popup] = await Promise.all([page.waitForEvent('popup'), page.getByRole('button').click()]);
    await popup.getByLabel('Name').fill(name);
    await Promise.all([popup.waitForEvent('close'), popup.getByRole('button').click()]);
  }
  return page.locator('output').innerText();
};
