import type { Plugin } from 'chart.js';
import { themeColor } from '../ui/theme.js';
import type { Point } from './layout.js';

export interface Spot extends Point {
  name: string;
  /** Spots with a lower rank get their label first. Below 0, a spot is labelled however crowded the map is. */
  rank: number;
}

interface Box {
  left: number;
  right: number;
  y: number;
}

const LINE = 15;
const GAP = 10;
const LONGEST = 30;
const PIXELS_PER_LABEL = 14_000;
/** The lines, counted from its spot's, to which a label that must be shown may move. */
const SHIFTS = [0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6];

/** Cuts words out of the middle, because the films of a series differ at the end. */
const shorten = (name: string) =>
  name.length > LONGEST ? name.replace(/^(.{1,13}) .+? (.{1,18})$/, '$1 … $2') : name;

const touch = (a: Box, b: Box) =>
  Math.abs(a.y - b.y) < LINE && a.left < b.right + GAP && b.left < a.right + GAP;

/** Names a scatter chart's spots: all of those that must be named, then as many others as fit without touching. */
export const spotLabels: Plugin = {
  id: 'spot-labels',
  afterDatasetsDraw(chart) {
    const { ctx, chartArea, scales, data } = chart;
    const spots = data.datasets
      .flatMap((dataset, index) => (chart.isDatasetVisible(index) ? (dataset.data as Spot[]) : []))
      .sort((a, b) => a.rank - b.rank)
      .map((spot) => ({
        ...spot,
        x: scales.x.getPixelForValue(spot.x),
        y: scales.y.getPixelForValue(spot.y),
      }));
    // No label may cover one of the spots that matter.
    const dots = spots.filter(({ rank }) => rank < 0).map(({ x, y }) => ({ left: x, right: x, y }));
    const labels: Box[] = [];
    const isFree = (box: Box) =>
      box.y >= chartArea.top &&
      box.y <= chartArea.bottom &&
      ![...dots, ...labels].some((other) => touch(box, other));

    ctx.save();
    Object.assign(ctx, { textBaseline: 'middle', lineJoin: 'round' });
    const [ink, faint, halo] = ['text', 'muted', 'surface'].map(themeColor);
    const { fontFamily } = getComputedStyle(chart.canvas);
    for (const { x, y, name, rank } of spots) {
      const required = rank < 0;
      if (!required && labels.length * PIXELS_PER_LABEL > chartArea.width * chartArea.height) break;
      ctx.font = `${required ? 650 : 450} 12px ${fontFamily}`;
      const text = shorten(name);
      const { width } = ctx.measureText(text);
      const lefts = [x + GAP + 1, x - GAP - 1 - width].map((left) =>
        Math.max(0, Math.min(left, chart.width - width)),
      );
      const places = (required ? SHIFTS : [0]).flatMap((shift) =>
        lefts.map((left) => ({ left, right: left + width, y: y + shift * LINE })),
      );
      const box = places.find(isFree) ?? (required && places[0]);
      if (!box) continue;
      labels.push(box);
      if (box.y !== y) {
        Object.assign(ctx, { strokeStyle: faint, lineWidth: 1 });
        ctx.stroke(new Path2D(`M${x} ${y}L${Math.max(box.left, Math.min(x, box.right))} ${box.y}`));
      }
      Object.assign(ctx, { fillStyle: required ? ink : faint, strokeStyle: halo, lineWidth: 3 });
      ctx.strokeText(text, box.left, box.y);
      ctx.fillText(text, box.left, box.y);
    }
    ctx.restore();
  },
};
