import { writeFile } from 'node:fs/promises';
import { outcome } from '../checks.mjs';

/** Has the page send its request, and gives what it made of the answer. */
async function post(page) {
  await page.$eval('#log', (log) => log.replaceChildren());
  await page.click('#post');
  return page.locator('#log:not(:empty)').textContent();
}

export async function traffic({ page, open, base }) {
  await open('form');
  const [request, response, finished] = await Promise.all([
    page.waitForRequest('**/echo?*'),
    page.waitForResponse(async (each) => each.url().includes('echo')),
    page.waitForEvent('requestfinished', (each) => each.method() === 'POST'),
    page.click('#post'),
  ]);
  const [failed] = await Promise.all([
    page.waitForEvent('requestfailed'),
    page.evaluate((url) => fetch(url).catch(() => {}), `${base}/broken`),
  ]);
  return {
    same: [request === finished, response.request() === request, (await request.response()) === response],
    request: [request.url(), request.method(), request.resourceType(), request.isNavigationRequest()],
    body: [request.postData(), request.postDataJSON(), request.postDataBuffer().length, failed.postData()],
    sent: [request.headers()['content-type'], await request.headerValue('Content-Type')],
    frames: [request.frame() === page.mainFrame(), response.frame() === page.mainFrame()],
    response: [response.status(), response.statusText(), response.ok(), (await response.json()).body],
    headers: [(await response.allHeaders())['x-twice'], await response.headerValues('X-Twice')],
    array: (await response.headersArray()).filter(({ name }) => name === 'x-twice'),
    ended: [await response.finished(), request.failure(), await failed.response(), typeof failed.failure().errorText],
  };
}

export async function routing({ page, open, base }) {
  await open('form');
  await writeFile('answer.json', '{"method":"from","url":"a","body":"file"}');
  const handlers = [
    (route) => route.abort(),
    (route) => route.continue(),
    (route) => route.continue({ method: 'PUT', postData: { n: 2 }, url: `${base}/echo?changed` }),
    (route) => route.fulfill({ json: { method: 'made', url: 'up', body: route.request().postData() } }),
    (route) => route.fulfill({ path: 'answer.json' }),
    async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, json: { ...(await response.json()), method: 'patched' } });
    },
  ];
  const answers = [];
  for (const handler of handlers) {
    await page.route('**/echo*', handler, { times: 1 });
    answers.push(await post(page));
  }
  return [...answers, await post(page)];
}

export async function routeOrder({ page, context, open }) {
  await open('form');
  const order = [];
  const passing = (name, overrides) => (route, request) => {
    order.push(`${name} ${request.method()}`);
    return route.fallback(overrides);
  };
  const removed = passing('removed');
  await context.route(/echo/, passing('context'));
  await page.route((url) => url.pathname === '/echo', passing('older', { method: 'PATCH' }));
  await page.route('**/echo*', passing('newer'));
  await page.route('**/echo*', removed);
  await page.route('**/other', passing('other'));
  await page.unroute('**/echo*', removed);
  const answer = await post(page);
  await page.unrouteAll({ behavior: 'wait' });
  await context.unroute(/echo/);
  return { answer, after: await post(page), order };
}

export async function routedDocuments({ page, base }) {
  const answer = { status: 201, contentType: 'text/html', headers: { 'x-made': 'yes' }, body: '<title>Made</title>' };
  await page.route('**/made', (route) => route.fulfill(answer));
  await page.route('**/blocked', (route) => route.abort('accessdenied'));
  await page.route('**/echo', (route, request) => route.continue({ headers: { ...request.headers(), 'x-add': '1' } }));
  const made = await page.goto(`${base}/made`);
  return {
    made: [made.status(), made.headers()['x-made'], await page.title()],
    added: (await (await page.goto(`${base}/echo`)).json()).headers['x-add'],
    blocked: await outcome(() => page.goto(`${base}/blocked`)),
  };
}

export async function ownRequests({ page, base }) {
  const sent = async (method, options) => {
    const { headers, ...echo } = await (await page.request[method](`${base}/echo?a=1`, options)).json();
    const boundary = headers['content-type']?.split('boundary=')[1] ?? 'no boundary';
    const parts = [echo.method, echo.url, headers['content-type'], headers['x-own'], echo.body];
    return parts.join(' ').replaceAll(boundary, 'BOUNDARY').toLowerCase();
  };
  const file = { name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('é') };
  const response = await page.request.get(`${base}/redirect`);
  const head = await page.request.head(`${base}/echo`);
  return {
    params: [await sent('get', { params: { q: 'a b&c', n: 2 } }), await sent('delete', { params: 'z=1' })],
    data: [await sent('post', { data: { n: 1 } }), await sent('put', { data: 'text' })],
    bytes: await sent('patch', { data: Buffer.from('xy'), headers: { 'Content-Type': 'a/b', 'X-Own': '1' } }),
    form: await sent('fetch', { method: 'post', form: { name: 'Zoë', ok: true } }),
    multipart: await sent('post', { multipart: { name: 'x', file } }),
    response: [response.url(), response.status(), response.statusText(), response.ok(), await response.text()],
    head: [head.headers()['x-twice'], head.headersArray().length > 2, (await head.body()).length],
    unfollowed: (await page.request.get(`${base}/redirect`, { maxRedirects: 0 })).status(),
    failing: await outcome(() => page.request.get(`${base}/missing`, { failOnStatusCode: true })),
  };
}
