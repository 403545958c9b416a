// Both a page's script and its worker's, with no bundler.
import { inBrowser, report, resultOf } from './in-browser.js';
import * as csv from './node_modules/latentrec/dist/csv.js';
import * as single from './node_modules/latentrec/dist/index.js';
import * as serve from './node_modules/latentrec/dist/serve.js';
import * as threaded from './node_modules/latentrec/dist/threads.js';

const results = await inBrowser({ single, threaded, csv, serve });
if (globalThis.document) await report(results, resultOf(new Worker(import.meta.url, { type: 'module' })));
else postMessage(results);
