import { query, show, teas } from './catalogue.js';

const PER_PAGE = 4;

const words = query.get('q') ?? '';
const current = Number(query.get('page') ?? 1);
const found = teas.filter(({ name, about }) => `${name} ${about}`.toLowerCase().includes(words.toLowerCase()));
const last = Math.max(1, Math.ceil(found.length / PER_PAGE));

if (words) document.querySelector('h1').textContent = `${found.length} found for “${words}”`;

for (const tea of found.slice((current - 1) * PER_PAGE, current * PER_PAGE)) {
  const card = document.querySelector('template').content.cloneNode(true);
  const href = `tea.html?${new URLSearchParams({ tea: tea.name })}`;
  Object.assign(card.querySelector('a'), { textContent: tea.name, href });
  show(tea, card);
  document.querySelector('.shelf').append(card);
}

const pager = document.querySelector('nav');
for (const [rel, page] of Object.entries({ prev: current - 1, next: current + 1 })) {
  const href = `?${new URLSearchParams({ q: words, page })}`;
  Object.assign(pager.querySelector(`[rel=${rel}]`), { href, hidden: page < 1 || page > last });
}
pager.querySelector('span').textContent = `Page ${current} of ${last}`;
pager.hidden = false;
