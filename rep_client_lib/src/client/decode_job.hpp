#pragma once

#include "client/decoder.hpp"
#include "client/size_table.hpp"
#include "repnet/lan/node.hpp"

namespace repnet::client {

/// Decodes one drawable off the network thread: first its mesh, which tells what its images are
/// for, and then those, several at a time.
///
/// A few bytes of WebP can stand for a vast image, so any header that has not been seen is read
/// first. If that changes what the drawable takes, the job ends with nothing decoded, so that the
/// memory can be planned again. What it learns goes into the SizeTable.
class DecodeJob : public std::enable_shared_from_this<DecodeJob> {
 public:
  struct Context {
    lan::Node& node;
    Decoder& decoder;
    SizeTable& sizes;
    bool takes_maps;
    std::uint64_t budget_bytes;
  };
  /// With neither of these, sizes have been learnt and nothing more.
  struct Outcome {
    std::optional<Model> model;
    std::optional<Decoder::Failure> failure;
  };
  using Done = std::function<void(Outcome, Time)>;

  /// Use start().
  DecodeJob(const Context& context, Root root, const DrawableKey& key, std::uint64_t spare_bytes,
            Done done);

  /// `spare_bytes` is what it may take while it works, beyond its result. `done` is called later,
  /// on the network thread.
  static void start(const Context& context, const Root& root, const DrawableKey& key,
                    std::uint64_t spare_bytes, Done done);

  /// What decoding takes at the least, beyond its result.
  [[nodiscard]] static std::uint64_t working_bytes(const Context& context, const Root& root,
                                                   const DrawableKey& key);

 private:
  template <class Work, class Then>
  void defer(lan::WorkQueue queue, const Work& work, const Then& then);

  void read_headers();
  void check_sizes(Time now);
  void decode_mesh();
  void on_mesh(const Decoder::Attempt<std::shared_ptr<const Mesh>>& mesh, std::uint64_t max_bytes,
               Time now);
  void decode_images(Time now);
  [[nodiscard]] Model take_model();

  Context context_;
  Root root_;
  DrawableKey key_;
  Composition composition_;
  std::uint64_t spare_bytes_;
  std::uint64_t planned_bytes_;
  Done done_;

  std::shared_ptr<const Mesh> mesh_;
  std::vector<std::pair<BlobIndex, Texels>> undecoded_;
  std::map<BlobIndex, std::shared_ptr<const Image>> images_;
  std::size_t images_under_way_ = 0;
  std::uint64_t working_bytes_ = 0;
  std::optional<Decoder::Failure> failure_;
};

/// The warning for a drawable that is not shown as it should be, for want of memory.
[[nodiscard]] Error no_room(std::uint64_t needed_bytes);

}  // namespace repnet::client
