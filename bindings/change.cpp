// Changing, copying and saving a model.

#include "change/copies.hpp"
#include "change/remove.hpp"
#include "change/update.hpp"
#include "fields.hpp"
#include "model/file.hpp"
#include "model/format1.hpp"

namespace latentrec::bindings {

template <>
constexpr auto kFields<Descriptions> =
    std::tuple{Field{"owners", &Descriptions::owners}, Field{"sizes", &Descriptions::sizes},
               Field{"values", &Descriptions::values}};

template <>
constexpr auto kFields<AllDescriptions> = std::tuple{
    Field{"userAttributes", &AllDescriptions::userAttributes},
    Field{"itemAttributes", &AllDescriptions::itemAttributes}, Field{"itemText", &AllDescriptions::itemText}};

template <>
constexpr auto kFields<Additions> =
    std::tuple_cat(kFields<Shape>, std::tuple{Field{"batch", &Additions::batch},
                                              Field{"descriptions", &Additions::descriptions}});

template <>
constexpr auto kFields<Kept> = std::tuple{Field{"users", &Kept::users}, Field{"items", &Kept::items},
                                          Field{"userAttributes", &Kept::userAttributes}};

template <>
constexpr auto kFields<SaveOptions> =
    std::tuple{Field{"withUsers", &SaveOptions::withUsers}, Field{"bits", &SaveOptions::bits}};

namespace {

ModelPointer copy(const Model& model) { return std::make_shared<Model>(model); }

Vector scaleOf(const Model& model) { return model.scale; }

Rows rowsOf(const Model& model) {
  Rows rows;
  for (int user = 0; user < model.data.users; ++user) {
    rows.append(model.data.eventsOf(user));
    rows.users.resize(rows.size(), user);
  }
  rows.dropAbsentColumns();
  return rows;
}

}  // namespace

EMSCRIPTEN_BINDINGS(change) {
  bind<update>("update(model, additions)");
  bind<settle>("settle(model)");
  bind<removePairs>("removePairs(model, pairs)");
  bind<forget>("forget(model, user)");
  bind<removeItem>("removeItem(model, item)");

  bind<copy>("copy(model)");
  bind<compact>("compact(copy, users, items)");
  bind<publish>("publish(copy, items, minUsers)");
  bind<toArrays>("save(model, options)");
  bind<migrateFormat1>("migrateFormat1(arrays, shape)");

  bind<scaleOf>("scaleOf(model)");
  bind<hasImportedFactors>("hasImportedFactors(model)");
  bind<rowsOf>("rowsOf(model)");
  bind<descriptionsOf>("descriptionsOf(model)");
}

}  // namespace latentrec::bindings
