#pragma once

#include <vector>

#include "data/csr_matrix.hpp"

namespace latentrec {

// The rows that `update` has added since training, call by call. It lets them be taken back exactly, and be
// published in steps of several people.
struct Journal : Rows {
  enum Mark {
    // The row raised its item's count.
    kIsNewPair = 1,
    // A step may end after this row, which was the last of a call.
    kEndsCall = 2,
    // The people up to this row do not count toward a later step.
    kRestartsCount = 4,
    // Its item was removed. The row stays, empty, so that the steps end where they did.
    kIsVoid = 8,
    kAllMarks = 15,
  };

  std::vector<int> marks;
  // The rows from here on wait for `settle`, which will have to read at least `waitingWork` entries.
  size_t settled = 0;
  size_t waitingWork = 0;
  // The items whose new descriptions wait too.
  std::vector<int> waitingItems;

  size_t waiting() const { return size() - settled + waitingItems.size(); }

  bool has(size_t row, Mark mark) const { return (marks[row] & mark) != 0; }

  // Drops the rows from `count` on, without allocating.
  void truncate(size_t count) {
    resizeLike(*this, count);
    users.resize(count);
    marks.resize(count);
    dropAbsentColumns();
  }
};

}  // namespace latentrec
