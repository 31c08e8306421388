// A page's `csharp` blocks are the top-level statements of a program that has the client.
import { join } from 'node:path';
import { buildProject } from '../../dist/scripts/clients/dotnet.js';
import { needCsharp } from '../clients/programs.js';
import { ROOT } from '../support/process.js';

const SOURCES = join(ROOT, 'clients/csharp');

const projectWith = (library) => `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net8.0</TargetFramework>
    <RestoreConfigFile>${join(SOURCES, 'NuGet.config')}</RestoreConfigFile>
  </PropertyGroup>
  <ItemGroup>
    <Reference Include="${library}" />
  </ItemGroup>
</Project>`;

export async function runCsharp(folder, code, context) {
  const { dotnet, library } = await needCsharp(context);
  const props = `<Project><Import Project="${join(SOURCES, 'Directory.Build.props')}" /></Project>`;
  folder.write('csharp/Directory.Build.props', props);
  folder.write('csharp/Page.csproj', projectWith(library));
  folder.write('csharp/Program.cs', code);
  await buildProject(dotnet, join(folder.path, 'csharp/Page.csproj'), join(folder.path, 'built'));
  return folder.run([dotnet, 'built/out/Page.dll']);
}
