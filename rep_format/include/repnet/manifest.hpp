#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "repnet/representation.hpp"

namespace repnet {

namespace media_type {
inline constexpr std::string_view manifest = "application/vnd.oci.image.manifest.v1+json";
}

/// The OCI image manifest that wraps a representation: its config is the description, its layers
/// are the blobs, and its annotations hold the signatures.
struct Manifest {
  BlobEntry description;
  std::vector<BlobEntry> layers;
  std::vector<Signature> signatures;

  /// Fails for a manifest of anything else, such as a container image.
  static Result<Manifest> parse(std::string_view json, const Limits& limits = {});

  /// Joins the manifest to the description that it names, and checks that the two agree.
  Result<Root> open(Blob description_json, const Limits& limits = {}) const;
};

/// Equal roots give equal bytes.
[[nodiscard]] std::string to_manifest_json(const Root& root);

}  // namespace repnet
