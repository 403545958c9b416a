// What every engine needs in order to run in a host, whatever else it binds.

#include <emscripten/emscripten.h>
#include <wasm_simd128.h>

#include <cstddef>

// Emscripten's getExceptionMessage falls back on a type's mangled name, which is all that the wrapper needs.
// The real demangler would be a sixth of the download, and aborts when memory is short.
extern "C" char* __cxa_demangle(const char*, char*, size_t*, int*) { return nullptr; }

// Some hosts accept vector instructions and compute them wrongly (emscripten#19619). This uses the kinds that
// the kernels do, on an argument that the compiler cannot know. The wrapper checks the result at start-up.
extern "C" EMSCRIPTEN_KEEPALIVE float vectorProbe(int rounds) {
  v128_t values = wasm_f32x4_const(1, -2, 3, -4);
  for (int round = 0; round < rounds; ++round) {
    const v128_t isNegative = wasm_f32x4_lt(values, wasm_f32x4_const_splat(0));
    if (!wasm_v128_any_true(isNegative)) break;
    const v128_t scaled = wasm_f32x4_mul(values, wasm_f32x4_const(0.5F, -0.25F, -1.5F, 2));
    const v128_t rotated = wasm_i32x4_shuffle(values, values, 1, 2, 3, 0);
    values = wasm_f32x4_add(scaled, wasm_v128_bitselect(rotated, values, isNegative));
  }
  const v128_t whole = wasm_i32x4_trunc_sat_f32x4(values);
  const v128_t sums =
      wasm_i32x4_dot_i16x8(wasm_i16x8_narrow_i32x4(whole, whole), wasm_i16x8_const(1, 3, 5, 7, 0, 0, 0, 0));
  return wasm_f32x4_extract_lane(values, 0) +
         static_cast<float>(wasm_i32x4_extract_lane(sums, 0) + wasm_i32x4_extract_lane(sums, 1));
}
