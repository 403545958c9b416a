#pragma once

#include <memory>
#include <vector>

#include "model/model.hpp"
#include "model/signal_scorer.hpp"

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

  // Sets `vector` to go with `TermSum::embedItem`, and returns the offset.
  float embed(Vector& vector) const;

  // One for each entry of the query's history.
  Vector contributions(const Query& query, int item);

  // The rest is for a blend.

  const Profile& profile() const { return *profile_; }
  const SignalScorer& signalScorer(size_t term) const {
    return static_cast<SignalScorer&>(*parts_[term].scorer);
  }

  // Sets `bounds` to at least each item's score, less rounding, and hardly more, followed by padding.
  void findBounds(const BlendIndex& index, const Dataset& data, Vector& bounds);

 private:
  struct Part {
    const Term* term;
    std::unique_ptr<TermScorer> scorer;
  };

  const BlendRule* blend_;
  // The scorers point to it, so it must stay in place when this moves.
  std::unique_ptr<Profile> profile_;
  std::vector<Part> parts_;
};

}  // namespace latentrec
