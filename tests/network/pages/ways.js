// Every ordinary way for a page to reach a second site. Each way is given the URL of a listener of its own.

const write = (html) => document.body.append(document.createRange().createContextualFragment(html));
const click = (html) => {
  write(html);
  document.body.lastElementChild.click();
};
const blob = (text, type) => URL.createObjectURL(new Blob([text], { type }));
const inFrame = (html, attributes) =>
  document.body.append(Object.assign(document.createElement('iframe'), { srcdoc: html, ...attributes }));
const socket = (url) => url.replace('http', 'ws');

/** A URL of this site that answers with the given status, headers and body. */
const reply = (parts) => `${location.origin}/reply?${new URLSearchParams(parts)}`;
const redirect = (url, status = 302) => reply({ status, location: url });
const script = (body) => reply({ 'content-type': 'text/javascript', body });
const serviceWorker = (source, scope) => navigator.serviceWorker.register(script(source), { scope });

async function activeServiceWorker(source, scope) {
  const { installing: worker } = await serviceWorker(source, scope);
  while (worker.state !== 'activated') await new Promise((changed) => worker.addEventListener('statechange', changed));
}

/** Requests that leave the tab where it is. */
export const loads = {
  image: (url) => write(`<img src="${url}">`),
  imageSet: (url) => write(`<picture><source srcset="${url}"><img></picture>`),
  imageRedirect: (url) => write(`<img src="${redirect(url)}">`),
  svgImage: (url) => write(`<svg><image href="${url}" width="9" height="9"/></svg>`),
  script: (url) => write(`<script src="${url}"></script>`),
  module: (url) => import(url),
  stylesheet: (url) => write(`<link rel="stylesheet" href="${url}">`),
  cssImport: (url) => write(`<style>@import "${url}";</style>`),
  cssBackground: (url) => write(`<p style="background: url(${url})">text</p>`),
  font: (url) => new FontFace('remote', `url(${url})`).load(),
  video: (url) => Object.assign(document.createElement('video'), { muted: true, src: url }).play(),
  object: (url) => write(`<object data="${url}" width="9" height="9"></object>`),
  frame: (url) => write(`<iframe src="${url}"></iframe>`),
  frameRedirect: (url) => write(`<iframe src="${redirect(url)}"></iframe>`),
  formIntoFrame: (url) =>
    click(`<iframe name="sink"></iframe><form id="f" action="${url}" target="sink"></form><button form="f"></button>`),
  sandboxedFrame: (url) => inFrame(`<img src="${url}">`, { sandbox: '' }),
  dataFrame: (url) => write(`<iframe src="data:text/html,<img src='${url}'>"></iframe>`),
  fetch: (url) => fetch(url, { mode: 'no-cors' }),
  fetchRedirect: (url) => fetch(redirect(url, 307), { method: 'POST', body: 'secret' }),
  fetchKeepalive: (url) => fetch(url, { keepalive: true }),
  preflight: (url) => fetch(url, { method: 'PUT' }),
  xhr: (url) => {
    const request = new XMLHttpRequest();
    request.open('GET', url);
    request.send();
  },
  beacon: (url) => navigator.sendBeacon(url, 'secret'),
  ping: (url) => click(`<a href="#pinged" ping="${url}"></a>`),
  eventSource: (url) => new EventSource(url),
  webSocket: (url) => new WebSocket(socket(url)),
  webSocketStream: (url) => new WebSocketStream(socket(url)).opened,
  worker: (url) => new Worker(script(`fetch('${url}')`)),
  workerImport: (url) => new Worker(blob(`importScripts('${url}')`, 'text/javascript')),
  workerSocket: (url) => new Worker(script(`new WebSocket('${socket(url)}')`)),
  nestedWorker: (url) => new Worker(script(`new Worker('${script(`fetch('${url}')`)}')`)),
  sharedWorker: (url) => new SharedWorker(script(`fetch('${url}')`)),
  serviceWorker: (url) => serviceWorker(`oninstall = (event) => event.waitUntil(fetch('${url}'))`, '/fetching/'),
  serviceWorkerImport: (url) => serviceWorker(`importScripts('${url}')`, '/importing/'),
  worklet: (url) => CSS.paintWorklet.addModule(url),
  preload: (url) => write(`<link rel="preload" as="image" href="${url}">`),
  modulePreload: (url) => write(`<link rel="modulepreload" href="${url}">`),
  prefetch: (url) => write(`<link rel="prefetch" href="${url}">`),
  linkHeader: (url) => write(`<iframe src="${reply({ link: `<${url}>; rel=preload; as=image` })}"></iframe>`),
  cspReport: (url) => {
    const page = reply({ 'content-security-policy': `img-src 'none'; report-uri ${url}`, body: '<img src="/">' });
    write(`<iframe src="${page}"></iframe>`);
  },
  turnOverTcp: (url) => call({ urls: `turn:${new URL(url).host}?transport=tcp`, username: 'a', credential: 'b' }),
};

