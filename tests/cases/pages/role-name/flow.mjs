export default async ({ page, input }) => {
  await page.goto(input.base);
  const found = {};
  for (const name of ['Delete draft', 'Close', 'X', 'Print page', 'Settings', 'Send', 'Star', 'Ghost']) {
    found[name] = [];
    for (const match of await page.getByRole('button', { name, exact: true }).all())
      found[name].push(await match.getAttribute('id'));
  }
  return found;
};
