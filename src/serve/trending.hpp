#pragma once

#include "serve/arrangement.hpp"

namespace latentrec {

// The items that are likely to be chosen most in the near future, or overall on data without times.
Lists trending(const Model& model, const Arrangement& arrangement);

}  // namespace latentrec