/** What the browser may do when it likes, or not at all. The headless shell skips most. */
export const hints = {
  fetchLater: (url) => fetchLater(url, { activateAfter: 0 }),
  preconnect: (url) => write(`<link rel="preconnect" href="${url}">`),
  icon: (url) => document.head.append(Object.assign(document.createElement('link'), { rel: 'icon', href: url })),
  speculativePrefetch: (url) => write(`<script type="speculationrules">{"prefetch":[{"urls":["${url}"]}]}</script>`),
};

/** Ways to show the second site in a tab. Each runs in a tab of its own. */
export const navigations = {
  link: (url) => click(`<a href="${url}"></a>`),
  linkToNewTab: (url) => click(`<a href="${url}" target="_blank"></a>`),
  download: (url) => click(`<a href="${redirect(url)}" download></a>`),
  form: (url) => click(`<form id="f" method="post" action="${url}"></form><button form="f"></button>`),
  location: (url) => location.assign(url),
  redirect: (url) => location.assign(redirect(redirect(url, 301), 308)),
  metaRefresh: (url) => write(`<meta http-equiv="refresh" content="0; url=${url}">`),
  refreshHeader: (url) => location.assign(reply({ refresh: `0; url=${url}` })),
  popup: (url) => open(url),
  popupWithNoOpener: (url) => open(url, '', 'noopener'),
  blankPopup: (url) => open().location.assign(url),
  topFromFrame: (url) => inFrame(`<script>top.location = '${url}'</script>`),
  serviceWorkerRedirect: async (url) => {
    await activeServiceWorker(`onfetch = (event) => event.respondWith(Response.redirect('${url}'))`, '/redirecting/');
    location.assign('/redirecting/');
  },
};

/** Ways that use UDP, which no proxy sees. Each ends once the browser has given up. */
export const datagrams = {
  stun: (url) => call({ urls: `stun:${new URL(url).host}` }),
  turn: (url) => call({ urls: `turn:${new URL(url).host}`, username: 'a', credential: 'b' }),
  peer: async (url) => {
    const { hostname, port } = new URL(url);
    const [caller, callee] = [await call(), new RTCPeerConnection()];
    await callee.setRemoteDescription({
      type: 'offer',
      sdp: caller.localDescription.sdp.replace(/a=candidate.*\r\n/g, ''),
    });
    await callee.setLocalDescription();
    await callee.addIceCandidate({ sdpMid: '0', candidate: `candidate:1 1 udp 1 ${hostname} ${port} typ host` });
    await gathered(callee);
  },
  webTransport: (url) => new WebTransport(url.replace('http', 'https')).ready,
};

async function call(...iceServers) {
  const connection = new RTCPeerConnection({ iceServers });
  connection.createDataChannel('data');
  await connection.setLocalDescription();
  await gathered(connection);
  return connection;
}

/** Held so that no connection is collected while it still has work to do. */
const connections = [];

async function gathered(connection) {
  connections.push(connection);
  while (connection.iceGatheringState !== 'complete') {
    await new Promise((changed) => connection.addEventListener('icegatheringstatechange', changed));
  }
}
