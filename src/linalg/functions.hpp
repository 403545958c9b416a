#pragma once

#include <numbers>

#include "linalg/kernels.hpp"

// Elementary functions of four values at once.
namespace latentrec {

// The natural logarithm of positive values, to about six digits.
[[gnu::always_inline]] inline Packet logOf(Packet values) {
  // value = 2^exponent · m with m between √½ and √2, and log m = 2 atanh((m − 1) / (m + 1)).
  constexpr int kBitsOfRootHalf = 0x3F3504F3;
  const auto bits = std::bit_cast<IntPacket>(values);
  const IntPacket exponent = (bits - kBitsOfRootHalf) >> 23;
  const auto mantissa = std::bit_cast<Packet>(bits - (exponent << 23));
  const Packet t = (mantissa - 1) / (mantissa + 1);
  const Packet square = t * t;
  return __builtin_convertvector(exponent, Packet) * std::numbers::ln2_v<float> +
         t * (2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7))));
}

// e to the power of values, which count as at least −80 and at most 80, to about five digits.
[[gnu::always_inline]] inline Packet expOf(Packet values) {
  // Adding this leaves a small value's nearest integer in the low bits.
  constexpr float kRounder = 0x1.8p23F;
  values = least(greatest(values, splat(-80)), splat(80));
  const Packet rounded = values * std::numbers::log2e_v<float> + kRounder;
  const Packet rest = values - (rounded - kRounder) * std::numbers::ln2_v<float>;
  const Packet series = 1 + rest * (1 + rest * (1.0F / 2 + rest * (1.0F / 6 + rest * (1.0F / 24))));
  const auto exponent = std::bit_cast<IntPacket>(rounded) - std::bit_cast<int>(kRounder);
  return std::bit_cast<Packet>(std::bit_cast<IntPacket>(series) + exponent * (1 << 23));
}

}  // namespace latentrec
