// Drives every part of the core on small, odd-sized data, for the sanitizers to watch. Whether the answers
// are good ones is tested through the package.

#include <gtest/gtest.h>

#include <cctype>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "change/copies.hpp"
#include "change/remove.hpp"
#include "change/update.hpp"
#include "eval/metrics.hpp"
#include "model/file.hpp"
#include "runtime/parallel.hpp"
#include "serve/batches.hpp"
#include "serve/explain.hpp"
#include "serve/similarity.hpp"
#include "serve/trending.hpp"
#include "train/catalog.hpp"
#include "train/factors/imported.hpp"
#include "train/trainer.hpp"

namespace latentrec {

namespace {

constexpr double kDay = 86'400'000;
constexpr double kSomeTime = 12'000 * kDay;

struct Variant {
  std::string algorithm;
  std::vector<Option> options;
};

Option choice(const char* name, const char* value) { return {name, 0, value}; }

std::vector<Option> timeEffects(const char* drift, const char* factorDrift, const char* dayEffects) {
  return {{"bins", 3, {}},
          choice("drift", drift),
          choice("factorDrift", factorDrift),
          choice("dayEffects", dayEffects)};
}

// Each algorithm of the catalog with no choices made, and then the choices that take other paths.
std::vector<Variant> variants() {
#define PLAIN(name, function) {name, {}},
  return {LATENTREC_ALGORITHMS(PLAIN){"svd", {choice("fill", "mean")}},
          {"svd", {choice("fill", "zero")}},
          {"bayesian-mf", {choice("covariance", "full")}},
          {"item-knn", {choice("similarity", "pearson"), {"neighbours", 3, {}}}},
          {"item-knn", {choice("similarity", "bm25"), {"neighbours", 3, {}}}},
          {"slope-one", {{"neighbours", 3, {}}}},
          {"funk", {choice("clip", "linear")}},
          {"hebbian", {choice("clip", "sigmoid")}},
          {"mf", {choice("solver", "als"), choice("loss", "huber")}},
          {"biased-mf", {choice("solver", "als")}},
          {"biased-mf", {choice("solver", "sgd"), choice("loss", "huber")}},
          {"time-svd++", timeEffects("linear", "true", "bias")},
          {"time-svd++", timeEffects("spline", "true", "factors")},
          {"time-svd++", timeEffects("none", "false", "none")},
          {"implicit-als", {choice("confidence", "log"), choice("penalize", "interactions")}}};
#undef PLAIN
}

struct Size {
  int users;
  int items;
  int rows;
  int factors;
};

// Among them: more factors than users or items, counts that fill no vector, repeats, and ids with no rows.
constexpr Size kTypical{23, 17, 150, 5};
constexpr Size kSizes[]{{1, 1, 1, 1}, {1, 9, 6, 3}, {9, 1, 6, 4}, {3, 2, 40, 17}, {31, 67, 40, 9}, kTypical};
// Enough work to be cut into several pieces.
constexpr Size kLarge{700, 300, 20'000, 13};

// The first row is always rated.
Rows randomRows(int users, int items, int count) {
  Random random(count);
  Rows rows;
  for (int row = 0; row < count; ++row) {
    rows.users.push_back(static_cast<int>(random.below(users)));
    rows.push({static_cast<int>(random.below(items)),
               row % 5 == 4 ? kAbsent : static_cast<float>(1 + random.below(5)),
               static_cast<float>(1 + random.below(2)), kSomeTime + kDay * random.below(400)});
  }
  return rows;
}

Rows randomAttributes(int holders, int names) {
  Rows rows = randomRows(holders, names, holders);
  rows.ratings = rows.weights = {};
  rows.times = {};
  std::ranges::sort(rows.users);
  return rows;
}

std::vector<int> upTo(int count) {
  std::vector<int> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Model reopen(const Model& model, SaveOptions options) {
  return fromArrays(toArrays(model, options),
                    {options.withUsers ? model.data.users : 0, model.data.items, model.data.userAttributes});
}

std::unique_ptr<Trainer> start(const Variant& variant, const Size& size, bool servesEachEpoch = false) {
  TrainingData data{{size.users, size.items}, variant.algorithm, upTo(size.users), upTo(size.items)};
  const bool isBayesian =
      variant.algorithm == "auto" || variant.algorithm == "bayesian-mf" || variant.algorithm == "fm";
  if (size.factors % 2 == 1) {
    if (isBayesian || variant.algorithm == "svd++")
      data.attributesByUser = randomAttributes(size.users, data.userAttributes = 3);
    if (isBayesian) data.attributesByItem = randomAttributes(size.items, data.itemAttributes = 2);
  }
  std::vector<Option> options = variant.options;
  options.push_back({"factors", static_cast<double>(size.factors)});
  options.push_back({"epochs", 2});
  return std::make_unique<Trainer>(randomRows(size.users, size.items, size.rows), std::move(data),
                                   Options(options), servesEachEpoch);
}

Model train(const Variant& variant, const Size& size) {
  const auto trainer = start(variant, size);
  while (!trainer->step() || trainer->progress().fraction < 1) {
  }
  return trainer->takeModel();
}

// Every stored user, and then a visitor, each with some rows on items below `items`.
Batch everyone(const Model& model, int items) {
  Batch batch{upTo(model.data.users + 1)};
  const int people = static_cast<int>(batch.users.size());
  batch.users.back() = -1;
  batch.rows = randomRows(people, items, 2 * people);
  batch.rows.users.front() = people - 1;
  std::ranges::sort(batch.rows.users);
  return batch;
}

// Asks a model every kind of question, and returns all the numbers in the answers.
std::vector<double> serve(const Model& model) {
  std::vector<double> answers;
  const auto keep = [&](const auto& values) { answers.insert(answers.end(), values.begin(), values.end()); };
  const int items = model.data.items;
  Batch batch = everyone(model, items);
  if (model.data.userAttributes > 0)
    batch.attributes = randomAttributes(static_cast<int>(batch.users.size()), model.data.userAttributes);
  const Queries queries(model.data, batch, kSomeTime);
  Arrangement selection{{std::min(5, items), {0}, {}}};
  for (const float amount : {0.0F, 0.7F}) {
    if (amount > 0) selection = {selection, Vector(items, 2), std::vector<int>(items, 0), 3, amount, amount};
    Lists lists;
    const ListOptions options{selection, amount, false, false, model.rater.has_value()};
    recommendMany(model, queries, options, lists).finish();
    EXPECT_EQ(std::ssize(lists.sizes), queries.size());
    for (const int item : lists.indices) EXPECT_TRUE(item > 0 && item < items) << item;
    keep(lists.indices);
    keep(lists.scores);
    keep(lists.ratings);
  }
  for (const int position : {0, queries.size() - 1}) {
    keep(explain(model, queries[position], items - 1, 0).contributions);
    keep(similarUsers(model, queries[position], {std::min(3, model.data.users), {}, {}}).scores);
  }
  selection.explore = 0;
  keep(similarItems(model, items - 1, selection).scores);
  keep(trending(model, selection).scores);

  const Batch testing = everyone(model, items + 2);
  if (model.rater) {
    Vector ratings;
    predictMany(model, testing, ratings).finish();
    keep(ratings);
  }
  for (const char* task : {"rest", "next", "basket"}) {
    Metrics metrics;
    evaluate(model, testing, {task, items + 2}, {{{std::min(3, items)}}}, 3, metrics).finish();
    if (metrics.ratings > 0) keep(std::vector{metrics.rmse.mean});
    if (metrics.lists > 0) keep(std::vector{metrics.ndcg.mean, metrics.coverage.mean});
  }
  return answers;
}

void expectFiniteAnswers(const Model& model) {
  for (const double answer : serve(model)) ASSERT_TRUE(std::isfinite(answer));
}

// Adds a user and two items, and then takes back a pair, a user and an item.
void change(Model& model) {
  const int users = model.data.users;
  const int items = model.data.items + 2;
  Batch batch = everyone(model, items);
  batch.users.back() = users;
  batch.rows.indices.front() = items - 1;
  batch.rows.indices.back() = items - 2;
  update(model, {{users + 1, items, model.data.userAttributes}, batch});
  settle(model);
  removePairs(model, {{{items - 1}}, {users}});
  forget(model, 0);
  removeItem(model, items - 2);
  std::vector<int> kept = upTo(items);
  std::erase(kept, items - 2);
  compact(model, upTo(users + 1), kept);
}

template <class Element>
void overwrite(Array& array, Random& random, std::initializer_list<Element> values) {
  const size_t count = array.bytes.size() / sizeof(Element);
  if (count == 0) return;
  std::memcpy(&array.bytes[random.below(count) * sizeof(Element)],
              values.begin() + random.below(values.size()), sizeof(Element));
}

void mutate(std::vector<Array>& arrays, Random& random) {
  Array& array = arrays[random.below(arrays.size())];
  const Array& other = arrays[random.below(arrays.size())];
  switch (random.below(8)) {
    case 0:
      array.bytes.resize(random.below(array.bytes.size() / 4 + 3) * size_t{4});
      break;
    case 1:
      array.columns = static_cast<int>(1 + random.below(8));
      break;
    case 2:
      array.bytes.clear();
      break;
    case 3:
      array = {array.name, other.type, other.columns, other.bytes};
      break;
    default:
      if (array.type == "float64") {
        overwrite<double>(array, random,
                          {0, 1, 2, 3, 4, 5, -1, 1e-300, 1e9, -1e9, 1e38, 1e300, NAN, INFINITY});
      } else if (array.type == "float32") {
        overwrite<float>(array, random, {0, -1, 1e-40F, 1e19F, 3e38F, -3e38F, NAN, INFINITY});
      } else if (array.type != "int32") {
        overwrite<uint8_t>(array, random, {0, 1, 16, 17, 23, 255});
      } else {
        overwrite<int>(array, random, {0, 1, -1, 16, 17, 23, 1 << 29, INT32_MAX, INT32_MIN});
      }
  }
}

class EveryAlgorithm : public testing::TestWithParam<Variant> {
  void SetUp() override { useThreads(1); }
};

TEST_P(EveryAlgorithm, ServesUpdatesAndReopensOnEveryShape) {
  for (const Size& size : kSizes) {
    SCOPED_TRACE(testing::Message() << size.users << " users and " << size.items << " items");
    Model model = train(GetParam(), size);
    for (int round = 0; round < 3; ++round, change(model)) {
      EXPECT_EQ(model.data.users, size.users + round);
      expectFiniteAnswers(model);
      const Model reopened = reopen(model, {});
      EXPECT_TRUE(toArrays(reopened, {}) == toArrays(model, {}));
      EXPECT_EQ(serve(reopened), serve(model));
      Model shipped = reopen(model, {false, 8});
      EXPECT_EQ(shipped.data.users, 0);
      expectFiniteAnswers(shipped);
      change(shipped);
      expectFiniteAnswers(shipped);
    }
  }
}

TEST_P(EveryAlgorithm, RefusesOrSurvivesMutatedArchives) {
  Model model = train(GetParam(), kTypical);
  change(model);
  Random random(1);
  constexpr int kRounds = 400;
  int refused = 0;
  for (int round = 0; round < kRounds; ++round) {
    const bool withUsers = round % 4 != 0;
    std::vector<Array> arrays = toArrays(model, {withUsers, std::array{8, 32, 4}[round % 3]});
    for (int count = 0; count <= round % 2; ++count) mutate(arrays, random);
    try {
      Model opened = fromArrays(
          std::move(arrays), {withUsers ? model.data.users : 0, model.data.items, model.data.userAttributes});
      serve(opened);
      change(opened);
      serve(opened);
      toArrays(opened, {true, 4});
    } catch (const std::invalid_argument&) {
      ++refused;
    } catch (const std::range_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, kRounds);
}

TEST_P(EveryAlgorithm, GivesTheSameModelOnThreadsAfterAbandonedTrainings) {
  const auto alone = toArrays(train(GetParam(), kLarge), {});
  useThreads(3);
  bool isDone = false;
  for (int steps = 0; !isDone; steps += 1 + steps) {
    auto trainer = start(GetParam(), kLarge, true);
    std::optional<Model> latest;
    for (int step = 0; step < steps && !isDone; ++step) {
      if (trainer->step() && trainer->progress().hasModel) latest = trainer->takeModel();
      isDone = trainer->progress().fraction == 1;
    }
    trainer.reset();
    if (latest) expectFiniteAnswers(*latest);
  }
  EXPECT_TRUE(toArrays(train(GetParam(), kLarge), {}) == alone);
}

std::string nameOf(const testing::TestParamInfo<Variant>& info) {
  std::string name = info.param.algorithm + "_" + std::to_string(info.index);
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Core, EveryAlgorithm, testing::ValuesIn(variants()), nameOf);

TEST(Threads, ShareTheSortingAndTheBlocksOfLongRows) {
  constexpr Size kHuge{3000, 900, 300'000, 134};
  useThreads(1);
  const auto alone = toArrays(train({"biased-mf", {}}, kHuge), {});
  useThreads(3);
  EXPECT_TRUE(toArrays(train({"biased-mf", {}}, kHuge), {}) == alone);
}

TEST(Events, KeepRepeatsAndComeInTimeOrder) {
  // Of user 0: item 2 at three times, item 1 tied with one of those, and item 3 without a time.
  Rows rows{{{2, 1, 2, 3, 2}, {}, {}, {30, 10, 10, kAbsent, 20}}, {0, 0, 0, 0, 0}};
  Trainer trainer(rows, {{1, 4}, "popular", upTo(1), upTo(4)}, Options(), false);
  while (!trainer.step()) {
  }
  Model model = trainer.takeModel();
  update(model, {{1, 4}, {{0}, {{{1}, {}, {}, {25}}, {0}}}});
  for (const Model& each : {model, reopen(model, {})}) {
    const Query query = storedQuery(each.data, 0, kAbsent);
    EXPECT_EQ(inTimeOrder(query.events).indices, (std::vector{3, 1, 2, 2, 1, 2}));
    EXPECT_EQ(query.history.size, 3);
    EXPECT_EQ(query.history.weight(1), 3);
  }
}

TEST(ImportedFactors, ServeAndUpdate) {
  for (const char* algorithm : {"mf", "biased-mf", "implicit-als"}) {
    Options options(
        {{"factors", 3, {}}, {"regularization.users", 0.1, {}}, {"regularization.items", 0.1, {}}});
    Model model;
    importFactors({algorithm, {{1, 2, 0}, {0}}, {{1, 0, 1, 0, 2, 1}, {0, 0}}}, options, model).finish();
    EXPECT_EQ(model.data.items, 2);
    expectFiniteAnswers(model);
    change(model);
    expectFiniteAnswers(reopen(model, {}));
  }
}

}  // namespace
}  // namespace latentrec
