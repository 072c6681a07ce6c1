export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The median milliseconds of one peer on one flow, or NaN if it did not run or was ever wrong. */
export function medianTime(result) {
  return result && !result.fault ? median(result.times) : Number.NaN;
}
