import type { Film } from '../films/catalog.js';
import { rate, ratingOf, STARS } from '../films/visitor.js';
import { counted } from '../format.js';

const steps: Record<string, 'nextElementSibling' | 'previousElementSibling' | undefined> = {
  ArrowRight: 'nextElementSibling',
  ArrowLeft: 'previousElementSibling',
};

function moveFocus(event: KeyboardEvent): void {
  const step = steps[event.key];
  if (!step) return;
  event.preventDefault();
  ((event.target as Element)[step] as HTMLElement | null)?.focus();
}

/**
 * One tab stop per film; the arrow keys move between its stars. They are buttons and not radios because a
 * radio is chosen by moving to it, which would rate the film on the way to the star that was meant.
 */
export function Stars({ film, beforeRating }: { film: Film; beforeRating?: (star: Element) => void }) {
  const given = ratingOf(film.id) ?? 0;
  return (
    <div class="stars" role="toolbar" aria-label={`Rate ${film.title}`} onKeyDown={moveFocus}>
      {STARS.map((stars) => (
        <button
          key={stars}
          class={stars <= given ? 'lit' : undefined}
          aria-label={counted(stars, 'star')}
          aria-pressed={stars === given}
          tabIndex={stars === (given || 1) ? 0 : -1}
          onClick={(event) => {
            beforeRating?.(event.currentTarget);
            rate(film.id, stars === given ? undefined : stars);
          }}
        >
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d="M10 2l2.4 5.2 5.6.7-4.1 3.9 1.1 5.6-5-2.8-5 2.8 1.1-5.6L2 7.9l5.6-.7z" />
          </svg>
        </button>
      ))}
    </div>
  );
}
