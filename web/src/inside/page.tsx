import { Intro } from '../ui/panel.js';
import { Factorization } from './factorization.js';
import { FilmMap } from './map.js';

export function Inside() {
  return (
    <>
      <Intro title="See inside">
        Matrix factorization learns two thin tables of numbers, the factors. Multiplied together, they fill in
        every blank.
      </Intro>
      <div class="stack">
        <Factorization />
        <FilmMap />
      </div>
    </>
  );
}
