#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

// Operations on rows of floats that are padded with zeros to a whole number of packets. A packet, as in
// Eigen, is the four values of one 128-bit SIMD register. `packets` is a row's number of them: an int, or the
// compile-time constant that `withPackets` supplies.
//
// Most of the engine is compiled for size, so what an inner loop calls is marked to be inlined.

namespace latentrec {

using Packet = float __attribute__((vector_size(16)));
using IntPacket = int32_t __attribute__((vector_size(16)));
using DoublePacket = double __attribute__((vector_size(32)));
constexpr int kPacketSize = 4;

constexpr int packetsFor(int width) { return (width + kPacketSize - 1) / kPacketSize; }
constexpr int padded(int width) { return packetsFor(width) * kPacketSize; }

[[gnu::always_inline]] inline Packet load(const float* row, int packet = 0) {
  Packet value;
  std::memcpy(&value, row + kPacketSize * packet, sizeof value);
  return value;
}

[[gnu::always_inline]] inline void store(float* row, int packet, Packet value) {
  std::memcpy(row + kPacketSize * packet, &value, sizeof value);
}

[[gnu::always_inline]] inline Packet splat(float value) { return Packet{value, value, value, value}; }

// The first `count` of `values`, at least one, followed by `absent` if they are fewer than four.
[[gnu::always_inline]] inline Packet loadUpTo(const float* values, int count, float absent) {
  if (count >= kPacketSize) return load(values);
  return Packet{values[0], count > 1 ? values[1] : absent, count > 2 ? values[2] : absent, absent};
}

// The sum of the four elements, in each of them.
[[gnu::always_inline]] inline Packet total(Packet value) {
  value += __builtin_shufflevector(value, value, 2, 3, 0, 1);
  return value + __builtin_shufflevector(value, value, 1, 0, 3, 2);
}

// The sums of neighbouring elements: two from `a`, then two from `b`.
[[gnu::always_inline]] inline Packet pairSums(Packet a, Packet b) {
  return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
}

// Which elements are not NaN.
// NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself.
[[gnu::always_inline]] inline IntPacket isGiven(Packet values) { return values == values; }

// Whether a comparison held for any element.
[[gnu::always_inline]] inline bool isAny(IntPacket outcomes) {
#ifdef __wasm_simd128__
  return __builtin_wasm_any_true_v128(std::bit_cast<signed char __attribute__((vector_size(16)))>(outcomes));
#else
  return (outcomes[0] | outcomes[1] | outcomes[2] | outcomes[3]) != 0;
#endif
}

// Where `a` is NaN, so is the result.
[[gnu::always_inline]] inline Packet least(Packet a, Packet b) { return b < a ? b : a; }
[[gnu::always_inline]] inline Packet greatest(Packet a, Packet b) { return a < b ? b : a; }

template <int kCount>
using Fixed = std::integral_constant<int, kCount>;

// As many packets as stay in registers while a loop adds to them.
constexpr int kPanelPackets = 8;

// Calls `kernel` with `packets`, from 1 to kPanelPackets, as a compile-time constant.
template <int kCount = kPanelPackets, class Kernel>
inline void withFixedPackets(int packets, Kernel&& kernel) {
  if constexpr (kCount > 1) {
    if (packets < kCount) return withFixedPackets<kCount - 1>(packets, kernel);
  }
  kernel(Fixed<kCount>{});
}

// Calls `kernel` with `packets`: as a constant for short rows, where a loop would cost as much as its body.
template <class Kernel>
inline void withPackets(int packets, Kernel&& kernel) {
  if (packets >= 1 && packets <= kPanelPackets) return withFixedPackets(packets, kernel);
  kernel(packets);
}

// Calls `visit(packet, slot)` for each packet, four to a turn of the loop. `slot` is below 4 and always a
// constant.
template <class Count, class Visit>
[[gnu::always_inline, gnu::flatten]] inline void eachPacket(Count packets, Visit visit) {
  int packet = 0;
  for (; packet + 4 <= packets; packet += 4) {
    visit(packet, 0);
    visit(packet + 1, 1);
    visit(packet + 2, 2);
    visit(packet + 3, 3);
  }
  if (packet < packets) visit(packet, 0);
  if (packet + 1 < packets) visit(packet + 1, 1);
  if (packet + 2 < packets) visit(packet + 2, 2);
}

// Calls `visit(packet)` for each packet, of which there is at least one, and for most rows with no loop. Each
// address is then a row's start plus a constant, which costs nothing; in a loop WebAssembly has to work each
// one out.
template <class Visit>
[[gnu::always_inline]] inline void eachPacketUnrolled(int packets, Visit visit) {
  constexpr int kUnrolled = 32;
  const bool hasMore = [&]<int... kPacket>(std::integer_sequence<int, kPacket...>)
      __attribute__((always_inline)) {
    return ((visit(kPacket), kPacket + 1 < packets) && ...);
  }
  (std::make_integer_sequence<int, kUnrolled>());
  if (!hasMore) return;
#pragma GCC unroll 1
  for (int packet = kUnrolled; packet < packets; ++packet) visit(packet);
}

// The sum of `term(packet)` over the packets, element by element.
template <class Count, class Term>
[[gnu::always_inline]] inline Packet sumOfPackets(Count packets, Term term) {
  // Adding to -0 is exact, so the compiler drops the first addition.
  Packet sums[4] = {splat(-0.0F), splat(-0.0F), splat(-0.0F), splat(-0.0F)};
  eachPacket(packets, [&](int packet, int slot) { sums[slot] += term(packet); });
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Calls `visit(first, read)` on each four of `count` values in unpadded columns. `read(column, absent)` gives
// those of a column, with `absent` past the end and for a null column.
template <class Visit>
[[gnu::always_inline, gnu::flatten]] inline void eachFour(int count, Visit visit) {
#pragma GCC unroll 1
  for (int first = 0; first < count; first += kPacketSize) {
    visit(
        first, [=](const float* column, float absent) __attribute__((always_inline)) {
          return column == nullptr ? splat(absent) : loadUpTo(column + first, count - first, absent);
        });
  }
}

// The dot products of `vector` with four rows, of at least one packet.
[[gnu::always_inline]] inline Packet dotFour(const float* vector, const float* const* rows, int packets) {
  Packet sums[kPacketSize] = {splat(-0.0F), splat(-0.0F), splat(-0.0F), splat(-0.0F)};
  eachPacketUnrolled(
      packets, [&](int packet) __attribute__((always_inline)) {
        for (int row = 0; row < kPacketSize; ++row)
          sums[row] += load(vector, packet) * load(rows[row], packet);
      });
  return pairSums(pairSums(sums[0], sums[1]), pairSums(sums[2], sums[3]));
}

float sumOf(const float* values, int count);

float dot(const float* a, const float* b, int packets);

// y ← b y + a x.
void axpby(float* y, float b, const float* x, float a, int packets);

// y ← y + a x.
inline void axpy(float* y, const float* x, float a, int packets) { axpby(y, 1, x, a, packets); }

}  // namespace latentrec
