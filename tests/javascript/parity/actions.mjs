import { writeFile } from 'node:fs/promises';
import { outcome } from '../checks.mjs';

export async function pointer({ page, open, log }) {
  await open('form');
  const button = page.locator('#button');
  await button.hover();
  await button.click({ trial: true });
  await button.click({ position: { x: 5, y: 6 }, modifiers: ['Shift'], delay: 5 });
  await button.dblclick({ force: true });
  await button.click({ button: 'right', noWaitAfter: true });
  await page.locator('#source').dragTo(page.locator('#target'));
  return log();
}

export async function typing({ page, open, log }) {
  await open('form');
  const text = page.locator('#text');
  await text.fill('ab');
  await text.pressSequentially('cd', { delay: 1 });
  await text.press('Backspace');
  const typed = await text.inputValue();
  await text.selectText();
  await page.keyboard.insertText('é');
  const replaced = await text.inputValue();
  await text.clear();
  await text.blur();
  return { typed, replaced, cleared: await text.inputValue(), log: (await log()).replace('Delete;', '') };
}

export async function keyboard({ page, open, log }) {
  await open('form');
  await page.focus('#text');
  await page.keyboard.down('Shift');
  await page.keyboard.press('KeyA', { delay: 1 });
  await page.keyboard.up('Shift');
  await page.keyboard.type('b', { delay: 1 });
  const unknown = await outcome(() => page.keyboard.press('NoSuchKey'));
  return { value: await page.inputValue('#text'), log: await log(), unknown };
}

export async function mouse({ page, open, log }) {
  await open('form');
  await page.mouse.move(410, 10, { steps: 3 });
  await page.mouse.down();
  await page.mouse.up();
  await page.mouse.click(420, 10, { delay: 1 });
  await page.mouse.dblclick(430, 10);
  await page.mouse.wheel(0, 200);
  await page.waitForFunction(() => scrollY === 200);
  return log();
}

export async function choosing({ page, open }) {
  await open('form');
  const [tick, size] = [page.locator('#tick'), page.locator('#size')];
  const ticks = [];
  for (const change of [() => tick.check(), () => tick.uncheck(), () => tick.setChecked(true)]) {
    await change();
    ticks.push(await tick.isChecked());
  }
  const chosen = [];
  const handle = await page.$('option >> nth=2');
  for (const choice of ['m', 'Small', ['s', 'm'], { label: 'Medium' }, { index: 0 }, handle, [], null]) {
    chosen.push(await size.selectOption(choice));
  }
  return { ticks, chosen };
}

export async function shortActions({ page, open, log }) {
  await open('form');
  await page.hover('button');
  await page.click('button');
  await page.dblclick('button');
  await page.dispatchEvent('button', 'custom');
  await page.dispatchEvent('button', 'click', { shiftKey: true, clientX: 401, clientY: 2 });
  await page.dragAndDrop('#source', '#target');
  await page.check('#tick');
  await page.uncheck('#tick');
  await page.setChecked('#tick', true);
  await page.fill('input', 'a');
  await page.type('input', 'b');
  await page.press('input', 'c');
  return {
    log: await log(),
    values: [await page.inputValue('input'), await page.isChecked('#tick'), await page.selectOption('select', 's')],
    strict: await outcome(() => page.click('button', { strict: true })),
    notText: await outcome(() => page.fill('input', 5)),
  };
}

export async function scrolling({ page, open }) {
  await open('list');
  await page.locator('#far').scrollIntoViewIfNeeded();
  return (await page.locator('#far').boundingBox()).y < 720;
}

export async function uploads({ page, open, log }) {
  await open('form');
  await writeFile('upload.txt', 'from disk');
  const made = { name: 'made.csv', mimeType: 'text/csv', buffer: Buffer.from('a,b') };
  await page.setInputFiles('#file', 'upload.txt');
  await page.getByText('from disk').waitFor();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click('#file')]);
  await chooser.setFiles([made, { ...made, name: 'other.csv' }]);
  await page.getByText('other.csv').waitFor();
  await page.locator('#file').setInputFiles([]);
  await page.getByText('[]').waitFor();
  return [await log(), chooser.isMultiple(), await chooser.element().getAttribute('id'), chooser.page() === page];
}
