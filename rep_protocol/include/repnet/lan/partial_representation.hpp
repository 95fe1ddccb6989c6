#pragma once

#include "repnet/lan/blob_set.hpp"
#include "repnet/representation.hpp"

namespace repnet::lan {

/// A representation, as far as we have it.
struct PartialRepresentation {
  Root root;
  BlobSet held;

  [[nodiscard]] static PartialRepresentation whole(const Root& root) {
    return {root, BlobSet::first(root.description().blobs.size())};
  }
  [[nodiscard]] BlobSet missing() const { return whole(root).held - held; }
};

}  // namespace repnet::lan
