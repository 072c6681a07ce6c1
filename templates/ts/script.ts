import type { Page } from 'tabwarden';

/** Gives the names of the products that match `input.query`. */
export default async function search({ page, input }: { page: Page; input: { query: string } }): Promise<string[]> {
  await page.goto('/');
  await page.getByLabel('Product').fill(input.query);
  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('status').waitFor();
  return page.getByRole('listitem').allInnerTexts();
}
