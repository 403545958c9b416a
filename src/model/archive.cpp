#include "model/archive.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "model/checks.hpp"

namespace latentrec {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Element>
constexpr const char* kTypeName = std::is_same_v<Element, int8_t>  ? "int8"
                                  : std::is_integral_v<Element>    ? "int32"
                                  : std::is_same_v<Element, float> ? "float32"
                                                                   : "float64";

// Moves each part of a model to or from its array, so that the list of parts is written once.
// Nothing passed to it is changed while saving.
class Archive {
 public:
  std::vector<Array> arrays;
  bool isLoading = false;
  bool isSmall = false;
  std::string prefix;

  // An empty array is left out of the file. Returns the number of columns.
  template <class Element>
  int list(const char* name, std::vector<Element>& values, int columns = 1) {
    if (!isLoading) {
      add(name, kTypeName<Element>, columns, values.data(), values.size() * sizeof(Element));
      return columns;
    }
    const Array array = take(name, kTypeName<Element>, sizeof(Element));
    values.resize(array.bytes.size() / sizeof(Element));
    if (!values.empty()) std::memcpy(values.data(), array.bytes.data(), array.bytes.size());
    return array.columns;
  }

  // Single values of every kind are stored as one double each.
  template <class Value>
  void number(const char* name, Value& value) {
    double most = std::is_same_v<Value, bool> ? 1 : std::is_integral_v<Value> ? 1e9 : 1e38;
    if constexpr (std::is_enum_v<Value>) most = static_cast<double>(Value::last);
    const double least = std::is_enum_v<Value> || std::is_same_v<Value, bool> ? 0 : -most;
    const double result = ranged(name, static_cast<double>(value), least, most);
    if (isLoading) value = static_cast<Value>(result);
  }

  // `rows` is how many the table must have, or -1 for any number.
  void table(const char* name, Table& table, int rows, bool mayRound) {
    const std::string scalesName = std::string(name) + ".scales";
    Vector values;
    Vector scales;
    std::vector<int8_t> rounded;
    if (!isLoading) {
      for (int row = 0; row < table.rows(); ++row)
        values.insert(values.end(), table[row], table[row] + table.width());
      if (isSmall && mayRound && !values.empty()) round(values, table.width(), rounded, scales);
    }
    list(scalesName.c_str(), scales);
    const int width = scales.empty() ? list(name, values, table.width()) : list(name, rounded, table.width());
    if (!isLoading) return;
    require(rounded.size() == uint64_t{scales.size()} * width, name);
    for (size_t at = 0; at < rounded.size(); ++at)
      values.push_back(static_cast<float>(rounded[at]) * scales[at / width]);
    require(values.empty() || rows < 0 || values.size() == static_cast<uint64_t>(rows) * width, name);
    table =
        values.empty() ? Table(std::max(rows, 0), 0) : Table(static_cast<int>(values.size() / width), width);
    for (int row = 0; row < table.rows() && !values.empty(); ++row)
      table.assign(row, &values[static_cast<size_t>(row) * width]);
  }

  // Runs `visit` with `name` in front of the names.
  template <class Visit>
  void group(const char* name, Visit visit) {
    const size_t length = prefix.size();
    prefix.append(name).append(".");
    visit();
    prefix.resize(length);
  }

 private:
  void add(const char* name, const char* type, int columns, const void* data, size_t size) {
    const auto* bytes = static_cast<const uint8_t*>(data);
    if (size > 0) arrays.push_back({type, prefix + name, columns, {bytes, bytes + size}});
  }

  Array take(const char* name, const char* type, size_t elementSize) {
    const std::string wanted = prefix + name;
    const auto found =
        std::find_if(arrays.begin(), arrays.end(), [&](const Array& array) { return array.name == wanted; });
    if (found == arrays.end()) return {};
    require(found->type == type && found->columns >= 1 &&
                found->bytes.size() % (uint64_t{elementSize} * found->columns) == 0,
            name);
    return std::exchange(*found, {});
  }

