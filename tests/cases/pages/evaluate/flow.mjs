export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  return {
    global: await page.evaluate(() => settings.answer),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: text that looks like code must arrive as text
    echo: await page.evaluate((arg) => arg, { text: 'a"b`${c}\\\n', list: [1, null, { deep: true }] }),
    keys: await page.evaluate((arg) => Object.keys(arg), JSON.parse('{"__proto__": {}, "a": 1}')),
    promise: await page.evaluate((ms) => new Promise((go) => setTimeout(go, ms, 'later')), 100),
    expression: await page.evaluate('1 + 2'),
    nothing: typeof (await page.evaluate(() => {})),
    thrown: await outcome(
      page.evaluate(() => {
        throw new RangeError('too big');
      }),
    ),
    rejected: await outcome(
      page.evaluate(async () => {
        throw 'not an Error';
      }),
    ),
    element: await page.locator('p').evaluate((el, n) => `${el.textContent}:${n}`, 9),
  };
};
