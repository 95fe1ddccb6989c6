#include <fmt/format.h>

#include <charconv>

#include "repnet/check.hpp"
#include "repnet/files.hpp"
#include "repnet/manifest.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

using http::Job;
using http::Plan;
using http::refusal;
using http::Request;
using http::Response;

Response upload_refusal(const ServerContext& context, const Error& error) {
  if (error.code == Errc::not_found) return refusal(404, "BLOB_UPLOAD_UNKNOWN", error);
  if (error.code == Errc::conflict) return refusal(416, "BLOB_UPLOAD_INVALID", error);
  context.warn(error.in("refused an upload"));
  if (error.code == Errc::digest_mismatch) return refusal(400, "DIGEST_INVALID", error);
  return refusal(507, "BLOB_UPLOAD_INVALID", error);
}

Response bad_digest() {
  return refusal(
      400, "DIGEST_INVALID",
      {.cause = "the upload names no SHA-256 digest", .remedy = "end it with ?digest=sha256:..."});
}

Response upload_status(int status, const Target& upload, std::uint64_t size) {
  return Response{status}
      .add("Location", fmt::format("/v2/{}/blobs/uploads/{}", upload.repository, upload.reference))
      .add("Docker-Upload-UUID", upload.reference)
      .add("Range", fmt::format("0-{}", std::max<std::uint64_t>(size, 1) - 1));
}

Response created(const Target& target, std::string_view kind, const Digest& digest) {
  return Response{201}
      .add("Location", fmt::format("/v2/{}/{}/{}", target.repository, kind, to_string(digest)))
      .add("Docker-Content-Digest", to_string(digest));
}

std::uint64_t max_upload_bytes(const ServerContext& context) {
  return std::max(context.options.limits.blob_bytes, context.options.limits.description_bytes);
}

/// Adds the request's body to an upload. With a digest, that ends it.
Plan receive(ServerContext& context, const Request& request, const Target& upload,
             std::optional<Digest> digest) {
  const auto opened = context.uploads.open(upload.reference);
  if (!opened) return upload_refusal(context, opened.error());
  const std::shared_ptr<Uploads::Draft>& draft = *opened;
  const std::string& range = request.content_range;
  std::uint64_t start = draft->size;
  std::from_chars(range.data(), range.data() + range.size(), start);
  if (start != draft->size) return upload_status(416, upload, draft->size);

  const std::uint64_t max_bytes = max_upload_bytes(context);
  return Job{.queue = Job::Queue::write,
             .finish =
                 [&context, upload, draft, digest] {
                   if (!digest) return upload_status(202, upload, draft->size);
                   const Result<> finished = context.uploads.finish(*draft, *digest);
                   return finished ? created(upload, "blobs", *digest)
                                   : upload_refusal(context, finished.error());
                 },
             .max_body_bytes = max_bytes - std::min(max_bytes, draft->size),
             .take = [&context, draft](ByteView piece) -> std::optional<Response> {
               const Result<> appended = context.uploads.append(*draft, piece);
               if (appended) return std::nullopt;
               return upload_refusal(context, appended.error());
             }};
}

Result<BlobHandle> pushed_blob(ServerContext& context, const BlobEntry& entry) {
  Result<BlobHandle> blob = BlobHandle::open(context.uploads.path_of(entry.digest));
  if (!blob && blob.error().code != Errc::io) blob = context.store().stream(entry.digest);
  if (!blob && blob.error().code == Errc::io) return blob.error();
  if (!blob || blob->digest() != entry.digest) {
    context.hot_blobs.clear();  // Which may have told the pusher that we had it.
    return Error{.code = Errc::not_found,
                 .cause = fmt::format("blob {} has not been uploaded", to_string(entry.digest)),
                 .remedy = "push it again, blobs first"};
  }
  if (blob->size() == entry.size) return blob;
  return Error{.code = Errc::malformed,
               .cause = fmt::format("blob {} has another size", to_string(entry.digest)),
               .remedy = "pack the model again"};
}

