/** Fetches one of the demo's own data files. */
export async function fetchData(name: 'ratings.csv' | 'films.csv'): Promise<File> {
  const response = await fetch(`data/${name}`).catch(() => undefined);
  if (response && !response.ok) {
    throw new Error(`Could not fetch ${name}: the server answered ${response.status}.`);
  }
  // In Chromium, `blob()` fails on a preloaded response that is still arriving.
  const bytes = await response?.arrayBuffer().catch(() => undefined);
  if (!bytes) throw new Error(`Could not fetch ${name}. Check your connection.`);
  return new File([bytes], name);
}

export function download(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Some browsers read the address only after the user has chosen where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
