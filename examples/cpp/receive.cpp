// Waits for any vehicle on this machine's default exercise, and prints its model as it sharpens.
#include <iostream>
#include <repnet/client.hpp>
#include <repnet/text.hpp>

int main() {
  auto client = repnet::Client::open({});
  if (!client) {
    std::cerr << client.error().message() << '\n';
    return 1;
  }
  while (true) {
    client->wait(std::chrono::seconds{1});  // An image generator would draw a frame here.
    for (const repnet::Event& event : client->poll()) {
      const auto* changed = event.as<repnet::DrawableChanged>();
      if (changed == nullptr) continue;
      const repnet::Drawable& drawable = *changed->drawable;
      std::cout << repnet::printable(drawable.description().name) << ": level " << drawable.level
                << ", " << drawable.model.mesh->triangle_count() << " triangles\n";
      if (drawable.level == 0) return 0;
    }
  }
}
