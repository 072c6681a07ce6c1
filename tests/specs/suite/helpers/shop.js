import { test as base } from '@playwright/test';

export const test = base.extend({
  drink: ['tea', { option: true }],
  // biome-ignore lint/correctness/noEmptyPattern: this is how a fixture asks for no others.
  events: async ({}, use) => {
    const events = [];
    await use(events);
    console.log(`events: ${events.join(' ')}`);
  },
  audit: [
    async ({ events }, use, { title }) => {
      events.push(`audit(${title})`);
      await use();
      events.push('/audit');
    },
    { auto: true },
  ],
  cup: async ({ drink, /* a comment, with } in it */ events: log }, use) => {
    log.push('cup');
    await use(`a cup of ${drink}`);
    log.push('/cup');
  },
});
