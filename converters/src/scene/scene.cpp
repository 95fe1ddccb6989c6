#include "scene/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/color_space.hpp>

#include "repnet/text.hpp"
#include "repnet/text_file.hpp"
#include "repnet/try.hpp"
#include "source/names.hpp"

namespace repnet::convert {

std::vector<std::size_t> Scene::children(std::size_t node) const {
  std::vector<std::size_t> found;
  for (std::size_t i = node + 1; i < nodes[node].end; i = nodes[i].end) found.push_back(i);
  return found;
}

std::vector<std::size_t> Scene::matching(std::string_view pattern) const {
  const std::vector<std::string_view> steps = split(pattern, "/");
  const auto ends_path = [&](std::size_t node) {
    if (steps.size() < 2 || !glob_match(steps.back(), nodes[node].name)) return false;
    std::size_t left = steps.size() - 1;
    while (left > 0 && node != 0) {
      node = nodes[node].parent;
      if (glob_match(steps[left - 1], nodes[node].name)) --left;
    }
    return left == 0;
  };
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].name.empty()) continue;
    if (glob_match(pattern, nodes[i].name) || ends_path(i)) found.push_back(i);
  }
  return found;
}

bool Scene::borrows_its_name(std::size_t index) const {
  const Node& node = nodes[index];
  const auto is_namesake = [&](const Node& below) { return below.name == node.name; };
  return node.motion && node.motion->origin == "side XML" && node.surfaces.empty() &&
         std::ranges::any_of(std::span{nodes}.subspan(index + 1, node.end - index - 1),
                             is_namesake);
}

std::string Scene::label(std::size_t node) const {
  while (node != 0 && nodes[node].name.empty()) node = nodes[node].parent;
  return nodes[node].name;
}

NodeSet Scene::as_saved() const {
  NodeSet set;
  for (const Node& node : nodes) set.push_back(node.shown);
  return set;
}

NodeSet Scene::reachable(NodeSet set) const {
  for (std::size_t i = 1; i < nodes.size(); ++i) set[i] = set[i] && set[nodes[i].parent];
  return set;
}

Result<> SceneBuilder::open(std::string_view name, const glm::dmat4& local) {
  REPNET_CHECK(limits_.check(&Limits::nesting, path_.size(), "the depth of its nodes"));
  REPNET_CHECK(limits_.check(&Limits::source_triangles, scene_->nodes.size() / 16,
                             "the number of its nodes, in sixteens,"));
  Node added{.name = to_utf8(trim(name)), .to_file = local};
  if (!path_.empty()) {
    added.parent = path_.back();
    added.to_file = node().to_file * local;
  }
  if (glm::dvec3{local[3]} != glm::dvec3{0}) added.origin = added.to_file[3];
  path_.push_back(scene_->nodes.size());
  scene_->nodes.push_back(std::move(added));
  return {};
}

void SceneBuilder::close() {
  node().end = scene_->nodes.size();
  path_.pop_back();
}

Result<> SceneBuilder::add(Surface surface) {
  const Primitive& geometry = surface.geometry;
  if (geometry.indices.empty()) return {};
  if (std::ranges::max(geometry.indices) >= geometry.positions.size()) {
    return Error{.code = Errc::malformed,
                 .cause = fmt::format("a face of '{}' names a vertex that does not exist",
                                      scene_->label(path_.back())),
                 .remedy = "export the model again"};
  }
  triangles_ += geometry.triangle_count();
  scene_->added_triangles += geometry.triangle_count();
  REPNET_CHECK(limits_.check(&Limits::source_triangles, triangles_, "the number of its triangles"));
  node().surfaces.push_back(std::move(surface));
  return {};
}

std::uint32_t SceneBuilder::texture_named(const std::string& name,
                                          const std::filesystem::path& model) {
  std::vector<Texture>& textures = scene_->textures;
  const auto found = std::ranges::find_if(textures, [&](const Texture& texture) {
    return texture.name == name && texture.model == model && texture.pixels.rgba.empty();
  });
  const auto position = static_cast<std::uint32_t>(found - textures.begin());
  if (found == textures.end()) textures.push_back({.name = name, .model = model});
  return position;
}

glm::vec4 linear_colour(const glm::vec4& srgb) {
  // White must stay exactly white, which the formula misses by a rounding.
  const glm::vec4 clamped = glm::clamp(srgb, 0.0F, 1.0F);
  return glm::mix(glm::convertSRGBToLinear(clamped), clamped, glm::equal(clamped, glm::vec4{1}));
}

Surface& variant_of(Surface& surface, const std::string& livery) {
  const auto known = std::ranges::find(surface.variants, livery, &Surface::livery);
  if (known != surface.variants.end()) return *known;
  return surface.variants.emplace_back(Surface{.material = surface.material,
                                               .opacity_map = surface.opacity_map,
                                               .raw_maps = surface.raw_maps,
                                               .infer_alpha = surface.infer_alpha,
                                               .livery = livery});
}

void stretch(Joint& joint, float factor) noexcept {
  joint.scale *= factor;
  for (glm::vec2& point : joint.curve) point.y *= factor;
}

}  // namespace repnet::convert
