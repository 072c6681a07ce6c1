export default async ({ page, input }) => {
  await page.goto(input.base);
  const squiggle = page.locator('.squiggly-error');
  const line = (text) => page.locator('.view-line').filter({ hasText: text });

  // The error, the completions and the rename all come from the TypeScript worker.
  await squiggle.waitFor();
  await line('const label').click();
  await page.keyboard.press('F8');
  const problem = await page.locator('.marker-widget .message').innerText();
  await page.keyboard.press('Escape');

  await page.keyboard.press('Control+h');
  await page.getByRole('textbox', { name: 'Find' }).fill('label: number');
  await page.getByRole('textbox', { name: 'Replace' }).fill('label: string');
  await page.getByRole('button', { name: 'Replace All' }).click();
  await page.getByRole('button', { name: 'Close' }).click();
  await squiggle.waitFor({ state: 'detached' });

  await page.keyboard.press('Control+End');
  await page.keyboard.type('const grams = parcel.');
  await page.getByRole('option', { name: 'weightInGrams' }).click();
  await line('parcel.weightInGrams').waitFor();

  await line('const parcel').click();
  for (const key of ['Home', 'Control+ArrowRight', 'Control+ArrowRight', 'F2']) await page.keyboard.press(key);
  await page.getByRole('textbox', { name: 'Rename input' }).fill('box');
  await page.keyboard.press('Enter');
  await line('box.city').waitFor();

  await page.getByRole('button', { name: 'Save' }).click();
  const saved = await page.locator('#saved').textContent();
  return { problem: problem.match(/Type.*'number'/)[0], saved: saved.split('\n').slice(1) };
};
