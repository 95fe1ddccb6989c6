#include <array>

#include "console_files.hpp"
#include "repnet/files.hpp"
#include "repnet/text_file.hpp"
#include "routes/router.hpp"

namespace repnet::server::routes {
namespace {

using http::Job;
using http::Request;
using http::Response;

constexpr std::string_view script_type = "text/javascript; charset=utf-8";

/// Nothing from outside, and no script but our own files. Textures reach three.js as blob: URLs.
constexpr std::string_view page_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self' blob:; "
    "img-src 'self' blob: data:; media-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'";

std::string_view media_type_of(std::string_view file) {
  if (file.ends_with(".js")) return script_type;
  return file.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

/// Debian's libjs-three, by our path and its own.
constexpr auto three_files = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"/three/three.min.js", "three.min.js"},
    {"/three/GLTFLoader.js", "examples/js/loaders/GLTFLoader.js"},
    {"/three/OrbitControls.js", "examples/js/controls/OrbitControls.js"},
});

/// The console has an address of its own for these, so that listening counts as no pull.
Response get_sound(ServerContext& context, const Request& request, const Description& description,
                   std::string_view name) {
  const std::optional<Digest> digest = Digest::parse(name);
  const auto blob = std::ranges::find(description.blobs, digest, &BlobEntry::digest);
  if (blob == description.blobs.end() || blob->media_type != media_type::sound) return not_found();
  const auto content = context.hot_blobs.load(context.store().blob_path(*digest), *digest);
  if (!content) return http::refusal(404, "NOT_FOUND", content.error());
  Response sound = http::serve_content(request, *content, name);
  if (sound.status < 400)
    sound.add("Content-Type", media_type::sound).add("Cache-Control", "private, no-cache");
  return sound;
}

/// @param steps "api", "models", a checksum, and perhaps more.
Response answer_of_model(ServerContext& context, const Request& request,
                         std::span<const std::string_view> steps) {
  const std::optional<Checksum> checksum = Checksum::parse(steps[2]);
  const std::optional<CatalogueEntry> entry =
      checksum ? context.catalogue.find(*checksum) : std::nullopt;
  if (!entry) return not_found();
  const Result<Root> root = context.models.root(*checksum);
  if (!root) return not_found();
  if (steps.size() == 3) return get_model(context, *entry, root->description());
  Response response = not_found();
  if (steps.size() == 4 && steps[3] == "preview.glb") {
    response = get_preview(context, request, *root);
  } else if (steps.size() == 5 && steps[3] == "sounds") {
    response = get_sound(context, request, root->description(), steps[4]);
  }
  audit_pull(context, request, response, {.action = "preview", .checksum = checksum});
  return response;
}

Response answer(ServerContext& context, const Request& request) {
  if (request.path == "/api/status") return get_status(context, request);
  if (request.path == "/api/models") return list_models(context, request);
  for (const auto& [path, file] : three_files) {
    if (request.path != path) continue;
    const Result<Bytes> script = read_file(std::filesystem::path{REPNET_THREE_FOLDER} / file);
    return script ? Response::of_text(script_type, std::string{as_text(*script)}) : not_found();
  }
  const std::vector<std::string_view> steps = split(request.path, "/");
  if (steps.size() < 3 || !request.path.starts_with("/api/models/")) return not_found();
  return answer_of_model(context, request, steps);
}

}  // namespace

http::Plan get_console(ServerContext& context, const Request& request) {
  const std::string_view wanted =
      request.path == "/" ? "/index.html" : std::string_view{request.path};
  for (const auto& [path, text] : console_files) {
    if (path != wanted) continue;
    return Response::of_text(media_type_of(path), std::string{text})
        .add("Content-Security-Policy", page_policy)
        .add("Referrer-Policy", "no-referrer");
  }
  const bool is_slow = request.path.ends_with(".glb");
  return Job{is_slow ? Job::Queue::preview : Job::Queue::read,
             [&context, request] { return answer(context, request); }};
}

}  // namespace repnet::server::routes
