export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const remove = page.getByRole('button', { name: 'Remove' });
  const click = await outcome(remove.click({ timeout: 700 }));
  const read = await outcome(remove.innerText({ timeout: 700 }));
  await remove.nth(1).click();
  await remove.last().click();
  await page.getByRole('listitem').filter({ hasText: 'Apples' }).getByRole('button').click();
  return { click, read, count: await remove.count(), log: await page.locator('#log').textContent() };
};
