#include "model/taste.hpp"

#include <cmath>

#include "data/grouping.hpp"

namespace latentrec {

People::People(const Model& model, Batch batch)
    : model_(model), users_(std::move(batch.users)), attributes_(std::move(batch.attributes)) {
  if (batch.rows.size() > 0)
    groupByUser(std::move(batch.rows), size(), model.itemCount(), histories_).finish();
}

People::~People() = default;

Person People::operator[](int position) const {
  const int user = users_[position];
  if (user >= 0) return {user, model_.histories[user], model_.userAttributes[user]};
  return {-1, histories_.rowOrEmpty(position), attributes_.rowOrEmpty(position)};
}

Novelty::Novelty(const Scorer& scorer, int item, float amount) {
  const float fame = amount * std::log(1 + static_cast<float>(scorer.items.counts[item]) / 10);
  scale = std::exp(-scorer.noveltyExponent * fame);
  offset = -scorer.noveltyPenalty * fame;
}

Taste::Taste(const Scorer& scorer) : scorer_(scorer) {}
Taste::~Taste() = default;

FoldIn& Taste::foldIn() {
  if (!foldIn_) foldIn_ = std::make_unique<FoldIn>(scorer_, scorer_.users);
  return *foldIn_;
}

void Taste::become(const Person& person, double time) {
  if (person.user >= 0) {
    scorer_.users.read(person.user, values_);
  } else {
    values_ = foldIn().solve(person.history, person.attributes);
  }
  if (!scorer_.calendar.isUsed()) return;
  timeless_ = values_;
  timeline_ = Timeline(scorer_.calendar, scorer_.factors(), person.history);
  timeTerms_ = person.user >= 0 ? &scorer_.timeTerms[person.user] : &foldIn().timeTerms();
  moveTo(time);
}

void Taste::moveTo(double time) {
  const Calendar& calendar = scorer_.calendar;
  if (!calendar.isUsed()) return;
  const int day = dayOf(time) == kNoDay ? calendar.lastDay : dayOf(time);
  bin_ = calendar.binOf(day);
  values_ = timeless_;
  timeline_.termsOn(day, terms_);
  float bias = values_[scorer_.factors()];
  Timeline::add(terms_, *timeTerms_, values_.data(), bias);
  values_[scorer_.factors()] = bias;
}

double Taste::rating(int item) {
  if (item >= 0 && item < scorer_.items.rows()) return scorer_.link(score(item));
  if (unknownItem_.empty()) unknownItem_ = FoldIn(scorer_, scorer_.items).solve({});
  float sum = offset() + unknownItem_[scorer_.factors()];
  for (int factor = 0; factor < scorer_.factors(); ++factor) sum += values_[factor] * unknownItem_[factor];
  return scorer_.link(sum);
}

Vector Taste::contributions(const Person& person, int item) {
  if (person.user >= 0) foldIn().solve(person.history, person.attributes);
  return foldIn().contributions(person.history, item);
}

}  // namespace latentrec
