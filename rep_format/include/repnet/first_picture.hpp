#pragma once

#include "repnet/representation.hpp"

namespace repnet {

/// The least that lets an image generator draw a vehicle.
struct FirstPicture {
  Root root;
  Blob mesh;  ///< The coarsest level of one of the states.
};

/// The blob that goes in the first picture of the state at this position.
[[nodiscard]] BlobIndex first_picture_mesh(const Description& description, std::size_t state);

/// One compressed reply.
[[nodiscard]] Bytes encode_first_picture(const FirstPicture& picture);

/// Fails unless the description is valid and lists the mesh.
Result<FirstPicture> decode_first_picture(ByteView encoded, const Limits& limits = {});

}  // namespace repnet
