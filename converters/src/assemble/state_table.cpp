#include "assemble/state_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "repnet/try.hpp"

namespace repnet::convert {

Result<> check_image(std::uint32_t index, const Vehicle& vehicle, const Limits& limits) {
  if (index >= vehicle.images.size()) {
    return Error{.code = Errc::malformed,
                 .cause = fmt::format("a material names image {}, but there are {}", index,
                                      vehicle.images.size()),
                 .remedy = "add the image, or take the texture off the material"};
  }
  const auto& [name, image] = vehicle.images[index];
  if (image.rgba.empty() || image.rgba.size() != std::size_t{4} * image.width * image.height) {
    return Error{.code = Errc::malformed,
                 .file = name,
                 .cause = fmt::format("an image of {} x {} pixels has {} bytes", image.width,
                                      image.height, image.rgba.size()),
                 .remedy = "give it at least one pixel, of four bytes"};
  }
  return limits
      .check(&Limits::texture_side, std::max(image.width, image.height), "the side of a texture")
      .in(name);
}

namespace {

/// The first image with the same pixels.
std::uint32_t first_alike(std::uint32_t index, const std::vector<SourceImage>& images) {
  const auto first = std::ranges::find(images, images[index].image, &SourceImage::image);
  return static_cast<std::uint32_t>(first - images.begin());
}

Result<std::size_t> add_look(const std::vector<Mesh>& levels, std::string name, bool is_charred,
                             const Vehicle& vehicle, const Limits& limits, StateTable& table) {
  Geometry geometry{std::move(name), levels};
  Look look{.is_charred = is_charred};
  for (Mesh& mesh : geometry.levels) {
    REPNET_CHECK(
        limits.check(&Limits::source_triangles, mesh.triangle_count(), "the number of triangles"));
    renumber_slots(mesh, look.images, look.maps);
  }
  for (auto* images : {&look.images, &look.maps}) {
    for (std::uint32_t& image : *images) {
      REPNET_CHECK(check_image(image, vehicle, limits));
      image = first_alike(image, vehicle.images);
    }
  }

  const auto known = std::ranges::find(table.geometries, geometry.levels, &Geometry::levels);
  look.geometry = known - table.geometries.begin();
  if (known == table.geometries.end()) table.geometries.push_back(std::move(geometry));
  table.geometries[look.geometry].may_be_charred |= is_charred;
  return place_of(look, table.looks);
}

}  // namespace

Result<StateTable> make_state_table(const Vehicle& vehicle, const Limits& limits) {
  if (vehicle.states.empty()) {
    return Error{.code = Errc::invalid_argument,
                 .cause = "the vehicle has no state",
                 .remedy = "give it at least an intact model"};
  }
  StateTable table;
  for (const SourceState& source : vehicle.states) {
    const std::string name = fmt::format("state '{}'", source.state.name);
    StateTable::StateLooks state_looks;
    REPNET_TRY(state_looks.visual,
               add_look(source.levels, name, source.is_charred, vehicle, limits, table));
    if (!source.infrared_levels.empty()) {
      REPNET_TRY(state_looks.infrared,
                 add_look(source.infrared_levels, "the infrared skin of " + name,
                          /*is_charred=*/false, vehicle, limits, table));
    }
    table.states.push_back(state_looks);
  }
  return table;
}

void renumber_slots(Mesh& mesh, std::vector<std::uint32_t>& slots,
                    std::vector<std::uint32_t>& map_slots) {
  for (Material& material : mesh.materials) {
    for (Material::Map& map : material.maps) {
      map.slot = static_cast<std::uint32_t>(place_of(map.slot, map_slots));
    }
    if (!material.texture) continue;
    material.texture = static_cast<std::uint32_t>(place_of(*material.texture, slots));
  }
}

}  // namespace repnet::convert
