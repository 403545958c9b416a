// Watches the engine's memory from outside. Import this before the first call that starts the engine.
import { setFlagsFromString } from 'node:v8';

const PAGE = 1 << 16;
const { instantiate } = WebAssembly;
let memory;

WebAssembly.instantiate = async (...parameters) => {
  const result = await instantiate(...parameters);
  memory = Object.values(result.exports).find((value) => value instanceof WebAssembly.Memory);
  return result;
};

/** Makes the host refuse to grow the engine's memory past `bytes`. */
export function capMemory(bytes) {
  setFlagsFromString(`--wasm-max-mem-pages=${bytes / PAGE}`);
}

/** The highest address in use so far. Memory grows by megabytes at a time, so its size would hide a small leak. */
export function highWater() {
  return 4 * new Int32Array(memory.buffer).findLastIndex((word) => word !== 0);
}
