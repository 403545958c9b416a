#include "train/neighbours/nearest.hpp"

#include <algorithm>

#include "data/grouping.hpp"
#include "model/terms/neighbour_mean.hpp"
#include "model/weights.hpp"
#include "runtime/parallel.hpp"
#include "train/factors/factor_terms.hpp"

namespace latentrec {
namespace {

// Alternating least squares, as in baseline.
Task fitBiases(const CsrMatrix& rated, NeighbourMeanTerm& term) {
  constexpr int kRounds = 4;
  for (int round = 0; round < kRounds; ++round) {
    Vector sums(rated.columns);
    Vector weights(rated.columns, term.biasShrinkage);
    co_await eachRow(rated, [&](int user) {
      const Row row = rated[user];
      const float bias = round == 0 ? 0 : term.userBias(row);
      for (int at = 0; at < row.size; ++at) {
        const float weight = softened(row.weight(at), term.heavyWeight);
        sums[row.indices[at]] += weight * (row.ratings[at] - term.mean - bias);
        weights[row.indices[at]] += weight;
      }
    });
    std::ranges::transform(sums, weights, term.biases.begin(), std::divides());
  }
}

}  // namespace

Task compareItems(Trainer& trainer, const CsrMatrix& values, const PairMeasure& measure, CsrMatrix& table) {
  CsrMatrix byItem;
  co_await transpose(values, byItem);
  // As the starts of rows whose lengths are the items' numbers of pairs. Only their differences are read.
  std::vector<uint32_t> costs{0};
  co_await eachRow(byItem, [&](int item) {
    uint64_t pairs = 0;
    for (const int user : byItem[item].touched())
      pairs += std::min(values.count(user), ItemComparer::kLongestRow);
    constexpr uint64_t kCostToChoose = 20;
    pairs += kCostToChoose * std::min<uint64_t>(pairs, values.columns);
    costs.push_back(costs.back() + static_cast<uint32_t>(std::min<uint64_t>(pairs, UINT32_MAX)));
  });

  const Ranges ranges(costs, 0, 0);
  constexpr int kPiecesPerReport = 64;
  PerThread<ItemComparer> comparers;
  table.columns = values.columns;
  table.starts.resize(values.columns + 1);
  for (int first = 0; first < ranges.size(); first += kPiecesPerReport) {
    const int count = std::min(kPiecesPerReport, ranges.size() - first);
    std::vector<Entries> found(count);
    co_await parallelFor(count, [&](int piece) {
      ItemComparer& comparer = comparers.own(measure, values.columns);
      for (int item = ranges.begin(first + piece); item < ranges.end(first + piece); ++item) {
        const Row users = byItem[item];
        for (int at = 0; at < users.size; ++at)
          comparer.add(item, users.ratings[at], values[users.indices[at]]);
        comparer.take(item, found[piece]);
        table.starts[item + 1] = static_cast<uint32_t>(found[piece].size());
      }
    });
    for (int piece = 0; piece < count; ++piece) {
      for (int item = ranges.begin(first + piece); item < ranges.end(first + piece); ++item)
        table.starts[item + 1] += static_cast<uint32_t>(table.size());
      const auto append = [](auto& to, const auto& from) { to.insert(to.end(), from.begin(), from.end()); };
      append(table.indices, found[piece].indices);
      append(table.ratings, found[piece].ratings);
      append(table.weights, found[piece].weights);
    }
    co_await trainer.report(0.99 * (first + count) / ranges.size(), 0, 0);
  }
}

Task fitNeighbourMean(Trainer& trainer, PairMeasure measure, float damping, float pseudoRatings) {
  const RatingStatistics& ratings = trainer.ratings;
  auto& term = addRater(trainer).add<NeighbourMeanTerm>();
  term.resize(trainer.model.data);
  term.measure = measure;
  term.mean = static_cast<float>(ratings.mean);
  term.heavyWeight = ratings.heavyWeight;
  term.biasShrinkage = static_cast<float>(pseudoRatings * ratings.typicalWeight);
  term.damping = std::max(static_cast<float>(damping * ratings.typicalWeight), 1e-37F);
  const CsrMatrix& rated = trainer.rated();
  co_await fitBiases(rated, term);

  CsrMatrix values;
  values.columns = rated.columns;
  values.starts = rated.starts;
  values.indices = rated.indices;
  values.ratings.resize(rated.size());
  co_await eachRow(rated, [&](int user) {
    const float bias = term.userBias(rated[user]);
    for (uint32_t at = rated.starts[user]; at < rated.starts[user + 1]; ++at)
      values.ratings[at] = term.valueOf(rated.indices[at], rated.ratings[at], bias);
  });
  co_await compareItems(trainer, values, measure, term.table);
  co_await trainer.endEpoch(1, 1, 0);
}

}  // namespace latentrec
