#pragma once

#include "model/blend_rule.hpp"

namespace latentrec {

// How every blend reads a history.
inline BlendRule blendRule(Strength strength) {
  constexpr double kMinute = 60'000;
  return {.strength = std::move(strength),
          .fullPresence = 0.25F,
          .recentDecay = 0.7F,
          .latestDecay = 3,
          .mediumLength = 6,
          .longLength = 60,
          .visitGap = 30 * kMinute};
}

}  // namespace latentrec
