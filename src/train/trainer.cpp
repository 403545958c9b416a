#include "train/trainer.hpp"

#include <cmath>
#include <stdexcept>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "linalg/products.hpp"
#include "model/fold_in.hpp"
#include "train/catalog.hpp"

namespace latentrec {
namespace {

using Kind = Rule::Kind;

Task renumber(std::vector<int>& column, const std::vector<int>& numbers) {
  if (numbers.empty()) co_return;
  co_await parallelFor(Ranges(static_cast<int>(column.size()), 0), [&](int begin, int end) {
    const int* const table = numbers.data();
#pragma GCC unroll 4
    for (int& value : std::span(column).subspan(begin, end - begin)) value = table[value];
  });
}

// Rows that training never saw become what a newcomer would.
void foldInUnseen(const Scorer& scorer, Side& side, const RowStore& attributes) {
  FoldIn foldIn(scorer, side);
  for (int row = 0; row < side.rows(); ++row) {
    if (side.counts[row] > 0) continue;
    side.write(row, foldIn.solve({}, attributes[row]));
    side.constants[row] = foldIn.constant();
  }
}

}  // namespace

Trainer::Trainer(const std::string& algorithm, TrainingData data, Settings settings, bool servesEachEpoch)
    : settings(std::move(settings)),
      random(static_cast<uint64_t>(this->settings.exact("seed", 0))),
      servesEachEpoch_(servesEachEpoch),
      interactions_(std::make_shared<Sparse>()),
      userAttributes_(std::make_shared<Sparse>(std::move(data.userAttributes))),
      itemAttributes_(std::make_shared<Sparse>(std::move(data.itemAttributes))),
      task_(run(findAlgorithm(algorithm), std::move(data))) {}

Trainer::~Trainer() = default;

Task Trainer::run(Task (*algorithm)(Trainer&), TrainingData data) {
  co_await renumber(data.rows.users, data.userNumbers);
  co_await renumber(data.rows.indices, data.itemNumbers);
  co_await groupByUser(std::move(data.rows), data.users, data.items, *interactions_);
  co_await summarize(*interactions_, ratings);
  co_await countColumns(*interactions_, itemCounts_);
  if (ratings.count < interactions_->size()) {
    co_await keepRated(*interactions_, rated_);
    co_await countColumns(rated_, ratedCounts_);
  }
  // Algorithms hold references to their scorers.
  scorers.reserve(2);
  co_await algorithm(*this);
}

bool Trainer::step() {
  hasReport_ = progress_.hasModel = false;
  if (task_.step()) throw std::logic_error("Training has ended.");
  return hasReport_;
}

Link Trainer::scale() const {
  Link link;
  link.low = settings.exact("scale.min", ratings.low);
  link.high = settings.exact("scale.max", ratings.high);
  return link;
}

Scorer& Trainer::addScorer(Table itemVectors, Kind kind) {
  Scorer& scorer = scorers.emplace_back();
  scorer.users = scorer.items = Side(0, itemVectors.width());
  scorer.items.vectors = std::move(itemVectors);
  scorer.resize(users(), items());
  scorer.users.counts = interactions_->counts();
  scorer.items.counts = itemCounts_;
  scorer.users.rule.kind = scorer.items.rule.kind = kind;
  scorer.link = scale();
  predicts = kind == Kind::ridge || kind == Kind::filled;
  if (predicts) {
    scorer.noveltyPenalty = static_cast<float>(0.3 * ratings.spread);
  } else {
    scorer.noveltyExponent = 0.6F;
  }
  return scorer;
}

void Trainer::failForDivergence() const {
  throw std::range_error(settings.hasRates("learningRate")
                             ? "Training diverged: the model's values grew without bound. Lower learningRate."
                             : "Training diverged: the model's values grew without bound. Raise "
                               "regularization, or narrow the range of the ratings and weights.");
}

Task Trainer::report(double fraction, int epoch, double loss) {
  fractionBeforeEpochs_ = fraction;
  progress_ = {fraction, epoch, loss, false};
  hasReport_ = true;
  co_await Pause{};
}

Task Trainer::endEpoch(int epoch, int epochs, double loss, Callback<Task()> prepare) {
  // No fit that is merely poor has errors, or factors, a hundred times the size of the ratings themselves.
  const double bound = 100 * std::max({1.0F, std::abs(ratings.low), std::abs(ratings.high)});
  const bool takesSteps = settings.hasRates("learningRate");
  if (!std::isfinite(loss) || (takesSteps && loss > bound)) failForDivergence();
  const bool serves = servesEachEpoch_ || epoch == epochs;
  if (serves) {
    if (prepare) co_await prepare();
    for (Scorer& scorer : scorers) {
      for (const Side* side : {&scorer.users, &scorer.items}) {
        const float largest = side->vectors.largestMagnitude();
        const bool hasFiniteBiases = std::all_of(side->biases.begin(), side->biases.end(),
                                                 [](float bias) { return std::isfinite(bias); });
        if (!(largest < (takesSteps ? bound : 1e18)) || !hasFiniteBiases) failForDivergence();
      }
      co_await Pause{};
      co_await completeRules(scorer);
    }
  }
  const double fraction =
      epoch == epochs ? 1 : fractionBeforeEpochs_ + (1 - fractionBeforeEpochs_) * epoch / epochs;
  progress_ = {fraction, epoch, loss, serves};
  hasReport_ = true;
  co_await Pause{};
}

Model Trainer::model() {
  if (!progress_.hasModel) throw std::logic_error("Training has no model at this point.");
  Model model;
  if (progress_.fraction == 1) {
    progress_.hasModel = false;
    task_ = Task();
    model.scorers = std::move(scorers);
  } else {
    model.scorers = scorers;
  }
  model.predicts = predicts;
  model.meanRating = ratings.count > 0 ? ratings.mean : -1e30;
  model.histories = RowStore(interactions_);
  model.userAttributes = RowStore(userAttributes_);
  model.itemAttributes = RowStore(itemAttributes_);
  for (Scorer& scorer : model.scorers) {
    foldInUnseen(scorer, scorer.users, model.userAttributes);
    foldInUnseen(scorer, scorer.items, model.itemAttributes);
  }
  for (int item = 0; item < items(); ++item) {
    if (itemCounts_[item] == 0) model.lateItems.push_back(item);
  }
  return model;
}

Task completeRules(Scorer& scorer) {
  for (Side* side : {&scorer.users, &scorer.items}) {
    Rule& rule = side->rule;
    if (rule.kind <= Kind::average && !rule.isBiased) rule.centre = meanRow(side->vectors, side->counts);
    if (rule.kind != Kind::confidence && rule.kind != Kind::whole) continue;
    const Table& other = scorer.opposite(*side).vectors;
    Matrix gram;
    co_await crossProducts(other, other, gram);
    rule.gram = toTable(gram);
  }
}

}  // namespace latentrec
