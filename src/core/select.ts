/** The value that would be at `index` if they were sorted. It shuffles them, in time that grows with their count. */
export function nthSmallest(values: Float32Array, index: number): number {
  for (let first = 0, last = values.length - 1; first < last; ) {
    const pivot = values[(first + last) >> 1];
    let [low, high] = [first, last];
    while (low <= high) {
      while (values[low] < pivot) low++;
      while (values[high] > pivot) high--;
      if (low > high) break;
      const lower = values[high];
      values[high--] = values[low];
      values[low++] = lower;
    }
    if (index <= high) last = high;
    else if (index >= low) first = low;
    else break;
  }
  return values[index];
}
