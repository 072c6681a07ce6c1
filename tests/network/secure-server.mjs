// HTTPS and HTTP/2 on loopback, with a WebSocket that greets. Usage: node secure-server.mjs KEY CERTIFICATE

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';

const WEBSOCKET_GUID = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const PAGE = `<script>
  new WebSocket('wss://' + location.host).onmessage = ({ data }) => {
    document.body.append(Object.assign(document.createElement('output'), { textContent: data }));
  };
</script>`;

const [key, cert] = process.argv.slice(2).map((path) => readFileSync(path));
const server = createSecureServer({ key, cert, allowHTTP1: true }, (request, response) => {
  response.setHeader('content-type', 'text/html');
  response.end(`<h1>HTTP/${request.httpVersion}</h1>${PAGE}`);
});
server.on('upgrade', ({ headers }, socket) => {
  const accept = createHash('sha1').update(`${headers['sec-websocket-key']}${WEBSOCKET_GUID}`).digest('base64');
  socket.on('error', () => socket.destroy());
  socket.write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n');
  socket.write(`Sec-WebSocket-Accept: ${accept}\r\n\r\n`);
  socket.write(Buffer.from('\x81\x05hello', 'latin1'));
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
