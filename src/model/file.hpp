#pragma once

#include <vector>

#include "model/model.hpp"

// A model as the arrays of a saved file. The wrapper owns the container around them, and the ids.
namespace latentrec {

std::vector<Array> toArrays(const Model& model, SaveOptions options);

// Throws unless the arrays make a whole model of that shape, on which every operation is safe.
Model fromArrays(std::vector<Array> arrays, const Shape& shape);

// Throws if `archive` has arrays that nothing has read.
void requireAllRead(Archive& archive);

}  // namespace latentrec
