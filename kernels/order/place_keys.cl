// The keys of argmin and argmax. The upper half is a value's order, which is a signed integer that compares as the
// value does, and the lower half is its index. So the least key belongs to the first of the least values.

#ifdef DOUBLE
typedef long SignedOrder;
#define SIGNED_ORDER_BITS as_long
#else
typedef int SignedOrder;
#define SIGNED_ORDER_BITS as_int
#endif

// Both zeros give 0, and NaN gives the least of all.
INLINE SignedOrder signedOrderOf(Work number) {
  const SignedOrder bits = SIGNED_ORDER_BITS(number), sign = SIGNED_ORDER_BITS(-(Work)0);
  const SignedOrder magnitude = bits & ~sign;
  return magnitude > SIGNED_ORDER_BITS((Work)INFINITY) ? sign : bits < 0 ? -magnitude : magnitude;
}

INLINE int orderOfUint(uint number) { return number ^ 1U << 31; }
INLINE long orderOfUlong(ulong number) { return number ^ 1UL << 63; }
INLINE long reversedOrder(long order) { return ~order; }

INLINE long placeKey(int order, uint index) { return (ulong)order << 32 | index; }
INLINE ulong2 widePlaceKey(long order, long index) { return (ulong2)((ulong)index, (ulong)order); }

// The least of no keys has all bits of its index set, and gives -1.
INLINE long placeOfKey(long key) { return (uint)key == ~0U ? -1L : (uint)key; }
INLINE long placeOfWideKey(ulong2 key) { return key.x; }
