#include "routes/router.hpp"

#include <fmt/format.h>

#include "repnet/text.hpp"

namespace repnet::server::routes {
namespace {

using http::Plan;
using http::refusal;
using http::Request;
using http::Response;

constexpr std::string_view challenge = "Basic realm=\"repnet\"";
constexpr Duration warning_interval = std::chrono::seconds{1};

Response wrong_method(std::string_view allowed) {
  return refusal(405, "UNSUPPORTED",
                 {.cause = fmt::format("only {} can be done here", allowed),
                  .remedy = "to remove a model, run 'repnet rm' on the server"})
      .add("Allow", allowed);
}

Response bad_name(std::string_view code, std::string_view what) {
  return refusal(400, code,
                 {.cause = fmt::format("that is not {}", what),
                  .remedy = "see the grammar in the OCI Distribution Specification"});
}

/// @param path What follows "/v2/": NAME/KIND/REFERENCE, where NAME may have slashes of its own.
Plan route_registry(ServerContext& context, const Request& request, std::string_view path) {
  if (path.empty()) {
    // Clients such as skopeo send credentials later only if they are challenged here.
    return Response::of_text("application/json", "{}\n")
        .add("Docker-Distribution-API-Version", "registry/2.0")
        .add("WWW-Authenticate", challenge);
  }
  if (path == "_catalog") return list_repositories(context, request);
  const std::size_t slash = path.rfind('/');
  const std::string_view reference = path.substr(slash + 1);
  std::string_view name = path.substr(0, slash);
  std::string_view kind;
  for (const std::string_view known : {"/blobs/uploads", "/blobs", "/manifests", "/tags"}) {
    if (kind.empty() && name.ends_with(known)) kind = known;
  }
  if (kind.empty()) return not_found();
  name.remove_suffix(kind.size());
  if (!is_repository_name(name)) return bad_name("NAME_INVALID", "a repository's name");

  const std::optional<Digest> digest = Digest::parse(reference);
  if (kind == "/blobs" && reference != "uploads") {
    if (!digest) return bad_name("DIGEST_INVALID", "a SHA-256 digest");
    if (!request.only_reads()) return wrong_method("GET, HEAD");
    return get_blob(context, request, name, *digest);
  }
  Target target{std::string{name}, std::string{reference}};
  if (kind == "/tags") {
    if (reference != "list") return not_found();
    if (!request.only_reads()) return wrong_method("GET, HEAD");
    return list_tags(context, request, std::move(target));
  }
  if (kind == "/manifests") {
    if (!digest && !is_tag(reference)) return bad_name("MANIFEST_INVALID", "a tag or a digest");
    if (request.only_reads()) return get_manifest(context, request, std::move(target));
    if (request.method != "PUT") return wrong_method("GET, HEAD, PUT");
    return put_manifest(context, request, std::move(target));
  }
  if (!reference.empty() && kind != "/blobs") return continue_upload(context, request, target);
  if (request.method != "POST") return wrong_method("POST");
  return begin_upload(context, request, std::move(target));
}

class Router {
 public:
  explicit Router(ServerContext& context) : context_{context}, options_{context.options.http} {}

  Plan operator()(const Request& request) {
    const std::shared_ptr<const Access> access = context_.access.get();
    if (!context_.models.audit().is_enabled()) return route(request, *access);
    Request named = request;
    for (const Tokens* tokens : {&access->readers, &access->writers}) {
      if (const std::string* name = tokens->find(request.authorization)) named.user = *name;
    }
    return route(named, *access);
  }

 private:
  Plan route(const Request& request, const Access& access) {
    const std::string_view path = request.path;
    if (path == "/healthz" && request.only_reads()) {
      return http::Job{.finish = [&context = context_] { return get_health(context); }};
    }
    if (std::optional<Response> refused = check_access(request, access)) return std::move(*refused);
    if (path.find("/..") != std::string_view::npos) {
      return bad_name("NAME_INVALID", "a path that is served");
    }
    const bool is_in_registry = path.starts_with("/v2/") || path == "/v2";
    if (!request.only_reads() && (!is_in_registry || path.find('/', 4) == std::string_view::npos)) {
      return wrong_method("GET, HEAD");
    }
    if (is_in_registry)
      return route_registry(context_, request, path == "/v2" ? "" : path.substr(4));
    if (path == "/metrics") {
      return http::Job{.finish = [&context = context_] { return get_metrics(context); }};
    }
    return get_console(context_, request);
  }

  std::optional<Response> check_access(const Request& request, const Access& access) {
    const auto& [writers, readers] = access;
    if (request.only_reads()) {
      if (readers.admit(request.authorization) || writers.admit(request.authorization))
        return std::nullopt;
      if (options_.read_tokens.empty()) {
        // Docker and skopeo try a password here, and take success to mean that it is right.
        const bool is_login = (request.path == "/v2/" || request.path == "/v2") &&
                              !request.authorization.empty() && !options_.is_open;
        if (!is_login) return std::nullopt;
        return unauthorised(request, "logging in needs a token", "ask the server's admin for one");
      }
      return unauthorised(request, "reading needs a token", "ask the server's admin for one");
    }
    // The console writes nothing, so no page has cause to: not even one that seems to be our own.
    if (request.is_from_browser) {
      return denied(request, 403, "DENIED",
                    {.cause = "a web page may not write here", .remedy = "use 'repnet push'"});
    }
    if (options_.is_open || writers.admit(request.authorization)) return std::nullopt;
    if (readers.admit(request.authorization)) {
      return denied(request, 403, "DENIED",
                    {.cause = "this token may only read", .remedy = "give one that may write"});
    }
    return unauthorised(request, "writing needs a token",
                        writers.is_empty() ? "start the server with --token-file, or with --open"
                                           : "give one from the server's --token-file");
  }

  Response unauthorised(const Request& request, std::string cause, std::string remedy) {
    if (!request.authorization.empty()) cause += ", and this one is not known";
    return denied(request, 401, "UNAUTHORIZED",
                  {.cause = std::move(cause), .remedy = std::move(remedy)})
        .add("WWW-Authenticate", challenge);
  }

  Response denied(const Request& request, int status, std::string_view code, const Error& error) {
    // A first try with no token is how logging in begins, and a flood must not fill the log.
    const bool is_notable = !request.only_reads() || !request.authorization.empty();
    if (const Time now = Clock::now(); is_notable && now - last_warning_ > warning_interval) {
      last_warning_ = now;
      context_.options.log(Severity::warning,
                           fmt::format("refused {} from {}: {}", printable(request.method),
                                       to_string(request.peer), error.cause));
    }
    return refusal(status, code, error);
  }

  ServerContext& context_;
  const HttpOptions& options_;
  Time last_warning_ = long_ago;
};

}  // namespace

http::Handler make_handler(ServerContext& context) {
  return Router{context};
}

void audit_pull(const ServerContext& context, const Request& request, const Response& response,
                AuditRecord record) {
  if (request.method != "GET" || response.status / 100 != 2) return;
  record.topic = AuditRecord::Topic::pulls;
  record.who = request.user;
  record.address = to_string(request.peer);
  if (record.checksum)
    record.name = context.catalogue.find(*record.checksum).value_or(CatalogueEntry{}).name;
  context.models.audit().add(std::move(record));
}

Response not_found() {
  return refusal(404, "NOT_FOUND",
                 {.cause = "there is nothing at this address", .remedy = "check the path"});
}

}  // namespace repnet::server::routes
