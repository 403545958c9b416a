import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

export interface Ranked {
  id: string;
  heading: ComponentChildren;
  reason?: string;
  /** The kinds of evidence for the entry, strongest first. */
  signals: string[];
  /** The predicted rating, from a model that has one. */
  rating?: number;
  control?: ComponentChildren;
}

const stillness = matchMedia('(prefers-reduced-motion: reduce)');

/** Slides each entry from where it last was, so that the eye can follow a change of order. */
function useSlidingEntries() {
  const list = useRef<HTMLOListElement>(null);
  const tops = useRef(new Map<Element, number>());
  useLayoutEffect(() => {
    const entries = [...(list.current?.querySelectorAll('li') ?? [])];
    const before = tops.current;
    tops.current = new Map(entries.map((entry) => [entry, entry.offsetTop]));
    if (stillness.matches || before.size === 0) return;
    for (const [entry, top] of tops.current) {
      const shift = (before.get(entry) ?? top + 16) - top;
      if (shift) entry.animate({ translate: [`0 ${shift}px`, '0 0'] }, { duration: 250, easing: 'ease-out' });
    }
  });
  return list;
}

export function RankedList({ label, entries }: { label: string; entries: Ranked[] }) {
  return (
    <ol class="ranked" aria-label={label} ref={useSlidingEntries()}>
      {entries.map(({ id, heading, reason, signals, rating, control }) => (
        <li key={id}>
          <div class="about">
            {heading}
            <p class="reasons">
              {reason && <span>{reason}</span>}
              <span class="signals">
                {signals.map((signal) => (
                  <small key={signal}>{signal}</small>
                ))}
              </span>
            </p>
          </div>
          {rating !== undefined && (
            <p class="predicted">
              <b>{rating.toFixed(1)}</b> <small>predicted</small>
            </p>
          )}
          {control}
        </li>
      ))}
    </ol>
  );
}
