#pragma once

#include "repnet/client.hpp"

namespace repnet::cli {

/// Prints a line for each thing that `watch` sees, for people or as JSON.
class EventReport {
 public:
  explicit EventReport(bool as_json) : as_json_{as_json} {}

  void print_listening(const NetworkOptions& network) const;
  void print(const Event& event) const;
  void print_summary(const Traffic& traffic) const;

 private:
  bool as_json_;
  Time start_ = Clock::now();
};

}  // namespace repnet::cli
