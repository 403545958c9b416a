#pragma once

#include "model/model.hpp"

namespace latentrec {

// Leaves the user's index in place, with nothing in it.
void forget(Model& model, int user);

}  // namespace latentrec
