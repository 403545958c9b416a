#pragma once

#include <string>

#include "model/model.hpp"
#include "train/settings.hpp"

namespace latentrec {

// One row of `factors` values, laid end to end, per bias.
struct ImportedSide {
  Vector values;
  Vector biases;
};

// Serves factors that were trained elsewhere as `algorithm`: "mf", "biased-mf" or "implicit-als".
// `settings` hold that algorithm's options, and "mean".
Task importFactors(std::string algorithm, Settings& settings, ImportedSide users, ImportedSide items,
                   Model& model);

}  // namespace latentrec
