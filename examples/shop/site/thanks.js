import { dollars, query, teaCalled, teas } from './catalogue.js';

const GIFT_WRAP = 2;

const tea = teaCalled(query.get('tea'));
const tins = Number(query.get('tins'));
const isGift = query.has('gift');
const details = {
  number: `T-${1001 + teas.indexOf(tea)}`,
  item: `${tins} × ${tea.name}${isGift ? ', gift wrapped' : ''}`,
  to: `${query.get('name')}, ${query.get('address')}`,
  total: dollars(tins * tea.price + (isGift ? GIFT_WRAP : 0)),
};

const receipt = document.querySelector('template').content;
for (const [id, text] of Object.entries(details)) receipt.querySelector(`[data-testid=${id}]`).textContent = text;
document.querySelector('main').append(receipt);
