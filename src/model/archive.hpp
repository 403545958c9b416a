#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace latentrec {

// One named array of a saved model, in little-endian bytes.
struct Array {
  // "int8", "int32", "float32" or "float64".
  std::string type;
  std::string name;
  // Values per row of a table; 1 for anything else.
  int columns = 1;
  std::vector<uint8_t> bytes;
};

// Without `withUsers`, nothing that belongs to one user is kept. `isSmall` rounds large tables to eight bits.
std::vector<Array> toArrays(const Model& model, bool withUsers, bool isSmall);

// Throws unless the arrays make a whole model, on which every operation is safe.
Model fromArrays(std::vector<Array> arrays);

}  // namespace latentrec
