#pragma once

#include <string>
#include <vector>

#include <map>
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
  State state;                            ///< Its name and conditions; the levels are left empty.
  std::vector<Mesh> levels;               ///< The modeller's own, finest first; at least one.
  std::vector<Mesh> infrared_levels;      ///< The vendor's infrared skin, if any.
  std::map<SwitchIndex, Mesh> additions;  ///< What each switch that is off at rest would show.
  bool is_charred = false;  ///< Its materials are to be drawn charred: see Level::charred.
};

/// What one of the description's liveries changes.
struct SourceLivery {
  std::map<std::uint32_t, std::uint32_t> images;  ///< Positions in Vehicle::images: from, and to.
  std::vector<Material> materials;                ///< They replace those of the same names.
};

/// A sound, a clip, a mask or an effect's texture, already coded.
struct Attachment {
  Bytes blob;
  std::string media_type;
};

/// A vehicle after import and before coding: in model axes, with every pixel and triangle.
struct Vehicle {
  Description description;  ///< All but the bounds, the blobs and the states.
  std::vector<SourceState> states;
  std::vector<SourceImage> images;
  /// What the description's zones, sounds, effects, joints and postures mean by a blob index, until
  /// it is assembled.
  std::vector<Attachment> attachments;
  std::vector<SourceLivery> liveries;  ///< One for each of the description's.
};

}  // namespace repnet::convert
