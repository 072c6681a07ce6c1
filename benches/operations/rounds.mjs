// Times one interface's operations. This also runs inside the sandbox, so it imports nothing.

/** Each operation gets a fresh page and, in each round, another row. Gives its times and its last value. */
export async function timeAll(operations, { url, rows, rounds, names }) {
  const results = {};
  for (const name of names.filter((name) => operations[name])) {
    await operations.open(url);
    const result = { times: [] };
    for (let round = 0; round <= rounds; round++) {
      const started = performance.now();
      result.value = await operations[name](Math.floor((round * (rows - 1)) / rounds));
      result.times.push(performance.now() - started);
    }
    results[name] = result;
  }
  return results;
}
