#include "scene/ac3d.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

// A face's flags, shifted down past its type.
constexpr unsigned smooth_flag = 1;
constexpr unsigned two_sided_flag = 2;
constexpr unsigned combinations = 4;

std::string marked_materials(std::string_view line) {
  std::string_view rest = trim(line.substr(std::string_view{"MATERIAL"}.size()));
  const bool quoted = rest.starts_with('"');
  if (quoted) rest.remove_prefix(1);
  const std::size_t end = std::min(rest.find(quoted ? '"' : ' '), rest.size());
  std::string lines;
  for (unsigned flags = 0; flags < combinations; ++flags) {
    lines += fmt::format("MATERIAL \"{}:{}\" {}\n", flags, rest.substr(0, end),
                         trim(rest.substr(std::min(end + 1, rest.size()))));
  }
  return lines;
}

unsigned face_flags(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  unsigned flags = 0;
  std::from_chars(text.begin() + (hex ? 2 : 0), text.end(), flags, hex ? 16 : 10);
  return (flags >> 4) % combinations;
}

}  // namespace

Result<std::string> mark_ac3d_faces(std::string_view text) {
  std::string marked;
  unsigned flags = 0;
  long long objects_due = 1;
  for (const std::string_view raw : split(text, "\n")) {
    const std::string_view line = trim(raw);
    const std::string_view keyword = line.substr(0, line.find_first_of(" \t"));
    const std::string_view value = trim(line.substr(keyword.size()));
    if (keyword == "SURF") flags = face_flags(value);
    // Every object ends with the count of its children.
    if (keyword == "kids") objects_due += whole_number(value).value_or(0) - 1LL;
    if (keyword == "MATERIAL") {
      marked += marked_materials(line);
    } else if (keyword == "mat") {
      marked += fmt::format("mat {}\n", whole_number(value).value_or(0) * combinations + flags);
    } else if (!line.empty()) {
      marked.append(line) += '\n';
    }
  }
  if (objects_due > 0) {
    return Error{.code = Errc::malformed,
                 .cause = "the file is truncated or empty: it ends before its last object",
                 .remedy = "copy or export it again"};
  }
  return marked;
}

Ac3dMaterial unmark_ac3d_material(std::string_view name) {
  if (name.size() < 2 || name[1] != ':') return {.name = std::string{name}};
  const unsigned flags = whole_number(name.substr(0, 1)).value_or(smooth_flag);
  return {.name = std::string{name.substr(2)},
          .smooth = (flags & smooth_flag) != 0,
          .two_sided = (flags & two_sided_flag) != 0};
}

}  // namespace repnet::convert
