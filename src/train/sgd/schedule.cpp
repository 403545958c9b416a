#include "train/sgd/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

constexpr double kCacheBytes = 384 << 10;

// A block takes this many users' groups in turn. Their rows stay in the nearest cache, and no step waits for
// the last.
constexpr uint32_t kUsersInTurn = 8;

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

// The rows from `begin` to `end`, shuffled in short runs. Within a run the processor sees which row is
// coming.
std::vector<int> shuffledInRuns(int begin, int end, Random& random) {
  const int length = std::clamp((end - begin) / 32, 1, 32);
  std::vector<int> firsts;
  for (int first = begin; first < end; first += length) firsts.push_back(first);
  random.shuffle(std::span(firsts));
  std::vector<int> rows;
  for (const int first : firsts) {
    for (int row = first; row < std::min(first + length, end); ++row) rows.push_back(row);
  }
  return rows;
}

}  // namespace

Task Schedule::build(Trainer& trainer, int width, float offset) {
  const CsrMatrix& rated = trainer.rated();
  const auto size = static_cast<double>(rated.size());
  const double rowBytes = width * static_cast<double>(sizeof(float));
  // More ranges of items suit the cache and more threads, but leave more of each user's groups part empty.
  const double perUser = size / rated.rows();
  const double wanted = std::clamp(std::max(4.0, rated.columns * rowBytes / kCacheBytes), perUser / 32,
                                   std::max(perUser / 8, 2.0));
  // A block is from one to a few pieces of work.
  const double work = size * (width + 16);
  itemRanges_ = std::max(1, static_cast<int>(std::min(wanted, std::sqrt(work / kPieceCost))) / 2 * 2);
  userRanges_ = itemRanges_ * (1 + static_cast<int>(work / itemRanges_ / itemRanges_ / (3 * kPieceCost)));

  const std::vector<int> userStarts = cut(rated.counts(), rated.size(), userRanges_);
  const std::vector<int> itemStarts = cut(trainer.ratedCounts(), rated.size(), itemRanges_);
  starts_.assign(userRanges_ * itemRanges_ + 1, 0);
  // For each user, where their entries in each range of items end.
  std::vector<int> ends(static_cast<size_t>(rated.rows()) * itemRanges_);
  const auto endsOf = [&](int user) { return ends.data() + static_cast<size_t>(user) * itemRanges_; };
  co_await parallelFor(userRanges_, [&](int users) {
    for (int user = userStarts[users]; user < userStarts[users + 1]; ++user) {
      const Row row = rated[user];
      for (int items = 0, first = 0; items < itemRanges_; first = endsOf(user)[items++]) {
        endsOf(user)[items] = first + countBelow(row.touched().subspan(first), itemStarts[items + 1]);
        starts_[users * itemRanges_ + items + 1] += packetsFor(endsOf(user)[items] - first);
      }
    }
  });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  groups_.resize(starts_.back());

  const uint64_t seed = trainer.random.next();
  const float heavyWeight = trainer.ratings.heavyWeight;
  co_await parallelFor(userRanges_, [&](int users) {
    Random random(Random(seed + users).next());
    const std::vector<int> order = shuffledInRuns(userStarts[users], userStarts[users + 1], random);
    std::vector<int> firsts;
    for (int items = 0; items < itemRanges_; ++items) {
      const int number = users * itemRanges_ + items;
      const std::span block(groups_.data() + starts_[number], groups_.data() + starts_[number + 1]);
      // The block is filled as a table with a column for each user in turn, and read by its rows.
      uint32_t place = 0;
      for (const int user : order) {
        const Row row = rated[user];
        const int end = endsOf(user)[items];
        firsts.clear();
        for (int first = items == 0 ? 0 : endsOf(user)[items - 1]; first < end; first += kPacketSize)
          firsts.push_back(first);
        random.shuffle(std::span(firsts));
        for (const int first : firsts) {
          block[place] = groupOf(user, row, first, std::min(end - first, kPacketSize), offset, heavyWeight);
          place += kUsersInTurn;
          if (place >= block.size()) place = place % kUsersInTurn + 1;
        }
      }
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
