// Gives each run a server with fresh data, in a process of its own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const ROOT = resolve(import.meta.dirname, '../..');
const INSTALLED_APPS = process.env.APPS ?? join(ROOT, 'target/apps');
const START_MS = 120_000;

/** Serves `flow`'s site for as long as `use(input)` takes. `input` tells the flow where its site is. */
export function withServer({ folder }, use) {
  return existsSync(join(folder, 'start.sh')) ? withApp(folder, use) : withPages(folder, use);
}

function withPages(folder, use) {
  const script = join(ROOT, 'tests/cases/serve.mjs');
  const server = spawn(process.execPath, [script, dirname(folder)], { stdio: ['pipe', 'pipe', 'inherit'] });
  return whileRunning(server, async () => {
    const port = Number(await once(server.stdout, 'data'));
    const at = (host) => `http://${host}:${port}/${basename(folder)}/`;
    // The first request loads the site's own module, which is no part of any peer's time.
    await answers(at('127.0.0.1'));
    return use({ base: at('127.0.0.1'), other: at('localhost') });
  });
}

async function withApp(folder, use) {
  const cwd = install(folder);
  const port = await freePort();
  const base = `http://127.0.0.1:${port}`;
  const logPath = join(cwd, 'server.log');
  const log = openSync(logPath, 'w');
  const server = spawn('sh', [join(folder, 'start.sh'), port], { cwd, stdio: ['ignore', log, log] });
  closeSync(log);
  return whileRunning(server, async () => {
    const deadline = Date.now() + START_MS;
    while (!(await answers(base))) {
      if (server.exitCode !== null || Date.now() > deadline) {
        throw new Error(`${basename(folder)} did not start:\n${readFileSync(logPath, 'utf8')}`);
      }
      await sleep(100);
    }
    return use({ base });
  });
}

/** Installs the application's packages, unless they are there already, and returns where they are. */
function install(folder) {
  const cwd = resolve(INSTALLED_APPS, basename(folder));
  mkdirSync(cwd, { recursive: true });
  execFileSync('sh', [join(ROOT, 'benches/apps/install.sh'), folder], { cwd, stdio: ['ignore', 2, 2] });
  return cwd;
}

async function whileRunning(server, work) {
  const exited = once(server, 'exit');
  try {
    return await work();
  } finally {
    server.kill();
    await exited;
  }
}

async function answers(url) {
  try {
    await (await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(5000) })).arrayBuffer();
    return true;
  } catch {
    return false;
  }
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}
