#include "scene/ac3d.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

// Two of a face's types.
constexpr unsigned closed_line = 1;
constexpr unsigned open_line = 2;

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

unsigned face_bits(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  unsigned bits = 0;
  std::from_chars(text.begin() + (hex ? 2 : 0), text.end(), bits, hex ? 16 : 10);
  return bits;
}

/// AC3D lists a rotation by columns, and Assimp reads it by rows.
std::string transposed(std::string_view rotation) {
  const std::vector<std::string_view> cells = split(rotation, " \t");
  if (cells.size() != 9) return std::string{rotation};
  std::string text;
  for (std::size_t i = 0; i < cells.size(); ++i) text.append(cells[i % 3 * 3 + i / 3]) += ' ';
  return text;
}

/// Rewrites a file line by line.
class Marker {
 public:
  void read(std::string_view line) {
    const std::string_view keyword = line.substr(0, line.find_first_of(" \t"));
    const std::string_view value = trim(line.substr(keyword.size()));
    if (keyword == "MATERIAL") {
      text_ += marked_materials(line);
    } else if (keyword == "mat") {
      text_ += fmt::format("mat {}\n", whole_number(value).value_or(0) * combinations + flags_);
    } else if (keyword == "loc") {
      object_.placement.append(line) += '\n';
    } else if (keyword == "rot") {
      object_.placement += fmt::format("rot {}\n", transposed(value));
      object_.is_misplaced = true;
    } else if (keyword == "kids" && whole_number(value)) {
      end_object(*whole_number(value));
    } else if (!line.empty()) {
      if (keyword == "OBJECT") object_ = {.start = text_.size()};
      if (keyword == "SURF") begin_face(face_bits(value));
      text_.append(line) += '\n';
    }
  }

  Result<MarkedAc3d> finish() && {
    if (objects_due_ > 0 && !text_.ends_with("\nkids 0\n")) {
      return Error{.code = Errc::malformed,
                   .cause = "the file is truncated or empty: it ends before its last object",
                   .remedy = "copy or export it again"};
    }
    return MarkedAc3d{std::move(text_), static_cast<std::size_t>(std::max(objects_due_, 0LL))};
  }

 private:
  struct Object {
    std::size_t start = 0;  ///< In the text.
    std::string placement;
    bool has_faces = false;
    bool is_misplaced = false;  ///< By Assimp, if it has faces.
  };

  void begin_face(unsigned bits) {
    flags_ = (bits >> 4) % combinations;
    object_.has_faces = true;
    const unsigned type = bits & 0xF;
    if (type == closed_line || type == open_line) object_.is_misplaced = true;
  }

  /// Assimp adds an object's location to its faces alone: before their rotation, and not to its
  /// lines or its children. A group around the object places them all.
  void end_object(unsigned children) {
    if (object_.has_faces && !object_.placement.empty() && (object_.is_misplaced || children > 0)) {
      text_.insert(object_.start, fmt::format("OBJECT group\n{}kids 1\n", object_.placement));
    } else {
      text_ += object_.placement;
    }
    text_ += fmt::format("kids {}\n", children);
    objects_due_ += children - 1LL;
  }

  std::string text_;
  Object object_;
  unsigned flags_ = 0;
  long long objects_due_ = 1;
};

}  // namespace

Result<MarkedAc3d> mark_ac3d_faces(std::string_view text) {
  Marker marker;
  for (const std::string_view line : split(text, "\n")) marker.read(trim(line));
  return std::move(marker).finish();
}

Ac3dMaterial unmark_ac3d_material(std::string_view name) {
  if (name.size() < 2 || name[1] != ':') return {.name = std::string{name}};
  const unsigned flags = whole_number(name.substr(0, 1)).value_or(smooth_flag);
  return {.name = std::string{name.substr(2)},
          .smooth = (flags & smooth_flag) != 0,
          .two_sided = (flags & two_sided_flag) != 0};
}

}  // namespace repnet::convert
