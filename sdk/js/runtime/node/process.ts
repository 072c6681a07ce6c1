// A `process` with no environment or arguments: a script gets its data as `input`.

import { write } from 'tabwarden:browser/log@0.1.0';
import { fail, finish, status } from '../exit.ts';
import { refuse } from '../refusal.ts';

export function queueMicrotask(callback: () => unknown): void {
  Promise.resolve()
    .then(() => callback())
    .catch(fail);
}

function stream(level: string) {
  return {
    isTTY: false,
    write(text: unknown): boolean {
      write(level, String(text).replace(/\n$/, ''));
      return true;
    },
  };
}

export const process = Object.assign(status, {
  env: {},
  argv: ['tabwarden'],
  platform: 'wasi',
  versions: {},
  stdout: stream('info'),
  stderr: stream('error'),
  cwd: () => '.',
  nextTick(callback: (...values: unknown[]) => unknown, ...values: unknown[]): void {
    queueMicrotask(() => callback(...values));
  },
  exit(code = status.exitCode): never {
    status.exitCode = code;
    return finish(null);
  },
});
refuse(process, 'process', 'chdir hrtime kill memoryUsage on once');
