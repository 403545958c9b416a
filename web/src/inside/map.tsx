import { signal } from '@preact/signals';
import type { ChartConfiguration, PointStyle } from 'chart.js';
import { useEffect } from 'preact/hooks';
import { films, filmsIn, type Film } from '../films/catalog.js';
import { active, startup } from '../films/model.js';
import { searchFilms } from '../films/search.js';
import { ModelStatus } from '../films/status.js';
import { isLiked, ratings } from '../films/visitor.js';
import { listed } from '../format.js';
import { isPersonal } from '../training/algorithms.js';
import { Chart } from '../ui/chart.js';
import { Input } from '../ui/fields.js';
import { Panel, Problem } from '../ui/panel.js';
import { themeColor } from '../ui/theme.js';
import { spotLabels, type Spot } from './labels.js';
import { layOutFilms, mapping, placeOfFilm, plane, type Plane } from './places.js';

const PICKS = 3;
const MOST_FOUND = 5;

const query = signal('');

/** A film takes the colour of the first group that it has a genre of. */
const groups = [
  { label: 'Children', genres: ['Children', 'Animation'], color: 'pink' },
  { label: 'Action and sci-fi', genres: ['Action', 'Sci-Fi'], color: 'blue' },
  { label: 'Comedy and romance', genres: ['Comedy', 'Romance'], color: 'accent' },
  { label: 'Drama and others', genres: [], color: 'control' },
];

const groupOf = (film: Film) =>
  groups.find(({ genres }) => genres.some((genre) => film.genres.includes(genre))) ?? groups.at(-1);

interface Layer {
  label: string;
  films: Film[];
  color: string;
  /** The shape of films that stand out, and are always named. */
  mark?: PointStyle;
}

const titlesOf = (films: Film[]) => listed(films.map(({ title }) => title));

/** A dataset for each layer that has films. A film in several layers is drawn in the first. */
function datasetsOf(plane: Plane, layers: Layer[]) {
  const popularity = [...plane.points.keys()];
  const drawn = new Set<Film>();
  return layers.flatMap(({ label, films, color, mark }) => {
    const data = films.flatMap((film): Spot | [] => {
      const place = !drawn.has(film) && placeOfFilm(plane, film.id);
      drawn.add(film);
      return place ? { ...place, name: film.title, rank: mark ? -1 : popularity.indexOf(film.id) } : [];
    });
    if (data.length === 0) return [];
    const pointRadius = mark ? 8 : 3.5;
    const colors = { backgroundColor: themeColor(color), borderColor: themeColor('surface') };
    return { label, data, pointStyle: mark, pointRadius, pointHoverRadius: pointRadius + 2, ...colors };
  });
}

function MapChart({ plane }: { plane: Plane }) {
  const { model, points } = plane;
  const matches = searchFilms(query.value).filter(({ id }) => model.hasItem(id));
  const picks = filmsIn(model.recommend(ratings.value, { count: PICKS }));
  const marked: Layer[] = [
    { label: 'Found', films: matches.slice(0, MOST_FOUND), color: 'text', mark: 'rect' },
    { label: 'You liked', films: filmsIn(ratings.value.filter(isLiked)), color: 'star', mark: 'circle' },
    {
      label: 'You rated lower',
      films: filmsIn(ratings.value.filter((rated) => !isLiked(rated))),
      color: 'danger',
      mark: 'triangle',
    },
    { label: 'Ranked highest', films: picks, color: 'text', mark: 'rectRot' },
  ];
  const mapped = [...films.value.values()].filter(({ id }) => points.has(id));
  const byGenre = groups.map((group) => ({
    ...group,
    films: mapped.filter((film) => groupOf(film) === group),
  }));

  const configure = (): ChartConfiguration => ({
    type: 'scatter',
    data: { datasets: datasetsOf(plane, [...marked, ...byGenre]) },
    options: {
      layout: { padding: 10 },
      scales: { x: { display: false, bounds: 'data' }, y: { display: false, bounds: 'data' } },
      plugins: {
        legend: { position: 'bottom' },
        tooltip: { callbacks: { label: ({ raw }) => (raw as Spot).name } },
      },
    },
    plugins: [spotLabels],
  });
  const summary = marked.flatMap(({ label, films }) =>
    films.length > 0 ? `${label}: ${titlesOf(films)}.` : [],
  );

  return (
    <>
      <p class="note">
        The {points.size} most rated films, each near those that the model finds alike. The colours are added
        afterwards.{' '}
        <strong>
          {ratings.value.length > 0 ? 'For you' : 'Until you rate a film'}, the model ranks {titlesOf(picks)}{' '}
          highest.
        </strong>
      </p>
      <div class="row baseline">
        <Input
          type="search"
          label="Find a film"
          value={query.value}
          onValue={(text) => (query.value = text)}
        />
        <p class="note" role="status">
          {query.value.trim() && matches.length === 0 && 'No title matches.'}
          {matches.length > MOST_FOUND && `The first ${MOST_FOUND} of ${matches.length} are marked.`}
        </p>
      </div>
      <Chart description={['Map of films.', ...summary].join(' ')} configure={configure} />
    </>
  );
}

export function FilmMap() {
  const source = startup.busy.value ? undefined : active.value;
  const hasMap = source && isPersonal(source.model.algorithm);
  useEffect(() => void (hasMap && layOutFilms(source)), [source]);
  const failed = startup.error.value || mapping.error.value;
  return (
    <Panel title="A map of films" name="map" tools={<ModelStatus />}>
      {plane.value && plane.value.model === source?.model ? (
        <MapChart plane={plane.value} />
      ) : (
        !failed && (
          <p class="empty">
            {hasMap === false
              ? 'This model cannot tell which films are alike. Use another run.'
              : 'Drawing the map…'}
          </p>
        )
      )}
      <Problem message={mapping.error.value} />
    </Panel>
  );
}
