// Orders one item. The row's `mode` says what goes wrong, here or in the shop.
export default async ({ page, input: { site, id, mode } }) => {
  await page.goto(`${site}/form/${id}/${mode}`, { timeout: 0 });
  if (mode === 'throw-before') throw new Error('out of stock');
  const visits = await page.locator('#visits').textContent();
  await page.getByRole('button').click({ timeout: 0 });
  const receipt = await page.locator('#receipt').textContent({ timeout: 0 });
  if (mode === 'throw-after') throw new Error('bad receipt');
  console.log(`ordered ${id}`);
  return `${receipt}, visit ${visits}`;
};
