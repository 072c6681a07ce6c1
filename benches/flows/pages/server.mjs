import { repeat, sendPage } from '../../harness/html.mjs';

const row = (n) =>
  `<tr><td>P-${n}</td><td>Part ${n}</td><td>Aisle ${n % 7}</td><td>${n % 13}</td><td>${n}.50</td></tr>`;

export default (_request, response, url) => {
  const number = Number(url.searchParams.get('page') ?? 1);
  return sendPage(
    response,
    `Parts, page ${number}`,
    `<style>
      body { font: 15px sans-serif; max-width: 44rem; margin: 1rem auto }
      table { width: 100%; border-collapse: collapse }
      td, th { padding: .4rem; border-bottom: 1px solid #ddd; text-align: left }
    </style>
    <h1>Parts, page ${number}</h1>
    <table>
      <thead><tr><th>Code</th><th>Name</th><th>Place</th><th>Stock</th><th>Price</th></tr></thead>
      <tbody>${repeat(10, (index) => row((number - 1) * 10 + index + 1))}</tbody>
    </table>
    <nav><a href="?page=${number - 1}">Previous</a> <a rel="next" href="?page=${number + 1}">Next</a></nav>`,
  );
};
