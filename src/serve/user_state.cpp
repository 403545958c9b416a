#include "serve/user_state.hpp"

namespace latentrec {

UserState::UserState(const TermSum& sum) {
  for (const auto& term : sum.terms) parts_.push_back({term.get(), term->scorer()});
}

void UserState::prepare(const Query& query) {
  for (const Part& part : parts_) part.scorer->prepare(query);
}

void UserState::moveTo(double time) {
  for (const Part& part : parts_) part.scorer->moveTo(time);
}

float UserState::scoreUnknownItem() {
  float sum = 0;
  for (const Part& part : parts_) sum += part.term->weight * part.scorer->scoreUnknownItem();
  return sum;
}

void UserState::eachTouchedItem(Callback<void(int)> visit) const {
  for (const Part& part : parts_) {
    for (const int item : part.scorer->touchedItems()) visit(item);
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
