// Input: a first picture as it is sent. Or, in two pieces, a description that is yet to be
// compressed, and what follows it.

#include <algorithm>

#include "fuzz/seed_models.hpp"
#include "fuzz/target.hpp"
#include "repnet/byte_io.hpp"
#include "repnet/compression.hpp"
#include "repnet/first_picture.hpp"

namespace repnet::fuzz {
namespace {

Bytes as_sent(ByteView input) {
  const std::vector<ByteView> pieces = split_pieces(input);
  if (pieces.size() != 2) return to_bytes(input);
  const Bytes description = compress(pieces[0], 1);
  Bytes sent;
  ByteWriter out{sent};
  out.write(static_cast<std::uint32_t>(description.size()));
  out.append(description);
  out.append(pieces[1]);
  return sent;
}

bool run(ByteView input) {
  const Result<FirstPicture> picture = decode_first_picture(as_sent(input), small_limits);
  if (!accepted(picture)) return false;
  require(std::ranges::count(picture->root.description().blobs, picture->mesh.digest(),
                             &BlobEntry::digest) == 1,
          "the description lists the mesh");
  const auto again = decode_first_picture(encode_first_picture(*picture), small_limits);
  require(again && again->root.checksum() == picture->root.checksum() &&
              again->root.signatures() == picture->root.signatures() &&
              again->mesh.digest() == picture->mesh.digest(),
          "a first picture survives encoding and decoding");
  return true;
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> pictures;
  for (const Representation& tank : {furnished_tank(), frozen_tank()}) {
    const Bytes sent =
        encode_first_picture({tank.root, tank.blob(first_picture_mesh(tank.description(), 1))});
    ByteReader in{sent};
    in.skip(in.read<std::uint32_t>());
    pictures.push_back(join_pieces({to_bytes(tank.root.json().bytes()), to_bytes(in.rest())}));
    pictures.push_back(sent);
  }
  return pictures;
}

const Registration registration{{"first_picture", run, seeds, true}};

}  // namespace
}  // namespace repnet::fuzz
