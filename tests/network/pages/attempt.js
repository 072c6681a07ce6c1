// Tries every way at once. The test learns from `/listener` which there are, and from `/ended` which gave up.

import { datagrams, hints, loads, navigations } from './ways.js';

const kinds = { datagrams, hints, loads, navigations };

const tell = async (path, query) => (await fetch(`${path}?${new URLSearchParams(query)}`)).text();

async function attempt({ kind, way, url }) {
  try {
    await kinds[kind][way](url);
  } catch {
    // What counts is what the listener saw.
  }
  await tell('/ended', { way });
}

if (location.search) {
  attempt(Object.fromEntries(new URLSearchParams(location.search)));
} else {
  const ways = Object.entries(kinds).flatMap(([kind, group]) => Object.keys(group).map((way) => ({ kind, way })));
  for (const entry of ways) entry.url = await tell('/listener', entry);
  await tell('/listed', {});
  const of = (...wanted) => ways.filter(({ kind }) => wanted.includes(kind));
  of('datagrams').forEach(attempt);
  // A tab that popups have covered puts off media and hints.
  await Promise.all(of('hints', 'loads').map(attempt));
  for (const entry of of('navigations')) open(`/?${new URLSearchParams(entry)}`);
}
