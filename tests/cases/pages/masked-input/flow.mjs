export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByLabel('Phone').fill('5550104477');
  await page.getByLabel('Card').pressSequentially('4242424242424242');
  await page.getByLabel('Tag').fill('  Kelp ');
  return Promise.all(['Phone', 'Card', 'Tag'].map((label) => page.getByLabel(label).inputValue()));
};
