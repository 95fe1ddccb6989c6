// Input: a .gltf or .glb file, as a modeller gives it.

#include "fuzz/target.hpp"
#include "scene/scene.hpp"
#include "support/expect.hpp"
#include "support/paths.hpp"

namespace repnet::fuzz {
namespace {

bool run(ByteView input) {
  const std::filesystem::path file = as_file(input);
  Limits limits = small_limits;
  limits.source_triangles = 10'000;
  convert::Workspace workspace{{file.parent_path()}, limits};
  const Result<convert::Scene> scene = convert::read_gltf(file, workspace);
  if (!accepted(scene)) return false;
  for (const convert::Node& node : scene->nodes) {
    for (const convert::Surface& surface : node.surfaces) {
      const Primitive& faces = surface.geometry;
      require(faces.indices.size() % 3 == 0, "there are whole triangles");
      for (const std::size_t count :
           {faces.normals.size(), faces.uvs.size(), faces.second_uvs.size(), faces.colours.size()})
        require(count == 0 || count == faces.positions.size(), "each vertex has each attribute");
      for (const Material::Map& map : surface.material.maps)
        require(map.slot < scene->textures.size() && map.uv_set < 2, "a map has an image and UVs");
    }
  }
  for (const convert::SourceClip& clip : scene->clips) {
    for (const convert::SourceClip::Channel& channel : clip.channels) {
      require(channel.node < scene->nodes.size(), "a clip moves nodes that exist");
      for (const double share : {0.0, 0.3, 1.0})
        static_cast<void>(channel.at(std::lerp(clip.start_s, clip.end_s, share)));
    }
  }
  return true;
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{
           test::source_path("tests/converters/gltf_cases")}) {
    if (entry.path().extension() == ".gltf") files.push_back(test::must(read_file(entry)));
  }
  return files;
}

const Registration registration{{"gltf", run, seeds, true}};

}  // namespace
}  // namespace repnet::fuzz
