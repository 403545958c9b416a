import { report, watchThreads } from './in-browser.js';
import * as threaded from './node_modules/latentrec/dist/threads.js';
import { startThreads } from './scenario.js';

await report(startThreads(threaded, watchThreads).then(() => 'started', String));
