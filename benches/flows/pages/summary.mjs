export function summary(cells) {
  const prices = cells.filter((_, index) => index % 5 === 4).map(Number);
  return { cells: cells.length, total: prices.reduce((sum, price) => sum + price), last: cells.slice(-5) };
}
