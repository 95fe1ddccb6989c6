#pragma once

#include <initializer_list>

#include "repnet/representation.hpp"

namespace repnet::test {

[[nodiscard]] Bytes random_bytes(std::size_t count, std::uint32_t seed);

struct Ballast {
  std::size_t bytes = 0;
  std::uint32_t seed = 1;
};

/// The toy tank under this name and type, with random blobs added to make it as large as needed.
[[nodiscard]] Representation ballasted_tank(std::initializer_list<Ballast> blobs,
                                            std::string_view type = "1.1.222.1.2.1.0",
                                            std::string name = "Toy");

}  // namespace repnet::test
