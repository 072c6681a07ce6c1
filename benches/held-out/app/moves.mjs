const started = Array.from({ length: 60 }, (_, index) => ((index * 7) % 80) + 1);

/** The tickets to advance, all over their columns: sixty once, then ten of those again. */
export const moves = [...started, ...started.slice(0, 10)];
