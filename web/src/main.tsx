import { render } from 'preact';
import { App } from './app.js';
import { trainDefaultModel } from './films/model.js';
import { ignoreDoubleClicks } from './ui/clicks.js';

void trainDefaultModel();
ignoreDoubleClicks();
render(<App />, document.body);
