#pragma once

#include <algorithm>
#include <cmath>

// The scaling of the default ranker. Its trainer decomposes userScale · interest · itemScale ≈ U S Vᵀ, and an
// item's vector is its row of V times `rowScale`. Saved models depend on these constants.
namespace latentrec::spectral {

// In the decomposition even a dislike counts for something: the user did choose the item.
inline float interest(float strength) { return strength > 0.3F ? strength : 0.3F; }

// `energy` is the sum of the user's squared interests.
inline float userScale(float energy) { return std::pow(energy + 20, -0.45F); }

inline float itemScale(int count) { return std::pow(static_cast<float>(count + 30), -0.3F); }

// `leverage` is how much an item predicts itself; dividing by the rest takes that out, as EASE does.
inline float rowScale(int count, float leverage) {
  return 1 /
         (std::max(1 - leverage, 0.05F) * itemScale(count) * std::pow(static_cast<float>(count + 10), 0.25F));
}

// How far a history of this length speaks for itself, from 0 to 1.
inline float maturity(int count) { return 1 - 5 / static_cast<float>(std::max(count, 5)); }

// The share of the crowd's taste that a history of this length starts with. The shortest get less, because
// the list must answer to a first click, and an empty one has nothing else.
inline float crowdShare(int count) {
  return count > 0 && count < 5 ? std::sqrt(static_cast<float>(count) / 5) : 1 - maturity(count);
}

// Turns an item's row of V into its vector, and returns the item's constant: what its vector is multiplied
// by when it is added to a user's. `shrink` is the users' gain.
inline float scaleItem(float* vector, const float* shrink, int factors, int count) {
  float leverage = 0;
  for (int factor = 0; factor < factors; ++factor)
    leverage += vector[factor] * vector[factor] * shrink[factor];
  const float scale = rowScale(count, leverage);
  for (int factor = 0; factor < factors; ++factor) vector[factor] *= scale;
  return itemScale(count) / scale;
}

}  // namespace latentrec::spectral
