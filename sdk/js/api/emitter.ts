import { listen } from 'tabwarden:browser/read@0.1.0';
import type * as api from 'tabwarden';
import { now } from '../runtime/loop.ts';
import { watch } from '../runtime/rejections.ts';
import { invalid } from './errors.ts';
import type { Constructor } from './handle.ts';

export type Topic = 'console' | 'dialog' | 'network';
/** The events that an emitter offers, each with the topic that the host reports it under, if it needs one. */
export type Offered<Events> = Record<keyof Events, Topic | null>;
type Entry = { listener: (value: never) => unknown; once: boolean };

/** The base of an emitter that is nothing else. */
export class Plain {}

const topics = new Set<Topic>();

/** A topic stays on once it is asked for: a response's body, for one, is read after its listener has gone. */
export function subscribe(topic: Topic): void {
  if (topics.has(topic)) return;
  now(listen([...topics, topic]));
  topics.add(topic);
}

/** Adds Node's event methods. */
export function emitting<Events, Base extends Constructor<object>>(base: Base, offered: Offered<Events>) {
  abstract class Emitter extends base implements api.Emitter<Events> {
    // The lists are replaced, never changed, so that a listener may add or remove others while it is called.
    readonly #entries = new Map<keyof Events, readonly Entry[]>();

    #add(event: keyof Events, entry: Entry, place: 'first' | 'last'): this {
      if (!Object.hasOwn(offered, event)) {
        throw invalid(
          `tabwarden does not offer the event '${String(event)}'\n  it offers ${Object.keys(offered).join(', ')}`,
        );
      }
      if (typeof entry.listener !== 'function') throw invalid('listener: expected a function');
      const topic = offered[event];
      if (topic) subscribe(topic);
      const others = this.#entries.get(event) ?? [];
      this.#entries.set(event, place === 'first' ? [entry, ...others] : [...others, entry]);
      return this;
    }

    #remove(event: keyof Events, entry: Entry | undefined): void {
      this.#entries.set(event, this.#entries.get(event)?.filter((other) => other !== entry) ?? []);
    }

    on<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this {
      return this.#add(event, { listener, once: false }, 'last');
    }

    once<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this {
      return this.#add(event, { listener, once: true }, 'last');
    }

    prependListener<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this {
      return this.#add(event, { listener, once: false }, 'first');
    }

    off<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this {
      const entry = this.#entries.get(event)?.findLast((other) => other.listener === listener);
      this.#remove(event, entry);
      return this;
    }

    addListener<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this {
      return this.on(event, listener);
    }

    removeListener<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this {
      return this.off(event, listener);
    }

    removeAllListeners(event?: keyof Events): this {
      if (event === undefined) this.#entries.clear();
      else this.#entries.delete(event);
      return this;
    }

    /** Calls the event's listeners, and says whether it had any. */
    emit<Name extends keyof Events>(event: Name, value: Events[Name]): boolean {
      const entries = this.#entries.get(event) ?? [];
      for (const entry of entries) {
        if (entry.once) this.#remove(event, entry);
        watch(entry.listener.call(this, value as never));
      }
      return entries.length > 0;
    }
  }
  return Emitter;
}
