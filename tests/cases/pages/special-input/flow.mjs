export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  await page.getByLabel('Day').fill('2031-02-07');
  await page.getByLabel('Guests').fill('12');
  await page.getByLabel('Volume').fill('35');
  await page.getByLabel('Shade').fill('#00aa55');
  const seen = await page.locator('#log').textContent();
  const letters = await outcome(page.getByLabel('Guests').fill('many', { timeout: 700 }));
  return { seen, letters, guests: await page.getByLabel('Guests').inputValue() };
};
