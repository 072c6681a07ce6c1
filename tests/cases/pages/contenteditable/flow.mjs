export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const body = page.getByRole('textbox', { name: 'Body' });
  await body.fill('Dear team');
  const filled = await body.innerText();
  await page.keyboard.type(',');
  await page.keyboard.press('Enter');
  await page.keyboard.type('thanks');
  const typed = await body.innerText();
  const heard = await page.locator('output').textContent();
  await body.clear();
  return {
    filled,
    typed,
    heard,
    cleared: await body.textContent(),
    plain: await outcome(page.locator('#plain').fill('x', { timeout: 700 })),
  };
};
