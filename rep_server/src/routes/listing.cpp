#include "routes/listing.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <unordered_map>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"

namespace repnet::server::routes {
namespace {

Result<std::size_t> count_in(const http::Request& request, const std::string& name,
                             std::size_t otherwise) {
  const std::string digits = request.parameter(name);
  if (digits.empty()) return otherwise;
  std::size_t count = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, status] = std::from_chars(digits.data(), last, count);
  if (status == std::errc{} && end == last) return count;
  return Error{.cause = fmt::format("{} is '{}'", name, digits), .remedy = "give a whole number"};
}

Result<const Table::Column*> column_named(const Table& table, std::string_view name) {
  std::string names;
  for (const Table::Column& column : table.columns) {
    if (name.empty() || name == column.name) return &column;
    names.append(names.empty() ? "" : ", ").append(column.name);
  }
  return Error{.cause = fmt::format("there is no column '{}' to sort by", name),
               .remedy = "give one of " + names};
}

}  // namespace

std::string searchable(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }))
    return to_lower(text);
  // ICU is too slow to fold a whole catalogue at each key that is typed, but words recur.
  constexpr std::size_t max_remembered_bytes = 1 << 20;
  thread_local std::unordered_map<std::string, std::string> remembered;
  thread_local std::size_t remembered_bytes = 0;
  if (remembered_bytes > max_remembered_bytes) {
    remembered.clear();
    remembered_bytes = 0;
  }
  std::string plain;
  for (const std::string_view word : split(text, " ")) {
    auto known = remembered.find(std::string{word});
    if (known == remembered.end()) {
      known = remembered.emplace(word, folded(word)).first;
      remembered_bytes += word.size();
    }
    plain.append(plain.empty() ? "" : " ").append(known->second);
  }
  return plain;
}

http::Response json_response(const nlohmann::json& document) {
  return http::Response::of_text(
      "application/json", document.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

Result<Listing> Listing::of(const Table& table, const http::Request& request,
                            const std::string& prefix) {
  REPNET_TRY(std::size_t offset, count_in(request, prefix + "offset", 0));
  REPNET_TRY(std::size_t limit, count_in(request, prefix + "limit", max_rows));
  limit = std::clamp<std::size_t>(limit, 1, max_rows);
  const std::string sort = request.parameter(prefix + "sort");
  const bool is_reversed = sort.starts_with('-');
  REPNET_TRY(const Table::Column* const column,
             column_named(table, sort.substr(is_reversed ? 1 : 0)));
  const std::string query = searchable(request.parameter(prefix + "q"));
  const std::vector<std::string_view> words = split(query, " \t");

  struct Match {
    std::size_t row;
    std::string key;
    std::string default_key;
  };
  std::vector<Match> matches;
  for (std::size_t row = 0; row < table.size; ++row) {
    const std::string text = words.empty() ? "" : table.text(row);
    const auto is_found = [&](std::string_view word) {
      return text.find(word) != std::string::npos;
    };
    if (!std::ranges::all_of(words, is_found)) continue;
    const Table::Column& first = table.columns.front();
    matches.push_back({row, column->key(row), column == &first ? "" : first.key(row)});
  }
  std::ranges::stable_sort(matches, [is_reversed](const Match& a, const Match& b) {
    const int order = ::strverscmp(a.key.c_str(), b.key.c_str());
    if (order != 0) return is_reversed ? order > 0 : order < 0;
    return ::strverscmp(a.default_key.c_str(), b.default_key.c_str()) < 0;
  });

  if (offset >= matches.size()) offset = matches.empty() ? 0 : (matches.size() - 1) / limit * limit;
  Listing listing{matches.size(), offset};
  for (std::size_t place = offset; place < std::min(offset + limit, matches.size()); ++place) {
    listing.rows.push_back(matches[place].row);
  }
  return listing;
}

}  // namespace repnet::server::routes
