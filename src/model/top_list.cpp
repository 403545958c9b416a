#include "model/top_list.hpp"

namespace latentrec {
namespace {

constexpr auto kIsBetter = [](const Scored& a, const Scored& b) {
  return a.score > b.score || (a.score == b.score && a.index < b.index);
};

}  // namespace

void TopList::insert(Scored scored) {
  if (heap_.size() == capacity_) {
    if (heap_.empty() || !kIsBetter(scored, heap_.front())) return;
    std::pop_heap(heap_.begin(), heap_.end(), kIsBetter);
    heap_.pop_back();
  }
  heap_.push_back(scored);
  std::push_heap(heap_.begin(), heap_.end(), kIsBetter);
  if (heap_.size() == capacity_) threshold_ = heap_.front().score;
}

const std::vector<Scored>& TopList::take() {
  std::sort_heap(heap_.begin(), heap_.end(), kIsBetter);
  taken_.swap(heap_);
  heap_.clear();
  threshold_ = kLowest;
  return taken_;
}

std::vector<uint8_t> Selection::blocked(int size) const {
  std::vector<uint8_t> flags(size, only ? 1 : 0);
  if (only) {
    for (const int index : *only) flags[index] = 0;
  }
  for (const int index : exclude) flags[index] = 1;
  return flags;
}

}  // namespace latentrec
