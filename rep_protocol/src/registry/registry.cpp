#include "repnet/registry.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "registry/blob_upload.hpp"
#include "registry/http_client.hpp"
#include "repnet/manifest.hpp"
#include "repnet/text.hpp"
#include "repnet/try.hpp"

namespace repnet {
namespace {

using nlohmann::json;
using registry::HttpReply;
using registry::HttpRequest;
using registry::max_fruitless_attempts;
using registry::starting_from;

constexpr std::uint64_t max_tag_page_bytes = 16 << 20;
constexpr int max_tag_pages = 1000;

/// The text at a JSON pointer, or none if the reply has no such text.
std::string text_at(ByteView body, const char* pointer) {
  const json document = json::parse(body, nullptr, /*allow_exceptions=*/false);
  const json::json_pointer place{pointer};
  const bool is_there = document.contains(place) && document[place].is_string();
  return is_there ? document[place].get<std::string>() : std::string{};
}

Error error_in(const HttpReply& reply, std::string_view action) {
  if (reply.failure) return *reply.failure;
  constexpr std::size_t max_quoted = 400;
  const std::string said = text_at(reply.body, "/errors/0/message").substr(0, max_quoted);
  Error error{.code = Errc::network,
              .cause = fmt::format("cannot {} (HTTP {}{}{})", action, reply.status,
                                   said.empty() ? "" : ": ", said),
              .remedy = "see the registry's log"};
  if (reply.status == 404) {
    error.code = Errc::not_found;
    error.remedy = "check the repository's name and the tag";
  } else if (reply.status == 401) {
    error.code = Errc::refused;
    error.remedy = "give a token, or USER:PASSWORD, that this registry knows";
  } else if (reply.is_busy() || reply.status == 408) {
    error.remedy = reply.retry_after.count() > 0
                       ? fmt::format("try again in {} s", reply.retry_after.count())
                       : "the registry is busy, so try again later";
  } else if (reply.status / 100 == 4 || reply.status == 507) {
    error.code = Errc::refused;
  }
  const std::string advice = text_at(reply.body, "/errors/0/detail/remedy");
  if (!advice.empty()) error.remedy = advice.substr(0, max_quoted);
  return error;
}

/// The value of `name="value"` in a WWW-Authenticate header.
std::string challenge_parameter(const std::string& challenge, std::string_view name) {
  const std::size_t found = to_lower(challenge).find(fmt::format("{}=\"", name));
  if (found == std::string::npos) return {};
  const std::size_t start = found + name.size() + 2;
  return challenge.substr(start, challenge.find('"', start) - start);
}

/// Registries word this in many ways, and some only by their status.
bool refuses_config_type(const HttpReply& reply) {
  const std::string said = to_lower(as_text(reply.body));
  const auto mentions = [&said](std::string_view word) {
    return said.find(word) != std::string::npos;
  };
  return reply.status == 415 ||
         (reply.status / 100 == 4 && (mentions(media_type::description) || mentions("mediatype") ||
                                      mentions("media type") || mentions("manifest class")));
}

}  // namespace

/// The connections to one registry, and the log-in that it last accepted.
class Registry::Session {
 public:
  Session(std::string origin, std::string credentials, const std::filesystem::path& ca_file)
      : origin_{std::move(origin)}, credentials_{std::move(credentials)}, client_{ca_file} {
    if (is_token()) login_.bearer = credentials_;
  }

  [[nodiscard]] const std::string& origin() const noexcept { return origin_; }
  void cancel() noexcept { client_.cancel(); }
  /// For upload_blob().
  [[nodiscard]] std::atomic<std::size_t>& chunking() noexcept { return chunking_; }

  HttpReply send(HttpRequest request) {
    // An upload may be directed to a storage service, which is not to see our credentials.
    if (!request.url.starts_with(origin_ + "/")) return client_.send(request);
    HttpReply reply = client_.send(logged_in(request));
    if (reply.status != 401) return reply;
    std::optional<Login> login = answer(reply);
    if (!login) return reply;
    {
      const std::lock_guard lock{mutex_};
      login_ = std::move(*login);
    }
    return client_.send(logged_in(request));
  }

 private:
  struct Login {
    std::string basic;
    std::string bearer;
  };

  [[nodiscard]] bool is_token() const { return credentials_.find(':') == std::string::npos; }

  [[nodiscard]] std::string user_and_password() const {
    return is_token() && !credentials_.empty() ? "repnet:" + credentials_ : credentials_;
  }

  const HttpRequest& logged_in(HttpRequest& request) {
    const std::lock_guard lock{mutex_};
    request.basic = login_.basic;
    request.bearer = login_.bearer;
    return request;
  }

