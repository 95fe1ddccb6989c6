#include "scene/obj_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "repnet/try.hpp"
#include "scene/wavefront_lines.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

/// Assimp lists colours apart from positions, so either every vertex has one or none may.
bool has_coloured_vertex(std::string_view text) {
  for (WavefrontLines lines{text}; lines.next();) {
    if (lines.keyword() == "v" && lines.words().size() >= 6) return true;
  }
  return false;
}

class ObjTidier {
 public:
  explicit ObjTidier(bool coloured) : coloured_{coloured} {}

  Result<> read(const WavefrontLines& line) {
    const std::string_view keyword = line.keyword();
    if (keyword == "v" || keyword == "vt" || keyword == "vn") {
      add_vector(keyword, line.numbers());
    } else if (keyword == "f" || keyword == "fo" || keyword == "l" || keyword == "p") {
      return add_element(keyword.front(), line.words());
    } else if (keyword == "o" || keyword == "g") {
      fmt::format_to(std::back_inserter(obj_.text), "{} {}\n", keyword, line.name());
    } else if (keyword == "usemtl") {
      paint_.material = line.name();
    } else if (keyword == "s") {
      paint_.flat = among(line.name(), "off 0");
    } else if (keyword == "mtllib") {
      obj_.libraries.emplace_back(line.name());
    } else if (among(keyword, "curv surf")) {
      obj_.unread.emplace("free-form curves and surfaces");
    } else if (among(keyword, "call usemap") && line.name() != "off") {
      obj_.unread.insert(fmt::format("'{}' statements", keyword));
    }
    return {};
  }

  TidyObj finish() && {
    obj_.text.append(32, '\n');  // Assimp takes a very short file for a broken one.
    return std::move(obj_);
  }

 private:
  void add_vector(std::string_view keyword, std::vector<float> values) {
    const bool is_position = keyword == "v";
    if (is_position) ++obj_.vertices;
    if (is_position && values.size() == 4 && values[3] != 0) {
      for (std::size_t i = 0; i < 3; ++i) values[i] /= values[3];
    }
    if (keyword == "vt") {
      values.resize(2, 0);
    } else if (!is_position || values.size() < 6) {
      values.resize(3, NAN);
    }
    if (is_position) values.resize(coloured_ ? 6 : 3, 1);
    fmt::format_to(std::back_inserter(obj_.text), "{} {}\n", keyword, fmt::join(values, " "));
  }

  Result<> add_element(char kind, const std::vector<std::string_view>& corners) {
    if (corners.empty()) return {};
    if (paint_ != written_) {
      const auto [entry, is_new] = numbers_.try_emplace(paint_, obj_.paints.size());
      if (is_new) obj_.paints.push_back(paint_);
      obj_.text += fmt::format("usemtl {}\n", entry->second);
      written_ = paint_;
    }
    if (kind == 'f' && corners.size() > 2) obj_.triangles += corners.size() - 2;
    obj_.text += kind;
    for (const std::string_view corner : corners) REPNET_CHECK(add_corner(corner));
    obj_.text += '\n';
    return {};
  }

  /// "7", "7/3", "7//2" or "7/3/2". Some exporters write 0 for an index that is absent.
  Result<> add_corner(std::string_view corner) {
    obj_.text += ' ';
    std::string_view rest = corner;
    for (int field = 0; field < 3 && !rest.empty(); ++field) {
      std::string_view digits = rest.substr(0, rest.find('/'));
      rest.remove_prefix(std::min(digits.size() + 1, rest.size()));
      if (digits.starts_with('+')) digits.remove_prefix(1);
      int index = 0;
      const char* const end = std::from_chars(digits.begin(), digits.end(), index).ptr;
      if (end != digits.end() || (field == 0 && index == 0)) {
        return Error{.code = Errc::malformed,
                     .cause = fmt::format("it is damaged: a face has the corner '{}', which "
                                          "names no vertex",
                                          corner.substr(0, 40)),
                     .remedy = "correct that face, or export the model again"};
      }
      if (field > 0) obj_.text += '/';
      if (index != 0) obj_.text += fmt::format_int{index}.c_str();
    }
    return {};
  }

  bool coloured_;
  TidyObj obj_;
  ObjPaint paint_;
  std::optional<ObjPaint> written_;
  std::map<ObjPaint, std::size_t> numbers_;
};

}  // namespace

Result<TidyObj> tidy_obj(std::string_view text) {
  ObjTidier tidier{has_coloured_vertex(text)};
  for (WavefrontLines lines{text}; lines.next();) REPNET_CHECK(tidier.read(lines));
  return std::move(tidier).finish();
}

}  // namespace repnet::convert
