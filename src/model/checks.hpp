#pragma once

#include "model/model.hpp"

// What a model from a file must satisfy before anything else may touch it.
namespace latentrec {

// Throws an error that names `part` unless `holds`.
void require(bool holds, const char* part);

// Whether the ratings and weights are ones that could have been given.
bool hasSoundValues(const Entries& entries);

// Shapes agree, indices are in range and numbers are finite.
void check(const Model& model);

}  // namespace latentrec
