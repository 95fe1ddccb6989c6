// Input: an OCI manifest's JSON, which is then joined to the description of each seed.

#include <algorithm>

#include "fuzz/seed_models.hpp"
#include "fuzz/target.hpp"
#include "repnet/manifest.hpp"

namespace repnet::fuzz {
namespace {

bool opens(const Manifest& manifest, const Blob& description) {
  const Result<Root> root = manifest.open(description, small_limits);
  if (!accepted(root)) return false;
  require(manifest.description.digest == description.digest(), "only the named description opens");
  for (const BlobEntry& entry : root->description().blobs) {
    require(std::ranges::count(manifest.layers, entry.digest, &BlobEntry::digest) > 0,
            "each blob is a layer");
  }
  require(root->signatures().size() <= Signature::max_count, "signatures are bounded");

  const Result<Manifest> again = Manifest::parse(to_manifest_json(*root), small_limits);
  require(again && again->description == manifest.description &&
              again->layers == root->description().blobs && again->signatures == root->signatures(),
          "a manifest survives writing and reading");
  return true;
}

bool run(ByteView input) {
  const Result<Manifest> manifest = Manifest::parse(as_text(input), small_limits);
  if (!accepted(manifest)) return false;
  require(manifest->layers.size() <= small_limits.blobs, "layers are within the limit");
  return opens(*manifest, furnished_tank().root.json()) ||
         opens(*manifest, frozen_tank().root.json());
}

std::vector<Bytes> seeds() {
  std::vector<Signature> most(Signature::max_count);
  for (std::size_t i = 0; i < most.size(); ++i)
    most[i].public_key.fill(static_cast<std::uint8_t>(i));
  std::vector<Bytes> manifests;
  for (const Root& root : {furnished_tank().root, frozen_tank().root,
                           *Root::parse(furnished_tank().root.json(), most)}) {
    manifests.push_back(to_bytes(as_bytes(to_manifest_json(root))));
  }
  return manifests;
}

const Registration registration{{"manifest", run, seeds, true}};

}  // namespace
}  // namespace repnet::fuzz
