// A factorization machine (Rendle, 2010), fitted variationally. The features of each side sum to one vector
// and one bias: a row's attributes and what it touched give its prior mean, and its own id the rest.

#include "train/bayesian/bayesian_mf.hpp"

namespace latentrec {

Task trainFm(Trainer& trainer) {
  Decomposition decomposition;
  co_await decompose(trainer, trainer.interactions(), {kImplicitFeatures, 0.15}, decomposition);
  const BayesianFeatures features{.hasTouched = true, .periods = trainer.options.resolveInteger("bins", 30)};
  co_await fitBayesian(trainer, std::move(decomposition), "factors", features);
}

}  // namespace latentrec
