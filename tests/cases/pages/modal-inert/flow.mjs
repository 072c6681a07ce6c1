export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const address = page.locator('#address');
  const behind = await outcome(address.fill('1 Pier Row', { timeout: 600 }));
  const coupon = await page.getByLabel('Coupon').inputValue();
  await page.keyboard.press('Escape');
  await address.fill('2 Pier Row');
  return { failed: behind !== 'done', coupon, address: await address.inputValue() };
};
