#include "repnet/detail/left_out.hpp"
#include "repnet/lan/tap.hpp"

namespace repnet::lan {

Result<std::unique_ptr<Tap>> open_capture(const LocalInterface& /*interface*/,
                                          bool /*is_promiscuous*/) {
  return left_out("capture packets", "libpcap", "REPNET_WITH_CAPTURE");
}

}  // namespace repnet::lan
