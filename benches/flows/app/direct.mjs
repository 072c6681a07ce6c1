export default async ({ tab, input }) => {
  await tab.goto(input.base);
  for (let n = 1; n <= 80; n++) {
    await tab.fill('#new', `Task ${n}.`);
    await tab.press('Enter');
  }
  for (let n = 2; n <= 80; n += 2) await tab.click(`[data-id="${n}"] input`);
  for (let n = 1; n < 60; n += 2) await tab.click(`[data-id="${n}"] button`);
  return { status: (await tab.texts('[role=status]'))[0], left: await tab.texts('li:not(.done) span') };
};
