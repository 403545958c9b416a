// Registration and bulk copies. Arguments are JavaScript values, numbers or handles, never strings or value
// objects: Embind allocates those on the caller's side and does not free them when a call throws.

#include <emscripten/bind.h>
#include <emscripten/val.h>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "model/archive.hpp"
#include "model/metrics.hpp"
#include "model/serving.hpp"
#include "train/imported.hpp"
#include "train/survey.hpp"
#include "train/trainer.hpp"

namespace {

using namespace latentrec;
using emscripten::val;
using ModelPointer = std::shared_ptr<Model>;

// The shapes of these are in bindings/js/engine/shapes.ts.
EMSCRIPTEN_DECLARE_VAL_TYPE(Value);

val field(const val& object, const char* name) { return object[val::u8string(name)]; }

double number(const val& object, const char* name) { return field(object, name).as<double>(); }
int integer(const val& object, const char* name) { return field(object, name).as<int>(); }
std::string text(const val& object, const char* name) { return field(object, name).as<std::string>(); }

// An absent array is an empty one. `room` is how many values are expected in the end.
template <class Element>
[[gnu::noinline]] void append(std::vector<Element>& to, const val& object, const char* name, size_t room) {
  const val values = field(object, name);
  if (values.isUndefined()) return;
  const auto count = values["length"].as<size_t>();
  to.reserve(room);
  to.resize(to.size() + count);
  val(emscripten::typed_memory_view(count, to.data() + to.size() - count)).call<void>("set", values);
}

template <class Element>
[[gnu::noinline]] std::vector<Element> array(const val& object, const char* name) {
  std::vector<Element> values;
  append(values, object, name, 0);
  return values;
}

// A copy, because a view goes stale when memory grows.
template <class Element>
[[gnu::noinline]] val copyOut(const Element* values, size_t size) {
  return val(emscripten::typed_memory_view(size, values)).call<val>("slice");
}

template <class Element>
val copyOut(const std::vector<Element>& values) {
  return copyOut(values.data(), values.size());
}

Value object(std::initializer_list<std::pair<const char*, val>> fields) {
  val result = val::object();
  for (const auto& [name, value] : fields) result.set(val::u8string(name), value);
  return Value(result);
}

void appendRows(Rows& rows, const Value& more, size_t room) {
  append(rows.users, more, "user", room);
  append(rows.indices, more, "item", room);
  append(rows.ratings, more, "rating", room);
  append(rows.weights, more, "weight", room);
  append(rows.times, more, "time", room);
}

Rows toRows(const val& value) {
  Rows rows;
  if (!value.isUndefined()) appendRows(rows, Value(value), 0);
  return rows;
}

Sparse toAttributes(const val& value) {
  Sparse attributes;
  if (value.isUndefined()) return attributes;
  groupByUser(toRows(value), integer(value, "rows"), integer(value, "columns"), attributes).finish();
  return attributes;
}

Batch toBatch(const val& value) {
  return {array<int>(value, "users"), toRows(field(value, "rows")), toAttributes(field(value, "attributes"))};
}

Selection toSelection(const val& value) {
  Selection selection{integer(value, "count"), array<int>(value, "exclude"), {}};
  if (!field(value, "only").isUndefined()) selection.only = array<int>(value, "only");
  return selection;
}

ScoreOptions toScoreOptions(const val& value) {
  return {static_cast<float>(number(value, "novelty")), number(value, "time")};
}

Settings toSettings(const val& list) {
  Settings settings;
  for (int at = 0; at < integer(list, "length"); ++at) {
    const val setting = list[at];
    settings.all.push_back({text(setting, "name"), number(setting, "number"), text(setting, "choice")});
  }
  return settings;
}

Value fromSettings(const Settings& settings) {
  val list = val::array();
  for (const auto& setting : settings.all) {
    list.call<void>("push", object({{"name", val(setting.name)},
                                    {"number", val(setting.number)},
                                    {"choice", val(setting.choice)}}));
  }
  return Value(list);
}

Value fromLists(const Lists& lists) {
  return object({{"sizes", copyOut(lists.sizes)},
                 {"indices", copyOut(lists.indices)},
                 {"scores", copyOut(lists.scores)},
                 {"ratings", copyOut(lists.ratings)}});
}

// A task on a model, with everything that it reads. The model lives as long as its jobs do.
struct Job {
  ModelPointer model;
  Batch batch;
  std::optional<People> people;
  ListOptions options;
  Settings settings;
  Lists lists;
  Metrics metrics;
  // Last, so that it ends before what it works on.
  Task task;
};
using JobPointer = std::unique_ptr<Job>;

JobPointer newJob(ModelPointer model) {
  auto job = std::make_unique<Job>();
  job->model = std::move(model);
  return job;
}

JobPointer startRecommending(const ModelPointer& model, const Value& batch, const Value& options) {
  auto job = newJob(model);
  job->options = {toSelection(options), toScoreOptions(options), field(options, "includeSeen").isTrue(),
                  model->predicts};
  job->task = recommend(*model, job->people.emplace(*model, toBatch(batch)), job->options, job->lists);
  return job;
}

JobPointer startEvaluating(const ModelPointer& model, const Value& batch, int items, int listLength,
                           double relevantFrom) {
  auto job = newJob(model);
  job->batch = toBatch(batch);
  job->task = evaluate(*model, job->batch, items, listLength, relevantFrom, job->metrics);
  return job;
}

JobPointer startImporting(const Value& source, const Value& settings) {
  const auto side = [&](const char* name) {
    return ImportedSide{array<float>(field(source, name), "values"),
                        array<float>(field(source, name), "biases")};
  };
  auto job = newJob(std::make_shared<Model>());
  job->settings = toSettings(settings);
  job->task =
      importFactors(text(source, "algorithm"), job->settings, side("users"), side("items"), *job->model);
  return job;
}

Value metricsOf(const Job& job) {
  const Metrics& metrics = job.metrics;
  return object({{"rmse", val(metrics.rmse)},
                 {"mae", val(metrics.mae)},
                 {"precision", val(metrics.precision)},
                 {"recall", val(metrics.recall)},
                 {"ndcg", val(metrics.ndcg)},
                 {"map", val(metrics.map)},
                 {"hitRate", val(metrics.hitRate)},
                 {"coverage", val(metrics.coverage)},
                 {"users", val(metrics.users)},
                 {"skippedUsers", val(metrics.skippedUsers)},
                 {"ratings", val(metrics.ratings)}});
}

Value surveyOf(const Rows& rows, int idLimit) {
  const Survey found = survey(rows, idLimit);
  return object({{"userIds", copyOut(found.userIds)},
                 {"itemIds", copyOut(found.itemIds)},
                 {"ratings", copyOut(found.ratings)},
                 {"weights", copyOut(found.weights)}});
}

// Takes over what `rows` holds.
std::unique_ptr<Trainer> startTraining(Rows& rows, const Value& data, const Value& settings,
                                       bool servesEachEpoch) {
  TrainingData input{std::move(rows),
                     integer(data, "users"),
                     integer(data, "items"),
                     toAttributes(field(data, "userAttributes")),
                     toAttributes(field(data, "itemAttributes")),
                     array<int>(data, "userNumbers"),
                     array<int>(data, "itemNumbers")};
  return std::make_unique<Trainer>(text(data, "algorithm"), std::move(input), toSettings(settings),
                                   servesEachEpoch);
}

Value progressOf(const Trainer& trainer) {
  const Progress& progress = trainer.progress();
  return object({{"fraction", val(progress.fraction)},
                 {"epoch", val(progress.epoch)},
                 {"loss", val(progress.loss)},
                 {"hasModel", val(progress.hasModel)}});
}

Value describe(const Model& model) {
  return object({{"users", val(model.userCount())},
                 {"items", val(model.itemCount())},
                 {"predicts", val(model.predicts)},
                 {"userAttributes", val(model.userAttributeCount())},
                 {"singularValues", copyOut(model.ranker().singularValues)}});
}

Value predictRows(const Model& model, const Value& batch) {
  Vector ratings;
  predict(model, toBatch(batch), ratings).finish();
  return Value(copyOut(ratings));
}

double predictOne(const Model& model, const Value& batch, int item, double time) {
  Taste taste(model.rater());
  taste.become(People(model, toBatch(batch))[0], time);
  return taste.rating(item);
}

Value explainOne(const Model& model, const Value& batch, int item, const Value& options) {
  const Explanation explanation =
      explain(model, People(model, toBatch(batch))[0], item, toScoreOptions(options));
  return object({{"score", val(explanation.score)},
                 {"items", copyOut(explanation.items)},
                 {"contributions", copyOut(explanation.contributions)}});
}

Value userFactors(const Model& model, const Value& batch) {
  Taste taste(model.ranker());
  taste.become(People(model, toBatch(batch))[0], kAbsent);
  return Value(copyOut(taste.values().data(), model.ranker().factors()));
}

Value save(const Model& model, bool withUsers, bool isSmall) {
  val list = val::array();
  for (Array& array : toArrays(model, withUsers, isSmall)) {
    list.call<void>("push", object({{"name", val(array.name)},
                                    {"type", val(array.type)},
                                    {"columns", val(array.columns)},
                                    {"bytes", copyOut(array.bytes)}}));
    array = {};
  }
  return Value(list);
}

ModelPointer open(const Value& list) {
  std::vector<Array> arrays;
  for (int at = 0; at < integer(list, "length"); ++at) {
    const val entry = list[at];
    arrays.push_back({text(entry, "type"), text(entry, "name"), integer(entry, "columns"),
                      array<uint8_t>(entry, "bytes")});
  }
  return std::make_shared<Model>(fromArrays(std::move(arrays)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(latentrec) {
  using namespace emscripten;
  register_type<Value>("unknown");

  class_<Model>("Model")
      .smart_ptr<ModelPointer>("ModelPointer")
      .function("describe", &describe)
      .function("predictOne", &predictOne)
      .function("predictRows", &predictRows)
      .function("explain", &explainOne)
      .function(
          "similarItems",
          +[](const Model& model, int item, const Value& options) {
            return fromLists(similarItems(model, item, toSelection(options)));
          })
      .function(
          "similarUsers",
          +[](const Model& model, const Value& batch, const Value& options) {
            return fromLists(similarUsers(model, People(model, toBatch(batch))[0], toSelection(options)));
          })
      .function("userFactors", &userFactors)
      .function(
          "itemFactors",
          +[](const Model& model, int item) {
            return Value(copyOut(model.ranker().items.vectors[item], model.ranker().factors()));
          })
      .function(
          "update", +[](Model& model, const Value& batch, int users,
                        int items) { model.update(toBatch(batch), users, items); })
      .function("forget", &Model::forget)
      .function("save", &save);

  class_<Rows>("Rows")
      .constructor<>()
      .function("append", &appendRows)
      .function(
          "clear", +[](Rows& rows) { rows = {}; })
      .function("survey", &surveyOf);

  class_<Job>("Job")
      .function(
          "step", +[](Job& job) { return job.task.step(); })
      .function(
          "lists", +[](const Job& job) { return fromLists(job.lists); })
      .function("metrics", &metricsOf)
      .function(
          "settings", +[](const Job& job) { return fromSettings(job.settings); })
      .function(
          "model", +[](const Job& job) { return job.model; });

  class_<Trainer>("Trainer")
      .function("step", &Trainer::step)
      .function("progress", &progressOf)
      .function(
          "settings", +[](const Trainer& trainer) { return fromSettings(trainer.settings); })
      .function(
          "model", +[](Trainer& trainer) { return std::make_shared<Model>(trainer.model()); });

  function("startTraining", &startTraining);
  function("startRecommending", &startRecommending);
  function("startEvaluating", &startEvaluating);
  function("startImporting", &startImporting);
  function("open", &open);
  function("useThreads", &useThreads);
}
