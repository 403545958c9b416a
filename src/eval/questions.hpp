#pragma once

#include <string>

#include "model/model.hpp"
#include "serve/queries.hpp"

namespace latentrec {

struct QuestionOptions {
  // What a list is asked for:
  //   "rest":   all of a stored user's held-out items, from their history in the model;
  //   "next":   the held-out items of one moment, from all of the user's earlier rows;
  //   "basket": one of a user's held-out items, from the others as a set.
  std::string task;
  // The model's items, and then the others that the held-out rows name.
  int items = 0;
  // The lowest rating that counts as liked. If it is absent, the training mean.
  double relevantFrom = kAbsent;
  // Without this, an item in the history is never offered, and so is not asked for.
  bool includeSeen = false;
  // When the lists are for. If it is absent, a "next" list is for the time of its items.
  double time = kAbsent;
};

// Held-out rows as questions, each a history and the items that a list for it should have. A question always
// has such an item, and but for "rest" a history too. Each user's questions are together.
class Questions {
 public:
  // The model must outlive this, unchanged.
  Task set(const Model& model, Batch testing, QuestionOptions options);

  int size() const { return wanted_.rows(); }
  int knownItems() const { return data_->items; }
  // The users of a "rest" task that the model does not know.
  int skippedUsers() const { return skippedUsers_; }

  // A position among the users of `testing`.
  int askerOf(int question) const { return questions_[question].asker; }
  // In order of index.
  std::span<const int> wantedBy(int question) const { return wanted_[question].touched(); }
  double timeOf(int question) const;
  // In the order that the rows came. It may have items that the model does not know.
  Entries historyOf(int question) const;
  Query queryOf(int question, VisitorRows& scratch) const;

 private:
  enum class Kind : uint8_t { rest, next, basket };

  // It asks for those of the asker's held-out rows from `begin` to `end` that were liked.
  struct Question {
    int asker;
    int begin;
    int end;
  };

  Row storedEvents(int asker) const { return users_[asker] < 0 ? Row{} : data_->eventsOf(users_[asker]); }
  Task groupInTimeOrder(Rows rows);
  void askRest(int asker);
  void askNext(int asker);
  void askBasket(int asker);
  void ask(Question question);

  const Dataset* data_ = nullptr;
  QuestionOptions options_;
  Kind kind_ = Kind::rest;
  std::vector<int> users_;
  // By asker: in time order for "next", and otherwise each item once.
  CsrMatrix heldOut_;
  std::vector<Question> questions_;
  CsrMatrix wanted_;
  int skippedUsers_ = 0;
  // By item, the last asker who has been found to have it in their history.
  std::vector<int> seenBy_;
};

}  // namespace latentrec
