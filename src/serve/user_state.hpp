#pragma once

#include <memory>
#include <vector>

#include "model/term_sum.hpp"

namespace latentrec {

// What a sum of terms makes of one query: the weighted sum of what each term's scorer does. One instance
// serves many queries in turn, on one thread.
class UserState {
 public:
  explicit UserState(const TermSum& sum);

  void prepare(const Query& query);
  void moveTo(double time);

  float score(int item) const {
    float sum = 0;
    for (const Part& part : parts_) sum += part.term->weight * part.scorer->score(item);
    return sum;
  }
  float scoreUnknownItem();

  // Calls `visit` at least once with each item that the bound does not cover.
  void eachTouchedItem(Callback<void(int item)> visit) const;

  // Sets `vector` to go with `TermSum::embedItem`, and returns the offset.
  float embed(Vector& vector) const;

  // One for each entry of the query's history.
  Vector contributions(const Query& query, int item);

 private:
  struct Part {
    const Term* term;
    std::unique_ptr<TermScorer> scorer;
  };

  std::vector<Part> parts_;
};

}  // namespace latentrec
