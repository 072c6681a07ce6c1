import { now } from 'tabwarden:browser/events@0.1.0';
import { invalid } from './errors.ts';

const DEFAULT = 30_000;

/** The default timeouts of a context, or of a page, which falls back on its context's. */
export class Timeouts {
  readonly #parent: Timeouts | undefined;
  #action: number | undefined;
  #navigation: number | undefined;

  constructor(parent?: Timeouts) {
    this.#parent = parent;
  }

  get action(): number {
    return this.#action ?? this.#parent?.action ?? DEFAULT;
  }

  set action(milliseconds: number) {
    this.#action = duration(milliseconds);
  }

  get navigation(): number {
    return this.#navigation ?? this.#action ?? this.#parent?.navigation ?? DEFAULT;
  }

  set navigation(milliseconds: number) {
    this.#navigation = duration(milliseconds);
  }
}

export function duration(milliseconds: number): number {
  if (typeof milliseconds === 'number' && milliseconds >= 0) return milliseconds;
  throw invalid(`a timeout is a number of milliseconds, not ${JSON.stringify(milliseconds)}`);
}

/** Spreads one timeout over several steps: the result gives what is left of it. */
export function countdown(timeout: number): () => number {
  const end = now() + timeout;
  return () => timeout && Math.max(1, Math.ceil(end - now()));
}
