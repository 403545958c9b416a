#include "train/als/alternating.hpp"

#include <cmath>

#include "data/grouping.hpp"
#include "linalg/products.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {

namespace {

// The root mean squared error on `rated`.
Task trainingError(const FactorTerm& term, const CsrMatrix& rated, double& error) {
  co_await parallelSum(Ranges(rated.starts, term.factors() + 16, 0), error, [&](int begin, int end) {
    double sum = 0;
    Vector products;
    for (int user = begin; user < end; ++user) {
      const Row row = rated[user];
      products.resize(padded(row.size));
      dotRows(products.data(), term.items.vectors, row.indices, row.size, term.users.vectors[user]);
      const float offset = term.mean + term.users.biases[user];
      for (int at = 0; at < row.size; ++at) {
        const double residual =
            row.ratings[at] - (offset + term.items.biases[row.indices[at]] + products[at]);
        sum += residual * residual;
      }
    }
    return sum;
  });
  error = std::sqrt(error / static_cast<double>(rated.size()));
}

}  // namespace

Task alternate(Trainer& trainer, FactorTerm& term, int epochs) {
  const CsrMatrix& byUser = trainer.rated();
  CsrMatrix byItem;
  co_await transpose(byUser, byItem);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    // Users go last, so that a stored user is exactly what their history folds in to.
    co_await completeRules(term);
    co_await foldInAll(term, term.items, byItem);
    co_await foldInAll(term, term.users, byUser);
    double loss = 0;
    co_await trainingError(term, byUser, loss);
    co_await trainer.endEpoch(epoch, epochs, loss);
  }
}

}  // namespace latentrec
