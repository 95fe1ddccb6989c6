#pragma once

#include "repnet/plain_glb.hpp"

namespace repnet {

using PngEncoder = Result<Bytes> (*)(const Image&);

/// to_plain_glb(), apart from its encoder, so that a program that writes only WebP needs no libpng.
Result<Bytes> write_png_glb(const Model& model, std::span<const Part> parts, std::string_view name,
                            const GlbExtras& extras, PngEncoder encode);

}  // namespace repnet
