export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const click = await outcome(page.getByText('Buy now').click({ timeout: 400 }));
  const check = await outcome(page.getByLabel('Gift wrap').check({ timeout: 400 }));
  const covered = await page.locator('#log').textContent();
  await page.getByText('Agree').click();
  await page.waitForTimeout(600);
  return {
    click,
    check,
    covered,
    after: await page.locator('#log').textContent(),
    checked: await page.getByLabel('Gift wrap').isChecked(),
  };
};
