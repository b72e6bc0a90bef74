// Finds the slope of a ramp that Boost.Compute holds on the device, and checks it.
#include <algorithm>
#include <clfilter/boost_compute.hpp>
#include <cmath>
#include <iostream>
#include <vector>

namespace compute = boost::compute;

int main() try {
  constexpr std::size_t height = 48, width = 64;
  std::vector<float> host(height * width);
  for (std::size_t i = 0; i < host.size(); ++i) host[i] = 3.0F * static_cast<float>(i % width);

  const compute::device device = compute::system::default_device();
  const compute::context context(device);
  compute::command_queue queue(context, device);
  const compute::vector<float> ramp(host.begin(), host.end(), queue);
  const compute::vector<float> slope(host.size(), context);

  const clfilter::Plan plan(context, "separable y=0.25,0.5,0.25 x=-0.5,0,0.5 border=nearest",
                            clfilter::layoutOf<float>({height, width}));
  plan.enqueue(queue, ramp, slope);
  compute::copy(slope.begin(), slope.end(), host.begin(), queue);

  // The first and last columns see a flat border, and so half the slope.
  const auto right = std::count_if(host.begin(), host.end(), [](float value) { return std::abs(value - 3) < 1e-4F; });
  std::cout << "on " << device.name() << " the slope is 3 at " << right << " pixels\n";
  return right == height * (width - 2) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
