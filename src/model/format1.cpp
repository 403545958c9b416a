// Format 1 has one or two "scorers", each a factor term with a link, and one struct for every fold-in rule.
// The constants here are those that it left to the code. They describe files that exist, so they must never
// change.

#include "model/format1.hpp"

#include <algorithm>

#include "model/file.hpp"
#include "model/terms/factors.hpp"
#include "model/terms/popularity.hpp"

namespace latentrec {
namespace {

constexpr int kMostAttributes = 100'000;

enum class Kind : uint8_t {
  ridge,
  confidence,
  whole,
  projection,
  average,
  spectral,
  filled,
  count,
  last = count
};

constexpr int kAny = Archive::kAnySize;
// A count from this up marks a row that was trained elsewhere.
constexpr int kImportedCount = 1 << 29;
constexpr SpectralScaling kSpectralScaling{0.3F, {20, -0.45F}, {30, -0.3F}, 0.05F, {10, 0.25F}, 5};

// The fields of every rule, under their names in the file.
struct OldRule {
  Kind kind = Kind::ridge;
  bool isBiased = false;
  bool isNonNegative = false;
  float huberThreshold = 0;
  float noise = 0;
  float lenience = 0;
  float length = 0;
  Penalty penalty{0};
  Vector centre;
  Vector slope;
  Vector gain;
  int leastCount = 0;
  int mostCount = 0;
  Vector padding;
  DenseMatrix attributes;
  DenseMatrix emptyRow;
  DenseMatrix gram;
};

OldRule readRule(Archive& archive, int factors) {
  const Archive::Group group(archive, "rule");
  const int size = padded(factors + 1);
  OldRule rule;
  archive.number("kind", rule.kind);
  archive.number("isBiased", rule.isBiased);
  archive.number("isNonNegative", rule.isNonNegative);
  archive.number("huberThreshold", rule.huberThreshold);
  archive.number("noise", rule.noise);
  archive.number("lenience", rule.lenience);
  archive.number("length", rule.length);
  archive.floats("penalty", rule.penalty.perRow, size);
  archive.floats("penaltyPerEntry", rule.penalty.perEntry, size);
  archive.floats("centre", rule.centre, size);
  archive.floats("slope", rule.slope, size);
  archive.floats("gain", rule.gain, size);
  archive.number("leastCount", rule.leastCount);
  archive.number("mostCount", rule.mostCount);
  archive.floats("padding", rule.padding, size);
  archive.matrix("attributes", rule.attributes, kAny, factors + 1);
  archive.matrix("emptyRow", rule.emptyRow, kAny, factors + 1);
  archive.matrix("gram", rule.gram, kAny, factors);
  return rule;
}

RidgeRule toRidge(const OldRule& old, int factors, const Link& link, float cap) {
  RidgeRule rule(factors);
  rule.isBiased = old.isBiased;
  rule.isNonNegative = old.isNonNegative;
  rule.penalty = old.penalty;
  rule.centre = old.centre;
  rule.slope = old.slope;
  rule.attributeWeights = old.attributes;
  rule.leastCount = old.leastCount;
  rule.mostCount = old.mostCount;
  rule.meanImplicitFactors = old.padding;
  // The last row is the mean, and the others belong to the attributes.
  rule.hasColdStart = !old.emptyRow.empty();
  if (rule.hasColdStart) {
    std::copy_n(old.emptyRow[old.emptyRow.rows() - 1], factors + 1, rule.coldStartMean.data());
    rule.coldStartWeights = old.emptyRow;
    rule.coldStartWeights.resize(old.emptyRow.rows() - 1);
  }
  rule.highestRating = cap;
  rule.huberThreshold = old.huberThreshold;
  if (link.isSigmoid) rule.link = link;
  rule.leastSlope = 0.25;
  rule.rounds = 5;
  rule.noise = old.noise;
  rule.precisionPerEntry = old.gain;
  return rule;
}

template <class Rule>
Rule toWholeRow(const OldRule& old) {
  Rule rule;
  rule.penalty = old.penalty;
  rule.gram = old.gram;
  rule.centre = old.centre;
  return rule;
}

FoldInRule toSpectral(const OldRule& old, bool isUsers) {
  if (isUsers) {
    SpectralUserRule rule;
    rule.scaling = kSpectralScaling;
    rule.shrinkage = old.gain;
    rule.crowd = old.centre;
    rule.attributeOffsets = old.attributes;
    rule.lenience = old.lenience;
    return rule;
  }
  SpectralItemRule rule;
  rule.gain = old.gain;
  rule.attributeCentres = old.attributes;
  return rule;
}

FoldInRule toRule(const OldRule& old, bool isUsers, int factors, const Link& link, float cap) {
  if (old.kind == Kind::confidence) return toWholeRow<ConfidenceRule>(old);
  if (old.kind == Kind::whole) return toWholeRow<NonNegativeRule>(old);
  if (old.kind == Kind::spectral) return toSpectral(old, isUsers);
  if (old.kind == Kind::projection) {
    ProjectionRule rule;
    rule.gain = old.gain;
    rule.centre = old.centre;
    return rule;
  }
  if (old.kind == Kind::average) {
    AverageRule rule;
    rule.length = old.length;
    rule.halfLengthCount = isUsers ? 0 : 3;
    rule.centre = old.centre;
    return rule;
  }
  if (old.kind == Kind::filled) {
    FilledRule rule;
    rule.gain = old.gain;
    rule.blanks = old.centre;
    rule.blanksPerMean = old.slope;
    return rule;
  }
  return toRidge(old, factors, link, cap);
}

// Reads the items of `term` first, and then its users. Returns the kind of the side's rule.
Kind readSide(Archive& archive, FactorTerm& term, Side& side, int rows, const Link& link, float cap) {
  const bool isUsers = &side == &term.users;
  const Archive::Group group(archive, isUsers ? "users" : "items");
  archive.largeMatrix("vectors", side.vectors, rows, kAny);
  if (rows == 0) side.vectors = DenseMatrix(0, term.factors());
  archive.floats("biases", side.biases, rows);
  archive.integers("counts", side.counts, rows);
  archive.largeMatrix("footprints", side.implicitFactors, rows, kAny);
  const OldRule rule = readRule(archive, term.factors());
  archive.floats("constants", rule.kind == Kind::filled ? side.meanRatings : side.scales, rows);
  side.resize(rows);
  for (int row = 0; row < rows; ++row) {
    side.isImported[row] = side.counts[row] >= kImportedCount ? 1 : 0;
    side.counts[row] -= side.isImported[row] * (kImportedCount - 1);
  }
  side.rule = toRule(rule, isUsers, term.factors(), link, cap);
  return rule.kind;
}

Link readLink(Archive& archive, float& cap) {
  const Archive::Group group(archive, "link");
  Link link;
  archive.number("shape", link.isSigmoid);
  archive.number("low", link.low);
  archive.number("high", link.high);
  archive.number("intercept", link.intercept);
  archive.number("trust", link.slope);
  archive.number("cap", cap);
  return link;
}

void readStrength(Archive& archive, Strength& strength) {
  const Archive::Group group(archive, "strength");
  archive.floats("ofRating.inputs", strength.ofRating.inputs);
  archive.floats("ofRating.outputs", strength.ofRating.outputs);
  archive.floats("ofWeight.inputs", strength.ofWeight.inputs);
  archive.floats("ofWeight.outputs", strength.ofWeight.outputs);
  archive.number("isWeighted", strength.isWeighted);
  archive.number("alpha", strength.alpha);
  archive.number("epsilon", strength.epsilon);
}

void readTimeEffects(Archive& archive, FactorTerm& term, int items) {
  // Every user's values stay in one list, as they are saved. Loading cuts it up by their histories.
  std::vector<int> sizes;
  archive.integers("timeTerms.sizes", sizes);
  archive.floats("timeTerms.values", term.timeEffects.emplace_back());
  const Archive::Group group(archive, "calendar");
  Calendar& calendar = term.calendar;
  archive.number("firstDay", calendar.firstDay);
  archive.number("lastDay", calendar.lastDay);
  archive.number("drift", calendar.drift);
  archive.number("factorsDrift", calendar.factorsDrift);
  archive.number("daily", calendar.daily);
  archive.number("driftUnit", calendar.driftUnit);
  archive.number("driftPenalty", calendar.driftPenalty);
  archive.number("dayPenalty", calendar.dayPenalty);
  archive.largeMatrix("binBiases", calendar.binBiases, items, kAny);
  calendar.driftExponent = 0.4F;

  calendar.knotDecay = 2;
}

// Adds the scorer's term to `sum`, and returns its link.
Link readScorer(Archive& archive, Model& model, TermSum& sum) {
  const bool isRanker = &sum == &model.ranker;
  const Archive::Group group(archive, isRanker ? "ranker" : "rater");
  auto& term = sum.add<FactorTerm>();
  term.similarityShrinkage = 5;
  archive.number("mean", term.mean);
  float cap = 0;
  const Link link = readLink(archive, cap);
  const Kind kind = readSide(archive, term, term.items, model.data.items, link, cap);
  readSide(archive, term, term.users, model.data.users, link, cap);
  readStrength(archive, term.strength);
  readTimeEffects(archive, term, model.data.items);

  Vector singularValues;
  NoveltyDiscount novelty{0, 0, 10};
  archive.floats("singularValues", singularValues);
  archive.number("noveltyExponent", novelty.exponent);
  archive.number("noveltyPenalty", novelty.penalty);
  if (!isRanker) return link;
  model.singularValues = singularValues;
  model.novelty = novelty;
  model.data.itemCounts = term.items.counts;
  for (int item = 0; item < model.data.items; ++item)
    model.data.itemCounts[item] -= term.items.isImported[item];
  if (kind != Kind::count) return link;
  auto popularity = std::make_unique<PopularityTerm>();
  for (const float bias : term.items.biases)
    popularity->counts.push_back(static_cast<int>(std::clamp(bias, 0.0F, 1e9F)));
  sum.terms.back() = std::move(popularity);
  return link;
}

// Returns the largest index, plus one.
int readRows(Archive& archive, const char* name, RowStore& store, int rows) {
  const Archive::Group group(archive, name);
  const auto matrix = std::make_shared<CsrMatrix>();
  std::vector<int> starts;
  archive.entries(*matrix);
  archive.integers("starts", starts);
  if (matrix->size() == 0) return 0;
  matrix->starts.assign(starts.begin(), starts.end());
  matrix->columns = *std::max_element(matrix->indices.begin(), matrix->indices.end()) + 1;
  archive.require(matrix->rows() == rows && matrix->isValid(false), "starts");
  store = RowStore(matrix);
  return matrix->columns;
}

// Only the added rows of cold items were kept apart. They become one call.
void readJournal(Archive& archive, Dataset& data) {
  RowStore raters;
  readRows(archive, "raters", raters, data.items);
  Journal& journal = data.journal;
  for (int item = 0; item < data.items; ++item) {
    for (int at = 0; at < raters[item].size; ++at) {
      Entry entry = raters[item][at];
      journal.users.push_back(std::exchange(entry.index, item));
      journal.push(entry);
    }
  }
  journal.marks.assign(journal.size(), Journal::kIsNewPair);
  if (journal.size() > 0) journal.marks.back() |= Journal::kEndsCall;
}

// Of a file without users, it is only known that each attribute had two holders.
void countHolders(const Archive& archive, Dataset& data) {
  for (int user = 0; user < data.users; ++user) {
    const auto held = data.attributesByUser[user].touched();
    archive.require(held.empty() || held.back() < data.userAttributes, "userAttributes");
  }
  countAttributeHolders(data);
  if (data.users == 0) data.userAttributeHolders.assign(data.userAttributes, 2);
}

// That of the rater, or else of the ratings that the model holds.
Vector scaleOf(const Model& model) {
  constexpr float kUnbounded = 1e29F;
  if (model.rater && model.rater->link.high < kUnbounded)
    return {static_cast<float>(model.rater->link.low), static_cast<float>(model.rater->link.high)};
  Vector scale{kAbsent, kAbsent};
  for (int user = 0; user < model.data.users; ++user) {
    const Row history = model.data.histories[user];
    for (int at = 0; at < history.size; ++at)
      scale = {std::fmin(scale[0], history.rating(at)), std::fmax(scale[1], history.rating(at))};
  }
  return std::isnan(scale[0]) ? Vector() : scale;
}

}  // namespace

std::vector<Array> migrateFormat1(std::vector<Array> arrays, const Shape& shape) {
  Archive archive(std::move(arrays));
  Model model;
  Dataset& data = model.data;
  static_cast<Shape&>(data) = shape;
  bool hasRater = false;
  bool predicts = false;
  archive.number("hasRater", hasRater);
  archive.number("predicts", predicts);
  archive.number("meanRating", model.meanRating);
  Rater rater{readScorer(archive, model, model.ranker)};
  if (hasRater) rater.link = readScorer(archive, model, rater.own);
  // Imported factors have no novelty penalty, so theirs is that of five stars.
  if (predicts && !hasRater) model.logOddsUnit = model.novelty.penalty > 0 ? model.novelty.penalty : 0.3F;
  if (predicts) model.rater = std::move(rater);

  // Every item attribute has a holder.
  data.itemAttributes = readRows(archive, "itemAttributes", data.attributesByItem, data.items);
  archive.integers("lateItems", data.coldItems, kAny, data.items - 1);
  readRows(archive, "histories", data.histories, data.users);
  readRows(archive, "userAttributes", data.attributesByUser, data.users);
  readJournal(archive, data);
  requireAllRead(archive);
  // The names of item attributes were not saved, so these keys match none.
  archive.require(data.itemAttributes <= kMostAttributes, "itemAttributes");
  for (int attribute = 0; attribute < data.itemAttributes; ++attribute)
    data.itemAttributeKeys.push_back(attribute);
  countHolders(archive, data);
  model.scale = scaleOf(model);
  return toArrays(model, {});
}

}  // namespace latentrec
