// What the whole engine adds to serve.cpp: training, measuring, and serving in bulk.

#include "eval/metrics.hpp"
#include "fields.hpp"
#include "runtime/parallel.hpp"
#include "serve/batches.hpp"
#include "serve/similarity.hpp"
#include "train/factors/imported.hpp"
#include "train/trainer.hpp"

namespace latentrec::bindings {

template <>
constexpr auto kFields<Option> = std::tuple{Field{"name", &Option::name}, Field{"number", &Option::number},
                                            Field{"choice", &Option::choice}};

template <>
constexpr auto kFields<TrainingData> =
    std::tuple_cat(kFields<Shape>, std::tuple{Field{"algorithm", &TrainingData::algorithm},
                                              Field{"itemAttributes", &TrainingData::itemAttributes},
                                              Field{"itemAttributeKeys", &TrainingData::itemAttributeKeys},
                                              Field{"userIndices", &TrainingData::userIndices},
                                              Field{"itemIndices", &TrainingData::itemIndices},
                                              Field{"attributesByUser", &TrainingData::attributesByUser},
                                              Field{"attributesByItem", &TrainingData::attributesByItem},
                                              Field{"wordsByItem", &TrainingData::wordsByItem}});

template <>
constexpr auto kFields<Progress> =
    std::tuple{Field{"fraction", &Progress::fraction}, Field{"epoch", &Progress::epoch},
               Field{"loss", &Progress::loss}, Field{"hasModel", &Progress::hasModel}};

template <>
constexpr auto kFields<ImportedSide> =
    std::tuple{Field{"values", &ImportedSide::values}, Field{"biases", &ImportedSide::biases}};

template <>
constexpr auto kFields<ImportedFactors> =
    std::tuple{Field{"algorithm", &ImportedFactors::algorithm}, Field{"users", &ImportedFactors::users},
               Field{"items", &ImportedFactors::items}};

template <>
constexpr auto kFields<Entries> =
    std::tuple{Field{"item", &Entries::indices}, Field{"rating", &Entries::ratings},
               Field{"weight", &Entries::weights}, Field{"time", &Entries::times}};

template <>
constexpr auto kFields<QuestionOptions> =
    std::tuple{Field{"task", &QuestionOptions::task}, Field{"items", &QuestionOptions::items},
               Field{"relevantFrom", &QuestionOptions::relevantFrom},
               Field{"includeSeen", &QuestionOptions::includeSeen}, Field{"time", &QuestionOptions::time}};

template <>
constexpr auto kFields<Estimate> =
    std::tuple{Field{"mean", &Estimate::mean}, Field{"standardError", &Estimate::standardError}};

template <>
constexpr auto kFields<Metrics> = std::tuple{Field{"rmse", &Metrics::rmse},
                                             Field{"mae", &Metrics::mae},
                                             Field{"precision", &Metrics::precision},
                                             Field{"recall", &Metrics::recall},
                                             Field{"ndcg", &Metrics::ndcg},
                                             Field{"map", &Metrics::map},
                                             Field{"mrr", &Metrics::mrr},
                                             Field{"hitRate", &Metrics::hitRate},
                                             Field{"coverage", &Metrics::coverage},
                                             Field{"users", &Metrics::users},
                                             Field{"lists", &Metrics::lists},
                                             Field{"skippedUsers", &Metrics::skippedUsers},
                                             Field{"ratings", &Metrics::ratings}};

namespace {

// Training rows, which arrive a piece at a time.
struct RowBuffer {
  Rows rows;
};

// `room` is how many rows there will be in the end.
void appendRows(RowBuffer& buffer, const Argument<Rows>& more, int room) {
  read(more, buffer.rows);
  eachField<Rows>([&](const char* /*name*/, auto column) {
    if (!(buffer.rows.*column).empty()) (buffer.rows.*column).reserve(room);
  });
}

// Takes over what `buffer` holds.
std::unique_ptr<Trainer> startTraining(RowBuffer& buffer, TrainingData data, std::vector<Option> options,
                                       bool servesEachEpoch) {
  return std::make_unique<Trainer>(std::move(buffer.rows), std::move(data), Options(std::move(options)),
                                   servesEachEpoch);
}

Progress progressOf(const Trainer& trainer) { return trainer.progress(); }
ModelPointer takeModel(Trainer& trainer) { return std::make_shared<Model>(trainer.takeModel()); }

// A task on a model, with everything that it reads and writes. The model lives as long as its jobs do.
struct Job {
  ModelPointer model;
  std::optional<Queries> queries;
  Questions questions;
  ListOptions listOptions;
  Options options;
  Lists lists;
  Metrics metrics;
  // Last, so that it ends before what it works on.
  Task task;
};
using JobPointer = std::unique_ptr<Job>;

JobPointer startRecommending(const ModelPointer& model, const Batch& batch, double time,
                             ListOptions options) {
  auto job = std::make_unique<Job>(model);
  job->listOptions = std::move(options);
  job->task =
      recommendMany(*model, job->queries.emplace(model->data, batch, time), job->listOptions, job->lists);
  return job;
}

JobPointer startEvaluating(const ModelPointer& model, Batch testing, QuestionOptions questions,
                           ListOptions options, int k) {
  auto job = std::make_unique<Job>(model);
  job->task = evaluate(*model, std::move(testing), std::move(questions), std::move(options), k, job->metrics);
  return job;
}

// To measure a caller's own rule, the wrapper has the questions set, puts each to the rule, and hands its
// lists back.

JobPointer startQuestions(const ModelPointer& model, Batch testing, QuestionOptions options) {
  auto job = std::make_unique<Job>(model);
  job->task = job->questions.set(*model, std::move(testing), std::move(options));
  return job;
}

int questionCount(const Job& job) { return job.questions.size(); }
double questionTime(const Job& job, int question) { return job.questions.timeOf(question); }
Entries questionHistory(const Job& job, int question) {
  return inTimeOrder(job.questions.historyOf(question).view());
}

Metrics judgeAnswers(const Job& job, const Lists& answers, int k) {
  Metrics metrics;
  judgeLists(job.questions, answers, k, metrics).finish();
  return metrics;
}

JobPointer startImporting(ImportedFactors factors, std::vector<Option> options) {
  auto job = std::make_unique<Job>(std::make_shared<Model>());
  job->options = Options(std::move(options));
  job->task = importFactors(std::move(factors), job->options, *job->model);
  return job;
}

bool stepJob(Job& job) { return job.task.step(); }
Lists takeLists(Job& job) { return std::move(job.lists); }
Metrics metricsOf(const Job& job) { return job.metrics; }
ModelPointer modelOf(const Job& job) { return job.model; }

template <class Owner>
std::vector<Option> resolvedOptions(const Owner& owner) {
  return owner.options.resolved();
}

bool usedOnlyDefaults(const Trainer& trainer) { return trainer.options.areAllDefaults(); }

Vector predictRows(const Model& model, Batch batch) {
  Vector ratings;
  predictMany(model, std::move(batch), ratings).finish();
  return ratings;
}

Lists usersLike(const Model& model, const Batch& who, const Selection& selection) {
  return similarUsers(model, Queries(model.data, who, kAbsent)[0], selection);
}

// The factors that a model shows are those of its first term.
Vector userFactors(const Model& model, const Batch& who) {
  const Queries queries(model.data, who, kAbsent);
  UserState state(model.ranker);
  state.prepare(queries[0]);
  Vector embedding;
  state.embed(embedding);
  embedding.resize(model.ranker.terms[0]->embeddingWidth());
  return embedding;
}

Vector itemFactors(const Model& model, int item) {
  const Term& term = *model.ranker.terms[0];
  Vector embedding(term.embeddingWidth());
  term.embedItem(item, embedding.data());
  return embedding;
}

Vector singularValues(const Model& model) { return model.singularValues; }

}  // namespace

EMSCRIPTEN_BINDINGS(train) {
  emscripten::class_<RowBuffer>("RowBuffer").constructor<>();
  emscripten::class_<Trainer>("Trainer").function("step", &Trainer::step);
  emscripten::class_<Job>("Job").function("step", &stepJob);

  bind<useThreads>("useThreads(count)");
  bind<appendRows>("appendRows(buffer, rows, room)");
  bind<startTraining>("startTraining(buffer, data, options, servesEachEpoch)");
  bind<progressOf>("progressOf(trainer)");
  bind<resolvedOptions<Trainer>>("trainedOptions(trainer)");
  bind<usedOnlyDefaults>("usedOnlyDefaults(trainer)");
  bind<takeModel>("takeModel(trainer)");

  bind<startRecommending>("startRecommending(model, batch, time, options)");
  bind<takeLists>("takeLists(job)");
  bind<startEvaluating>("startEvaluating(model, testing, questions, options, k)");
  bind<startQuestions>("startQuestions(model, testing, options)");
  bind<questionCount>("questionCount(job)");
  bind<questionTime>("questionTime(job, question)");
  bind<questionHistory>("questionHistory(job, question)");
  bind<judgeAnswers>("judgeAnswers(job, answers, k)");
  bind<metricsOf>("metricsOf(job)");
  bind<startImporting>("startImporting(factors, options)");
  bind<resolvedOptions<Job>>("importedOptions(job)");
  bind<modelOf>("modelOf(job)");

  bind<predictRows>("predictMany(model, batch)");
  bind<usersLike>("similarUsers(model, who, selection)");
  bind<userFactors>("userFactors(model, who)");
  bind<itemFactors>("itemFactors(model, item)");
  bind<singularValues>("singularValues(model)");
}

}  // namespace latentrec::bindings
