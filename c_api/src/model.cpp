#include "boundary.hpp"
#include "values.hpp"

using namespace repnet;
using namespace repnet::c;

namespace {

template <class Vector>
const float* floats_of(const std::vector<Vector>& attribute) {
  return attribute.empty() ? nullptr : glm::value_ptr(attribute.front());
}

std::uint32_t count_of(const auto& items) {
  return static_cast<std::uint32_t>(items.size());
}

repnet_primitive flattened(const Primitive& primitive, const Material& material) {
  repnet_primitive out{
      .positions = floats_of(primitive.positions),
      .normals = floats_of(primitive.normals),
      .uvs = floats_of(primitive.uvs),
      .colours = floats_of(primitive.colours),
      .indices = primitive.indices.data(),
      .vertex_count = count_of(primitive.positions),
      .index_count = count_of(primitive.indices),
      .part = primitive.part ? static_cast<std::int32_t>(*primitive.part) : -1,
      .texture = material.texture ? static_cast<std::int32_t>(*material.texture) : -1,
      .metallic = material.metallic,
      .roughness = material.roughness,
      .alpha = static_cast<std::uint8_t>(material.alpha),
      .wrap_u = static_cast<std::uint8_t>(material.wrap_u),
      .wrap_v = static_cast<std::uint8_t>(material.wrap_v),
      .two_sided = material.two_sided};
  put(material.colour, out.colour);
  put(material.emissive, out.emissive);
  return out;
}

}  // namespace

int repnet_model_describe(const repnet_model* model, repnet_model_info* info) {
  return guarded(std::tuple{model, info}, [&]() -> Result<> {
    const Drawable& drawable = *model->drawable;
    const Description& description = drawable.description();
    const std::string_view json = as_text(drawable.root.json().bytes());
    *info = {.checksum = drawable.root.checksum().value,
             .name = description.name.c_str(),
             .state = description.states[drawable.state].name.c_str(),
             .description = json.data(),
             .description_bytes = json.size(),
             .level = static_cast<std::uint32_t>(drawable.level),
             .primitives = count_of(drawable.model.mesh->primitives),
             .textures = count_of(drawable.model.textures),
             .parts = count_of(description.parts)};
    return {};
  });
}

int repnet_model_primitive(const repnet_model* model, uint32_t index, repnet_primitive* primitive) {
  return guarded(std::tuple{model, primitive}, [&]() -> Result<> {
    const Mesh& mesh = *model->drawable->model.mesh;
    if (index >= mesh.primitives.size()) return out_of_range(index, mesh.primitives.size());
    *primitive = flattened(mesh.primitives[index], mesh.materials[mesh.primitives[index].material]);
    return {};
  });
}

int repnet_model_texture(const repnet_model* model, uint32_t index, repnet_texture* texture) {
  return guarded(std::tuple{model, texture}, [&]() -> Result<> {
    const auto& images = model->drawable->model.textures;
    if (index >= images.size()) return out_of_range(index, images.size());
    *texture = {images[index]->rgba.data(), images[index]->width, images[index]->height};
    return {};
  });
}

void repnet_model_release(repnet_model* model) {
  delete model;
}
