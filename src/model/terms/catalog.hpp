#pragma once

#include <memory>

// Every kind of term, by its class. Each one's file has LATENTREC_DEFINE_TERM with the same name.
#define LATENTREC_TERMS(ENTRY) \
  ENTRY(ContentTerm)           \
  ENTRY(NeighbourTerm)         \
  ENTRY(RepeatTerm)            \
  ENTRY(SoftmaxTerm)           \
  ENTRY(TrendTerm)             \
  ENTRY(FactorTerm)            \
  ENTRY(NeighbourMeanTerm)     \
  ENTRY(PopularityTerm)

namespace latentrec {

class Term;

// Each of these makes an empty term, for an archive to fill.
#define LATENTREC_DECLARE_TERM(Class) std::unique_ptr<Term> make##Class();
LATENTREC_TERMS(LATENTREC_DECLARE_TERM)

#define LATENTREC_DEFINE_TERM(Class) \
  std::unique_ptr<Term> make##Class() { return std::make_unique<Class>(); }

}  // namespace latentrec
