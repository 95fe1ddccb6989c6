#pragma once

#include <map>

#include "repnet/digest.hpp"
#include "repnet/server.hpp"

namespace repnet::server {

/// Kept as digests, so that the time that a comparison takes tells nothing of a token.
class Tokens {
 public:
  /// `kind` and a number name a token that `names` does not.
  Tokens(const std::vector<std::string>& tokens, const std::map<std::string, std::string>& names,
         std::string_view kind);

  /// The name of a bearer token, of a password beside any user's name, or of a token that is
  /// "USER:PASSWORD". Null if it is none of these tokens.
  [[nodiscard]] const std::string* find(std::string_view authorization) const;
  [[nodiscard]] bool admit(std::string_view authorization) const {
    return find(authorization) != nullptr;
  }
  [[nodiscard]] bool is_empty() const noexcept { return names_.empty(); }

 private:
  [[nodiscard]] const std::string* name_of(std::string_view token) const;

  std::map<Digest, std::string> names_;
};

struct Access {
  explicit Access(const HttpOptions& options)
      : writers{options.write_tokens, options.token_names, "write"},
        readers{options.read_tokens, options.token_names, "read"} {}

  Tokens writers;
  Tokens readers;
};

}  // namespace repnet::server
