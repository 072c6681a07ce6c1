import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const FORM = `<form method="post">
  <label>Order <input name="id"></label>
  <label>Name <input name="name"></label>
  <label>Size <select name="size"><option>S<option>M<option>L</select></label>
  <button>Send</button>
</form>`;

export const receipt = ({ id, name, size }) => `Order ${id}: size ${size} for ${name}`;

/** Serves the form on loopback. `orders` gets the receipt of each order that arrives. */
export async function startSite() {
  const orders = [];
  const server = createServer(async (request, response) => {
    let body = FORM;
    if (request.method === 'POST') {
      orders.push(receipt(Object.fromEntries(new URLSearchParams(await text(request)))));
      body = `<p role="status">${orders.at(-1)}</p>`;
    }
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(`<!doctype html><title>Orders</title><link rel="icon" href="data:,">${body}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, orders, stop: () => server.close() };
}
