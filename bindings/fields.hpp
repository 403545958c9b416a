#pragma once

// The structs that both serve.cpp and train.cpp take or return. Ids are indices, and NaN is an absent number.

#include "convert.hpp"
#include "serve/queries.hpp"
#include "serve/recommend.hpp"

namespace latentrec::bindings {

using ModelPointer = std::shared_ptr<Model>;

template <>
inline constexpr auto kFields<Rows> =
    std::tuple{Field{"user", &Rows::users}, Field{"item", &Rows::indices}, Field{"rating", &Rows::ratings},
               Field{"weight", &Rows::weights}, Field{"time", &Rows::times}};

template <>
inline constexpr auto kFields<Batch> = std::tuple{Field{"users", &Batch::users}, Field{"rows", &Batch::rows},
                                                  Field{"attributes", &Batch::attributes}};

template <>
inline constexpr auto kFields<Shape> =
    std::tuple{Field{"users", &Shape::users}, Field{"items", &Shape::items},
               Field{"userAttributes", &Shape::userAttributes}};

template <>
inline constexpr auto kFields<Array> =
    std::tuple{Field{"name", &Array::name}, Field{"type", &Array::type}, Field{"columns", &Array::columns},
               Field{"bytes", &Array::bytes}};

template <>
inline constexpr auto kFields<Selection> =
    std::tuple{Field{"count", &Selection::count}, Field{"exclude", &Selection::exclude},
               Field{"only", &Selection::only}};

template <>
inline constexpr auto kFields<Arrangement> =
    std::tuple_cat(kFields<Selection>,
                   std::tuple{Field{"boosts", &Arrangement::boosts}, Field{"groups", &Arrangement::groups},
                              Field{"mostPerGroup", &Arrangement::mostPerGroup}});

template <>
inline constexpr auto kFields<ListOptions> = std::tuple_cat(
    kFields<Arrangement>,
    std::tuple{Field{"diversity", &ListOptions::diversity}, Field{"explore", &ListOptions::explore},
               Field{"onlySeen", &ListOptions::onlySeen}, Field{"novelty", &ListOptions::novelty},
               Field{"includeSeen", &ListOptions::includeSeen},
               Field{"withRatings", &ListOptions::withRatings}});

template <>
inline constexpr auto kFields<Lists> =
    std::tuple{Field{"sizes", &Lists::sizes}, Field{"indices", &Lists::indices},
               Field{"scores", &Lists::scores}, Field{"ratings", &Lists::ratings}};

}  // namespace latentrec::bindings
