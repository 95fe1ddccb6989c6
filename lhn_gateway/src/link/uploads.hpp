#pragma once

#include <map>

#include "link/packet.hpp"
#include "link/rate_control.hpp"
#include "repnet/lan/content.hpp"

namespace repnet::gateway {

/// What one peer wants of us, and which chunks of it are on their way.
class Uploads {
 public:
  struct Upload {
    Want want;
    Time wanted_since = never;
    bool is_loading = false;
    std::optional<lan::Content> content;
    std::map<std::uint32_t, std::uint32_t> serials;  ///< Of the chunks in flight, by index.
    std::uint32_t next_index = 0;

    [[nodiscard]] bool is_wrong() const noexcept { return content && content->is_wrong(); }
    [[nodiscard]] bool is_loaded() const noexcept { return content && content->is_whole(); }
  };

  Deliveries on_wants(const Wants& wants);

  /// The most urgent chunk that is neither held nor in flight. It will go with this serial. Its
  /// bytes are valid until the next call.
  [[nodiscard]] std::optional<Chunk> next(std::uint32_t serial);

  [[nodiscard]] bool has_chunks_in_flight() const;
  /// Whether some of what is wanted has yet to reach us.
  [[nodiscard]] bool awaits_content() const;
  [[nodiscard]] std::vector<Upload>& all() noexcept { return uploads_; }

 private:
  std::vector<Upload> uploads_;
  Bytes scratch_;
};

}  // namespace repnet::gateway