/// Only what is pinned cannot make way for it.
Result<> check_quota(const ServerContext& context, const Root& root) {
  if (!context.options.quota_bytes) return {};
  std::map<Digest, std::uint64_t> sizes;
  const auto count = [&sizes](const Root& counted) {
    sizes[counted.json().digest()] = counted.json().size();
    for (const BlobEntry& entry : counted.description().blobs) sizes[entry.digest] = entry.size;
  };
  count(root);
  REPNET_TRY(const std::vector<Checksum> pins, context.store().pins());
  for (const Checksum checksum : pins) {
    if (const Result<Root> pinned = context.models.root(checksum)) count(*pinned);
  }
  std::uint64_t needed = 0;
  for (const auto& [digest, size] : sizes) needed += size;
  if (needed <= *context.options.quota_bytes) return {};
  return Error{
      .code = Errc::io,
      .cause = fmt::format("with what is pinned it takes {}, and the quota is {}",
                           format_bytes(needed), format_bytes(*context.options.quota_bytes)),
      .remedy = "raise the server's --quota, or unpin some models"};
}

Result<> check_and_store_blobs(ServerContext& context, const Root& root) {
  REPNET_CHECK(check_quota(context, root));
  // Each pass opens one blob at a time, and nothing is stored until all are known to be good.
  const std::vector<BlobEntry>& table = root.description().blobs;
  for (const BlobEntry& entry : table) REPNET_CHECK(pushed_blob(context, entry));
  const auto load = [&](BlobIndex index) -> Result<Blob> {
    REPNET_TRY(const BlobHandle blob, pushed_blob(context, table[at(index)]));
    return blob.load();
  };
  REPNET_CHECK(check_drawable(root.description(), load, context.options.limits));
  for (const BlobEntry& entry : table) {
    REPNET_TRY(const BlobHandle blob, pushed_blob(context, entry));
    REPNET_CHECK(context.store().put(blob));
  }
  return {};
}

/// Returns whether the representation is new to the server.
Result<bool> commit(ServerContext& context, const Target& target, const Manifest& manifest,
                    const WrappedRoot& pushed) {
  const Root& root = pushed.root;
  REPNET_CHECK(check_tag(target.reference, root));
  REPNET_CHECK(context.models.trust().check(root));
  if (manifest.layers.size() > root.description().blobs.size()) {
    return Error{.code = Errc::malformed,
                 .cause = "the manifest has layers that the description does not list",
                 .remedy = "push the file as 'repnet pack' wrote it"};
  }
  // A push sends one manifest under several tags, and storing and decoding it once is enough.
  const bool is_known = context.catalogue.holds(root.checksum()) &&
                        std::ranges::all_of(root.description().blobs, [&](const BlobEntry& entry) {
                          return static_cast<bool>(context.store().check(entry.digest));
                        });
  if (!is_known) {
    REPNET_CHECK(check_and_store_blobs(context, root));
  } else if (context.catalogue.verdict(root.checksum()) != Catalogue::Verdict::decodes) {
    REPNET_CHECK(check_drawable(root, context.store(), context.options.limits));
  }
  const bool is_plain_tag = is_tag(target.reference) && !checksum_in_tag(target.reference) &&
                            !type_in_tag(target.reference);
  REPNET_CHECK(context.models.add_pushed(
      pushed, is_plain_tag ? target.repository + ":" + target.reference : ""));
  context.models.note_decoded(root.checksum());
  return !is_known;
}

Result<> accept_push(ServerContext& context, const Target& target, const Blob& text,
                     const Request& request) {
  const Limits& limits = context.options.limits;
  if (const auto digest = Digest::parse(target.reference); digest && *digest != text.digest()) {
    return Blob::verified(to_bytes(text.bytes()), *digest).error();
  }
  REPNET_TRY(const Manifest manifest, Manifest::parse(as_text(text.bytes()), limits));
  REPNET_CHECK(limits.check(&Limits::description_bytes, manifest.description.size,
                            "the description's size"));
  const std::lock_guard lock{context.storing};
  REPNET_TRY(const FolderLock no_removal, store_layout::prevent_removal(context.store().folder()));
  REPNET_TRY(const BlobHandle uploaded, pushed_blob(context, manifest.description));
  REPNET_TRY(Blob description, uploaded.load());
  const Result<Root> root = manifest.open(std::move(description), limits);
  const Result<bool> is_new =
      root ? commit(context, target, manifest, {text, *root}) : root.error();
  // What has come is kept only if the push can go on from there.
  if (is_new || is_new.error().code != Errc::not_found) {
    context.uploads.discard(context.uploads.path_of(manifest.description.digest));
    for (const BlobEntry& layer : manifest.layers) {
      context.uploads.discard(context.uploads.path_of(layer.digest));
    }
  }
  REPNET_CHECK(is_new);
  context.models.audit().add({.action = "push",
                              .who = request.user,
                              .address = to_string(request.peer),
                              .checksum = root->checksum(),
                              .name = root->description().name,
                              .detail = target.repository + ":" + target.reference});
  context.models.audit().flush();
  if (!*is_new) return {};
  ++context.metrics.pushes_accepted;
  context.forget(root->checksum());
  context.options.log(Severity::info,
                      fmt::format("stored {} ({}, {}), pushed by {}", to_string(root->checksum()),
                                  printable(root->description().name),
                                  format_bytes(root->total_bytes()), to_string(request.peer)));
  return {};
}

