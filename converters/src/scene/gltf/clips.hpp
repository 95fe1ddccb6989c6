#pragma once

#include <span>

#include "scene/gltf/document.hpp"
#include "scene/source_clip.hpp"

namespace repnet::convert::gltf_file {

/// @param in_scene For each of the file's nodes, its position in the scene, if it is there.
[[nodiscard]] std::vector<SourceClip> read_clips(
    Document& document, std::span<const std::optional<std::size_t>> in_scene);

}  // namespace repnet::convert::gltf_file
