const PAGE_SIZE = 3;

async function showResults(query, page) {
  const products = await (await fetch('products.json')).json();
  const found = products.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  const rows = found
    .slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
    .map(({ name, price }) => `<tr><td class="name">${name}</td><td class="price">${price}</td></tr>`);
  const next = new URLSearchParams({ query, page: page + 1 });
  const link = page * PAGE_SIZE < found.length ? `<a href="?${next}">Next</a>` : '';
  document.querySelector('main').innerHTML = `<h1>Page ${page}</h1><table>${rows.join('')}</table>${link}`;
}

const parameters = new URLSearchParams(location.search);
if (!document.cookie.includes('session=demo')) location.replace('.');
else if (parameters.has('query')) showResults(parameters.get('query'), Number(parameters.get('page') ?? 1));
