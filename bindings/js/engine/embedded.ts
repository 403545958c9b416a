/**
 * The bytes that scripts/bundle.js wrote as printable ASCII. A byte is 90 × high + low: the character with code
 * 35 + low, after a space if high is 1 or a "!" if it is 2. Base64 would hide the repeats in the bytes from gzip
 * and Brotli, and be a fifth larger to download.
 */
function decode(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode(text);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const code = bytes[at];
    bytes[length++] = code >= 35 ? code - 35 : 90 * (code - 31) + bytes[++at] - 35;
  }
  return bytes.subarray(0, length);
}

/** Compiles an engine that the bundle holds as text. */
export async function compile(embedded: string): Promise<WebAssembly.Module> {
  try {
    return await WebAssembly.compile(decode(embedded));
  } catch (cause) {
    throw new Error(
      'latentrec could not compile its engine. It needs WebAssembly with SIMD and exception handling: Chrome or Edge 98, Firefox 100, Safari 16.4, Node 20, or later. ' +
        `Under a Content Security Policy, script-src must allow 'wasm-unsafe-eval'. The host said: ${String(cause)}`,
      { cause },
    );
  }
}
