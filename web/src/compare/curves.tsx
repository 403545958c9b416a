import type { ChartConfiguration } from 'chart.js';
import { algorithms, type Progress } from 'latentrec';
import { filmTrainer } from '../films/model.js';
import { isPersonal } from '../training/algorithms.js';
import type { Curve, Settings } from '../training/types.js';
import { Chart } from '../ui/chart.js';
import { Panel } from '../ui/panel.js';
import { themeColor } from '../ui/theme.js';
import { selected } from './runs.js';

const series = [
  { key: 'loss', label: 'Training', color: 'accent' },
  { key: 'validationLoss', label: 'Validation', color: 'star' },
] as const;

/** Only an algorithm that always predicts ratings has their RMSE as its training loss. */
function measuresOf({ algorithm, fill }: Settings) {
  const { predicts } = algorithms[algorithm];
  return {
    loss: predicts === 'always' ? 'RMSE' : 'loss',
    validationLoss: predicts === 'never' || fill === 'zero' ? '1 − NDCG@10' : 'RMSE',
  };
}

const axis = (text: string) => ({ type: 'linear', title: { display: true, text } }) as const;

const pointsOf = (epochs: Progress[], key: 'loss' | 'validationLoss') =>
  epochs.flatMap(({ epoch, [key]: y }) => (y === undefined ? [] : { x: epoch, y }));

function CurveChart({ settings, curve: { points, best } }: { settings: Settings; curve: Curve }) {
  const measures = measuresOf(settings);
  const sharesAxis = measures.loss === measures.validationLoss;
  const axisOf = (key: string) => (key === 'loss' || sharesAxis ? 'y' : 'validation');
  const lines = series
    .map((line) => ({ ...line, data: pointsOf(points, line.key) }))
    .filter(({ data }) => data.length > 0);
  const kept = best && `Epoch ${best.epoch} is kept`;

  const configure = (): ChartConfiguration => ({
    type: 'line',
    data: {
      datasets: [
        ...lines.map(({ key, label, color, data }) => ({
          label,
          data,
          yAxisID: axisOf(key),
          borderColor: themeColor(color),
          backgroundColor: themeColor(color),
          borderWidth: 2,
          pointRadius: data.length > 40 ? 0 : 2,
        })),
        ...(best ? [best] : []).map((epoch) => ({
          label: kept,
          data: pointsOf([epoch], 'validationLoss'),
          yAxisID: axisOf('validationLoss'),
          borderColor: themeColor('text'),
          backgroundColor: 'transparent',
          borderWidth: 2,
          pointRadius: 7,
        })),
      ],
    },
    options: {
      interaction: { mode: 'nearest', axis: 'x', intersect: false },
      scales: {
        x: { ...axis('Epoch'), bounds: 'data', ticks: { precision: 0 }, grid: { display: false } },
        y: axis(sharesAxis ? measures.loss : `Training ${measures.loss}`),
        validation: {
          ...axis(`Validation ${measures.validationLoss}`),
          display: 'auto',
          position: 'right',
          grid: { display: false },
        },
      },
    },
  });
  const trends = lines.map(
    ({ key, label, data }) =>
      `${label} ${measures[key]} goes from ${data[0].y.toFixed(3)} to ${data.at(-1)?.y.toFixed(3)}`,
  );
  return (
    <Chart
      description={['Loss by epoch', ...trends, kept].filter(Boolean).join('. ')}
      configure={configure}
    />
  );
}

/** On a phone the curves lie below the form and above the table, and so may be off the screen. */
export const revealCurves = () => document.querySelector('.curves')?.scrollIntoView({ block: 'nearest' });

export function Curves() {
  const live = filmTrainer.training.value;
  const shown = live ?? selected.value;
  const tools = shown && (
    <span class="note">
      {'number' in shown && `Run ${shown.number}: `}
      <code>{shown.settings.algorithm}</code>
    </span>
  );
  return (
    <Panel title="Learning curves" name="curves" tools={tools}>
      {shown?.curve && (live || shown.curve.points.length > 1) ? (
        <CurveChart settings={shown.settings} curve={shown.curve} />
      ) : (
        <p class="empty">
          {shown?.curve && isPersonal(shown.settings.algorithm)
            ? 'This model was fitted in one step, so it has no curve.'
            : 'Train a model to watch it learn, epoch by epoch.'}
        </p>
      )}
      <p class="note">
        When the training loss still falls but the validation loss has turned up, the model is learning noise.
      </p>
    </Panel>
  );
}
