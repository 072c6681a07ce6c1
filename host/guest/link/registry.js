/**
 * Evaluates the first of the linked modules, and gives its record. Each module sees its own record as `$tw`.
 *
 * @typedef {object} Host
 * @property {(specifier: string) => object} builtIn gives a module that was not linked, or throws
 * @property {string} folder what modules are named from, with its last slash
 * @property {(path: string) => string} readText reads a granted file
 */
// biome-ignore lint/correctness/noUnusedVariables: the linker writes the call.
function run(host, definitions) {
  const all = [];

  class Module {
    all = all;
    host = host;
    exports = {};

    constructor(definition) {
      Object.assign(this, definition);
    }

    get meta() {
      const filename = host.folder + this.name;
      const url = `file://${encodeURI(filename).replace(/[?#]/g, encodeURIComponent)}`;
      return { url, filename, dirname: filename.slice(0, filename.lastIndexOf('/')), main: this === all[0] };
    }

    /** The module that was linked for `specifier`, started if need be. */
    linked(specifier) {
      return Object.hasOwn(this.links, specifier) ? start(this.links[specifier]) : undefined;
    }

    require(specifier) {
      const module = this.linked(specifier);
      if (module) return module.exports;
      const builtIn = host.builtIn(specifier);
      return builtIn.default ?? builtIn;
    }

    namespace(specifier) {
      const module = this.linked(specifier);
      if (module?.isEs) return module.exports;
      const exports = this.require(specifier);
      return module ? { ...exports, default: exports } : { __proto__: exports, ...exports, default: exports };
    }

    /** An export of a CommonJS or built-in module, which could not be checked when linking. */
    member(specifier, name) {
      const exports = this.require(specifier);
      if (name === 'default') return exports;
      if (exports[name] !== undefined || name in exports) return exports[name];
      throw new SyntaxError(`"${specifier}" has no export named "${name}", which ${this.name} imports`);
    }

    exportAll(specifier) {
      const namespace = this.namespace(specifier);
      for (const name of Object.keys(namespace)) {
        if (name === 'default' || Object.hasOwn(this.exports, name)) continue;
        Object.defineProperty(this.exports, name, { enumerable: true, get: () => namespace[name] });
      }
    }

    /** Waits for a module with top-level await, unless that one is already waiting for this one. */
    evaluated(id, inCycle) {
      return inCycle && all[id] ? undefined : start(id).done;
    }

    async import(specifier) {
      await undefined;
      await this.linked(specifier)?.done;
      return this.namespace(specifier);
    }
  }

  function start(id) {
    if (all[id]?.failure) throw all[id].failure.error;
    if (all[id]) return all[id];
    const module = new Module(definitions[id]);
    all[id] = module;
    try {
      const { evaluate, exports } = module;
      if (module.isEs) {
        module.done = evaluate(module);
      } else {
        const require = Object.assign((specifier) => module.require(specifier), { main: all[0] });
        evaluate.call(exports, module, module, exports, require, module.meta.filename, module.meta.dirname);
      }
    } catch (error) {
      module.failure = { error };
      throw error;
    }
    return module;
  }

  return start(0);
}
