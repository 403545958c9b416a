#pragma once

#include "model/model.hpp"

namespace latentrec {

// Adds the batch's rows, which may name users and items up to these counts. If it throws, nothing has
// changed.
void update(Model& model, const Batch& batch, int users, int items);

}  // namespace latentrec
