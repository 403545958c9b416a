#include "train/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/parallel.hpp"

namespace latentrec {
namespace {

constexpr double kCacheBytes = 384 << 10;
constexpr double kFewestPerBlock = 2048;
constexpr double kMostWorkPerBlock = 2e6;

// Cuts consecutive rows into parts with near-equal numbers of entries, and returns where each starts, then
// the end.
std::vector<int> cut(const std::vector<int>& counts, uint64_t total, int parts) {
  std::vector<int> starts;
  uint64_t before = 0;
  for (int row = 0; row < std::ssize(counts); before += counts[row++]) {
    while (std::ssize(starts) < parts && starts.size() * total <= (before + counts[row] / 2) * parts)
      starts.push_back(row);
  }
  starts.resize(parts + 1, static_cast<int>(counts.size()));
  return starts;
}

// Calls `visit(range, first, count)` for the entries of `row` in each range of items.
template <class Visit>
void eachRun(const Row& row, const std::vector<int>& itemStarts, Visit visit) {
  for (int range = 0, first = 0; first < row.size; ++range) {
    const auto end = static_cast<int>(
        std::lower_bound(row.indices + first, row.indices + row.size, itemStarts[range + 1]) - row.indices);
    visit(range, first, end - first);
    first = end;
  }
}

}  // namespace

Task Schedule::build(Trainer& trainer, int width, float offset) {
  const Sparse& rated = trainer.rated();
  const auto size = static_cast<double>(rated.size());
  const double rowBytes = width * static_cast<double>(sizeof(float));
  // More ranges of items suit the cache and more threads, but leave more of each user's groups part empty.
  const double perUser = size / rated.rows();
  const double wanted = std::clamp(std::max(4.0, rated.columns * rowBytes / kCacheBytes), perUser / 32,
                                   std::max(perUser / 8, 2.0));
  itemRanges_ = std::max(1, static_cast<int>(std::min(wanted, std::sqrt(size / kFewestPerBlock))) / 2 * 2);
  const double perDiagonal = size / itemRanges_ / itemRanges_;
  const double layers = std::max(rated.rows() * rowBytes / kCacheBytes / itemRanges_,
                                 perDiagonal * (width + 16) / kMostWorkPerBlock);
  userRanges_ = itemRanges_ * (1 + static_cast<int>(std::min(layers, perDiagonal / kFewestPerBlock)));

  const std::vector<int> userStarts = cut(rated.counts(), rated.size(), userRanges_);
  const std::vector<int> itemStarts = cut(trainer.ratedCounts(), rated.size(), itemRanges_);
  starts_.assign(userRanges_ * itemRanges_ + 1, 0);
  co_await parallelFor(userRanges_, [&](int users) {
    for (int user = userStarts[users]; user < userStarts[users + 1]; ++user) {
      eachRun(rated[user], itemStarts, [&](int items, int, int count) {
        starts_[users * itemRanges_ + items + 1] += lanesFor(count);
      });
    }
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  groups_.reserve(starts_.back());
  co_await inRanges(starts_.back(), [&](size_t, size_t end) { groups_.resize(end); });

  const uint64_t seed = trainer.random.next();
  const float heaviest = heaviestStep(trainer.ratings);
  co_await parallelFor(userRanges_, [&](int users) {
    Random random(Random(seed + users).next());
    std::vector<uint32_t> filled(itemRanges_);
    for (int user = userStarts[users]; user < userStarts[users + 1]; ++user) {
      const Row row = rated[user];
      eachRun(row, itemStarts, [&](int items, int first, int count) {
        Group* const block = groups_.data() + starts_[users * itemRanges_ + items];
        for (; count > 0; first += kLaneWidth, count -= kLaneWidth) {
          // Each group swaps with a random one before it, which shuffles the block as it fills.
          const uint32_t last = filled[items]++;
          const uint32_t place = random.below(last + 1);
          block[last] = block[place];
          block[place] = groupOf(user, row, first, std::min(count, kLaneWidth), offset, heaviest);
        }
      });
    }
  });
}

Task Schedule::sweep(Random& random, double& sum, Callback<double(std::span<const Group>)> visit) const {
  std::vector<int> diagonals(userRanges_);
  std::iota(diagonals.begin(), diagonals.end(), 0);
  random.shuffle(std::span(diagonals));
  std::vector<double> sums(itemRanges_);
  for (const int diagonal : diagonals) {
    co_await parallelFor(itemRanges_, [&](int items) {
      const int users = diagonal / itemRanges_ * itemRanges_ + (diagonal + items) % itemRanges_;
      const int block = users * itemRanges_ + items;
      sums[items] += visit(groups().subspan(starts_[block], starts_[block + 1] - starts_[block]));
    });
    if (itemRanges_ == 1) co_await Pause{};
  }
  sum = std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace latentrec
