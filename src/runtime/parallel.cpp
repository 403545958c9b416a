#include "runtime/parallel.hpp"

#include <algorithm>
#include <numeric>

#ifdef LATENTREC_THREADS
#include "runtime/pool.hpp"
#endif

namespace latentrec {

#ifdef LATENTREC_THREADS

void useThreads(int count) { Loop::useThreads(std::min(count, kMostThreads)); }
int threadCount() { return Loop::threadCount(); }
int threadIndex() { return Loop::threadIndex(); }

Task parallelFor(int pieces, Callback<void(int)> body) {
  Loop loop(pieces, body);
  while (!loop.advance()) co_await Pause{};
}

#else

void useThreads(int /*count*/) {}
int threadCount() { return 1; }
int threadIndex() { return 0; }

Task parallelFor(int pieces, Callback<void(int)> body) {
  for (int piece = 0; piece < pieces; ++piece) {
    body(piece);
    if (pieces > 1) co_await Pause{};
  }
}

#endif

Ranges::Ranges(int rows, double costPerRow) {
  const int step = static_cast<int>(kPieceCost / (costPerRow + 32)) + 1;
  for (int end = 0; end < rows;) ends_.push_back(end += std::min(step, rows - end));
}

Ranges::Ranges(std::span<const uint32_t> starts, double costPerEntry, double costPerRow) {
  const int rows = static_cast<int>(starts.size()) - 1;
  double cost = 0;
  for (int row = 0; row < rows; ++row) {
    cost += (starts[row + 1] - starts[row]) * (costPerEntry + 8) + costPerRow + 32;
    if (cost < kPieceCost && row + 1 < rows) continue;
    ends_.push_back(row + 1);
    cost = 0;
  }
}

Task parallelFor(Ranges ranges, RangeBody body) {
  co_await parallelFor(ranges.size(), [&](int range) { body(ranges.begin(range), ranges.end(range)); });
}

Task parallelSum(Ranges ranges, double& sum, Callback<double(int, int)> body) {
  std::vector<double> parts(ranges.size());
  co_await parallelFor(ranges.size(),
                       [&](int range) { parts[range] = body(ranges.begin(range), ranges.end(range)); });
  sum = std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace latentrec
