#include "scene/assimp_materials.hpp"

#include <algorithm>
#include <cmath>
#include <glm/trigonometric.hpp>

#include "repnet/text.hpp"
#include "scene/ac3d.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

Material::Wrap wrap_of_assimp(int mode) {
  if (mode == aiTextureMapMode_Wrap) return Material::Wrap::repeat;
  return mode == aiTextureMapMode_Mirror ? Material::Wrap::mirror : Material::Wrap::clamp;
}

/// Assimp turns about the image's middle, and then scales and shifts.
glm::mat3 matrix_of_assimp(const aiUVTransform& move) {
  const glm::mat3 placement =
      uv_placement({move.mScaling.x, move.mScaling.y}, {move.mTranslation.x, move.mTranslation.y});
  if (move.mRotation == 0) return placement;
  const float sine = std::sin(move.mRotation);
  const float cosine = std::cos(move.mRotation);
  return placement * glm::mat3{cosine, sine, 0, -sine, cosine, 0, 0.5F, 0.5F, 1} *
         uv_placement({1, 1}, {-0.5F, -0.5F});
}

void copy_embedded(const aiTexture& source, Texture& texture) {
  const auto* const data = reinterpret_cast<const std::uint8_t*>(source.pcData);
  if (source.mHeight == 0) {
    texture.file.assign(data, data + source.mWidth);
    return;
  }
  texture.pixels = {.width = source.mWidth, .height = source.mHeight};
  for (const aiTexel& texel : std::span{source.pcData, 1UL * source.mWidth * source.mHeight}) {
    texture.pixels.rgba.insert(texture.pixels.rgba.end(), {texel.r, texel.g, texel.b, texel.a});
  }
}

class AssimpPaintReader {
 public:
  AssimpPaintReader(const aiScene& imported, unsigned index, const AssimpSource& source,
                    Scene& scene, SceneBuilder& builder)
      : imported_{&imported},
        from_{imported.mMaterials[index]},
        source_{&source},
        scene_{&scene},
        builder_{&builder} {}

  SourcePaint read() && {
    Material& material = paint_.material;
    material.name = to_utf8(get<aiString>(AI_MATKEY_NAME).value_or(aiString{}).C_Str());
    if (is("obj")) {
      read_obj();
      return std::move(paint_);
    }
    material.two_sided = get<int>(AI_MATKEY_TWOSIDED).value_or(0) != 0;
    read_maps();
    if (is("gltf glb")) {
      read_gltf_colours();
      return std::move(paint_);
    }
    read_colours();
    if (is("fbx")) read_fbx_extras();
    if (is("dae 3ds")) read_shading_model();
    if (is("ac ac3d")) {
      const Ac3dMaterial marked = unmark_ac3d_material(material.name);
      material.name = marked.name;
      material.two_sided = marked.two_sided;
      paint_.flat = !marked.smooth;
    }
    return std::move(paint_);
  }

 private:
  using Role = SourceMap::Role;

  [[nodiscard]] bool is(std::string_view formats) const { return among(source_->format, formats); }

  template <class T>
  [[nodiscard]] std::optional<T> get(const char* key, unsigned type = 0, unsigned index = 0) const {
    T value{};
    if (from_->Get(key, type, index, value) != aiReturn_SUCCESS) return std::nullopt;
    return value;
  }

  [[nodiscard]] std::optional<glm::vec4> colour(const char* key, unsigned type = 0,
                                                unsigned index = 0) const {
    const std::optional<aiColor4D> found = get<aiColor4D>(key, type, index);
    if (!found) return std::nullopt;
    return glm::vec4{found->r, found->g, found->b, found->a};
  }

  [[nodiscard]] bool has_map(Role role) const {
    return std::ranges::count(paint_.maps, role, &SourceMap::role) > 0;
  }

  void read_obj() {
    const std::size_t number = whole_number(paint_.material.name).value_or(~0U);
    paint_.material = plain_grey();
    if (number >= source_->materials.size()) return;
    const MtlMaterial& entry = source_->materials[number];
    paint_.material = entry.material;
    paint_.flat = source_->paints[number].flat;
    paint_.dropped.assign(entry.unread.begin(), entry.unread.end());
    for (const auto& [name, map] : entry.maps) {
      paint_.maps.emplace_back(map).texture = builder_->texture_named(name, scene_->file);
    }
  }

