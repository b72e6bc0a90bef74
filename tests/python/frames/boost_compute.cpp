// The example of Boost.Compute.
#define CL_TARGET_OPENCL_VERSION 120
#include <boost/compute/system.hpp>
#include <cassert>
#include <clfilter/boost_compute.hpp>

int main() {
  constexpr std::size_t height = 48, width = 64;
  const boost::compute::context context = boost::compute::system::default_context();
  boost::compute::command_queue queue = boost::compute::system::default_queue();
  const boost::compute::uchar4_ colour(10, 20, 30, 40);
  const std::vector<boost::compute::uchar4_> pixels(height * width, colour);
#include "cpp.5.inc"
  boost::compute::uchar4_ last;
  boost::compute::copy(output.end() - 1, output.end(), &last, queue);
  assert(last == colour);
}
