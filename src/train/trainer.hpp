#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/model.hpp"
#include "runtime/random.hpp"
#include "train/options.hpp"
#include "train/rating_statistics.hpp"

namespace latentrec {

struct TrainingData : Shape {
  std::string algorithm;
  // The index that each user code, and each item code, in the rows stands for, or -1 for an unused code.
  std::vector<int> userIndices;
  std::vector<int> itemIndices;
  // Who holds which attribute: a row's user is the holder's index, and its item is the attribute's.
  Rows attributesByUser;
  Rows attributesByItem;
  std::vector<int> itemAttributeKeys;
  // The same for the hashes of the items' words, in order of item and then of hash, each pair once.
  Rows wordsByItem;
};

struct Progress {
  double fraction = 0;
  int epoch = 0;
  double loss = 0;
  // Whether `takeModel` may be called before the next step.
  bool hasModel = false;
};

// A stepper around one algorithm. An algorithm is a coroutine that reads the data and the options here, adds
// terms to `model`, and ends each pass with `endEpoch`.
class Trainer {
 public:
  // With `servesEachEpoch`, every epoch ends with a model, not only the last.
  Trainer(Rows rows, TrainingData data, Options options, bool servesEachEpoch);
  Trainer(const Trainer&) = delete;
  Trainer& operator=(const Trainer&) = delete;
  ~Trainer();

  // Does a bounded piece of work, and returns whether it ended in a new report. The one with a fraction of 1
  // is the last.
  bool step();
  const Progress& progress() const { return progress_; }

  // After the last report this hands over what the trainer holds, so it can be called only once.
  Model takeModel();

  Options options;

  // The rest is for the algorithms.

  // Its data is set before the algorithm starts.
  Model model;
  Random random;
  RatingStatistics ratings;

  // By user, each pair once.
  const CsrMatrix& interactions() const { return *interactions_; }
  // The same with the repeats that no rating overrules, as in data/events.hpp.
  const CsrMatrix& events() const {
    return standing_.size() > 0 ? standing_ : repeats_->size() > 0 ? *repeats_ : *interactions_;
  }
  const CsrMatrix& rated() const { return ratings.count == interactions_->size() ? *interactions_ : rated_; }
  const CsrMatrix& userAttributes() const { return *userAttributes_; }
  const CsrMatrix& itemAttributes() const { return *itemAttributes_; }
  const std::vector<int>& itemCounts() const { return model.data.itemCounts; }
  // How many of those are ratings.
  const std::vector<int>& ratedCounts() const { return &rated() == &rated_ ? ratedCounts_ : itemCounts(); }
  int users() const { return model.data.users; }
  int items() const { return model.data.items; }
  // The scale that was given, or else the range seen.
  Link scale() const;

  // Resolves the option `learningRate`. From then on, values that grow too large are blamed on it.
  Rates resolveLearningRate(double users, double items, double biases);

  // Reports work that leaves no model to serve yet. The epochs that follow share what is left of the
  // fraction.
  Task report(double fraction, int epoch, double loss);

  // Reports `epoch`, from 1 to `epochs`. If a model is wanted, `prepare` first brings `model` up to date.
  Task endEpoch(int epoch, int epochs, double loss, Callback<Task()> prepare = {});

 private:
  Task run(Rows rows, TrainingData data);
  [[noreturn]] void failForDivergence() const;

  const bool servesEachEpoch_;
  bool hasLearningRate_ = false;
  const std::shared_ptr<CsrMatrix> interactions_ = std::make_shared<CsrMatrix>();
  const std::shared_ptr<CsrMatrix> repeats_ = std::make_shared<CsrMatrix>();
  const std::shared_ptr<CsrMatrix> userAttributes_ = std::make_shared<CsrMatrix>();
  const std::shared_ptr<CsrMatrix> itemAttributes_ = std::make_shared<CsrMatrix>();
  CsrMatrix standing_;
  CsrMatrix rated_;
  std::vector<int> ratedCounts_;
  Progress progress_;
  double fractionBeforeEpochs_ = 0;
  bool hasReport_ = false;
  // Last, so that it ends before what it works on.
  Task task_;
};

}  // namespace latentrec
