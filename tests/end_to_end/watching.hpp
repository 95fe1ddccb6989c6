#pragma once

#include <map>
#include <string>
#include <vector>

#include "repnet/network.hpp"
#include "repnet/representation.hpp"
#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::test {

/// A line of `watch --json`. Strings are unquoted, and other values are as JSON has them.
using Fields = std::map<std::string, std::string>;

/// The events of this name. Throws if any line is not JSON.
[[nodiscard]] std::vector<Fields> events(const std::string& output, std::string_view name);

/// A counter of the closing summary.
[[nodiscard]] std::uint64_t counter(const std::string& output, const std::string& name);

/// Writes a .rep file, and returns its path.
std::string save(const Representation& model, const std::filesystem::path& file);

/// An exercise on loopback ports that no other test is using.
struct Loopback {
  NetworkOptions network = must(NetworkOptions::private_loopback());

  [[nodiscard]] Arguments repnet(const Arguments& arguments) const;
};

}  // namespace repnet::test
