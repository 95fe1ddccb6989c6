#pragma once

#include <filesystem>

#include "repnet/store.hpp"

namespace repnet {

/// Reads the file a piece at a time, so its size costs no memory.
Result<Digest> digest_of_file(const std::filesystem::path& file);

/// Decodes every level and clip. Digests prove that nothing has changed; this proves that it could
/// be drawn to begin with.
Result<> check_drawable(const Representation& representation, const Limits& limits = {});

/// The same for blobs that `read` gives, with only one in memory at a time.
Result<> check_drawable(const Description& description,
                        const std::function<Result<Blob>(BlobIndex)>& read,
                        const Limits& limits = {});

/// The same for what is in a store, with only one blob in memory at a time. A blob that the store
/// lacks is passed over, and one that it fails to read gives Errc::io.
Result<> check_drawable(const Root& root, const Store& store, const Limits& limits = {});

}  // namespace repnet
