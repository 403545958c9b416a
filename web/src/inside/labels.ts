import type { Plugin } from 'chart.js';
import { themeColor } from '../ui/theme.js';

export interface Spot {
  x: number;
  y: number;
  name: string;
  /** Spots with a lower rank get their label first. */
  rank: number;
}

const LINE = 16;
const GAP = 9;
const LONGEST = 26;
const PIXELS_PER_LABEL = 14_000;

const shorten = (name: string) => (name.length > LONGEST ? `${name.slice(0, LONGEST - 1).trimEnd()}…` : name);

/** Names as many of a scatter chart's spots as fit without touching. */
export const spotLabels: Plugin = {
  id: 'spot-labels',
  afterDatasetsDraw(chart) {
    const { ctx, chartArea, scales, data } = chart;
    const spots = data.datasets
      .flatMap((dataset, index) => (chart.isDatasetVisible(index) ? (dataset.data as Spot[]) : []))
      .sort((a, b) => a.rank - b.rank);
    const placed: { left: number; right: number; y: number }[] = [];

    ctx.save();
    Object.assign(ctx, {
      font: `500 12px ${getComputedStyle(chart.canvas).fontFamily}`,
      textBaseline: 'middle',
      fillStyle: themeColor('text'),
      strokeStyle: themeColor('surface'),
      lineWidth: 3,
      lineJoin: 'round',
    });
    for (const spot of spots) {
      if (placed.length * PIXELS_PER_LABEL > chartArea.width * chartArea.height) break;
      const text = shorten(spot.name);
      const { width } = ctx.measureText(text);
      const [x, y] = [scales.x.getPixelForValue(spot.x), scales.y.getPixelForValue(spot.y)];
      const left = x + GAP + width < chartArea.right ? x + GAP : x - GAP - width;
      const box = { left: left - 2 * GAP, right: left + width + GAP, y };
      const touches = (other: typeof box) =>
        Math.abs(other.y - y) < LINE && other.left < box.right && box.left < other.right;
      if (placed.some(touches)) continue;
      placed.push(box);
      ctx.strokeText(text, left, y);
      ctx.fillText(text, left, y);
    }
    ctx.restore();
  },
};
