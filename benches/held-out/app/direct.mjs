import { moves } from './moves.mjs';

export default async ({ tab, input }) => {
  await tab.goto(input.base);
  for (let n = 1; n <= 80; n++) {
    await tab.fill('input', `Fault ${n}`);
    await tab.press('Enter');
  }
  for (const n of moves) await tab.click(`#ticket-${n} button`);
  return { counts: await tab.texts('h2'), closed: await tab.texts('#closed span') };
};
