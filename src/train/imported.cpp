#include "train/imported.hpp"

#include "linalg/equations.hpp"
#include "train/objectives.hpp"
#include "train/trainer.hpp"

namespace latentrec {
namespace {

Side toSide(const ImportedSide& imported, int factors, Rule::Kind kind) {
  Side side(static_cast<int>(imported.biases.size()), factors);
  for (int row = 0; row < side.rows(); ++row)
    side.vectors.assign(row, &imported.values[static_cast<size_t>(row) * factors]);
  side.biases = imported.biases;
  side.counts.assign(side.rows(), kImportedCount);
  side.rule.kind = kind;
  return side;
}

}  // namespace

Task importFactors(std::string algorithm, Settings& settings, ImportedSide users, ImportedSide items,
                   Model& model) {
  constexpr double kUnbounded = 1e30;
  const auto factors = static_cast<int>(items.values.size() / items.biases.size());
  model.predicts = algorithm != "implicit-als";
  const Rule::Kind kind = model.predicts ? Rule::Kind::ridge : Rule::Kind::confidence;
  Scorer& scorer = model.scorers.emplace_back();
  scorer.users = toSide(users, factors, kind);
  scorer.items = toSide(items, factors, kind);
  scorer.resize(scorer.users.rows(), scorer.items.rows());
  scorer.mean = static_cast<float>(settings.exact("mean", 0));
  scorer.link.low = settings.exact("scale.min", -kUnbounded);
  scorer.link.high = settings.exact("scale.max", kUnbounded);
  const bool hasScale = settings.has("scale.min");
  model.meanRating =
      settings.exact("mean", hasScale ? (scorer.link.low + scorer.link.high) / 2 : -kUnbounded);
  if (model.predicts) {
    useSquaredError(scorer, settings, Summary(), algorithm == "biased-mf");
  } else {
    useConfidence(scorer, settings, hasScale ? plainFloor(scorer) : 0, 1, 1);
    useConfidencePenalties(scorer, settings, 0);
  }
  co_await completeRules(scorer);
  if (scorer.users.rows() > 0 || scorer.users.rule.isBiased) co_return;

  // With no users to average, the average one is whoever is indifferent: the middle of the scale, or 1, for
  // all.
  const Table& vectors = scorer.items.vectors;
  std::vector<int> all(vectors.rows());
  for (int item = 0; item < vectors.rows(); ++item) all[item] = item;
  const Vector ones(all.size(), 1);
  const Vector targets(all.size(),
                       model.predicts && hasScale ? static_cast<float>(model.meanRating) - scorer.mean : 1);
  NormalEquations equations(factors);
  equations.reset(Table());
  equations.add(vectors, all.data(), ones.data(), targets.data(), vectors.rows());
  equations.solve(scorer.users.rule.centre.data());
}

}  // namespace latentrec