  /// If the token service is out of reach or busy, its reply replaces the refusal.
  std::optional<Login> answer(HttpReply& refusal) {
    const std::string challenge = refusal.header("www-authenticate");
    if (!to_lower(challenge).starts_with("bearer")) {
      if (credentials_.empty()) return std::nullopt;
      return Login{.basic = user_and_password()};
    }
    HttpRequest request{.url = challenge_parameter(challenge, "realm"),
                        .basic = user_and_password()};
    if (origin_.starts_with("https:") && !request.url.starts_with("https:")) return std::nullopt;
    for (const std::string_view name : {"service", "scope"}) {
      const std::string value = challenge_parameter(challenge, name);
      if (!value.empty()) request.url = registry::with_parameter(request.url, name, value);
    }
    const HttpReply reply = client_.send(request);
    if (reply.failure || reply.is_busy()) refusal = reply;
    std::string token = text_at(reply.body, "/token");
    if (token.empty()) token = text_at(reply.body, "/access_token");
    if (!reply.is_ok() || token.empty() || token != printable(token)) return std::nullopt;
    return Login{.bearer = std::move(token)};
  }

  std::string origin_;
  std::string credentials_;
  registry::HttpClient client_;
  std::mutex mutex_;
  Login login_;
  std::atomic<std::size_t> chunking_ = 0;
};

Result<Registry> Registry::open(const RegistryOptions& options, const Limits& limits) {
  REPNET_TRY(const registry::Url url, registry::Url::parse(options.url));
  Registry opened;
  opened.limits_ = limits;
  const std::size_t mark = url.path.find_first_of(":@");
  if (mark != std::string::npos) opened.reference_ = url.path.substr(mark + 1);
  opened.is_named_ = !url.path.empty();
  if (opened.is_named_) opened.name_ = url.path.substr(0, mark);
  if (!is_repository_name(opened.name_) ||
      !(is_tag(opened.reference_) || Digest::parse(opened.reference_))) {
    return Error{Errc::invalid_argument, url.origin,
                 fmt::format("'{}' is not a repository's NAME or NAME:TAG", url.path),
                 "use lower-case letters and digits, as in site/models:t72"};
  }
  const std::string credentials = url.credentials.empty() ? options.credentials : url.credentials;
  if (credentials != printable(credentials)) {
    return Error{Errc::invalid_argument, url.origin, "the credentials hold a control character",
                 "give one line: a token, or USER:PASSWORD"};
  }
  opened.session_ = std::make_shared<Session>(url.origin, credentials, options.ca_file);
  return opened;
}

std::string Registry::url() const {
  return session_->origin() + "/" + name_;
}

Registry Registry::or_named(std::string_view name) const {
  Registry other = *this;
  if (!is_named_ && is_repository_name(name)) other.name_ = name;
  return other;
}

void Registry::cancel() const noexcept {
  session_->cancel();
}

std::string Registry::path(std::string_view rest) const {
  return fmt::format("{}/v2/{}/{}", session_->origin(), name_, rest);
}

Result<WrappedRoot> Registry::get_root(const std::string& reference) const {
  HttpReply reply = session_->send({.url = path("manifests/" + reference),
                                    .headers = {fmt::format("Accept: {}", media_type::manifest)},
                                    .max_reply_bytes = limits_.description_bytes});
  if (!reply.is_ok()) return error_in(reply, "get " + reference).in(url());
  const Digest digest = Digest::parse(reference).value_or(Digest::of(reply.body));
  REPNET_TRY(Blob text, Blob::verified(std::move(reply.body), digest).in(url()));
  REPNET_TRY(const Manifest manifest, Manifest::parse(as_text(text.bytes()), limits_).in(url()));
  REPNET_TRY(Blob description, get_blob(manifest.description.digest, limits_.description_bytes));
  REPNET_TRY(Root root, manifest.open(std::move(description), limits_).in(url()));
  // The registry's admin may have mapped a type to a model that does not claim it.
  if (!type_in_tag(reference)) REPNET_CHECK(check_tag(reference, root).in(url()));
  return WrappedRoot{std::move(text), std::move(root)};
}

Result<Blob> Registry::get_blob(const Digest& digest, std::uint64_t max_bytes,
                                const Progress& progress) const {
  Bytes held;
  for (int fruitless = 0;;) {
    HttpRequest request{.url = path("blobs/" + to_string(digest)),
                        .max_reply_bytes = max_bytes,
                        .progress = starting_from(held.size(), progress)};
    if (!held.empty()) request.headers = {fmt::format("Range: bytes={}-", held.size())};
    HttpReply reply = session_->send(request);
    const std::size_t before = held.size();
    if (reply.status == 200) held = std::move(reply.body);
    if (reply.status == 206) held.insert(held.end(), reply.body.begin(), reply.body.end());
    if (reply.is_ok() || held.size() > max_bytes) break;
    const bool was_cut_off = reply.failure && reply.failure->code == Errc::network && !held.empty();
    fruitless = held.size() > before ? 0 : fruitless + 1;
    if (!was_cut_off || fruitless == max_fruitless_attempts) {
      return error_in(reply, "get blob " + digest.hex().substr(0, 12)).in(url());
    }
  }
  return Blob::verified(std::move(held), digest).in(url());
}

Result<std::vector<std::string>> Registry::tags() const {
  std::vector<std::string> tags;
  std::string next = path("tags/list");
  for (int page = 0; page < max_tag_pages; ++page) {
    const HttpReply reply = session_->send({.url = next, .max_reply_bytes = max_tag_page_bytes});
    if (!reply.is_ok()) return error_in(reply, "list the tags").in(url());
    const json document = json::parse(reply.body, nullptr, /*allow_exceptions=*/false);
    if (!document.contains("tags")) break;
    for (const json& tag : document["tags"]) {
      if (tag.is_string() && is_tag(tag.get<std::string>())) tags.push_back(tag);
    }
    const std::string link = reply.header("link");
    if (!link.starts_with('<')) break;
    next = registry::resolve_url(reply.url, link.substr(1, link.find('>') - 1));
  }
  return tags;
}

Result<std::uint64_t> Registry::push(const Representation& representation, const Progress& progress,
                                     const Log& log) const {
  return push_as(reference_, StreamedRepresentation::of(representation), progress, log);
}

Result<std::uint64_t> Registry::push_by_checksum(const StreamedRepresentation& representation,
                                                 const Log& log) const {
  return push_as(tag_of(representation.checksum()), representation, {}, log);
}

Result<std::uint64_t> Registry::push_as(const std::string& reference,
                                        const StreamedRepresentation& representation,
                                        const Progress& progress, const Log& log) const {
  const Root& root = representation.root;
  REPNET_CHECK(check_tag(reference, root).in(url()));
  std::vector<BlobHandle> blobs = representation.blobs;
  blobs.emplace_back(root.json());
  std::uint64_t done = 0;
  std::uint64_t sent = 0;
  for (const BlobHandle& blob : blobs) {
    const HttpReply held =
        session_->send({.method = "HEAD", .url = path("blobs/" + to_string(blob.digest()))});
    if (held.failure || held.is_busy()) return error_in(held, "ask for a blob").in(url());
    if (!held.is_ok()) {
      REPNET_TRY(const Blob loaded, blob.load());
      REPNET_CHECK(put_blob(loaded, starting_from(done, progress)).in(url()));
      sent += blob.size();
    }
    done += blob.size();
    if (progress) progress(done);
  }

  // The tags of the types go last: where tags cannot move, an earlier version may have them.
  const std::string manifest = to_manifest_json(root);
  const std::string by_checksum = tag_of(root.checksum());
  REPNET_CHECK(put_manifest(by_checksum, manifest).in(url()));
  if (reference != by_checksum) REPNET_CHECK(put_manifest(reference, manifest).in(url()));
  for (const EntityType& type : root.description().entity_types) {
    const std::string tag = tag_of(type);
    const Result<> tagged = tag == reference ? Result<>{} : put_manifest(tag, manifest).in(url());
    if (tagged) continue;
    const Result<WrappedRoot> earlier = get_root(tag);
    if (tagged.error().code != Errc::refused || !earlier) return tagged.error();
    log(Severity::warning,
        fmt::format("{}: {}, so a request by that type still gets {}; let tags that start with "
                    "'dis-' move, or delete that one and push again",
                    url(), printable(tagged.error().cause), to_string(earlier->root.checksum())));
  }
  return sent;
}

Result<> Registry::put_manifest(const std::string& tag, const std::string& manifest) const {
  const HttpReply reply =
      session_->send({.method = "PUT",
                      .url = path("manifests/" + tag),
                      .headers = {fmt::format("Content-Type: {}", media_type::manifest)},
                      .body = as_bytes(manifest)});
  if (reply.is_ok()) return {};
  Error error = error_in(reply, "push " + tag);
  if (refuses_config_type(reply)) {
    error.code = Errc::unsupported;
    error.cause +=
        fmt::format(", so it seems not to take the config type {}", media_type::description);
    error.remedy = "have its admin allow that type, or use a registry that takes OCI artifacts";
  }
  if (error.code != Errc::refused || reply.status == 401) return error;
  // Where tags cannot move, even the same manifest may be refused a second time.
  const HttpReply held =
      session_->send({.url = path("manifests/" + tag),
                      .headers = {fmt::format("Accept: {}", media_type::manifest)},
                      .max_reply_bytes = limits_.description_bytes});
  if (held.is_ok() && as_text(held.body) == manifest) return {};
  if (held.is_ok() && text_at(reply.body, "/errors/0/detail/remedy").empty())
    error.remedy = "the tag is taken, and if tags cannot move here, give a new one, as in NAME:v2";
  return error;
}

Result<> Registry::put_blob(const Blob& blob, const Progress& progress) const {
  const auto send = [this](HttpRequest request) { return session_->send(std::move(request)); };
  const HttpReply reply =
      registry::upload_blob(send, path("blobs/uploads/"), blob, session_->chunking(), progress);
  return reply.is_ok() ? Result<>{} : error_in(reply, "upload a blob");
}

}  // namespace repnet
