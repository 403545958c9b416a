#include "train/summary.hpp"

#include <algorithm>

#include "data/parallel.hpp"
#include "linalg/kernels.hpp"

namespace latentrec {
namespace {

// Of some ratings. The sums are of distances from one rating, so that a scale far from zero keeps its
// precision.
struct Tally {
  int count;
  float low;
  float high;
  float heaviest;
  double sum;
  double squares;
  double logWeights;
};

Tally tally(const Row& row, float origin) {
  Integers counts{};
  Lanes low = splat(origin);
  Lanes high = low;
  Lanes heaviest{};
  Doubles sums{};
  Doubles squares{};
  Tally result{0, origin, origin};
  eachFour(row.size, [&](int /*first*/, auto read) {
    const Lanes given = read(row.ratings, kAbsent);
    const Integers isRated = isGiven(given);
    const Lanes ratings = isRated ? given : splat(origin);
    counts -= isRated;
    low = least(low, ratings);
    high = greatest(high, ratings);
    const Doubles distances = __builtin_convertvector(ratings, Doubles) - origin;
    sums += distances;
    squares += distances * distances;
    if (row.weights == nullptr) return;
    const Lanes weights = isRated ? read(row.weights, 1) : splat(1);
    heaviest = greatest(heaviest, isRated ? weights : splat(0));
    result.logWeights += std::log(static_cast<double>(weights[0]) * weights[1] * weights[2] * weights[3]);
  });
  for (int place = 0; place < kLaneWidth; ++place) {
    result.count += counts[place];
    result.low = std::min(result.low, low[place]);
    result.high = std::max(result.high, high[place]);
    result.heaviest = std::max(result.heaviest, heaviest[place]);
    result.sum += sums[place];
    result.squares += squares[place];
  }
  return result;
}

}  // namespace

Task summarize(const Sparse& entries, Summary& summary) {
  const auto first = std::find_if(entries.ratings.begin(), entries.ratings.end(),
                                  [](float rating) { return !std::isnan(rating); });
  if (first == entries.ratings.end()) co_return;
  const float origin = summary.low = summary.high = *first;
  const Ranges ranges(static_cast<int>(entries.size()), 0);
  std::vector<Tally> parts(ranges.size());
  co_await parallelFor(ranges.size(), [&](int range) {
    parts[range] = tally(entries.view(ranges.begin(range), ranges.end(range)), origin);
  });
  double sum = 0;
  double squares = 0;
  double weights = 0;
  summary.heaviest = entries.weights.empty() ? 1 : 0;
  for (const Tally& part : parts) {
    summary.count += part.count;
    summary.low = std::min(summary.low, part.low);
    summary.high = std::max(summary.high, part.high);
    summary.heaviest = std::max(summary.heaviest, part.heaviest);
    sum += part.sum;
    squares += part.squares;
    weights += part.logWeights;
  }
  const auto count = static_cast<double>(summary.count);
  const double variance = squares / count - (sum / count) * (sum / count);
  summary.mean = origin + sum / count;
  summary.spread = variance > 1e-24 ? std::sqrt(variance) : std::max(std::abs(summary.mean) / 4, 0.25);
  summary.typicalWeight = std::exp(static_cast<float>(weights / count));
  summary.support = count / (entries.rows() + entries.columns);
}

Task keepRated(const Sparse& all, Sparse& rated) {
  rated.columns = all.columns;
  co_await eachRow(all, [&](int user) {
    const Row row = all[user];
    for (int at = 0; at < row.size; ++at) {
      if (row.isRated(at)) rated.push(row[at]);
    }
    rated.starts.push_back(rated.size());
  });
}

}  // namespace latentrec
