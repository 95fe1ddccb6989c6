#pragma once

#include "support/expect.hpp"
#include "support/process.hpp"

namespace repnet::test {

/// Network namespaces on one bridge, with no route out.
class Lan {
 public:
  explicit Lan(int hosts);
  Lan(const Lan&) = delete;
  Lan& operator=(const Lan&) = delete;
  ~Lan();

  [[nodiscard]] static bool is_possible();

  /// The command line that runs `repnet ARGUMENTS` on a host's interface.
  [[nodiscard]] Arguments repnet(int host, const Arguments& arguments) const;
  [[nodiscard]] Arguments on(int host, const Arguments& command) const;

  void set_loss(int host, int percent) const;
  /// Makes a host's interface again, after it has been deleted.
  void plug_in(int host) const;
  /// Gives a host's interface this MTU, and drops the fragments that reach it.
  void narrow(int host, int mtu) const;
  /// IP bytes, as the kernel counts them.
  [[nodiscard]] std::uint64_t bytes_sent(int host) const;

 private:
  std::string name_;
};

}  // namespace repnet::test

#define REPNET_REQUIRE_NAMESPACES() \
  REPNET_REQUIRE(::repnet::test::Lan::is_possible(), "root, iproute2 and nftables, to make a LAN")