  [[nodiscard]] bool is_from_blender() const {
    aiString generator;
    return imported_->mMetaData != nullptr &&
           imported_->mMetaData->Get("SourceAsset_Generator", generator) &&
           std::string_view{generator.C_Str()}.starts_with("Blender");
  }

  [[nodiscard]] Role role_of(aiTextureType type) const {
    if (type == aiTextureType_DIFFUSE || type == aiTextureType_BASE_COLOR) return Role::colour;
    if (is("gltf glb")) return Role::other;
    switch (type) {
      case aiTextureType_OPACITY:
        return Role::opacity;
      case aiTextureType_NORMALS:  // COLLADA's <bump> comes as this, and may be either.
        return is("dae") ? Role::bump : Role::normal;
      case aiTextureType_HEIGHT:
      case aiTextureType_NORMAL_CAMERA:
        return Role::bump;
      case aiTextureType_AMBIENT:
      case aiTextureType_LIGHTMAP:
      case aiTextureType_AMBIENT_OCCLUSION:
        return Role::occlusion;
      case aiTextureType_EMISSIVE:
      case aiTextureType_EMISSION_COLOR:
        return Role::emissive;
      case aiTextureType_SPECULAR:
        return Role::specular;
      case aiTextureType_DIFFUSE_ROUGHNESS:
        return Role::roughness;
      // Blender puts its roughness and its metalness in properties that mean other things.
      case aiTextureType_SHININESS:
        return is_from_blender() ? Role::roughness : Role::glossiness;
      case aiTextureType_METALNESS:
        return is_from_blender() ||
                       !get<aiString>("$raw.ReflectionFactor|file", aiTextureType_UNKNOWN)
                   ? Role::metallic
                   : Role::other;
      default:
        return Role::other;
    }
  }

  /// FBX names one embedded image both by its path and by its number.
  std::uint32_t texture_for(const aiString& name) {
    const aiTexture* const embedded = imported_->GetEmbeddedTexture(name.C_Str());
    const bool has_path = is("fbx") && embedded != nullptr && embedded->mFilename.length > 0;
    const std::uint32_t index =
        builder_->texture_named((has_path ? embedded->mFilename : name).C_Str(), scene_->file);
    Texture& texture = scene_->textures[index];
    if (embedded != nullptr && texture.file.empty()) copy_embedded(*embedded, texture);
    return index;
  }

  void read_maps() {
    for (const aiMaterialProperty* entry : std::span{from_->mProperties, from_->mNumProperties}) {
      const std::string_view key = entry->mKey.C_Str();
      // Stingray's materials list the viewport's own lighting among their textures.
      const bool is_raw = key.ends_with("|file") && key.find("|TEX_global_") == key.npos &&
                          key.find("|TEX_brdf_") == key.npos;
      if (key != _AI_MATKEY_TEXTURE_BASE && !is_raw) continue;
      const auto type = static_cast<aiTextureType>(entry->mSemantic);
      const unsigned layer = entry->mIndex;
      const aiString name = get<aiString>(entry->mKey.C_Str(), type, layer).value_or(aiString{});
      if (name.length == 0) continue;
      SourceMap& map = paint_.maps.emplace_back(SourceMap{role_of(type), texture_for(name)});
      if (key.ends_with("Maya|specularRoughness|file")) map.role = Role::roughness;
      if (is_raw) continue;
      map.channel = std::max(0, get<int>(AI_MATKEY_UVWSRC(type, layer)).value_or(0));
      auto move = get<aiUVTransform>(AI_MATKEY_UVTRANSFORM(type, layer)).value_or(aiUVTransform{});
      if (is("fbx")) move.mRotation = glm::radians(move.mRotation);  // Assimp leaves it in degrees.
      map.transform = matrix_of_assimp(move);
      map.wrap_u = wrap_of_assimp(get<int>(AI_MATKEY_MAPPINGMODE_U(type, layer)).value_or(0));
      map.wrap_v = wrap_of_assimp(get<int>(AI_MATKEY_MAPPINGMODE_V(type, layer)).value_or(0));
      if (is("fbx") && (map.role == Role::bump || map.role == Role::normal)) {
        map.factor = glm::vec3{get<float>(AI_MATKEY_BUMPSCALING).value_or(1)};
      }
    }
  }

