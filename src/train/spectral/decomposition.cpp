#include "train/spectral/decomposition.hpp"

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"

#include "train/preferences.hpp"

namespace latentrec {

Task decompose(Trainer& trainer, const CsrMatrix& interactions, DecompositionPlan plan,
               Decomposition& decomposition) {
  decomposition.strength = preferences(trainer, decomposition.dislikes);
  Operator matrix;
  CsrMatrix& scaled = matrix.byRow;
  double energy = 0;
  co_await weigh(interactions, decomposition.strength, scaled, energy);

  co_await countColumns(interactions, decomposition.itemCounts);
  Vector itemScales(trainer.items());
  std::transform(decomposition.itemCounts.begin(), decomposition.itemCounts.end(), itemScales.begin(),
                 [](int count) { return kSpectralScaling.itemScale(static_cast<float>(count)); });
  decomposition.shares.assign(trainer.items(), 0);
  const auto size = static_cast<float>(scaled.size());
  energy = 0;
  co_await eachRow(scaled, [&](int user) {
    float* const values = scaled.ratings.data() + scaled.starts[user];
    const Row row = scaled[user];
    float squares = 0;
    for (int at = 0; at < row.size; ++at) {
      values[at] = kSpectralScaling.interest(values[at]);
      squares += values[at] * values[at];
      decomposition.shares[row.indices[at]] += values[at] / size;
    }
    const float userScale = kSpectralScaling.userScale(squares);
    squares = 0;
    for (int at = 0; at < row.size; ++at) {
      values[at] *= userScale * itemScales[row.indices[at]];
      squares += values[at] * values[at];
    }
    energy += squares;
  });
  decomposition.meanSquare = energy / size;
  co_await transpose(scaled, matrix.byColumn);

  const auto unexplained = [&](double captured) { return std::max(1 - captured / energy, 0.0); };
  const double from = trainer.progress().fraction;
  const auto report = [&](int pass, double captured) {
    // Until the ratings have been fitted, their error is that of the mean.
    return trainer.report(from + (plan.fraction - from) * pass / plan.passes, 0,
                          trainer.ratings.count > 0 ? trainer.ratings.spread : unexplained(captured));
  };
  co_await truncatedSvd(matrix, plan.rank, plan.passes, trainer.random, decomposition.svd, report);
  decomposition.rank = plan.rank;
  const Vector& values = decomposition.svd.values;
  decomposition.unexplained = unexplained(decomposition.svd.energy());
  if (trainer.ratings.count == 0 || &interactions != &trainer.interactions()) co_return;

  DenseMatrix leading =
      decomposition.svd.vectors.withWidth(std::min<int>(kImplicitFeatures, static_cast<int>(values.size())));
  for (int item = 0; item < leading.rows(); ++item) {
    for (int factor = 0; factor < leading.width(); ++factor) leading[item][factor] /= values[factor];
  }
  co_await matrix.apply(false, leading, decomposition.userVectors);
}

}  // namespace latentrec
