#include "train/spectrum.hpp"

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "model/spectral.hpp"
#include "train/strengths.hpp"

namespace latentrec {

namespace {

constexpr int kMostGrownRank = 512;
// Users and items times rank: about 130 MB.
constexpr int kMostValues = 1 << 25;

// Whether the last singular value is nearly as large as the leading ones and clear of what noise would give,
// as when a catalogue has more separate categories than there are factors.
bool cutsThroughPattern(const Trainer& trainer, const Vector& values, int rank, double energy) {
  if (std::ssize(values) < rank) return false;
  const double noiseEdge = std::sqrt(energy / trainer.users()) + std::sqrt(energy / trainer.items());
  return values.back() > 0.55 * values[rank / 16] && values.back() > 1.15 * noiseEdge;
}

}  // namespace

Task decompose(Trainer& trainer, int rank, bool mayGrow, double fraction, Spectrum& spectrum) {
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
  // Each try starts from the same draws, so that asking for the final rank gives the same result.
  const Random start = trainer.random;
  const int mostRank = std::min(kMostGrownRank, kMostValues / (trainer.users() + trainer.items()));
  for (double reached = 0;; rank *= 2) {
    trainer.random = start;
    const double from = reached;
    co_await truncatedSvd(
        matrix, rank, kPasses, trainer.random, spectrum.svd, [&](int pass, double captured) {
          reached = from + (fraction - from) * pass / kPasses;
          // Until the ratings have been fitted, their error is that of the mean.
          return trainer.report(reached, 0,
                                trainer.ratings.count > 0 ? trainer.ratings.spread : unexplained(captured));
        });
    if (!mayGrow || 2 * rank > mostRank || !cutsThroughPattern(trainer, spectrum.svd.values, rank, energy))
      break;
    spectrum.svd = TruncatedSvd();
  }
  spectrum.rank = rank;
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
