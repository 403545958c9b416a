#pragma once

#include "model/model.hpp"

namespace latentrec {

// Migrates the arrays of a model saved in format 1 to those of the current format, which `fromArrays` checks.
std::vector<Array> migrateFormat1(std::vector<Array> arrays, const Shape& shape);

}  // namespace latentrec
