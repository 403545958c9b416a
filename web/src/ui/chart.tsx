import type { Chart as Drawn, ChartConfiguration } from 'chart.js';
import { useEffect, useRef, useState } from 'preact/hooks';
import { theme, themeColor } from './theme.js';

interface ChartProps {
  /** What the chart shows, for those who cannot see it. */
  description: string;
  /** Called on each render and change of theme. The chart's type and plugins must not change. */
  configure: () => ChartConfiguration;
}

/** A Chart.js chart that fills its parent. The library is fetched on first use, so it never delays the list. */
export function Chart({ description, configure }: ChartProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const drawn = useRef<Drawn | undefined>(undefined);
  const [library, setLibrary] = useState<typeof import('./chart-library.js') | undefined>(undefined);
  const [missing, setMissing] = useState(false);
  const scheme = theme.value;

  useEffect(() => void import('./chart-library.js').then(setLibrary, () => setMissing(true)), []);
  // A chart keeps the default colours that it was made with, so a new theme needs a new chart.
  useEffect(
    () => () => {
      drawn.current?.destroy();
      drawn.current = undefined;
    },
    [scheme],
  );
  useEffect(() => {
    if (!library || !canvas.current) return;
    const configuration = configure();
    if (drawn.current) {
      Object.assign(drawn.current, { data: configuration.data, options: configuration.options }).update();
    } else {
      library.Chart.defaults.color = themeColor('muted');
      library.Chart.defaults.borderColor = themeColor('line');
      drawn.current = new library.Chart(canvas.current, configuration);
    }
  });

  // Browsers remember a failed import, so only a reload can fetch it again.
  if (missing) return <p class="empty">The chart could not be fetched. Reload the page to see it.</p>;
  return (
    <div class="chart">
      <canvas ref={canvas} role="img" aria-label={description} />
    </div>
  );
}
