import { results } from './by-name.js';
import { report, resultOf } from './in-browser.js';

const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });
report(results(), resultOf(worker));
