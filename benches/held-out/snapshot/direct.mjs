import { summary } from './summary.mjs';

export default async ({ tab, input }) => {
  await tab.goto(input.base);
  const seen = [];
  for (let round = 0; round < 5; round++) {
    if (round > 0) await tab.click('#like');
    seen.push(summary(await tab.snapshot()));
  }
  return seen;
};
