#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/task.hpp"

namespace latentrec {

// How many threads, the caller's included, the loops that start from now on may use. Without
// LATENTREC_THREADS there is only ever the caller's.
void useThreads(int count);
int threadCount();
constexpr int kMostThreads = 64;
// Below kMostThreads, and 0 for the caller.
int threadIndex();

// Working space that is too large to set up for each piece of a loop. A piece must leave it as it found it.
template <class Scratch>
class PerThread {
 public:
  // This thread's, which is made from `arguments` on first use.
  template <class... Arguments>
  Scratch& own(const Arguments&... arguments) {
    std::unique_ptr<Scratch>& scratch = slots_[threadIndex()];
    if (!scratch) scratch = std::make_unique<Scratch>(arguments...);
    return *scratch;
  }

 private:
  std::array<std::unique_ptr<Scratch>, kMostThreads> slots_;
};

// The parallel loop: calls `body(piece)` for each piece below `pieces`, in any order and on any thread.
// The caller runs pieces too and pauses after each; it pauses rather than waits for the other threads.
// Callers cut work into pieces by the data alone, so results do not depend on the number of threads.
Task parallelFor(int pieces, Callback<void(int piece)> body);

// In multiply-adds. A fraction of a millisecond: long enough to hide the cost of handing it out, short enough
// to share evenly.
constexpr double kPieceCost = 4e6;

// Consecutive ranges of rows, each about one piece of work.
class Ranges {
 public:
  Ranges(int rows, double costPerRow);
  // For the rows of a sparse matrix, whose entries begin at `starts`.
  Ranges(std::span<const uint32_t> starts, double costPerEntry, double costPerRow);

  int size() const { return static_cast<int>(ends_.size()); }
  int begin(int range) const { return range == 0 ? 0 : ends_[range - 1]; }
  int end(int range) const { return ends_[range]; }

 private:
  std::vector<int> ends_;
};

using RangeBody = Callback<void(int begin, int end)>;
Task parallelFor(Ranges ranges, RangeBody body);

// Adds up what `body` returns for each range, in their order.
Task parallelSum(Ranges ranges, double& sum, Callback<double(int begin, int end)> body);

}  // namespace latentrec
