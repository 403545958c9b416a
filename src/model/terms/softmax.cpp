#include "model/terms/softmax.hpp"

#include "linalg/item_index.hpp"
#include "linalg/products.hpp"
#include "linalg/similarity.hpp"
#include "model/signal_scorer.hpp"
#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

constexpr Horizon kHorizonOf[SoftmaxTerm::kSignals] = {kRecent, kLatest};

class SoftmaxScorer final : public SignalScorer {
 public:
  explicit SoftmaxScorer(const SoftmaxTerm& term)
      : SignalScorer(term), term_(term), directions_(SoftmaxTerm::kSignals + 1, term.vectors.width()) {}

  Signals signals(int item) const override {
    Signals values{};
    for (int signal = 0; signal < SoftmaxTerm::kSignals; ++signal)
      values[signal] = dot(directions_[signal], term_.vectors[item], directions_.packets());
    return values;
  }

  float embedQuery(float* vector) const override {
    std::copy_n(directions_[kWeightedSum], directions_.width(), vector);
    return 0;
  }

  void addBounds(std::span<const ItemIndex> index, Vector& bounds) override {
    for (const ItemIndex& part : index) part.addBounds(directions_[kWeightedSum], bounds.data(), scratch_);
  }

  Vector contributions(const Query& query, int item) override {
    Vector result(query.history.size);
    for (int entry = 0; entry < query.history.size; ++entry) {
      const float cosine =
          dot(term_.vectors[query.history.indices[entry]], term_.vectors[item], directions_.packets());
      for (int signal = 0; signal < SoftmaxTerm::kSignals; ++signal)
        result[entry] +=
            weights_[signal] * scales_[signal] * profile_->liking[kHorizonOf[signal]][entry] * cosine;
    }
    return result;
  }

 private:
  static constexpr int kWeightedSum = SoftmaxTerm::kSignals;

  void read(const Query& query) override {
    directions_.clear(kWeightedSum);
    for (int signal = 0; signal < SoftmaxTerm::kSignals; ++signal) {
      directions_.clear(signal);
      addRows(directions_[signal], term_.vectors, query.history.indices,
              profile_->liking[kHorizonOf[signal]].data(), query.history.size);
      scales_[signal] = normalize(directions_[signal], directions_.packets(), term_.scale);
      axpy(directions_[kWeightedSum], directions_[signal], weights_[signal], directions_.packets());
    }
  }

  const SoftmaxTerm& term_;
  // The query's vector for each signal, and then their weighted sum.
  DenseMatrix directions_;
  // What each signal's sum over the history was multiplied by.
  Signals scales_{};
  std::vector<int16_t> scratch_;
};

}  // namespace

LATENTREC_DEFINE_TERM(SoftmaxTerm)

std::span<const char* const> SoftmaxTerm::signalNames() const {
  static constexpr const char* kNames[kSignals] = {"similar taste", "similar taste"};
  return kNames;
}

void SoftmaxTerm::archive(Archive& archive, const Dataset& data) {
  archive.largeMatrix("vectors", vectors, data.items, Archive::kAnySize);
  archive.number("scale", scale);
  archive.require(vectors.width() > 0, "vectors");
  withoutUsers.archive(archive, data.items, vectors.width());
}

std::unique_ptr<TermScorer> SoftmaxTerm::scorer() const { return std::make_unique<SoftmaxScorer>(*this); }

float SoftmaxTerm::embedItem(int item, float* vector) const {
  std::copy_n(vectors[item], vectors.width(), vector);
  return 0;
}

Vector SoftmaxTerm::itemSimilarities(int item, std::span<const int> candidates) const {
  if (dot(vectors[item], vectors[item], vectors.packets()) == 0) return {};
  Vector result(candidates.size());
  for (size_t at = 0; at < candidates.size(); ++at)
    result[at] = std::clamp(dot(vectors[item], vectors[candidates[at]], vectors.packets()), -1.0F, 1.0F);
  return result;
}

}  // namespace latentrec
