#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/random.hpp"
#include "model/model.hpp"
#include "train/settings.hpp"
#include "train/summary.hpp"

namespace latentrec {

struct TrainingData {
  Rows rows;
  int users = 0;
  int items = 0;
  // Each user's and each item's attributes, by index. Their `columns` is the number of distinct ones.
  Sparse userAttributes;
  Sparse itemAttributes;
  // Unless empty, the index that each value in `rows` stands for.
  std::vector<int> userNumbers;
  std::vector<int> itemNumbers;
};

struct Progress {
  double fraction = 0;
  int epoch = 0;
  double loss = 0;
  // Whether `model` may be called before the next step.
  bool hasModel = false;
};

// A stepper around one algorithm. An algorithm is a coroutine that reads the data and the settings here,
// works on `scorers`, and ends each pass with `endEpoch`.
class Trainer {
 public:
  // With `servesEachEpoch`, every epoch ends with a model, not only the last.
  Trainer(const std::string& algorithm, TrainingData data, Settings settings, bool servesEachEpoch);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  // Does a bounded piece of work, and returns whether it ended in a new report. The one with a fraction of 1
  // is the last.
  bool step();
  const Progress& progress() const { return progress_; }

  // After the last report this hands over what the trainer holds, so it can be called only once.
  Model model();

  Settings settings;

  // The rest is for the algorithms.

  Random random;
  Summary ratings;
  std::vector<Scorer> scorers;
  bool predicts = false;

  const Sparse& interactions() const { return *interactions_; }
  const Sparse& rated() const { return ratings.count == interactions_->size() ? *interactions_ : rated_; }
  const Sparse& userAttributes() const { return *userAttributes_; }
  const Sparse& itemAttributes() const { return *itemAttributes_; }
  const std::vector<int>& itemCounts() const { return itemCounts_; }
  // How many of those are ratings.
  const std::vector<int>& ratedCounts() const { return &rated() == &rated_ ? ratedCounts_ : itemCounts_; }
  int users() const { return interactions_->rows(); }
  int items() const { return interactions_->columns; }
  // The scale that was given, or else the range seen.
  Link scale() const;

  // Appends a scorer of zeros that folds in by `kind`. The ridge and filled kinds make the model predict
  // ratings.
  Scorer& addScorer(int factors, Rule::Kind kind) { return addScorer(Table(items(), factors), kind); }
  Scorer& addScorer(Table itemVectors, Rule::Kind kind);

  // Reports work that leaves no model to serve yet. The epochs that follow share what is left of the
  // fraction.
  Task report(double fraction, int epoch, double loss);

  // Reports `epoch`, from 1 to `epochs`. If a model is wanted, `prepare` first brings `scorers` up to date.
  Task endEpoch(int epoch, int epochs, double loss, Callback<Task()> prepare = {});

 private:
  Task run(Task (*algorithm)(Trainer&), TrainingData data);
  [[noreturn]] void failForDivergence() const;

  const bool servesEachEpoch_;
  std::shared_ptr<Sparse> interactions_;
  std::shared_ptr<Sparse> userAttributes_;
  std::shared_ptr<Sparse> itemAttributes_;
  Sparse rated_;
  std::vector<int> itemCounts_;
  std::vector<int> ratedCounts_;
  Progress progress_;
  double fractionBeforeEpochs_ = 0;
  bool hasReport_ = false;
  // Last, so that it ends before what it works on.
  Task task_;
};

// Completes the rules of a scorer whose vectors are final: its Gram matrices and its average rows.
Task completeRules(Scorer& scorer);

}  // namespace latentrec
