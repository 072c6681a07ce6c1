// What the flows of this folder share.

/** Says how a call ended, in terms that do not depend on the wording of an error. */
export async function outcome(call) {
  try {
    await call();
    return 'done';
  } catch (error) {
    if (error instanceof TypeError && /not a function/.test(error.message)) return error.message;
    return error.name === 'TimeoutError' ? 'timeout' : 'threw';
  }
}

export async function ids(locator) {
  return Promise.all((await locator.all()).map((match) => match.getAttribute('id')));
}

export async function mapValues(object, change) {
  const changed = {};
  for (const [name, value] of Object.entries(object)) changed[name] = await change(value);
  return changed;
}

/** Makes a flow that runs each check on a new page, or only those whose names match `input.only`. */
export function flowOf(checks) {
  return async ({ context, browser, input: { base, only = '', timeout = 30_000 } }) => {
    const other = base.replace('127.0.0.1', 'localhost');
    const chosen = Object.entries(checks).filter(([name]) => name.match(only));
    const results = await mapValues(Object.fromEntries(chosen), async (check) => {
      const page = await context.newPage();
      page.setDefaultTimeout(timeout);
      const open = (name) => page.goto(`${base}/${name}.html`);
      const log = () => page.locator('#log').textContent();
      const result = await check({ page, context, browser, base, other, open, log }).catch((error) => `${error}`);
      await page.close();
      return result;
    });
    return JSON.parse(JSON.stringify(results).replaceAll(base, 'BASE').replaceAll(other, 'OTHER'));
  };
}
