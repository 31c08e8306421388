// The kernel of `FastMarcher`, in AssemblyScript.
export { isEmpty } from './buckets';
export { layRun, placeCells } from './cells';
export { readRun } from './headings';
export { addSource, beginFront, march } from './march';
