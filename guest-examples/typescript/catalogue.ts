// Logs in, searches, reads every page of results, and writes the products to a file.

import { writeFile } from 'node:fs/promises';
import type { Page } from 'tabwarden';

type Input = { user: string; password: string; query: string; file: string };
type Product = { name: string; price: string };

export default async ({ page, input }: { page: Page; input: Input }): Promise<Product[]> => {
  await page.goto('/');
  await page.getByLabel('User').fill(input.user);
  await page.getByLabel('Password').fill(input.password);
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByLabel('Product').fill(input.query);
  await page.getByRole('button', { name: 'Search' }).click();

  const products: Product[] = [];
  const next = page.getByRole('link', { name: 'Next' });
  for (let number = 1; ; number++) {
    await page.getByRole('heading', { name: `Page ${number}`, exact: true }).waitFor();
    const names = await page.locator('.name').allInnerTexts();
    const prices = await page.locator('.price').allInnerTexts();
    products.push(...names.map((name, row) => ({ name, price: prices[row] })));
    if ((await next.count()) === 0) break;
    await next.click();
  }

  await writeFile(input.file, JSON.stringify(products));
  return products;
};
