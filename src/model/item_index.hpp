#pragma once

#include <cstdint>
#include <vector>

#include "model/scorer.hpp"

namespace latentrec {

// Finds the few items that could be in a top list without scoring the rest. Items are sorted by norm into
// panels, which are skipped whole when even a perfect match falls short, and otherwise scored in 16-bit
// integers with a bound on the error. It never drops an item that belongs, so lists stay exact.
class ItemIndex {
 public:
  // `items` are those of the scorer to cover. Their vectors and biases must not change afterwards.
  ItemIndex(const Scorer& scorer, std::vector<int> items);

  class Listener {
   public:
    // Takes an item that may reach the threshold, and returns the threshold from now on.
    virtual float offer(int item) = 0;

   protected:
    ~Listener() = default;
  };

  // Offers each item whose `vector · item vector + item bias` may be at least the threshold, which starts at
  // -∞. `query` is scratch space: threads that allocated for each search would queue for the allocator.
  void search(const float* vector, Listener& listener, std::vector<int16_t>& query) const;

 private:
  static constexpr int kPanelItems = kPanelLanes * kLaneWidth;

  struct Panel {
    float norm = 0;
    float bias = 0;
  };

  int factors_;
  int pairs_;
  std::vector<int> items_;
  // The most that each item's bias can be on any date; -∞ where the last panel has no item.
  Vector biases_;
  std::vector<Panel> panels_;
  // By panel, then pair of factors, then item.
  std::vector<int16_t, LineAllocator<int16_t>> values_;
};

}  // namespace latentrec
