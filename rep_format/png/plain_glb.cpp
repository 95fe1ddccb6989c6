#include "mesh/glb_writer.hpp"
#include "repnet/texture_codec.hpp"

namespace repnet {

Result<Bytes> to_plain_glb(const Model& model, std::span<const Part> parts, std::string_view name) {
  return to_plain_glb(model, parts, name, {});
}

Result<Bytes> to_plain_glb(const Model& model, std::span<const Part> parts, std::string_view name,
                           const GlbExtras& extras) {
  return write_png_glb(model, parts, name, extras, encode_png);
}

}  // namespace repnet
