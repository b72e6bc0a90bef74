// What a neighbour offers a cell depends on the cell's rule. Where the states are levels, the rule is the lowest that
// the cell may have. Where they are basins, it has a bit for the direction of each inlet.
//
// Parameters
//   STATE, RULE  Their types.
//   OF_BASINS    The states are basins.
//   io->rules    Of the cells.

#include "flood/basins.cl"
#include "flood/flood_grid.cl"

typedef STATE FloodState;
typedef RULE FloodRule;

INLINE FloodState lowerState(FloodState a, FloodState b) { return a < b ? a : b; }

// The best offer is that of the lowest neighbour that the rule admits. `lowerSource` seeks it, from DRY_STATE on.
#if OF_BASINS
#define DRY_STATE NO_BASIN
#define CLOSED_RULE 0
INLINE bool admits(FloodRule rule, int direction) { return rule >> direction & 1; }
INLINE FloodState offerOf(FloodState source, FloodRule rule) { return source + BASIN_STEP; }
#else
#define DRY_STATE (~(FloodState)0)
#define CLOSED_RULE DRY_STATE
INLINE bool admits(FloodRule rule, int direction) { return true; }
INLINE FloodState offerOf(FloodState source, FloodRule rule) { return source > rule ? source : rule; }
#endif

INLINE FloodState lowerSource(FloodState source, int direction, FloodState neighbour, FloodRule rule) {
  return admits(rule, direction) & (neighbour < source) ? neighbour : source;
}

INLINE FloodState offerFrom(int direction, FloodState neighbour, FloodRule rule) {
  return offerOf(admits(rule, direction) ? neighbour : DRY_STATE, rule);
}

// The state of a cell once it has taken the offers from these directions.
INLINE FloodState relaxedState(const Io* io, Index cell, uint directions) {
  const FloodRule rule = io->rules[cell];
  FloodState source = DRY_STATE;
  FOR_EACH_DIRECTION(direction, directions) {
    source = lowerSource(source, direction, io->states[cell + cellStep(io->args, direction)], rule);
  }
  return lowerState(io->states[cell], offerOf(source, rule));
}

// Says whether that has changed it.
INLINE bool relaxCell(const Io* io, Index cell, uint directions) {
  const FloodState state = relaxedState(io, cell, directions);
  if (state == io->states[cell]) return false;
  io->states[cell] = state;
  return true;
}
