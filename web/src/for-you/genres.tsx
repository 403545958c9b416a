import type { ChartConfiguration } from 'chart.js';
import { filmsIn, type Film } from '../films/catalog.js';
import { isLiked, ratings } from '../films/visitor.js';
import { Chart } from '../ui/chart.js';
import { Panel } from '../ui/panel.js';
import { themeColor } from '../ui/theme.js';
import { recommendations } from './list.js';

const MOST_GENRES = 7;

const percentIn = (genre: string, films: Film[]) =>
  Math.round((100 * films.filter(({ genres }) => genres.includes(genre)).length) / (films.length || 1));

function GenreChart({ liked, offered }: { liked: Film[]; offered: Film[] }) {
  const rows = [...new Set([...liked, ...offered].flatMap(({ genres }) => genres))]
    .map((genre) => ({ genre, liked: percentIn(genre, liked), offered: percentIn(genre, offered) }))
    .sort((a, b) => b.liked + b.offered - a.liked - a.offered)
    .slice(0, MOST_GENRES);
  const bars = (label: string, key: 'liked' | 'offered', color: string) => ({
    label,
    data: rows.map((row) => row[key]),
    backgroundColor: themeColor(color),
    borderRadius: 3,
  });
  const configure = (): ChartConfiguration => ({
    type: 'bar',
    data: {
      labels: rows.map(({ genre }) => genre),
      datasets: [bars('You liked', 'liked', 'star'), bars('Recommended', 'offered', 'accent')],
    },
    options: {
      indexAxis: 'y',
      scales: {
        x: { max: 100, ticks: { stepSize: 25, callback: (share) => `${share}%` } },
        y: { grid: { display: false } },
      },
    },
  });
  const shares = rows.map((row) => `${row.genre}: ${row.liked}% of liked, ${row.offered}% of recommended`);
  return <Chart description={`Share of films by genre. ${shares.join('. ')}.`} configure={configure} />;
}

export function GenreComparison() {
  const liked = filmsIn(ratings.value.filter(isLiked));
  return (
    <Panel title="Your genres" name="genres">
      {liked.length > 0 ? (
        <GenreChart liked={liked} offered={recommendations.value.map(({ film }) => film)} />
      ) : (
        <p class="note">
          Give a film four or five stars to compare the genres you like with those recommended.
        </p>
      )}
    </Panel>
  );
}
