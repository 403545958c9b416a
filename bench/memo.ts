/** Runs `compute` once for each list of arguments. Arguments are compared as JSON, so keep them small. */
export function memo<Arguments extends unknown[], Result>(compute: (...given: Arguments) => Result) {
  const results = new Map<string, Result>();
  return (...given: Arguments) => {
    const key = JSON.stringify(given);
    if (!results.has(key)) results.set(key, compute(...given));
    return results.get(key) as Result;
  };
}
