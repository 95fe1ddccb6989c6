#pragma once

#include "repnet/server_node.hpp"
#include "virtual_lan/programs.hpp"

namespace repnet::test {

/// What a server's or a gateway's node is made from.
[[nodiscard]] server::NodeInputs inputs_for(VirtualLan& lan, const Store& store);

class VirtualServer : public Program {
 public:
  VirtualServer(VirtualLan& lan, const Store& store);

  [[nodiscard]] const Traffic& traffic() { return node_.traffic(); }
  [[nodiscard]] bool holds(Checksum checksum) const { return node_.holds(checksum); }

 private:
  server::ServerNode node_;
};

}  // namespace repnet::test
