// Drives every part of the core on small, odd-shaped data, for the sanitizers to watch. Whether the answers
// are good ones is tested through the package.

#include <gtest/gtest.h>

#include <cctype>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "model/archive.hpp"
#include "model/metrics.hpp"
#include "model/serving.hpp"
#include "train/catalog.hpp"
#include "train/imported.hpp"
#include "train/survey.hpp"
#include "train/trainer.hpp"

namespace latentrec {

bool operator==(const Array& a, const Array& b) {
  return a.type == b.type && a.name == b.name && a.columns == b.columns && a.bytes == b.bytes;
}

namespace {

using Setting = Settings::Setting;

constexpr double kDay = 86'400'000;
constexpr double kSomeTime = 12'000 * kDay;

struct Variant {
  std::string algorithm;
  std::vector<Setting> settings;
};

Setting choice(const char* name, const char* value) { return {name, 0, value}; }

std::vector<Setting> timeTerms(const char* drift, const char* factorDrift, const char* dayEffects) {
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
          {"funk", {choice("clip", "linear")}},
          {"hebbian", {choice("clip", "sigmoid")}},
          {"mf", {choice("solver", "als"), choice("loss", "huber")}},
          {"biased-mf", {choice("solver", "als")}},
          {"biased-mf", {choice("solver", "sgd"), choice("loss", "huber")}},
          {"time-svd++", timeTerms("linear", "true", "bias")},
          {"time-svd++", timeTerms("spline", "true", "factors")},
          {"time-svd++", timeTerms("none", "false", "none")},
          {"implicit-als", {choice("confidence", "log"), choice("penalize", "interactions")}}};
#undef PLAIN
}

struct Shape {
  int users;
  int items;
  int rows;
  int factors;
};

// Among them: more factors than users or items, counts that fill no vector, repeats, and ids with no rows.
constexpr Shape kTypical{23, 17, 150, 5};
constexpr Shape kShapes[]{{1, 1, 1, 1},   {1, 9, 6, 3},    {9, 1, 6, 4},
                          {3, 2, 40, 17}, {31, 67, 40, 9}, kTypical};
// Enough work to be cut into several pieces.
constexpr Shape kLarge{700, 300, 20'000, 13};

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

Sparse randomAttributes(int holders, int names) {
  Rows rows = randomRows(holders, names, holders);
  rows.ratings = rows.weights = {};
  rows.times = {};
  Sparse attributes;
  groupByUser(rows, holders, names, attributes).finish();
  return attributes;
}

std::unique_ptr<Trainer> start(const Variant& variant, const Shape& shape, bool servesEachEpoch = false) {
  TrainingData data{randomRows(shape.users, shape.items, shape.rows), shape.users, shape.items};
  const bool isBayesian = variant.algorithm == "auto" || variant.algorithm == "bayesian-mf";
  if (shape.factors % 2 == 1) {
    if (isBayesian || variant.algorithm == "svd++") data.userAttributes = randomAttributes(shape.users, 3);
    if (isBayesian) data.itemAttributes = randomAttributes(shape.items, 2);
  }
  Settings settings{variant.settings};
  settings.all.push_back({"factors", static_cast<double>(shape.factors), {}});
  settings.all.push_back({"epochs", 2, {}});
  return std::make_unique<Trainer>(variant.algorithm, std::move(data), std::move(settings), servesEachEpoch);
}

Model train(const Variant& variant, const Shape& shape) {
  const auto trainer = start(variant, shape);
  while (!trainer->step() || trainer->progress().fraction < 1) {
  }
  return trainer->model();
}

// Every stored user, and then a visitor, each with some rows on items below `items`.
Batch everyone(const Model& model, int items) {
  Batch batch{std::vector<int>(model.userCount() + 1)};
  std::iota(batch.users.begin(), batch.users.end(), 0);
  const int people = static_cast<int>(batch.users.size());
  batch.users.back() = -1;
  batch.rows = randomRows(people, items, 2 * people);
  batch.rows.users.front() = people - 1;
  return batch;
}

// Asks a model every kind of question, and returns all the numbers in the answers.
std::vector<double> serve(const Model& model) {
  std::vector<double> answers;
  const auto keep = [&](const auto& values) { answers.insert(answers.end(), values.begin(), values.end()); };
  const int items = model.itemCount();
  Batch batch = everyone(model, items);
  if (model.userAttributeCount() > 0)
    batch.attributes = randomAttributes(static_cast<int>(batch.users.size()), model.userAttributeCount());
  const People people(model, batch);
  const Selection selection{std::min(5, items), {0}, {}};
  for (const float novelty : {0.0F, 0.7F}) {
    Lists lists;
    const ListOptions options{selection, {novelty, kSomeTime}, false, model.predicts};
    recommend(model, people, options, lists).finish();
    EXPECT_EQ(std::ssize(lists.sizes), people.size());
    for (const int item : lists.indices) EXPECT_TRUE(item > 0 && item < items) << item;
    keep(lists.indices);
    keep(lists.scores);
    keep(lists.ratings);
  }
  for (const int position : {0, people.size() - 1}) {
    keep(explain(model, people[position], items - 1, {}).contributions);
    keep(similarUsers(model, people[position], {std::min(3, model.userCount()), {}, {}}).scores);
  }
  keep(similarItems(model, items - 1, selection).scores);

  const Batch testing = everyone(model, items + 2);
  if (model.predicts) {
    Vector ratings;
    predict(model, testing, ratings).finish();
    keep(ratings);
  }
  Metrics metrics;
  evaluate(model, testing, items + 2, 3, kAbsent, metrics).finish();
  keep(std::vector{metrics.rmse, metrics.ndcg, metrics.coverage});
  return answers;
}

void expectFiniteAnswers(const Model& model) {
  for (const double answer : serve(model)) ASSERT_TRUE(std::isfinite(answer));
}

// Adds a user and two items, and forgets a user.
void change(Model& model) {
  const int users = model.userCount();
  const int items = model.itemCount() + 2;
  Batch batch = everyone(model, items);
  batch.users.back() = users;
  batch.rows.indices.front() = items - 1;
  batch.rows.indices.back() = items - 2;
  model.update(batch, users + 1, items);
  model.forget(0);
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
      array = {other.type, array.name, other.columns, other.bytes};
      break;
    default:
      if (array.type == "float64") {
        overwrite<double>(array, random,
                          {0, 1, 2, 3, 4, 5, -1, 1e-300, 1e9, -1e9, 1e38, 1e300, NAN, INFINITY});
      } else if (array.type == "float32") {
        overwrite<float>(array, random, {0, -1, 1e-40F, 1e19F, 3e38F, -3e38F, NAN, INFINITY});
      } else {
        overwrite<int>(array, random, {0, 1, -1, 16, 17, 23, 1 << 29, INT32_MAX, INT32_MIN});
      }
  }
}

class EveryAlgorithm : public testing::TestWithParam<Variant> {
  void SetUp() override { useThreads(1); }
};

TEST_P(EveryAlgorithm, ServesUpdatesAndReopensOnEveryShape) {
  for (const Shape& shape : kShapes) {
    SCOPED_TRACE(testing::Message() << shape.users << " users and " << shape.items << " items");
    Model model = train(GetParam(), shape);
    for (int round = 0; round < 3; ++round, change(model)) {
      EXPECT_EQ(model.userCount(), shape.users + round);
      expectFiniteAnswers(model);
      const Model reopened = fromArrays(toArrays(model, true, false));
      EXPECT_TRUE(toArrays(reopened, true, false) == toArrays(model, true, false));
      EXPECT_EQ(serve(reopened), serve(model));
      Model shipped = fromArrays(toArrays(model, false, true));
      EXPECT_EQ(shipped.userCount(), 0);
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
    std::vector<Array> arrays = toArrays(model, round % 4 != 0, round % 3 == 0);
    for (int count = 0; count <= round % 2; ++count) mutate(arrays, random);
    try {
      Model opened = fromArrays(std::move(arrays));
      serve(opened);
      change(opened);
      serve(opened);
      toArrays(opened, true, true);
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
  const auto alone = toArrays(train(GetParam(), kLarge), true, false);
  useThreads(3);
  bool isDone = false;
  for (int steps = 0; !isDone; steps += 1 + steps) {
    auto trainer = start(GetParam(), kLarge, true);
    std::optional<Model> latest;
    for (int step = 0; step < steps && !isDone; ++step) {
      if (trainer->step() && trainer->progress().hasModel) latest = trainer->model();
      isDone = trainer->progress().fraction == 1;
    }
    trainer.reset();
    if (latest) expectFiniteAnswers(*latest);
  }
  EXPECT_TRUE(toArrays(train(GetParam(), kLarge), true, false) == alone);
}

std::string nameOf(const testing::TestParamInfo<Variant>& info) {
  std::string name = info.param.algorithm + "_" + std::to_string(info.index);
  std::replace_if(
      name.begin(), name.end(), [](char letter) { return std::isalnum(letter) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Core, EveryAlgorithm, testing::ValuesIn(variants()), nameOf);

TEST(Threads, ShareTheSortingAndTheBlocksOfLongRows) {
  constexpr Shape kHuge{3000, 900, 300'000, 134};
  useThreads(1);
  const auto alone = toArrays(train({"biased-mf", {}}, kHuge), true, false);
  useThreads(3);
  EXPECT_TRUE(toArrays(train({"biased-mf", {}}, kHuge), true, false) == alone);
}

TEST(Survey, FindsIdsAndExtremesOrDeclines) {
  Rows rows{{{4, 0, 4, 9, 4}, {2, -1, 3, 2, 7}}, {5, 5, 2, 2, 5}};
  const Survey found = survey(rows, 10);
  EXPECT_EQ(found.userIds, (std::vector{2, 5}));
  EXPECT_EQ(found.itemIds, (std::vector{0, 4, 9}));
  EXPECT_EQ(found.ratings, (Vector{-1, 7}));
  EXPECT_TRUE(found.weights.empty());
  EXPECT_TRUE(survey(rows, 9).itemIds.empty());
  rows.ratings.pop_back();
  EXPECT_TRUE(survey(rows, 10).userIds.empty());
}

TEST(ImportedFactors, ServeAndUpdate) {
  for (const char* algorithm : {"mf", "biased-mf", "implicit-als"}) {
    Settings settings{
        {{"factors", 3, {}}, {"regularization.users", 0.1, {}}, {"regularization.items", 0.1, {}}}};
    Model model;
    importFactors(algorithm, settings, {{1, 2, 0}, {0}}, {{1, 0, 1, 0, 2, 1}, {0, 0}}, model).finish();
    EXPECT_EQ(model.itemCount(), 2);
    expectFiniteAnswers(model);
    change(model);
    expectFiniteAnswers(fromArrays(toArrays(model, true, false)));
  }
}

}  // namespace
}  // namespace latentrec
