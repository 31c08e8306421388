import { listNames, quote } from '../../../core/errors.js';

/** What in a Tiled map may have been read wrongly, gathered so that each kind gets one warning. */
export class TiledWarnings {
  readonly tiles = new Set<string>();
  readonly templates = new Set<string>();
  readonly classes = new Set<string>();
  readonly costs = new Set<string>();

  warnings(projectPaths: readonly string[]): string[] {
    const { tiles, templates, classes, costs } = this;
    const [first, ...others] = projectPaths;
    const listed = (names: Set<string>, describe: (list: string) => string): string[] =>
      names.size > 0 ? [describe(listNames(names))] : [];
    return [
      ...listed(tiles, (list) => `no tileset has the tiles ${list}, so they block nothing; was a tileset changed?`),
      ...listed(
        templates,
        (list) => `the templates ${list} could not be read; their objects' costs and names are left out`,
      ),
      ...listed(
        classes,
        (list) => `the classes ${list} may have defaults that make walls; bring the .tiled-project file`,
      ),
      ...listed(
        costs,
        (list) => `${list} inside a property of a class was not read as a cost; costProperty has it read`,
      ),
      ...listed(new Set(others), (list) => `classes were read from ${quote(first)}, and not from ${list}`),
    ];
  }
}
