import { deepStrictEqual } from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

const HANG_MS = 120_000;

/** Times one process, from its start until it has exited and closed its output. A wrong result has no time. */
export async function measure([program, ...args], { browser, cold, expect, watchMemory }) {
  const cwd = await mkdtemp(join(tmpdir(), 'bench-'));
  const env = { ...process.env, TABWARDEN_BROWSER: browser };
  if (cold) env.TABWARDEN_CACHE = join(cwd, 'cache');
  try {
    const started = performance.now();
    const running = promisify(execFile)(program, args, { cwd, env, timeout: HANG_MS });
    const peak = watchMemory ? peakMegabytes(running.child) : undefined;
    const { stdout } = await running;
    const ms = performance.now() - started;
    deepStrictEqual(JSON.parse(stdout), expect);
    return { ms, megabytes: await peak };
  } catch (error) {
    return { fault: error.stderr || error.message };
  } finally {
    await rm(cwd, { recursive: true });
  }
}

/** The most resident memory that `child` itself held, its browser aside. Only Linux tells. */
async function peakMegabytes(child) {
  let peak;
  for (;;) {
    const status = await readFile(`/proc/${child.pid}/status`, 'utf8').catch(() => '');
    const kibibytes = status.match(/^VmHWM:\s*(\d+)/m)?.[1];
    if (!kibibytes) return peak;
    peak = (kibibytes * 1024) / 1e6;
    await sleep(5);
  }
}
