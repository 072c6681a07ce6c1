export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const create = page.getByRole('button', { name: 'Create account' });
  const before = await create.isEnabled();
  await page.getByLabel('User name').fill('heron');
  await create.click();
  const never = await outcome(page.getByText('Import account').click({ timeout: 400 }));
  return { before, never, log: await page.locator('#log').textContent() };
};
