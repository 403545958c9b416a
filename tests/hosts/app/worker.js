import { results } from './by-name.js';

results().then((result) => postMessage(result));
