export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('button').click();
  const seen = [];
  page.on('dialog', (d) => {
    seen.push(`${d.type()}:${d.message()}`);
    return d.type() === 'prompt' ? d.accept('Otter') : d.accept();
  });
  await page.getByRole('button').click();
  return { seen, log: await page.locator('#log').textContent() };
};
