#include "train/rating_statistics.hpp"

#include <algorithm>

#include "model/weights.hpp"
#include "runtime/parallel.hpp"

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
  IntPacket counts{};
  Packet low = splat(origin);
  Packet high = low;
  Packet heaviest{};
  DoublePacket sums{};
  DoublePacket squares{};
  Tally result{0, origin, origin};
  eachFour(row.size, [&](int /*first*/, auto read) {
    const Packet given = read(row.ratings, kAbsent);
    const IntPacket isRated = isGiven(given);
    const Packet ratings = isRated ? given : splat(origin);
    counts -= isRated;
    low = least(low, ratings);
    high = greatest(high, ratings);
    const DoublePacket distances = __builtin_convertvector(ratings, DoublePacket) - origin;
    sums += distances;
    squares += distances * distances;
    if (row.weights == nullptr) return;
    const Packet weights = isRated ? read(row.weights, 1) : splat(1);
    heaviest = greatest(heaviest, isRated ? weights : splat(0));
    result.logWeights += std::log(static_cast<double>(weights[0]) * weights[1] * weights[2] * weights[3]);
  });
  for (int place = 0; place < kPacketSize; ++place) {
    result.count += counts[place];
    result.low = std::min(result.low, low[place]);
    result.high = std::max(result.high, high[place]);
    result.heaviest = std::max(result.heaviest, heaviest[place]);
    result.sum += sums[place];
    result.squares += squares[place];
  }
  return result;
}

Task summarizeWeights(Row all, RatingStatistics& summary) {
  double sum = 0;
  double squares = 0;
  co_await inRanges(all.size, [&](size_t begin, size_t end) {
    for (auto at = static_cast<int>(begin); at < static_cast<int>(end); ++at) {
      const double weight = all.isRated(at) ? softened(all.weights[at], summary.heavyWeight) : 0;
      sum += weight;
      squares += weight * weight;
    }
  });
  summary.typicalWeight = squares / sum;
  summary.heaviest = softened(summary.heaviest, summary.heavyWeight);
}

}  // namespace

Task summarize(const CsrMatrix& entries, RatingStatistics& summary) {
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
  summary.support = count / (entries.rows() + entries.columns);
  summary.heavyWeight *= std::exp(static_cast<float>(weights / count));
  if (!entries.weights.empty()) co_await summarizeWeights(entries.view(), summary);
}

Task keepEntries(const CsrMatrix& all, Callback<bool(float)> keeps, CsrMatrix& kept) {
  kept.columns = all.columns;
  co_await eachRow(all, [&](int user) {
    const Row row = all[user];
    for (int at = 0; at < row.size; ++at) {
      if (keeps(row.rating(at))) kept.push(row[at]);
    }
    kept.starts.push_back(kept.size());
  });
}

}  // namespace latentrec
