#include "model/fold_in/spectral.hpp"

#include "linalg/products.hpp"
#include "model/terms/factors.hpp"

namespace latentrec {
namespace {

// solution += share × the mean of the attributes' rows.
void addAttributeMean(Vector& solution, const DenseMatrix& rows, const Row& held, float share, int factors) {
  const Row attributes = learned(held, rows);
  if (attributes.size == 0) return;
  Vector sum(solution.size());
  addRows(sum.data(), rows, attributes.indices, nullptr, attributes.size);
  axpy(solution.data(), sum.data(), share / static_cast<float>(attributes.size), packetsFor(factors));
}

class UserFoldIn final : public FoldIn {
 public:
  UserFoldIn(const SpectralUserRule& rule, const FactorTerm& term, const Side& own)
      : FoldIn(term, own), rule_(rule) {}

 private:
  void fit(const Row& row, const Row& attributes, int /*stored*/) override {
    const SpectralScaling& scaling = rule_.scaling;
    const float lenience = rule_.lenience * scaling.maturity(row.size);
    float squares = 0;
    term_.strength.apply(row, targets_.data());
    for (int at = 0; at < row.size; ++at) {
      const float strength = targets_[at];
      const float interest = scaling.interest(strength);
      squares += interest * interest;
      targets_[at] = (strength + lenience * (interest - strength)) * other_.scales[row.indices[at]];
    }
    result_.scale = scaling.userScale(squares);
    project(row, rule_.shrinkage);
    const float ofCrowd = scaling.crowdShare(row.size);
    axpy(result_.solution.data(), rule_.crowd.data(), ofCrowd, packetsFor(factors_));
    addAttributeMean(result_.solution, rule_.attributeOffsets, attributes, ofCrowd, factors_);
  }

  void applyOperator(Vector& direction) const override { multiplyBy(rule_.shrinkage, direction); }

  const SpectralUserRule& rule_;
};

class ItemFoldIn final : public FoldIn {
 public:
  ItemFoldIn(const SpectralItemRule& rule, const FactorTerm& term, const Side& own)
      : FoldIn(term, own), rule_(rule) {}

 private:
  void fit(const Row& row, const Row& attributes, int /*stored*/) override {
    const auto& users = other_.ruleAs<SpectralUserRule>();
    const SpectralScaling& scaling = users.scaling;
    // The users' vectors have grown with their histories too, by as much up to a point.
    constexpr float kLeastShare = 1.0F / 3;
    const float count = share * static_cast<float>(row.size);
    const float itemScale = share * std::max(share, kLeastShare) * scaling.itemScale(count);
    float crowd = 0;
    term_.strength.apply(row, targets_.data());
    for (int at = 0; at < row.size; ++at) {
      const int user = row.indices[at];
      targets_[at] = scaling.interest(targets_[at]) * itemScale * other_.scales[user] * other_.scales[user];
      crowd += targets_[at] * scaling.crowdShare(other_.counts[user]);
    }
    // Users' vectors hold some of the crowd's, which says nothing about the item.
    axpy(result_.solution.data(), users.crowd.data(), -crowd, packetsFor(factors_));
    project(row, rule_.gain);
    if (row.size == 0) addAttributeMean(result_.solution, rule_.attributeCentres, attributes, 1, factors_);
    result_.scale = users.toItemVector(result_.solution.data(), factors_, static_cast<int>(std::ceil(count)));
  }

  const SpectralItemRule& rule_;
};

void archiveLaw(Archive& archive, const char* name, PowerLaw& law) {
  const Archive::Group group(archive, name);
  archive.number("offset", law.offset);
  archive.number("exponent", law.exponent);
}

}  // namespace

float SpectralUserRule::toItemVector(float* vector, int factors, int count) const {
  float leverage = 0;
  for (int factor = 0; factor < factors; ++factor)
    leverage += vector[factor] * vector[factor] * shrinkage[factor];
  const float itemScale = scaling.itemScale(static_cast<float>(count));
  const float scale = 1 / (std::max(1 - leverage, scaling.leastResidual) * itemScale *
                           scaling.popularityDiscount(static_cast<float>(count)));
  for (int factor = 0; factor < factors; ++factor) vector[factor] *= scale;
  return itemScale / scale;
}

void SpectralUserRule::archive(Archive& archive, const RuleShape& shape) {
  archive.number("leastInterest", scaling.leastInterest);
  archiveLaw(archive, "userScale", scaling.userScale);
  archiveLaw(archive, "itemScale", scaling.itemScale);
  archive.number("leastResidual", scaling.leastResidual);
  archiveLaw(archive, "popularityDiscount", scaling.popularityDiscount);
  archive.number("shortHistory", scaling.shortHistory);
  archive.floats("shrinkage", shrinkage, shape.rowSize());
  archive.floats("crowd", crowd, shape.rowSize());
  archive.matrix("attributeOffsets", attributeOffsets, Archive::kAnySize, shape.factors + 1);
  archive.number("lenience", lenience);
}

std::unique_ptr<FoldIn> SpectralUserRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<UserFoldIn>(*this, term, own);
}

void SpectralItemRule::archive(Archive& archive, const RuleShape& shape) {
  archive.floats("gain", gain, shape.rowSize());
  archive.matrix("attributeCentres", attributeCentres, Archive::kAnySize, shape.factors + 1);
}

std::unique_ptr<FoldIn> SpectralItemRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<ItemFoldIn>(*this, term, own);
}

}  // namespace latentrec
