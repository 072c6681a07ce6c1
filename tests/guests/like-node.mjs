// Run under both tabwarden and Node, which must give the same result.

import assert from 'node:assert';
import strict from 'node:assert/strict';
import { Buffer as ImportedBuffer } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { format, inspect, promisify } from 'node:util';

function failure(call) {
  try {
    call();
    return 'passed';
  } catch (error) {
    return error.name;
  }
}

async function timers() {
  const order = [];
  setTimeout(() => order.push('late'), 60_000).unref();
  setTimeout((word) => order.push(word), 0, 'first');
  setTimeout(() => order.push('second'), 0);
  clearTimeout(setTimeout(() => order.push('cleared')));
  queueMicrotask(() => order.push('microtask'));
  await new Promise((done) => {
    const timer = setInterval(() => order.push('tick') === 6 && done(clearInterval(timer)), 5);
  });
  return [order, await sleep(1, 'slept'), await promisify(setTimeout)(1, 'promised')];
}

/** Each of these is handled, though not at once, and so must not fail the script. */
async function rejections() {
  const fail = async (delay) => assert.fail(await sleep(delay, 'no'));
  const early = Promise.reject(new Error('early'));
  const loser = fail(5);
  const caught = await early.catch((error) => error.message);
  const winner = await Promise.race([loser, 'won']);
  const settled = await Promise.allSettled([1, 2].map(async (delay) => fail(delay)));
  const awaited = fail(10);
  await assert.rejects(async () => await awaited, /no/);
  return [caught, winner, settled.map(({ status }) => status)];
}

function urls() {
  const url = new URL('../b c?x=1&y=%E2%82%AC+z#top', 'https://user@BÜCHER.example:443/a/d/');
  const parts = [url.href, url.origin, url.host, url.pathname, [...url.searchParams]];
  url.searchParams.set('x', 'a&b é');
  url.searchParams.append('x', '*~');
  url.searchParams.sort();
  url.port = '8080';
  url.hash = '';
  const params = new URLSearchParams({ a: 1, b: '%zz' });
  const invalid = failure(() => new URL('nothing'));
  return [parts, url, String(params), params.has('b'), invalid, URL.canParse('/a'), fileURLToPath('file:///a%20b')];
}

function bytes() {
  const buffer = Buffer.from('hé€😀?>');
  const encodings = ['hex', 'base64', 'base64url', 'latin1', 'ascii', 'utf-8'];
  const decoder = new TextDecoder();
  return [
    encodings.map((encoding) => [buffer.toString(encoding), Buffer.from(buffer.toString(encoding), encoding)]),
    [Buffer.concat([buffer.slice(0, 1), buffer.subarray(-1)]).toString(), buffer.readUInt32BE(1), buffer.indexOf('€')],
    [
      Buffer.alloc(3, 'ab'),
      Buffer.byteLength('€'),
      buffer.equals(ImportedBuffer.from(buffer)),
      Buffer.from('é', 'utf16le'),
    ],
    [...new TextEncoder().encode('\ufeffa€')].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })),
    [failure(() => new TextDecoder('utf-8', { fatal: true }).decode(Uint8Array.of(255))), btoa('é'), atob('6Q==')],
  ];
}

function values() {
  const value = { list: [1, 'a', null], map: new Map([[1, new Set([2n])]]), at: new Date(0), 'a-b': /x/g };
  const cyclic = { value };
  cyclic.self = cyclic;
  const copy = structuredClone(cyclic);
  return [
    [copy.self === copy, copy.value !== value, failure(() => strict.deepEqual(copy, cyclic))],
    [inspect(value), inspect([[[[1]]]]), inspect(Buffer.from('ab')), format('%s %d%% %j', 'a', '4', [1], -0)],
    [failure(() => structuredClone(failure)), failure(() => assert.equal(1, '1')), failure(() => strict.equal(1, '1'))],
    [
      [new Date(0), new Date(1)],
      [{ a: undefined }, {}],
      [new Set([1]), new Set([2])],
    ].map(([a, b]) => failure(() => strict.deepEqual(a, b))),
    [
      failure(() => assert.throws(() => assert(false), { code: 'ERR_ASSERTION' })),
      failure(() => assert.throws(() => {})),
    ],
  ];
}

function paths() {
  const samples = ['', '/', 'a', '/a', 'a/b.tar.gz', '/a//b/../c/', '../.a', '/..', 'a/..', './a/.'];
  const methods = ['normalize', 'dirname', 'basename', 'extname'];
  const joined = [path.join('a', '', '../b'), path.resolve('/a', 'b', '/c', 'd/'), path.relative('/a/b', '/a/c/d')];
  return [joined, path.parse('/a/b.c'), samples.map((sample) => methods.map((method) => path[method](sample)))];
}

function locales() {
  const numbers = [0, -1234.5, 1.005, 0.00004, 0.9995, 1e21, Number.NaN];
  const options = [{}, { style: 'currency', currency: 'USD' }, { style: 'percent' }, { minimumFractionDigits: 1 }];
  const words = ['b', 'Z', 'é', 'a10', 'A', 'a', 'a2', 'e', 'f', '_x', '1', 'a b', 'ab'];
  return [
    options.map((option) => numbers.map((number) => number.toLocaleString('en-US', option))),
    words.toSorted((a, b) => a.localeCompare(b)),
    words.toSorted(new Intl.Collator('en', { numeric: true }).compare),
    new Date(0).toLocaleDateString('en-US'),
  ];
}

async function signals() {
  const controller = new AbortController();
  const sleeping = sleep(60_000, null, { signal: controller.signal }).catch((error) => error.name);
  controller.abort();
  return [await sleeping, failure(() => controller.signal.throwIfAborted())];
}

export default async () => ({
  timers: await timers(),
  rejections: await rejections(),
  signals: await signals(),
  urls: urls(),
  bytes: bytes(),
  values: values(),
  paths: paths(),
  locales: locales(),
  present: [readFile, readFileSync, process.exit, performance.now].map((member) => typeof member),
});
