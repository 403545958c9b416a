type Format = (value: number) => string;

export const met = 'met';
export const missed = 'MISSED';
export const verdict = (passed: boolean) => (passed ? met : missed);

const digits = (value: number) => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export const score: Format = (value) => value.toFixed(4);
export const whole: Format = (value) => Math.round(value).toLocaleString('en-US');
export const percent: Format = (share) => `${(share * 100).toFixed(1)}%`;
export const times: Format = (ratio) => `${digits(ratio)}×`;
export const size: Format = (bytes) =>
  bytes < 1e6 ? `${whole(bytes / 1e3)} KB` : `${digits(bytes / 1e6)} MB`;
export const duration: Format = (ms) =>
  ms < 1 ? `${digits(ms * 1000)} µs` : ms < 10_000 ? `${digits(ms)} ms` : `${digits(ms / 1000)} s`;

/** The headings of the three cells that each of the checks below returns. */
export const checkColumns = ['Result', 'Bar', 'Verdict'];

const check =
  (sign: string, passes: (value: number, bar: number) => boolean) =>
  (value: number, bar: number | undefined, format = score) =>
    bar === undefined
      ? [format(value), '', '']
      : [format(value), `${sign} ${format(bar)}`, verdict(passes(value, bar))];

export const atLeast = check('≥', (value, bar) => value >= bar);
export const atMost = check('≤', (value, bar) => value <= bar);
export const below = check('<', (value, bar) => value < bar);

export const near = (value: number, expected: number, tolerance: number) => [
  score(value),
  `${expected} ± ${tolerance}`,
  verdict(Math.abs(value - expected) <= tolerance),
];
