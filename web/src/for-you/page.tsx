import { ModelStatus } from '../films/status.js';
import { Intro } from '../ui/panel.js';
import { GenreComparison } from './genres.js';
import { RatePanel } from './rate-panel.js';
import { Recommendations } from './recommendations.js';
import { SimilarFilms } from './similar.js';
import { Trending } from './trending.js';
import { YourRatings } from './your-ratings.js';

export function ForYou() {
  return (
    <>
      <Intro title="Recommendations, trained in your browser" aside={<ModelStatus />}>
        Rate a film and watch the list change. Nothing leaves this page.
      </Intro>
      <div class="for-you">
        <RatePanel />
        <Recommendations />
        <GenreComparison />
        <Trending />
        <YourRatings />
      </div>
      <SimilarFilms />
    </>
  );
}
