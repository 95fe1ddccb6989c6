#pragma once

#include <map>

#include "repnet/digest.hpp"
#include "repnet/time.hpp"

namespace repnet::client {

/// Decides which models may ask for their finer levels.
///
/// A sender serves what it has been asked for from the smallest blob, so the only way to put one
/// vehicle first is to ask for the others later. A model is admitted once those that look worse
/// have all they need, or if there is little to fetch for them and it together. One that makes no
/// progress stops holding up the rest.
class FetchOrder {
 public:
  /// Whether it may ask now. It stays admitted until nothing is missing.
  bool admit(Checksum checksum, double screen_error, std::uint64_t missing_bytes, Time now);
  void forget(Checksum checksum) { waiting_.erase(checksum); }

  [[nodiscard]] bool is_withholding() const;
  [[nodiscard]] bool is_withholding(Checksum checksum) const;

 private:
  struct Waiting {
    double screen_error = 0;
    std::uint64_t missing_bytes = 0;
    Time since{};
    Time last_progress{};
    bool is_admitted = false;
  };

  std::map<Checksum, Waiting> waiting_;
};

}  // namespace repnet::client
