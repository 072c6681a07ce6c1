/**
 * Gives the names of the products that match `input.query`.
 *
 * @param {{ page: import('tabwarden').Page, input: { query: string } }} fixtures
 */
export default async function search({ page, input }) {
  await page.goto('/');
  await page.getByLabel('Product').fill(input.query);
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('status').waitFor();
  return page.getByRole('listitem').allInnerTexts();
}
