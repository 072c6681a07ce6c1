#!/usr/bin/env node
// Stands in for the browser, and passes the protocol on. It profiles the first tab's main thread until a message
// mentions $PROFILE_END, and writes the profile to $PROFILE_FILE.
import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';

const { PROFILE_BROWSER, PROFILE_END, PROFILE_FILE } = process.env;
/** The host counts its ids from 1. */
const OWN_ID = 2e9;

const browser = spawn(PROFILE_BROWSER, process.argv.slice(2), { stdio: ['ignore', 'ignore', 2, 'pipe', 'pipe'] });
const [toBrowser, fromBrowser] = browser.stdio.slice(3);
const [fromHost, toHost] = [new Socket({ fd: 3, writable: false }), new Socket({ fd: 4, readable: false })];

function onMessage(stream, hear) {
  let rest = '';
  stream.setEncoding('utf8').on('data', (text) => {
    const messages = (rest + text).split('\0');
    rest = messages.pop();
    for (const message of messages) hear(`${message}\0`);
  });
}

let sessionId;
let heldBack;
/** While it has no call under way, the next move is the host's, from the last thing that it heard. */
const host = { calls: 0, heardAt: 0, ms: 0 };
const send = (method, id = OWN_ID) => toBrowser.write(`${JSON.stringify({ id, method, sessionId })}\0`);

onMessage(fromHost, (message) => {
  if (host.calls++ === 0 && sessionId) host.ms += performance.now() - host.heardAt;
  if (!message.includes(PROFILE_END)) return toBrowser.write(message);
  heldBack = message;
  return send('Profiler.stop', OWN_ID + 1);
});

onMessage(fromBrowser, (message) => {
  const read = () => JSON.parse(message.slice(0, -1));
  if (message.startsWith(`{"id":${OWN_ID + 1},`)) {
    writeFileSync(PROFILE_FILE, JSON.stringify({ ...read().result.profile, hostMs: host.ms }));
    toBrowser.write(heldBack);
  } else if (!sessionId && message.includes('Target.attachedToTarget')) {
    ({ sessionId } = read().params);
    for (const method of ['Profiler.enable', 'Profiler.start']) send(method);
  }
  if (/^\{"id":\d{1,9},/.test(message)) host.calls--;
  host.heardAt = performance.now();
  toHost.write(message);
});
