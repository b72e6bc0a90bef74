#include "client/client.hpp"
#include "support/environment.hpp"

namespace clf::test {
namespace {

using testing::HasSubstr;

TEST_F(ClientTest, TunesOnOneMachineForAnother) {
  const std::string file = directory / "winners.json";
  const Words explain{"explain", kToFloat, "--shape", "64x64"};
  {
    const ScopedVariable off("CLFILTER_CACHE", "off");
    const ProcessResult tuned =
        clientOnDevice({"tune", kToFloat, "--shape", "64x64", "--time-limit", "3600", "--export", file});
    EXPECT_THAT(tuned.out, AllOf(HasSubstr("settings: measured"), HasSubstr("winners: 1"))) << tuned.err;
    EXPECT_THAT(client({"tune", "--import", file}).err, HasSubstr("cache is off"));
  }
  const ScopedDiskCache cache;
  EXPECT_EQ(client({"tune", "--import", file}).out, "winners: 1\n");
  EXPECT_THAT(clientOnDevice(explain).out, HasSubstr("settings: measured"));
  EXPECT_EQ(client({"tune", "--clear"}).out, "winners: 0\n");
  EXPECT_THAT(clientOnDevice(explain).out, HasSubstr("settings: estimated"));
}

TEST_F(ClientTest, TuneRefusesWhatItCannotDo) {
  const ScopedDiskCache cache;
  for (const Words& words : {Words{"tune"}, Words{"tune", kToFloat}, Words{"tune", "--clear", "--shape", "4"},
                             Words{"tune", kToFloat, "--shape", "4", "--time-limit", "0"}}) {
    EXPECT_EQ(client(words).status, 2) << words.back();
  }
  const ProcessResult bad = client({"tune", "--import", save("bad.json", "{}")});
  EXPECT_EQ(bad.status, 1);
  EXPECT_THAT(bad.err, AllOf(HasSubstr("bad.json"), HasSubstr("no tuning file")));
  EXPECT_THAT(client({"tune", "--export", directory.path()}).err, HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace clf::test
