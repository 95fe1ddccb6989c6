#pragma once

#include <map>
#include <vector>

#include "client/drawable_key.hpp"

namespace repnet::client {

/// One decoded mesh or image. Drawables that list the same one share it.
struct Allocation {
  struct Id {
    Digest blob;
    int halvings = 0;
    bool is_charred = false;
    std::optional<DrawableKey> composed_for;  ///< Of a mesh that switches or a livery have changed.
    auto operator<=>(const Id&) const = default;
  };

  Id id;
  std::uint64_t bytes = 0;
};

/// What a drawable takes of the memory budget: its mesh, and then each image once.
using Footprint = std::vector<Allocation>;

[[nodiscard]] std::uint64_t total_bytes(const Footprint& footprint);

/// Adds up footprints, counting what they share once.
class MemoryTally {
 public:
  void add(const Footprint& footprint);
  /// @pre It has been added.
  void remove(const Footprint& footprint);

  [[nodiscard]] std::uint64_t bytes() const noexcept { return bytes_; }
  /// What bytes() would be if this were added.
  [[nodiscard]] std::uint64_t bytes_with(const Footprint& footprint) const;

 private:
  struct Counted {
    std::uint64_t bytes = 0;
    std::size_t users = 0;
  };

  std::map<Allocation::Id, Counted> counted_;
  std::uint64_t bytes_ = 0;
};

}  // namespace repnet::client
