// Timers, on the run's clock, which stands still while a person is being asked.

import { now } from 'tabwarden:browser/events@0.1.0';
import { watch } from './rejections.ts';
import { partitionPoint } from './search.ts';

type Callback<Values extends unknown[]> = (...values: Values) => unknown;

const active = new Map<number, Timer>();
/** Latest first. Timers that were cleared are taken out when they come due. */
const queue: Timer[] = [];
let lastId = 0;

export class Timer {
  readonly id = ++lastId;
  readonly run: () => unknown;
  readonly delay: number;
  readonly repeats: boolean;
  due = 0;
  #keepsAlive = true;

  constructor(run: () => unknown, delay: unknown, repeats: boolean) {
    this.run = run;
    this.delay = Math.max(Number(delay) || 0, repeats ? 1 : 0);
    this.repeats = repeats;
    active.set(this.id, this);
    schedule(this);
  }

  ref(): this {
    this.#keepsAlive = true;
    return this;
  }

  unref(): this {
    this.#keepsAlive = false;
    return this;
  }

  hasRef(): boolean {
    return this.#keepsAlive;
  }

  [Symbol.toPrimitive](): number {
    return this.id;
  }
}

function schedule(timer: Timer): void {
  timer.due = now() + timer.delay;
  const place = partitionPoint(queue, ({ due }) => due > timer.due);
  queue.splice(place, 0, timer);
}

function bind<Values extends unknown[]>(callback: Callback<Values>, values: Values): () => unknown {
  if (typeof callback !== 'function') throw new TypeError("a timer's callback must be a function");
  return () => callback(...values);
}

export function setTimeout<Values extends unknown[]>(callback: Callback<Values>, delay?: number, ...values: Values) {
  return new Timer(bind(callback, values), delay, false);
}

export function setInterval<Values extends unknown[]>(callback: Callback<Values>, delay?: number, ...values: Values) {
  return new Timer(bind(callback, values), delay, true);
}

export function setImmediate<Values extends unknown[]>(callback: Callback<Values>, ...values: Values) {
  return new Timer(bind(callback, values), 0, false);
}

export function clearTimeout(timer?: Timer | number | null): void {
  active.delete(Number(timer));
  if (queue.length > 2 * active.size + 64) {
    const kept = queue.filter(({ id }) => active.has(id));
    queue.length = 0;
    for (const each of kept) queue.push(each);
  }
}

/** The timer that is due first. */
export function nextTimer(): Timer | undefined {
  while (queue.length > 0 && !active.has(queue[queue.length - 1].id)) queue.pop();
  return queue.at(-1);
}

/** Runs the timer that `nextTimer` gave. */
export function runTimer(timer: Timer): void {
  queue.pop();
  if (timer.repeats) schedule(timer);
  else active.delete(timer.id);
  watch(timer.run());
}

export function timersKeepAlive(): boolean {
  return active.values().some((timer) => timer.hasRef());
}
