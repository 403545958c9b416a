#include "model/fold_in/filled.hpp"

#include "model/terms/factors.hpp"

namespace latentrec {
namespace {

class FilledFoldIn final : public FoldIn {
 public:
  FilledFoldIn(const FilledRule& rule, const FactorTerm& term, const Side& own)
      : FoldIn(term, own), rule_(rule) {}

 private:
  void fit(const Row& row, const Row& /*attributes*/, int /*stored*/) override {
    const float mean = meanRating(row, term_.mean);
    for (int at = 0; at < row.size; ++at) {
      if (row.isRated(at))
        targets_[at] = row.rating(at) - (isUser_ ? other_.meanRatings[row.indices[at]] : mean);
    }
    project(row, rule_.gain);
    Vector& solution = result_.solution;
    axpy(solution.data(), rule_.blanks.data(), 1, packetsFor(factors_));
    axpy(solution.data(), rule_.blanksPerMean.data(), mean, packetsFor(factors_));
    solution[factors_] = isUser_ ? mean - term_.mean : 0;
    result_.meanRating = isUser_ ? 0 : mean;
  }

  void applyOperator(Vector& direction) const override { multiplyBy(rule_.gain, direction); }

  const FilledRule& rule_;
};

}  // namespace

void FilledRule::archive(Archive& archive, const RuleShape& shape) {
  archive.floats("gain", gain, shape.rowSize());
  archive.floats("blanks", blanks, shape.rowSize());
  archive.floats("blanksPerMean", blanksPerMean, shape.rowSize());
}

std::unique_ptr<FoldIn> FilledRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<FilledFoldIn>(*this, term, own);
}

}  // namespace latentrec
