#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "repnet/error.hpp"

namespace repnet::gateway {

/// The secret that the sites share, as DTLS takes it.
struct LinkKey {
  std::array<std::uint8_t, 32> secret{};
  /// Sent in the clear, so that a peer with another key can be told so. It reveals nothing of it.
  std::string name;

  /// Any file of 32 bytes or more. If it is text, its encoding and line ends do not matter.
  static Result<LinkKey> read(const std::filesystem::path& file);
  bool operator==(const LinkKey&) const = default;
};

/// The keys that are accepted, the preferred one last.
using LinkKeys = std::vector<LinkKey>;

/// The key in `file`, and then the one in "`file`.next" if that exists.
Result<LinkKeys> read_link_keys(const std::filesystem::path& file);

}  // namespace repnet::gateway
