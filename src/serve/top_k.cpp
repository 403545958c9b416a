#include "serve/top_k.hpp"

namespace latentrec {
namespace {

constexpr auto kIsBetter = [](const Scored& a, const Scored& b) {
  return a.score > b.score || (a.score == b.score && a.index < b.index);
};

}  // namespace

void TopK::insert(Scored scored) {
  if (heap_.size() == capacity_) {
    if (heap_.empty() || !kIsBetter(scored, heap_.front())) return;
    std::pop_heap(heap_.begin(), heap_.end(), kIsBetter);
    heap_.pop_back();
  }
  if (heap_.empty()) heap_.reserve(capacity_);
  heap_.push_back(scored);
  std::push_heap(heap_.begin(), heap_.end(), kIsBetter);
  if (heap_.size() == capacity_) threshold_ = heap_.front().score;
}

std::vector<Scored> TopK::take() {
  std::sort_heap(heap_.begin(), heap_.end(), kIsBetter);
  return std::move(heap_);
}

}  // namespace latentrec
