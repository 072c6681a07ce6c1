export default async ({ page, input }) => {
  await page.goto(input.base);
  return page.getByRole('list', { name: 'Next ferries' }).getByRole('listitem').allInnerTexts();
};
