export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const size = page.getByLabel('Size');
  const picked = [
    await size.selectOption({ label: 'Small' }),
    await size.selectOption({ value: 'Small' }),
    await size.selectOption({ index: 2 }),
    await page.getByLabel('Extras').selectOption(['ham', 'Egg']),
  ];
  const missing = await outcome(size.selectOption('Huge', { timeout: 300 }));
  return { picked, missing, size: await size.inputValue(), log: await page.locator('#log').textContent() };
};