  // Zero is left out of the file.
  double ranged(const char* name, double value, double least, double most) {
    std::vector<double> values(value != 0 ? 1 : 0, value);
    list(name, values);
    require(values.empty() || (values.size() == 1 && values[0] >= least && values[0] <= most), name);
    return values.empty() ? 0 : values[0];
  }

  static void round(const Vector& values, int width, std::vector<int8_t>& rounded, Vector& scales) {
    for (size_t start = 0; start < values.size(); start += width) {
      float largest = 1e-30F;
      for (size_t at = start; at < start + width; ++at) largest = std::max(largest, std::abs(values[at]));
      scales.push_back(largest / INT8_MAX);
      for (size_t at = start; at < start + width; ++at)
        rounded.push_back(static_cast<int8_t>(std::rint(values[at] / scales.back())));
    }
  }
};

void visit(Archive& archive, Rule& rule) {
  archive.number("kind", rule.kind);
  archive.number("isBiased", rule.isBiased);
  archive.number("isNonNegative", rule.isNonNegative);
  archive.number("huberThreshold", rule.huberThreshold);
  archive.number("noise", rule.noise);
  archive.number("lenience", rule.lenience);
  archive.number("length", rule.length);
  archive.list("penalty", rule.penalty);
  archive.list("penaltyPerEntry", rule.penaltyPerEntry);
  archive.list("centre", rule.centre);
  archive.list("slope", rule.slope);
  archive.list("gain", rule.gain);
  archive.number("leastCount", rule.leastCount);
  archive.number("mostCount", rule.mostCount);
  archive.list("padding", rule.padding);
  archive.table("attributes", rule.attributes, -1, false);
  archive.table("emptyRow", rule.emptyRow, -1, false);
  archive.table("gram", rule.gram, -1, false);
}

void visit(Archive& archive, Side& side, int factors, bool withRows) {
  archive.group("rule", [&] { visit(archive, side.rule); });
  if (!withRows) return;
  archive.list("biases", side.biases);
  archive.list("counts", side.counts);
  const int rows = static_cast<int>(side.biases.size());
  if (side.rule.kind == Rule::Kind::filled || side.rule.kind == Rule::Kind::spectral) {
    archive.list("constants", side.constants);
  } else if (archive.isLoading) {
    side.constants.resize(rows);
  }
  archive.table("vectors", side.vectors, rows, true);
  archive.table("footprints", side.footprints, rows, true);
  if (archive.isLoading && rows == 0) side.vectors = Table(0, factors);
}

void visit(Archive& archive, Strength& strength) {
  archive.list("ofRating.inputs", strength.ofRating.inputs);
  archive.list("ofRating.outputs", strength.ofRating.outputs);
  archive.list("ofWeight.inputs", strength.ofWeight.inputs);
  archive.list("ofWeight.outputs", strength.ofWeight.outputs);
  archive.number("isWeighted", strength.isWeighted);
  archive.number("alpha", strength.alpha);
  archive.number("epsilon", strength.epsilon);
}

void visit(Archive& archive, Calendar& calendar, int items) {
  archive.number("firstDay", calendar.firstDay);
  archive.number("lastDay", calendar.lastDay);
  archive.number("drift", calendar.drift);
  archive.number("factorsDrift", calendar.factorsDrift);
  archive.number("daily", calendar.daily);
  archive.number("driftUnit", calendar.driftUnit);
  archive.number("driftPenalty", calendar.driftPenalty);
  archive.number("dayPenalty", calendar.dayPenalty);
  archive.table("binBiases", calendar.binBiases, items, true);
}

void visit(Archive& archive, std::vector<Vector>& timeTerms) {
  std::vector<int> sizes;
  Vector values;
  for (const Vector& terms : timeTerms) {
    sizes.push_back(static_cast<int>(terms.size()));
    values.insert(values.end(), terms.begin(), terms.end());
  }
  archive.list("timeTerms.sizes", sizes);
  archive.list("timeTerms.values", values);
  if (!archive.isLoading) return;
  auto next = values.begin();
  for (const int size : sizes) {
    require(size >= 0 && size <= values.end() - next, "timeTerms");
    timeTerms.emplace_back(next, next + size);
    next += size;
  }
}

void visit(Archive& archive, Scorer& scorer, bool withUsers) {
  archive.number("mean", scorer.mean);
  archive.number("link.shape", scorer.link.shape);
  archive.number("link.low", scorer.link.low);
  archive.number("link.high", scorer.link.high);
  archive.number("link.intercept", scorer.link.intercept);
  archive.number("link.trust", scorer.link.trust);
  archive.number("link.cap", scorer.link.cap);
  archive.list("singularValues", scorer.singularValues);
  archive.number("noveltyExponent", scorer.noveltyExponent);
  archive.number("noveltyPenalty", scorer.noveltyPenalty);
  archive.group("items", [&] { visit(archive, scorer.items, 0, true); });
  archive.group("users", [&] { visit(archive, scorer.users, scorer.factors(), withUsers); });
  archive.group("strength", [&] { visit(archive, scorer.strength); });
  archive.group("calendar", [&] { visit(archive, scorer.calendar, scorer.items.rows()); });
  if (withUsers) visit(archive, scorer.timeTerms);
}

void visit(Archive& archive, const char* name, RowStore& store, int rows, int columns) {
  const auto matrix = archive.isLoading ? std::make_shared<Sparse>() : store.flattened(rows, columns);
  archive.group(name, [&] {
    archive.list("indices", matrix->indices);
    if (matrix->indices.empty()) return;
    archive.list("starts", matrix->starts);
    archive.list("ratings", matrix->ratings);
    archive.list("weights", matrix->weights);
    archive.list("times", matrix->times);
  });
  if (!archive.isLoading) return;
  matrix->columns = columns;
  require(matrix->indices.empty() || (matrix->rows() == rows && matrix->isValid() && hasSoundValues(*matrix)),
          name);
  store = RowStore(matrix);
}

void visit(Archive& archive, Model& model, bool withUsers) {
  bool hasRater = model.scorers.size() == 2;
  archive.number("hasRater", hasRater);
  archive.number("predicts", model.predicts);
  archive.number("meanRating", model.meanRating);
  if (archive.isLoading) model.scorers.resize(hasRater ? 2 : 1);
  archive.group("ranker", [&] { visit(archive, model.scorers.front(), withUsers); });
  if (hasRater) archive.group("rater", [&] { visit(archive, model.scorers.back(), withUsers); });

  const int itemAttributes = model.rater().items.rule.attributes.rows();
  if (itemAttributes > 0)
    visit(archive, "itemAttributes", model.itemAttributes, model.itemCount(), itemAttributes);
  // Without its raters, a late item can only keep what it has learned by counting as trained.
  std::vector<int> lateItems;
  std::copy_if(model.lateItems.begin(), model.lateItems.end(), std::back_inserter(lateItems),
               [&](int item) { return withUsers || model.ranker().items.counts[item] == 0; });
  archive.list("lateItems", archive.isLoading ? model.lateItems : lateItems);
  if (!withUsers) return;
  visit(archive, "histories", model.histories, model.userCount(), model.itemCount());
  visit(archive, "userAttributes", model.userAttributes, model.userCount(), model.userAttributeCount());
  visit(archive, "raters", model.raters, model.itemCount(), model.userCount());
}

}  // namespace

std::vector<Array> toArrays(const Model& model, bool withUsers, bool isSmall) {
  Archive archive;
  archive.isSmall = isSmall;
  visit(archive, const_cast<Model&>(model), withUsers);
  return std::move(archive.arrays);
}

Model fromArrays(std::vector<Array> arrays) {
  Archive archive;
  archive.arrays = std::move(arrays);
  archive.isLoading = true;
  Model model;
  visit(archive, model, true);
  for (const Array& unread : archive.arrays) require(unread.bytes.empty(), "list of arrays");
  check(model);
  return model;
}

}  // namespace latentrec
