#pragma once

#include <string>
#include <vector>

#include "repnet/convert/vehicle.hpp"
#include "repnet/error.hpp"
#include "repnet/limits.hpp"

namespace repnet::convert {

/// The modeller's levels of a state, with texture slots numbered in the order of first use.
struct Geometry {
  std::string name;  ///< Of the first state to use it, for messages.
  std::vector<Mesh> levels;
  bool may_be_charred = false;  ///< One of its looks is.
};

/// A geometry, painted.
struct Look {
  std::size_t geometry = 0;
  std::vector<std::uint32_t> images;  ///< For each slot, a position in Vehicle::images.
  std::vector<std::uint32_t> maps;    ///< The same for each map slot.
  bool is_charred = false;
  bool operator==(const Look&) const = default;
};

/// A vehicle's states and infrared skins, with all that is equal among them listed once.
struct StateTable {
  struct StateLooks {
    std::size_t visual = 0;
    std::optional<std::size_t> infrared;
  };

  std::vector<Geometry> geometries;
  std::vector<Look> looks;
  std::vector<StateLooks> states;
};

/// Fails if a state has no mesh, or a material names an image that is missing or unusable.
Result<StateTable> make_state_table(const Vehicle& vehicle, const Limits& limits);

/// Fails if the vehicle lacks this image, or it cannot be used.
Result<> check_image(std::uint32_t index, const Vehicle& vehicle, const Limits& limits);

/// Renumbers the mesh's texture slots and map slots by their places in these lists, adding those
/// that are new.
void renumber_slots(Mesh& mesh, std::vector<std::uint32_t>& slots,
                    std::vector<std::uint32_t>& map_slots);

/// The position of `value` in `values`, to which it is added if it is new.
template <class Value>
std::size_t place_of(const Value& value, std::vector<Value>& values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] == value) return i;
  }
  values.push_back(value);
  return values.size() - 1;
}

}  // namespace repnet::convert
