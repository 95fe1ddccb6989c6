#include "portable/figures.hpp"

#include <fmt/format.h>

#include "repnet/first_picture.hpp"

namespace repnet::cli {

std::size_t first_picture_bytes(const Representation& representation, std::size_t state) {
  const BlobIndex mesh = first_picture_mesh(representation.description(), state);
  return encode_first_picture({representation.root, representation.blob(mesh)}).size();
}

std::string describe(const Traffic& traffic) {
  std::string text;
  for (const auto& [name, count] : traffic_counters) {
    if (traffic.*count == 0) continue;
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, traffic.*count);
  }
  return text.empty() ? "no traffic" : text;
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace repnet::cli
