#include "model/terms/factors.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/similarity.hpp"
#include "model/fold_in/keep.hpp"
#include "model/fold_in/refit.hpp"
#include "model/terms/catalog.hpp"
#include "model/terms/factor_signals.hpp"
#include "model/weights.hpp"

namespace latentrec {
namespace {

class FactorScorer final : public TermScorer {
 public:
  explicit FactorScorer(const FactorTerm& term) : term_(term) {}

  // The factors, then the bias.
  const Vector& values() const { return values_; }

  void prepare(const Query& query) override {
    const Folded* const visitor = query.user < 0 ? &foldIn().solve(query.history, query.attributes) : nullptr;
    if (visitor != nullptr) {
      values_ = visitor->solution;
    } else {
      term_.users.read(query.user, values_);
    }
    if (term_.dislikePush > 0) pushFromDislikes(query.history);
    if (!term_.dependsOnTime()) return;
    timeless_ = values_;
    history_ = query.history;
    hasResiduals_ = false;
    if (term_.calendar.isUsed()) {
      timeline_ = Timeline(term_.calendar, term_.factors(), query.history);
      timeEffects_ = visitor != nullptr ? &visitor->timeEffects : &term_.timeEffects[query.user];
    }
    moveTo(query.time);
  }

  // An absent time is the latest date in training, and far from any sitting.
  void moveTo(double time) override {
    if (!term_.dependsOnTime()) return;
    values_ = timeless_;
    float bias = values_[term_.factors()];
    if (const Calendar& calendar = term_.calendar; calendar.isUsed()) {
      const int day = dayOf(time) == kNoDay ? calendar.lastDay : dayOf(time);
      bin_ = calendar.binOf(day);
      timeline_.effectsOn(day, effects_);
      Timeline::add(effects_, *timeEffects_, values_.data(), bias);
    }
    if (term_.sittings.isUsed() && !std::isnan(time)) {
      if (!std::exchange(hasResiduals_, true))
        residuals_.reset(term_.sittings, term_.datedResiduals(timeless_, history_).view());
      bias += residuals_.effectAt(time);
    }
    values_[term_.factors()] = bias;
  }

  float score(int item) const override {
    const Side& items = term_.items;
    const float bias = items.biases[item] + (bin_ < 0 ? 0 : term_.calendar.binBiases[item][bin_]);
    return offset() + (bias + dot(values_.data(), items.vectors[item], items.vectors.packets()));
  }

  float scoreUnknownItem() override {
    if (unknownItem_.empty()) unknownItem_ = term_.foldIn(term_.items)->solve({}).solution;
    float sum = offset() + unknownItem_[term_.factors()];
    for (int factor = 0; factor < term_.factors(); ++factor) sum += values_[factor] * unknownItem_[factor];
    return sum;
  }

  float embedQuery(float* vector) const override {
    std::copy_n(values_.data(), term_.factors(), vector);
    return offset();
  }

  // A stored user's vector may have been trained another way, so theirs are those of their history as a
  // visitor's.
  Vector contributions(const Query& query, int item) override {
    if (query.user >= 0) foldIn().solve(query.history, query.attributes);
    Vector result = foldIn().contributions(query.history, item);
    const DenseMatrix& vectors = term_.items.vectors;
    for (size_t at = 0; at < pushes_.size(); ++at)
      result[at] += pushes_[at] * dot(vectors[query.history.indices[at]], vectors[item], vectors.packets());
    return result;
  }

 private:
  float offset() const { return term_.mean + values_[term_.factors()]; }

  void pushFromDislikes(const Row& history) {
    const DenseMatrix& vectors = term_.items.vectors;
    const auto norm = [&](const float* vector) { return std::sqrt(dot(vector, vector, vectors.packets())); };
    const float length = term_.dislikePush * norm(values_.data()) /
                         (static_cast<float>(history.size) + term_.dislikePseudoCount);
    setZeros(pushes_, history.ratings != nullptr ? history.size : 0);
    for (size_t at = 0; at < pushes_.size(); ++at) {
      if (!(history.ratings[at] <= term_.strength.highestDislike)) continue;
      const float* const vector = vectors[history.indices[at]];
      pushes_[at] = -length / std::max(norm(vector), 1e-9F);
      axpy(values_.data(), vector, pushes_[at], vectors.packets());
    }
  }

  FoldIn& foldIn() {
    if (!foldIn_) foldIn_ = term_.foldIn(term_.users);
    return *foldIn_;
  }

