#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace latentrec {

struct Scored {
  int index;
  float score;
};

// Keeps the best few of the scores offered to it. Of two equal scores, the lower index is the better.
class TopK {
 public:
  explicit TopK(int capacity) : capacity_(capacity) {}

  // No lower score can get in.
  float threshold() const { return threshold_; }

  [[gnu::always_inline]] void offer(int index, float score) {
    if (!(score < threshold_)) insert({index, score == score ? score : kLowest});
  }

  // Hands over the list, best first.
  std::vector<Scored> take();

 private:
  static constexpr float kLowest = -std::numeric_limits<float>::infinity();
  void insert(Scored scored);

  size_t capacity_;
  float threshold_ = kLowest;
  // A heap with the worst on top.
  std::vector<Scored> heap_;
};

}  // namespace latentrec
