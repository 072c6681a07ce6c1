export default async ({ page, input }) => {
  await page.goto(input.base);
  const text = 'Paid late.'.repeat(10);
  await page.getByLabel('Note').pressSequentially(text);
  return (await page.getByLabel('Note').inputValue()) === text;
};
