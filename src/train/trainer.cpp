#include "train/trainer.hpp"

#include <cmath>
#include <numeric>
#include <stdexcept>

#include "data/events.hpp"
#include "data/grouping.hpp"
#include "runtime/parallel.hpp"
#include "train/blend/trends.hpp"
#include "train/catalog.hpp"
#include "train/factors/factor_terms.hpp"

namespace latentrec {
namespace {

// The wrapper checks the caller's own arrays and then copies them, with pauses between.
void requireUnchanged(bool holds) {
  if (!holds) throw std::logic_error("The data changed while it was being read.");
}

Task decode(std::vector<int>& codes, const std::vector<int>& indices) {
  co_await parallelFor(Ranges(static_cast<int>(codes.size()), 0), [&](int begin, int end) {
    const int* const table = indices.data();
    const size_t size = indices.size();
    int signs = 0;
#pragma GCC unroll 4
    for (int& code : std::span(codes).subspan(begin, end - begin))
      signs |= code = static_cast<uint32_t>(code) < size ? table[code] : -1;
    requireUnchanged(signs >= 0);
  });
}

// An attribute with one holder says nothing about any other, so it gets no weights. Those come last.
Task keepShared(CsrMatrix& attributes) {
  std::vector<int> holders;
  co_await countColumns(attributes, holders);
  while (!holders.empty() && holders.back() < 2) holders.pop_back();
  if (std::ssize(holders) == attributes.columns) co_return;
  CsrMatrix shared;
  shared.columns = static_cast<int>(holders.size());
  co_await eachRow(attributes, [&](int owner) {
    shared.pushRow({countBelow(attributes[owner].touched(), shared.columns), attributes[owner].indices});
  });
  attributes = std::move(shared);
}

std::shared_ptr<CsrMatrix> wordsOf(Rows rows, int items) {
  auto words = std::make_shared<CsrMatrix>();
  words->columns = kWordHashes;
  words->indices = std::move(rows.indices);
  words->starts.resize(items + 1);
  for (const int item : rows.users) ++words->starts[item + 1];
  std::partial_sum(words->starts.begin(), words->starts.end(), words->starts.begin());
  return words;
}

}  // namespace

Trainer::Trainer(Rows rows, TrainingData data, Options options, bool servesEachEpoch)
    : options(std::move(options)),
      random(static_cast<uint64_t>(this->options.givenOr("seed", 0))),
      servesEachEpoch_(servesEachEpoch),
      task_(run(std::move(rows), std::move(data))) {}

Trainer::~Trainer() = default;

Task Trainer::run(Rows rows, TrainingData data) {
  Dataset& held = model.data;
  static_cast<Shape&>(held) = data;
  requireUnchanged(rows.size() > 0 && rows.users.size() == rows.size() && rows.hasEvenColumns());
  co_await decode(rows.users, data.userIndices);
  co_await decode(rows.indices, data.itemIndices);
  co_await groupByUser(std::move(rows), data.users, data.items, *interactions_, repeats_.get());
  co_await groupByUser(std::move(data.attributesByUser), data.users, data.userAttributes, *userAttributes_);
  co_await groupByUser(std::move(data.attributesByItem), data.items, data.itemAttributes, *itemAttributes_);
  held.histories = RowStore(interactions_);
  held.repeats = RowStore(repeats_);
  held.attributesByUser = RowStore(std::make_shared<CsrMatrix>(*userAttributes_));
  held.attributesByItem = RowStore(std::make_shared<CsrMatrix>(*itemAttributes_));
  held.wordsByItem = RowStore(wordsOf(std::move(data.wordsByItem), data.items));
  held.itemAttributeKeys = std::move(data.itemAttributeKeys);
  held.itemAttributeKeys.resize(data.itemAttributes);
  countAttributeHolders(held);
  co_await keepShared(*userAttributes_);
  co_await keepShared(*itemAttributes_);
  co_await countColumns(*interactions_, held.itemCounts);
  for (int item = 0; item < data.items; ++item) {
    if (held.itemCounts[item] == 0) held.coldItems.push_back(item);
  }
  indexJournal(held);
  co_await summarize(*interactions_, ratings);
  if (ratings.count > 0) model.meanRating = ratings.mean;
  if (ratings.count > 0) model.scale = {ratings.low, ratings.high};
  if (ratings.count < interactions_->size()) {
    co_await keepEntries(
        *interactions_, [](float rating) { return !std::isnan(rating); }, rated_);
    co_await countColumns(rated_, ratedCounts_);
  }
  if (ratings.count > 0 && repeats_->size() > 0) {
    standing_.columns = data.items;
    co_await eachRow(*repeats_,
                     [&](int user) { standing_.pushRow(standingEvents((*repeats_)[user]).view()); });
  }
  co_await findAlgorithm(data.algorithm)(*this);
}

bool Trainer::step() {
  hasReport_ = progress_.hasModel = false;
  if (task_.step()) throw std::logic_error("Training has ended.");
  return hasReport_;
}

Link Trainer::scale() const {
  return {options.givenOr("scale.min", ratings.low), options.givenOr("scale.max", ratings.high)};
}

Rates Trainer::resolveLearningRate(double users, double items, double biases) {
  hasLearningRate_ = true;
  return options.resolveRates("learningRate", users, items, biases);
}

void Trainer::failForDivergence() const {
  throw std::range_error(hasLearningRate_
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
  if (!std::isfinite(loss) || (hasLearningRate_ && loss > bound)) failForDivergence();
  const bool serves = servesEachEpoch_ || epoch == epochs;
  if (serves) {
    if (prepare) co_await prepare();
    co_await addTrendIfMissing(events(), model);
    for (FactorTerm* term : factorTermsOf(model)) {
      if (!isWithin(*term, hasLearningRate_ ? bound : 1e18)) failForDivergence();
      co_await Pause{};
      co_await completeRules(*term);
    }
  }
  const double fraction =
      epoch == epochs ? 1 : fractionBeforeEpochs_ + (1 - fractionBeforeEpochs_) * epoch / epochs;
  progress_ = {fraction, epoch, loss, serves};
  hasReport_ = true;
  co_await Pause{};
}

Model Trainer::takeModel() {
  if (!progress_.hasModel) throw std::logic_error("Training has no model at this point.");
  const bool isLast = progress_.fraction == 1;
  if (isLast) {
    progress_.hasModel = false;
    task_ = Task();
  }
  Model taken = isLast ? Model(std::move(model)) : Model(model);
  for (FactorTerm* term : factorTermsOf(taken)) foldInUnseen(*term, taken.data);
  return taken;
}

}  // namespace latentrec
