// The members of a team merge their tallies through local memory, in a fixed order, FAN at a time.

#define FAN 8

KERNEL reduce_gpu(PARAMETERS) {
  local Tally tallies[GROUP_SIZE];
  BEGIN;
  const Walk walk = findWalk(&args, group);
  Tally tally = tallyWalk(io, walk);
  local Tally* const own = tallies + (walk.inTeam ? walk.member * args.teams + walk.team : 0);
  ROLLED for (int members = args.members; members > 1;) {
    const int left = (members + FAN - 1) / FAN;
    if (walk.inTeam && walk.member >= left && walk.member < members) *own = tally;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (walk.inTeam && walk.member < left) {
      UNROLL for (int k = 1; k < FAN; ++k) {
        Tally other;
        clear(&other);
        if (walk.member + k * left < members) other = own[k * left * args.teams];
        merge(&tally, &other);
      }
    }
    members = left;
  }
  if (walk.inTeam && walk.member == 0) finish(io, walk.place, &tally);
  // Without it, PoCL 3 sends every work-item down the branch that the first one takes.
  barrier(CLK_LOCAL_MEM_FENCE);
}
