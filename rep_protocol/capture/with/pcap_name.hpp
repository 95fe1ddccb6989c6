#pragma once

#include <pcap/pcap.h>

#include <array>

#include "repnet/path_text.hpp"

namespace repnet {

/// The name by which libpcap is to open a file. A stream cannot be handed to it on every system.
[[nodiscard]] inline std::string pcap_name(const std::filesystem::path& path) {
  if constexpr (std::is_same_v<std::filesystem::path::value_type, wchar_t>) {
    std::array<char, PCAP_ERRBUF_SIZE> ignored{};
    pcap_init(PCAP_CHAR_ENC_UTF_8, ignored.data());
  }
  // To libpcap a lone dash is a standard stream.
  return path == "-" ? "./-" : to_text(path);
}

}  // namespace repnet
