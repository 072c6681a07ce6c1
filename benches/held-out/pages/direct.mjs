import { summary } from './summary.mjs';

export default async ({ tab, input }) => {
  await tab.goto(input.base);
  const facts = [];
  for (let number = 1; number <= 25; number++) {
    if (number > 1) await tab.follow('footer a');
    facts.push(...(await tab.texts('li')));
  }
  return summary(facts);
};
