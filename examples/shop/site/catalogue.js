export const teas = [
  { name: 'Sencha', about: 'Green, steamed and grassy.', price: 9.5, colour: '#6a994e' },
  { name: 'Assam', about: 'Black, malty, good with milk.', price: 7, colour: '#9c4a2f' },
  { name: 'Dragon Well', about: 'Green, pan-fired and nutty.', price: 14, colour: '#8fae5d' },
  { name: 'Tieguanyin', about: 'Oolong, floral and rolled.', price: 12.5, colour: '#c9a227' },
  { name: 'Gyokuro', about: 'Green, shade-grown and sweet.', price: 21, colour: '#386641' },
  { name: 'Lapsang Souchong', about: 'Black, smoky from pine fires.', price: 8.5, colour: '#4a3b35' },
  { name: 'Genmaicha', about: 'Green, with toasted rice.', price: 7.25, colour: '#a7a651' },
  { name: 'Silver Needle', about: 'White, soft and honeyed.', price: 18, colour: '#a9b4b0' },
  { name: 'Gunpowder', about: 'Green, bold and a little smoky.', price: 6.75, colour: '#52796f' },
  { name: 'Darjeeling', about: 'Black, light, with muscatel.', price: 13, colour: '#c8763a' },
  { name: 'Jasmine Pearls', about: 'Green, scented with blossom.', price: 16.5, colour: '#84a98c' },
  { name: 'Rooibos', about: 'Herbal, red and mellow.', price: 6, colour: '#b23a48' },
];

/** The shop has no server, so each page gets all that it knows from its address. */
export const query = new URLSearchParams(location.search);

export const dollars = (amount) => `$${amount.toFixed(2)}`;

export const teaCalled = (name) => teas.find((tea) => tea.name === name);

/** Fills in the picture, description and price inside `element`. */
export function show(tea, element) {
  element.querySelector('.tin').style.color = tea.colour;
  element.querySelector('.about').textContent = tea.about;
  element.querySelector('.price').textContent = dollars(tea.price);
}
