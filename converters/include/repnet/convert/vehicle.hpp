#pragma once

#include <string>
#include <vector>

#include "repnet/description.hpp"
#include "repnet/image.hpp"
#include "repnet/mesh.hpp"

namespace repnet::convert {

struct SourceImage {
  std::string name;  ///< For messages only: names are not identities.
  Image image;
};

/// One look of a vehicle, as its modeller made it. A material's texture slot is a position in
/// Vehicle::images.
struct SourceState {
  State state;                        ///< Its name and conditions; the levels are left empty.
  std::vector<Mesh> levels;           ///< The modeller's own, finest first; at least one.
  std::vector<Mesh> infrared_levels;  ///< The vendor's infrared skin, if any.
};

/// A vehicle after import and before coding: in model axes, with every pixel and triangle.
struct Vehicle {
  Description description;  ///< All but the bounds, the blobs and the states.
  std::vector<SourceState> states;
  std::vector<SourceImage> images;
};

}  // namespace repnet::convert
