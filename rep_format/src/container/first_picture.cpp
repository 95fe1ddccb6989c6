#include "repnet/first_picture.hpp"

#include "repnet/byte_io.hpp"
#include "repnet/compression.hpp"
#include "repnet/detail/option_name.hpp"
#include "repnet/try.hpp"

namespace repnet {

BlobIndex first_picture_mesh(const Description& description, std::size_t state) {
  return description.states[state].levels.back().mesh;
}

Bytes encode_first_picture(const FirstPicture& picture) {
  // A client waits while this runs. Level 19 takes several milliseconds to save another 2%.
  constexpr int compression_level = 10;
  // Only the description is compressed: the rest would not shrink.
  const Bytes description = compress(picture.root.json().bytes(), compression_level);

  Bytes encoded;
  ByteWriter out{encoded};
  out.write(static_cast<std::uint32_t>(description.size()));
  out.append(description);
  out.write(static_cast<std::uint8_t>(picture.root.signatures().size()));
  for (const Signature& signature : picture.root.signatures()) {
    out.append(signature.public_key);
    out.append(signature.value);
  }
  out.append(picture.mesh.bytes());
  return encoded;
}

Result<FirstPicture> decode_first_picture(ByteView encoded, const Limits& limits) {
  ByteReader in{encoded};
  const ByteView description = in.take(in.read<std::uint32_t>());
  std::vector<Signature> signatures(in.read<std::uint8_t>());
  for (Signature& signature : signatures) signature = {in.array<32>(), in.array<64>()};
  if (!in.ok()) {
    return Error{.code = Errc::malformed,
                 .cause = "the first picture is cut short",
                 .remedy = "ask for it again"};
  }

  Result<Bytes> json = decompress(description, limits.description_bytes);
  if (!json) {
    Error error = json.error();
    if (error.code == Errc::limit_exceeded) error.remedy = how_to_raise("description_bytes");
    return error;
  }
  REPNET_TRY(Root root, Root::parse(Blob{*std::move(json)}, std::move(signatures), limits));
  Blob mesh{to_bytes(in.rest())};
  const Description& parsed = root.description();
  for (std::size_t state = 0; state < parsed.states.size(); ++state) {
    const BlobEntry& entry = parsed.blobs[at(first_picture_mesh(parsed, state))];
    if (entry.digest == mesh.digest() && entry.size == mesh.size()) {
      return FirstPicture{std::move(root), std::move(mesh)};
    }
  }
  return Error{.code = Errc::digest_mismatch,
               .cause = "the first picture's mesh is not one that its description lists",
               .remedy = "ask for it again"};
}

}  // namespace repnet
