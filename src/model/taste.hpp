#pragma once

#include <memory>

#include "model/fold_in.hpp"
#include "model/model.hpp"

namespace latentrec {

// A stored user, or a visitor if `user` is -1.
struct Person {
  int user;
  Row history;
  Row attributes;
};

// The users of a batch. The rows of a stored user in it are ignored.
class People {
 public:
  People(const Model& model, Batch batch);
  ~People();

  int size() const { return static_cast<int>(users_.size()); }
  Person operator[](int position) const;

 private:
  const Model& model_;
  std::vector<int> users_;
  Sparse histories_;
  Sparse attributes_;
};

// How much a score is held back for its item's popularity: it becomes score · scale + offset.
struct Novelty {
  float scale = 1;
  float offset = 0;

  Novelty(const Scorer& scorer, int item, float amount);
  // A negative score is divided instead, so that it falls too.
  float scaleFor(float score) const { return score < 0 ? 1 / scale : scale; }
  float operator()(float score) const { return score * scaleFor(score) + offset; }
};

// What one scorer makes of one person at one time: a vector and a bias. Every kind of user becomes this,
// so whatever serves a model is written once. One instance serves many people in turn, on one thread.
class Taste {
 public:
  explicit Taste(const Scorer& scorer);
  ~Taste();

  // An absent time is the latest date in training.
  void become(const Person& person, double time);
  void moveTo(double time);

  // The factors, then the bias.
  const Vector& values() const { return values_; }
  // The part of every score that does not depend on the item.
  float offset() const { return scorer_.mean + values_[scorer_.factors()]; }

  float score(int item) const {
    const Side& items = scorer_.items;
    const float bias = items.biases[item] + (bin_ < 0 ? 0 : scorer_.calendar.binBiases[item][bin_]);
    return offset() + (bias + dot(values_.data(), items.vectors[item], items.vectors.lanes()));
  }

  // `item` may be one that the scorer does not have.
  double rating(int item);

  // How much each item of the person's history adds to `score(item)`, by the fold-in rule.
  Vector contributions(const Person& person, int item);

 private:
  FoldIn& foldIn();

  const Scorer& scorer_;
  std::unique_ptr<FoldIn> foldIn_;
  Vector values_;
  Vector unknownItem_;
  // For a scorer with time terms.
  Vector timeless_;
  Timeline timeline_;
  const Vector* timeTerms_ = nullptr;
  std::vector<Timeline::Term> terms_;
  int bin_ = -1;
};

}  // namespace latentrec
