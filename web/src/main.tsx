import { render } from 'preact';
import { App } from './app.js';
import { trainDefaultModel } from './films/model.js';

void trainDefaultModel();
render(<App />, document.body);
