// Everything that makes the package usable. It needs a compiler only if the C++ has changed.
await import('./engine.js');
await import('./bundle.js');
