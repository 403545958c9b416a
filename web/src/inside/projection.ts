type Vector = number[];

const ITERATIONS = 30;

const dot = (a: Vector, b: Vector) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const plus = (a: Vector, b: Vector, times: number) => a.map((value, index) => value + times * b[index]);

function unit(vector: Vector): Vector {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** The direction along which `points` spread the most, by power iteration. */
function principalAxis(points: Vector[]): Vector {
  let axis = unit(points[0]);
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    const weights = points.map((point) => dot(point, axis));
    axis = unit(axis.map((_, at) => points.reduce((sum, point, row) => sum + weights[row] * point[at], 0)));
  }
  return axis;
}

/**
 * A map from factor vectors to the plane in which `vectors` differ the most (their principal components).
 * Only direction counts, since length mostly reflects popularity and would put users and items on different scales.
 */
export function projectionOf(vectors: Iterable<number>[]) {
  const directions = vectors.map((vector) => unit([...vector]));
  const total = directions.reduce((sum, direction) => plus(sum, direction, 1));
  const centre = (direction: Vector) => plus(direction, total, -1 / directions.length);
  const points = directions.map(centre);
  const across = principalAxis(points);
  const up = principalAxis(points.map((point) => plus(point, across, -dot(point, across))));
  return (vector: Iterable<number>) => {
    const point = centre(unit([...vector]));
    return { x: dot(point, across), y: dot(point, up) };
  };
}
