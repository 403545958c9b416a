#pragma once

#include "model/terms/factors.hpp"
#include "train/trainer.hpp"

// How every algorithm that factors a matrix starts and finishes its term.
namespace latentrec {

// At a novelty of 1, a ranker's score is divided by popularity to this power.
constexpr float kNoveltyExponent = 0.6F;

// Where predicted ratings rank, this many of their standard deviations stand for a factor of e in likelihood.
constexpr double kDeviationsPerLogOdds = 0.3;

// Smaller than the ratio of any two real counts.
constexpr float kNegligibleWeight = 1e-7F;

// Adds a term with these item vectors, and otherwise zeros, to `sum`, which is one of the trainer's model's.
FactorTerm& addFactors(Trainer& trainer, TermSum& sum, DenseMatrix itemVectors, const FoldInRule& rule);

// Adds a term that ranks and predicts no ratings.
FactorTerm& addRankingFactors(Trainer& trainer, DenseMatrix itemVectors, const FoldInRule& rule);

// Gives the model a rater, and returns the sum for its terms. Unless the model already has a ranker, it ranks
// by them too.
TermSum& addRater(Trainer& trainer);

// Adds a rater of one such term.
FactorTerm& addRatingFactors(Trainer& trainer, DenseMatrix itemVectors, const FoldInRule& rule);

// The same, with vectors of zeros.
template <class Rule>
FactorTerm& addRankingFactors(Trainer& trainer, int factors) {
  return addRankingFactors(trainer, DenseMatrix(trainer.items(), factors), Rule(factors));
}

inline FactorTerm& addRatingFactors(Trainer& trainer, int factors) {
  return addRatingFactors(trainer, DenseMatrix(trainer.items(), factors), RidgeRule(factors));
}

// Folds every row of `side` in from `rows`. This is half a step of alternating least squares.
Task foldInAll(const FactorTerm& term, Side& side, const CsrMatrix& rows,
               const CsrMatrix* attributes = nullptr);

std::vector<FactorTerm*> factorTermsOf(Model& model);

// Whether the biases are finite and every factor is smaller than `bound`.
bool isWithin(const FactorTerm& term, double bound);

// Sets what the rules take from the vectors: the Gram matrices and the average rows.
Task completeRules(FactorTerm& term);

// Gives the rows that training saw no interaction with what a new user or item would get.
void foldInUnseen(FactorTerm& term, const Dataset& data);

}  // namespace latentrec
