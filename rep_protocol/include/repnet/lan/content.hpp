#pragma once

#include <memory>
#include <optional>

#include "repnet/blob_handle.hpp"

namespace repnet::lan {

/// The bytes of an object that is being sent. A gateway passes a large blob on while it is still
/// arriving, so they may be only its beginning, which grows and has not been checked. Copies share
/// their bytes, and are for one thread.
class Content {
 public:
  Content(const BlobHandle& whole);                           // NOLINT(google-explicit-constructor)
  Content(const Blob& whole) : Content{BlobHandle{whole}} {}  // NOLINT(google-explicit-constructor)

  [[nodiscard]] std::size_t size() const noexcept { return state_->size; }
  /// The last byte is available only once the whole has been checked.
  [[nodiscard]] std::size_t available() const noexcept { return state_->available; }
  [[nodiscard]] bool is_whole() const noexcept { return state_->whole.has_value(); }
  /// Whether it will never be whole.
  [[nodiscard]] bool is_abandoned() const noexcept { return state_->is_abandoned; }
  /// Whether what was available has proved wrong. None is, from then on.
  [[nodiscard]] bool is_wrong() const noexcept { return state_->is_wrong; }

  /// Views the content or `scratch`. @pre These bytes are available.
  Result<ByteView> read(std::size_t offset, std::size_t size, Bytes& scratch) const;

 private:
  friend class ContentFeed;
  struct State {
    std::size_t size = 0;
    std::size_t available = 0;
    std::optional<BlobHandle> whole;
    std::shared_ptr<const InputFile> beginning;
    bool is_abandoned = false;
    bool is_wrong = false;
  };

  explicit Content(std::size_t size) : state_{std::make_shared<State>(size)} {}

  std::shared_ptr<State> state_;
};

/// The end of a Content at which its bytes arrive. If it is destroyed before finish(), the content
/// is abandoned.
class ContentFeed {
 public:
  /// Smaller blobs take so little time on a LAN that they are passed on whole.
  static constexpr std::size_t least_bytes = 512 << 10;

  explicit ContentFeed(std::size_t size) : content_{size} {}
  ContentFeed(const ContentFeed&) = delete;
  ContentFeed& operator=(const ContentFeed&) = delete;
  ~ContentFeed() { content_.state_->is_abandoned = !content_.is_whole(); }

  /// The first `bytes` of the content are now in this file.
  void extend(std::shared_ptr<const InputFile> file, std::size_t bytes);
  void finish(const BlobHandle& checked);
  /// The feed is then to be destroyed.
  void reject() noexcept { *content_.state_ = {.size = content_.size(), .is_wrong = true}; }

  [[nodiscard]] const Content& content() const noexcept { return content_; }

 private:
  Content content_;
};

}  // namespace repnet::lan
