#include "scene/collada.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

#include "repnet/text.hpp"
#include "scene/polygon.hpp"
#include "scene/wavefront_lines.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

constexpr std::string_view xml_space = " \t\r\n";

std::vector<glm::vec3> collada_positions(const pugi::xml_node& mesh) {
  const std::string url = mesh.child("vertices")
                              .find_child_by_attribute("input", "semantic", "POSITION")
                              .attribute("source")
                              .value();
  if (url.empty()) return {};
  const pugi::xml_node source = mesh.find_child_by_attribute("source", "id", &url[1]);
  const pugi::xml_node accessor = source.child("technique_common").child("accessor");
  const std::vector<std::string_view> words = split(source.child_value("float_array"), xml_space);
  const std::size_t stride = std::max(3U, accessor.attribute("stride").as_uint());
  std::vector<glm::vec3> positions;
  for (std::size_t i = accessor.attribute("offset").as_uint(); i + 3 <= words.size(); i += stride) {
    const auto value = [&](std::size_t axis) {
      return decimal_number(words[i + axis]).value_or(NAN);
    };
    positions.emplace_back(value(0), value(1), value(2));
  }
  return positions;
}

/// Replaces each <ph> of a <polygons> by a <p> for each of its triangles.
void cut_collada_holes(pugi::xml_node polygons, std::span<const glm::vec3> positions) {
  std::size_t stride = 1;  // Indices to a corner.
  for (const pugi::xml_node& input : polygons.children("input")) {
    stride = std::max(stride, std::size_t{input.attribute("offset").as_uint()} + 1);
  }
  const std::size_t position_offset =
      polygons.find_child_by_attribute("input", "semantic", "VERTEX").attribute("offset").as_uint();
  while (const pugi::xml_node holed = polygons.child("ph")) {
    std::vector<glm::vec3> corners;
    std::vector<std::string> corner_texts;
    std::vector<std::size_t> hole_starts;
    for (const pugi::xml_node& ring : holed.children()) {
      if (!corners.empty()) hole_starts.push_back(corners.size());
      const std::vector<std::string_view> words = split(ring.child_value(), xml_space);
      for (std::size_t i = 0; i + stride <= words.size(); i += stride) {
        const std::size_t vertex = whole_number(words[i + position_offset]).value_or(~0U);
        corners.push_back(vertex < positions.size() ? positions[vertex] : glm::vec3{NAN});
        corner_texts.push_back(fmt::to_string(fmt::join(std::span{words}.subspan(i, stride), " ")));
      }
    }
    const std::vector<std::uint32_t> cut = triangulate(corners, hole_starts);
    for (std::size_t i = 0; i + 3 <= cut.size(); i += 3) {
      const std::string triangle = fmt::format("{} {} {}", corner_texts[cut[i]],
                                               corner_texts[cut[i + 1]], corner_texts[cut[i + 2]]);
      polygons.append_child("p").text() = triangle.c_str();
    }
    polygons.remove_child(holed);
  }
  const auto faces = polygons.children("p");
  polygons.attribute("count") = std::distance(faces.begin(), faces.end());
}

}  // namespace

Result<ColladaOutline> outline_collada(std::string text) {
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!parsed) {
    return Error{.code = Errc::malformed,
                 .cause = fmt::format("it is empty, truncated or damaged (XML: {}, at byte {})",
                                      parsed.description(), parsed.offset),
                 .remedy = "copy or export it again"};
  }
  const pugi::xml_node root = document.document_element();
  ColladaOutline outline{std::move(text)};
  const pugi::xml_node asset = root.child("asset");
  std::string metres = asset.child("unit").attribute("meter").value();
  std::ranges::replace(metres, ',', '.');
  if (const double unit = std::strtod(metres.c_str(), nullptr); unit > 0) {
    outline.metres_per_unit = unit;
  }
  const std::string_view up = trim(asset.child_value("up_axis"));
  if (up == "X_UP") outline.up = Axis::x;
  if (up == "Z_UP") outline.up = Axis::z;

  bool has_holes = false;
  for (const pugi::xml_node& library : root.children("library_geometries")) {
    for (const pugi::xml_node& geometry : library.children("geometry")) {
      if (geometry.child("spline")) outline.unread.emplace("splines");
      if (geometry.child("brep")) outline.unread.emplace("boundary representations");
      std::vector<glm::vec3> positions;
      for (const pugi::xml_node& polygons : geometry.child("mesh").children("polygons")) {
        if (!polygons.child("ph")) continue;
        if (positions.empty()) positions = collada_positions(polygons.parent());
        cut_collada_holes(polygons, positions);
        has_holes = true;
      }
    }
  }
  if (has_holes) {
    std::ostringstream out;
    document.save(out, "", pugi::format_raw, pugi::encoding_utf8);
    outline.text = std::move(out).str();
  }
  return outline;
}

}  // namespace repnet::convert
