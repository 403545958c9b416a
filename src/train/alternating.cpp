#include "train/alternating.hpp"

#include <cmath>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "linalg/products.hpp"
#include "model/fold_in.hpp"

namespace latentrec {

Task foldInAll(const Scorer& scorer, Side& side, const Sparse& rows, const Sparse* attributes) {
  const double width = padded(scorer.factors() + 1);
  const double perEntry = side.rule.kind <= Rule::Kind::whole ? width * (width / 2 + 8) : width;
  co_await parallelFor(Ranges(rows, perEntry + 64, perEntry * width / 2 + 1000), [&](int begin, int end) {
    FoldIn foldIn(scorer, side);
    for (int row = begin; row < end; ++row) {
      side.write(row,
                 foldIn.solve(rows[row], attributes != nullptr ? attributes->rowOrEmpty(row) : Row{}, row));
      side.constants[row] = foldIn.constant();
    }
  });
}

Task trainingError(const Scorer& scorer, const Sparse& rated, double& error) {
  co_await parallelSum(Ranges(rated, scorer.factors() + 16, 0), error, [&](int begin, int end) {
    double sum = 0;
    Vector products;
    for (int user = begin; user < end; ++user) {
      const Row row = rated[user];
      products.resize(padded(row.size));
      dotRows(products.data(), scorer.items.vectors, row.indices, row.size, scorer.users.vectors[user]);
      const float offset = scorer.mean + scorer.users.biases[user];
      for (int at = 0; at < row.size; ++at) {
        const double residual =
            row.ratings[at] - (offset + scorer.items.biases[row.indices[at]] + products[at]);
        sum += residual * residual;
      }
    }
    return sum;
  });
  error = std::sqrt(error / static_cast<double>(rated.size()));
}

Task alternate(Trainer& trainer, Scorer& scorer, int epochs) {
  const Sparse& byUser = trainer.rated();
  Sparse byItem;
  co_await transpose(byUser, byItem);
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    // Users go last, so that a stored user is exactly what their history folds in to.
    co_await completeRules(scorer);
    co_await foldInAll(scorer, scorer.items, byItem);
    co_await foldInAll(scorer, scorer.users, byUser);
    double loss = 0;
    co_await trainingError(scorer, byUser, loss);
    co_await trainer.endEpoch(epoch, epochs, loss);
  }
}

}  // namespace latentrec
