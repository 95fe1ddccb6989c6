#include <charconv>
#include <glm/common.hpp>

#include "repnet/appearance_fields.hpp"
#include "repnet/infrared/heat.hpp"
#include "repnet/plain_glb.hpp"
#include "repnet/still.hpp"
#include "repnet/try.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

/// White hot, for a vehicle under way. It shows where the heat is, and is no radiance.
glm::vec3 grey_of(const Zone& zone) {
  constexpr double half_white_k = 60;  // Above the air.
  constexpr infrared::Activity driving{.running = true, .load = 0.7, .speed = 8};
  constexpr infrared::Weather weather;
  const double rise_k =
      infrared::steady_temperature_k(zone.heating, driving, weather) - weather.air_k;
  const double share = std::max(rise_k, 0.0) / (std::max(rise_k, 0.0) + half_white_k);
  return glm::vec3{static_cast<float>(0.02 + share * share)};
}

bool is_inside(const glm::vec3& point, const Zone& zone) {
  return zone.box && glm::clamp(point, zone.box->min, zone.box->max) == point;
}

/// White, and as transparent as `image`.
std::shared_ptr<const Image> alpha_only(const Image& image) {
  auto white = std::make_shared<Image>(Image{image.width, image.height, image.rgba});
  for (std::size_t byte = 0; byte < white->rgba.size(); ++byte) {
    if (byte % 4 != 3) white->rgba[byte] = 255;
  }
  return white;
}

/// Takes all colour out of the materials, and returns the images that they then need. What is cut
/// away or blended stays so, but for glass, which is opaque to infrared.
std::vector<std::shared_ptr<const Image>> whiten(std::vector<Material>& materials,
                                                 const Model& model) {
  std::vector<std::shared_ptr<const Image>> images;
  std::map<std::uint32_t, std::uint32_t> new_slots;
  for (Material& material : materials) {
    const Material::Transmission cover = material.transmission.value_or(
        Material::Transmission{.alpha = material.alpha, .opacity = material.colour.a});
    Material white{.name = material.name,
                   .colour = {1, 1, 1, cover.opacity},
                   .roughness = 1,
                   .wrap_u = material.wrap_u,
                   .wrap_v = material.wrap_v,
                   .alpha = cover.alpha,
                   .two_sided = true,
                   .alpha_cutoff = material.alpha_cutoff};
    if (material.texture && cover.alpha != Material::Alpha::opaque) {
      const auto [slot, is_new] =
          new_slots.try_emplace(*material.texture, static_cast<std::uint32_t>(images.size()));
      if (is_new) images.push_back(alpha_only(*model.textures[*material.texture]));
      white.texture = slot->second;
    }
    material = std::move(white);
  }
  return images;
}

/// For a state to which the vendor gave no infrared skin.
Model painted_by_zone(const Model& model, const Description& description) {
  const std::vector<Zone> zones = infrared::zones_of(description);
  Mesh mesh = *model.mesh;
  std::vector<std::shared_ptr<const Image>> images = whiten(mesh.materials, model);
  for (Primitive& primitive : mesh.primitives) {
    const std::optional<ZoneIndex> own = infrared::zone_of(primitive, zones);
    const glm::vec3 own_grey = grey_of(own ? zones[at(*own)] : infrared::body_zone());
    primitive.colours.resize(primitive.positions.size(), glm::vec4{1});
    for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
      glm::vec3 grey = own_grey;
      for (const Zone& zone : zones) {
        if (!primitive.part && is_inside(primitive.positions[vertex], zone)) grey = grey_of(zone);
      }
      primitive.colours[vertex] = {grey, primitive.colours[vertex].a};
    }
  }
  return {std::make_shared<const Mesh>(std::move(mesh)), std::move(images)};
}

/// Debian's three.js knows nothing of transmission, and would draw glass as opaque.
Model with_blended_glass(Model model) {
  Mesh mesh = *model.mesh;
  for (Material& material : mesh.materials) {
    material.transmission.reset();
    std::erase_if(material.maps, [](const Material::Map& map) {
      return map.kind == Material::Map::Kind::transmission;
    });
  }
  model.mesh = std::make_shared<const Mesh>(std::move(mesh));
  return model;
}

Result<Bytes> make_preview(const ServerContext& context, const http::Request& request,
                           const Root& root) {
  const Description& description = root.description();
  const std::string state_name = request.parameter("state");
  REPNET_TRY(const std::size_t position,
             state_name.empty() ? Result<std::size_t>{0U} : description.find_state(state_name));
  const State& state = description.states[position];
  const bool is_infrared = request.parameter("sensor") == "infrared";
  const bool has_skin = is_infrared && !state.infrared_levels.empty();
  const std::vector<Level>& levels = has_skin ? state.infrared_levels : state.levels;
  const std::string digits = request.parameter("level");
  std::size_t wanted = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), wanted);
  wanted = std::min(wanted, levels.size() - 1);
  std::uint32_t bits = appearance::at_rest(description.conditions_type());
  const std::string word = request.parameter("appearance");
  std::from_chars(word.data(), word.data() + word.size(), bits);
  const Configuration configuration{
      depict(description, description.conditions_type(), bits).configuration.appearance};
  const Composition composition = has_skin
                                      ? Composition{description, levels[wanted]}
                                      : Composition{description, {position, configuration}, wanted};

  // Only the blobs of this look are read.
  Representation part{root, std::vector<Blob>(description.blobs.size(), Blob{Bytes{}})};
  std::vector<BlobIndex> needed = composition.blobs();
  std::ranges::copy(clips_for(description, bits), std::back_inserter(needed));
  for (const BlobIndex index : needed) {
    REPNET_TRY(part.blobs[at(index)], context.store().get(description.blobs[at(index)].digest));
  }
  REPNET_TRY(const Still still, decode_still(part, composition, bits, context.options.limits));
  return to_plain_glb(is_infrared && !has_skin ? painted_by_zone(still.model, description)
                                               : with_blended_glass(still.model),
                      still.parts, description.name);
}

}  // namespace

http::Response get_preview(ServerContext& context, const http::Request& request, const Root& root) {
  const Result<Bytes> glb = make_preview(context, request, root);
  if (!glb) return http::refusal(404, "NOT_FOUND", glb.error());
  return http::Response::of_text("model/gltf-binary", std::string{as_text(*glb)});
}

}  // namespace repnet::server::routes