  /// Those of glTF 1, which are linear.
  void read_gltf_colours() {
    Material& material = paint_.material;
    material.colour = colour(AI_MATKEY_COLOR_DIFFUSE).value_or(glm::vec4{1});
    if (from_->GetTextureCount(aiTextureType_EMISSIVE) == 0) {
      material.emissive = colour(AI_MATKEY_COLOR_EMISSIVE).value_or(glm::vec4{0});
    }
    paint_.infer_alpha = false;
  }

  [[nodiscard]] float opacity() const {
    // Maya writes a TransparencyFactor of 1 for every material, and says the rest in a colour.
    const float factor = get<float>(AI_MATKEY_TRANSPARENCYFACTOR).value_or(0);
    const float stated = get<float>(AI_MATKEY_OPACITY).value_or(1 - factor);
    // Exporters of these two disagree on which end of the scale is opaque.
    return stated <= 0 && is("dae fbx") ? 1 : stated;
  }

  void read_colours() {
    glm::vec4 diffuse = colour(AI_MATKEY_BASE_COLOR)
                            .value_or(colour(AI_MATKEY_COLOR_DIFFUSE).value_or(glm::vec4{1}));
    if (has_map(Role::colour) && !is("ac ac3d")) diffuse = glm::vec4{1};  // Only AC3D tints it.
    paint_.material.colour = linear_colour({glm::vec3{diffuse}, opacity()});
    paint_.material.emissive =
        linear_colour(colour(AI_MATKEY_COLOR_EMISSIVE).value_or(glm::vec4{0}));
  }

  /// The physically based materials of Maya and 3ds Max.
  void read_fbx_extras() {
    Material& material = paint_.material;
    const auto share = [](float value) { return std::clamp(value, 0.0F, 1.0F); };
    if (const auto metallic = get<float>(AI_MATKEY_METALLIC_FACTOR)) {
      material.metallic = share(*metallic);
      material.roughness =
          share(get<float>(AI_MATKEY_ROUGHNESS_FACTOR).value_or(material.roughness));
    }
    for (const std::string group : {"$raw.3dsMax|main|", "$raw.3dsMax|Parameters|"}) {
      const auto value = [&](const char* name) { return get<float>((group + name).c_str()); };
      material.metallic = share(value("metalness").value_or(material.metallic));
      if (const auto roughness = value("roughness")) {
        const bool is_gloss = value("useGlossiness") == 1.0F || value("roughness_inv") == 1.0F;
        material.roughness = share(is_gloss ? 1 - *roughness : *roughness);
      }
    }
  }

  void read_shading_model() {
    const int model = get<int>(AI_MATKEY_SHADING_MODEL).value_or(0);
    paint_.flat = model == aiShadingMode_Flat;
    if (get<int>(AI_MATKEY_ENABLE_WIREFRAME).value_or(0) != 0) {
      paint_.dropped.emplace_back("drawing as a wireframe");
    }
    if (model != aiShadingMode_NoShading || !is("dae")) return;
    // COLLADA's <constant> has no colour but its emission.
    Material& material = paint_.material;
    material.unlit = true;
    if (has_map(Role::colour)) return;
    const bool is_textured = has_map(Role::emissive);
    for (SourceMap& map : paint_.maps) {
      if (map.role == Role::emissive) map.role = Role::colour;
    }
    material.colour = {is_textured ? glm::vec3{1} : material.emissive, material.colour.a};
    material.emissive = glm::vec3{0};
  }

  const aiScene* imported_;
  const aiMaterial* from_;
  const AssimpSource* source_;
  Scene* scene_;
  SceneBuilder* builder_;
  SourcePaint paint_;
};

}  // namespace

SourcePaint read_assimp_material(const aiScene& imported, unsigned index,
                                 const AssimpSource& source, Scene& scene, SceneBuilder& builder) {
  return AssimpPaintReader{imported, index, source, scene, builder}.read();
}

}  // namespace repnet::convert
