import * as single from 'latentrec';
import * as csv from 'latentrec/csv';
import * as serve from 'latentrec/serve';
import * as threaded from 'latentrec/threads';
import { inBrowser } from './in-browser.js';

export const results = () => inBrowser({ single, threaded, csv, serve });
