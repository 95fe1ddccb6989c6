#pragma once

#include "link/link.hpp"

namespace repnet::gateway {

/// Tells the log of each change in the state of a link.
class LinkLog {
 public:
  explicit LinkLog(Log log) : log_{std::move(log)} {}

  void update(const Links& links, Time now);

 private:
  struct Told {
    bool is_up = false;
    bool has_small_mtu = false;
    Link::Fault fault = Link::Fault::none;
  };

  Log log_;
  std::map<LinkAddress, Told> told_;
};

}  // namespace repnet::gateway
