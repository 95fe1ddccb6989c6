#include "repnet/detail/left_out.hpp"
#include "repnet/texture_codec.hpp"

namespace repnet {

Result<Bytes> encode_png(const Image& /*image*/) {
  return left_out("write PNG", "libpng", "REPNET_WITH_PNG");
}

}  // namespace repnet