Response push_refusal(const Error& error) {
  switch (error.code) {
    case Errc::not_found:
      return refusal(400, "MANIFEST_BLOB_UNKNOWN", error);
    case Errc::digest_mismatch:
      return refusal(400, "DIGEST_INVALID", error);
    case Errc::refused:
      return refusal(403, "DENIED", error);
    case Errc::conflict:
      return refusal(409, "DENIED", error);
    case Errc::limit_exceeded:
      return refusal(413, "SIZE_INVALID", error);
    case Errc::io:
      return refusal(507, "DENIED", error);
    default:
      return refusal(400, "MANIFEST_INVALID", error);
  }
}

}  // namespace

Plan begin_upload(ServerContext& context, const Request& request, Target target) {
  std::error_code absent;
  const std::optional<Digest> mounted = Digest::parse(request.parameter("mount"));
  if (mounted && std::filesystem::exists(context.store().blob_path(*mounted), absent)) {
    return created(target, "blobs", *mounted);
  }
  const std::optional<Digest> digest = Digest::parse(request.parameter("digest"));
  if (!digest && !request.parameter("digest").empty()) return bad_digest();
  if (request.content_length > max_upload_bytes(context)) {
    return http::too_large(max_upload_bytes(context), "blob_bytes");
  }
  Result<std::string> id = context.uploads.begin();
  if (!id) return upload_refusal(context, id.error());
  target.reference = *std::move(id);
  if (digest) return receive(context, request, target, digest);
  return upload_status(202, target, 0);
}

Plan continue_upload(ServerContext& context, const Request& request, const Target& target) {
  if (request.method == "PATCH") return receive(context, request, target, std::nullopt);
  if (request.method == "PUT") {
    const std::optional<Digest> digest = Digest::parse(request.parameter("digest"));
    return digest ? receive(context, request, target, digest) : bad_digest();
  }
  if (request.method == "DELETE") {
    const auto draft = context.uploads.open(target.reference);
    if (!draft) return upload_refusal(context, draft.error());
    context.uploads.discard((*draft)->path);
    return Response{204};
  }
  const Result<std::uint64_t> size = context.uploads.size_of(target.reference);
  return size ? upload_status(204, target, *size) : upload_refusal(context, size.error());
}

Plan put_manifest(ServerContext& context, const Request& request, Target target) {
  const auto body = std::make_shared<Bytes>();
  return Job{
      .queue = Job::Queue::write,
      .finish =
          [&context, body, target = std::move(target), request] {
            const Blob text{std::move(*body)};
            const Result<> accepted = accept_push(context, target, text, request);
            if (accepted) return created(target, "manifests", text.digest());
            ++context.metrics.pushes_refused;
            context.options.log(
                Severity::warning,
                fmt::format("refused the push of {}:{} from {}: {}", target.repository,
                            target.reference, to_string(request.peer), accepted.error().message()));
            return push_refusal(accepted.error());
          },
      .max_body_bytes = context.options.limits.description_bytes,
      .body_limit = "description_bytes",
      .take = [body](ByteView piece) -> std::optional<Response> {
        body->insert(body->end(), piece.begin(), piece.end());
        return std::nullopt;
      }};
}

}  // namespace repnet::server::routes
