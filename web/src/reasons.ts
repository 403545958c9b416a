import type { Explanation } from 'latentrec';

/** Contributions smaller than this share of the largest are not worth a mention. */
const LEAST_SHARE = 0.25;

/** The one or two items of a history that did the most to raise a score. */
export function mainCauses({ because }: Explanation): string[] {
  return because
    .slice(0, 2)
    .filter(({ contribution }) => contribution > Math.max(0, LEAST_SHARE * because[0].contribution))
    .map(({ item }) => String(item));
}
