#include "model/checks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <stdexcept>
#include <string>

namespace latentrec {
namespace {

// The limits that training keeps to. They bound what a small file can make serving allocate.
constexpr int kMostFactors = 1024;
constexpr int kMostBins = 1000;

bool isFinite(const Vector& values) {
  return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
}

bool isFinite(const Table& table) { return std::isfinite(table.largestMagnitude()); }

bool hasWidthOrNone(const Table& table, int width) {
  return (table.width() == 0 || table.width() == width) && isFinite(table);
}

void check(const Curve& curve) {
  const bool rises = std::is_sorted(curve.inputs.begin(), curve.inputs.end());
  require(curve.inputs.size() == curve.outputs.size() && isFinite(curve.inputs) && isFinite(curve.outputs) &&
              rises,
          "strength");
}

void check(const Side& side, int rows, int factors) {
  require(side.rows() == rows && side.factors() == factors && isFinite(side.vectors), "vectors");
  require(isFinite(side.biases), "biases");
  require(
      std::ssize(side.counts) == rows && std::all_of(side.counts.begin(), side.counts.end(),
                                                     [](int count) { return count >= 0 && count < 1 << 30; }),
      "counts");
  require(hasWidthOrNone(side.footprints, factors + 1), "footprints");
  require(std::ssize(side.constants) == rows && isFinite(side.constants), "constants");
  const Rule& rule = side.rule;
  for (const Vector* vector :
       {&rule.penalty, &rule.penaltyPerEntry, &rule.centre, &rule.slope, &rule.gain, &rule.padding}) {
    require(std::ssize(*vector) == padded(factors + 1) && isFinite(*vector), "rule");
  }
  require(hasWidthOrNone(rule.attributes, factors + 1), "attributes");
  require(hasWidthOrNone(rule.emptyRow, factors + 1) &&
              (rule.emptyRow.empty() || rule.emptyRow.rows() == rule.attributes.rows() + 1),
          "emptyRow");
  require(hasWidthOrNone(rule.gram, factors) && rule.gram.rows() == rule.gram.width(), "gram");
}

void check(const Scorer& scorer, const Model& model) {
  require(scorer.factors() <= kMostFactors, "vectors");
  check(scorer.users, model.userCount(), scorer.factors());
  check(scorer.items, model.itemCount(), scorer.factors());
  check(scorer.strength.ofRating);
  check(scorer.strength.ofWeight);
  const Rule::Kind kind = scorer.users.rule.kind;
  require(kind == scorer.items.rule.kind, "kind");
  require(kind != Rule::Kind::count || scorer.factors() == 0, "vectors");
  // Attributes are indexed by the rater's tables.
  const auto fits = [](const Side& side, const Side& rater) {
    return side.rule.attributes.empty() || side.rule.attributes.rows() == rater.rule.attributes.rows();
  };
  require(fits(scorer.users, model.rater().users) && fits(scorer.items, model.rater().items), "attributes");
  require(scorer.link.low <= scorer.link.high, "link");
  require(scorer.noveltyExponent >= 0 && scorer.noveltyPenalty >= 0, "novelty");

  const Calendar& calendar = scorer.calendar;
  require(calendar.firstDay <= calendar.lastDay && calendar.binBiases.width() <= kMostBins &&
              isFinite(calendar.binBiases),
          "calendar");
  require(!calendar.isUsed() || (kind == Rule::Kind::ridge && calendar.driftUnit > 0), "calendar");
  require(std::ssize(scorer.timeTerms) == (calendar.isUsed() ? model.userCount() : 0), "timeTerms");
  for (int user = 0; user < std::ssize(scorer.timeTerms); ++user) {
    const Vector& terms = scorer.timeTerms[user];
    require(std::ssize(terms) == Timeline(calendar, scorer.factors(), model.histories[user]).size() &&
                isFinite(terms),
            "timeTerms");
  }
}

}  // namespace

void require(bool holds, const char* part) {
  if (!holds)
    throw std::invalid_argument(std::string("The saved model is damaged: its \"") + part +
                                "\" does not fit the rest.");
}

bool hasSoundValues(const Entries& entries) {
  return std::none_of(entries.ratings.begin(), entries.ratings.end(),
                      [](float rating) { return std::isinf(rating); }) &&
         std::all_of(entries.weights.begin(), entries.weights.end(),
                     [](float weight) { return weight > 0 && std::isfinite(weight); });
}

void check(const Model& model) {
  require(model.itemCount() > 0, "biases");
  for (const Scorer& scorer : model.scorers) check(scorer, model);
  const std::vector<int>& late = model.lateItems;
  const bool rises = std::adjacent_find(late.begin(), late.end(), std::greater_equal<>()) == late.end();
  require(rises && (late.empty() || (late.front() >= 0 && late.back() < model.itemCount())), "lateItems");
}

}  // namespace latentrec
