#include "delivery/virtual_server.hpp"

#include "server_store.hpp"
#include "support/expect.hpp"

namespace repnet::test {

server::NodeInputs inputs_for(VirtualLan& lan, const Store& store) {
  return {lan.settings(), must(server::ServerStore::load(store, discard_log))};
}

VirtualServer::VirtualServer(VirtualLan& lan, const Store& store)
    : Program{lan}, node_{station(), inputs_for(lan, store), {}} {
  station().run(&node_);
}

}  // namespace repnet::test
