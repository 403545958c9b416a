#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace latentrec {

// An undo log. Unless it is committed, it takes back every change when it is destroyed, the latest first.
// Taking a change back must not throw, and so must not allocate.
class Transaction {
 public:
  Transaction() = default;
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  ~Transaction() {
    for (; !undo_.empty(); undo_.pop_back()) undo_.back()();
  }

  // Call this before making the change that `undo` takes back.
  void onRollback(std::function<void()> undo) { undo_.push_back(std::move(undo)); }

  // Makes a change, such as a swap, that takes itself back when it is made again.
  void toggle(std::function<void()> change) { undo_.emplace_back(std::move(change))(); }

  void commit() { undo_.clear(); }

 private:
  std::vector<std::function<void()>> undo_;
};

}  // namespace latentrec
