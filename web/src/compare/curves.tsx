import type { ChartConfiguration } from 'chart.js';
import { algorithms, type Progress } from 'latentrec';
import { filmTrainer } from '../films/model.js';
import type { Settings } from '../training/types.js';
import { Chart } from '../ui/chart.js';
import { Panel } from '../ui/panel.js';
import { themeColor } from '../ui/theme.js';
import { selected } from './runs.js';

const series = [
  { key: 'loss', label: 'Training', color: 'accent' },
  { key: 'validationLoss', label: 'Validation', color: 'star' },
] as const;

const axis = (text: string) => ({ type: 'linear', title: { display: true, text } }) as const;

function CurveChart({ settings, curve }: { settings: Settings; curve: Progress[] }) {
  // A model that only ranks has two losses in different units, so each gets an axis.
  const onlyRanks = algorithms[settings.algorithm].predicts === 'never' || settings.fill === 'zero';
  const lines = series
    .map((line) => ({
      ...line,
      data: curve.flatMap(({ epoch, [line.key]: y }) => (y === undefined ? [] : { x: epoch, y })),
    }))
    .filter(({ data }) => data.length > 0);

  const configure = (): ChartConfiguration => ({
    type: 'line',
    data: {
      datasets: lines.map(({ key, label, color, data }) => ({
        label,
        data,
        yAxisID: onlyRanks && key === 'validationLoss' ? 'ranking' : 'y',
        borderColor: themeColor(color),
        backgroundColor: themeColor(color),
        borderWidth: 2,
        pointRadius: data.length > 40 ? 0 : 2,
      })),
    },
    options: {
      interaction: { mode: 'nearest', axis: 'x', intersect: false },
      scales: {
        x: { ...axis('Epoch'), ticks: { precision: 0 }, grid: { display: false } },
        y: axis(onlyRanks ? 'Training loss' : 'RMSE'),
        ranking: { ...axis('1 − NDCG@10'), display: 'auto', position: 'right', grid: { display: false } },
      },
    },
  });
  const trends = lines.map(
    ({ label, data }) => `${label} loss goes from ${data[0].y.toFixed(3)} to ${data.at(-1)?.y.toFixed(3)}.`,
  );
  return <Chart description={['Loss by epoch.', ...trends].join(' ')} configure={configure} />;
}

export function Curves() {
  const live = filmTrainer.job.value;
  const shown = live ?? selected.value;
  return (
    <Panel title="Learning curves" name="curves" tools={shown && <code>{shown.settings.algorithm}</code>}>
      {shown?.curve && (live || shown.curve.length > 1) ? (
        <CurveChart settings={shown.settings} curve={shown.curve} />
      ) : (
        <p class="empty">Train a model to watch it learn, epoch by epoch.</p>
      )}
      <p class="note">
        When the training loss still falls but the validation loss has turned up, the model is learning noise.
      </p>
    </Panel>
  );
}
