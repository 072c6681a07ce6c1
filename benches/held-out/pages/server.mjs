import { repeat, sendPage } from '../../harness/html.mjs';

const listing = (n) => `<article>
  <img src="house.svg" alt="" width="64" height="64">
  <ul><li>${n} Quay Road</li><li>${1 + (n % 4)} rooms</li><li>${30 + (n % 60)} m²</li><li>floor ${n % 6}</li><li>€${500 + n}</li></ul>
</article>`;

// Each page has a style sheet and a picture, and its link to the next is below the fold.
export default (_request, response, url) => {
  if (!url.pathname.endsWith('/')) return false;
  const from = Number(url.searchParams.get('from'));
  return sendPage(
    response,
    'Flats to let',
    `<link rel="stylesheet" href="listings.css">
    <header><h1>Flats to let</h1></header>
    <main>${repeat(10, (index) => listing(from + index + 1))}</main>
    <footer><a href="?from=${from + 10}">More flats</a></footer>`,
  );
};
