// Loads the file that it is given, and prints what that took. Peak memory is a process's, so each load has its own.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { LoadedMap } from '../../src/engine/hosting/loaded-map.js';
import { engineSettings } from '../../src/engine/settings.js';
import { Loader } from '../../src/maps/loading/loader.js';

/** On Linux, `maxRSS` starts from the size of the parent process. */
function peakKibibytes(): number {
  if (!existsSync('/proc/self/status')) return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
}

const path = process.argv[2];
const params = { name: 'map', file: basename(path), ...(path.endsWith('.obj') && { bake: false }) };
const [cpuBefore, kibibytesBefore] = [process.cpuUsage(), peakKibibytes()];
const map = await LoadedMap.load(params, engineSettings.parse({ maps: dirname(path) }), { loader: new Loader(false) });
const { user, system } = process.cpuUsage(cpuBefore);
const mebibytes = (peakKibibytes() - kibibytesBefore) / 1024;
console.log(JSON.stringify({ milliseconds: (user + system) / 1000, mebibytes, area: map.describe().area }));
