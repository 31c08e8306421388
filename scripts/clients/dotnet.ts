// Finds the .NET SDK and builds C# with it, for tests and benchmarks.

import { execFile, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

/** This file runs from dist. */
const ROOT = fileURLToPath(new URL('../../..', import.meta.url));
const SOURCES = join(ROOT, 'clients/csharp');
/** Where .ci/install-programs puts it. */
const INSTALLED = join(ROOT, '.programs/dotnet/lib/dotnet/dotnet');
const BUILDS = join(ROOT, '.programs/csharp-builds');

const QUIET_ENV = {
  DOTNET_CLI_TELEMETRY_OPTOUT: '1',
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: '1',
  DOTNET_GENERATE_ASPNET_CERTIFICATE: 'false',
  DOTNET_NOLOGO: '1',
  // The SDK would otherwise need the system's ICU.
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
  // The compiler runs once and briefly, so profiling it only costs time.
  DOTNET_TieredPGO: '0',
};

/** The paths of assemblies. `dotnet` runs the two programs. */
export interface CsharpBuild {
  readonly library: string;
  readonly runner: string;
  readonly example: string;
}

export function findDotnet(): string | undefined {
  return ['dotnet', INSTALLED].find((command) => /^8\./m.test(String(spawnSync(command, ['--list-sdks']).stdout)));
}

/** It leaves no process behind, and writes only under `folder`. The assemblies are in its `out`. */
export async function buildProject(dotnet: string, project: string, folder: string): Promise<void> {
  const args = ['build', project, '--configuration', 'Release', '--disable-build-servers', '-maxCpuCount:1'];
  const settings = [`-p:ArtifactsPath=${folder}`, `-p:OutDir=${join(folder, 'out')}/`, '-p:RunAnalyzers=false'];
  try {
    await promisify(execFile)(dotnet, [...args, ...settings], { env: { ...process.env, ...QUIET_ENV } });
  } catch (error) {
    throw new Error(`${project} does not build:\n${(error as { stdout?: string }).stdout}`, { cause: error });
  }
}

/** A build is kept under the hash of its sources, so that all who need it share one. */
export async function buildCsharp(dotnet: string): Promise<CsharpBuild> {
  const built = join(BUILDS, hashOfSources());
  if (!existsSync(built)) {
    mkdirSync(BUILDS, { recursive: true });
    const folder = mkdtempSync(`${built}-`);
    try {
      await buildProject(dotnet, join(SOURCES, 'All.proj'), folder);
      if (!existsSync(built)) renameSync(join(folder, 'out'), built);
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
  const [library, runner, example] = ['Marchfield', 'Runner', 'Example'].map((name) => join(built, `${name}.dll`));
  return { library, runner, example };
}

function hashOfSources(): string {
  const hash = createHash('sha256');
  for (const name of readdirSync(SOURCES, { recursive: true, encoding: 'utf8' }).sort())
    if (statSync(join(SOURCES, name)).isFile()) hash.update(name).update(readFileSync(join(SOURCES, name)));
  return hash.digest('hex').slice(0, 16);
}
