#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

// Operations on rows of floats that are padded with zeros to a whole number of 128-bit vectors.
// `lanes` is that number: an int, or the compile-time constant that `withLanes` supplies.

namespace latentrec {

using Lanes = float __attribute__((vector_size(16)));
using Integers = int32_t __attribute__((vector_size(16)));
using Doubles = double __attribute__((vector_size(32)));
constexpr int kLaneWidth = 4;

constexpr int lanesFor(int width) { return (width + kLaneWidth - 1) / kLaneWidth; }
constexpr int padded(int width) { return lanesFor(width) * kLaneWidth; }

inline Lanes load(const float* row, int lane = 0) {
  Lanes value;
  std::memcpy(&value, row + kLaneWidth * lane, sizeof value);
  return value;
}

inline void store(float* row, int lane, Lanes value) {
  std::memcpy(row + kLaneWidth * lane, &value, sizeof value);
}

inline Lanes splat(float value) { return Lanes{value, value, value, value}; }

// The first `count` of `values`, at least one, followed by `absent` if they are fewer than four.
[[gnu::always_inline]] inline Lanes loadUpTo(const float* values, int count, float absent) {
  if (count >= kLaneWidth) return load(values);
  return Lanes{values[0], count > 1 ? values[1] : absent, count > 2 ? values[2] : absent, absent};
}

// The sum of the four elements, in each of them.
inline Lanes total(Lanes value) {
  value += __builtin_shufflevector(value, value, 2, 3, 0, 1);
  return value + __builtin_shufflevector(value, value, 1, 0, 3, 2);
}

// The sums of neighbouring elements: two from `a`, then two from `b`.
inline Lanes pairSums(Lanes a, Lanes b) {
  return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

// Which elements are not NaN.
// NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
inline Integers isGiven(Lanes values) { return values == values; }

// Whether a comparison held for any element.
inline bool isAny(Integers outcomes) {
#ifdef __wasm_simd128__
  return __builtin_wasm_any_true_v128(std::bit_cast<signed char __attribute__((vector_size(16)))>(outcomes));
#else
  return (outcomes[0] | outcomes[1] | outcomes[2] | outcomes[3]) != 0;
#endif
}

// Where `a` is NaN, so is the result.
inline Lanes least(Lanes a, Lanes b) { return b < a ? b : a; }
inline Lanes greatest(Lanes a, Lanes b) { return a < b ? b : a; }

template <int kCount>
using Fixed = std::integral_constant<int, kCount>;

// As many vectors as stay in registers while a loop adds to them.
constexpr int kPanelLanes = 8;

// Calls `kernel` with `lanes`, from 1 to kPanelLanes, as a compile-time constant.
template <int kCount = kPanelLanes, class Kernel>
inline void withFixedLanes(int lanes, Kernel&& kernel) {
  if constexpr (kCount > 1) {
    if (lanes < kCount) return withFixedLanes<kCount - 1>(lanes, kernel);
  }
  kernel(Fixed<kCount>{});
}

// Calls `kernel` with `lanes`: as a constant for short rows, where a loop would cost as much as its body.
template <class Kernel>
inline void withLanes(int lanes, Kernel&& kernel) {
  if (lanes >= 1 && lanes <= kPanelLanes) return withFixedLanes(lanes, kernel);
  kernel(lanes);
}

// Calls `visit(lane, slot)` for each lane, four to a turn of the loop. `slot` is below 4 and always a
// constant.
template <class Count, class Visit>
[[gnu::always_inline]] inline void eachLane(Count lanes, Visit visit) {
  int lane = 0;
  for (; lane + 4 <= lanes; lane += 4) {
    visit(lane, 0);
    visit(lane + 1, 1);
    visit(lane + 2, 2);
    visit(lane + 3, 3);
  }
  if (lane < lanes) visit(lane, 0);
  if (lane + 1 < lanes) visit(lane + 1, 1);
  if (lane + 2 < lanes) visit(lane + 2, 2);
}

// Calls `visit(lane)` for each lane, of which there is at least one, and for most rows with no loop. Each
// address is then a row's start plus a constant, which costs nothing; in a loop WebAssembly has to work each
// one out.
template <class Visit>
[[gnu::always_inline]] inline void eachLaneUnrolled(int lanes, Visit visit) {
  constexpr int kUnrolled = 32;
  const bool hasMore = [&]<int... kLane>(std::integer_sequence<int, kLane...>)
      __attribute__((always_inline)) {
    return ((visit(kLane), kLane + 1 < lanes) && ...);
  }
  (std::make_integer_sequence<int, kUnrolled>());
  if (!hasMore) return;
#pragma GCC unroll 1
  for (int lane = kUnrolled; lane < lanes; ++lane) visit(lane);
}

// The sum of `term(lane)` over the lanes, element by element.
template <class Count, class Term>
[[gnu::always_inline]] inline Lanes sumOfLanes(Count lanes, Term term) {
  // Adding to -0 is exact, so the compiler drops the first addition.
  Lanes sums[4] = {splat(-0.0F), splat(-0.0F), splat(-0.0F), splat(-0.0F)};
  eachLane(lanes, [&](int lane, int slot) { sums[slot] += term(lane); });
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Calls `visit(first, read)` on each four of `count` values in unpadded columns. `read(column, absent)` gives
// those of a column, with `absent` past the end and for a null column.
template <class Visit>
[[gnu::always_inline]] inline void eachFour(int count, Visit visit) {
#pragma GCC unroll 1
  for (int first = 0; first < count; first += kLaneWidth) {
    visit(first, [=](const float* column, float absent) {
      return column == nullptr ? splat(absent) : loadUpTo(column + first, count - first, absent);
    });
  }
}

// The dot products of `vector` with four rows, of at least one lane.
[[gnu::always_inline]] inline Lanes dotFour(const float* vector, const float* const* rows, int lanes) {
  Lanes sums[kLaneWidth] = {splat(-0.0F), splat(-0.0F), splat(-0.0F), splat(-0.0F)};
  eachLaneUnrolled(
      lanes, [&](int lane) __attribute__((always_inline)) {
        for (int row = 0; row < kLaneWidth; ++row) sums[row] += load(vector, lane) * load(rows[row], lane);
      });
  return pairSums(pairSums(sums[0], sums[1]), pairSums(sums[2], sums[3]));
}

float sumOf(const float* values, int count);

float dot(const float* a, const float* b, int lanes);

// y ← keep y + step x.
void blend(float* y, float keep, const float* x, float step, int lanes);

inline void addScaled(float* y, const float* x, float step, int lanes) { blend(y, 1, x, step, lanes); }

}  // namespace latentrec
