#include "train/catalog.hpp"

#include <stdexcept>

namespace latentrec {

#define DECLARE(name, function) Task function(Trainer&);
LATENTREC_ALGORITHMS(DECLARE)

Algorithm findAlgorithm(const std::string& name) {
#define MATCH(known, function) \
  if (name == (known)) return function;
  LATENTREC_ALGORITHMS(MATCH)
  throw std::invalid_argument("There is no algorithm named " + name + ".");
}

}  // namespace latentrec
