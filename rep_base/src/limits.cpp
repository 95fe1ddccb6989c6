#include "repnet/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "repnet/detail/option_name.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

struct NamedLimit {
  std::string_view name;
  std::uint64_t Limits::* member;
};

constexpr auto named_limits = std::to_array<NamedLimit>({
    {"source_triangles", &Limits::source_triangles},
    {"texture_side", &Limits::texture_side},
    {"nesting", &Limits::nesting},
    {"blobs", &Limits::blobs},
    {"blob_bytes", &Limits::blob_bytes},
    {"description_bytes", &Limits::description_bytes},
    {"representation_bytes", &Limits::representation_bytes},
    {"decoded_bytes", &Limits::decoded_bytes},
    {"entities", &Limits::entities},
    {"importer_bytes", &Limits::importer_bytes},
    {"importer_seconds", &Limits::importer_seconds},
    {"archive_bytes", &Limits::archive_bytes},
    {"archive_files", &Limits::archive_files},
    {"unfinished_bytes", &Limits::unfinished_bytes},
    {"unfinished_bytes_per_peer", &Limits::unfinished_bytes_per_peer},
    {"requests_per_second", &Limits::requests_per_second},
    {"requests_per_second_per_peer", &Limits::requests_per_second_per_peer},
    {"unwritten_bytes", &Limits::unwritten_bytes},
});
static_assert(sizeof(Limits) == named_limits.size() * sizeof(std::uint64_t), "name every limit");

}  // namespace

Result<> Limits::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  std::string name = to_lower(trim(assignment.substr(0, equals)));
  std::ranges::replace(name, '-', '_');
  const auto* limit = std::ranges::find(named_limits, name, &NamedLimit::name);
  if (equals == std::string_view::npos || limit == named_limits.end()) {
    std::string names;
    for (const NamedLimit& known : named_limits) names += fmt::format(", {}", known.name);
    return Error{.cause = fmt::format("'{}' sets no limit", assignment),
                 .remedy = "write NAME=VALUE with one of" + names.substr(1)};
  }
  REPNET_TRY(this->*limit->member, parse_quantity(assignment.substr(equals + 1)));
  return {};
}

Result<> Limits::check(std::uint64_t Limits::* limit, std::uint64_t amount,
                       std::string_view what) const {
  if (amount <= this->*limit) return {};
  const std::string_view name = std::ranges::find(named_limits, limit, &NamedLimit::member)->name;
  return Error{
      .code = Errc::limit_exceeded,
      .cause = fmt::format("{} is {}, over the limit {} of {}", what, amount, name, this->*limit),
      .remedy = how_to_raise(name)};
}

}  // namespace repnet
