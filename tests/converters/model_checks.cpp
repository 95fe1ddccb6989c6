#include "converters/model_checks.hpp"

#include <algorithm>
#include <glm/trigonometric.hpp>

namespace repnet::test {

namespace fs = std::filesystem;

fs::path ModelCases::sample(const std::string& file) const {
  const fs::path cases = source_path("tests/converters/cases");
  write("chart.png", read_text(cases / "chart.png"));
  for (const fs::directory_entry& entry : fs::directory_iterator{(cases / file).parent_path()}) {
    write(entry.path().filename(), read_text(entry));
  }
  return folder / "in" / fs::path{file}.filename();
}

fs::path ModelCases::edited(const std::string& file, std::string_view from,
                            std::string_view to) const {
  const fs::path path = sample(file);
  std::string text = read_text(path);
  return write(path.filename(), text.replace(text.find(from), from.size(), to));
}

convert::Scene ModelCases::scene_of(const fs::path& file) const {
  convert::Workspace workspace{{folder / "in"}, {}};
  return must(convert::read_scene(folder / "in" / file, workspace));
}

const convert::Surface& surface_of(const convert::Scene& scene, std::string_view node) {
  std::size_t index = node.empty() ? 0 : scene.matching(node).at(0);
  while (scene.nodes.at(index).surfaces.empty()) ++index;
  return scene.nodes[index].surfaces.front();
}

float level_area(const Mesh& mesh, float height_m) {
  float area = 0;
  for (const Primitive& piece : mesh.primitives) {
    for (std::size_t i = 0; i < piece.indices.size(); i += 3) {
      const auto p = [&](std::size_t c) { return piece.positions[piece.indices[i + c]]; };
      const auto is_level = [&](std::size_t c) { return std::abs(p(c).y - height_m) < 0.01F; };
      if (!is_level(0) || !is_level(1) || !is_level(2)) continue;
      area += glm::length(glm::cross(p(1) - p(0), p(2) - p(0))) / 2;
    }
  }
  return area;
}

float worst_normal_deg(const Primitive& geometry) {
  float least_cosine = 1;
  for (std::size_t i = 0; i < geometry.indices.size(); ++i) {
    const auto p = [&](std::size_t c) {
      return geometry.positions[geometry.indices[i / 3 * 3 + c]];
    };
    const glm::vec3 face = glm::normalize(glm::cross(p(1) - p(0), p(2) - p(0)));
    const glm::vec3 corner = glm::normalize(geometry.normals.at(geometry.indices[i]));
    least_cosine = std::min(least_cosine, glm::dot(face, corner));
  }
  return glm::degrees(std::acos(least_cosine));
}

float least_opacity(const Packed& packed) {
  const Model model = packed.finest();
  float least = 1;
  for (const Material& material : model.mesh->materials) least = std::min(least, material.colour.a);
  return least;
}

glm::vec3 moved_by(const Packed& packed, std::string_view part, PartValue value,
                   const glm::vec3& point) {
  const std::vector<Part>& parts = packed.description().parts;
  std::vector<glm::mat4> transforms(parts.size());
  pose_parts(parts, {&value, 1}, 0, transforms);
  return transforms.at(&packed.part(part) - parts.data()) * glm::vec4{point, 1};
}

}  // namespace repnet::test
