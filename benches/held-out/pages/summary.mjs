export function summary(facts) {
  const addresses = new Set(facts.filter((fact) => fact.endsWith('Road')));
  return { facts: facts.length, addresses: addresses.size, last: facts.at(-1) };
}
