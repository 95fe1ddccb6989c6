#pragma once

// A material in a mesh blob. Its glTF fields give the plain look, and its extras the rest.

#include "mesh/blob_fields.hpp"

namespace repnet {

[[nodiscard]] gltf::Json to_blob_json(const Material& material);
[[nodiscard]] Material read_blob_material(const gltf::Json& json, BlobFields& fields);

}  // namespace repnet
