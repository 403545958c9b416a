// Ids and titles come from users' files. Whatever is printed goes through here, so that they stay text.

/** Characters that move the cursor, change the terminal's state or reorder a line. */
const CONTROLS = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

/** The progress bar on the terminal's last line, if there is one. */
let bar = '';

function clearBar(): void {
  if (bar) process.stderr.write(CLEAR_LINE);
  bar = '';
}

export function print(stream: NodeJS.WriteStream, lines: string[]): void {
  clearBar();
  stream.write(lines.map((line) => `${line.replace(CONTROLS, escaped)}\n`).join(''));
}

/** JSON on one line, which is also safe on a terminal and inside a page's script element. */
export const toJson = (value: unknown) =>
  JSON.stringify(value).replace(CONTROLS, escaped).replaceAll('<', escaped);

/** An `onProgress` that draws a bar, if standard error is a terminal. */
export function progressOf(label: string): (progress: { fraction: number }) => void {
  return ({ fraction }) => {
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    const filled = '#'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '-');
    const next = `${label} [${filled}] ${Math.floor(100 * fraction)}%`;
    if (next !== bar) process.stderr.write(CLEAR_LINE + (bar = next));
  };
}

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

export const sizeOf = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** Rows of cells as lines, with the columns aligned. */
export function aligned(rows: string[][]): string[] {
  const widths = rows[0]?.map((_, at) => rows.reduce((most, row) => Math.max(most, row[at].length), 0));
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at]))
      .join('  ')
      .trimEnd(),
  );
}
