export default async ({ page, input }) => {
  const blank = await page.evaluate(() => `${outerWidth}x${outerHeight}`);
  await page.goto(input.base);
  const measure = async () => {
    await page.getByRole('button').click();
    return page.getByRole('button').innerText();
  };
  const usual = await measure();
  await page.setViewportSize({ width: 500, height: 400 });
  return [blank, usual, await measure()];
};
