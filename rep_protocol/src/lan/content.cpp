#include "repnet/lan/content.hpp"

#include <algorithm>

#include "repnet/detail/file_system.hpp"
#include "repnet/try.hpp"

namespace repnet::lan {

Content::Content(const BlobHandle& whole)
    : state_{std::make_shared<State>(whole.size(), whole.size(), whole)} {}

Result<ByteView> Content::read(std::size_t offset, std::size_t size, Bytes& scratch) const {
  if (state_->whole) return state_->whole->read(offset, size, scratch);
  scratch.resize(size);
  REPNET_CHECK(state_->beginning->read_at(offset, scratch));
  return ByteView{scratch};
}

void ContentFeed::extend(std::shared_ptr<const InputFile> file, std::size_t bytes) {
  if (!file) return;
  content_.state_->beginning = std::move(file);
  content_.state_->available = std::min(bytes, content_.size() - 1);
}

void ContentFeed::finish(const BlobHandle& checked) {
  *content_.state_ = {checked.size(), checked.size(), checked};
}

}  // namespace repnet::lan
