/** Fetches one of the demo's own data files. */
export async function fetchData(name: 'ratings.csv' | 'films.csv'): Promise<File> {
  const response = await fetch(`data/${name}`);
  if (!response.ok) throw new Error(`Could not fetch ${name}: the server answered ${response.status}.`);
  return new File([await response.blob()], name);
}

export function download(bytes: Uint8Array, name: string): void {
  const href = URL.createObjectURL(new Blob([bytes.slice()]));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  // Some browsers read the address only after the user has chosen where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
