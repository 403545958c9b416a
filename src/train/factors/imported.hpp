#pragma once

#include <string>

#include "model/model.hpp"
#include "train/options.hpp"

namespace latentrec {

// The rows' factors end to end, and a bias for each row.
struct ImportedSide {
  Vector values;
  Vector biases;
};

struct ImportedFactors {
  // What they were trained as: "mf", "biased-mf" or "implicit-als".
  std::string algorithm;
  ImportedSide users;
  ImportedSide items;
};

// Serves factors that were trained elsewhere. `options` are those of their algorithm, and "mean".
Task importFactors(ImportedFactors factors, Options& options, Model& model);

}  // namespace latentrec
