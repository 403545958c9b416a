#include "train/spectrum.hpp"

#include <algorithm>

#include "model/spectral.hpp"
#include "train/strengths.hpp"

namespace latentrec {

Task decompose(Trainer& trainer, int rank, double fraction, Spectrum& spectrum) {
  constexpr int kPasses = 4;
  spectrum.strength = preferences(trainer, spectrum.dislikes);
  Operator matrix;
  Sparse& scaled = matrix.byRow;
  double energy = 0;
  co_await weigh(trainer.interactions(), spectrum.strength, scaled, energy);

  Vector itemScales(trainer.items());
  std::transform(trainer.itemCounts().begin(), trainer.itemCounts().end(), itemScales.begin(),
                 spectral::itemScale);
  spectrum.shares.assign(trainer.items(), 0);
  const auto size = static_cast<float>(scaled.size());
  energy = 0;
  co_await eachRow(scaled, [&](int user) {
    float* const values = scaled.ratings.data() + scaled.starts[user];
    const Row row = scaled[user];
    float squares = 0;
    for (int at = 0; at < row.size; ++at) {
      values[at] = spectral::interest(values[at]);
      squares += values[at] * values[at];
      spectrum.shares[row.indices[at]] += values[at] / size;
    }
    const float userScale = spectral::userScale(squares);
    squares = 0;
    for (int at = 0; at < row.size; ++at) {
      values[at] *= userScale * itemScales[row.indices[at]];
      squares += values[at] * values[at];
    }
    energy += squares;
  });
  spectrum.meanSquare = energy / size;
  co_await transpose(scaled, matrix.byColumn);

  const auto unexplained = [&](double captured) { return std::max(1 - captured / energy, 0.0); };
  co_await truncatedSvd(matrix, rank, kPasses, trainer.random, spectrum.svd, [&](int pass, double captured) {
    // Until the ratings have been fitted, their error is that of the mean.
    return trainer.report(fraction * pass / kPasses, 0,
                          trainer.ratings.count > 0 ? trainer.ratings.spread : unexplained(captured));
  });
  const Vector& values = spectrum.svd.values;
  double captured = 0;
  for (const float value : values) captured += value * value;
  spectrum.unexplained = unexplained(captured);
  if (trainer.ratings.count == 0) co_return;

  Table leading =
      spectrum.svd.vectors.withWidth(std::min<int>(kFootprintWidth, static_cast<int>(values.size())));
  for (int item = 0; item < leading.rows(); ++item) {
    for (int factor = 0; factor < leading.width(); ++factor) leading[item][factor] /= values[factor];
  }
  co_await matrix.apply(false, leading, spectrum.userVectors);
}

}  // namespace latentrec
