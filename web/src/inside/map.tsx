import type { ChartConfiguration } from 'chart.js';
import { useEffect } from 'preact/hooks';
import { filmsOf, type Film } from '../films/catalog.js';
import { active, startup } from '../films/model.js';
import { ModelStatus } from '../films/status.js';
import { ratingOf, ratings } from '../films/visitor.js';
import { listed } from '../format.js';
import { takes } from '../training/draft.js';
import { Chart } from '../ui/chart.js';
import { Panel, Problem } from '../ui/panel.js';
import { themeColor } from '../ui/theme.js';
import { spotLabels, type Spot } from './labels.js';
import { layOutFilms, mapping, placeOfFilm, placeOfVisitor, plane, type Plane } from './places.js';

/** A film takes the colour of the first group that it has a genre of. */
const groups = [
  { label: 'Children', genres: ['Children', 'Animation'], color: 'pink' },
  { label: 'Action and sci-fi', genres: ['Action', 'Sci-Fi'], color: 'blue' },
  { label: 'Comedy and romance', genres: ['Comedy', 'Romance'], color: 'accent' },
  { label: 'Drama and others', genres: [], color: 'control' },
];

const groupOf = (film: Film) =>
  groups.find(({ genres }) => genres.some((genre) => film.genres.includes(genre))) ?? groups.at(-1);

function MapChart({ plane }: { plane: Plane }) {
  const spotOf = (film: Film, rank: number) => ({
    ...placeOfFilm(plane, film.id),
    name: film.title,
    rank,
    group: groupOf(film),
  });
  const rated = filmsOf(ratings.value.map(({ item }) => item)).filter(({ id }) => plane.model.hasItem(id));
  const others = filmsOf([...plane.points.keys()].filter((id) => !ratingOf(id))).map(spotOf);
  const you: Spot = { ...placeOfVisitor(plane, ratings.value), name: 'You', rank: -2 };

  const distance = ({ x, y }: Spot) => Math.hypot(x - you.x, y - you.y);
  const nearest = others.toSorted((a, b) => distance(a) - distance(b)).slice(0, 3);
  const whereabouts =
    rated.length > 0
      ? `You are nearest to ${listed(nearest.map(({ name }) => name))}.`
      : 'You start in the middle. Rate a few films to move.';

  const dots = (label: string, data: Spot[], color: string, pointRadius: number) => ({
    label,
    data,
    pointRadius,
    pointHoverRadius: pointRadius + 2,
    backgroundColor: themeColor(color),
    borderColor: themeColor('surface'),
  });
  const configure = (): ChartConfiguration => ({
    type: 'scatter',
    data: {
      datasets: [
        { ...dots('You', [you], 'text', 9), pointStyle: 'rectRot' },
        dots(
          'Rated by you',
          rated.map((film) => spotOf(film, -1)),
          'star',
          7,
        ),
        ...groups.map((group) =>
          dots(
            group.label,
            others.filter((spot) => spot.group === group),
            group.color,
            4,
          ),
        ),
      ],
    },
    options: {
      layout: { padding: 8 },
      scales: { x: { display: false, bounds: 'data' }, y: { display: false, bounds: 'data' } },
      plugins: {
        legend: { position: 'bottom' },
        tooltip: { callbacks: { label: ({ raw }) => (raw as Spot).name } },
      },
    },
    plugins: [spotLabels],
  });

  return (
    <>
      <p class="note">
        The {plane.points.size} most rated films, each near those with similar factors. The colours are added
        afterwards. <strong>{whereabouts}</strong>
      </p>
      <Chart description={`Map of films. ${whereabouts}`} configure={configure} />
    </>
  );
}

export function FilmMap() {
  const source = startup.busy.value ? undefined : active.value;
  const hasFactors = source && takes(source.model.algorithm, 'factors');
  useEffect(() => void (hasFactors && layOutFilms(source)), [source]);
  return (
    <Panel title="A map of films" name="map" tools={<ModelStatus />}>
      {plane.value && plane.value.model === source?.model ? (
        <MapChart plane={plane.value} />
      ) : (
        <p class="empty">
          {hasFactors === false ? 'This model has no factors to draw. Use another run.' : 'Drawing the map…'}
        </p>
      )}
      <Problem message={mapping.error.value} />
    </Panel>
  );
}
