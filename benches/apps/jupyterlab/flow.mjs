export default async ({ page, input }) => {
  await page.goto(`${input.base}/login?next=/lab`);
  await page.locator('#password_input').fill('throwaway-token');
  await page.getByRole('button', { name: 'Log in', exact: true }).click();
  await page.locator('.jp-LauncherCard[data-category="Notebook"]').click();
  await page.getByText('| Idle').waitFor();

  // Each cell is a CodeMirror editor, and its output comes from the kernel over a WebSocket.
  const cell = (index) => page.locator('.jp-Notebook .jp-Cell').nth(index);
  const run = async (index, code) => {
    await cell(index).getByRole('textbox').fill(code);
    await page.keyboard.press('Shift+Enter');
    return cell(index).locator('.jp-OutputArea-output');
  };
  // An output's box comes before its text, and is drawn later still.
  const sum = await (await run(0, 'sum(range(101))')).getByText(/\d/).textContent();
  const error = await (await run(1, '1 / 0')).getByText('division by zero').last().innerText();
  const asking = await run(2, 'print("Hello, " + input("Name?"))');
  await asking.getByRole('textbox').fill('Zoë');
  await page.keyboard.press('Enter');
  const greeting = await asking.getByText('Hello').innerText();

  await page.getByRole('menuitem', { name: 'File', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Rename Notebook' }).click();
  await page.getByRole('dialog').getByRole('textbox').fill('sums.ipynb');
  await page.getByRole('button', { name: 'Rename' }).click();
  const tab = await page.getByRole('tab', { name: 'sums' }).innerText();

  await page.getByRole('menuitem', { name: 'File', exact: true }).click();
  const [response] = await Promise.all([
    page.waitForResponse((each) => each.request().method() === 'PUT' && each.url().includes('contents/sums')),
    page.getByRole('menuitem', { name: /^Save Notebook Ctrl/ }).click(),
  ]);
  return {
    sum: sum.trim(),
    error: /ZeroDivisionError/.test(error),
    greeting: greeting.trim(),
    tab,
    saved: response.status(),
  };
};
