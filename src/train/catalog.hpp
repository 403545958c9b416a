#pragma once

#include <string>

#include "runtime/task.hpp"

// Every algorithm: its name, and the coroutine that trains it.
#define LATENTREC_ALGORITHMS(ENTRY)         \
  ENTRY("auto", trainAuto)                  \
  ENTRY("bayesian-mf", trainBayesianMf)     \
  ENTRY("fm", trainFm)                      \
  ENTRY("svd", trainSvd)                    \
  ENTRY("hebbian", trainHebbian)            \
  ENTRY("funk", trainFunk)                  \
  ENTRY("mf", trainMf)                      \
  ENTRY("biased-mf", trainBiasedMf)         \
  ENTRY("svd++", trainSvdPlusPlus)          \
  ENTRY("time-svd++", trainTimeSvdPlusPlus) \
  ENTRY("nmf", trainNmf)                    \
  ENTRY("rsnmf", trainRsnmf)                \
  ENTRY("implicit-als", trainImplicitAls)   \
  ENTRY("bpr", trainBpr)                    \
  ENTRY("item-knn", trainItemKnn)           \
  ENTRY("slope-one", trainSlopeOne)         \
  ENTRY("baseline", trainBaseline)          \
  ENTRY("popular", trainPopular)

namespace latentrec {

class Trainer;
using Algorithm = Task (*)(Trainer&);

// Throws for a name that is not in the catalog.
Algorithm findAlgorithm(const std::string& name);

}  // namespace latentrec
