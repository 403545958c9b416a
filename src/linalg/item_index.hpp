#pragma once

#include <cstdint>
#include <vector>

#include "linalg/dense_matrix.hpp"
#include "runtime/callback.hpp"

namespace latentrec {

// Maximum inner product search: finds the few items that could be in a top list without scoring the rest.
// Items are sorted by norm into panels, which are skipped whole when even a perfect match falls short, and
// otherwise scored in 16-bit integers with a bound on the error. It never drops an item that belongs, so
// lists stay exact.
class ItemIndex {
 public:
  // `embed(item, vector)` writes the `factors` values of one of `items`, and returns its bias.
  ItemIndex(std::vector<int> items, int factors, Callback<float(int item, float* vector)> embed);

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

  // Adds at least `vector · item vector + item bias`, and hardly more, to `bounds[item]` for each item.
  void addBounds(const float* vector, float* bounds, std::vector<int16_t>& query) const;

 private:
  static constexpr int kPanelItems = kPanelPackets * kPacketSize;

  struct Panel {
    float norm = 0;
    float bias = 0;
  };

  // Rounds `vector` into `query`, and returns its norm.
  float quantizeQuery(const float* vector, std::vector<int16_t>& query) const;
  // Writes a bound for each item of the panel. `reach` is the product of the query's norm and the panel's.
  void boundPanel(size_t panel, float reach, const std::vector<int16_t>& query, float* bounds) const;

  int factors_;
  int pairs_;
  // How far a product can be from its rounded one, as a share of the reach.
  float tolerance_;
  std::vector<int> items_;
  // In the order of `items_`, and then -∞ to fill the last panel.
  Vector biases_;
  std::vector<Panel> panels_;
  // By panel, then pair of factors, then item.
  std::vector<int16_t, LineAllocator<int16_t>> values_;
};

}  // namespace latentrec
