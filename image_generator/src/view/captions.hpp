#pragma once

// The words that go over the picture.

#include <string>

#include "repnet/ig/feed.hpp"
#include "view/drawn_entity.hpp"

namespace repnet::ig {

/// "A21  T-72M (stand-in)". A box has its entity type for a name.
[[nodiscard]] std::string label_of(const DrawnEntity& drawn);

/// "1:1:7  intact, level 0, 12345 triangles"
[[nodiscard]] std::string describe_look(const DrawnEntity& drawn);

/// "Fetching T-72M: 120.0 kB of 1.2 MB"
[[nodiscard]] std::string describe(const Fetch& fetch);

}  // namespace repnet::ig
