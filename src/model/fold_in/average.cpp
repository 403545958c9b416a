#include "model/fold_in/average.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/products.hpp"
#include "model/terms/factors.hpp"

namespace latentrec {
namespace {

class AverageFoldIn final : public FoldIn {
 public:
  AverageFoldIn(const AverageRule& rule, const FactorTerm& term, const Side& own)
      : FoldIn(term, own), rule_(rule) {}

 private:
  void fit(const Row& row, const Row& /*attributes*/, int /*stored*/) override {
    if (row.size == 0) {
      result_.solution = rule_.centre;
      return;
    }
    float* const solution = result_.solution.data();
    const int packets = other_.vectors.packets();
    term_.strength.apply(row, targets_.data());
    addRows(solution, other_.vectors, row.indices, targets_.data(), row.size);
    const float norm = std::sqrt(dot(solution, solution, packets));
    const auto count = static_cast<float>(row.size);
    const float scale = norm > 1e-18F ? rule_.length / norm * (count / (count + rule_.halfLengthCount)) : 0;
    for (float& target : targets_) target *= scale;
    axpby(solution, scale, solution, 0, packets);
  }

  const AverageRule& rule_;
};

}  // namespace

void AverageRule::archive(Archive& archive, const RuleShape& shape) {
  archive.number("length", length);
  archive.number("halfLengthCount", halfLengthCount);
  archive.floats("centre", centre, shape.rowSize());
}

std::unique_ptr<FoldIn> AverageRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<AverageFoldIn>(*this, term, own);
}

}  // namespace latentrec
