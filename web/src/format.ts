export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

export const duration = (milliseconds: number) =>
  milliseconds < 1000 ? `${Math.ceil(milliseconds)}\u00a0ms` : `${(milliseconds / 1000).toFixed(1)}\u00a0s`;

export const listed = (names: string[]) => new Intl.ListFormat('en-GB').format(names);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const fileSize = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1000)}\u00a0kB` : `${(bytes / 1e6).toFixed(1)}\u00a0MB`;

export const inFile = ({ name }: File, error: unknown) => new Error(`${name}: ${messageOf(error)}`);
