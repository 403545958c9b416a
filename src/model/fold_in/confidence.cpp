#include "model/fold_in/confidence.hpp"

namespace latentrec {
namespace {

class ConfidenceFoldIn final : public WholeRowFoldIn {
 public:
  using WholeRowFoldIn::WholeRowFoldIn;

 private:
  void solveEquations(const Row& row) override {
    // The users' vectors have grown with their histories too, by about the root of as much.
    const float part = share * std::sqrt(share);
    // The Gram matrix already holds a confidence of 1 for every column.
    for (int at = 0; at < row.size; ++at) {
      weights_[at] = part * targets_[at];
      targets_[at] = weights_[at] + part;
    }
    setEquations(row);
    equations_.solve(result_.solution.data());
  }
};

}  // namespace

std::unique_ptr<FoldIn> ConfidenceRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<ConfidenceFoldIn>(*this, term, own);
}

}  // namespace latentrec
