#include "serve/user_state.hpp"

namespace latentrec {

UserState::UserState(const TermSum& sum) : blend_(sum.blend ? &*sum.blend : nullptr) {
  if (blend_ != nullptr) profile_ = std::make_unique<Profile>();
  for (const auto& term : sum.terms) parts_.push_back({term.get(), term->scorer()});
}

void UserState::prepare(const Query& query) {
  Query read = query;
  if (blend_ != nullptr) profile_->read(*blend_, query);
  read.profile = profile_.get();
  for (const Part& part : parts_) part.scorer->prepare(read);
}

void UserState::moveTo(double time) {
  for (const Part& part : parts_) part.scorer->moveTo(time);
}

float UserState::scoreUnknownItem() {
  float sum = 0;
  for (const Part& part : parts_) sum += part.term->weight * part.scorer->scoreUnknownItem();
  return sum;
}

void UserState::findBounds(const BlendIndex& index, const Dataset& data, Vector& bounds) {
  setZeros(bounds, padded(data.items));
  for (size_t term = 0; term < parts_.size(); ++term) {
    auto& scorer = static_cast<SignalScorer&>(*parts_[term].scorer);
    scorer.addBounds(index.byTerm[term], bounds);
    if (parts_[term].term->embeddingWidth() == 0) continue;
    for (const int item : data.coldItems) {
      if (item < index.coveredItems) bounds[item] += scorer.score(item);
    }
    for (int item = index.coveredItems; item < data.items; ++item) bounds[item] += scorer.score(item);
  }
}

float UserState::embed(Vector& vector) const {
  float offset = 0;
  size_t end = 0;
  for (const Part& part : parts_) {
    const size_t begin = std::exchange(end, end + part.term->embeddingWidth());
    if (vector.size() < end) vector.resize(end);
    offset += part.term->weight * part.scorer->embedQuery(vector.data() + begin);
    for (size_t at = begin; at < end; ++at) vector[at] *= part.term->weight;
  }
  return offset;
}

Vector UserState::contributions(const Query& query, int item) {
  Vector sums(query.history.size);
  for (const Part& part : parts_) {
    const Vector own = part.scorer->contributions(query, item);
    for (size_t at = 0; at < own.size(); ++at) sums[at] += part.term->weight * own[at];
  }
  return sums;
}

}  // namespace latentrec
