// Emscripten puts this inside the threaded engine's glue, which then starts its threads through the wrapper.
/* global Module */
// eslint-disable-next-line no-unused-vars
var Worker = Module['Worker'];
