#include "train/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/parallel.hpp"

namespace latentrec {
namespace {

constexpr double kCacheBytes = 256 << 10;
constexpr double kFewestPerBlock = 2048;
constexpr double kMostWorkPerBlock = 2e6;
constexpr double kRangesToShare = 8;

// Cuts consecutive rows into `ranges` parts with near-equal numbers of entries.
std::vector<int> rangeOfEach(std::vector<int> counts, size_t total, int ranges) {
  uint64_t before = 0;
  for (int& count : counts) {
    const uint64_t middle = before + count / 2;
    before += count;
    count = std::min(static_cast<int>(middle * ranges / total), ranges - 1);
  }
  return counts;
}

}  // namespace

Task Schedule::build(Trainer& trainer, const Sparse& entries, int width, float offset) {
  const auto size = static_cast<double>(entries.size());
  const double bytes = (static_cast<double>(entries.rows()) + entries.columns) * width * sizeof(float);
  const double wanted =
      std::max({kRangesToShare, bytes / kCacheBytes, std::sqrt(size * (width + 16) / kMostWorkPerBlock)});
  ranges_ = std::max(1, static_cast<int>(std::min(wanted + 1, std::sqrt(size / kFewestPerBlock))) / 2 * 2);

  std::vector<int> counts(entries.rows());
  for (int user = 0; user < entries.rows(); ++user) counts[user] = entries.count(user);
  const std::vector<int> userRanges = rangeOfEach(counts, entries.size(), ranges_);
  co_await countColumns(entries, counts);
  const std::vector<int> itemRanges = rangeOfEach(counts, entries.size(), ranges_);

  // The blocks of one range of users are together, so each range is laid out on its own.
  starts_.assign(ranges_ * ranges_ + 1, 0);
  samples_.reserve(entries.size());
  co_await inRanges(entries.size(), [&](size_t, size_t end) { samples_.resize(end); });
  const uint64_t seed = trainer.random.next();
  co_await parallelFor(ranges_, [&](int range) {
    const auto firstUserOf = [&](int of) {
      return static_cast<int>(std::lower_bound(userRanges.begin(), userRanges.end(), of) -
                              userRanges.begin());
    };
    const int begin = firstUserOf(range);
    const int end = firstUserOf(range + 1);
    std::vector<uint32_t> next(ranges_ + 1);
    next[0] = entries.starts[begin];
    for (uint32_t at = next[0]; at < entries.starts[end]; ++at) ++next[itemRanges[entries.indices[at]] + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    const std::vector<uint32_t> starts = next;
    std::copy(starts.begin() + 1, starts.end(), &starts_[range * ranges_ + 1]);

    Random random(Random(seed + range).next());
    for (int user = begin; user < end; ++user) {
      const Row row = entries[user];
      for (int at = 0; at < row.size; ++at) {
        // Each sample swaps with a random one before it, which shuffles the block as it fills.
        const int column = itemRanges[row.indices[at]];
        const uint32_t last = next[column]++;
        const uint32_t place = starts[column] + random.below(last - starts[column] + 1);
        samples_[last] = samples_[place];
        samples_[place] = {user, row.indices[at], row.rating(at) - offset,
                           row.weights == nullptr ? 1 : stepWeight(row.weights[at], trainer.ratings)};
      }
    }
  });
}

Task Schedule::sweep(Random& random, double& sum, std::function<double(std::span<Sample>)> visit) {
  std::vector<int> shifts(ranges_);
  std::iota(shifts.begin(), shifts.end(), 0);
  random.shuffle(std::span(shifts));
  std::vector<double> sums(ranges_);
  for (const int shift : shifts) {
    co_await parallelFor(ranges_, [&](int range) {
      sums[range] += visit(block(range * ranges_ + (range + shift) % ranges_));
    });
  }
  sum = std::accumulate(sums.begin(), sums.end(), 0.0);
  if (ranges_ == 1) co_await Pause{};
}

}  // namespace latentrec
