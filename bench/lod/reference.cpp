// lod_reference MODEL OUT.glb embed|bare
//
// The GLB that a gltfpack user would start from: the model through Assimp, with normals smoothed
// at 45 degrees, and with or without the bytes of its image files.

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <iostream>
#include <string_view>

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: lod_reference MODEL OUT.glb embed|bare\n";
    return 2;
  }
  Assimp::Importer importer;
  importer.SetPropertyFloat(AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 45);
  importer.SetPropertyInteger(AI_CONFIG_PP_SBP_REMOVE,
                              aiPrimitiveType_POINT | aiPrimitiveType_LINE);
  unsigned steps = aiProcess_Triangulate | aiProcess_SortByPType | aiProcess_GenSmoothNormals |
                   aiProcess_RemoveRedundantMaterials | aiProcess_JoinIdenticalVertices;
  if (std::string_view{argv[3]} == "embed") steps |= aiProcess_EmbedTextures;

  const aiScene* const scene = importer.ReadFile(argv[1], steps);
  if (scene == nullptr) {
    std::cerr << argv[1] << ": " << importer.GetErrorString() << '\n';
    return 1;
  }
  Assimp::Exporter exporter;
  if (exporter.Export(scene, "glb2", argv[2]) != aiReturn_SUCCESS) {
    std::cerr << argv[2] << ": " << exporter.GetErrorString() << '\n';
    return 1;
  }
}
