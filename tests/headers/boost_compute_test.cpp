#include <gmock/gmock.h>

#include <boost/compute/user_event.hpp>
#include <clfilter/boost_compute.hpp>

#include "support/device.hpp"

namespace clf::test {
namespace {

namespace compute = boost::compute;

TEST(BoostComputeHeader, TakesVectorsIteratorsBuffersAndWaitLists) {
  const compute::device device(chosenDevice());
  const compute::context context(device);
  compute::command_queue queue(context, device);
  std::vector<float> host = {7, 1, 2, 3, 4, 5};
  const compute::vector<float> values(host.begin(), host.end(), queue);
  const compute::buffer middle(context, 5 * sizeof(float));
  clfilter::Plan plan(context, "separable x=1,1,1 border=constant", clfilter::layoutOf<float>({5}));
  plan.bake(queue);

  compute::user_event gate(context);
  const auto first = plan.enqueue(queue, values.begin() + 1, middle, gate).as<compute::event>();
  const clfilter::Event second = plan.enqueue(queue, middle, values, compute::wait_list(first));
  queue.flush();
  EXPECT_GT(first.status(), CL_RUNNING);
  gate.set_status(CL_COMPLETE);
  second.wait();

  compute::copy(values.begin(), values.end(), host.begin(), queue);
  EXPECT_THAT(host, testing::ElementsAre(9, 18, 27, 30, 21, 5));
}

TEST(BoostComputeHeader, LayoutsFollowTheElementType) {
  const clfilter::Layout pixels = clfilter::layoutOf<compute::uchar4_>({3, 5}, 2);
  EXPECT_EQ(pixels.type, clfilterType{CLFILTER_U8});
  EXPECT_EQ(pixels.channels, 4U);
  EXPECT_EQ(pixels.bytes(), sizeof(compute::uchar4_) * 30);

  const clfilter::Layout spectrum = clfilter::layoutOf<std::complex<double>>({3});
  EXPECT_EQ(spectrum.type, clfilterType{CLFILTER_C128});
  EXPECT_EQ(spectrum.bytes(), sizeof(std::complex<double>) * 3);
}

}  // namespace
}  // namespace clf::test
