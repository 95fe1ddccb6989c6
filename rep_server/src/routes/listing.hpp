#pragma once

// The search, the order and the page of one of the console's tables.

#include <nlohmann/json.hpp>

#include "http/message.hpp"

namespace repnet::server::routes {

/// Text as it is searched and sorted: without case or accents.
[[nodiscard]] std::string searchable(std::string_view text);

/// Names are strangers' bytes, so what is not UTF-8 is replaced.
[[nodiscard]] http::Response json_response(const nlohmann::json& document);

/// A table whose rows are known by their positions, from 0 to `size`.
struct Table {
  using Text = std::function<std::string(std::size_t row)>;
  struct Column {
    std::string_view name;
    Text key;  ///< Numbers within it are sorted by value, so "A9" comes before "A10".
  };

  std::size_t size = 0;
  Text text;                    ///< All that a search looks through, made searchable().
  std::vector<Column> columns;  ///< The first is the default order, and breaks ties.
};

struct Listing {
  static constexpr std::size_t max_rows = 500;

  std::size_t count = 0;   ///< Of the rows that match.
  std::size_t offset = 0;  ///< Of the last page, if the request's lies beyond that.
  std::vector<std::size_t> rows;

  /// Follows the request's parameters `q`, `sort`, `offset` and `limit`, each after `prefix`. A row
  /// matches if it has every word of `q`. A "-" before a column's name reverses the order.
  static Result<Listing> of(const Table& table, const http::Request& request,
                            const std::string& prefix = "");
};

}  // namespace repnet::server::routes
