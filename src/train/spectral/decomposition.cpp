#include "train/spectral/decomposition.hpp"

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"

#include "train/preferences.hpp"

namespace latentrec {

namespace {

constexpr int kMostGrownRank = 512;
// Users and items times rank: about 130 MB.
constexpr int kMostValues = 1 << 25;

// Whether the last singular value is nearly as large as the leading ones and clear of what noise would give,
// as when a catalogue has more separate categories than there are factors.
bool cutsThroughPattern(const Trainer& trainer, const Vector& values, int rank, double energy) {
  constexpr double kFlatRatio = 0.55;
  constexpr double kNoiseMargin = 1.15;
  if (std::ssize(values) < rank) return false;
  // The largest singular value of a random matrix with the same squared norm.
  const double noiseEdge = std::sqrt(energy / trainer.users()) + std::sqrt(energy / trainer.items());
  return values.back() > kFlatRatio * values[rank / 16] && values.back() > kNoiseMargin * noiseEdge;
}

}  // namespace

Task decompose(Trainer& trainer, int rank, bool mayGrow, double fraction, Decomposition& decomposition) {
  constexpr int kPasses = 4;
  decomposition.strength = preferences(trainer, decomposition.dislikes);
  Operator matrix;
  CsrMatrix& scaled = matrix.byRow;
  double energy = 0;
  co_await weigh(trainer.interactions(), decomposition.strength, scaled, energy);

  Vector itemScales(trainer.items());
  std::transform(trainer.itemCounts().begin(), trainer.itemCounts().end(), itemScales.begin(),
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
  // Each try starts from the same draws, so that asking for the final rank gives the same result.
  const Random start = trainer.random;
  const int mostRank = std::min(kMostGrownRank, kMostValues / (trainer.users() + trainer.items()));
  for (double reached = 0;; rank *= 2) {
    trainer.random = start;
    const double from = reached;
    co_await truncatedSvd(
        matrix, rank, kPasses, trainer.random, decomposition.svd, [&](int pass, double captured) {
          reached = from + (fraction - from) * pass / kPasses;
          // Until the ratings have been fitted, their error is that of the mean.
          return trainer.report(reached, 0,
                                trainer.ratings.count > 0 ? trainer.ratings.spread : unexplained(captured));
        });
    if (!mayGrow || 2 * rank > mostRank ||
        !cutsThroughPattern(trainer, decomposition.svd.values, rank, energy))
      break;
    decomposition.svd = TruncatedSvd();
  }
  decomposition.rank = rank;
  const Vector& values = decomposition.svd.values;
  decomposition.unexplained = unexplained(decomposition.svd.energy());
  if (trainer.ratings.count == 0) co_return;

  DenseMatrix leading =
      decomposition.svd.vectors.withWidth(std::min<int>(kImplicitFeatures, static_cast<int>(values.size())));
  for (int item = 0; item < leading.rows(); ++item) {
    for (int factor = 0; factor < leading.width(); ++factor) leading[item][factor] /= values[factor];
  }
  co_await matrix.apply(false, leading, decomposition.userVectors);
}

}  // namespace latentrec
