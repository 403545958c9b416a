// What a visitor's page needs. Every engine has this, and that of latentrec/serve has nothing else.

#include "fields.hpp"
#include "model/file.hpp"
#include "serve/explain.hpp"
#include "serve/predict.hpp"
#include "serve/similarity.hpp"
#include "serve/trending.hpp"

namespace latentrec::bindings {

template <>
constexpr auto kFields<Explanation> =
    std::tuple{Field{"score", &Explanation::score}, Field{"items", &Explanation::items},
               Field{"contributions", &Explanation::contributions}, Field{"signals", &Explanation::signals},
               Field{"shares", &Explanation::shares}};

namespace {

ModelPointer open(std::vector<Array> arrays, const Shape& shape) {
  return std::make_shared<Model>(fromArrays(std::move(arrays), shape));
}

bool hasRater(const Model& model) { return model.rater.has_value(); }

bool hasOnlyThumbs(const Model& model) { return model.hasOnlyThumbs; }

// `who` is a batch of one.

Lists recommendFor(const Model& model, const Batch& who, double time, const ListOptions& options) {
  return recommend(model, Queries(model.data, who, time)[0], options);
}

double predictFor(const Model& model, const Batch& who, double time, int item) {
  return predict(model, Queries(model.data, who, time)[0], item);
}

Explanation explainFor(const Model& model, const Batch& who, double time, int item, float novelty) {
  return explain(model, Queries(model.data, who, time)[0], item, novelty);
}

}  // namespace

EMSCRIPTEN_BINDINGS(serve) {
  emscripten::class_<Model>("Model").smart_ptr<ModelPointer>("ModelPointer");
  bind<open>("open(arrays, shape)");
  bind<hasRater>("hasRater(model)");
  bind<hasOnlyThumbs>("hasOnlyThumbs(model)");
  bind<recommendFor>("recommend(model, who, time, options)");
  bind<predictFor>("predict(model, who, time, item)");
  bind<explainFor>("explain(model, who, time, item, novelty)");
  bind<similarItems>("similarItems(model, item, arrangement)");
  bind<trending>("trending(model, arrangement)");
}

}  // namespace latentrec::bindings
