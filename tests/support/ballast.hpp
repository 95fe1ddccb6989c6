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

/// A model that has no blob in common with one of another number, unless it is among `more`.
[[nodiscard]] Representation with_own_blobs(std::uint32_t number, std::string_view type,
                                            const std::vector<Blob>& more = {});

/// `model`, with the finest mesh of its first state replaced by bytes that do not decode.
[[nodiscard]] Representation with_broken_mesh(const Representation& model);

/// The toy tank, whose fine level has a texture of this side in 36 bytes.
[[nodiscard]] Representation with_vast_texture(std::uint32_t side, std::uint8_t shade = 0);

}  // namespace repnet::test
