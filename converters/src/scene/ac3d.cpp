#include "scene/ac3d.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "scene/wavefront_lines.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

// Three of a face's types.
constexpr unsigned closed_line = 1;
constexpr unsigned open_line = 2;
constexpr unsigned triangle_strip = 4;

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

/// Assimp takes a name without quotes for an error.
std::string_view unquoted(std::string_view value) {
  if (!value.starts_with('"')) return value;
  return value.substr(1, value.find('"', 1) - 1);
}

/// Rewrites a file line by line.
class Marker {
 public:
  void read(std::string_view line) {
    const std::string_view keyword = line.substr(0, line.find_first_of(" \t"));
    const std::string_view value = trim(line.substr(keyword.size()));
    if (take_data(line, keyword, value) || line.empty()) return;
    if (!material_.empty() || keyword == "MAT" || keyword == "MATERIAL") {
      read_material(line, keyword, value);
    } else if (keyword == "mat") {
      const unsigned index = whole_number(value).value_or(0);
      text_ += fmt::format("mat {}\n", (index < materials_ ? index : 0) * combinations + flags_);
    } else if (keyword == "loc") {
      object_.placement.append(line) += '\n';
    } else if (keyword == "rot") {
      object_.placement += fmt::format("rot {}\n", transposed(value));
      object_.is_misplaced = true;
    } else if (keyword == "name") {
      text_ += fmt::format("name \"{}\"\n", unquoted(value));
    } else if (keyword == "texture") {
      read_texture(unquoted(value));
    } else if (keyword == "crease") {
      const std::optional<float> angle = decimal_number(value);
      if (angle && *angle >= 0) object_.details.crease_angle_deg = angle;
    } else if (keyword == "kids" && whole_number(value)) {
      end_object(*whole_number(value));
    } else {
      if (keyword == "OBJECT") begin_object();
      if (keyword == "SURF") begin_face(face_bits(value));
      if (keyword == "subdiv" && value != "0") triangles_.reset();
      if (keyword == "refs" && triangles_ && !is_line_) {
        *triangles_ += std::max(whole_number(value).value_or(0), 2U) - 2;
      }
      text_.append(line) += '\n';
    }
  }

  Result<MarkedAc3d> finish() && {
    if (objects_due_ > 0 && !text_.ends_with("\nkids 0\n")) {
      return Error{.code = Errc::malformed,
                   .cause = "the file is truncated or empty: it ends before its last object",
                   .remedy = "copy or export it again"};
    }
    if (roots_ > 1) {  // Assimp reads only a file that has one.
      text_.insert(first_object_, fmt::format("OBJECT world\nkids {}\n", roots_));
      objects_.emplace(objects_.begin());
    }
    return MarkedAc3d{std::move(text_), static_cast<std::size_t>(std::max(objects_due_, 0LL)),
                      std::move(objects_), triangles_};
  }

 private:
  struct Object {
    std::size_t start = 0;  ///< In the text.
    std::string placement;
    NodeDetails details;
    bool has_faces = false;
    bool has_texture = false;
    bool is_misplaced = false;  ///< By Assimp, if it has faces.
  };

  /// "data N" is followed by N bytes of the modeller's text, which may look like anything.
  bool take_data(std::string_view line, std::string_view keyword, std::string_view value) {
    // The count is of bytes in the file's own encoding, and some exporters get it wrong.
    if (data_due_ > 0 && !(among(keyword, "numvert kids") && whole_number(value))) {
      data_due_ -= std::ssize(line) + 2;
      object_.details.comment.append(line) += '\n';
      return true;
    }
    data_due_ = keyword == "data" ? whole_number(value).value_or(0) : 0;
    return keyword == "data";
  }

  /// AC3Dc spreads a material over the lines from MAT to ENDMAT.
  void read_material(std::string_view line, std::string_view keyword, std::string_view value) {
    if (keyword == "MAT") {
      material_ = {{"name", unquoted(value)}, {"rgb", "1 1 1"}, {"amb", "0 0 0"}, {"emis", "0 0 0"},
                   {"spec", "0 0 0"},         {"shi", "0"},     {"trans", "0"}};
      return;
    }
    if (keyword == "MATERIAL") {
      text_ += marked_materials(line);
    } else if (keyword == "ENDMAT") {
      std::string joined = fmt::format("MATERIAL \"{}\"", material_["name"]);
      for (const char* field : {"rgb", "amb", "emis", "spec", "shi", "trans"}) {
        joined += fmt::format(" {} {}", field, material_[field]);
      }
      text_ += marked_materials(joined);
      material_.clear();
    } else {
      material_[keyword] = value;
      return;
    }
    ++materials_;
  }

  /// TORCS lists further layers after the base.
  void read_texture(std::string_view name) {
    if (!std::exchange(object_.has_texture, true)) {
      text_ += fmt::format("texture \"{}\"\n", name);
    } else if (!name.starts_with("empty_texture")) {
      object_.details.dropped = {"a second layer of texture"};
    }
  }

  void begin_object() {
    if (roots_ == 0) first_object_ = text_.size();
    if (roots_ == 0 || objects_due_ == 0) {
      ++roots_;
      objects_due_ = 1;
    }
    object_ = {.start = text_.size()};
  }

  void begin_face(unsigned bits) {
    flags_ = (bits >> 4) % combinations;
    object_.has_faces = true;
    const unsigned type = bits & 0xF;
    is_line_ = type == closed_line || type == open_line;
    if (is_line_) object_.is_misplaced = true;
    if (type == triangle_strip) triangles_.reset();
  }

  /// Assimp adds an object's location to its faces alone: before their rotation, and not to its
  /// lines or its children. A group around the object places them all.
  void end_object(unsigned children) {
    if (object_.has_faces && !object_.placement.empty() && (object_.is_misplaced || children > 0)) {
      text_.insert(object_.start, fmt::format("OBJECT group\n{}kids 1\n", object_.placement));
      objects_.emplace_back();
    } else {
      text_ += object_.placement;
    }
    text_ += fmt::format("kids {}\n", children);
    objects_.push_back(object_.details);
    objects_due_ += children - 1LL;
  }

  std::string text_;
  std::vector<NodeDetails> objects_;
  Object object_;
  std::map<std::string_view, std::string_view> material_;  ///< The fields of an open MAT block.
  unsigned materials_ = 0;
  std::size_t roots_ = 0;
  std::size_t first_object_ = 0;  ///< In the text.
  long long data_due_ = 0;
  std::optional<std::uint64_t> triangles_ = 0;
  unsigned flags_ = 0;
  bool is_line_ = false;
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
