import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { load } from 'latentrec';

export interface Point {
  x: number;
  y: number;
}

const NEIGHBOURS = 5;
const TICKS = 300;

/**
 * Places `ids` on a plane, each tied by springs to those that the model finds most like it.
 * Projecting the factors would not do: no two directions hold much of a hundred, so sequels land far apart.
 */
export async function layOutItems(file: Blob, ids: string[]): Promise<Map<string, Point>> {
  const model = await load(file);
  const links = ids.flatMap((source) =>
    model
      .similarItems(source, { only: ids, count: NEIGHBOURS })
      .map(({ item }) => ({ source, target: String(item) })),
  );
  model.dispose();

  const nodes = ids.map((id) => ({ id, x: NaN, y: NaN }));
  forceSimulation(nodes)
    .force(
      'springs',
      forceLink<(typeof nodes)[number], (typeof links)[number]>(links).id(({ id }) => id),
    )
    .force('repulsion', forceManyBody())
    .force('spacing', forceCollide(6))
    .force('across', forceX().strength(0.03))
    .force('up', forceY().strength(0.08))
    .stop()
    .tick(TICKS);
  return new Map(nodes.map(({ id, x, y }) => [id, { x, y }]));
}
