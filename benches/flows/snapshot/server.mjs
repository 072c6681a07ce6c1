import { repeat, sendPage } from '../../harness/html.mjs';

const STATES = ['Paid', 'Packed', 'Sent', 'Returned'];

// Ten elements a row.
const row = (n) => `<tr>
  <td><input type="checkbox" aria-label="Select row ${n}"></td>
  <td><a href="#order-${n}">ORD-${1000 + n}</a></td>
  <td>Customer ${n % 83}</td>
  <td>${STATES[n % 4]}</td>
  <td>${(n * 37) % 500}.00</td>
  <td><button>Refund</button></td>
</tr>`;

export default (_request, response) =>
  sendPage(
    response,
    'Orders',
    `<style>body { font: 14px sans-serif } td, th { padding: .2rem .8rem; text-align: left }</style>
    <h1>Orders</h1>
    <button id="refresh" onclick="this.nextElementSibling.textContent = 'Refreshed ' + ++this.value + ' times'">Refresh</button>
    <p>Refreshed 0 times</p>
    <table>
      <thead><tr><th>Select</th><th>Order</th><th>Customer</th><th>State</th><th>Sum</th><th>Action</th></tr></thead>
      <tbody>${repeat(500, row)}</tbody>
    </table>`,
  );
