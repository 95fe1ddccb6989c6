#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <fmt/format.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <fstream>
#include <glm/gtc/matrix_transform.hpp>
#include <list>

#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "scene/assimp_log.hpp"
#include "scene/assimp_nodes.hpp"
#include "scene/ply_reader.hpp"
#include "scene/shading.hpp"
#include "source/names.hpp"

namespace repnet::convert {
namespace {

namespace fs = std::filesystem;

/// The faces of an STL, PLY or OBJ file, or 0 if that is not known. Scans and CAD exports come in
/// these, and Assimp would take gigabytes to find that one is too large.
std::uint64_t count_faces(const fs::path& file) {
  std::error_code irregular;
  const std::uint64_t size = fs::file_size(file, irregular);
  if (irregular) return 0;
  std::ifstream in{file, std::ios::binary};
  const std::string format = extension_of(file);
  std::uint64_t faces = 0;
  if (format == "stl") {
    std::array<char, 84> header{};
    in.read(header.data(), header.size());
    for (std::size_t i = header.size(); i-- > 80;) {
      faces = faces << 8 | static_cast<std::uint8_t>(header.at(i));
    }
    return size == header.size() + 50 * faces ? faces : 0;  // Otherwise it is text.
  }
  if (!among(format, "ply obj")) return 0;
  constexpr std::string_view ply_count = "element face ";
  for (std::string line; std::getline(in, line) && !line.starts_with("end_header");) {
    if (line.starts_with("f ")) ++faces;
    if (line.starts_with(ply_count)) return std::strtoull(&line[ply_count.size()], nullptr, 10);
  }
  return faces;
}

/// Gives Assimp the model from memory, and other files only through the workspace.
class GuardedFiles : public Assimp::IOSystem {
 public:
  GuardedFiles(fs::path model, std::string_view content, Workspace& workspace)
      : model_{std::move(model)}, content_{content}, workspace_{&workspace} {}

  bool Exists(const char* name) const override {
    return name == model_.filename() || static_cast<bool>(find(name));
  }

  char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char*) override {
    if (name == model_.filename()) return stream_over(content_);
    const Result<fs::path> file = find(name);
    Result<Bytes> content = file ? workspace_->read(*file) : file.error();
    if (content) return stream_over(as_text(others_.emplace_back(*std::move(content))));
    // Assimp tries again under other names; the first is the one that the model gives.
    if (!missing_) missing_ = content.error();
    return nullptr;
  }

  [[nodiscard]] const std::optional<Error>& missing() const { return missing_; }

 private:
  Result<fs::path> find(const char* name) const {
    return workspace_->find(name, model_.parent_path());
  }
  static Assimp::IOStream* stream_over(std::string_view content) {
    return new Assimp::MemoryIOStream{as_bytes(content).data(), content.size()};
  }

  fs::path model_;
  std::string_view content_;
  Workspace* workspace_;
  std::list<Bytes> others_;
  std::optional<Error> missing_;
};

void read_fbx_settings(const aiMetadata& settings, Scene& scene) {
  const auto axis = [&](const std::string& key, Axis fallback) {
    std::int32_t index = -1;
    std::int32_t sign = 1;
    settings.Get(key, index);
    settings.Get(key + "Sign", sign);
    return index < 0 || index > 2 ? fallback : static_cast<Axis>(index + (sign < 0 ? 3 : 0));
  };
  scene.up = axis("UpAxis", scene.up);
  scene.forward = axis("FrontAxis", scene.forward);
  float centimetres = 1;
  if (double wide = 1; settings.Get("UnitScaleFactor", wide))
    centimetres = static_cast<float>(wide);
  settings.Get("UnitScaleFactor", centimetres);
  if (centimetres > 0) scene.metres_per_unit = centimetres / 100.0;
}

/// Undoes what Assimp did about units and axes, so that the user's options and pivots mean what
/// they mean in the modelling tool.
glm::dmat4 undo_assimp_conventions(std::string_view format, const Scene& scene) {
  if (format == "3ds") return {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1};
  if (format != "dae") return glm::dmat4{1};
  return glm::scale(glm::dmat4{1}, glm::dvec3{1 / scene.metres_per_unit.value_or(1)});
}

Error assimp_refusal(std::string_view reason, const AssimpSource& source) {
  if (reason.find("bad_alloc") != std::string_view::npos) throw std::bad_alloc{};
  if (source.is_sound) {
    return {.code = Errc::unsupported,
            .cause = fmt::format("it is whole, but the importer refuses it (Assimp: {})", reason),
            .remedy = "export it again as plain polygons, or as glTF"};
  }
  return {.code = Errc::malformed,
          .cause = fmt::format("it is empty, truncated or damaged (Assimp: {})", reason),
          .remedy = "copy or export it again"};
}

}  // namespace

Result<Scene> read_with_assimp(const fs::path& file, Workspace& workspace) {
  const std::uint64_t faces = count_faces(file);
  REPNET_CHECK(
      workspace.limits().check(&Limits::source_triangles, faces, "the number of its faces"));
  if (extension_of(file) == "ply") {
    REPNET_TRY(const Bytes bytes, workspace.read(file));
    return read_ply(bytes, file, workspace);
  }
  Scene scene{.file = file};
  REPNET_TRY(const AssimpSource source, prepare_for_assimp(scene, workspace));
  if (source.format == "stl" && faces > 0) scene.declared_triangles = faces;

  const AssimpLog log;
  Assimp::Importer importer;
  auto* const files = new GuardedFiles{file, source.content, workspace};
  importer.SetIOHandler(files);  // Takes ownership.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* imported = importer.ReadFile(file.filename().string(), 0);
  if (imported == nullptr || imported->mRootNode == nullptr) {
    return files->missing().value_or(assimp_refusal(trim(importer.GetErrorString()), source));
  }
  if (const std::optional<Error>& missing = files->missing()) {
    workspace.warn(loss::missing_file, file, missing->cause, missing->remedy);
  }
  for (const std::string& message : log.losses()) {
    workspace.warn(loss::dropped_feature, file,
                   fmt::format("the importer passed over a part of it (Assimp: {})", message),
                   "export it again or, if it looks whole, give --accept dropped_feature");
  }
  if (std::any_of(imported->mMeshes, imported->mMeshes + imported->mNumMeshes,
                  [](const aiMesh* mesh) { return mesh->HasBones(); })) {
    workspace.note("a skinned mesh is carried in one pose, and its bones do not move it");
  }
  if (source.format == "fbx" && imported->mMetaData != nullptr) {
    read_fbx_settings(*imported->mMetaData, scene);
  }
  REPNET_CHECK(add_assimp_nodes(*imported, source, undo_assimp_conventions(source.format, scene),
                                scene, workspace.limits()));
  if (source.format == "obj") light_if_mostly_unlit(scene, workspace);
  return scene;
}

}  // namespace repnet::convert
