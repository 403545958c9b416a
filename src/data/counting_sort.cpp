#include "data/counting_sort.hpp"

#include <algorithm>
#include <numeric>

#include "runtime/parallel.hpp"

namespace latentrec {

std::vector<uint32_t> sortedPlaces(std::span<const int> keys, int keyCount) {
  std::vector<uint32_t> next(keyCount + 1);
  for (const int key : keys) ++next[key + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<uint32_t> places(keys.size());
  for (size_t at = 0; at < keys.size(); ++at) places[at] = next[keys[at]]++;
  return places;
}

// Each part is visited in order, a bounded range at a time.
Task CountingSort::eachPart(Callback<void(size_t, size_t, size_t)> visit) const {
  const size_t length = (keys_.size() + firsts_.size() - 1) / firsts_.size();
  for (size_t done = 0; done < length; done += 2 * kEntriesPerPause) {
    if (done > 0) co_await Pause{};
    co_await parallelFor(static_cast<int>(firsts_.size()), [&](int part) {
      const size_t begin = part * length + done;
      const size_t end = std::min({begin + 2 * kEntriesPerPause, (part + 1) * length, keys_.size()});
      if (begin < end) visit(part, begin, end);
    });
  }
}

Task CountingSort::count(std::span<const int> keys, int keyCount) {
  keys_ = keys;
  // A part has counters of its own, which must cost less than its entries.
  const size_t parts = std::clamp<size_t>(keys.size() / (kEntriesPerPause + 4 * keyCount), 1, threadCount());
  firsts_.assign(parts, std::vector<uint32_t>(keyCount));
  co_await eachPart([&](size_t part, size_t begin, size_t end) {
    uint32_t* const counts = firsts_[part].data();
    for (const int key : keys.subspan(begin, end - begin)) ++counts[key];
  });
  starts.assign(keyCount + 1, 0);
  uint32_t total = 0;
  for (int key = 0; key < keyCount; ++key) {
    for (std::vector<uint32_t>& firsts : firsts_) total += std::exchange(firsts[key], total);
    starts[key + 1] = total;
  }
}

Task CountingSort::place(Callback<void(size_t, std::span<const uint32_t>)> visit) const {
  std::vector<std::vector<uint32_t>> nexts = firsts_;
  co_await eachPart([&](size_t part, size_t begin, size_t end) {
    constexpr size_t kBatch = 2048;
    uint32_t places[kBatch];
    uint32_t* const next = nexts[part].data();
    for (; begin < end; begin += kBatch) {
      uint32_t* place = places;
      for (const int key : keys_.subspan(begin, std::min(kBatch, end - begin))) *place++ = next[key]++;
      visit(begin, {places, place});
    }
  });
}

Task CountingSort::sortEntries(std::vector<int>& ids, Entries& entries) const {
  co_await sort(ids);
  co_await sort(entries.ratings);
  co_await sort(entries.weights);
  co_await sort(entries.times);
}

}  // namespace latentrec
