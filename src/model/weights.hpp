#pragma once

#include "linalg/kernels.hpp"

namespace latentrec {

// What the weights of ratings count for. Up to `heavy` they count in full, and beyond it they level off
// toward twice that, so that a few heavy ratings do not decide a fit.
template <class Weights>
inline Weights softened(Weights weights, float heavy) {
  return weights > heavy ? heavy * (2 - heavy / weights) : weights;
}

}  // namespace latentrec
