#include "scene/collada.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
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

std::size_t indices_per_corner(const pugi::xml_node& faces) {
  std::size_t count = 1;
  for (const pugi::xml_node& input : faces.children("input")) {
    count = std::max(count, std::size_t{input.attribute("offset").as_uint()} + 1);
  }
  return count;
}

/// Counts the triangles that an element draws, following its references.
class ColladaCounter {
 public:
  explicit ColladaCounter(const pugi::xml_node& root) {
    root.find_node([&](const pugi::xml_node& node) {
      if (node.attribute("id") && among(node.name(), "visual_scene node geometry controller")) {
        by_id_.emplace(fmt::format("#{}", node.attribute("id").value()), node);
      }
      return false;
    });
  }

  std::uint64_t count(const pugi::xml_node& element, unsigned depth) {
    constexpr unsigned deepest = 1000;  // References may form a loop.
    constexpr std::uint64_t most = 1ULL << 40;
    const std::string_view name = element.name();
    if (depth > deepest) return 0;
    if (among(name, "triangles polylist polygons trifans tristrips"))
      return count_in_faces(element);
    if (name.starts_with("instance_")) return count_named(name, element.attribute("url"), depth);
    if (among(name, "skin morph"))
      return count_named("geometry", element.attribute("source"), depth);
    if (!among(name, "visual_scene node geometry mesh controller")) return 0;
    const auto [entry, is_new] = counts_.try_emplace(element, 0);
    if (!is_new) return entry->second;
    std::uint64_t sum = 0;
    for (const pugi::xml_node& child : element.children()) {
      sum = std::min(most, sum + count(child, depth + 1));
    }
    return entry->second = sum;
  }

 private:
  /// Some exporters give a node and its geometry one id, so the kind that is wanted comes first.
  std::uint64_t count_named(std::string_view kind, const pugi::xml_attribute& url, unsigned depth) {
    const auto [first, last] = by_id_.equal_range(url.value());
    for (auto entry = first; entry != last; ++entry) {
      const std::string_view found = entry->second.name();
      if (kind.ends_with(found) || (kind == "geometry" && found == "controller")) {
        return count(entry->second, depth + 1);
      }
    }
    return 0;
  }

  static std::uint64_t count_in_faces(const pugi::xml_node& faces) {
    const std::string_view kind = faces.name();
    if (kind == "triangles") return faces.attribute("count").as_uint();
    std::uint64_t triangles = 0;
    const auto add = [&](std::size_t corners) {
      triangles += std::max<std::size_t>(corners, 2) - 2;
    };
    for (const std::string_view corners : split(faces.child_value("vcount"), xml_space)) {
      add(whole_number(corners).value_or(0));
    }
    if (kind == "polylist") return triangles;
    const std::size_t stride = indices_per_corner(faces);
    for (const pugi::xml_node& face : faces.children("p")) {
      add(split(face.child_value(), xml_space).size() / stride);
    }
    return triangles;
  }

  std::multimap<std::string, pugi::xml_node> by_id_;
  std::map<pugi::xml_node, std::uint64_t> counts_;
};

/// Replaces each <ph> of a <polygons> by a <p> for each of its triangles.
void cut_collada_holes(pugi::xml_node polygons, std::span<const glm::vec3> positions) {
  const std::size_t stride = indices_per_corner(polygons);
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

Result<ColladaOutline> outline_collada(std::string_view text) {
  pugi::xml_document document;
  // Assimp refuses a number that has space before it.
  const pugi::xml_parse_result parsed = document.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (!parsed) {
    return Error{.code = Errc::malformed,
                 .cause = fmt::format("it is empty, truncated or damaged (XML: {}, at byte {})",
                                      parsed.description(), parsed.offset),
                 .remedy = "copy or export it again"};
  }
  const pugi::xml_node root = document.document_element();
  ColladaOutline outline;
  const pugi::xml_node asset = root.child("asset");
  std::string metres = asset.child("unit").attribute("meter").value();
  std::ranges::replace(metres, ',', '.');
  if (const double unit = std::strtod(metres.c_str(), nullptr); unit > 0) {
    outline.metres_per_unit = unit;
  }
  const std::string_view up = trim(asset.child_value("up_axis"));
  if (up == "X_UP") outline.up = Axis::x;
  if (up == "Z_UP") outline.up = Axis::z;

  for (const pugi::xml_node& library : root.children("library_geometries")) {
    for (const pugi::xml_node& geometry : library.children("geometry")) {
      if (geometry.child("spline")) outline.unread.emplace("splines");
      if (geometry.child("brep")) outline.unread.emplace("boundary representations");
      std::vector<glm::vec3> positions;
      for (const pugi::xml_node& polygons : geometry.child("mesh").children("polygons")) {
        if (!polygons.child("ph")) continue;
        if (positions.empty()) positions = collada_positions(polygons.parent());
        cut_collada_holes(polygons, positions);
      }
    }
  }
  const pugi::xml_node shown = root.child("scene").child("instance_visual_scene");
  if (shown) outline.triangles = ColladaCounter{root}.count(shown, 0);
  std::ostringstream out;
  document.save(out, "", pugi::format_raw, pugi::encoding_utf8);
  outline.text = std::move(out).str();
  return outline;
}

}  // namespace repnet::convert
