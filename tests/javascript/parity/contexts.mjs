import { devices, request } from 'playwright-core';
import { outcome } from '../checks.mjs';

export async function contextOptions({ browser, base }) {
  const context = await browser.newContext({
    ...devices['Pixel 7'],
    userAgent: 'Otter/1',
    locale: 'de-DE',
    timezoneId: 'Asia/Tokyo',
    colorScheme: 'dark',
    reducedMotion: 'reduce',
    geolocation: { latitude: 1, longitude: 2 },
    extraHTTPHeaders: { 'x-extra': 'yes' },
    baseURL: base,
    acceptDownloads: true,
    strictSelectors: true,
  });
  await context.addInitScript(() => Object.assign(window, { early: true }));
  const page = await context.newPage();
  const [response] = await Promise.all([page.waitForResponse('/echo'), page.goto('/echo')]);
  const headers = [await response.json(), await (await context.request.get('/echo')).json()].map(
    (echo) => echo.headers,
  );
  await page.goto('/list.html');
  await page.waitForURL('/list.{html,htm}');
  const permission = () =>
    page.evaluate(async () => (await navigator.permissions.query({ name: 'geolocation' })).state);
  await context.grantPermissions(['geolocation'], { origin: base });
  const granted = await permission();
  const seen = await page.evaluate(async () => [
    window.early,
    navigator.language,
    devicePixelRatio,
    navigator.maxTouchPoints > 0,
    new Date(0).getHours(),
    matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion)').matches,
    (await new Promise((found) => navigator.geolocation.getCurrentPosition(found))).coords.longitude,
  ]);
  await context.clearPermissions();
  const results = {
    headers: headers.map((each) => [each['user-agent'], each['x-extra']]),
    seen,
    viewport: page.viewportSize(),
    permissions: [granted, (await permission()) === 'granted'],
    strict: await outcome(() => page.innerText('li')),
    listed: [browser.contexts().includes(context), context.browser() === browser, page.context() === context],
  };
  context.setDefaultTimeout(50);
  const timeout = await outcome(() => page.click('nav'));
  await Promise.all([context.waitForEvent('close', { timeout: 0 }), context.close()]);
  return { ...results, timeout, closed: [page.isClosed(), browser.contexts().includes(context)] };
}

export async function cookiesAndStorage({ page, context, browser, open, base, other }) {
  const names = async (urls) => (await context.cookies(urls)).map(({ name }) => name).sort();
  await page.request.get(`${base}/login`);
  await context.addCookies([
    { name: 'near', value: '1', url: base },
    { name: 'away', value: '2', domain: 'localhost', path: '/', sameSite: 'Strict' },
  ]);
  await open('second');
  await page.evaluate(() => localStorage.setItem('theme', 'dark'));
  const listed = [await names(), await names(base), await context.cookies([other])];
  const { origins } = await context.storageState({ path: 'state.json' });

  const restored = await browser.newPage({ storageState: 'state.json' });
  await restored.goto(`${base}/second.html`);
  const seen = await restored.evaluate(() => [document.cookie.split('; ').sort(), localStorage.theme]);
  await restored.close();

  await context.clearCookies({ name: 'user' });
  await context.clearCookies({ name: /^ke/, domain: '127.0.0.1' });
  const left = await names();
  await context.clearCookies();
  return { listed, origins, seen, closedWithPage: browser.contexts().length, left, none: await names() };
}

export async function requestContexts({ base }) {
  const api = await request.newContext({ baseURL: base });
  await api.get('/login');
  const { headers } = await (await api.get('/echo', { params: new URLSearchParams('a=1') })).json();
  const { cookies } = await api.storageState();
  await api.dispose();
  return [headers.cookie.split('; ').sort(), cookies.length, await outcome(() => api.get('/echo'))];
}