  const FactorTerm& term_;
  std::unique_ptr<FoldIn> foldIn_;
  Vector values_;
  // For each entry of the history, the multiple of its item's vector that a dislike added.
  Vector pushes_;
  Vector unknownItem_;
  // For a term with time effects.
  Vector timeless_;
  Timeline timeline_;
  const Vector* timeEffects_ = nullptr;
  std::vector<Timeline::Effect> effects_;
  int bin_ = -1;
  Row history_;
  ResidualSums residuals_;
  bool hasResiduals_ = false;
};

// Cosines with each factor weighted by `metric`, or evenly if that is null. Where there are no factors,
// closeness of bias stands in.
Vector similarities(const FactorTerm& term, const Side& side, const Vector& query,
                    std::span<const int> candidates, const Vector* metric) {
  if (side.factors() == 0) return closeness(query[0], side.biases, candidates);
  Vector even = zeroRow(side.factors());
  const Vector zeros = even;
  std::fill_n(even.begin(), side.factors(), 1.0F);
  // Without biases, every vector holds the mean rating, and only what is left tells them apart.
  const auto* ridge = std::get_if<RidgeRule>(&side.rule);
  const Vector& origin = ridge != nullptr && !ridge->isBiased ? ridge->centre : zeros;
  Vector result = cosines(query.data(), side.vectors, candidates, origin.data(),
                          (metric != nullptr ? *metric : even).data());
  for (size_t at = 0; at < candidates.size(); ++at) {
    const auto count = static_cast<float>(side.counts[candidates[at]]);
    if (side.isImported[candidates[at]] == 0)
      result[at] = result[at] * count / (count + term.similarityShrinkage);
  }
  return result;
}

// Each user's values end to end. Their histories give the lengths.
void archiveTimeEffects(Archive& archive, FactorTerm& term, const Dataset& data) {
  Vector values;
  for (const Vector& own : term.timeEffects) values.insert(values.end(), own.begin(), own.end());
  archive.floats("timeEffects", values);
  if (!archive.isLoading()) return;
  auto next = values.begin();
  for (int user = 0; user < data.users; ++user) {
    const int size = Timeline(term.calendar, term.factors(), data.histories[user]).size();
    archive.require(size >= 0 && size <= values.end() - next, "timeEffects");
    term.timeEffects.emplace_back(next, next + size);
    next += size;
  }
  archive.require(next == values.end(), "timeEffects");
}

bool haveMatchingRules(const Side& users, const Side& items) {
  const bool isSpectral = std::holds_alternative<SpectralItemRule>(items.rule);
  return isSpectral ? std::holds_alternative<SpectralUserRule>(users.rule)
                    : users.rule.index() == items.rule.index();
}

}  // namespace

LATENTREC_DEFINE_TERM(FactorTerm)

std::unique_ptr<FoldIn> FactorTerm::foldIn(const Side& side) const {
  return std::visit([&](const auto& rule) { return rule.solver(*this, side); }, side.rule);
}

Entries FactorTerm::datedResiduals(const Vector& values, const Row& history) const {
  const auto& rule = users.ruleAs<RidgeRule>();
  Entries residuals;
  for (int at = 0; at < history.size; ++at) {
    const auto [item, rating, weight, time] = history[at];
    const int day = dayOf(time);
    if (!history.isRated(at) || day == kNoDay) continue;
    const float fitted = mean + values[factors()] + items.biases[item] +
                         (calendar.isUsed() ? calendar.binBiases[item][calendar.binOf(day)] : 0) +
                         dot(values.data(), items.vectors[item], items.vectors.packets());
    residuals.push(
        {item, std::min(rating, rule.highestRating) - fitted, softened(weight, rule.heavyWeight), time});
  }
  return residuals;
}

void FactorTerm::archive(Archive& archive, const Dataset& data) {
  archive.number("mean", mean);
  archive.number("similarityShrinkage", similarityShrinkage);
  archive.number("dislikePush", dislikePush);
  archive.number("dislikePseudoCount", dislikePseudoCount);
  archive.number("negligibleWeight", negligibleWeight);
  archive.number("signalScale", signalScale);
  archive.number("signalGain", signalGain);
  {
    const Archive::Group group(archive, "items");
    items.archive(archive, data.items, {Archive::kAnySize}, true);
  }
  {
    const Archive::Group group(archive, "users");
    users.archive(archive, data.users, {factors()}, archive.withUsers());
  }
  archive.require(haveMatchingRules(users, items), "users");
  strength.archive(archive);
  calendar.archive(archive, data.items);
  sittings.archive(archive);
  trainedItems.archive(archive, data.items, factors() + 4);
  archive.require(!dependsOnTime() || std::holds_alternative<RidgeRule>(users.rule), "calendar");

  if (calendar.isUsed() && archive.withUsers()) archiveTimeEffects(archive, *this, data);
}

std::unique_ptr<TermScorer> FactorTerm::scorer() const {
  auto plain = std::make_unique<FactorScorer>(*this);
  if (signalWeights.width() > 0) return scorerOfSignals(*this, std::move(plain));
  return plain;
}

std::span<const char* const> FactorTerm::signalNames() const {
  static constexpr const char* kNames[kFactorSignals] = {"similar taste", "similar taste"};
  return kNames;
}

// The bias is the most that it can be on any date.
float FactorTerm::embedItem(int item, float* vector) const {
  std::copy_n(items.vectors[item], factors(), vector);
  const DenseMatrix& bins = calendar.binBiases;
  return items.biases[item] +
         (calendar.isUsed() ? *std::max_element(bins[item], bins[item] + bins.width()) : 0);
}

Vector FactorTerm::itemSimilarities(int item, std::span<const int> candidates) const {
  Vector query;
  items.read(item, query);
  // The spectral rule keeps its shrinkage on the users' side, but weak factors must count less here too.
  const auto* spectral = std::get_if<SpectralUserRule>(&users.rule);
  return similarities(*this, items, query, candidates, spectral != nullptr ? &spectral->shrinkage : nullptr);
}

Vector FactorTerm::userSimilarities(const Query& query, std::span<const int> candidates) const {
  FactorScorer scorer(*this);
  scorer.prepare(query);
  return similarities(*this, users, scorer.values(), candidates, nullptr);
}

void FactorTerm::resize(const Shape& shape) {
  users.resize(shape.users);
  items.resize(shape.items);
  calendar.binBiases.resize(shape.items);
  if (calendar.isUsed()) timeEffects.resize(shape.users);
}

void FactorTerm::update(const Change& change, Transaction& transaction) { refit(*this, change, transaction); }

void FactorTerm::keep(const Subset& subset) { keepFactors(*this, subset); }

void FactorTerm::forget(int user) {
  users.clear(user);
  warmUsers.erase(user);
  if (calendar.isUsed()) timeEffects[user] = {};
}

}  // namespace latentrec
