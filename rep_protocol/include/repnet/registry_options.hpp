#pragma once

#include <filesystem>
#include <string>

namespace repnet {

/// How to reach a repnet server or another OCI registry.
struct RegistryOptions {
  /// "http://HOST:PORT/NAME", or https. NAME is the repository, and "repnet" if it is left out.
  std::string url;
  std::string credentials;        ///< "USER:PASSWORD", or a token.
  std::filesystem::path ca_file;  ///< Certificates to believe in place of the system's.
};

}  // namespace repnet
